"""Grades do not depend on who does the grading, or on what happens to them meanwhile."""

import csv
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from grader.authoring.synthetic import splice, write_demo_classes
from tests.support import (
    COURSE,
    command,
    eventually,
    processes_in,
    small_course,
    statgrade,
    write_class,
)

BODIES = {
    100: "return max(values) - min(values)",
    60: "return values[-1] - values[0]",
}
# Each takes a moment, so that there is a mid-run to interrupt.
SLOW = "import time\ntime.sleep(0.15)\n"
SCORES = {f"s{number:03}": [100, 60][number % 2] for number in range(40)}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    course = small_course(root / "course")
    solution = course.solution("seqs").read_text()
    sources = {
        student: splice(solution, f"{SLOW}# {student}\ndef spread(values):\n    {BODIES[score]}\n")
        for student, score in SCORES.items()
    }
    write_class(root / "class", sources, "seqs.py")
    return lambda out, *options: command(
        "grade", "seqs", root / "class", "--out", out, "--course", course.root, *options
    )


def scores(out):
    with (out / "grades.csv").open(encoding="utf-8-sig") as sheet:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(sheet)}


def children(pid):
    return [int(each) for each in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def child_running(pid, marker):
    return next(
        each for each in children(pid) if marker in Path(f"/proc/{each}/cmdline").read_bytes()
    )


@pytest.fixture
def start(tmp_path):
    """Start a process with its own temporary folder; afterwards, nothing may be left in that."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with ExitStack() as stack:

        def start(arguments):
            environment = os.environ | {"TMPDIR": str(scratch)}
            process = subprocess.Popen(
                arguments, env=environment, stdout=subprocess.DEVNULL, cwd=tmp_path
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        yield start
    eventually(lambda: not processes_in(scratch))


def under_way(out):
    eventually(lambda: len(list(out.glob("students/*/result.json"))) >= 3)


@pytest.mark.parametrize("victim", ["worker", "fork server"])
def test_a_killed_process_costs_no_grade(grade, start, tmp_path, victim):
    grader = start(grade(tmp_path / "out", "--jobs", 2))
    under_way(tmp_path / "out")
    worker = child_running(grader.pid, b"spawn_main")
    os.kill(worker if victim == "worker" else child_running(worker, b"fork_server"), signal.SIGKILL)
    assert grader.wait(200) == 0
    assert scores(tmp_path / "out") == SCORES


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_student_process_outlives_a_killed_grader(start, tmp_path, jobs):
    course = small_course(tmp_path / "course")
    limits = course.exercises / "seqs/assignment.yaml"
    limits.write_text(limits.read_text() + "limits: {seconds: 200}\n")
    sleeper = "import time\nopen('awake', 'w').close()\ntime.sleep(120)\n"
    write_class(tmp_path / "class", dict.fromkeys("ab", sleeper), "seqs.py")
    grader = start(
        command("grade", "seqs", "class", "--out", "out", "--course", "course", "-j", jobs)
    )
    # Unlike `Path.glob`, this passes over a folder that is removed while it looks.
    eventually(lambda: sum("awake" in files for *_, files in os.walk(tmp_path)) == jobs)
    grader.kill()
    eventually(lambda: not processes_in(tmp_path / "scratch"))
    assert eventually(lambda: not list(tmp_path.glob("scratch/statgrade-*")))


@pytest.mark.slow
def test_results_are_the_same_for_any_job_count_and_under_load(start, tmp_path):
    write_demo_classes(COURSE, tmp_path / "copy")
    # Each run is the other's load.
    demo = start(command("demo", "--out", tmp_path / "demo", "--course", COURSE.root))
    again = statgrade(
        "grade", "lda", tmp_path / "copy/submissions", "--out", tmp_path / "out", "-j", 3
    )
    assert (demo.wait(200), again.returncode) == (0, 0)
    assert scores(tmp_path / "out") == scores(tmp_path / "demo")
    marks = scores(tmp_path / "demo")
    assert len(marks) >= 12
    assert {score for name, score in marks.items() if name.startswith("right")} == {100}
    assert all(score < 100 for name, score in marks.items() if name.startswith("mistake"))


@pytest.mark.slow
def test_a_dask_cluster_with_a_worker_killed_in_mid_run(grade, start, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    dask = [sys.executable, "-m", "dask"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start([*dask, "scheduler", "--host", address, *quiet])
    options = ["--host", "127.0.0.1", "--nthreads", "2", "--no-nanny", *quiet]
    workers = [start([*dask, "worker", address, *options]) for _ in range(2)]
    grader = start(grade(tmp_path / "out", "--scheduler", address))

    def confined_student_of(worker):
        try:
            servers = [
                pid
                for task in Path(f"/proc/{worker.pid}/task").iterdir()
                for pid in (task / "children").read_text().split()
            ]
            return any(
                "Seccomp:\t2" in Path(f"/proc/{student}/status").read_text()
                for first in servers
                for library_host in children(first)
                for server in children(library_host)
                for student in children(server)
            )
        except OSError:
            return False

    eventually(lambda: [worker for worker in workers if confined_student_of(worker)])[0].kill()
    assert grader.wait(200) == 0
    assert scores(tmp_path / "out") == SCORES
