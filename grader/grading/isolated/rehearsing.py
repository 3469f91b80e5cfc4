"""Take the reference through a file of checks, to learn what each does and that each is sound."""

from collections.abc import Collection
from unittest import SkipTest

import pytest
from msgspec.structs import replace

from grader.errors import UserError
from grader.grading.cases import Case, CaseResult
from grader.grading.comparison.conventions import Conventions
from grader.grading.comparison.order import shows_an_order
from grader.grading.comparison.steps import settle_effects
from grader.grading.comparison.zeros import tiny_answers_are_zero
from grader.grading.faults import Fault, describe_failure
from grader.grading.isolated.guard import CannotCross
from grader.grading.isolated.module_state import fingerprint
from grader.grading.isolated.own_marks import Shortfall
from grader.grading.isolated.planned_run import calls_are_independent_of_answers
from grader.grading.isolated.reading_cases import read_case
from grader.grading.isolated.suite import Suite
from grader.grading.transcript import Transcript
from grader.progress import counted
from grader.protocol import codec
from grader.protocol.calling import NoAnswer
from grader.protocol.messages import Call, Reply
from grader.sandbox import usage
from grader.sandbox.check_run import CheckRun
from grader.sandbox.session import Budget, Session

_MAX_OPERATIONS = 1_000_000
# Each is a round trip, so to prove a test that makes more would cost seconds for every student.
_MAX_CALLBACKS_TO_PROVE = 5_000
# Beyond this a case runs live, where the time that copying takes is not charged to the student.
_MAX_PLANNED_BYTES = 2 << 20
_SWITCHING_OFF = (pytest.skip.Exception, pytest.xfail.Exception, SkipTest)


def rehearse(suite: Suite, session: Session, without: Collection[str] = ()) -> list[Fault]:
    """Fill in `suite.rehearsal` from the reference in `session`. Return the cases that it fails.

    The tests in `without` are left out.
    """
    checks, rehearsal = suite.checks, suite.rehearsal
    cases = [case for case in _list_cases(suite, session) if case.test not in without]
    # A file that imports the student's module is taken to keep state, without looking.
    before = None if checks.imports_student else fingerprint(checks.modules)
    budgets = {case.exercise: _budget(suite) for case in cases}
    faults: list[Fault] = []
    for case in counted("the solution on check", cases):
        result = _record(suite, case, session, budgets[case.exercise])
        if not _is_switched_off(suite, case, result):
            rehearsal.cases.append(case)
            faults += filter(None, [_fault_in(suite, case, result)])
    for budget in budgets.values():  # an exercise gets twice the time of one call
        usage.note("seconds", budget.per_call - budget.seconds / 2)
    rehearsal.is_complete = True
    rehearsal.has_state = (
        before is None
        or checks.pytest_session.has_wide_fixtures
        or before != fingerprint(checks.modules)
    )
    _settle_effects(suite)
    _settle_plans(suite)
    suite.live.disconnect()
    rehearsal.conventions = _conventions_shown(suite, session)
    checks.surroundings.guard.is_learning = False
    return faults


def _conventions_shown(suite: Suite, session: Session) -> Conventions:
    assignment = suite.checks.assignment
    steps = (step for case in suite.rehearsal.cases for step in case.steps)

    def ask(call: Call) -> Reply:
        return session.ask([call], Budget.of(assignment.config))[0]

    plainly_ordered = frozenset(
        name
        for name in assignment.checked
        if assignment.order(name) == "inferred" and _shows_an_order(suite.cases(name))
    )
    return replace(
        suite.answer_rules.conventions,
        plainly_ordered=plainly_ordered,
        tiny_answers_are_zero=tiny_answers_are_zero(steps, ask),
    )


def _list_cases(suite: Suite, session: Session) -> list[Case]:
    checks = suite.checks
    if obstacle := suite.live.connect(session):
        assert obstacle.error
        line = checks.line_that_raised(obstacle.error)
        place = f"line {line}" if line else ""
        exits = isinstance(obstacle.error, SystemExit | pytest.exit.Exception)
        problem = "it exits while it is imported" if exits else reason_for(obstacle)
        raise UserError(problem, "Mend the file so that it imports.", checks.file.path, place)
    cases, problems = [], []
    for id, item in checks.items.items():
        try:
            cases.append(read_case(checks.assignment, checks.file.path, id, item))
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError("\n".join(dict.fromkeys(problems)))
    return [case for case in cases if case]


def _budget(suite: Suite) -> Budget:
    """Return the budget for rehearsing all the cases of one exercise.

    An imported test that needs more than the usual operations is left to the plain run.
    """
    assignment = suite.checks.assignment
    budget = Budget.of(assignment.config)
    if not assignment.rules.has_plain_run:
        budget.operations = budget.callbacks = _MAX_OPERATIONS
    elif all(exercise.proved is None for exercise in assignment.config.exercises):
        budget.callbacks = _MAX_CALLBACKS_TO_PROVE
    return budget


def _record(suite: Suite, case: Case, session: Session, budget: Budget) -> CaseResult:
    """Run a case on the reference, and note in the case what it did."""
    surroundings, rehearsal = suite.checks.surroundings, suite.rehearsal
    transcript = Transcript(surroundings.folder)
    callbacks, readings = budget.callbacks, surroundings.clock.readings
    result = suite.live.run(case, session, budget, transcript)
    case.callbacks = callbacks - budget.callbacks
    run, comparison = result.run, suite.checks.fixtures.comparison
    if result.error or not (run and comparison):
        return result
    case.steps, case.lines = comparison.steps, transcript.lines
    case.uses, case.operations = frozenset(run.uses), run.operations
    rehearsal.slowest = max(rehearsal.slowest, run.slowest)
    rehearsal.changes |= run.changed
    procedures = rehearsal.interface.procedures
    case.is_plain = (
        len(case.lines) == run.operations
        and readings == surroundings.clock.readings
        and not (run.lends or run.is_among_changes)
        and all(line.is_plain and line.call.function not in procedures for line in case.lines)
    )
    called = {line.call.function for line in case.lines}
    values = (data for line in case.lines for data in (*line.call.arguments, line.reply.value))
    is_small = max(map(len, values), default=0) <= _MAX_PLANNED_BYTES
    if case.is_plain and is_small and len(_names_used(run)) == len(called) and not run.changed:
        case.plan = [line.call for line in case.lines]
    return result


def _names_used(run: CheckRun) -> set[str]:
    """Return the names that a check looked up in the student's modules, as `module:name`."""
    return {use for use in run.uses if ":" in use}


def _is_switched_off(suite: Suite, case: Case, result: CaseResult) -> bool:
    item = suite.checks.items.get(case.id)
    is_expected_to_fail = item and item.get_closest_marker("xfail")
    return isinstance(result.error, _SWITCHING_OFF) or bool(result.error and is_expected_to_fail)


def _fault_in(suite: Suite, case: Case, result: CaseResult) -> Fault | None:
    """Return why a case is unsound: the reference fails it, or nothing could."""
    checks, file = suite.checks, suite.checks.file.file_of(case.id)
    if result.error:
        reason = f"fails on the reference: {reason_for(result)}"
        line = checks.line_that_raised(result.error, case.id)
        return Fault(case.test, f"{file}, line {line}" if line else file, reason, result.failure)
    assert result.run and checks.fixtures.comparison
    # A check that imports the student's module may have got its answer at that time.
    if not (case.operations or _names_used(result.run) or checks.imports_student):
        return Fault(case.test, file, "never calls the student's code, so it cannot fail")
    if checks.fixtures.comparison.answers.unexamined and all(
        step.value and type(codec.decode(step.value)) is codec.Opaque for step in case.steps
    ):
        reason = "gets an object from `agrees` and asks it nothing, so any object would pass"
        return Fault(case.test, file, reason)
    return None


def _settle_effects(suite: Suite) -> None:
    for exercise in suite.checks.assignment.checked:
        runs = [case.steps for case in suite.cases(exercise)]
        rule = suite.answer_rules.effects(exercise)
        settle_effects(runs, suite.rehearsal.interface.procedures, rule)
    for case in suite.rehearsal.cases:
        if any(step.effects for step in case.steps):
            case.is_plain, case.plan = False, []


def _settle_plans(suite: Suite) -> None:
    """Keep a case's plan only if a second rehearsal makes the same calls, whatever the answers."""
    # The grader cannot tell when a check reads the clock through `datetime`.
    may_plan = not (suite.rehearsal.has_state or "datetime" in suite.checks.file.imported_packages)
    for case in suite.rehearsal.cases:
        if case.plan and not (may_plan and calls_are_independent_of_answers(suite.checks, case)):
            case.plan = []


def _shows_an_order(cases: list[Case]) -> bool:
    steps = (step for case in cases for step in case.steps if step.value)
    return shows_an_order((step.call.values(), codec.decode(step.value)) for step in steps)


def reason_for(result: CaseResult) -> str:
    """Tell an instructor why a case failed in the isolated run. It may quote hidden code."""
    error, failure = result.error, result.failure
    if isinstance(error, CannotCross | Shortfall):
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
