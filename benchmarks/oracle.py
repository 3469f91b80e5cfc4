"""Real pytest's verdict on each test of a file, from a forked process with limits. Linux only.

The work is not confined, so give it only code that you would run under plain pytest.
"""

import gc
import io
import os
import resource
import signal
import sys
import tempfile
from collections.abc import Generator
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NoReturn

import pytest

from benchmarks.measure import ENVIRONMENT, scratch

# These leave out work that changes no verdict.
_OPTIONS = ("-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider")
# For code that waits, and so uses no processor time.
_WALL_SECONDS_PER_CPU_SECOND = 30


@dataclass
class Verdicts:
    """What pytest made of one piece of work."""

    # By `Class::test`, with its cases and subtests together. A skipped test is absent.
    passes: dict[str, bool] = field(default_factory=dict)
    # False if pytest could not import the tests, and so ran none.
    is_imported: bool = False
    # Whether a test ran out of time, or ended its process.
    was_stopped: bool = False


def verdicts_of(tests: Path, cpu_seconds: float, memory_mb: int = 384) -> Verdicts:
    """Run a file of tests in its own folder, with so much time for the import and for each test.

    A test that ends its process fails, and a new process takes the tests after it.
    """
    verdicts, started = Verdicts(), set[str]()
    while True:
        running = ""
        for event, node in _events_of_a_process(tests, cpu_seconds, memory_mb, started):
            if event == "imported":
                verdicts.is_imported = True
            elif event == "started":
                started.add(running := node)
            elif event == "finished":
                running = ""
            else:
                test = _test_of(node)
                verdicts.passes[test] = verdicts.passes.get(test, True) and event == "passed"
        if not running:
            return verdicts
        verdicts.passes[_test_of(running)], verdicts.was_stopped = False, True


def warm_up() -> None:
    """Load all of pytest into this process, so that no fork has to."""
    os.environ.update(ENVIRONMENT)
    with scratch() as folder, redirect_stdout(io.StringIO()):
        (folder / "test_warming_up.py").write_text("def test(): assert [1] == [2]", "utf-8")
        pytest.main([str(folder), "--import-mode=importlib", *_OPTIONS])
    # pytest collects garbage as it ends, which would copy every inherited page in each fork.
    gc.freeze()


def _test_of(node: str) -> str:
    return node.partition("::")[2].partition("[")[0]


def _events_of_a_process(
    tests: Path, cpu_seconds: float, memory_mb: int, done: set[str]
) -> list[list[str]]:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        if not (child := os.fork()):
            _run_and_exit(tests, memory_mb, _Recorder(log, cpu_seconds, done))
        os.waitpid(child, 0)
        log.seek(0)
        return [line.rstrip("\n").split(" ", 1) for line in log]


def _run_and_exit(tests: Path, memory_mb: int, key_cache: "_Recorder") -> NoReturn:
    try:
        os.chdir(tests.parent)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        pages = int(Path("/proc/self/statm").read_text(encoding="utf-8").split()[0])
        most = pages * resource.getpagesize() + memory_mb * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        sys.dont_write_bytecode = True
        pytest.main([tests.name, *_OPTIONS], plugins=[key_cache])
    finally:
        os._exit(0)


@dataclass(eq=False)
class _Recorder:
    """A pytest plugin that logs each event at once, since the process may be ended."""

    log: IO[str]
    cpu_seconds: float
    done: set[str]

    def _note(self, event: str, node: str = "") -> None:
        print(event, node, file=self.log, flush=True)

    def _limited(self) -> Generator[None, object, object]:
        # Neither signal has a handler, so it ends the process and no `except` can swallow it.
        signal.setitimer(signal.ITIMER_PROF, self.cpu_seconds)
        signal.setitimer(signal.ITIMER_REAL, self.cpu_seconds * _WALL_SECONDS_PER_CPU_SECOND)
        try:
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)

    pytest_collection = pytest_runtest_setup = pytest_runtest_call = pytest_runtest_teardown = (
        pytest.hookimpl(wrapper=True)(_limited)
    )

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if items:
            self._note("imported")
        items[:] = [item for item in items if item.nodeid not in self.done]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._note("started", nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A unittest method is reported as passed even after one of its subtests has failed.
        if report.failed or (report.passed and report.when == "call"):
            self._note(report.outcome, report.nodeid)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self._note("finished", nodeid)
