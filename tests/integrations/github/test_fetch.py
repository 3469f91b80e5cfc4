"""`statgrade fetch`, against the stand-in."""

import json
import random
import subprocess
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.classroom.intake.receive import receive
from grader.errors import UserError
from grader.integrations.github.repositories import repositories
from tests.integrations.github.course import MISTAKEN, RIGHT, statgrade, write
from tests.integrations.github.standin import FETCH, git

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
    hub.troubles["activity"] = [(500, {})]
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
    hub.troubles = {"api.*down": [(502, {})], "cut.git": [(500, {})]}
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
    hub.troubles["/api"] = [(status, {})]
    after = fetch()
    assert "fetched earlier" in after.pop("reason")
    assert after == before and copied(out) == {"totals.py": RIGHT}
    assert fetch() == before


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
