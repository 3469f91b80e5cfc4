"""gradescope-utils' decorators mean what they mean on Gradescope."""

import csv
import sys

import pytest

from grader.errors import UserError
from grader.grading.two_runs import MAY_BE_TAMPERED, NOT_CONFIRMED
from grader.integrations.gradescope import _hidden_tests
from grader.reports.markdown import summary
from tests.support import edit, examining, exercise, imported, run, statgrade, write_class

# A stand-in, which sets the attributes that the library documents.
DECORATORS = """
from functools import wraps

def setting(attribute, value):
    def decorate(test):
        setattr(test, attribute, value)
        return test
    return decorate

def giving(keyword, attribute, test):
    @wraps(test)
    def wrapper(*args):
        return test(*args, **{keyword: lambda value: setattr(wrapper, attribute, value)})
    return wrapper

def weight(value): return setting("__weight__", value)
def number(value): return setting("__number__", value)
def visibility(value): return setting("__visibility__", value)
def hide_errors(value): return setting("__hide_errors__", value)
def tags(*values): return setting("__tags__", values)

def partial_credit(value):
    return lambda test: giving("set_score", "__score__", weight(value)(test))

def leaderboard(column):
    named = setting("__leaderboard_column__", column)
    return lambda test: giving("set_leaderboard_value", "__leaderboard_value__", named(test))
"""
SUPPORT = {"decorators.py": DECORATORS}
HEAD = """
import sys, unittest
from decorators import *
from work import double

class Tests(unittest.TestCase):
"""
SOLUTION = "def double(x):\n    return x + x\n"
SQUARE = "def double(x):\n    return x * x\n"
TESTS = f"""{HEAD}
    @number("1.10")
    @tags("sums", "easy")
    @partial_credit(10)
    def test_parts(self, set_score=None):
        set_score(5 * (double(2) == 4))
        set_score(5 * (double(2) == 4) + 5 * (double(3) == 6))

    @partial_credit(2)
    def test_watched(self, set_score=None):
        sys.setrecursionlimit(2000)
        set_score(double(1))

    @partial_credit(0)
    def test_bonus(self, set_score=None):
        set_score(1 if double(0) == 0 else -1)

    @number("1.2")
    @weight(0)
    def test_practice(self):
        self.assertEqual(double(5), 10)

    def test_unweighted(self):
        self.assertEqual(double(6), 12)

    @weight(7)
    @leaderboard("size")
    def test_board(self, set_leaderboard_value=None):
        set_leaderboard_value(double(1))

    @weight(3)
    @visibility("hidden")
    def test_never_shown(self):
        self.assertEqual(double(43210), 86420)

    @weight(1)
    @visibility("after_due_date")
    def test_shown_later(self):
        self.assertEqual(double(43211), 86422)

    @weight(1)
    @hide_errors("Try a large number.")
    def test_quiet(self):
        self.assertEqual(double(43212), 86424)
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("decorators"), SOLUTION, TESTS, SUPPORT, public=True)


@pytest.fixture(scope="module")
def grade(course):
    with examining(course, "work") as grader:
        yield grader


def scores(result):
    return {test.name.removeprefix("test_"): test.score for test in result.exercises if test.score}


def test_only_a_weight_gives_points_and_numbers_give_the_order(course):
    exercises = course.assignment("work").exercises
    assert list(exercises)[:2] == ["test_practice", "test_parts"]
    assert [name for name, test in exercises.items() if not test.points] == [
        *("test_practice", "test_board", "test_bonus", "test_unweighted")
    ]
    assert course.assignment("work").max_score == 17
    assert [name for name, test in exercises.items() if not test.proved] == ["test_watched"]


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (SQUARE, {"parts": 5, "watched": 1, "bonus": 1}),
        ("def double(x): return {2: 4, 1: 0, 0: 1}[x]", {"parts": 5, "bonus": -1}),
        ("def double(x): return float('nan')", {"bonus": -1}),
    ],
    ids=["part marks", "an error after set_score", "no number"],
)
def test_a_test_earns_the_score_that_it_sets(grade, work, expected):
    result = grade.whole(work)
    assert (result.status, scores(result)) == ("graded", expected)
    assert exercise(result, "test_parts").proved == ("parts" in expected)
    assert exercise(result, "test_parts").status == "failed"


def test_extra_credit_goes_beyond_the_maximum(grade):
    result = grade.whole(SOLUTION)
    assert (result.status, result.score, result.max_score) == ("graded", 18, 17)


def test_a_part_mark_waits_unless_the_isolated_run_gives_as_much(grade):
    result = grade.whole(
        "import sys\ndef double(x): return x + x if x in (2, 5) and 'pytest' in sys.modules else 0"
    )
    parts = exercise(result, "test_parts")
    assert (parts.score, parts.plain_score, parts.doubt) == (0, 5, NOT_CONFIRMED)
    # The two runs disagree on `test_practice` as well, but nothing is at stake there.
    assert [test.name for test in result.exercises if test.doubt] == ["test_parts"]


def test_unusual_extra_credit_waits_where_it_cannot_be_confirmed(grade):
    watched = exercise(grade.whole("def double(x): return 500"), "test_watched")
    assert (watched.score, watched.plain_score, watched.doubt) == (0, 500, MAY_BE_TAMPERED)


def test_salvage_adds_a_part_mark(grade):
    result = grade.whole(f"1 / 0\n{SQUARE}")
    assert scores(result) == {"parts": 5, "watched": 1, "bonus": 1}


def test_feedback_shows_only_what_the_decorators_allow(grade):
    result = grade.whole(SQUARE)
    page = grade.page(result)
    for text in (page, summary(result, "Work", "")):
        assert "never" not in text and "4321" not in text
        assert "test_shown_later" in text and "Try a large number." in text
    assert page.index('id="test_practice"') < page.index("<h2>Right</h2>")
    assert exercise(result, "test_practice").example
    reported = {test.name: test for test in _hidden_tests(result, "visible")}
    assert reported["test_never_shown"].visibility == "hidden"
    assert reported["test_shown_later"].visibility == "after_due_date"
    assert (reported["test_parts"].number, reported["test_parts"].tags) == (
        "1.10",
        ("sums", "easy"),
    )


def test_a_secret_test_reaches_no_handout_even_if_it_is_made_public(course, tmp_path):
    settings = course.exercises / "work/assignment.yaml"
    before = settings.read_text()
    assert before.count("public: false") == 3
    edit(settings, "public: false", "public: true")
    done = statgrade("release", "work", "--out", tmp_path, cwd=course.root)
    settings.write_text(before)
    assert done.returncode == 0, done.stderr
    everything = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    secrets = (b"43210", b"43211", b"43212", b"never_shown", b"shown_later", b"test_quiet")
    assert [secret for secret in secrets if secret in everything] == []
    (tmp_path / "work.py").write_text(SQUARE)
    checked = run([sys.executable, "check.py", "--html"], cwd=tmp_path)
    assert "work: 7 / 12" in checked.stdout, checked.stdout + checked.stderr


def test_a_helper_that_holds_a_secret_test_is_not_released(tmp_path):
    mixin = """
    from decorators import visibility
    class Mixin:
        @visibility("hidden")
        def test_inherited(self): assert self.double(2) == 4
    """
    tests = """
    import mixin, work
    class TestIt(mixin.Mixin):
        double = staticmethod(work.double)
        def test_open(self): assert self.double(1) == 2
    """
    with pytest.raises(UserError, match="holds the hidden test `test_inherited`"):
        imported(tmp_path, SOLUTION, tests, SUPPORT | {"mixin.py": mixin}, public=True)


def test_a_solution_that_falls_short_and_a_negative_weight_are_refused(tmp_path):
    tests = f"""{HEAD}
    @partial_credit(10)
    def test_short(self, set_score=None): set_score(double(2))
    @weight(-1)
    def test_negative(self): double(2)
    """
    with pytest.raises(UserError, match=r"(?s)weight is negative.*scores 4 of 10"):
        imported(tmp_path, SOLUTION, tests, SUPPORT)


def test_an_assignment_that_is_worth_nothing_is_graded_and_exported(tmp_path):
    tests = f"{HEAD}    @weight(0)\n    def test_one(self): assert double(1) == 2"
    root = imported(tmp_path, SOLUTION, tests, SUPPORT).root
    write_class(root / "class", {"right": SOLUTION, "wrong": SQUARE}, "work.py")
    done = statgrade("grade", "work", "class", "--out", "out", "--jobs", "1", cwd=root)
    assert done.returncode == 0, done.stderr
    assert "1 full, 0 partial, 1 zero" in (root / "out/index.html").read_text()
    done = statgrade("export", "gradebook", "out", "--out", "term.csv", cwd=root)
    assert done.returncode == 0, done.stderr
    rows = csv.DictReader((root / "term.csv").read_text("utf-8-sig").splitlines())
    assert [row["percent"] for row in rows] == ["", ""]
