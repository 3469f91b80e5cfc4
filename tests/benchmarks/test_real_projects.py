"""The benchmark over real projects: that it notices what it is there to notice."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmarks need Linux", allow_module_level=True)

from benchmarks.real_projects import own_tools
from benchmarks.real_projects.courses import Course, Sources, read_courses
from benchmarks.real_projects.handouts import leaks
from benchmarks.real_projects.trying import try_course
from benchmarks.real_projects.verdicts import Agreement, ToolRun, agreement, run_own_tool
from tests.support import write_texts

SOLUTION = "def area(width, height):\n    return abs(width) * abs(height)\n"
TESTS = """
import unittest
from shapes import area

class Test(unittest.TestCase):
    def test_zero(self):
        self.assertEqual(area(0, 0), 0)

    def test_oblong(self):
        self.assertEqual(area(2, 3), 6)
"""
PROJECT = {"shapes.py": SOLUTION, "test_shapes.py": TESTS}


def course_with(tool):
    return Course("shapes", "synthetic", ["course"], ["shapes.py"], tool)


def test_each_listed_course_names_a_tool_that_can_be_run():
    assert all(hasattr(own_tools, f"run_{course.tool}") for course in read_courses())


@pytest.mark.parametrize("tool", ["pytest", "unittest"])
def test_a_tool_gives_its_verdicts_on_the_work_and_not_on_the_solution(tmp_path, tool):
    work = {"shapes.py": SOLUTION.replace("*", "+").encode()}
    run = run_own_tool(course_with(tool), write_texts(tmp_path, PROJECT), work, 60)
    assert run.verdicts == {
        "test_shapes.py::Test::test_zero": [1, None],
        "test_shapes.py::Test::test_oblong": [0, None],
    }
    assert not run.broke_off


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ({"score": 2}, ToolRun({"t": (1, None)}), Agreement.SAME),
        ({"score": 0}, ToolRun({}), Agreement.SAME),
        ({"score": 2}, ToolRun({}, broke_off=True), Agreement.BY_RULE),
        ({"score": 0, "doubt": "Why."}, ToolRun({"t": (1, None)}), Agreement.WAITS),
        ({"score": 2}, ToolRun({}), Agreement.WRONG),
        ({"score": 2}, ToolRun({"t": (0, None)}, broke_off=True), Agreement.WRONG),
        ({"score": 1}, ToolRun({"t": (1, None)}), Agreement.WRONG),
        ({"score": 2}, ToolRun({"t": (1, 5)}), Agreement.WRONG),
    ],
)
def test_verdicts_are_counted_apart(ours, theirs, expected):
    assert agreement({"max_score": 2, **ours}, "t", theirs) is expected


def test_a_reformatted_solution_is_a_leak_unless_the_starter_had_it(tmp_path):
    handout = write_texts(tmp_path, {"notes/old.txt": "return (abs(width)*abs(height))"})
    secrets = {"shapes.py": SOLUTION.encode()}
    assert list(leaks(handout, secrets, [])) == [
        "notes/old.txt holds 1 of 1 lines of area in shapes.py"
    ]
    assert not list(leaks(handout, secrets, [SOLUTION.encode()]))


@pytest.mark.slow
def test_a_course_is_taken_from_import_to_grades(tmp_path):
    write_texts(tmp_path / "course", PROJECT)
    outcome = try_course(course_with("pytest"), Sources(tmp_path), tmp_path / "trial", 1)
    assert outcome.remarks == []
    assert (outcome.is_whole, outcome.leaks, outcome.check_agrees) == (True, 0, True)
    # The solution, the starter and a wrong version agree, and salvage saves the unloadable one.
    assert outcome.agreements == {Agreement.SAME: 6, Agreement.BY_RULE: 2}
