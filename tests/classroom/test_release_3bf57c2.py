"""What commit 3bf57c2 stored still opens whole, and gives the same scores.

The archive holds a course, a synthetic download for each of its assignments, their results with
decisions, and one handout's `checks/`. All is as that commit wrote it, except that class.json names
the roster and the policy relative to the course. It must never be made anew.

| Assignment | Made by |
|---|---|
| `words` | an author, in format 2, with a written answer |
| `stock` | `import pytest`: public, hidden, parametrised, unittest and left-out tests |
| `adder` | `import pytest`: tests that start the student's file as a process |
| `heat` | `import otter` |
| `series` | `import nbgrader` |
"""

import csv
import html
import json
import shutil
import subprocess
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import msgspec
import pytest
import yaml

from grader.classroom.journal import Journal
from grader.classroom.store import Store
from grader.grading.answer_key import AnswerKey
from tests.support import ROOT, command, slow_unless, statgrade

each_assignment = pytest.mark.parametrize("name", ["words", "stock", "adder", "heat", "series"])


@pytest.fixture
def course(tmp_path):
    shutil.unpack_archive(ROOT / "tests/data/release-3bf57c2.zip", tmp_path)
    return tmp_path / "course"


@pytest.fixture
def store(course, name):
    return Store(course / "graded" / name)


def succeed(course, *arguments):
    done = statgrade(*arguments, cwd=course)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_json(file):
    return json.loads(file.read_bytes())


def as_json(record):
    return json.loads(msgspec.json.encode(record))


def cut_to(value, stored):
    """The value without the fields that a later version added to the stored one."""
    if isinstance(value, dict) and isinstance(stored, dict):
        return {key: cut_to(value[key], stored[key]) for key in stored if key in value}
    are_lists = isinstance(value, list) and isinstance(stored, list)
    # A record that is stored as an array gains its new flags at the end, unset.
    if are_lists and all(added is False for added in value[len(stored) :]):
        return list(map(cut_to, value, stored))
    return value


def grades(store):
    with store.grades.open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def decision_files(store):
    return {file.name: file.read_bytes() for file in [store.decisions, *store.journal.iterdir()]}


def applied_decisions(store):
    """What each student's result.json says that a person decided."""
    files = store.students.glob("*/result.json")
    found = {file.parent.name: read_json(file)["standing"].get("decisions", []) for file in files}
    for decisions in found.values():
        for decision in decisions:
            decision.pop("on_line", None)  # a newer field, which only repeats the comment
    return found


def absent_comments(decisions, page):
    """The comments that a page lacks. One on a line stands there, without the code it quotes."""
    words = (each.get("comment", "").rpartition("`): ")[2] for each in decisions)
    return [each for each in words if each not in page]


@contextmanager
def reviewing(course, store):
    """Yield a function that reads a page from `statgrade review`."""
    arguments = command("review", store.root, "--no-browser")
    with subprocess.Popen(arguments, cwd=course, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")

            def read(page):
                with build_opener(ProxyHandler({})).open(link + page, timeout=60) as reply:
                    return html.unescape(reply.read().decode())

            yield read
        finally:
            server.terminate()


@each_assignment
def test_the_class_and_its_results_open_whole(store):
    record, stored = store.read_class(), read_json(store.class_file)
    assert cut_to(as_json(record), stored) == stored
    results = {each.student: each for each in store.results(record)}
    for student, result in results.items():
        stored = read_json(store.folder(student) / "result.json")
        assert cut_to(as_json(result), stored) == stored
    assert {student: each.score for student, each in results.items()} == {
        student: float(row["score"]) if row["score"] else None
        for student, row in grades(store).items()
    }


@each_assignment
def test_the_decisions_open_whole(store):
    stored = {file.stem: read_json(file) for file in store.journal.iterdir()}
    assert cut_to(as_json(Journal(store.journal).entries), stored) == stored
    kinds = {action["kind"] for entry in stored.values() for action in entry["actions"]}
    assert kinds == {"item", "mark", "line", "seen"}


def test_the_answer_key_opens_whole(course):
    file = course.parent / "handout/checks/answers.msgpack"
    stored = msgspec.msgpack.decode(file.read_bytes())
    opened = msgspec.msgpack.decode(msgspec.msgpack.encode(AnswerKey.read(file)))
    assert stored.pop("format") == 2
    # The rest of a rehearsal is the engine's plan for running the checks, which may change.
    facts = ("id", "exercise", "title", "hint", "weight", "feature", "steps")
    cases = [{key: case[key] for key in facts} for case in stored["rehearsal"]["cases"]]
    stored["rehearsal"] = {"cases": cases}
    assert cut_to(opened, stored) == stored
    assert [each["id"] for each in opened["exercises"]["mean_length"]["mistakes"]] == [
        "rounds-down"
    ]


@each_assignment
@pytest.mark.parametrize(
    "has_download", slow_unless([True, False], [True]), ids=["download", "kept-work"]
)
def test_a_regrade_gives_the_same_scores_and_keeps_every_decision(
    course, store, name, has_download
):
    before, files, applied = grades(store), decision_files(store), applied_decisions(store)
    download = [f"../downloads/{name}"] * has_download
    said = succeed(course, "grade", name, *download, "--out", store.root, "-j1", "--regrade")
    assert "kept the stored marks" not in said
    after = grades(store)
    assert (after.keys(), cut_to(after, before)) == (before.keys(), before)
    assert decision_files(store) == files
    assert applied_decisions(store) == applied
    for student, decisions in applied.items():
        page = html.unescape(store.page(student).read_text(encoding="utf-8"))
        assert absent_comments(decisions, page) == []
    # The one problem, work that is not on the roster, stays acknowledged.
    record = store.read_class()
    assert [record.is_open(each) for each in record.problems if each.subject == "s009"] == [False]
    assert [each for each in record.problems if each.kind in ("changed", "decision")] == []


@each_assignment
def test_the_assignment_is_released(course, name):
    succeed(course, "release", name, "--out", "../new")
    handout = course.parent / "new"
    stub = f"{name}.ipynb" if (course / f"reference/{name}.ipynb").exists() else f"{name}.py"
    assert (handout / stub).is_file()
    assert AnswerKey.read(handout / "checks/answers.msgpack").versions.keys() >= {"python"}
    assert yaml.safe_load((course / f"reference/released/{name}.yaml").read_bytes())["versions"]


@each_assignment
@pytest.mark.slow
def test_the_assignment_verifies(course, name):
    said = succeed(course, "verify", name, "--seeds", "0")
    assert "ok   the reference gets full marks" in said


@each_assignment
def test_the_marking_pages_open_with_the_decisions(course, store):
    applied, members = applied_decisions(store), read_json(store.class_file)["members"]
    with reviewing(course, store) as read:
        dashboard, questions = read(""), read("questions")
        assert "Nothing needs you here." in read("inbox")
        assert "Right but for one slip." in read("history")
        for exercise in members["s001"]["scores"]:
            assert exercise in questions
            assert exercise in read(f"mark?exercise={exercise}")
        for student, decisions in applied.items():
            assert student in dashboard
            assert student in read(f"student?id={student}")
            assert absent_comments(decisions, read(f"students/{student}/feedback.html")) == []
