import os
from datetime import datetime

import pytest

from grader.classroom.intake.submission import Submission
from grader.classroom.names import Names
from grader.classroom.policy import Policy
from grader.errors import UserError
from grader.model.class_record import Identity
from tests.classroom.term.classroom import source, write

ONE = Identity("007", "Student One", "one@example.edu")


def adjustments(file, moment=None, marked_late=False):
    policy = Policy(file, Names([ONE]))
    moment = moment and datetime.fromisoformat(moment)
    found = policy.adjustments(
        Submission(ONE, read=dict, submitted_at=moment, marked_late=marked_late)
    )
    return found, " ".join(problem.message for problem in policy.problems({"007": found}))


@pytest.mark.parametrize(
    ("due", "extra", "moment", "days", "percent"),
    [
        ("2026-10-09 23:59", "", "2026-10-09 23:59:59", None, 0),
        ("2026-10-09 23:59", "", "2026-10-10 00:00:00", 1, 10),
        ("2026-10-09 23:59", "", "2026-10-10 23:59:30", 1, 10),
        ("2026-10-09 23:59", "", "2026-10-11 00:00:00", 2, 20),
        ("2026-10-09", "", "2026-10-09 23:00", None, 0),
        ("2026/10/09 17:00", "", "2026-10-09 17:01", 1, 10),
        ("2026-10-09 23:59", "", "2026-10-10 03:59Z", None, 0),
        ("2026-10-09 23:59", "", "2026-10-10 04:00Z", 1, 10),
        ("2026-10-09T12:00:00Z", "", "2026-10-09 08:01", 1, 10),
        ("2026-10-09 23:59", "site_timezone: UTC", "2026-10-10 03:00", None, 0),
        ("2026-10-09 23:59", "grace_minutes: 15", "2026-10-10 00:14", None, 0),
        ("2026-10-09 23:59", "grace_minutes: 15", "2026-10-10 00:15", 1, 10),
        ("2026-10-09 23:59", "max_penalty_percent: 25", "2026-10-20 12:00", 11, 25),
        ("2026-10-09 23:59", "extensions:", "2026-10-20 12:00", 11, 100),
        # The clocks go back that night, so this day has 25 hours.
        ("2026-10-31 23:59", "", "2026-11-01 23:30", 1, 10),
        ("2026-10-09", "extensions: {007: 2026-10-12}", "2026-10-12 22:00", None, 0),
        ("2026-10-09", "extensions: {ONE@example.edu: 2026-10-12}", "2026-10-13 01:00", 1, 10),
        ("2026-10-16", "extensions: {007: 2026-10-12}", "2026-10-15 12:00", None, 0),
        ("2026-10-16", "extensions: {007: 2026-10-12}", "2026-10-17 12:00", 1, 10),
        ("2026-10-09", "handed_in: {student one: 2026-10-11 09:00}", None, 2, 20),
    ],
)
def test_lateness(room, due, extra, moment, days, percent):
    found, problems = adjustments(room.policy(due, extra), moment)
    assert (found.days_late, found.penalty_percent, found.late) == (days, percent, bool(days))
    assert problems == ""


def test_a_bare_late_mark_costs_what_the_policy_says_or_waits(room):
    found, problems = adjustments(room.policy(), marked_late=True)
    assert (found.late, found.penalty_percent, found.doubts) == (True, 0, ("no time",))

    found, problems = adjustments(room.policy(extra="max_penalty_percent: 0"), marked_late=True)
    assert (found.late, found.doubts) == (True, ()) and "has no time" in problems

    found, problems = adjustments(room.policy(extra="marked_late_days: 2"), marked_late=True)
    assert (found.penalty_percent, problems) == (20, "")

    extended = room.policy(extra="marked_late_days: 2\nextensions: {007: 2026-10-12}")
    found, problems = adjustments(extended, marked_late=True)
    assert (found.penalty_percent, found.doubts, problems) == (0, (), "")


def test_an_extension_for_nobody_is_reported(room):
    _, problems = adjustments(room.policy(extra="extensions: {008: 2026-10-12}"), "2026-10-01")
    assert "`008`, under `extensions`, is nobody" in problems


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"due": "09/10/2026"}, "due: .* year first"),
        ({"due": "2026-10-09 11:59 PM"}, "24-hour"),
        ({"zone": "EST"}, "America/New_York"),
        ({"zone": "berlin"}, "Europe/Berlin"),
        ({"zone": "../../etc/passwd"}, "not the name"),
        ({"extra": "grace_minute: 5"}, "line 5.*Did you mean `grace_minutes`"),
        ({"extra": "max_penalty_percent: 50%"}, "line 5.*a number"),
        ({"extra": "extensions: {007: 2026-10-12, Student One: 2026-10-13}"}, "listed twice"),
    ],
)
def test_a_bad_policy_names_the_file_and_the_cause(room, settings, said):
    with pytest.raises(UserError, match=f"(?s)policy.yaml.*{said.replace(' ', '.')}"):
        adjustments(room.policy(**settings))


def test_file_dates_are_never_used(room):
    room.hand_in("s1")
    os.utime(room.inbox / "s1/sums.py", (2e9, 2e9))
    assert "has no time for 1" in room.grade("--policy", room.policy("2020-01-01"))
    assert room.grades() == {"s1": "15"}


@pytest.fixture
def late(room):
    """A Blackboard download in which s2 is two days late."""
    for student, day in (("s1", "09"), ("s2", "11")):
        write(room.inbox / f"Sums_{student}_attempt_2026-10-{day}-10-00-00_sums.py", source())
    room.grade("--policy", room.policy())
    assert room.grades() == {"s1": "15", "s2": "11"}
    return room


def test_moving_the_deadline_lifts_the_penalty_everywhere(late, marker):
    assert "took 4 points" in late.page("s2")
    said = late.grade("--policy", late.policy("2026-10-12"))
    assert "s2: 11 -> 15, the late penalty went from 20% to 0%" in said
    assert marker.marked == []
    assert (late.grades()["s2"], late.grades("penalty")["s2"]) == ("15", "")
    assert late.result("s2")["score"] == 15
    assert "Late" not in late.page("s2")
    assert "d late" not in (late.out / "index.html").read_text(encoding="utf-8")


def test_the_policy_is_remembered_until_it_is_forgotten(late):
    assert "policy.yaml" in late.grade()
    assert late.grades()["s2"] == "11"
    (late.root / "policy.yaml").unlink()
    assert "--forget policy" in late.grade(exits=2)
    late.grade("--forget", "policy")
    late.grade()
    assert late.grades()["s2"] == "15"


def test_a_penalty_stops_at_zero_and_spares_a_decided_total(late):
    late.grade("--policy", late.policy("2026-09-01"))
    assert late.grades() == {"s1": "0", "s2": "0"}
    late.decide("s2,total,18,Agreed in office hours")
    late.grade()
    assert late.grades() == {"s1": "0", "s2": "18"}
