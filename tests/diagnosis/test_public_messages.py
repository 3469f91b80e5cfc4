"""What the author of a public test wrote for a failure reaches the student."""

import pytest

from tests.notebooks.test_in_ipython import Marker, question
from tests.notebooks.test_in_ipython import imported as imported_notebook
from tests.support import authored, examining, exercise, imported, line_at


def said(result):
    """What each exercise's test says in its own words."""
    return {
        test.name: finding.message.removeprefix("The test says: ").strip("“”")
        for test in result.exercises
        for finding in test.findings
        if finding.id == "test-message"
    }


SOLUTION = """
from rules import Row, require_sorted

def double(x):
    return 2 * x

def ordered(items):
    return require_sorted(sorted(items))

class Pair(Row):
    def __init__(self, a, b):
        self.items = self.arrange([a, b])

    def arrange(self, items):
        return sorted(items)
"""
RULES = """
class Row:
    def is_ordered(self):
        return self.items == sorted(self.items)

def require_sorted(items):
    if items != sorted(items):
        raise ValueError("Out of order!")
    return items
"""
TESTS = """
import unittest
import pytest
import rules
from work import Pair, double, ordered

def test_assert():
    assert double(3) == 6, "Twice `three` is six"

def test_raise():
    if double(3) != 6:
        raise ValueError("Row index is incorrect!")

def test_fail():
    if double(3) != 6:
        pytest.fail("Try adding")

def test_given_check():
    rules.require_sorted(Pair(2, 1).items)

def test_given_helper():
    assert ordered([2, 1]) == [1, 2], "never reached"

def test_given_method():
    assert Pair(2, 1).is_ordered() == True

class TestDouble(unittest.TestCase):
    def test_message(self):
        self.assertEqual(double(3), 6, "Not a square")

    def test_silent(self):
        self.assertEqual(double(1), 2)
"""
WRONG = """
from rules import Row, require_sorted

def double(x):
    return x * x

def ordered(items):
    return require_sorted(items)

class Pair(Row):
    def __init__(self, a, b):
        self.items = [a, b]
"""


@pytest.fixture(scope="module")
def of_suite(tmp_path_factory):
    root = tmp_path_factory.mktemp("messages")
    course = imported(root, SOLUTION, TESTS, {"rules.py": RULES}, public=True)
    with examining(course, "work") as grader:
        return grader.whole(WRONG)


def test_a_suites_own_messages_are_shown_and_a_librarys_are_not(of_suite):
    assert said(of_suite) == {
        "test_assert": "Twice 'three' is six",
        "test_raise": "Row index is incorrect!",
        "test_fail": "Try adding",
        "test_message": "Not a square",
    }


def test_a_public_suites_repair_says_what_to_try(of_suite):
    findings = exercise(of_suite, "test_assert").findings
    [located] = [finding for finding in findings if finding.kind == "located"]
    assert located.message.endswith(("Try `+`.", "In its place you need 2."))


def test_no_finding_sends_a_student_to_a_given_file(of_suite):
    places = [finding.place for test in of_suite.exercises for finding in test.findings]
    assert {place.file for place in places if place} == {"work.py"}
    from_student = exercise(of_suite, "test_given_helper").diagnosis
    assert line_at(of_suite, from_student.place) == "return require_sorted(items)"
    from_test = exercise(of_suite, "test_given_check").diagnosis
    assert "the given `rules.py` raised `ValueError: Out of order!`" in from_test.message


def test_an_authored_checks_message_is_shown_only_if_it_is_public(tmp_path):
    check = "def test_double(student):\n    assert student.double(3) == 6, {!r}\n"
    hidden = {"reference/checks/test_work.py": check.format("A secret")}
    solution = "def double(x):\n    return 2 * x\n"
    settings = "exercises: [{name: double, points: 1}]"
    course = authored(tmp_path, settings, solution, check.format("Add it to itself"), **hidden)
    with examining(course, "work") as grader:
        assert said(grader.whole("def double(x):\n    return x * x\n")) == {
            "double": "Add it to itself"
        }


@pytest.mark.slow
def test_hypothesis_gives_its_smallest_example(tmp_path):
    tests = """
    from hypothesis import given, strategies
    import work

    @given(strategies.lists(strategies.integers(), min_size=1))
    def test_largest(numbers):
        assert work.largest(numbers) == sorted(numbers)[-1]
    """
    course = imported(tmp_path, "def largest(numbers): return max(numbers)", tests, public=True)
    with examining(course, "work") as grader:
        [test] = grader.whole("def largest(numbers):\n    return max([0, *numbers])\n").exercises
    assert test.example is None
    assert "fails is `numbers=[-1]`." in test.findings[-1].message


CELLS = [
    *question(
        "legs",
        1,
        "legs = 4  # SOLUTION",
        "# TEST\nif legs != 4:\n    raise ValueError('Count all')",
    ),
    *question("tails", 1, "tails = 1  # SOLUTION", "# TEST\nassert tails == 1, 'Dogs have fewer'"),
    *question(
        "ears",
        1,
        "ears = 2  # SOLUTION",
        "# TEST\n>>> # A number\n>>> ears > 0\nTrue\n>>> # One on\n>>> # each side\n>>> ears\n2",
    ),
    *question(
        "eyes", 1, "eyes = 2  # SOLUTION", "# TEST\neyes = eyes + 0\n# Look\neyes\n# OUTPUT\n# 2"
    ),
    *question("nose", 1, "nose = 1  # SOLUTION", "# TEST\n# hint: Sniff\nassert nose == 1"),
]


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["nbgrader", "otter"])
def test_a_notebooks_messages_comments_and_hints_are_shown(tool, tmp_path, tmp_path_factory):
    course, faults = imported_notebook(tmp_path, tool, CELLS)
    assert faults == {}
    wrong = {name: f"{name} = 7" for name in ("legs", "tails", "ears", "eyes", "nose")}
    with examining(course, "hw") as grader:
        result = Marker(course, grader, wrong, tmp_path_factory)()
        assert grader.page(result).count("Sniff") == 1
    assert said(result) == {
        "legs": "Count all",
        "tails": "Dogs have fewer",
        "ears": "One on each side",
        "eyes": "Look",
        "nose": "Sniff",
    }
