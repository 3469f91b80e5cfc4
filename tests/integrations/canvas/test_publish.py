"""`statgrade publish`, against the stand-in. The scores are made up, so no code is run."""

import math
from datetime import timedelta

import msgspec
import pytest
from click.testing import CliRunner

from grader.classroom.intake.site_record import SiteRecord
from grader.classroom.store import Store
from grader.cli.main import main
from grader.files import read_files
from grader.integrations.canvas.api import CanvasApi
from grader.model.adjustments import Adjustments, Decision
from grader.model.class_record import ClassRecord, Identity, Member
from grader.model.result import Result
from tests.integrations.canvas.standin import DUE, GROUP_SET, TOKEN, Fault
from tests.integrations.github.course import statgrade

WRITE = "PUT|POST"
ASSISTANT = 2


class Instructor:
    def __init__(self, canvas, folder):
        self.canvas, self.work, self.store = canvas, folder / "work", Store(folder / "graded")

    def grade(self, scores, attempt=-1, **adjusted):
        """Fetch, and store these scores by student. A score of None waits for a mark."""
        statgrade("fetch", self.canvas.url, "--out", self.work)
        site = msgspec.json.decode((self.work / "site.json").read_bytes(), type=SiteRecord)
        record = ClassRecord(
            assignment="totals", title="T", max_score=100, platform="Canvas", source=site.source
        )
        for student in site.students:
            facts = {"site_takes_penalty": bool(site.late_penalty), "due": student.due.isoformat()}
            if student.attempts:
                counted = student.attempts[attempt]
                facts["site_attempt"] = counted.number
                facts["submitted_at"] = counted.submitted_at.isoformat()
                facts["late"] = counted.submitted_at > student.due
            score = scores.get(int(student.student))
            marks = {
                "status": "pending" if score is None else "graded",
                "score": score,
                "adjustments": Adjustments(**facts | adjusted),
            }
            result = Result(assignment="totals", student=student.student, max_score=100, **marks)
            self.store.save(result, f"{student.student}: {score}")
            identity = Identity(student.student, student.name, platform=student.platform)
            record.members[student.student] = Member(identity=identity, **marks)
        record.finished = True
        self.store.save_class(record)

    def publish(self, *options, exits=0):
        return statgrade(
            "publish", self.store.root, self.canvas.url, "--yes", *options, exits=exits
        )


@pytest.fixture
def instructor(canvas, tmp_path):
    """Student 101 has handed in on time."""
    canvas.most_per_page = 100
    canvas.enrol(101)
    canvas.submit(101, {})
    return Instructor(canvas, tmp_path)


@pytest.fixture
def team(canvas, instructor):
    """Students 101 to 103 are a group, and have handed in together a day late."""
    canvas.assignment["group_category_id"] = GROUP_SET
    for id in (101, 102, 103):
        canvas.enrol(id, group="Red")
    canvas.submit(101, {}, hours_late=1)
    return 101, 102, 103


def test_a_score_and_its_page_reach_the_attempt_that_counts_once(canvas, instructor):
    canvas.submit(101, {}, hours_late=-2)
    canvas.enrol(102)
    instructor.grade({101: 72.5}, attempt=0)
    assert "101 Student 101: no grade -> 72.5, feedback on attempt 1" in instructor.publish()
    assert (canvas.score(101), canvas.pages(101)) == (72.5, [(1, b"101: 72.5")])
    assert (canvas.score(102), canvas.pages(102)) == (None, [])
    writes = canvas.count(WRITE)
    assert "0 to publish, 1 held back, 1 unchanged" in instructor.publish()
    assert canvas.count(WRITE) == writes
    assert not any(TOKEN.encode() in text for text in read_files(instructor.store.root).values())


def test_a_regrade_replaces_the_score_even_back_to_an_earlier_one(canvas, instructor):
    for score in (50, 0, 50):
        instructor.grade({101: score})
        instructor.publish()
        assert canvas.score(101) == score
    assert [page for _, page in canvas.pages(101)] == [b"101: 50", b"101: 0", b"101: 50"]


def test_nothing_is_written_until_it_is_agreed_to(canvas, instructor):
    instructor.grade({101: 80})
    command = ["publish", str(instructor.store.root), canvas.url]
    for options, answer in ((["--dry-run", "--yes"], ""), ([], "n\n"), ([], "")):
        assert "no grade -> 80" in CliRunner().invoke(main, command + options, answer).output
        assert canvas.count(WRITE) == 0
    CliRunner().invoke(main, command, "y\n")
    assert canvas.score(101) == 80


def test_one_student_can_be_published_first(canvas, instructor):
    canvas.enrol(102)
    instructor.grade({101: 80, 102: 0})
    instructor.publish("--student", "102")
    assert (canvas.score(101), canvas.score(102), canvas.pages(102)[0][0]) == (None, 0, None)


@pytest.mark.parametrize(
    "fault",
    [
        Fault("PUT", 429),
        Fault("PUT", 500, when="midway"),
        Fault("PUT", 504, when="after"),
        Fault("POST /bucket", 503),
        Fault("GET .*/create_success", 502),
    ],
    ids=lambda fault: f"{fault.pattern} {fault.when}",
)
def test_a_failure_at_any_step_still_gives_one_grade_and_one_page(canvas, instructor, fault):
    instructor.grade({101: 80})
    canvas.faults = [fault]
    instructor.publish()
    assert (fault.times, canvas.score(101), canvas.pages(101)) == (0, 80, [(1, b"101: 80")])


def test_a_comment_that_canvas_is_still_writing_is_not_sent_again(canvas, instructor):
    instructor.grade({101: 80})
    canvas.faults = [Fault("PUT", 504, when="midway")]
    assert "has not confirmed the feedback" in instructor.publish(exits=1)
    assert canvas.count("PUT") == 1
    instructor.publish()
    assert (canvas.score(101), canvas.pages(101)) == (80, [(1, b"101: 80")])


def test_a_student_who_cannot_be_written_does_not_stop_the_rest(canvas, instructor):
    canvas.enrol(102)
    instructor.grade({101: 80, 102: 0})
    canvas.faults = [Fault("PUT .*/101", 401, math.inf)]
    assert "Published 1 of 2" in instructor.publish(exits=1)
    assert (canvas.score(101), canvas.score(102)) == (None, 0)


@pytest.mark.parametrize(("regraded", "pages"), [(80, 1), (90, 2)])
def test_a_grade_written_just_before_a_crash_is_known_as_ours(
    canvas, instructor, monkeypatch, regraded, pages
):
    def write_and_crash(*arguments, **fields):
        update(*arguments, **fields)
        raise SystemExit(137)

    instructor.grade({101: 80})
    update = CanvasApi.update_submission
    with monkeypatch.context() as patch:
        patch.setattr(CanvasApi, "update_submission", write_and_crash)
        instructor.publish(exits=137)
    instructor.grade({101: regraded})
    instructor.publish()
    assert (canvas.score(101), len(canvas.pages(101))) == (regraded, pages)


@pytest.mark.parametrize("theirs", [95, 50, None])
def test_a_grade_changed_in_canvas_stays_until_it_is_overwritten(canvas, instructor, theirs):
    for score in (50, 60):
        instructor.grade({101: score})
        instructor.publish()
    canvas.grade(101, theirs)
    instructor.grade({101: 70})
    assert "--overwrite" in instructor.publish(exits=1)
    assert (canvas.score(101), len(canvas.pages(101))) == (theirs, 2)
    instructor.publish("--overwrite", "101")
    assert canvas.score(101) == 70


def test_the_late_policys_zero_for_missing_work_is_replaced_but_not_a_persons(canvas, instructor):
    canvas.enrol(102)
    canvas.grade(101, 0, grader=None)
    canvas.grade(102, 0, grader=ASSISTANT)
    instructor.grade({101: 80, 102: 80})
    assert "someone gave 0 in Canvas" in instructor.publish()
    assert (canvas.score(101), canvas.score(102)) == (80, 0)


@pytest.mark.parametrize(
    ("event", "reason", "score"),
    [
        (lambda canvas: canvas.grade(101, 33), "someone gave 33", 33),
        (lambda canvas: canvas.submit(101, {}, hours_late=-1), "newer attempt", 20),
        (lambda canvas: setattr(canvas.students[101], "excused", True), "excused", 20),
    ],
)
def test_what_happens_in_canvas_after_the_preview_is_respected(
    canvas, instructor, event, reason, score
):
    canvas.grade(101, 20)
    instructor.grade({101: 80})
    canvas.faults = [Fault("POST /bucket", lambda: event(canvas))]
    assert reason in instructor.publish("--overwrite", "101", exits=1)
    assert (canvas.score(101), canvas.pages(101)) == (score, [])


def test_newer_work_waits_for_its_own_score_and_then_counts_as_graded(canvas, instructor):
    instructor.grade({101: 80})
    instructor.publish()
    canvas.submit(101, {}, hours_late=-1)
    assert "newer attempt" in instructor.publish(exits=1)
    assert not canvas.students[101].grade_matches
    instructor.grade({101: 80})
    instructor.publish()
    assert canvas.students[101].grade_matches and canvas.pages(101)[-1][0] == 2


def test_work_that_replaced_a_fetched_attempt_is_held_back(canvas, instructor):
    instructor.grade({101: 80}, site_attempt=None)
    assert "did not come from `statgrade fetch`" in instructor.publish(exits=1)
    assert canvas.count(WRITE) == 0


def test_a_students_comment_does_not_pass_for_the_feedback(canvas, instructor):
    instructor.grade({101: 80})
    instructor.publish()
    canvas.students[101].comments[0] |= {"author_id": 101, "files": []}
    instructor.publish()
    assert canvas.pages(101) == [(1, b"101: 80")]


@pytest.mark.parametrize(
    ("grading", "expected"),
    [
        ({}, 60),
        ({"attempt": 1}, 70),
        ({"attempt": 0}, 80),
        ({"late": False}, 80),
        ({"due": (DUE + timedelta(days=1)).isoformat()}, 70),
        ({"decisions": (Decision(score=80),)}, 80),
    ],
    ids=["last", "less late", "on time", "extension", "short extension", "total"],
)
def test_canvas_charges_for_the_lateness_that_counts_here(canvas, instructor, grading, expected):
    canvas.late_deduction = 10
    canvas.submit(101, {}, hours_late=1)
    canvas.submit(101, {}, hours_late=30)
    instructor.grade({101: 80}, **grading)
    instructor.publish()
    assert canvas.score(101) == expected
    assert "1 unchanged" in instructor.publish()


def test_a_penalty_is_taken_once_though_canvas_starts_to_take_one(canvas, instructor):
    canvas.late_deduction = 0
    canvas.submit(101, {}, hours_late=1)
    instructor.grade({101: 75}, penalty_percent=25, deducted=25)
    assert "after a late penalty of 25 here" in instructor.publish()
    canvas.late_deduction = 10
    assert canvas.score(101) == 75 and canvas.students[101].is_late
    assert "late policy has been turned on or off" in instructor.publish(exits=1)
    instructor.grade({101: 100})
    assert "Canvas takes its late penalty" in instructor.publish()
    assert canvas.score(101) == 90


def test_lateness_that_was_forgiven_in_canvas_is_not_charged(canvas, instructor):
    canvas.submit(101, {}, hours_late=1)
    student = canvas.students[101]
    instructor.grade({101: 75}, penalty_percent=25, deducted=25)
    student.due += timedelta(days=1)
    assert "due date has changed" in instructor.publish(exits=1)
    student.due, student.late_policy_status = DUE, "extended"
    assert "someone set the late status" in instructor.publish(exits=1)
    canvas.late_deduction = 10
    for score in (100, 90):
        instructor.grade({101: score})
        instructor.publish()
        assert (canvas.score(101), student.late_policy_status) == (score, "extended")


def test_a_group_gets_one_grade_and_each_member_their_own_page(canvas, instructor, team):
    canvas.students[103].excused = True
    instructor.grade(dict.fromkeys(team, 80), penalty_percent=10, deducted=10)
    instructor.publish()
    assert [canvas.score(id) for id in team] == [80, 80, None] and canvas.students[103].excused
    assert [canvas.pages(id) for id in team] == [[(1, b"101: 80")], [(1, b"102: 80")], []]
    instructor.grade(dict.fromkeys(team, 85))
    instructor.publish("--student", "102")
    assert [canvas.score(id) for id in team] == [85, 85, None]


@pytest.mark.parametrize("trouble", ["differ", "103 is held back", "new member", "excuse"])
def test_a_group_is_held_back_unless_one_grade_suits_all(canvas, instructor, team, trouble):
    canvas.late_deduction = 10
    scores = {101: 80, 102: 80, 103: {"differ": 70, "103 is held back": None}.get(trouble, 80)}
    instructor.grade(scores, late=False)
    canvas.students[103].excused = trouble == "excuse"
    if trouble == "new member":
        canvas.enrol(104, group="Red")
    assert trouble in instructor.publish(exits=1)
    assert canvas.count(WRITE) == 0


def test_members_who_are_graded_individually_keep_their_own_scores(canvas, instructor, team):
    canvas.assignment["grade_group_students_individually"] = True
    instructor.grade({101: 80, 102: 70})
    instructor.publish()
    assert [canvas.score(id) for id in team] == [80, 70, None]


@pytest.mark.parametrize(
    ("settings", "score", "remark"),
    [
        ({"points_possible": 5, "grading_type": "gpa_scale"}, 4, "scaled from 100 to 5"),
        ({"points_possible": 0}, 80, "not scaled"),
        ({"post_manually": True}, 80, "when you post the grades"),
    ],
)
def test_the_assignments_settings_are_followed(canvas, instructor, settings, score, remark):
    canvas.assignment |= settings
    instructor.grade({101: 80})
    assert remark in instructor.publish()
    assert canvas.score(101) == score


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"moderated_grading": True, "grades_published": False}, "moderated"),
        ({"grading_type": "pass_fail"}, "takes no score"),
        ({"grading_type": "percent", "points_possible": None}, "out of 0 points"),
        ({"published": False}, "not published"),
    ],
)
def test_what_cannot_be_done_right_is_refused(canvas, instructor, settings, reason):
    instructor.grade({101: 80})
    canvas.assignment |= settings
    assert reason in instructor.publish(exits=2)
    assert canvas.count(WRITE) == 0


def test_the_address_must_be_typed_and_be_that_of_the_fetch(canvas, instructor):
    instructor.grade({101: 80})
    canvas.requests.clear()
    root = instructor.store.root
    assert "give the assignment's address" in statgrade("publish", root, exits=2)
    assert "another assignment" in statgrade("publish", root, canvas.url + "6", exits=2)
    assert canvas.requests == []


def test_a_ledger_of_a_later_version_is_not_guessed_at(instructor):
    instructor.grade({101: 80})
    instructor.publish()
    entry = instructor.store.root / "canvas/101.json"
    entry.write_text(entry.read_text().replace('"format":1', '"format":2'))
    assert "another version" in instructor.publish(exits=2)
