"""A score that may be the grader's doing waits for a person."""

import json
from functools import partial

import pytest

from grader.classroom.journal import Journal
from grader.classroom.store import Store
from grader.integrations.export.gradebook import write_gradebook
from grader.model.class_record import is_final
from grader.model.journal import Acknowledgement
from grader.model.result import ExerciseResult, Result
from tests.classroom.term.classroom import write

MARKED = "everyone,explain,5,"


def final(room, student):
    store = Store(room.out)
    answer = is_final(store.read_class().members[student])
    assert is_final(store.result(student)) == answer
    assert bool(room.grades("not_final")[student]) != answer
    assert ('id="waits"' in room.page(student)) != answer
    return answer


@pytest.mark.parametrize(("decision", "score"), [("double,8", "18"), ("total,12", "12")])
def test_a_held_score_waits_until_it_is_decided(room, marker, decision, score):
    room.hand_in("s1")
    room.hand_in("s2", double="'needs scipy'")
    room.decide(MARKED, "s2,square,5,Another exercise", "s2,double,,Only a comment")
    for ran in (["s1", "s2"], []):
        said = room.grade()
        assert marker.marked == ran
        assert "s2: The mark for `double` waits. `scipy` is not installed here. Give it" in said
        assert (room.grades("status")["s2"], final(room, "s2")) == ("held", False)
    assert "<code>scipy</code> is not installed" in room.page("s2")

    room.decide(MARKED, f"s2,{decision},Checked by eye")
    assert "Needs you" not in room.grade()
    assert (room.grades()["s2"], room.grades("status")["s2"]) == (score, "graded")
    assert final(room, "s2")

    room.decide(MARKED)
    assert "`double` waits" in room.grade()
    assert (marker.marked, final(room, "s2")) == ([], False)


def test_a_held_students_written_answer_is_still_asked_for(room):
    room.hand_in("s1", double="'needs scipy'")
    assert "Mark the written answers" in room.grade()


def test_unreadable_and_refused_work_waits_for_a_total(room, marker, monkeypatch):
    zero = partial(ExerciseResult, status="failed", score=0, auto_score=0, max_score=5)
    unreadable = Result(
        assignment="sums",
        student="binary",
        status="unreadable",
        score=0,
        max_score=20,
        exercises=[zero(name=name) for name in ("double", "square", "explain")],
    )
    monkeypatch.setattr(marker, "_mark", lambda student, work: unreadable)
    room.hand_in("binary")
    write(room.inbox / "refused/report.pdf", "%PDF")
    room.decide(MARKED)
    room.grade()
    assert room.grades("status") == {"binary": "unreadable", "refused": "refused"}
    assert room.problems().count("The score waits") == 2
    assert not any(final(room, student) for student in room.grades())

    room.decide("binary,total,0,Not a program", "refused,total,7,Marked from the report")
    room.grade()
    assert (room.grades(), room.problems()) == ({"binary": "0", "refused": "7"}, "")
    assert all(final(room, student) for student in room.grades())


def test_notices_are_private_are_listed_once_and_last_until_the_work_is_run_again(room, marker):
    for student in ("s1", "s2", "s3"):
        room.hand_in(student)
    marker.notices = dict.fromkeys(["s1", "s2"], ("Diagnosis broke.",))
    for decisions in ([], [], [MARKED]):
        room.decide(*decisions)
        said = room.grade()
        assert "s1, s2: Diagnosis broke." in said
        assert (room.out / "index.html").read_text(encoding="utf-8").count("Diagnosis broke.") == 1
        marker.notices = {}
    assert Store(room.out).read_class().members["s1"].notices == ("Diagnosis broke.",)
    assert "Diagnosis" not in room.page("s1") + str(room.result("s1"))
    assert final(room, "s1")
    assert "Diagnosis" not in room.grade("--regrade")


def test_a_notice_outlasts_an_interruption(room, marker, monkeypatch):
    def interrupted(*arguments):
        yield next(marker.mark_all(*arguments))
        raise KeyboardInterrupt

    room.hand_in("s1")
    room.hand_in("s2")
    marker.notices = {"s1": ("Diagnosis broke.",)}
    with monkeypatch.context() as patch:
        patch.setattr("grader.classroom.batch.run.mark_all", interrupted)
        room.grade(exits=1)
    assert "s1: Diagnosis broke." in room.grade()
    assert marker.marked == ["s2"]


LATE = {"submitted_at": "2026-10-11T12:00:00Z", "time_source": "first seen"}
EARLY = {"submitted_at": "2026-10-01T12:00:00Z", "time_source": "first seen"}


@pytest.mark.parametrize(
    ("clone", "rules", "waits"),
    [
        (LATE, "", "may be older"),
        (LATE, "handed_in: {s1: 2026-10-11 08:00}", ""),
        (LATE | {"time_source": "push record"}, "", ""),
        (EARLY, "", ""),
        (EARLY | {"reason": "The copy fetched earlier is graded, since"}, "", "fetch failed"),
        (EARLY | {"cut_off": "2026-10-10T12:00:00Z"}, "", ""),
        (EARLY | {"cut_off": "2026-10-10T12:00:00Z"}, "extensions: {s1: 2026-10-12}", "ignored"),
    ],
)
def test_a_doubt_about_the_fetch_holds_every_export(room, clone, rules, waits):
    room.hand_in("s1.work")
    record = {"format": 1, "students": [{"student": "s1", "folder": "s1.work", **clone}]}
    write(room.inbox / "fetched.json", json.dumps(record))
    room.decide(MARKED)
    room.grade("--policy", room.policy(extra=rules))
    write_gradebook([Store(room.out).read_class()], room.root / "book.csv")
    assert ("s1,,,held" in (room.root / "book.csv").read_text()) == bool(waits)
    assert waits in room.grades("not_final")["s1"]
    assert (
        bool(room.grades("not_final")["s1"])
        == ("The score waits" in room.problems())
        == bool(waits)
    )
    room.decide(MARKED, "s1,total,20,Agreed")
    room.grade()
    assert room.grades("not_final")["s1"] == ""


def acknowledge_all(room):
    record = Store(room.out).read_class()
    seen = [Acknowledgement(record.fingerprint(one), one.subject, "") for one in record.problems]
    Journal(room.out / "review").add("ada", seen, seen=0)


def test_an_acknowledged_score_that_waits_is_still_counted(room):
    room.hand_in("s1", double="'needs scipy'")
    room.decide("everyone,explain,5,")
    room.grade()
    acknowledge_all(room)
    assert "without a final score:\n  s1" in room.grade()
    dashboard = (room.out / "index.html").read_text(encoding="utf-8")
    assert '<b class="warn">1</b><span class="soft">for you to look at' in dashboard


def test_an_acknowledged_item_does_not_return_with_another_count(room):
    room.hand_in("s1")
    assert "no time for 1" in room.grade("--policy", room.policy())
    acknowledge_all(room)
    room.hand_in("s2")
    assert "Needs you" not in room.grade()
