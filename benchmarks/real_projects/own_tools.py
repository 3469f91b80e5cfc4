"""Run a course's own tool in the current folder, and write its verdicts as JSON.

    python own_tools.py OUT TOOL [ARGUMENT]...

This runs the course's code unconfined, as its instructor does. It imports nothing of statgrade's.
A verdict is `[share of the test earned, its points or null]`.
"""

import doctest
import importlib
import io
import json
import os
import re
import resource
import subprocess
import sys
import traceback
import unittest
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

verdicts: dict[str, tuple[float, float | None]] = {}
# Whether the tool met a file that it could not load, and so left tests untried.
outcome = {"verdicts": verdicts, "broke_off": False}


class _PytestRecorder:
    """A plugin that notes whether each case of each test passed."""

    def __init__(self) -> None:
        self.tests: dict[str, str] = {}
        self.cases: dict[str, dict[str, bool]] = defaultdict(dict)
        # The tests that ended at a file of the project that does not load.
        self.untried: set[str] = set()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            outcome["broke_off"] = True

    def pytest_runtest_protocol(self, item: Any) -> None:
        # Not the node's id, which a conftest.py may rewrite.
        classes = [item.cls.__name__] if item.cls else []
        self.tests[item.nodeid] = "::".join([item.path.name, *classes, item.originalname])

    def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
        # A test may import the work only as it runs.
        entries = call.excinfo.traceback if call.excinfo else ()
        if any(e.name == "<module>" and Path(e.path).is_relative_to(Path.cwd()) for e in entries):
            outcome["broke_off"] = True
            self.untried.add(self.tests[item.nodeid])

    def pytest_runtest_logreport(self, report: Any) -> None:
        cases = self.cases[self.tests[report.nodeid]]
        if report.failed:
            cases[report.nodeid] = False
        elif report.when == "call" and report.passed:
            cases.setdefault(report.nodeid, True)


def run_pytest(*arguments: str) -> None:
    """Run pytest. The files that load are run even if another does not, to be compared too."""
    import pytest

    recorder = _PytestRecorder()
    pytest.main([*arguments, "--continue-on-collection-errors"], plugins=[recorder])
    for test, cases in recorder.cases.items():
        if cases and test not in recorder.untried:
            verdicts[test] = sum(cases.values()) / len(cases), None


def _tests_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        yield from _tests_in(member) if isinstance(member, unittest.TestSuite) else [member]


def _discover(start: str, pattern: str) -> tuple[unittest.TestSuite, dict[int, str]]:
    """Return unittest's suite, and the name of each of its tests by the test's identity."""
    loader = unittest.TestLoader()
    suite = loader.discover(start, pattern)
    outcome["broke_off"] = bool(loader.errors)
    names = {}
    for test in _tests_in(suite):
        package, _, module = type(test).__module__.rpartition(".")
        if package != "unittest":
            names[id(test)] = f"{module}.py::{type(test).__name__}::{test._testMethodName}"
    return suite, names


def run_unittest(start: str = ".", pattern: str = "test*.py", folder: str = ".") -> None:
    """Run unittest's discovery from `folder`, with output buffered."""
    os.chdir(folder)
    sys.path.insert(0, str(Path.cwd()))
    suite, names = _discover(start, pattern)
    verdicts.update(dict.fromkeys(names.values(), (0, None)))

    class Recorder(unittest.TestResult):
        def addSuccess(self, test: unittest.TestCase) -> None:
            verdicts[names[id(test)]] = 1, None

        def addSkip(self, test: unittest.TestCase, reason: str) -> None:
            del verdicts[names[id(test)]]

    result = Recorder()
    result.buffer = True
    suite.run(result)


def run_gradescope(start: str) -> None:
    """Run gradescope-utils' JSONTestRunner, with this folder as the submission."""
    package = "gradescope_utils.autograder_utils"
    runners = importlib.import_module(f"{package}.json_test_runner")
    files = importlib.import_module(f"{package}.files")
    files.check_submitted_files.__defaults__ = (str(Path.cwd()),)
    suite, names = _discover(start, "test*.py")

    def record(result: Any, test: unittest.TestCase, error: object = None) -> None:
        if id(test) in names and result.getLeaderboardData(test)[0]:
            verdicts[names[id(test)]] = float(error is None), 0
        elif id(test) in names:
            entry = result.buildResult(test, error)
            points = entry.get("max_score") or 0
            share = entry["score"] / points if points else float(error is None)
            verdicts[names[id(test)]] = share, points

    runners.JSONTestResult.processResult = record
    runners.JSONTestRunner(stream=io.StringIO()).run(suite)


def run_doctest(module_name: str) -> None:
    """Run each docstring's examples."""
    try:
        module = importlib.import_module(module_name)
    except Exception:
        traceback.print_exc()
        outcome["broke_off"] = True
        return
    for test in doctest.DocTestFinder().find(module):
        if test.examples:
            failed = doctest.DocTestRunner().run(test).failed
            verdicts[test.name.rpartition(".")[2]] = float(not failed), None


def run_printing_script(script: str, pattern: str) -> None:
    """Run a script that prints its verdicts. `pattern` finds the name of a test that passed."""
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    outcome["broke_off"] = bool(done.returncode)
    verdicts.update(dict.fromkeys(re.findall(pattern, done.stdout), (1, None)))


def run_check50(checks: str) -> None:
    """Run check50 offline, on the checks in a folder."""
    command = [sys.executable, "-m", "check50", "--dev", checks, "--output", "json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    for check in report.get("results", []):
        verdicts[check["name"]] = float(bool(check["passed"])), None


def run_classroom() -> None:
    """Run autograding.json by the rules of GitHub's education/autograding action."""
    for test in json.loads(Path(".github/classroom/autograding.json").read_bytes())["tests"]:
        typed, wanted = test.get("input") or "", test.get("output") or ""
        done = subprocess.run(
            test["run"], shell=True, input=typed.encode(), capture_output=True, check=False
        )
        expected = wanted.replace("\r\n", "\n").strip()
        actual = done.stdout.decode(errors="replace").replace("\r\n", "\n").strip()
        if not (typed or wanted):
            matches = True
        elif test.get("comparison") == "exact":
            matches = actual == expected
        elif test.get("comparison") == "regex":
            matches = bool(re.search(wanted, actual))
        else:
            matches = expected in actual
        verdicts[test["name"]] = float(matches and not done.returncode), test.get("points")


if __name__ == "__main__":
    out, tool, *tool_arguments = sys.argv[1:]
    # A wrong version may run away.
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
    resource.setrlimit(resource.RLIMIT_FSIZE, (64 << 20, 64 << 20))
    sys.path[0] = str(Path.cwd())
    globals()[f"run_{tool}"](*tool_arguments)
    Path(out).write_text(json.dumps(outcome), encoding="utf-8")
