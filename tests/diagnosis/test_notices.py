"""The instructor hears of a judge or a plot that raises on a student's answer, and of no more."""

import pytest

from tests.support import COURSE, authored, examining, exercise

SETTINGS = """\
exercises:
  - {name: scaled, points: 1}
  - {name: shifted, points: 1}
"""
SOLUTION = """\
import numpy as np

def scaled(x):
    return 2 * x

def shifted(x):
    return x + 1
"""
CHECKS = """\
import numpy as np
import pytest

INPUTS = [np.array([1.0, 2.0]), np.array([3.0, 5.0, 4.0]), np.array([8.0, 6.0, 7.0])]

@pytest.mark.parametrize("x", INPUTS)
def test_scaled(agrees, x):
    agrees.scaled(x)

@pytest.mark.parametrize("x", INPUTS)
def test_shifted(agrees, x):
    agrees.shifted(x)
"""
JUDGES = """\
def scaled(answer):
    actual = answer.like_expected()
    # No check has such an input, but diagnosis makes some up.
    if (answer.args[0] % 1).any():
        raise TypeError("only whole numbers")
    if (actual < 0).any():
        raise ValueError("negative")
    answer.assert_close(actual, answer.expected)
"""
PLOTS = """\
import numpy as np

from grader.kit import Figure, Mismatch, curve, plot

X = np.array([1.0, 2.0, 3.0])

@plot("scaled", "shifted")
def ratio(solution):
    y = solution.shifted(X)
    if y[0] < 0:
        raise Mismatch("Negative values cannot be drawn.")
    return Figure("Ratio", "x", "y", [curve(X, y * (1 / float(y[2])))])
"""


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    files = {"exercises/work/judges.py": JUDGES, "exercises/work/plots.py": PLOTS}
    course = authored(tmp_path_factory.mktemp("course"), SETTINGS, SOLUTION, CHECKS, **files)
    with examining(course, "work") as grader:
        yield grader


def test_a_judge_that_raises_is_named_once_and_only_for_that_submission(grade):
    assert exercise(grade("def scaled(x):\n    return -2 * x\n"), "scaled").score == 0
    [notice] = grade.notices
    assert notice.startswith("The judge `scaled` raised ValueError")
    grade("def scaled(x):\n    return 3 * x\n")
    assert grade.notices == []


@pytest.mark.parametrize("body", ["return np.cos(x) + x", "return None", "return 1 / 0"])
def test_no_notice_of_a_mismatch_a_students_exception_or_a_made_up_input(grade, body):
    assert exercise(grade(f"def scaled(x):\n    {body}\n"), "scaled").score == 0
    assert grade.notices == []


def test_a_judge_that_raises_while_a_check_is_replayed_is_named(tmp_path):
    # An input this large is no sample, so the whole check is run again.
    checks = CHECKS.replace("agrees.scaled(x)", "agrees.scaled(np.tile(x, 1000))")
    course = authored(tmp_path, SETTINGS, SOLUTION, checks, **{"exercises/work/judges.py": JUDGES})
    with examining(course, "work") as grader:
        result = grader("def scaled(x):\n    return -2 * x\n")
    assert exercise(result, "scaled").example.steps
    [notice] = grader.notices
    assert notice.startswith("The judge `scaled` raised ValueError")


def test_a_plot_that_raises_is_named_once_for_all_its_exercises(grade):
    result = grade("def scaled(x):\n    return 3 * x\n\ndef shifted(x):\n    return 0 * x\n")
    [notice] = grade.notices
    assert notice.startswith("The plot `ratio` raised ZeroDivisionError")
    assert not any(marked.figures for marked in result.exercises)
    assert exercise(result, "shifted").findings


@pytest.mark.parametrize("body", ["return 1 / 0", "return None", "return x[:1]", "return -x"])
def test_no_notice_of_a_plot_that_gets_no_answer_or_a_wrong_shape_or_declines(grade, body):
    result = grade(f"def scaled(x):\n    return 3 * x\n\ndef shifted(x):\n    {body}\n")
    assert not any(marked.figures for marked in result.exercises)
    assert grade.notices == []


def test_a_wrong_answer_that_can_be_drawn_is(grade):
    assert exercise(grade("def shifted(x):\n    return x + 2\n"), "shifted").figures
    assert grade.notices == []


def test_the_bundled_confusion_plot_declines_a_third_label():
    with examining(COURSE, "metrics") as metrics:
        metrics("def classify(p, threshold):\n    return (np.sign(p - threshold) + 1) / 2\n")
    assert metrics.notices == []
