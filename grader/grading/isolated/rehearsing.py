"""Take the reference through a file of checks, to learn what each does and that each is sound."""

from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any
from unittest import SkipTest

import numpy as np
import pytest

from grader.errors import UserError
from grader.grading.cases import Case, CaseReader
from grader.grading.comparison.order import shows_an_order
from grader.grading.comparison.steps import settle_effects
from grader.grading.isolated.guard import CannotCross
from grader.grading.isolated.suite import CaseResult, Suite
from grader.grading.isolated.surroundings import CLOCKS
from grader.grading.transcript import Transcript
from grader.protocol import codec
from grader.protocol.calling import NoAnswer
from grader.protocol.messages import Failure
from grader.sandbox.session import Budget, Session

_MAX_OPERATIONS = 1_000_000
# A check that uses one of these looks at more than the reply, so its calls are never made ahead.
_LOOKING_AROUND = CLOCKS | {"datetime", "exists", "listdir", "iterdir", "glob", "isfile"}
_ADVICE = {
    "time": "raise `limits: {seconds: ...}`",
    "total time": "raise `limits: {seconds: ...}`",
    "size": "raise `limits: {answer_mb: ...}`, if it does not hold itself",
    "disk": "raise `limits: {disk_mb: ...}`",
}


@dataclass(frozen=True)
class Fault:
    """A case that the reference does not pass. It may quote hidden code."""

    test: str
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.test} {self.reason}"


class Rehearser:
    def __init__(self, suite: Suite, session: Session) -> None:
        self.faults: list[Fault] = []
        # Tests that skip, or are expected to fail, on the reference.
        self.switched_off: list[str] = []
        self._suite = suite
        self._session = session
        self._reader = CaseReader(suite.assignment, suite.file.path)

    def rehearse(self) -> None:
        """Fill in `suite.rehearsal`."""
        suite, rehearsal = self._suite, self._suite.rehearsal
        suite.is_rehearsing = True
        try:
            cases = self._list_cases()
            state = _state(suite.module)
            is_imported = suite.assignment.config.is_imported
            groups = {case: case.test if is_imported else case.exercise for case in cases}
            budgets = {group: self.budget() for group in groups.values()}
            rehearsal.cases = [case for case in cases if self._run(case, budgets[groups[case]])]
            rehearsal.has_state |= "scope" in suite.file.words or state != _state(suite.module)
        finally:
            suite.is_rehearsing = False
        self._settle_effects()
        if rehearsal.has_state or suite.imports_student or suite.file.words & _LOOKING_AROUND:
            for case in rehearsal.cases:
                case.plan = []
        for case in (case for case in rehearsal.cases if case.plan[1:]):
            case.plan = case.plan if suite.makes_its_calls_unanswered(case) else []
        for case in rehearsal.cases:
            case.only_compares = self._only_compares(case)
        unsaid = (name for name in suite.assignment.checked if not suite.assignment.order(name))
        rehearsal.plainly_ordered = frozenset(filter(self._shows_an_order, unsaid))

    def budget(self) -> Budget:
        budget = Budget.of(self._suite.assignment.config)
        budget.operations = budget.callbacks = _MAX_OPERATIONS
        return budget

    def _list_cases(self) -> list[Case]:
        suite = self._suite
        if obstacle := suite.prepare(self._session):
            assert obstacle.error
            place = suite.locate(obstacle.error).partition(", ")[2]
            exits = isinstance(obstacle.error, SystemExit | pytest.exit.Exception)
            problem = "it exits while it is imported" if exits else _reason(obstacle)
            raise UserError(problem, "Mend the file so that it imports.", suite.file.path, place)
        cases, problems = [], []
        for id, item in suite.items.items():
            try:
                cases.append(self._reader.read(id, item))
            except UserError as error:
                problems.append(str(error))
        if problems:
            raise UserError("\n".join(dict.fromkeys(problems)))
        return [case for case in cases if case]

    def _run(self, case: Case, budget: Budget) -> bool:
        """False for a case that its author has switched off."""
        suite = self._suite
        transcript = Transcript(suite.surroundings.folder)
        callbacks, readings = budget.callbacks, suite.surroundings.clock.readings
        result = suite.run(case, self._session, budget, transcript)
        case.callbacks = callbacks - budget.callbacks
        item, run, comparison = suite.items.get(case.id), result.run, suite.fixtures.comparison
        is_excused = isinstance(
            result.error, pytest.skip.Exception | pytest.xfail.Exception | SkipTest
        )
        if is_excused or (result.error and item and item.get_closest_marker("xfail")):
            self.switched_off.append(case.test)
            return False
        if result.error or not (run and comparison):
            place = suite.locate(result.error) if result.error else suite.file.path.name
            self.faults.append(
                Fault(case.test, place, f"fails on the reference: {_reason(result)}")
            )
            return True
        case.steps, case.lines = comparison.steps, transcript.lines
        case.uses, case.operations = frozenset(run.uses), run.operations
        suite.rehearsal.slowest = max(suite.rehearsal.slowest, run.slowest)
        suite.rehearsal.changes |= run.changed
        procedures = suite.rehearsal.interface.procedures
        case.is_plain = (
            len(case.lines) == run.operations
            and readings == suite.surroundings.clock.readings
            and not (run.lends or run.is_among_changes)
            and all(line.is_plain and line.call.function not in procedures for line in case.lines)
        )
        names = {use for use in run.uses if ":" in use}
        called = {line.call.function for line in case.lines}
        if case.is_plain and len(names) == len(called) and not run.changed:
            case.plan = [line.call for line in case.lines]
        if reason := self._cannot_fail(case, bool(names), len(comparison.unexamined)):
            self.faults.append(Fault(case.test, suite.file.path.name, reason))
        return True

    def _only_compares(self, case: Case) -> bool:
        return (
            case.test.rpartition("::")[2] in self._suite.file.tests_that_discard_answers
            and case.plan == [step.call for step in case.steps]
            and all(line.reply.is_only_a_value for line in case.lines)
        )

    def _settle_effects(self) -> None:
        suite = self._suite
        for exercise in suite.assignment.checked:
            settle_effects(
                [case.steps for case in suite.cases(exercise)],
                suite.rehearsal.interface.procedures,
                are_per_call=suite.assignment.config.format > 1,
            )
        for case in suite.rehearsal.cases:
            if any(step.effects for step in case.steps):
                case.is_plain, case.plan = False, []

    def _cannot_fail(self, case: Case, names_anything: bool, unexamined: int) -> str:
        if not (case.operations or names_anything or self._suite.imports_student):
            return "never calls the student's code, so it cannot fail"
        values = [codec.decode(step.value) for step in case.steps if step.value and unexamined]
        if (
            values
            and len(values) == len(case.steps)
            and all(type(v) is codec.Opaque for v in values)
        ):
            return "gets an object from `agrees` and asks it nothing, so any object would pass"
        return ""

    def _shows_an_order(self, exercise: str) -> bool:
        steps = (step for case in self._suite.cases(exercise) for step in case.steps)
        tables = (step for step in steps if b"pandas." in step.value)
        return shows_an_order((step.call.values(), codec.decode(step.value)) for step in tables)


def describe_failure(failure: Failure) -> str:
    """For an author: what went wrong in the reference, and where."""
    what = f"{failure.exception}: {failure.message}" if failure.exception else failure.message
    what = what or f"it was stopped ({failure.cause})"
    advice = _ADVICE.get(failure.cause) or (
        "raise `limits: {memory_mb: ...}`" if failure.builtin == "MemoryError" else ""
    )
    place = f" ({failure.file}, line {failure.line})" if failure.line else ""
    return f"{what}{place}{f'; {advice}' if advice else ''}"


def _reason(result: CaseResult) -> str:
    error, failure = result.error, result.failure
    if isinstance(error, CannotCross):
        return str(error)
    if isinstance(error, pytest.FixtureLookupError):
        return f"it asks for an unknown fixture `{error.argname}`"
    if failure and (isinstance(error, NoAnswer) or type(error).__name__ == failure.exception):
        return describe_failure(failure)
    try:
        message = str(error).strip().partition("\n")[0]
    except NoAnswer:  # it quotes an object whose check has ended
        message = ""
    after = f", after {describe_failure(failure)}" if failure else ""
    return f"{type(error).__name__}{f': {message}' if message else ''}{after}"


def _state(value: Any, depth: int = 0) -> Any:
    """Changes when a check keeps anything in its file's globals, such as an answer."""
    kind = type(value)
    if depth > 4 or (depth and kind in (ModuleType, FunctionType)):
        return id(value)
    if kind is np.ndarray and value.dtype != object:
        return hash(value.tobytes())
    if kind in (list, tuple, set):
        return [_state(each, depth + 1) for each in value]
    is_own = kind is ModuleType or (kind is type and value.__module__.startswith("test"))
    if kind is dict or is_own or kind.__module__.startswith("test"):
        members = value if kind is dict else getattr(value, "__dict__", {})
        named = (each for each in members.items() if not str(each[0]).startswith(("__", "pytest")))
        return [(key, _state(part, depth + 1)) for key, part in named]
    return value if kind in (int, float, str) and value == value else id(value)
