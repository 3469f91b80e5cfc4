"""`statgrade fetch`, against the stand-in."""

import importlib
import json
import random
import subprocess
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.classroom.intake.receive import receive
from grader.errors import UserError
from grader.integrations.github.access import Access
from grader.integrations.github.repositories import repositories
from tests.integrations.github.course import MISTAKEN, RIGHT, statgrade, write
from tests.integrations.github.standin import CUT_SHORT, DROPPED, FETCH, Limit, Trouble, git, outage

ONE = "org/totals-one"
DAY = {day: f"2026-10-0{day}T12:00:00Z" for day in range(1, 8)}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "submissions"


@pytest.fixture
def fetch(hub, course, out):
    def run(*options, logins=("one",), exits=0):
        write(course.root, {"roster.csv": "\n".join(["github", *logins])})
        said = statgrade(
            *("fetch", "totals", "--course", course.root, "--roster", course.root / "roster.csv"),
            *("--repositories", "org/totals-{github}", "--out", out, *options),
            exits=exits,
        )
        if exits:
            return said
        clones = json.loads((out / "fetched.json").read_text())["students"]
        return clones if logins[1:] else clones[0]

    return run


def copied(out):
    with zipfile.ZipFile(*out.glob("*/repository.zip")) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_time_is_that_of_the_push_which_brought_the_graded_work(hub, fetch):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[1])
    hub.push(ONE, {"totals.py": MISTAKEN}, DAY[2])
    hub.push(ONE, {"totals.py": RIGHT}, DAY[3])
    hub.push(ONE, {"README.md": "Done."}, DAY[4])
    head = hub.push(ONE, {"scratch.py": "print(1)"}, DAY[5])
    clone = fetch()
    assert (clone["commit"], clone["submitted_at"]) == (head, DAY[3])
    assert clone["time_source"] == "push record"


def test_a_change_to_a_helper_is_a_change_to_the_work(hub, fetch):
    hub.push(ONE, {"totals.py": "from helper import *\n", "helper.py": MISTAKEN}, DAY[1])
    hub.push(ONE, {"helper.py": RIGHT}, DAY[2])
    assert fetch()["submitted_at"] == DAY[2]


def test_first_sight_is_kept_until_the_work_changes_or_github_knows_better(hub, fetch, out):
    start = datetime.now(UTC).replace(microsecond=0)
    hub.push(ONE, {"totals.py": MISTAKEN}, GIT_COMMITTER_DATE=DAY[1], GIT_AUTHOR_DATE=DAY[1])
    seen = fetch()
    assert datetime.fromisoformat(seen["submitted_at"]) >= start
    assert seen["time_source"] == "first seen" and "first saw it" in seen["reason"]

    record = out / "fetched.json"
    record.write_text(record.read_text().replace(seen["submitted_at"], DAY[2]))
    hub.push(ONE, {"README.md": "Done."})
    assert fetch()["submitted_at"] == DAY[2]
    head = hub.push(ONE, {"totals.py": RIGHT})
    assert datetime.fromisoformat(fetch()["submitted_at"]) >= start
    hub.activity[ONE] = [{"after": head, "in_another_form": DAY[3]}]
    assert fetch()["time_source"] == "first seen"
    hub.activity[ONE] = [{"after": head, "timestamp": DAY[3]}]
    assert fetch()["submitted_at"] == DAY[3]


def test_pushes_after_the_cut_off_are_ignored(hub, fetch, out):
    last = hub.push(ONE, {"totals.py": MISTAKEN}, "2026-10-03T03:59:40Z")
    hub.push(ONE, {"totals.py": RIGHT}, DAY[4])
    assert "before the cut-off" in fetch("--until", DAY[1])["reason"]
    assert fetch("--until", "2026-10-02 23:59-04:00")["commit"] == last
    hub.activity.clear()
    assert fetch("--until", "2026-10-02 23:59-04:00")["commit"] == last
    assert copied(out) == {"totals.py": MISTAKEN}
    assert "offset from UTC" in fetch("--until", "2026-10-02", exits=2)


def test_each_kind_of_absence_is_a_row(hub, fetch, course, out):
    hub.create("org/totals-empty")
    for login in ("down", "cut", "fine"):
        hub.push(f"org/totals-{login}", {"totals.py": RIGHT}, DAY[1])
    hub.troubles = {"api.*down": outage(), "cut.git": outage(500)}
    fetch(logins=("absent", "empty", "down", "cut", "a/../b", "fine"))
    with receive(out, course.assignment("totals")) as intake:
        rows = {
            each.identity.student[:5]: "refused"
            if each.refusal
            else each.read and each.read().files
            for each in intake.submissions
        }
    assert rows == {
        **dict.fromkeys(["absen", "empty"]),
        **dict.fromkeys(["down", "cut", "a_.._"], "refused"),
        "fine": {"totals.py": RIGHT.encode()},
    }


@pytest.mark.parametrize("status", [404, 502])
def test_an_outage_or_a_deletion_takes_no_work_away(hub, fetch, out, status):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[1])
    before = fetch()
    hub.troubles["/api"] = outage(status)
    after = fetch()
    hub.troubles.clear()
    assert "fetched earlier" in after.pop("reason")
    assert after == before and copied(out) == {"totals.py": RIGHT}
    assert fetch() == before


@pytest.mark.parametrize("status", [500, 502, 503, 504, DROPPED, CUT_SHORT, 200])
def test_a_passing_failure_of_any_call_changes_nothing(hub, fetch, status):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[1])
    for day in (2, 3):
        hub.push(ONE, {"README.md": str(day)}, DAY[day])
    places = ("totals-one$", "activity(?!.*start)", "activity.*start", "POST.*upload-pack")
    hub.troubles = {place: [Trouble(status)] * 2 for place in places}
    clone = fetch()
    assert not any(hub.troubles.values())
    assert (clone["submitted_at"], clone["time_source"]) == (DAY[1], "push record")
    assert "reason" not in clone


def test_a_rate_limit_on_git_is_given_a_minute(hub, fetch):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[1])
    hub.troubles["info/refs"] = [Trouble(429)]
    assert fetch()["submitted_at"] == DAY[1] and hub.waits == [60]


@pytest.mark.parametrize("kind", ["primary", "reset only", "retry-after", "secondary"])
def test_a_rate_limit_pauses_every_download(hub, fetch, kind):
    for login in "abcd":
        hub.push(f"org/totals-{login}", {"totals.py": RIGHT}, DAY[1])
    hub.limit = Limit("activity", 403, kind, 50)
    assert [clone["submitted_at"] for clone in fetch(logins=tuple("abcd"))] == [DAY[1]] * 4
    assert hub.limit.refused == 1


def test_a_renamed_repository_is_fetched(hub, fetch, out):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[1])
    hub.rename(ONE, "org/renamed")
    assert fetch()["submitted_at"] == DAY[1] and copied(out) == {"totals.py": RIGHT}


@pytest.mark.parametrize(
    ("place", "path"),
    [
        ("totals-one$", f"/api/repos/{ONE}"),
        ("info/refs", f"/{ONE}.git/info/refs?service=git-upload-pack"),
    ],
)
def test_a_redirect_to_another_host_is_not_followed(hub, elsewhere, fetch, place, path):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[1])
    hub.troubles[place] = [Trouble(301, {"Location": elsewhere.url + path})]
    assert fetch()["status"] == "unreachable" and not elsewhere.requests


@pytest.mark.parametrize(
    "cause", ["next page", "earlier commit", "unrecorded push", "many pushes", "unnamed data"]
)
def test_a_time_that_may_be_too_late_is_not_called_exact(hub, fetch, monkeypatch, cause):
    hub.push(ONE, {"totals.py": MISTAKEN}, DAY[1])
    hub.push(ONE, {"totals.py": RIGHT}, None if cause == "unrecorded push" else DAY[2])
    hub.push(ONE, {"README.md": "Done."}, DAY[3])
    hub.push(ONE, {"requirements.txt" if cause == "unnamed data" else "a.md": "numpy"}, DAY[4])
    if cause == "next page":
        hub.troubles["activity.*start"] = outage()
    elif cause == "earlier commit":
        hub.activity[ONE][2]["after"] = "1" * 40
    elif cause == "many pushes":
        monkeypatch.setattr("grader.integrations.github.history._MAX_PUSHES_COMPARED", 1)
    clone = fetch()
    assert clone["time_source"] == "later push" and "An earlier push may" in clone["reason"]


def test_a_change_to_data_that_the_code_names_is_a_change_to_the_work(hub, fetch):
    hub.push(ONE, {"totals.py": RIGHT + "TABLE = 'table.csv'\n", "table.csv": "1"}, DAY[1])
    hub.push(ONE, {"table.csv": "2"}, DAY[2])
    clone = fetch()
    assert (clone["submitted_at"], clone["time_source"]) == (DAY[2], "push record")


def test_no_failure_lets_work_past_the_cut_off(hub, fetch):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[4])
    hub.troubles["activity"] = outage()
    assert fetch("--until", DAY[2])["status"] == "unreachable"
    hub.troubles.clear()
    assert fetch()["submitted_at"] == DAY[4]
    hub.troubles["/api"] = outage()
    assert fetch("--until", DAY[2])["status"] == "unreachable"


def test_a_cut_off_applies_to_work_that_was_fetched_without_one(hub, fetch):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[4])
    assert "status" not in fetch()
    assert fetch("--until", DAY[2])["status"] == "missing"


@pytest.mark.parametrize("recorded", [DAY[1], None])
@pytest.mark.parametrize("handout", ["current", "since revised"])
def test_a_repository_is_missing_until_the_handout_is_changed(
    hub, fetch, course, recorded, handout
):
    stub = course.assignment("totals").stub.read_text()
    hub.generate(ONE, {"totals.py": stub if handout == "current" else f"# Old\n{stub}"}, recorded)
    assert fetch()["status"] == "missing"
    hub.push(ONE, {"README.md": "My name"}, DAY[2])
    assert fetch()["status"] == "missing"
    hub.push(ONE, {"totals.py": RIGHT}, DAY[3])
    assert fetch("--until", DAY[2])["status"] == "missing"
    assert fetch()["submitted_at"] == DAY[3]


def test_a_stub_is_not_work_however_it_was_pushed(hub, fetch, course):
    stub = course.assignment("totals").stub.read_text()
    hub.push(ONE, {"README.md": ""}, DAY[1])
    hub.push(ONE, {"totals.py": stub.replace("\n", "\r\n")}, DAY[2])
    assert "as it was handed out" in fetch()["reason"]
    hub.push(ONE, {"my_answers.py": RIGHT}, DAY[3])
    assert fetch()["submitted_at"] == DAY[3]


def test_a_branch_that_was_created_with_work_on_it_is_not_a_handout(hub, fetch):
    hub.generate(ONE, {"totals.py": MISTAKEN})
    head = hub.push(ONE, {"totals.py": RIGHT})
    hub.activity[ONE] = [{"after": head, "timestamp": DAY[2], "activity_type": "branch_creation"}]
    assert fetch()["submitted_at"] == DAY[2]


def test_a_handout_that_was_stored_as_work_becomes_missing(hub, fetch, out):
    hub.push(ONE, {"totals.py": "def spread(values): ...\n"}, DAY[1])
    assert "status" not in fetch()
    hub.from_template.add(ONE)
    assert fetch()["status"] == "missing" and not list(out.glob("*.work"))


def test_a_token_that_sees_no_repository_stops_the_run(fetch, out):
    assert "All repositories" in fetch(logins=("one", "two"), exits=2)
    assert not (out / "fetched.json").exists()


@pytest.mark.parametrize("unset", ["GITHUB_SERVER_URL", "GITHUB_API_URL"])
def test_half_an_enterprise_address_is_refused(hub, monkeypatch, unset):
    monkeypatch.delenv(unset)
    with pytest.raises(UserError, match="/api/v3"):
        Access.from_environment()


def test_links_submodules_and_attributes_do_nothing(hub, fetch, out, course):
    hub.create(ONE)
    (hub.checkout(ONE) / "helper.py").symlink_to(course.solution("totals"))
    (hub.checkout(ONE) / "inner").mkdir()
    git(hub.checkout(ONE), "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},inner")
    work = {"totals.py": RIGHT + "# $Format:%H$\n"}
    settings = {
        ".gitattributes": "*.py export-subst export-ignore\n",
        ".gitmodules": f'[submodule "inner"]\npath = inner\nurl = {hub.url}/org/inner.git\n',
    }
    hub.push(ONE, work | settings | {"big.csv": "0" * 2**21, "grader/kit.py": ""}, DAY[1])
    reason = fetch()["reason"]
    assert all(name in reason for name in ("`helper.py`", "`inner`", "`big.csv`"))
    assert copied(out) == work
    assert not [request for request in hub.requests if "inner" in request]


def test_a_repository_past_a_limit_is_refused(hub, fetch, monkeypatch):
    monkeypatch.setattr("grader.integrations.github.objects.MAX_DOWNLOAD_BYTES", 2**18)
    hub.push(ONE, {"totals.py": RIGHT, "noise.bin": random.Random(0).randbytes(2**19)}, DAY[1])
    hub.push("org/totals-many", {f"{number}.py": "" for number in range(1001)}, DAY[1])
    large, many = fetch(logins=("one", "many"))
    assert large["status"] == many["status"] == "unreachable"
    assert "limit of 256 KB" in large["reason"] and "more than 1000 files" in many["reason"]


def test_the_token_is_on_no_command_line_and_in_no_config(hub, fetch, monkeypatch):
    hub.push(ONE, {"totals.py": RIGHT}, DAY[1])
    # Its annotations subscript Popen, so it must be imported while that is still a class.
    importlib.import_module("grader.integrations.github.fetch")
    seen, popen = [], subprocess.Popen

    def spy(command, **options):
        if folder := options["env"].get("GIT_DIR"):
            seen.append(" ".join(command))
            seen.extend(file.read_text() for file in Path(folder).glob("config"))
        return popen(command, **options)

    monkeypatch.setattr(subprocess, "Popen", spy)
    assert "status" not in fetch()
    assert "git fetch" in str(seen) and "[core]" in str(seen)
    assert not [word for word in (FETCH, "Authorization", "@") if word in str(seen)]


@pytest.mark.parametrize(("token", "message"), [("", "no GitHub token"), ("old", "expired")])
def test_a_bad_token_stops_the_run_and_records_nothing(fetch, out, monkeypatch, token, message):
    monkeypatch.setenv("GH_TOKEN", token)
    assert message in fetch(exits=2)
    assert not (out / "fetched.json").exists()


@pytest.mark.parametrize(
    ("pattern", "cell", "name"),
    [
        ("org/lda-{GitHub username}", " @octo ", "org/lda-octo"),
        ("org/lda-{github_username}", "https://github.com/octo/", "org/lda-octo"),
        ("org/lda-{group}", "Team 1", "org/lda-Team-1"),
        ("{repository}", "git@github.com:octo/lda.git", "octo/lda"),
        ("org/lda-{group}", "", ""),
    ],
)
def test_names_as_people_type_them(tmp_path, pattern, cell, name):
    write(tmp_path, {"r.csv": f"id,GitHub Username,group,repository\ns1,{cell},{cell},{cell}\n"})
    assert [clone.repository for clone in repositories(tmp_path / "r.csv", pattern)] == [name]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("org/lda", "cannot name"),
        ("lda-{github}", "cannot name"),
        ("org/${{ github.token }}", "cannot name"),
        ("org/lda-{login}", "no column `login`"),
        ("org/lda-{github}", "line 3: `org/lda-Octo` is also the repository of line 2"),
    ],
)
def test_a_slip_in_the_pattern_or_roster_is_named(tmp_path, pattern, message):
    write(tmp_path, {"r.csv": "id,github\ns1,octo\ns2,Octo\n"})
    with pytest.raises(UserError, match=message):
        repositories(tmp_path / "r.csv", pattern)


def test_an_extension_outlasts_the_cut_off(hub, fetch, tmp_path):
    early = hub.push(ONE, {"totals.py": MISTAKEN}, DAY[1])
    extended = hub.push(ONE, {"totals.py": RIGHT}, DAY[4])
    hub.push(ONE, {"totals.py": RIGHT + "# too late"}, DAY[6])
    rules = "format: 1\ndue: 2026-10-02\ntimezone: UTC\nextensions: {one: 2026-10-04}"
    write(tmp_path, {"policy.yaml": rules})
    unaware = fetch("--until", DAY[2])
    assert (unaware["commit"], unaware["cut_off"]) == (early, DAY[2])
    assert fetch("--until", DAY[2], "--policy", tmp_path / "policy.yaml")["commit"] == extended
