"""Checks are ordinary pytest, and their marks add up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UserError
from grader.grading.marks import share_points
from tests.support import edit, examining, exercise, small_course

CHECKS = """
import unittest
import numpy as np
import pytest

@pytest.fixture(scope="module")
def ends():
    return [1, 4]

@pytest.mark.weight(1)
def test_spread_fixture(student, ends):
    np.testing.assert_allclose(student.spread(ends), 3)

@pytest.mark.weight(2)
def test_spread_raises(student):
    with pytest.raises(ValueError, match="empty"):
        student.spread([])

class TestInAClass:
    @pytest.mark.weight(3)
    @pytest.mark.exercise("spread")
    @pytest.mark.parametrize("top", [10, 20, 30])
    def test_by_keyword(self, student, top):
        assert student.spread(values=[0, top]) == top

@pytest.mark.weight(2)
def test_spread_feeds_back(student):
    assert student.spread([0, student.spread([0, 50])]) == 50

@pytest.mark.skip
def test_spread_switched_off(student):
    assert student.spread([1]) == 99

def test_running_total_subtests(student, subtests):
    for n in (1, 2, 3):
        with subtests.test(n=n):
            assert list(student.running_total([n])) == [n]

def test_running_total_may_not_skip(student):
    if student.running_total([7]) != [7]:
        pytest.skip()
"""


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course"))
    course.hidden_checks("seqs").write_text(CHECKS)
    with examining(course, "seqs") as grader:
        yield grader


RIGHT = "return max(values) - min(values)"


@pytest.mark.parametrize(
    ("body", "earned"),
    [
        (RIGHT, [5, 10, 15, 10]),
        (f"if not values: return 0\n    {RIGHT}", [5, 0, 15, 10]),
        (f"if not values: raise KeyError('empty')\n    {RIGHT}", [5, 0, 15, 10]),
        (f"if not values: raise ValueError('other')\n    {RIGHT}", [5, 0, 15, 10]),
        (f"if not values: raise np.linalg.LinAlgError('empty')\n    {RIGHT}", [5, 10, 15, 10]),
        (f"if 20 in values: return 0\n    {RIGHT}", [5, 10, 10, 10]),
        (f"if 50 in values: return 49\n    {RIGHT}", [5, 10, 15, 0]),
        ("return 0.0", [0, 0, 0, 0]),
    ],
)
def test_partial_credit_is_per_check(grade, body, earned):
    spread = exercise(grade(f"import numpy as np\ndef spread(values):\n    {body}\n"), "spread")
    assert [check.score for check in spread.checks] == earned
    assert spread.score == sum(earned)


@pytest.mark.parametrize("wrong_at", [2, 7])
def test_a_failed_subtest_or_a_skip_costs_its_check(grade, wrong_at):
    result = grade(
        f"def running_total(values):\n    return [0] if values == [{wrong_at}] else values\n"
    )
    assert exercise(result, "running_total").score == 30


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "def test_spread(",
            "def test_sprd(",
            r"test_seqs.py, line \d+: test_sprd: it belongs to no",
        ),
        ("def test_spread(", "def spread(", "no check covers `spread`"),
        ("def test_spread(agrees,", "def test_spread(agrees, typo,", "unknown fixture `typo`"),
        ("weight(3)", "weight(-3)", "its weight is -3"),
        ("weight(3)", "weight(w=3)", "its `weight` mark is malformed"),
        ("weight(3)", "hint(3)", "its `hint` mark is malformed"),
        ("weight(3)", "wieght(3)", "wieght"),
        ("import pytest", "import pytest, sys; sys.exit(3)", "exits while it is imported"),
        ("import pytest", "import pytest, nothing", "not installed here: nothing"),
    ],
)
def test_misused_checks_are_explained(tmp_path, old, new, message):
    course = small_course(tmp_path)
    edit(course.hidden_checks("seqs"), old, new)
    with pytest.raises(UserError, match=message), examining(course, "seqs"):
        pass


def test_chance_and_stale_memory_do_not_move_a_result(lda):
    code = (
        "import random\ndef class_priors(y):\n"
        "    return [np.random.default_rng().normal(), np.random.rand() + random.random()]\n"
        "def posterior(scores):\n    return np.empty(scores.shape) + hash('a')\n"
    )
    assert lda(code) == lda(code)


outcomes = st.lists(
    st.tuples(st.floats(0.01, 100), st.integers(0, 9), st.integers(1, 9)).map(
        lambda each: (each[0], min(each[1:]), each[2])
    ),
    min_size=1,
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.floats(0.01, 1000), outcomes)
def test_score_arithmetic(points, checks):
    earned = share_points(points, checks)
    maxima = share_points(points, [(weight, cases, cases) for weight, _, cases in checks])
    assert sum(maxima) == pytest.approx(points)
    assert all(0 <= got <= most for got, most in zip(earned, maxima, strict=True))
    assert [got == 0 for got in earned] == [passed == 0 for _, passed, _ in checks]
    assert share_points(points, checks[::-1])[::-1] == pytest.approx(earned)
