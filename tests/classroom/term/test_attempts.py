"""Every attempt is kept and scored, and the policy or a marker says which one counts."""

import json
import shutil

import pytest

from grader.classroom.graded_class import GradedClass
from grader.classroom.intake.receive import receive
from grader.classroom.journal import Journal
from grader.classroom.received import read_received, save_received
from grader.classroom.store import Store
from grader.model.class_record import is_final
from grader.model.course import Course
from grader.model.journal import AttemptChoice, Mark
from tests.classroom.term.classroom import source, write
from tests.classroom.term.test_partial_downloads import attempt, download
from tests.support import ROOT

RIGHT, WRONG = source(), source(double="0")


def attempts(room, student="s1"):
    member = Store(room.out).read_class().members[student]
    return [(one.score, "counts") if one.counts else one.score for one in member.attempts]


def best(room):
    return "--policy", room.policy(extra="attempt: best")


def test_a_worse_resubmission_counts_only_if_the_last_does(room, marker):
    for code in (RIGHT, WRONG):
        download(room, {"s1/sums.py": code})
        room.grade()
    assert (attempts(room), marker.marked) == ([15, (5, "counts")], ["s1"])
    room.grade_kept(*best(room))
    assert (attempts(room), room.grades()) == ([(15, "counts"), 5], {"s1": "15"})
    assert "Attempt 1 of 2 was graded, as it scores best" in str(room.result("s1")["notes"])

    room.grade()
    assert (attempts(room), marker.rendered) == ([(15, "counts"), 5], [])
    marker.checks, marker.expected["double"] = "second", 0
    room.grade()
    assert attempts(room) == [5, (15, "counts")]


def test_the_best_is_found_after_its_penalty_and_the_last_by_its_time(room):
    halfway = source(square="0")
    download(room, {attempt("s1", 9): halfway, attempt("s1", 12): RIGHT, attempt("s2", 9): RIGHT})
    room.grade(*best(room))
    assert (attempts(room), room.grades("days_late")["s1"]) == ([(10, "counts"), 9], "")
    download(room, {attempt("s1", 8): WRONG, attempt("s1", 9): halfway, attempt("s2", 9): RIGHT})
    room.grade("--policy", room.policy())
    assert (attempts(room), room.grades("days_late")["s1"]) == ([5, 10, (9, "counts")], "3")
    assert attempts(room, "s2") == []


def test_a_later_report_erases_nothing_but_code_that_is_refused_waits(room):
    for files in ({"s1/sums.py": RIGHT}, {"s1/report.pdf": "%PDF"}):
        download(room, files)
        room.grade()
    room.grade_kept()
    assert attempts(room) == [(15, "counts"), None]
    assert room.problems() == "s1: The last attempt holds no Python file, so an earlier one counts."
    download(room, {"s1/work.7z": "7z"})
    room.grade()
    assert (attempts(room), room.grades("status")) == ([15, (None, "counts")], {"s1": "refused"})


@pytest.mark.parametrize(
    ("first", "second", "waits"),
    [
        (RIGHT, source(square="0", explain="Better now."), False),
        (RIGHT, source(explain="Better now."), True),
        (source(explain="Worse."), source(square="0"), False),
        (source(square="0"), source(double="'needs scipy'"), True),
    ],
)
def test_the_best_waits_if_a_persons_marks_could_change_it(room, first, second, waits):
    download(room, {attempt("s1", 9): first, attempt("s1", 10): second, attempt("s2", 9): RIGHT})
    room.decide("everyone,explain,5,")
    room.grade(*best(room))
    assert room.grades("not_final")["s1"] == "another attempt may be the best" * waits


def test_a_score_given_to_another_attempt_waits_until_it_is_confirmed(room):
    room.hand_in("s1", double="0")
    room.grade()
    room.decide("s1,total,12,Nearly")
    room.grade()
    room.hand_in("s1")
    room.grade()
    assert room.grades("not_final") == {"s1": "a decision was made before the work changed"}
    room.decide("s1,total,12,Nearly,yes")
    room.grade()
    assert (room.grades("not_final"), room.problems()) == ({"s1": ""}, "")


@pytest.mark.parametrize("made_in", ["the sheet", "the page"])
def test_a_zero_for_missing_work_waits_once_the_work_arrives(room, made_in):
    room.hand_in("s1")
    room.grade("--roster", write(room.root / "roster.csv", "id\ns1\ns2\n"))
    if made_in == "the sheet":
        room.decide("s2,total,0,Nothing came")
    else:
        zero = Mark(student="s2", score=0, comment="Nothing came")
        Journal(room.out / "review").add("ada", [zero], seen=0)
    room.grade()
    assert room.grades("not_final")["s2"] == ""
    room.hand_in("s2")
    room.grade()
    assert room.grades("not_final")["s2"] == "a decision was made before the work changed"


def test_a_score_waits_while_markers_disagree_about_the_attempt(room):
    download(room, {attempt("s1", 8): RIGHT, attempt("s1", 9): WRONG, attempt("s2", 9): RIGHT})
    room.decide("everyone,explain,5,")
    room.grade()
    member = Store(room.out).read_class().members["s1"]
    for marker, chosen in zip(("ada", "bob"), member.attempts, strict=True):
        choice = room.tied(AttemptChoice(chosen.key, student="s1"))
        Journal(room.out / "review").add(marker, [choice], seen=0)
    room.grade()
    assert room.grades("not_final") == {"s1": "two decisions give different scores", "s2": ""}
    graded = GradedClass(Store(room.out), Course(room.course))
    graded.journal.add("ada", [choice], seen=2, settles=True)
    graded.refresh()
    assert not graded.needs_grading and is_final(graded.record.members["s1"])


def test_a_dropped_student_returns_with_their_attempts_and_others_keep_theirs(room):
    download(room, {"s1/sums.py": RIGHT, "s2/sums.py": RIGHT})
    room.grade()
    download(room, {"s1/sums.py": WRONG})
    room.grade("--drop-absent")
    assert (attempts(room), list(room.grades())) == ([15, (5, "counts")], ["s1"])
    download(room, {"s2/sums.py": WRONG})
    room.grade()
    assert attempts(room, "s2") == [15, (5, "counts")]


def test_attempts_follow_a_student_or_a_team_to_another_id(room):
    roster = "ID,SIS Login ID,name,group\n11,s1,Ann Aa,\n12,s2,Bo Bb,Red\n13,s3,Cy Cc,Red\n"
    download(room, {"aaann_11_901_sums.py": RIGHT, "red_12_902_sums.py": RIGHT})
    room.grade("--roster", write(room.root / "roster.csv", roster), *best(room))
    for files in ({"red_13_903_sums.py": WRONG}, {"s1.py": WRONG}):
        download(room, files)
        room.grade()
    members = Store(room.out).read_class().members
    assert [member.identity.platform["canvas"] for member in members.values()].count("11") == 1
    assert [attempts(room, student) for student in members] == [[(15, "counts"), 5]] * 3
    assert "no longer among" not in room.problems()


def test_a_push_past_the_cut_off_is_not_the_best(room):
    for day, code, cut_off in ((9, RIGHT, None), (7, WRONG, "2026-10-08T00:00:00Z")):
        time = f"2026-10-{day:02}T12:00:00Z"
        clone = {"student": "s1", "folder": "a", "commit": str(day), "submitted_at": time}
        record = {"format": 1, "students": [clone | {"cut_off": cut_off}]}
        download(room, {"a/sums.py": code, "fetched.json": json.dumps(record)})
        room.grade(*best(room))
    assert attempts(room) == [15, (5, "counts")]
    record = {"format": 1, "students": [{"student": "s1", "status": "missing"}]}
    download(room, {"fetched.json": json.dumps(record)})
    room.grade()
    room.grade_kept()
    assert room.grades("status") == {"s1": "missing"}
    assert Store(room.out).received.joinpath("s1.json").exists()


def test_a_folder_from_before_attempts_were_kept_loses_nothing_to_a_new_download(tmp_path):
    shutil.unpack_archive(ROOT / "tests/data/release-3bf57c2.zip", tmp_path)
    store, words = (
        Store(tmp_path / "course/graded/words"),
        Course(tmp_path / "course").assignment("words"),
    )
    graded = store.read_class().members["s001"].submission
    new = write(tmp_path / "s001.py", "def mean_length(words):\n    return 0\n")
    with receive(new, words, earlier=read_received(store)) as intake:
        save_received(store, intake.received)
    old, _ = read_received(store)[0].attempts
    assert old.read().digest() == graded


def test_nbgraders_timestamp_is_the_time(room):
    stamps = {"s1": "2026-10-12 10:00:00.000000 UTC\r\n", "s2": "2026-10-10 00:30:00.0 EDT"}
    for student, stamp in (stamps | {"s3": "my notes"}).items():
        write(room.inbox / student / "sums/sums.py", RIGHT)
        write(room.inbox / student / "sums/timestamp.txt", stamp)
    room.grade("--policy", room.policy())
    assert room.grades() == {"s1": "9", "s2": "13", "s3": "15"}


@pytest.mark.parametrize(
    ("file", "content"),
    [("students/s1/feedback.html", "<!doctype html><p>Cut"), ("notices/s1.json", '["a not')],
)
def test_a_file_that_was_cut_short_is_made_again(room, marker, file, content):
    room.hand_in("s1")
    room.grade()
    shutil.rmtree(room.inbox)
    write(room.out / file, content)
    room.grade_kept()
    assert marker.marked == ["s1"] and "Cut" not in room.page("s1")
