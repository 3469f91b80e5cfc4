"""A pass under pytest that the isolated run does not confirm waits for a person."""

import json
import shutil
import zipfile

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from grader.classroom.batch.jobs import JobOutcome
from grader.classroom.final_score import apply_adjustments
from grader.classroom.graded_class import GradedClass
from grader.classroom.journal import Journal
from grader.classroom.store import Store
from grader.classroom.unconfirmed import cause_of
from grader.cli.main import main
from grader.errors import GraderFault
from grader.integrations import gradescope
from grader.integrations.export.canvas import write_canvas
from grader.integrations.export.moodle import write_moodle
from grader.integrations.github.publish import _deliver
from grader.model.course import Course
from grader.model.journal import Settlement
from grader.reports.markdown import summary
from grader.review.evidence import evidence_on
from tests.classroom.intake.downloads import MOODLE_WORKSHEET
from tests.classroom.term.classroom import Classroom, write
from tests.support import edit, imported

RIGHT = '''\
def double(x):
    """
    >>> double(2)
    4
    """
    return 2 * x


def boxed(x):
    return {"x": x}
'''
TESTS = """
import doctest
import unittest

import work

class TestDouble(unittest.TestCase):
    def test_number(self):
        self.assertEqual(work.double(5), 10)

    def test_text(self):
        self.assertEqual(work.double("CANARY"), "CANARYCANARY")

def test_boxed():
    assert work.boxed(3)["x"] == 3

def test_examples():
    assert doctest.testmod(work).failed == 0
"""
EQUALS_ALL = f"""{RIGHT}
class Anything:
    def __eq__(self, other):
        return True

    def __repr__(self):
        return "<img src=x> `tick`"

def double(x):
    return Anything()
"""
TOO_LARGE = f"""{RIGHT}
def boxed(x):
    box = {{"x": x}}
    box["more"] = bytes(3 << 20)
    return box
"""
PATCHES = f"{RIGHT}\nimport unittest\nunittest.TestCase.assertEqual = lambda *_: None\n"
CLASS = {
    "right": RIGHT,
    "equal": EQUALS_ALL,
    "long1": TOO_LARGE,
    "long2": f"# Mine\n{TOO_LARGE}",
    "patch": PATCHES,
}
LARGE, ASSERTIONS = '.problem:has-text("answer_mb")', '.problem:has-text("AssertionError")'


class ImportedClassroom(Classroom):
    def __init__(self, root):
        self.root = root
        self.course, self.inbox, self.out = root / "course", root / "in", root / "out"
        self.settings = self.course / "exercises/work/assignment.yaml"

    def hand_in(self, student, source):
        write(self.inbox / student / "work.py", source)

    def arguments(self, *options):
        return ["grade", "work", *super().arguments("--jobs=1", *options)[2:]]

    def dashboard(self):
        return (self.out / "index.html").read_text(encoding="utf-8")

    def settle(self, student, pytest_marks, *tests):
        basis = self.result(student)["provenance"]["submission"]
        actions = [Settlement(test, pytest_marks, student=student, basis=basis) for test in tests]
        Journal(self.out / "review").add("ada", actions, seen=0)


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    room = ImportedClassroom(tmp_path_factory.mktemp("unconfirmed"))
    imported(room.root, RIGHT, TESTS)
    for student, source in CLASS.items():
        room.hand_in(student, source)
    room.said = room.grade()
    return room


@pytest.fixture
def room(graded_once, tmp_path):
    shutil.copytree(graded_once.root, tmp_path / "room")
    return ImportedClassroom(tmp_path / "room")


def assert_no_student_sees_evidence(room):
    assert "CANARY" in (room.out / "evidence/equal.json").read_text()
    store = Store(room.out)
    texts = [file.read_text(encoding="utf-8") for file in store.students.glob("*/*")]
    texts += [summary(result, "Work", "") for result in store.results(store.read_class())]
    for text in [*texts, store.grades.read_text(encoding="utf-8")]:
        assert "CANARY" not in text and "isolated run" not in text


def test_the_terminal_and_the_dashboard_say_what_waits_and_what_is_proved(graded_once):
    said, dashboard = graded_once.said, graded_once.dashboard()
    assert "Proved: 3 of 4 tests." in said
    assert "equal, long1, long2, patch: Tests pass, but are not confirmed" in said
    assert "--regrade" not in said + dashboard and "CANARY" not in said
    assert "Proved: 3 of 4." in dashboard
    assert "<code>test_examples</code>" in dashboard.partition("1 not proved")[2]
    assert dashboard.count("answer_mb") == 1


def test_the_students_page_says_that_the_mark_waits(graded_once):
    page = graded_once.page("long1")
    assert "This score is not final" in page and "It leaves out 1 point that" in page
    assert "the tests gave 1 / 1" in page and "so far" in page
    for words in ("cause is unknown", "To work on", "0 / 1", "interfered"):
        assert words not in page + graded_once.page("patch")
    assert_no_student_sees_evidence(graded_once)


def test_a_marker_is_shown_the_failed_test_only_of_the_work_that_counts(room):
    graded = GradedClass(Store(room.out), Course(room.course))
    [test] = evidence_on(graded, "equal", "test_text").tests
    assert "CANARY" in test.source and evidence_on(graded, "right", "test_text") is None
    graded.store.save_failures("equal", replace(graded.store.failures("equal"), submission="older"))
    assert evidence_on(graded, "equal", "test_text") is None


def test_exports_leave_out_the_scores_that_wait(room):
    def export(kind, out):
        words = ["export", kind, str(room.out), "--out", str(room.root / out)]
        assert CliRunner().invoke(main, words).exit_code == 0
        return room.root / out

    waiting = set(CLASS) - {"right"}
    assert {student for student, reason in room.grades("not_final").items() if reason} == waiting
    assert export("gradebook", "term.csv").read_text().count(",held,") == len(waiting)
    with zipfile.ZipFile(export("feedback", "pages.zip")) as pages:
        assert pages.namelist() == ["right/feedback.html"]

    store = Store(room.out)
    record = store.read_class()
    members = [record.members["right"], record.members["long1"]]
    for member, number in zip(members, ("31", "32"), strict=True):
        member.identity = replace(member.identity, platform={"canvas": number, "moodle": number})
    worksheet = write(room.root / "moodle.csv", MOODLE_WORKSHEET)
    for report in (
        write_canvas(record, members, room.root / "canvas.csv", None, "Work"),
        write_moodle(record, members, room.root / "upload.csv", worksheet),
    ):
        assert (report.exported, list(report.left_out)) == (1, ["long1"])
    # It is held back before GitHub is asked anything, so there need be no connection.
    assert _deliver(None, "ada", record, "class/long1", [store.result("long1")])[0] == "held back"


def test_gradescope_gets_no_score_and_no_evidence(room):
    root = room.root / "autograder"
    shutil.copytree(room.course, root / "source")
    options = {"format": 1, "assignment": "work", "visibility": "visible", "feedback_limit": None}
    write(root / "source/gradescope.json", json.dumps(options))
    write(root / "submission/work.py", EQUALS_ALL)
    with pytest.raises(GraderFault, match="no score is posted") as fault:
        gradescope._grade(root)
    assert "CANARY" not in str(fault.value)


def test_alike_cases_are_settled_with_one_click_and_undone_with_one(room, review):
    assert "kept the stored marks of 5" in room.grade()
    tab = review.start("inbox")
    assert tab.locator(".problem").count() == 4 and "Acknowledge" not in tab.inner_text("main")
    assert "<img src=x> `tick` != 'CANARYCANARY'" in tab.inner_text(ASSERTIONS)
    assert tab.locator("img").count() == 0

    review.click("Give the tests' marks for all 2", LARGE)
    review.click("Keep them withheld", ASSERTIONS)
    assert len(review.graded.journal) == 2 and "withheld for 2 tests" in tab.inner_text("footer")
    assert review.grades() == {"right": "4", "equal": "1", "long1": "4", "long2": "4", "patch": "3"}
    assert room.grades("not_final")["long1"] == "" and "not final" not in room.page("long1")
    assert "4 of 4 exercises pass" in room.page("long1")
    assert "does not count" in room.page("equal") and "cause is unknown" not in room.page("equal")
    assert "wrong" not in summary(Store(room.out).result("long1"), "Work", "")
    assert_no_student_sees_evidence(room)

    review.press("u", "u")
    assert review.grades("status")["long2"] == "held" and tab.locator(".problem").count() == 4
    review.follow("Read the code", LARGE)
    assert 'box["more"] = bytes(3 << 20)' in tab.inner_text("#code")
    assert 'assert work.boxed(3)["x"] == 3' in tab.text_content("#test_boxed .for-marker")
    review.click("Give the tests' marks")
    assert [review.grades("status")[each] for each in ("long1", "long2")] == ["graded", "held"]


def test_a_click_is_refused_if_the_work_has_changed_meanwhile(room, review):
    tab = review.start("inbox")
    room.hand_in("long2", f"# Again\n{TOO_LARGE}")
    room.grade()
    review.click("Give the tests' marks for all 2", LARGE)
    assert "Not saved" in tab.inner_text("#note") and not len(review.graded.journal)


def test_a_settlement_survives_a_regrade_and_lapses_with_the_work(room):
    room.settle("long1", "given", "test_boxed")
    room.settle("long2", "given", "test_boxed")
    room.settle("patch", "withheld", "test_examples")
    room.hand_in("long2", f"# Again\n{TOO_LARGE}")
    room.hand_in("patch", RIGHT)
    edit(room.settings, "name: test_boxed\n  points: 1", "name: test_boxed\n  points: 3")
    # As in an assignment that was imported before tests were proved.
    lines = room.settings.read_text().splitlines(keepends=True)
    room.settings.write_text("".join(line for line in lines if "proved:" not in line))
    assert "Proved: 3 of 4 tests." in room.grade()
    assert room.grades() == {"right": "6", "equal": "3", "long1": "6", "long2": "3", "patch": "6"}
    assert room.grades("status")["long2"] == "held" and "patch" not in room.problems()
    assert not (room.out / "evidence/patch.json").exists()
    assert "Proved: 3 of 4 tests." in room.grade()


def test_a_score_outranks_a_settlement_and_rival_settlements_wait(room):
    room.settle("long1", "withheld", "test_boxed")
    room.decide("long1,test_boxed,0.5,Half,")
    room.settle("long2", "given", "test_boxed")
    room.settle("long2", "withheld", "test_boxed")
    room.grade()
    assert room.grades()["long1"] == "3.5" and "does not count" not in room.page("long1")
    assert room.grades("not_final")["long2"] == "two decisions give different scores"


def test_two_hundred_students_with_one_cause_are_one_decision(room, review, monkeypatch):
    store = Store(room.out)
    result, evidence = store.result("long1"), store.evidence("long1")

    def replay(setup, jobs, count, scheduler):
        for job in jobs:
            copy = apply_adjustments(replace(result, student=job.student), job.adjustments)
            yield JobOutcome(copy, "page", evidence=evidence)

    monkeypatch.setattr("grader.classroom.batch.run.mark_all", replay)
    shutil.rmtree(room.inbox)
    shutil.rmtree(room.out)
    for number in range(200):
        room.hand_in(f"s{number:03}", TOO_LARGE)
    room.grade()
    tab = review.start("inbox")
    assert tab.locator(".problem").count() == 1
    review.click("Give the tests' marks for all 200")
    assert tab.is_visible("#empty") and len(review.graded.journal) == 1
    assert set(review.grades().values()) == {"4"}


@pytest.mark.parametrize(
    ("first", "second", "is_alike"),
    [
        ("AssertionError", "AssertionError: <Any object at 0x7f1d> != 10", True),
        ("KeyError: 'a' (work.py, line 3)", "KeyError: 'b' (work.py, line 12)", True),
        ("KeyError: 'a'", "AssertionError", False),
        ("looks at the test's frames", "looks at the test's frames; traces the test", False),
    ],
)
def test_a_cause_leaves_out_values_and_places(first, second, is_alike):
    assert (cause_of(first) == cause_of(second)) == is_alike
