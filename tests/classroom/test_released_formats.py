"""What release 0.1.0 stored still opens whole, and gives the same scores.

The archive holds a course, a synthetic class, a policy and results with decisions, all as commit
40225d6 wrote them. It must never be made anew.
"""

import csv
import json
import shutil

import pytest

from grader.classroom.store import Store
from tests.support import ROOT, edit, statgrade


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(ROOT / "tests/data/release-0.1.0.zip", tmp_path)
    return tmp_path


def grades(folder):
    with (folder / "results/grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def regrade(folder):
    done = statgrade("grade", "seqs", "class", "--out", "results", "--course", "course", cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_results_open_whole(stored):
    store = Store(stored / "results")
    results = {each.student: each for each in store.results(store.read_class())}
    assert {name: each.score for name, each in results.items()} == {
        name: float(row["score"]) for name, row in grades(stored).items()
    }
    assert results["sorts"].adjustments.deducted == 11.5
    assert [each.comment for each in results["alike"].adjustments.decisions].count("Nearly") == 1
    assert results["alike"].exercises[1].diagnosis.id == "last-minus-first"


def test_a_regrade_gives_the_same_scores_and_keeps_every_decision(stored):
    before, sheet = grades(stored), (stored / "results/decisions.csv").read_bytes()
    said = regrade(stored)
    after = grades(stored)
    assert {name: {key: after[name][key] for key in row} for name, row in before.items()} == before
    assert (stored / "results/decisions.csv").read_bytes() == sheet
    assert "Nearly" in json.dumps(
        json.loads((stored / "results/students/alike/result.json").read_text())
    )
    assert "`shares` that are right but for the order" in said


def test_the_old_rule_of_order_holds_until_the_author_gives_another(stored):
    settings = stored / "course/exercises/seqs/assignment.yaml"
    edit(settings, "name: shares", "name: shares\n    order: counts")
    assert "right but for the order" not in regrade(stored)
    assert grades(stored)["reordered"]["shares (of 10)"] == "0"


def test_its_stub_has_not_drifted(stored):
    assert (
        statgrade("release", "seqs", "--out", "../handout", cwd=stored / "course").returncode == 0
    )
