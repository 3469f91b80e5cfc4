"""The pytest plugin that chooses the cases to run, and sends each verdict to the trusted side."""

import traceback
from collections.abc import Generator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from msgspec.structs import replace

from grader.protocol.calling import NoAnswer, describe
from grader.protocol.case_ids import by_case_id, function_of, split_file, title_of
from grader.protocol.decorators import decorators_of, take_score
from grader.protocol.messages import Collected, CollectedCase, Failure, RunTests, Tested, clip
from grader.runner.line import Line
from grader.runner.plain.tampering import TamperWatch, control_tests


class Reporter:
    """A pytest plugin that reports to the grader. Its hooks stand in the order of their calls."""

    def __init__(self, line: Line, request: RunTests, watch: TamperWatch | None) -> None:
        self._line = line
        self._request = request
        self._watch = watch
        self._project = Path.cwd() if request.is_project else None
        self._broken_files: dict[str, Tested] = {}
        # The file whose tests are being imported or run.
        self._test_file = Path(request.files[0]).absolute()
        # A salvaged file is compiled under its relative path, and any other under its whole one.
        files = [f"{key}.py" for key in request.load.sources]
        self._student_files = {file: file for file in files}
        self._student_files |= {str(Path(file).absolute()): file for file in files}
        self._ids: dict[pytest.Item, str] = {}
        # What has gone wrong first in the present case, or else in importing the tests.
        self._first_failure: Tested | None = None
        self._has_passed = False

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, None, None]:
        """Report a conftest.py that cannot be imported, as when it imports the student's code."""
        try:
            return (yield)
        except BaseException as error:
            self._line.send(Collected([], obstacle=self._import_failure(error)))
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        """Note a file of tests that cannot be imported."""
        self._test_file = collector.path
        try:
            report = yield
            error = None if report.passed else report.call.excinfo.value
        except BaseException as escaped:  # an exit, which pytest lets through
            report = pytest.CollectReport(collector.nodeid, "failed", "it exits", [])
            error = escaped
        if error and self._project and collector.path.is_file():
            file = collector.path.relative_to(self._project).as_posix()
            self._broken_files.setdefault(file, replace(self._import_failure(error), id=file))
        elif error:
            self._line.send(Collected([], obstacle=self._import_failure(error)))
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """After every other plugin, keep the cases that were asked for, and add the controls."""
        yield
        cases = {
            id: item
            for id, item in by_case_id(items, self._project).items()
            if split_file(id)[0] not in self._broken_files
        }
        declared = {line.split(":")[0].split("(")[0] for line in session.config.getini("markers")}
        marks = {mark.name for item in items for mark in item.iter_markers()}
        if self._request.cases is not None:
            wanted = set(self._request.cases)
            cases = {id: item for id, item in cases.items() if id in wanted}
        described = [_described(id, item) for id, item in cases.items()]
        unknown_marks, broken = sorted(map(clip, marks - declared)), self._broken_files.values()
        self._line.send(Collected(described, unknown_marks, broken_files=list(broken)))
        self._ids = {item: id for id, item in cases.items()}
        items[:] = cases.values()
        if self._watch:
            self._watch.note_tests()
            items[:] = [*control_tests(session), *items, *control_tests(session)]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        """Send a case's verdict once it is torn down, and wait for leave to go on."""
        self._line.set_alarm(self._request.seconds)
        self._first_failure, self._has_passed, self._test_file = None, False, item.path
        function = getattr(item, "function", None)  # a control test has none
        result = yield
        id = self._ids.get(item, item.name)
        tested = self._first_failure or Tested(id, "passed" if self._has_passed else "skipped")
        score, shortfall = take_score(function)
        if shortfall and tested.verdict == "passed":
            tested = self._failure(shortfall)
        if tested.verdict != "skipped":
            tested = replace(tested, score=score)
        is_watched = not self._request.watched.isdisjoint((id, function_of(id)))
        signs = self._watch.signs() if self._watch and is_watched else []
        self._line.set_alarm(None)
        with self._line.lock:
            self._line.send(replace(tested, id=id, signs=signs))
            self._line.receive()
        return result

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        """Note the exception behind a failure. pytest's own report has only its text."""
        report = yield
        if report.failed and call.excinfo and not self._first_failure:
            self._first_failure = self._failure(call.excinfo.value)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Note the outcome of one phase of a case, or of one of its subtests."""
        if report.failed:
            self._first_failure = self._first_failure or Tested("", "failed")
        elif report.when == "call" and type(report) is pytest.TestReport:
            self._has_passed = report.passed

    def _import_failure(self, error: BaseException) -> Tested:
        # pytest wraps the exception in one of its own.
        while type(error).__module__.startswith("_pytest") and error.__cause__:
            error = error.__cause__
        return replace(self._failure(error), is_import_failure=True)

    def _failure(self, error: BaseException) -> Tested:
        frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        test_lines = [line for code, line in frames if code.co_filename == str(self._test_file)]
        is_import_failure = isinstance(error, SyntaxError | ImportError) or any(
            code.co_name == "<module>" and code.co_filename in self._student_files
            for code, _ in frames
        )
        failure = self._missing_name(error) or describe(error, self._student_files)
        callers = tuple((self._student_files[file], line) for file, line in failure.callers)
        failure = replace(failure, file=self._student_files.get(failure.file, ""), callers=callers)
        return Tested("", "failed", failure, (test_lines or [0])[-1] or 0, is_import_failure)

    def _missing_name(self, error: BaseException) -> Failure | None:
        if isinstance(error, NoAnswer):
            return error.failure
        if isinstance(error, pytest.FixtureLookupError):
            message = clip(f"it asks for an unknown fixture `{error.argname}`")
            return Failure("raised", "FixtureLookupError", "LookupError", message)
        if not (isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)):
            return None
        is_students = vars(error.obj).get("__file__", "") in self._student_files
        return Failure("undefined", message=clip(str(error.name))) if is_students else None


def _described(id: str, item: pytest.Function) -> CollectedCase:
    return CollectedCase(clip(id), clip(title_of(item)), decorators_of(item.function))
