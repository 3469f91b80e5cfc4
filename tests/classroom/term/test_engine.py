"""The real command with the real workers: regrading, and every way of being cut short."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from tests.classroom.term.classroom import Classroom, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading is confined on Linux")


def grade(room, *options, exits=0):
    run = subprocess.run(room.command(*options), capture_output=True, text=True, timeout=120)
    assert run.returncode == exits, run.stdout + run.stderr
    assert "Traceback" not in run.stderr
    return run.stdout + run.stderr


def small_class(folder):
    room = Classroom(folder)
    for number in range(1, 5):
        room.hand_in(f"s{number}", double=f"x + {number + 1}")
    return room


def outputs(room):
    """Every grade and page, less the engine's fingerprint, which any edit to a checkout moves."""
    files = [room.out / "grades.csv", *room.out.glob("students/*/*")]
    return {
        file.relative_to(room.out): re.sub(rb"\+[0-9a-f]{12}", b"", file.read_bytes())
        for file in files
    }


def draft(room, name):
    """Where the grader will first write this file."""
    write(room.out / ".lock", "")
    file = room.out / name
    file.parent.mkdir(parents=True, exist_ok=True)
    return file.with_name(f".{file.name}")


@contextmanager
def caught_midway(room):
    """A run that is stuck between the last wrong work's page and result, on a pipe nobody reads."""
    pipe = draft(room, "students/s3/result.json")
    os.mkfifo(pipe)
    with subprocess.Popen(room.command("--jobs", 1), start_new_session=True) as run:
        try:
            deadline = time.monotonic() + 100
            while not pipe.with_name("feedback.html").exists():
                assert run.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.02)
            yield run
        finally:
            run.kill()
    pipe.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    room = small_class(tmp_path_factory.mktemp("unbroken"))
    grade(room, "--jobs", 2)
    assert room.grades() == {"s1": "5", "s2": "5", "s3": "5", "s4": "15"}
    return outputs(room)


def test_resumes_after_ctrl_c(tmp_path, unbroken):
    room = small_class(tmp_path)
    with caught_midway(room) as run:
        os.killpg(run.pid, signal.SIGINT)  # a terminal signals the whole group
        assert run.wait(60) == 1
    assert "Ran 1 and kept the stored marks of 3" in grade(room, "--jobs", 1)
    assert outputs(room) == unbroken


def test_a_second_run_is_turned_away_until_the_first_is_killed(tmp_path, unbroken):
    room = small_class(tmp_path)
    with caught_midway(room) as run:
        assert "another statgrade is working" in grade(room, exits=2)
        run.kill()
    assert "Ran 1 and kept the stored marks of 3" in grade(room, "--jobs", 1)
    assert outputs(room) == unbroken


@pytest.mark.parametrize(
    "file", ["class.json", "students/s3/feedback.html", "students/s3/result.json", "grades.csv"]
)
def test_resumes_after_a_full_disk(tmp_path, marker, file):
    room = small_class(tmp_path)
    room.grade()
    expected, room.out = outputs(room), room.root / "again"
    draft(room, file).symlink_to("/dev/full")
    assert "No space left" in room.grade(exits=1)
    assert not (room.out / file).exists()
    kept = [result.parent.name for result in sorted(room.out.glob("students/*/result.json"))]
    room.grade()
    assert kept + marker.marked == ["s1", "s2", "s3", "s4"]
    assert outputs(room) == expected


def test_a_term_from_first_run_to_repaired_check(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("right")
    room.hand_in("wrong", square="x + 20")
    room.hand_in("stuck", square="sum(1 for _ in range(10**9))")
    roster = write(tmp_path / "roster.csv", "student\nabsent\nright\nstuck\nwrong\n")
    room.decide("everyone,explain,5,Well put.")
    grade(room, "--roster", roster)
    assert room.grades() == {"absent": "", "right": "20", "stuck": "15", "wrong": "20"}
    assert list(room.grades("status").values()) == ["missing", "graded", "timeout", "graded"]
    assert "Well put." in room.page("right")

    # Five is the one number on which `x + 20` gets away with it.
    room.checks.write_text(room.checks.read_text().replace("square(5)", "square(6)"))
    assert "wrong: 20 -> 15, the checks changed (square)" in grade(room)
    room.decide("wrong,square,2,Nearly")
    assert "Ran 0 and kept the stored marks of 3" in grade(room)
    assert room.grades() == {"absent": "", "right": "15", "stuck": "10", "wrong": "12"}
    assert "Nearly" in room.page("wrong")
    assert "Well put." not in room.page("right")


def test_a_data_file_named_like_another_assignment_counts_among_the_checks(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("s1")
    write(room.course / "exercises/other/assignment.yaml", "format: 2\n")
    write(room.course / "reference/checks/sums/other.csv", "1\n")
    grade(room)
    write(room.course / "reference/checks/test_other.py", "# This belongs to `other`.\n")
    assert "Ran 0 and kept" in grade(room)
    write(room.course / "reference/checks/sums/other.csv", "2\n")
    assert "Ran 0 and kept" not in grade(room)
