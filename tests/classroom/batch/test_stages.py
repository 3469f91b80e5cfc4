"""Everyone is marked before slow code is waited for, and before any feedback is written."""

import csv

import pytest

from grader.classroom.batch.jobs import Setup
from grader.classroom.batch.run import grade_class
from grader.classroom.store import Store
from grader.progress import present_steps
from tests.support import authored, write_class

RIGHT = "def double(x):\n    return 2 * x\n"
SETTINGS = "limits: {seconds: 1}\nexercises: [{name: double, points: 10}]"
CHECKS = "def test_double(agrees):\n    agrees.double(3)\n"
CLASS = {
    "a-hangs": "import time\ndef double(x):\n    time.sleep(5)\n",
    "b-slow": "import time\ndef double(x):\n    time.sleep(0.4)\n    return 2 * x\n",
    "c-wrong": "def double(x):\n    return 2 + x\n",
    "d-right": RIGHT,
}


@pytest.mark.parametrize("jobs", [1, 2])
def test_grades_come_before_feedback_and_slow_code_last(tmp_path, monkeypatch, jobs):
    course = authored(tmp_path / "course", SETTINGS, RIGHT, CHECKS)
    write_class(tmp_path / "class", CLASS, "work.py")
    store, order, early = Store(tmp_path / "out"), [], []

    save = Store.save

    def note_order(self, result, page):
        order.append(result.student)
        save(self, result, page)

    def note_grades():
        early.append(store.grades.read_text())
        assert present_steps()[0].startswith("4 of 4 marked, feedback to come for")
        assert store.result("a-hangs") is None

    setup = Setup(course.root, "work")
    monkeypatch.setattr(Store, "save", note_order)
    grade_class(setup, tmp_path / "class", store.root, jobs=jobs, on_grades=note_grades)
    assert early == [store.grades.read_text()]
    scores = [row["score"] for row in csv.DictReader(early[0].splitlines())]
    assert scores == ["0", "10", "0", "10"]
    assert order[0] == "d-right"
    assert store.result("c-wrong").exercises[0].findings[-1].kind == "located"
    assert store.result("a-hangs").exercises[0].diagnosis.id == "timeout"
