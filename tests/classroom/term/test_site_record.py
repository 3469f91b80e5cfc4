"""A folder that was fetched by a course site's API brings its own roster, times and deadlines."""

import json

import pytest

from grader.classroom.store import Store
from grader.model.class_record import why_not_final
from tests.classroom.term.classroom import source, write
from tests.classroom.term.test_partial_downloads import download

QUARTER_A_DAY = {"percent_per_interval": 25, "interval_seconds": 86400}


def fetch(room, **record):
    def student(id, *days, due=9, **more):
        attempts = [
            {
                "number": number,
                "submitted_at": f"2026-10-{day:02}T12:00:00Z",
                "folder": f"{id}-{day}",
            }
            for number, day in enumerate(days, 1)
        ]
        for attempt in attempts:
            write(room.inbox / attempt["folder"] / "sums.py", source())
        due = f"2026-10-{due:02}T23:59:59Z"
        return {"student": id, "platform": {"canvas": id}, "due": due, "attempts": attempts} | more

    failed = student("5", 8, 9)
    failed["attempts"][1]["failure"] = "the site answered 503"
    students = [student("1", 8, 11), student("2", 11, due=12), student("3", excused=True)]
    students += [student("4", 9, group="Red", excused=True), failed]
    record |= {"format": 1, "site": "Canvas", "source": {"course": "7"}, "students": students}
    write(room.inbox / "site.json", json.dumps(record))
    room.decide("everyone,explain,5,")


def test_each_student_has_the_sites_deadline_with_or_without_the_folder(room):
    fetch(room)
    room.grade()
    assert (room.grades()["1"], room.grades("days_late")["1"]) == ("20", "2")
    room.grade_kept("--policy", write(room.root / "p.yaml", "penalty_percent_per_day: 10"))
    record = Store(room.out).read_class()
    late, extended, missing, excused, failed = record.members.values()
    assert (record.platform, record.source) == ("Canvas", {"course": "7"})
    assert (late.score, late.score_before_penalty, late.adjustments.site_attempt) == (16, 20, 2)
    assert (extended.score, excused.identity.team, failed.status) == (20, "Red", "refused")
    assert {why_not_final(missing), why_not_final(excused)} == {"excused on the course site"}
    assert room.problems().startswith("5: Attempt 2 could not be fetched: the site answered 503.")
    assert "\n" not in room.problems()


def test_no_penalty_is_taken_where_the_site_takes_one(room):
    fetch(room, late_penalty=QUARTER_A_DAY)
    room.grade("--policy", room.policy("2026-10-01"))
    assert (room.grades()["1"], room.grades("days_late")["1"]) == ("20", "2")
    assert "`due` is not the course site's" in room.problems()


@pytest.mark.parametrize(("extension", "attempt"), [("09", 1), ("10", 2), ("11", 2)])
def test_the_sites_penalty_on_the_best_attempt_follows_an_extension(room, extension, attempt):
    fetch(room, late_penalty=QUARTER_A_DAY)
    write(room.inbox / "1-8/sums.py", source(double="0"))
    policy = f"attempt: best\nextensions: {{1: 2026-10-{extension}}}"
    write(room.inbox / "1-11/sums.py", source(square="0") if attempt == 1 else source())
    room.grade("--policy", write(room.root / "p.yaml", policy))
    late = Store(room.out).read_class().members["1"].attempts[1]
    assert (late.counts, late.deducted) == (attempt == 2, 5 * (11 - int(extension)))


def test_a_download_after_a_fetch_is_said_to_have_no_times(room):
    fetch(room)
    room.grade()
    download(room, {"one_1_900_sums.py": source(double="0")})
    assert "Deadlines: The download has no time for 1 " in room.grade()


def test_a_penalty_needs_a_deadline_from_somewhere(room):
    room.hand_in("s1")
    for text, said in (("penalty_percent_per_day: 5", "due"), ("due: 2026-10-09", "timezone")):
        policy = write(room.root / "p.yaml", text)
        assert f"`{said}` is missing" in room.grade("--policy", policy, exits=2)
