"""`statgrade publish`, against the stand-in."""

import pytest

from grader.classroom.store import Store
from grader.model.adjustments import Adjustments, Decision
from grader.model.class_record import ClassRecord, Identity, Member
from grader.model.result import Result
from tests.integrations.github.course import statgrade
from tests.integrations.github.standin import (
    CUT_SHORT,
    DROPPED,
    FETCH,
    INSTRUCTOR,
    PUBLISH,
    Limit,
    Trouble,
    outage,
)

FIFTY, SEVENTY = ("org/a", 50, "graded"), ("org/a", 70, "graded")
MARKER = "<!-- statgrade: totals -->"


@pytest.fixture
def publish(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", PUBLISH)

    def run(*rows, exits=0, platform="GitHub", files_kept=True, **adjustments):
        """Each row is a repository, a score and a status."""
        store = Store(tmp_path / "graded")
        record = ClassRecord(assignment="totals", title="T", max_score=100, platform=platform)
        for number, (name, score, status) in enumerate(rows):
            if name not in ("org/absent", *hub.renamed):
                hub.bare(name).mkdir(parents=True, exist_ok=True)
            who = Identity(f"s{number}", platform={"repository": name, "commit": "abc"})
            marks = {"status": status, "score": score, "adjustments": Adjustments(**adjustments)}
            store.save(
                Result(assignment="totals", student=who.student, max_score=100, **marks), "-"
            )
            record.members[who.student] = Member(identity=who, files_kept=files_kept, **marks)
        record.finished = True
        store.save_class(record)
        return statgrade("publish", store.root, exits=exits)

    return run


def test_publishing_again_edits_the_one_issue_and_only_if_it_differs(hub, publish):
    planted = dict(hub.add_issue("org/a", "student", body=f"{MARKER} 100 / 100"))
    for _ in range(3):
        hub.add_issue("org/a", INSTRUCTOR, body=None)
    assert "1 opened" in publish(("org/a", 50, "graded"))
    assert "1 unchanged" in publish(("org/a", 50, "graded"))
    assert "1 updated" in publish(("org/a", 70, "graded"))
    assert hub.writes() == ["POST /api/repos/org/a/issues", "PATCH /api/repos/org/a/issues/5"]
    assert hub.issues["org/a"][0] == planted and "70 / 100" in hub.issues["org/a"][4]["body"]


def test_what_is_private_or_not_final_is_held_back(hub, publish):
    hub.visibility.update({"org/public": "public", "org/internal": "internal"})
    said = publish(
        ("org/absent", 50, "graded"),
        ("org/public", 50, "graded"),
        ("org/internal", 50, "graded"),
        ("org/missing", None, "missing"),
        *[("org/unequal", score, "graded") for score in (50, 60)],
        *[("org/equal", 50, "graded")] * 2,
        exits=1,
    )
    assert hub.writes() == ["POST /api/repos/org/equal/issues"]
    assert "5 held back, 2 opened, 1 failed" in said and "the repository is public" in said


@pytest.mark.parametrize("status", ["fault", "pending", "held", "unreadable", "refused", "missing"])
def test_a_result_in_doubt_waits_for_a_total(hub, publish, status):
    short_of_a_total = (Decision(comment="See me."), Decision("spread", 5, "Partly."))
    assert "1 held back" in publish(("org/a", 0, status), decisions=short_of_a_total, exits=1)
    assert not hub.writes()
    assert "1 opened" in publish(("org/a", 70, status), decisions=(Decision("", 70, "Agreed."),))
    assert "70 / 100" in hub.issues["org/a"][0]["body"]


@pytest.mark.parametrize("doubt", ["earlier copy", "inexact time", "cut off"])
def test_a_doubt_about_the_fetch_waits_for_a_total(hub, publish, doubt):
    assert "1 held back" in publish(FIFTY, doubts=(doubt,), exits=1)
    assert "1 opened" in publish(FIFTY, doubts=(doubt,), decisions=(Decision("", 50, "Agreed."),))


def test_late_work_in_a_class_stored_by_the_first_release_is_held_back(hub, publish):
    stored = {"files_kept": False, "submitted_at": "2026-12-24T06:17:00+00:00"}
    assert "1 held back" in publish(FIFTY, late=True, exits=1, **stored)
    assert "1 opened" in publish(FIFTY, late=False, **stored)


def test_the_issue_is_found_after_its_marker_is_removed_and_by_a_colleague(hub, publish):
    publish(FIFTY)
    hub.issues["org/a"][0]["body"] = "100 / 100"
    assert "1 updated" in publish(FIFTY)
    hub.login = "assistant"
    assert "1 updated" in publish(SEVENTY)
    [issue] = hub.issues["org/a"]
    assert "70 / 100" in issue["body"]


def test_a_renamed_repository_gets_its_issue(hub, publish):
    hub.create("org/a")
    hub.rename("org/a", "org/b")
    assert "1 opened" in publish(FIFTY) and "1 updated" in publish(SEVENTY)
    [issue] = hub.issues["org/b"]
    assert "70 / 100" in issue["body"]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirected_write_is_still_a_write(hub, publish, status):
    for verb, path in (("POST", "issues"), ("PATCH", "issues/1")):
        hub.troubles[verb] = [Trouble(status, {"Location": f"/api/repos/org/a/{path}"})]
    assert "1 opened" in publish(FIFTY) and "1 updated" in publish(SEVENTY)
    [issue] = hub.issues["org/a"]
    assert "70 / 100" in issue["body"]


@pytest.mark.parametrize("verb", ["POST", "PATCH"])
@pytest.mark.parametrize("status", [200, 303, 304, 307, 403, 404, 410, 422, 502, DROPPED])
def test_a_write_that_did_nothing_is_never_called_done(hub, publish, verb, status):
    if verb == "PATCH":
        publish(FIFTY)
    here = {"Location": "/api/repos/org/a/issues"}
    hub.troubles[f"{verb} /api/repos/org/a/"] = [Trouble(status, here)] * 100
    said = publish(SEVENTY, ("org/b", 50, "graded"), exits=1)
    assert "1 failed, 1 opened" in said and "70 / 100" not in str(hub.issues)


def test_the_token_follows_no_redirect_or_link_to_another_host(hub, elsewhere, publish):
    away = f"{elsewhere.url}/api/repos/org/a/issues"
    hub.troubles["POST"] = [Trouble(307, {"Location": away})]
    assert "another host" in publish(FIFTY, exits=1)
    for _ in range(3):
        hub.add_issue("org/a", "student")
    hub.url = elsewhere.url  # which the link to the next page now names
    assert "another host" in publish(FIFTY, exits=1)
    assert not elsewhere.requests


def test_a_password_in_netrc_does_not_replace_the_token(publish, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login someone password stale\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    assert "1 opened" in publish(FIFTY)


@pytest.mark.parametrize("verb", ["GET", "POST", "PATCH"])
@pytest.mark.parametrize("status", [403, 429])
@pytest.mark.parametrize(
    ("kind", "seconds"),
    [("primary", 1800), ("reset only", 1800), ("retry-after", 47), ("secondary", 60)],
)
def test_a_rate_limit_is_waited_out(hub, publish, verb, status, kind, seconds):
    hub.limit = Limit(verb, status, kind, seconds)
    assert "1 opened" in publish(FIFTY) and "1 updated" in publish(SEVENTY)
    assert hub.limit.refused == 1 and len(hub.issues["org/a"]) == 1
    assert hub.waits == [pytest.approx(seconds, rel=0.2)]


def test_a_limit_that_does_not_lift_ends_all_requests(hub, publish):
    hub.limit = Limit("POST", 403, "secondary", 10**6)
    assert "2 failed" in publish(FIFTY, ("org/b", 50, "graded"), exits=1)
    assert hub.waits == [60, 120, 240, 480, 960] and "org/b" not in str(hub.requests)


def test_a_missing_permission_is_not_taken_for_a_rate_limit(hub, publish, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", FETCH)
    assert "403 Resource not accessible" in publish(FIFTY, exits=1) and not hub.waits


def test_a_large_class_is_paced_to_the_hourly_limit(hub, publish, monkeypatch):
    monkeypatch.setattr("grader.integrations.github.publish._WRITES_AN_HOUR", 2)
    publish(*[(f"org/{name}", 50, "graded") for name in "abc"])
    assert [round(wait, -2) for wait in hub.waits] == [1800, 1800]


@pytest.mark.parametrize("status", [500, 502, 504, DROPPED, CUT_SHORT])
@pytest.mark.parametrize(("acts", "lag"), [(False, 0), (True, 0), (True, 30)])
def test_a_write_whose_answer_is_lost_ends_in_one_issue(hub, publish, status, acts, lag):
    hub.lag = lag
    hub.troubles = {verb: [Trouble(status, acts=acts)] for verb in ("POST", "PATCH")}
    assert "1 opened" in publish(FIFTY) and "1 updated" in publish(SEVENTY)
    [issue] = hub.issues["org/a"]
    assert "70 / 100" in issue["body"]


def test_nothing_is_opened_while_the_list_of_issues_cannot_be_read(hub, publish):
    for _ in range(2):
        hub.add_issue("org/a", "student")
    publish(FIFTY)
    hub.troubles["issues.*start"] = outage()
    assert "1 failed" in publish(SEVENTY, exits=1) and len(hub.writes()) == 1


def test_a_class_from_elsewhere_is_refused(hub, publish):
    assert "statgrade export" in publish(("org/a", 50, "graded"), platform="Canvas", exits=2)
    assert not hub.requests
