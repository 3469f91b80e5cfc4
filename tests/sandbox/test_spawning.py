"""The launcher that needs no fork, under Landlock.

`make test-slow` also runs this whole folder on it, by setting STATGRADE_LAUNCHER.
"""

import importlib.util
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from grader.errors import GraderFault, UserError
from grader.model.config import AssignmentConfig, Exercise, Imports, Limits
from grader.protocol.messages import Call
from grader.protocol.sandbox_config import NOTEBOOK_SHELL, ProcessKind
from grader.sandbox import link, linux_usage
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.session import Budget, Code, Session
from tests.grading.suites import KINDS
from tests.support import (
    COURSE,
    ROOT,
    eventually,
    examining,
    imported,
    processes_in,
    small_course,
)


@pytest.fixture(autouse=True)
def spawning(monkeypatch):
    monkeypatch.setenv("STATGRADE_LAUNCHER", "spawn")


@pytest.fixture
def launcher():
    with closing(launcher_for(make_policy(COURSE, COURSE.assignment("lda"), "required"))) as new:
        yield new


def attempt(launcher, *lines, imports=frozenset()):
    """Returns the failure of each line, as a student's function."""
    names = [f"line{number}" for number in range(len(lines))]
    source = "import os, time\n" + "".join(map("def {}():\n    {}\n".format, names, lines))
    exercises = tuple(Exercise(name, 1) for name in names)
    config = AssignmentConfig(1, "", exercises, limits=Limits(memory_mb=64))
    with Session(launcher, config, Code("work", {"work": source}, course_imports=imports)) as work:
        return [reply.failure for reply in work.ask(list(map(Call.of, names)), Budget(0.3, 9))]


def test_it_is_confined_and_limited(monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "secret")
    with closing(launcher_for(make_policy(COURSE, COURSE.assignment("lda"), "required"))) as new:
        fresh, *refusals, hang = attempt(
            new,
            "assert os.listdir() == ['data']",
            "os.environ['GRADER_SECRET']",
            f"open({str(COURSE.solution('lda'))!r})",
            f"open({str(ROOT / 'grader/grading/marks.py')!r})",
            "time.sleep(20)",
        )
    assert fresh is None
    assert [failure.builtin for failure in refusals] == ["KeyError", *["PermissionError"] * 2]
    assert (hang.cause, hang.line) == ("time", 11)
    assert (processes_in(new.root), new.root.exists()) == ([], False)


def test_a_stopped_process_is_never_signalled_again(launcher, monkeypatch):
    process = launcher.launch({}, ProcessKind())
    process.stop()
    signalled = []
    monkeypatch.setattr(os, "kill", lambda *call: signalled.append(call))
    monkeypatch.setattr(os, "killpg", lambda *call: signalled.append(call))
    process.interrupt()
    process.stop()
    assert (signalled, process._server.finished) == ([], [process.pid])


@pytest.mark.slow
@pytest.mark.parametrize(
    "library", [NOTEBOOK_SHELL, "check50", "hypothesis", "openpyxl", "sklearn", "statsmodels"]
)
def test_a_library_loads_once_the_process_is_confined(launcher, library):
    if not importlib.util.find_spec(library):
        pytest.skip(f"{library} is not installed")
    assert attempt(launcher, "pass", imports=frozenset([library])) == [None]


def test_a_mistyped_launcher_is_named(monkeypatch):
    monkeypatch.setenv("STATGRADE_LAUNCHER", "spwan")
    with pytest.raises(UserError, match="STATGRADE_LAUNCHER is `spwan`"):
        launcher_for(make_policy(COURSE, COURSE.assignment("lda"), "required"))


@pytest.mark.slow
def test_memory_that_gets_round_the_cap_is_noticed_as_on_macos(launcher, monkeypatch):
    def resident_bytes(pid):
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    monkeypatch.setattr(linux_usage, "resident_bytes", resident_bytes)
    monkeypatch.setattr(link, "MACOS_SPARE_MB", -48)  # so the watch comes before Linux's cap
    held = "held = b'x' * ({} << 20); time.sleep(0.15)"
    little, much = attempt(launcher, held.format(4), held.format(40))
    assert (little, much.builtin) == (None, "MemoryError")


@pytest.mark.slow
def test_a_library_that_confinement_hinders_is_not_the_students_fault(tmp_path, monkeypatch):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/needy.py").write_text(
        f"try: open({str(ROOT / 'README.md')!r})\nexcept OSError: raise ImportError('hindered')"
    )
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    with (
        closing(launcher_for(make_policy(COURSE, COURSE.assignment("lda"), "required"))) as new,
        pytest.raises(GraderFault, match="hindered"),
    ):
        attempt(new, "import needy", imports=frozenset(["needy"]))


@pytest.mark.slow
def test_a_forbidden_package_is_readable_only_if_the_process_needs_it(tmp_path):
    course = small_course(tmp_path)
    assignment = course.assignment("seqs")
    assignment.adjust(imports=Imports(forbid=("numpy", "pandas")))
    packages = Path(pytest.__file__).parents[1]
    with closing(launcher_for(make_policy(course, assignment, "required"))) as new:
        [failure] = attempt(new, f"open({str(packages / 'pandas/__init__.py')!r})")
        assert failure.builtin == "PermissionError"
        assert attempt(new, "pass", imports=frozenset(["pandas"])) == [None]


WAITING_GRADER = """
from tests.sandbox.test_spawning import *
launcher = launcher_for(make_policy(COURSE, COURSE.assignment("lda"), "required"))
source = "import time\\ndef wait():\\n    open('busy', 'w'); time.sleep(100)"
config = AssignmentConfig(1, "", (Exercise("wait", 1),))
Session(launcher, config, Code("work", {"work": source})).ask([Call.of("wait")], Budget(99, 99))
"""


@pytest.mark.slow
def test_nothing_outlives_a_killed_grader(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", WAITING_GRADER], cwd=ROOT, env=environment) as it:
        eventually(lambda: list(tmp_path.glob("*/*/busy")))
        assert len(processes_in(tmp_path)) == 2
        it.kill()
    eventually(lambda: not processes_in(tmp_path) and not list(tmp_path.glob("statgrade-*")))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["started processes", "scripts", "subclassing"])
def test_an_imported_suite_gets_the_fork_servers_results(tmp_path, monkeypatch, name):
    kind, results = KINDS[name], {}
    course = imported(tmp_path, kind.solution, kind.tests, kind.support)
    for choice in ("spawn", "fork"):
        monkeypatch.setenv("STATGRADE_LAUNCHER", choice)
        with examining(course, "work") as grade:
            results[choice] = list(map(grade.whole, kind.works()))
    assert results["spawn"] == results["fork"]
    assert results["spawn"][0].score > results["spawn"][1].score
