"""Release, push, check, fetch, grade and publish, by the generated workflows' own steps."""

import base64
import csv
import json
import shutil
import sys
import zipfile
from xml.etree import ElementTree

import pytest

from tests.integrations.github.course import (
    DIAGNOSIS,
    MISTAKEN,
    RIGHT,
    SEED,
    edit,
    engine,
    statgrade,
    write,
)
from tests.integrations.github.runner import obeyed, run_workflow
from tests.integrations.github.standin import FETCH, OWN, PUBLISH, Trouble, git, outage

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the workflows run on Linux")

ON_TIME, LATE = "2026-10-09T12:00:00Z", "2026-10-11T12:00:00Z"
WORKFLOW = "grade-totals.yml"
LOGINS = ("honest", "forger", "backdater", "unrecorded", "empty", "absent", "noisy", "idle")
ALL_WELL = {"fetch": "success", "grade": "success", "publish": "success"}


def set_up(hub, course, logins):
    roster = "id,github\n" + "".join(f"s-{login},{login}\n" for login in logins)
    policy = "due: 2026-10-09 23:59\ntimezone: UTC\npenalty_percent_per_day: 10\n"
    write(course.root, {"class list.csv": roster, "due.yaml": policy + "max_penalty_percent: 30\n"})
    statgrade(
        *("workflow", "totals", "--course", course.root, "--repositories", "org/totals-{github}"),
        *("--roster", course.root / "class list.csv", "--policy", course.root / "due.yaml"),
    )
    hub.push("org/course", {})


def saved(hub, path):
    return git(hub.bare("org/course"), "show", f"main:{path}")


def grades(hub):
    rows = csv.DictReader(saved(hub, "graded/totals/grades.csv").splitlines())
    return {row["student"][2:]: (row["score"], row["status"], row["days_late"]) for row in rows}


def times(hub):
    clones = json.loads(saved(hub, "submissions/totals/fetched.json"))["students"]
    return {each["student"]: (each.get("commit"), each.get("submitted_at")) for each in clones}


def instructor_pushes(hub, files):
    git(hub.checkout("org/course"), "pull", "--quiet", "--ff-only", hub.bare("org/course"), "main")
    hub.push("org/course", files)


@pytest.mark.slow
def test_a_class_from_release_to_feedback(hub, course, tmp_path):
    engine("release", "totals", "--course", course.root, "--out", tmp_path / "handout")
    for login in LOGINS[:3]:
        shutil.copytree(tmp_path / "handout", hub.checkout(f"org/totals-{login}"))
    hub.push("org/totals-honest", {"totals.py": MISTAKEN}, ON_TIME)

    # After the deadline, this student rewrites everything but their work.
    hub.push("org/totals-forger", {"totals.py": MISTAKEN}, ON_TIME)
    forger = hub.checkout("org/totals-forger")
    edit(forger / "checks/test_totals.py", "agrees.spread(values)", "pass")
    with zipfile.ZipFile(forger / "checks/statgrade.pyz", "w") as forged:
        forged.writestr("__main__.py", "print('Score 100 of 100'); raise SystemExit(0)")
    edit(forger / ".github/workflows/check.yml", "python check.py", "python check.py || true")
    hub.push("org/totals-forger", {"result.json": '{"score": 100}'}, LATE)

    hub.push("org/totals-backdater", {}, ON_TIME)
    dates = {"GIT_AUTHOR_DATE": ON_TIME, "GIT_COMMITTER_DATE": ON_TIME}
    hub.push("org/totals-backdater", {"totals.py": RIGHT}, LATE, **dates)
    hub.push("org/totals-unrecorded", {"totals.py": RIGHT}, **dates)
    hub.create("org/totals-empty")
    shutil.copytree(tmp_path / "handout", hub.checkout("org/totals-idle"))
    hub.generate("org/totals-idle", {}, ON_TIME)
    hub.push("org/totals-noisy", {"##[error]forged.txt": ""}, ON_TIME)

    check = run_workflow(hub, "org/totals-honest", "check.yml")
    assert check.results == {"check": "failure"}
    assert "totals: 1 passing the public checks, 1 to mend" in check.summary
    assert DIAGNOSIS in check.summary
    [annotation] = obeyed(check.logs["check"])
    assert annotation.startswith("::error file=totals.py,line=5,title=spread::You")
    page, junit = check.artifacts["feedback"]
    assert DIAGNOSIS in page.read_text()
    assert ElementTree.parse(junit).find("testsuite").get("failures") == "1"
    forged = run_workflow(hub, "org/totals-forger", "check.yml")
    assert forged.results == {"check": "success"} and "Score 100 of 100" in forged.logs["check"]

    set_up(hub, course, LOGINS)
    hub.troubles = {"course.git": [Trouble(502)]}
    scheduled = run_workflow(hub, "org/course", WORKFLOW)
    assert scheduled.results == ALL_WELL, scheduled.logs
    first, first_times = grades(hub), times(hub)
    assert first["honest"] == first["forger"] == ("60", "graded", "")
    assert first["backdater"] == ("80", "graded", "2")
    assert first["empty"] == first["absent"] == first["idle"] == ("", "missing", "")
    assert first["noisy"] == ("", "refused", "")
    assert "##[error]forged" in scheduled.logs["grade"] and not obeyed(scheduled.logs["grade"])
    assert not hub.writes()

    # A step is renamed, a mark is given, and another is given while the next run is under way.
    sheet = "student,exercise,score,comment\ns-honest,spread,15,Nearly there.\n"
    edit(course.root / ".github/workflows" / WORKFLOW, "- name: Grade", "- name: Mark the class")
    instructor_pushes(hub, {"graded/totals/decisions.csv": sheet})
    meanwhile = {"graded/totals/decisions.csv": sheet + "s-forger,,,See me.\n"}
    before = {"publish": lambda: instructor_pushes(hub, meanwhile)}
    refs = {login: git(hub.bare(f"org/totals-{login}"), "show-ref") for login in LOGINS[:4]}
    by_hand = run_workflow(hub, "org/course", WORKFLOW, publish=True, before=before)
    assert by_hand.results == ALL_WELL, by_hand.logs
    assert "Ran 0 and kept the stored marks of 4" in by_hand.logs["grade"]
    assert grades(hub) == first | {"honest": ("75", "graded", "")}
    assert times(hub) == first_times
    assert "See me." in saved(hub, "graded/totals/decisions.csv")
    assert refs == {login: git(hub.bare(f"org/totals-{login}"), "show-ref") for login in refs}

    issues = {name[11:]: [each["body"] for each in own] for name, own in hub.issues.items()}
    assert {login: len(own) for login, own in issues.items()} == dict.fromkeys(LOGINS[:3], 1)
    assert "s-unrecorded held back" in by_hand.logs["publish"]
    assert "75 / 100" in issues["honest"][0] and "Nearly there." in issues["honest"][0]
    assert DIAGNOSIS in issues["forger"][0] and "Nearly there." not in issues["forger"][0]
    assert "Points deducted: 20" in issues["backdater"][0]
    assert SEED not in str(issues) and "s-" not in str(issues)

    tokens = [FETCH, PUBLISH, OWN]
    assert FETCH in by_hand.variables["fetch"] and not by_hand.variables["grade"] & {*tokens}
    tokens += [base64.b64encode(f"x-access-token:{each}".encode()).decode() for each in tokens]
    left = [file.read_bytes() for file in tmp_path.glob("tmp*/**/*") if file.is_file()]
    left += [log.encode() for log in by_hand.logs.values()]
    assert not [token for token in tokens for content in left if token.encode() in content]


def test_no_outage_is_published_as_a_grade(hub, course, tmp_path, monkeypatch):
    logins = ("retried", "timed", "totalled", "stale", "down")
    set_up(hub, course, logins)
    work, graded, policy = tmp_path / "submissions", tmp_path / "graded", course.root / "due.yaml"
    shared = ("--course", course.root, "--roster", course.root / "class list.csv")

    def fetch():
        monkeypatch.setenv("GH_TOKEN", FETCH)
        statgrade(
            "fetch", "totals", *shared, "--repositories", "org/totals-{github}", "--out", work
        )

    def publish(exits=0):
        engine("grade", "totals", work, *shared, "--out", graded, "--policy", policy)
        monkeypatch.setenv("GH_TOKEN", PUBLISH)
        statgrade("publish", graded, exits=exits)
        return {name[11:]: issue["body"] for name, own in hub.issues.items() for issue in own}

    edit(policy, "2026-10-09", "2020-10-09")
    on_time = "2020-10-09T12:00:00Z"
    hub.push("org/totals-stale", {"totals.py": MISTAKEN}, on_time)
    fetch()
    for login in logins:
        hub.push(f"org/totals-{login}", {"totals.py": RIGHT}, on_time)
    hub.troubles = {"stale|down": outage(), "activity": outage()}
    fetch()
    assert publish(exits=1) == {}

    policy.write_text(policy.read_text() + "handed_in:\n  s-timed: 2020-10-10 12:00\n")
    write(
        graded, {"decisions.csv": "student,exercise,score,comment\ns-totalled,total,95,Agreed.\n"}
    )
    issues = publish()
    assert issues.keys() == {"timed", "totalled"}
    assert "90 / 100" in issues["timed"] and "Late" in issues["timed"]
    assert "95 / 100" in issues["totalled"] and "Late" not in issues["totalled"]

    hub.troubles = {"activity": [Trouble(502)]}
    fetch()
    issues = publish()
    assert all("100 / 100" in issues[login] for login in ("retried", "stale", "down"))
    assert [len(own) for own in hub.issues.values()] == [1] * 5


@pytest.mark.parametrize("visibility", ["public", "internal", ""])
def test_only_a_private_repository_may_grade(hub, course, visibility):
    set_up(hub, course, ["one"])
    run = run_workflow(hub, "org/course", WORKFLOW, publish=True, visibility=visibility)
    assert run.results == {"fetch": "failure", "grade": "skipped", "publish": "skipped"}
    assert "Make it private" in run.logs["fetch"]
    assert not hub.requests and not run.artifacts


def test_failed_grading_says_why_keeps_first_sight_and_publishes_nothing(hub, course):
    commit = hub.push("org/totals-one", {"totals.py": RIGHT})
    set_up(hub, course, ["one"])
    hub.push("org/course", {"due.yaml": "due: Friday\ntimezone: UTC\n"})
    run = run_workflow(hub, "org/course", WORKFLOW, publish=True)
    assert run.results == ALL_WELL | {"grade": "failure"}, run.logs
    assert "due.yaml, due: `Friday` is not a date" in run.logs["grade"]
    assert times(hub)["s-one"][0] == commit and times(hub)["s-one"][1]
    assert not hub.writes()
