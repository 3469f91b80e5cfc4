"""Slips of Python itself get their one cause, and an example that shows what it says."""

import sys

import pytest

from grader.diagnosis import repair_findings
from tests.support import authored, examining, exercise, line_at, run

SOLUTION = """\
import numpy as np


def doubled(values):
    out = []
    for value in values:
        out.append(2 * value)
    return out


def decay(x):
    return np.exp(-x)


def grid(n):
    return np.arange(2.0 * n).reshape(2, n) + 0.123456


def shares(table):
    result = np.zeros(table.shape)
    for k in range(table.shape[1]):
        result[:, k] = table[:, k] / table.sum(axis=1)
    return result


def root(x):
    guess, turns = 1.0, 0
    while turns < 60:
        guess = (guess + x / guess) / 2
        turns += 1
    return guess
"""
CHECKS = """
import numpy as np

def test_doubled(agrees):
    agrees.doubled([1, 2]), agrees.doubled([3, 4, 5])

def test_decay(agrees):
    agrees.decay(np.array([1.0, 2000.0]))

def test_grid(agrees):
    agrees.grid(35)

def test_shares(agrees):
    for n in (2, 3, 4):
        agrees.shares(np.arange(1.0, 3 * n + 1).reshape(3, n))

def test_root(agrees):
    agrees.root(900.0), agrees.root(5000.0)
"""
NAMES = ("doubled", "decay", "grid", "shares", "root")


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    settings = "exercises:\n" + "".join(f"  - {{name: {name}, points: 1}}\n" for name in NAMES)
    course = authored(tmp_path_factory.mktemp("slips"), settings, SOLUTION, CHECKS)
    with examining(course, "work") as grader:
        yield grader


@pytest.fixture
def grade(grader, monkeypatch):
    """Grade the solution with one replacement, by the rules alone."""
    monkeypatch.setattr(repair_findings, "find_repair", lambda *_: None)

    def grade(old, new):
        assert old in SOLUTION
        result = grader.whole(SOLUTION.replace(old, new))
        assert grader.notices == []
        return result

    return grade


@pytest.mark.parametrize(
    ("new", "marked"),
    [("out = []\ndef doubled(values):\n", "out = []"), ("def doubled(values, out=[]):\n", "[]")],
)
def test_a_list_that_outlives_the_call(grade, new, marked, capsys):
    result = grade("def doubled(values):\n    out = []\n", new)
    wrong = exercise(result, "doubled")
    [found] = wrong.findings
    assert (found.id, found.place.span.text(result.sources["work.py"])) == ("keeps-state", marked)
    exec(wrong.example.snippet, {})
    assert capsys.readouterr().out.strip() == wrong.example.actual == "[6, 8, 10, 6, 8, 10]"


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (
            "    return sorted(out, key=lambda item: item % 3)\n",
            "right items, but in the wrong order",
        ),
        ("    return out if true else []\n", "Did you mean `True`?"),
    ],
)
def test_what_is_said_of_a_list_without_a_repair(grade, new, words):
    assert words in exercise(grade("    return out\n", new), "doubled").diagnosis.message


def test_the_snippet_has_the_setting_that_the_answer_depends_on(grade):
    decay = exercise(grade("as np\n", "as np\nnp.seterr(all='raise')\n"), "decay")
    [found], example = decay.findings, decay.example
    assert "`np.seterr`" in found.message
    assert example.actual == "raises FloatingPointError"
    assert "FloatingPointError" in run([sys.executable, "-c", example.snippet]).stderr


@pytest.mark.parametrize("broken", ["import numpy", "import numpy as np,", "import nunpy as np"])
def test_a_broken_import_is_the_one_cause_and_says_what_it_costs(grade, broken):
    result = grade("import numpy as np", broken)
    findings = [found for wrong in result.exercises for found in wrong.findings]
    assert [line_at(result, found.place) for found in findings] == [broken] * 3
    assert findings[0].message.endswith("The same fault also fails `grid`, `shares`.")
    assert all("same reason as `decay`" in found.message for found in findings[1:])


def test_a_merge_conflict_is_the_one_cause(grade):
    line = "        out.append(2 * value)\n"
    result = grade(line, f"<<<<<<< HEAD\n{line}=======\n{line}>>>>>>> theirs\n")
    told = [*result.notes, *(found for wrong in result.exercises for found in wrong.findings)]
    assert [line_at(result, said.place) for said in told] == ["<<<<<<< HEAD"] * 2


def test_arrays_that_differ_past_the_cut_are_shown_where_they_differ(grade):
    result = grade("+ 0.123456", "+ 0.123456 + (np.arange(n) == 33)")
    example = exercise(result, "grid").example
    assert "33.1235" in example.expected and "33.1235" not in example.actual


def test_a_column_that_is_never_filled_in_is_not_called_a_scale(grade):
    [found] = exercise(grade("range(table", "range(1, table"), "shares").findings
    assert "first column" in found.message and "scale" not in found.message


def test_a_while_loop_that_is_stopped_early(grade):
    result = grade("turns < 60", "turns < 5")
    [found] = exercise(result, "root").findings
    assert (found.id, line_at(result, found.place)) == ("stopped-early", "while turns < 5:")
