"""Collect a file of checks once with pytest, then run its cases for any number of students."""

import inspect
import os
import sys
import traceback
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import pytest
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

from grader.errors import UserError
from grader.grading.course_code import without_bytecode
from grader.grading.fixtures import Answerer, Fixtures
from grader.model.course import Assignment
from grader.protocol.messages import Call

T = TypeVar("T", str, float)

# Nobody reads pytest's own report, so what builds it is left out.
_UNUSED_PLUGINS = (
    *("cacheprovider", "debugging", "doctest", "faulthandler", "junitxml", "legacypath"),
    *("logging", "pastebin", "setuponly", "setupplan", "stepwise", "terminalprogress"),
    *("threadexception", "unraisableexception", "warnings", "capture"),
)


@dataclass(eq=False)
class Case:
    """One pytest item: a check, or one of its parametrised cases."""

    item: pytest.Function
    feature: str
    # The calls that it makes when every answer is right.
    plan: list[Call] = field(default_factory=list)
    # Why the reference does not pass it, if it does not.
    fault: str = ""


@dataclass(frozen=True)
class Check:
    title: str
    hint: str
    weight: float
    cases: list[Case]


class Suite:
    def __init__(self, file: Path, assignment: Assignment, fixtures: Fixtures) -> None:
        self._file = file
        self._fixtures = fixtures
        self._errors: list[BaseException] = []
        self.checks: dict[str, list[Check]] = {name: [] for name in assignment.exercises}
        by_function: dict[tuple[object, ...], Check] = {}
        for item in self._collect():
            exercise = self._exercise_of(item)
            key = item.parent, item.originalname, exercise, self._mark(item, "weight", 1.0)
            if key not in by_function:
                by_function[key] = self._new_check(item)
                self.checks[exercise].append(by_function[key])
            by_function[key].cases.append(Case(item, self._mark(item, "feature", "")))

    def cases(self, exercise: str) -> list[Case]:
        return [case for check in self.checks[exercise] for case in check.cases]

    def faults(self) -> list[str]:
        return [case.fault for name in self.checks for case in self.cases(name) if case.fault]

    def run(self, case: Case, answer: Answerer) -> BaseException | None:
        """What made the case fail or skip, if anything did."""
        self._fixtures.answer = answer
        self._errors = []
        # Naming the module as "next" keeps its fixtures alive from one student to another.
        module: Any = case.item.getparent(pytest.Module)
        with warnings.catch_warnings(action="ignore"):
            try:
                runtestprotocol(case.item, log=False, nextitem=module)
            except pytest.exit.Exception:
                raise self._misuse(case.item, "it calls pytest.exit", "Use an assertion.") from None
        return self._errors[0] if self._errors else None

    def describe(self, case: Case, error: BaseException) -> str:
        """For the instructor: it may quote hidden code and input."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._file)]
        place = f"{self._file.name}, line {lines[-1]}" if lines else self._file.name
        if isinstance(error, pytest.FixtureLookupError):
            return f"{place}: {case.item.name} asks for an unknown fixture `{error.argname}`"
        return f"{place}: {case.item.name} fails on the reference: {type(error).__name__}: {error}"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Note the exception and format nothing: a traceback costs more than the check."""
        # unittest's test cases leave their failures on the item, rather than raising them.
        failures = [call.excinfo, *vars(item).pop("_excinfo", ())]
        errors = [failure.value for failure in failures if failure]
        self._errors += errors
        verdict: Any = "failed" if errors else "passed"
        phase: Any = call.when
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, verdict, None, phase)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            raise UserError(
                f"\n{report.longreprtext}", "Mend the file so that it imports.", self._file
            )

    def _collect(self) -> list[pytest.Function]:
        if not self._file.is_file():
            raise UserError("there is no such file", "Write the checks there.", self._file)
        folder = str(self._file.parent)
        arguments = [
            *(str(self._file), "--rootdir", folder, "--confcutdir", folder, "-c", os.devnull),
            *("--import-mode=importlib", "--assert=plain", "--tb=short", "--strict-markers"),
            *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
        ]
        with pytest.MonkeyPatch.context() as patch, without_bytecode():
            # The user's own pytest settings must not change a grade.
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            patch.delenv("PYTEST_ADDOPTS", raising=False)
            patch.delenv("PYTEST_PLUGINS", raising=False)
            config = _prepareconfig(arguments, [self._fixtures, self])
            config._do_configure()
            config.pluginmanager.unregister(name="terminalreporter")
            session = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=session)
            try:
                session.perform_collect()
            except (SystemExit, pytest.exit.Exception):
                raise UserError(
                    "it exits while it is imported", "Take that out.", self._file
                ) from None
            finally:
                self._forget_module()
        return [item for item in session.items if isinstance(item, pytest.Function)]

    def _forget_module(self) -> None:
        """pytest would reuse it for another course's file of the same name."""
        for name in [name for name in sys.modules if name.endswith(self._file.stem)]:
            if getattr(sys.modules[name], "__file__", None) == str(self._file):
                del sys.modules[name]

    def _new_check(self, item: pytest.Function) -> Check:
        docstring = inspect.cleandoc(item.function.__doc__ or "").partition("\n")[0]
        title = docstring or item.originalname.removeprefix("test_").replace("_", " ")
        weight = self._mark(item, "weight", 1.0)
        if not 0 < weight < 1e6:
            raise self._misuse(item, f"its weight is {weight!r}", "Give a positive number.")
        return Check(title, self._mark(item, "hint", ""), weight, [])

    def _exercise_of(self, item: pytest.Function) -> str:
        named = (
            name for name in self.checks if f"{item.originalname}_".startswith(f"test_{name}_")
        )
        exercise = self._mark(item, "exercise", max(named, key=len, default=""))
        if exercise not in self.checks:
            remedy = 'Name it test_<exercise>_..., or mark it @pytest.mark.exercise("<exercise>").'
            raise self._misuse(item, "it belongs to no exercise of assignment.yaml", remedy)
        return exercise

    def _misuse(self, item: pytest.Function, problem: str, remedy: str) -> UserError:
        line = item.function.__code__.co_firstlineno
        return UserError(f"{item.originalname}: {problem}", remedy, self._file, f"line {line}")

    def _mark(self, item: pytest.Function, name: str, default: T) -> T:
        mark = item.get_closest_marker(name)
        kinds, example = ((str,), '"text"') if isinstance(default, str) else ((int, float), "2")
        if mark and (mark.kwargs or len(mark.args) != 1 or not isinstance(mark.args[0], kinds)):
            raise self._misuse(item, f"its `{name}` mark is malformed", f"Write {name}({example}).")
        value: T = mark.args[0] if mark else default
        return value
