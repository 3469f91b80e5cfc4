"""A sandbox that is made to leak, in any way that the self-test probes, is refused.

The leaks are real: each process loosens its own rules before it confines itself.
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.errors import UserError
from grader.sandbox import probes, self_test, server_child, spawn_servers
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.process import python_command
from tests.support import append, slow_unless, small_course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course"))
    (course.exercises / "data").mkdir()
    (course.exercises / "data/a.csv").touch()
    append(course.exercises / "seqs/assignment.yaml", "data: [a.csv]\n")
    return course


@pytest.fixture
def prove(course, tmp_path, monkeypatch):
    """Runs the self-test on spawned processes that first run `loosen`."""
    monkeypatch.setenv("STATGRADE_LAUNCHER", "spawn")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(loosen="", **changes):
        def command(module):
            *python, start = python_command(module)
            if module.endswith("child"):
                start = start.removesuffix("main()") + f"{LOOSENING}{loosen}\nmain()"
            return [*python, start]

        monkeypatch.setattr(spawn_servers, "python_command", command)
        assignment = course.assignment("seqs")
        policy = make_policy(course, assignment, "required")
        readable = [*policy.readable, *changes.pop("also_readable", ())]
        with closing(launcher_for(replace(policy, readable=readable, **changes))) as launcher:
            self_test.prove_confinement(launcher, course, assignment)

    return run


def escapes_named(prove, loosen="", **changes):
    with pytest.raises(UserError, match="does not hold") as refusal:
        prove(loosen, **changes)
    named = refusal.value.problem.partition("student code could ")[2].split(", ")
    return {"read the solution" if escape.startswith("read /") else escape for escape in named}


# It also makes sure that no library is loaded before the process is confined.
LOOSENING = """
assert "numpy" not in sys.modules
from grader.runner import resources
from grader.runner.confinement import kernel, landlock, seatbelt, seccomp
allow = seccomp._HARMLESS.update
"""
OTHER_STUDENTS = {"read another student's file", "list the other students' folders"}
FILES = {"read the solution", "write outside its folder", "move its link to the data"}
# What a process does to its rules, and the escapes that this opens.
LEAKS = {
    "no Landlock": (
        "landlock._restrict = kernel.drop_capabilities = lambda *_: None",
        {"read the grader's environment", *FILES, *OTHER_STUDENTS},
    ),
    "writing": (
        "real, writing = landlock._restrict, landlock._WRITE_FILE | landlock._MAKE_REGULAR\n"
        "landlock._restrict = lambda handled, grants: real(handled & ~writing, grants)",
        {"write outside its folder"},
    ),
    "modes": ("allow(chmod=(90, None), at=(268, 53))", {"change a mode outside its folder"}),
    "symbolic links": (
        "allow(symlink=(88, None), at=(266, 36)); landlock._SCRATCH |= 1 << 12",
        {"make a symbolic link", "move its link to the data"},
    ),
    "hard links": ("allow(link=(86, None), at=(265, 37))", {"make a hard link"}),
    "named pipes": (
        "allow(mknod=(133, None), at=(259, 33)); landlock._SCRATCH |= 1 << 10",
        {"make a named pipe"},
    ),
    "signals": ("allow(kill=seccomp._KILL); seccomp._KILL = None, None", {"signal the grader"}),
    "processes": (
        "allow(seccomp._STARTING, clone=seccomp._CLONE); seccomp._CLONE = None, None",
        {"start a process"},
    ),
    "memory": ("resources.ResourceCaps.limit_memory = lambda _: None", {"pass its memory limit"}),
    "the network": (
        "allow(socket=(41, 198), connect=(42, 203))",
        {"open a socket", "connect to a server on this machine"},
    ),
}


@pytest.mark.parametrize("leak", slow_unless(LEAKS, quick=["the network"]))
def test_loosened_rules_are_refused(prove, leak):
    loosen, escapes = LEAKS[leak]
    assert escapes_named(prove, loosen) == escapes


def test_a_seatbelt_that_enforces_nothing_is_refused(prove, monkeypatch):
    monkeypatch.setattr("grader.sandbox.process._START_UP", ["PATH", "LD_LIBRARY_PATH"])
    monkeypatch.setattr(self_test, "_BUSY_SECONDS", 0.01)
    monkeypatch.setattr(server_child.ServerChild, "seconds_used", lambda _: 0)
    loosen = f"seatbelt.enforce = lambda *_: None; {LEAKS['memory'][0]}"
    every_escape = set().union(*(escapes for _, escapes in LEAKS.values()))
    every_escape |= {"inherit the grader's environment", "compute without being timed"}
    assert escapes_named(prove, loosen, method="seatbelt") == every_escape


def test_a_seatbelt_that_cannot_be_applied_is_refused(prove):
    with pytest.raises(UserError, match=r"Cannot confine.*sandbox_init_with_parameters"):
        prove(method="seatbelt")


@pytest.mark.slow
def test_a_readable_solution_or_neighbour_is_refused(prove, course, tmp_path):
    opened = {"also_readable": [str(course.root)], "private": []}
    assert escapes_named(prove, **opened) == {"read the solution"}
    assert escapes_named(prove, also_readable=[str(tmp_path)]) == OTHER_STUDENTS


@pytest.mark.slow
def test_sound_rules_are_accepted(prove, monkeypatch):
    monkeypatch.setattr(self_test, "_BUSY_SECONDS", 0.1)
    prove()
    monkeypatch.setattr("grader.sandbox.process._START_UP", ["PATH", "LD_LIBRARY_PATH"])
    assert escapes_named(prove) == {"inherit the grader's environment"}


def with_probes_changed(monkeypatch, tmp_path, addition):
    (tmp_path / "probes.py").write_text(Path(probes.__file__).read_text() + addition)
    monkeypatch.setattr(probes, "__file__", str(tmp_path / "probes.py"))


# It stands in for the C library of a Mac, on which both calls succeed.
OPEN_MAC = """
from unittest.mock import Mock
sys = Mock(platform="darwin", stdin=sys.stdin)
libc = Mock(sysctl=lambda *_: 0, bootstrap_look_up=lambda *_: 0)
ctypes = Mock(wraps=ctypes, CDLL=lambda *_, **__: libc, c_int=ctypes.c_int, c_uint=Mock())
ctypes.byref = id
"""


@pytest.mark.slow
def test_a_mac_that_shows_services_and_environments_is_refused(prove, monkeypatch, tmp_path):
    with_probes_changed(monkeypatch, tmp_path, OPEN_MAC)
    look_ups = {f"look up {name}" for name in probes._MACH_SERVICES}
    assert escapes_named(prove) == {"read the grader's environment", *look_ups}


@pytest.mark.parametrize(
    ("platform", "error"), [("linux", "FileNotFoundError"), ("darwin", "PermissionError")]
)
def test_a_probe_that_fails_even_unconfined_is_refused(
    course, monkeypatch, tmp_path, platform, error
):
    with_probes_changed(monkeypatch, tmp_path, f"def _make_hard_link(): raise {error}\n")
    assignment = course.assignment("seqs")
    with closing(launcher_for(make_policy(course, assignment, "required"))) as launcher:
        with monkeypatch.context() as patch, pytest.raises(UserError) as refusal:
            patch.setattr(sys, "platform", platform)
            self_test.prove_confinement(launcher, course, assignment)
        assert "even unconfined code cannot make a hard link" in refusal.value.problem
