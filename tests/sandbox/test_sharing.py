"""Launchers share warm processes, and nothing else."""

import os
import signal
from contextlib import closing, contextmanager
from contextvars import Context

import pytest

from grader.model.config import AssignmentConfig, Exercise, Limits
from grader.protocol.calling import outcome
from grader.protocol.messages import Call
from grader.sandbox.launch import launcher_for, sharing_warm_processes
from grader.sandbox.policy import make_policy
from grader.sandbox.session import Budget, Code, Session
from tests.support import eventually, processes_in, small_course

PROBE = """
import os, resource

def probe(files):
    readable = []
    for file in files:
        try:
            open(file).close()
            readable.append(file)
        except PermissionError:
            pass
    return os.getppid(), readable, resource.getrlimit(resource.RLIMIT_FSIZE)[0] >> 20
"""


@pytest.fixture(autouse=True)
def forking(monkeypatch):
    monkeypatch.setenv("STATGRADE_LAUNCHER", "fork")


@contextmanager
def launcher_with(root, confinement="required"):
    """A launcher for a course of its own, whose one data file students may read."""
    course = small_course(root)
    (course.exercises / "data").mkdir()
    (course.exercises / "data/table.csv").write_text("1")
    with (course.exercises / "seqs/assignment.yaml").open("a") as settings:
        settings.write("data: [table.csv]\n")
    with closing(launcher_for(make_policy(course, course.assignment("seqs"), confinement))) as new:
        yield new


def probe(launcher, *files, disk_mb=16):
    config = AssignmentConfig(1, "", (Exercise("probe", 1),), limits=Limits(disk_mb=disk_mb))
    with Session(launcher, config, Code("probe", {"probe": PROBE})) as session:
        [reply] = session.ask([Call.of("probe", list(map(str, files)))], Budget(30, 30))
    return outcome(reply)


def parent_of(pid):
    with open(f"/proc/{pid}/stat") as status:  # noqa: PTH123
        return int(status.read().rpartition(")")[2].split()[1])


def test_each_launcher_keeps_its_own_policy_and_server(tmp_path):
    tables = [tmp_path / name / "exercises/data/table.csv" for name in "ab"]
    with launcher_with(tmp_path / "a") as first:
        with launcher_with(tmp_path / "b") as second:
            (second.root / "secret").write_text("1")
            server, *limits = probe(first, *tables, second.root / "secret", disk_mb=3)
            other_server, *other_limits = probe(second, *tables, disk_mb=5)
            assert (limits, other_limits) == ([[str(tables[0])], 3], [[str(tables[1])], 5])
            assert server != other_server
            assert parent_of(server) == parent_of(other_server)
        assert not second.root.exists()
        assert probe(first)[0] == server


def test_unconfined_code_gets_warm_processes_of_its_own(tmp_path):
    with (
        launcher_with(tmp_path / "a", "off") as first,
        launcher_with(tmp_path / "b", "off") as second,
    ):
        assert parent_of(probe(first)[0]) != parent_of(probe(second)[0])


def test_a_killed_host_is_replaced_and_nothing_outlasts_the_block(tmp_path):
    def in_a_block_of_its_own():
        with sharing_warm_processes():
            with launcher_with(tmp_path / "a") as first:
                host = parent_of(probe(first)[0])
            os.kill(host, signal.SIGKILL)
            eventually(lambda: host not in processes_in(first.root.parent))
            left_open = launcher_with(tmp_path / "b")
            second = left_open.__enter__()
            assert probe(second, disk_mb=5)[2] == 5
            assert processes_in(second.root.parent)
        assert (processes_in(second.root.parent), second.root.parent.exists()) == ([], False)

    Context().run(in_a_block_of_its_own)
