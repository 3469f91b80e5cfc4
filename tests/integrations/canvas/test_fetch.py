"""`statgrade fetch`, against the stand-in."""

import json
import math
from datetime import timedelta

import pytest
from flask import Response, redirect

from grader.files import read_files
from grader.integrations.canvas import fetch as fetching
from grader.integrations.canvas.api import CanvasFile
from grader.integrations.canvas.file_names import file_names
from tests.integrations.canvas.standin import DUE, GROUP_SET, TOKEN, Fault
from tests.integrations.github.course import statgrade

DOWNLOAD = "GET /bucket/"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "work"


@pytest.fixture
def fetch(canvas, out):
    def run(exits=0):
        return statgrade("fetch", canvas.url, "--out", out, exits=exits)

    return run


def students(out):
    return {row["student"]: row for row in json.loads((out / "site.json").read_text())["students"]}


def attempts(out, student):
    """Each attempt's failure, or else its files."""
    return [
        attempt.get("failure") or ("folder" in attempt and read_files(out / attempt["folder"]))
        for attempt in students(out)[student]["attempts"]
    ]


def test_the_roster_has_each_students_numbers_due_date_and_excuse(canvas, fetch, out):
    canvas.enrol(101, "Zoë \x1b[2J")
    canvas.enrol(102, due=DUE + timedelta(days=2))
    canvas.enrol(103, due=None, excused=True)
    canvas.enrol(104, is_assigned=False)
    canvas.enrol(105, enrollment="ta")
    canvas.enrol(106, "Test Student", enrollment="student_view")
    canvas.submit(106, {"lda.py": "the teacher's own"})
    assert "0 of 3 students handed in, 1 excused" in fetch()
    found = students(out)
    assert {id: (row.get("due"), row.get("excused")) for id, row in found.items()} == {
        "101": ("2026-10-10T03:59:59Z", None),
        "102": ("2026-10-12T03:59:59Z", None),
        "103": (None, True),
    }
    assert found["101"]["platform"]["SIS User ID"] == "00101"
    assert found["101"]["aliases"] == ["s101", "00101"]


def test_every_attempt_has_its_time_and_its_files_under_their_own_names(canvas, fetch, out):
    canvas.late_deduction = 10
    canvas.enrol(101)
    canvas.submit(101, {"lda.py": "1", "my data.csv": "a"}, hours_late=-1)
    canvas.submit(101, {"lda.py": "2", "my data.csv": "b", "part-1.py": ""}, hours_late=1)
    canvas.submit(101, {}, hours_late=25)
    assert "Canvas takes this course's late penalty" in fetch()
    assert attempts(out, "101") == [
        {"lda.py": b"1", "my data.csv": b"a"},
        {"lda.py": b"2", "my data.csv": b"b", "part-1.py": b""},
        False,
    ]
    assert [
        (attempt["number"], attempt["submitted_at"]) for attempt in students(out)["101"]["attempts"]
    ] == [(1, "2026-10-10T02:59:59Z"), (2, "2026-10-10T04:59:59Z"), (3, "2026-10-11T04:59:59Z")]
    penalty = json.loads((out / "site.json").read_bytes())["late_penalty"]
    assert penalty == {"percent_per_interval": 10, "interval_seconds": 86400}
    assert not any(TOKEN.encode() in content for content in read_files(out).values())


def test_hostile_names_stay_in_the_attempts_folder_and_no_file_is_lost(canvas, fetch, out):
    names = [
        "../../escaped.py",
        "a\\..\\b.py",
        "..",
        "a/b",
        "NUL.py",
        "x" * 300 + ".py",
        "c:\0\n.py",
    ]
    names += ["LDA.py", "lda.py", "lda.PY", "é.py", "e\u0301.py", "dot.", ""]
    canvas.enrol(101)
    canvas.submit(101, {name: str(number) for number, name in enumerate(names)} | {".git": "-"})
    fetch()
    [files] = attempts(out, "101")
    assert sorted(map(int, files.values())) == list(range(len(names)))
    assert len({name.casefold() for name in files}) == len(names)
    assert not any(set(name) & set("/\\:\0\n") or name.startswith("NUL.") for name in files)
    assert [entry.name for entry in out.parent.iterdir()] == ["work"]


@pytest.mark.parametrize(
    ("shown", "stored", "expected"),
    [
        (["lda-2.py"], ["lda.py"], ["lda.py"]),
        (["hw-1-1.tar.gz"], ["hw-1.tar.gz"], ["hw-1.tar.gz"]),
        (["lda-0a1b2c3d-0000-4000-8000-0123456789ab.py"], ["17_5__lda.py"], ["lda.py"]),
        (["lda-1.py"], ["lda-1.py"], ["lda-1.py"]),
        (["lda.py", "lda-1.py"], ["lda.py", "lda.py"], ["lda.py", "lda-1.py"]),
    ],
)
def test_only_what_canvas_added_to_a_name_is_taken_off(shown, stored, expected):
    files = [CanvasFile(1, *names) for names in zip(shown, stored, strict=True)]
    assert file_names(files) == expected


def test_a_second_fetch_downloads_only_what_is_new_and_keeps_a_leavers_files(canvas, fetch, out):
    for id in (101, 102):
        canvas.enrol(id)
        canvas.submit(id, {"lda.py": f"first of {id}"})
    fetch()
    canvas.submit(101, {"lda.py": "second"}, hours_late=-2)
    del canvas.students[102]
    assert "Attempts with files: 2. Newly downloaded: 1." in fetch()
    assert canvas.count(DOWNLOAD) == 3
    assert attempts(out, "101") == [{"lda.py": b"first of 101"}, {"lda.py": b"second"}]
    assert [*read_files(out / ".left").values()] == [b"first of 102"]


def test_a_groups_files_are_downloaded_once(canvas, fetch, out):
    canvas.assignment["group_category_id"] = GROUP_SET
    for id, group in enumerate(["Red", "Red", "Red", "Red", "red", ""], 101):
        canvas.enrol(id, group=group)
    canvas.submit(102, {"lda.py": "ours"})
    fetch()
    groups = [row.get("group") for row in students(out).values()]
    assert groups == [*["Red (700)"] * 4, "red (701)", None]
    assert attempts(out, "101") == attempts(out, "104") == [{"lda.py": b"ours"}]
    assert canvas.count(DOWNLOAD) == 1


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (503, "its file storage answered 503"),
        (lambda: Response("<h1>Log in</h1>"), "does not have the size"),
        (lambda: redirect("ftp://127.0.0.1/"), "no usable answer"),
    ],
)
def test_a_failed_download_is_recorded_and_made_up_later(canvas, fetch, out, answer, reason):
    for id in (101, 102):
        canvas.enrol(id)
        canvas.submit(id, {"lda.py": "old"})
    canvas.submit(101, {"lda.py": "new", "data.csv": "1"}, hours_late=-2)
    canvas.faults = [Fault(f"{DOWNLOAD}{max(canvas.files)}", answer, math.inf)]
    assert "101 Student 101, attempt 2" in fetch(exits=1)
    old, failure = attempts(out, "101")
    assert reason in failure and [old] == attempts(out, "102") == [{"lda.py": b"old"}]
    canvas.faults = [Fault(DOWNLOAD, 500)]
    assert "Newly downloaded: 1." in fetch()
    assert attempts(out, "101")[1] == {"lda.py": b"new", "data.csv": b"1"}


@pytest.mark.parametrize("flaw", [{"is_locked": True}, {"size": None}, {"size": 2**30}])
def test_a_file_that_is_locked_unfinished_or_huge_is_not_downloaded(canvas, fetch, flaw):
    canvas.enrol(101)
    canvas.submit(101, {"lda.py": "1"})
    canvas.files[max(canvas.files)] |= flaw
    assert "attempt 1: " in fetch(exits=1)
    assert canvas.count(DOWNLOAD) == 0


def test_a_fetch_that_is_cut_short_does_not_leave_old_work_as_the_last(
    canvas, fetch, out, monkeypatch
):
    def fill_the_disk(folder, files):
        (folder / "lda.py").write_text("ne")
        raise OSError("No space left on device")

    canvas.enrol(101)
    canvas.submit(101, {"lda.py": "old"})
    fetch()
    canvas.submit(101, {"lda.py": "new"}, hours_late=-2)
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "write_files", fill_the_disk)
        fetch(exits=1)
    assert attempts(out, "101") == [{"lda.py": b"old"}, "the fetch did not finish"]
    fetch()
    assert attempts(out, "101")[1] == {"lda.py": b"new"}


def test_a_list_that_cannot_be_read_changes_nothing(canvas, fetch, out):
    canvas.enrol(101)
    canvas.submit(101, {"lda.py": "1"})
    fetch()
    before = read_files(out)
    canvas.faults = [Fault("GET .*/submissions$", 500, math.inf)]
    assert "Canvas answered 500" in fetch(exits=2)
    assert read_files(out) == before


def test_a_folder_with_anything_else_in_it_is_refused(canvas, fetch, out):
    canvas.enrol(101)
    fetch()
    record = out / "site.json"
    record.write_text(record.read_text().replace("/345", "/346"))
    assert "holds the work for" in fetch(exits=2)
    record.rename(out / "notes.txt")
    assert "holds other files" in fetch(exits=2)
