"""`statgrade publish`, against the stand-in."""

import time

import pytest

from grader.classroom.store import Store
from grader.model.class_record import ClassRecord, Identity, Member
from grader.model.result import Result
from tests.integrations.github.course import statgrade
from tests.integrations.github.standin import INSTRUCTOR, PUBLISH


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    asked, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda s: asked.append(s) if s > 0.1 else sleep(s))
    return asked


@pytest.fixture
def publish(hub, tmp_path, monkeypatch, waits):
    monkeypatch.setenv("GH_TOKEN", PUBLISH)

    def run(*rows, exits=0, platform="GitHub"):
        """Each row is a repository, a score and a status."""
        store = Store(tmp_path / "graded")
        record = ClassRecord(assignment="totals", title="T", max_score=100, platform=platform)
        for number, (name, score, status) in enumerate(rows):
            if name != "org/absent":
                hub.bare(name).mkdir(parents=True, exist_ok=True)
            who = Identity(f"s{number}", platform={"repository": name, "commit": "abc"})
            marks = {"status": status, "score": score}
            store.save(
                Result(assignment="totals", student=who.student, max_score=100, **marks), "-"
            )
            record.members[who.student] = Member(identity=who, **marks)
        record.finished = True
        store.save_class(record)
        return statgrade("publish", store.root, exits=exits)

    return run


def test_publishing_again_edits_the_one_issue_and_only_if_it_differs(hub, publish):
    planted = {"number": 1, "by": "student", "body": "<!-- statgrade: totals --> 100 / 100"}
    others = [{"number": number, "by": INSTRUCTOR, "body": None} for number in (2, 3, 4)]
    hub.issues["org/a"] = [dict(planted), *others]
    assert "1 opened" in publish(("org/a", 50, "graded"))
    assert "1 unchanged" in publish(("org/a", 50, "graded"))
    assert "1 updated" in publish(("org/a", 70, "graded"))
    assert hub.writes() == ["POST /api/repos/org/a/issues", "PATCH /api/repos/org/a/issues/5"]
    assert hub.issues["org/a"][0] == planted and "70 / 100" in hub.issues["org/a"][4]["body"]


def test_what_is_private_or_not_final_is_held_back(hub, publish):
    hub.public.add("org/public")
    said = publish(
        ("org/absent", 50, "graded"),
        ("org/public", 50, "graded"),
        ("org/fault", None, "fault"),
        ("org/pending", 50, "pending"),
        ("org/missing", None, "missing"),
        *[("org/unequal", score, "graded") for score in (50, 60)],
        *[("org/equal", 50, "graded")] * 2,
    )
    assert hub.writes() == ["POST /api/repos/org/equal/issues"]
    assert "6 held back, 2 opened, 1 failed" in said and "the repository is public" in said


@pytest.mark.parametrize("status", [403, 429])
def test_a_rate_limit_is_waited_out(hub, publish, waits, status):
    hub.troubles["POST"] = [(status, {"Retry-After": "47"})]
    assert "1 opened" in publish(("Org/A", 50, "graded"))
    assert 47 in waits and len(hub.issues["Org/A"]) == 1


def test_a_large_class_is_paced_to_the_hourly_limit(publish, waits, monkeypatch):
    monkeypatch.setattr("grader.integrations.github.publish._WRITES_AN_HOUR", 2)
    publish(*[(f"org/{name}", 50, "graded") for name in "abc"])
    assert [round(wait, -2) for wait in waits] == [1800, 1800]


def test_a_request_that_may_have_got_through_is_not_sent_again(hub, publish):
    hub.troubles["POST"] = [(502, {})]
    assert "s0 failed: GitHub answered 502" in publish(("org/a", 50, "graded"), exits=1)
    assert len(hub.writes()) == 1


def test_a_class_from_elsewhere_is_refused(hub, publish):
    assert "statgrade export" in publish(("org/a", 50, "graded"), platform="Canvas", exits=2)
    assert not hub.requests
