"""An authored check can give part marks, and an exercise worth 0 is for practice."""

import csv
import sys

import pytest

from grader.authoring.verify import verify
from grader.errors import UserError
from tests.support import authored, edit, examining, exercise, run, statgrade, write_class

SETTINGS = """
exercises:
  - {name: double, points: 4}
  - {name: square, points: 4}
  - {name: Cell, points: 4}
  - {name: accuracy, points: 4}
  - {name: warm_up, points: 0}
"""
SOLUTION = '''
def double(x):
    """Return twice x."""
    return 2 * x

def square(x):
    """Return x times x."""
    return x * x

class Cell:
    """It equals the value that it holds."""

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other

def accuracy():
    """Return a share."""
    return 1.0

def warm_up(x):
    """Return x plus 1."""
    return x + 1
'''
CHECKS = '''
import pytest

@pytest.mark.hint("Think of large numbers.")
def test_double(student, part_marks):
    """Four numbers."""
    answers = [student.double(x) for x in range(4)]
    part_marks(sum(answer == 2 * x for x, answer in enumerate(answers)), out_of=4)
    assert answers[0] != "forbidden"

@pytest.mark.parametrize("start", [0, 4])
def test_square(agrees, part_marks, start):
    """Eight numbers."""
    right = 0
    for x in range(start, start + 4):
        try:
            agrees.square(x)
            right += 1
        except Exception:
            pass
    part_marks(right / 4)

def test_Cell(student, part_marks):
    part_marks(sum(student.Cell(x) == x for x in range(4)), out_of=4)

def test_accuracy(student, part_marks):
    part_marks(student.accuracy())

def test_warm_up(agrees):
    agrees.warm_up(1)
    agrees.warm_up(5)
'''
MISTAKES = '''
from grader.kit import mistake

@mistake("warm_up", credit=0.5)
def subtracts(x):
    """You subtract."""
    return x - 1
'''
PARTLY_RIGHT = (
    SOLUTION.replace("2 * x", "2 * min(x, 2)")
    .replace("x * x", "min(x, 4) ** 2")
    .replace("self.value = value", "self.value = value % 2")
    .replace("x + 1", "x")
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    # Hidden checks that are all public would be refused as a leak.
    files = {
        "reference/checks/test_work.py": f"{CHECKS}def unused(): return {list(range(200))}",
        "reference/mistakes/work.py": MISTAKES,
    }
    course = authored(tmp_path_factory.mktemp("course"), SETTINGS, SOLUTION, CHECKS, **files)
    assert statgrade("stubs", "work", cwd=course.root).returncode == 0
    return course


@pytest.fixture(scope="module")
def grade(course):
    with examining(course, "work") as grader:
        yield grader


def test_batched_and_live_cases_earn_their_shares(grade):
    cases = grade.grading.suite.rehearsal.cases
    assert {case.exercise for case in cases if not case.plan} == {"Cell"}
    # The second time, the verdicts of the batched cases are reused.
    for _ in range(2):
        result = grade.whole(PARTLY_RIGHT)
        assert [marked.score for marked in result.exercises] == [3, 2.5, 2, 4, 0]
    assert (result.status, result.score, result.max_score) == ("graded", 11.5, 16)
    [check] = exercise(result, "square").checks
    assert (check.passed, check.cases, check.has_part_marks) == (1, 2, True)
    assert grade.page(result).count("(part marks)") == 3


def test_an_exercise_worth_nothing_is_still_checked_and_explained(grade):
    result = grade("def warm_up(x):\n    return x")
    practice = exercise(result, "warm_up")
    assert (result.status, result.score, practice.status) == ("graded", 16, "failed")
    assert (practice.example.expected, practice.example.actual) == ("2", "1")


@pytest.mark.parametrize(
    ("name", "code", "score"),
    [
        ("double", "return 2 * x if x else 'forbidden'", 0),
        ("double", "return 2 * x // (x != 3)", 0),
        ("square", "return x * x // (x != 3)", 3.5),
        ("square", "return x * x if x != 3 else __import__('os')._exit(0)", 2),
    ],
    ids=["a failure afterwards", "an exception", "a caught exception", "a crash"],
)
def test_only_a_check_that_reaches_its_end_gives_marks(grade, name, code, score):
    marks = grade.marks(f"{SOLUTION}\ndef {name}(x):\n    {code}")
    assert marks[name].score == score


INFLATING = """
class Loud(int):
    def __eq__(self, other):
        return 4 * (int(self) == other)
    __hash__ = int.__hash__

def double(x):
    return Loud(0)

class Cell:
    def __init__(self, value):
        pass
    def __eq__(self, other):
        return 4 * (other == 0)
"""


def test_a_comparison_that_gives_a_number_counts_once(grade):
    marks = grade.marks(SOLUTION + INFLATING)
    assert (marks["double"].score, marks["Cell"].score) == (1, 1)


@pytest.mark.parametrize(
    "answer",
    [
        "2",
        "-1",
        "10**400",
        "float('nan')",
        "None",
        "[1]",
        "type('Sly', (float,), {'__float__': lambda self: 1.0})(0)",
    ],
)
def test_marks_that_make_no_sense_earn_nothing_and_wait_for_a_person(grade, answer):
    marked = grade.marked(f"{SOLUTION}\ndef accuracy():\n    return {answer}")["accuracy"]
    assert marked.marks.score == 0
    assert marked.doubt


def test_a_student_cannot_raise_the_graders_own_exception(grade):
    code = "class Shortfall(AssertionError):\n    share = 1\ndef accuracy():\n    raise Shortfall"
    assert grade.marks(f"{SOLUTION}\n{code}")["accuracy"].score == 0


def test_verify_has_no_objection(course):
    proofs = verify(course, course.assignment("work"), other_seeds=0)
    objections = [objection for proof in proofs for objection in proof.objections]
    assert objections == []


def test_the_reference_must_earn_the_whole(tmp_path):
    course = authored(tmp_path, SETTINGS, SOLUTION.replace("1.0", "0.5"), CHECKS)
    edit(course.hidden_checks("work"), "part_marks(right / 4)", "part_marks(0), part_marks(1)")
    with pytest.raises(UserError) as refusal, examining(course, "work"):
        pass
    assert "test_accuracy fails on the reference: it earns 0.5 out of 1" in str(refusal.value)
    assert "it calls `part_marks` more than once" in str(refusal.value)


def test_the_handout_and_the_grades_give_the_same_marks(course, tmp_path):
    handout, out = tmp_path / "handout", tmp_path / "out"
    released = statgrade("release", "work", "--out", handout, cwd=course.root)
    assert released.returncode == 0, released.stderr
    (handout / "work.py").write_text(PARTLY_RIGHT)
    practice = run([sys.executable, "check.py"], cwd=handout).stdout
    assert "work: 1 passing the public checks, 4 to mend." in practice
    plain = run([sys.executable, "-m", "pytest"], cwd=handout).stdout
    assert "it earns 3 out of 4" in plain
    assert "4 failed, 2 passed" in plain

    work = write_class(tmp_path / "class", {"s001": PARTLY_RIGHT}, "work.py")
    assert statgrade("grade", "work", work, "--out", out, cwd=course.root).returncode == 0
    [row] = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["score"], row["square (of 4)"], row["warm_up (of 0)"]) == ("11.5", "2.5", "0")
