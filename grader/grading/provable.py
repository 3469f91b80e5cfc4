"""Find out, on the solution, what an imported suite needs and which of its tests can be proved.

A test can be proved if the isolated run gives it pytest's verdict, on the solution and on wrong
variants of it. No student's work has a say in that.
"""

import ast
import math
from collections.abc import Iterator
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from grader.errors import UserError
from grader.grading.cases import Case
from grader.grading.course_code import functions_in
from grader.grading.faults import Fault
from grader.grading.isolated.suite import Suite
from grader.grading.plain_run import PlainOutcome, PlainRun
from grader.grading.reference import Reference
from grader.grading.requirements import pytest_plugins
from grader.grading.two_runs import run_isolated
from grader.model.course import Assignment
from grader.sandbox.session import Session
from grader.source.edits import mutations

# How many processes the tests may have running, if they start any.
_PROCESSES = 16
# A student's case may take this many times as long as the solution's slowest.
_TIME_ROOM = 5
_WRONG_VARIANTS = 8
# A wrong variant is taken to be endless after this, and ten times the solution's slowest case.
_VARIANT_SECONDS = 0.1


def settle_untried_tests(reference: Reference) -> None:
    """Do for this run what an import does, if assignment.yaml leaves any test's `proved` unsaid."""
    assignment = reference.assignment
    if all(exercise.proved is not None for exercise in assignment.config.exercises):
        return
    slowest = fit_to_solution(reference).slowest
    unprovable = {fault.test for fault in unprovable_tests(reference, slowest)}
    exercises = tuple(
        replace(exercise, proved=exercise.test not in unprovable)
        if exercise.proved is None
        else exercise
        for exercise in assignment.config.exercises
    )
    assignment.adjust(exercises=exercises)


def fit_to_solution(reference: Reference) -> PlainOutcome:
    """Give the assignment the plugins, processes and time that the solution's plain run needs.

    Return that run's outcome.
    """
    assignment = reference.assignment
    run = PlainRun(
        reference.launcher, assignment, reference.hidden_file, reference.code(reference.sources)
    )
    best = run.run()

    def adopt_unless_worse(*, if_equal: bool, **settings: object) -> None:
        nonlocal best
        before = {name: getattr(assignment.config, name) for name in settings}
        assignment.adjust(**settings)
        outcome = run.run()
        if _merit(outcome) > _merit(best) or (if_equal and _merit(outcome) == _merit(best)):
            best = outcome
        else:
            assignment.adjust(**before)

    config = assignment.config
    if not (_is_clean(best) or config.limits.processes):
        adopt_unless_worse(if_equal=False, limits=replace(config.limits, processes=_PROCESSES))
    if not (_is_clean(best) or config.plugins):
        adopt_unless_worse(if_equal=False, plugins=tuple(sorted(pytest_plugins())))
        for unneeded in assignment.config.plugins:
            others = tuple(name for name in assignment.config.plugins if name != unneeded)
            adopt_unless_worse(if_equal=True, plugins=others)
    assignment.allow_seconds(seconds_for(best))
    return best


def seconds_for(solution: PlainOutcome) -> int:
    """Return the `seconds` under `limits` that this run calls for. A case gets twice as many."""
    return math.ceil(_TIME_ROOM * solution.slowest / 2)


def unprovable_tests(reference: Reference, slowest: float) -> list[Fault]:
    """Return each test that the isolated run cannot confirm, with the reason.

    `slowest` is the time of the solution's longest case in the plain run.
    """
    tests = [exercise.test for exercise in reference.assignment.config.exercises]
    try:
        suite, faults = reference.try_out(reference.hidden_file, reference.course.seed)
    except UserError as error:
        reason = f"the isolated run cannot import the tests: {error.problem}"
        return [Fault(test, "", reason) for test in tests]
    found = {
        fault.test: replace_fields(
            fault, reason=fault.reason.removeprefix("fails on the reference: ")
        )
        for fault in faults
    }
    for test in set(tests) - {case.test for case in suite.rehearsal.cases}:
        found[test] = Fault(test, "", "the isolated run skips it")
    # The solution goes first, for tests that passed only on what an unprovable one left behind.
    for sources in (reference.sources, *_wrong_variants(reference)):
        cases = [case for case in suite.rehearsal.cases if case.test not in found]
        for test, reason in _disagreements(reference, suite, cases, sources, slowest):
            found[test] = Fault(test, "", reason)
    return [found[test] for test in tests if test in found]


def _disagreements(
    reference: Reference, suite: Suite, cases: list[Case], sources: dict[str, str], slowest: float
) -> Iterator[tuple[str, str]]:
    """Yield each test on which the two runs of some code differ, and how."""
    assignment, code = reference.assignment, reference.code(sources)
    hurried = Assignment(assignment.name, assignment.folder)
    limits = replace(assignment.config.limits, seconds=_VARIANT_SECONDS + _TIME_ROOM * slowest)
    hurried.adjust(plugins=assignment.config.plugins, limits=limits)
    run = PlainRun(
        reference.launcher, hurried, reference.hidden_file, code, stops_at_an_accident=True
    )
    plain = run.run([case.id for case in cases])
    if plain.accidents or any(tested.is_import_failure for tested in plain.verdicts.values()):
        return  # the runs differ there by design, as they would for a student
    with Session(reference.launcher, assignment.config, code) as session:
        objections = run_isolated(suite, session, cases)
        suite.live.disconnect()
    for case in cases:
        if case.id in objections and plain.passed(case.id):
            yield case.test, objections[case.id]
        elif case.id not in objections and not plain.passed(case.id):
            yield case.test, "the isolated run passes a wrong variant of the solution"


def _is_clean(outcome: PlainOutcome) -> bool:
    """Tell whether pytest passed every case, and knew every mark."""
    collected = outcome.collected
    is_understood = collected and not (collected.obstacle or collected.unknown_marks)
    return bool(is_understood) and all(map(outcome.passed, outcome.verdicts))


def _merit(outcome: PlainOutcome) -> tuple[int, int]:
    unknown_marks = outcome.collected.unknown_marks if outcome.collected else []
    return sum(map(outcome.passed, outcome.verdicts)), -len(unknown_marks)


def _wrong_variants(reference: Reference) -> Iterator[dict[str, str]]:
    """Yield the solution's sources with one slip in them, for a few slips from all over it."""
    trees = {
        name[:-3]: ast.parse(reference.sources[name[:-3]])
        for name in reference.assignment.filenames
    }
    slips = [
        (key, edit)
        for key, tree in trees.items()
        for function in functions_in(tree).values()
        for edit in mutations(function)
    ]
    for key, edit in slips[:: len(slips) // _WRONG_VARIANTS + 1]:
        with edit.applied():
            text = ast.unparse(trees[key])
        yield reference.sources | {key: text}
