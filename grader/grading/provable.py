"""Find out, on the solution, what an imported suite needs and which of its tests can be proved.

A test can be proved if the solution passes it in the isolated run, and if that run fails each wrong
variant of the solution that pytest fails. No student's work has a say in that.
"""

import ast
import copy
import math
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from grader.errors import UserError
from grader.grading.cases import Case, CaseResult
from grader.grading.course_code import functions_in
from grader.grading.faults import Fault, limit_exceeded
from grader.grading.isolated.rehearsing import reason_for
from grader.grading.isolated.suite import Suite
from grader.grading.plain_run import PlainOutcome, PlainRun
from grader.grading.reference import Reference
from grader.grading.requirements import pytest_plugins
from grader.grading.two_runs import run_isolated
from grader.progress import counted
from grader.protocol.case_ids import function_of
from grader.sandbox.session import Code, Session
from grader.source.edits import mutations

# How many processes the tests may have running, if they start any.
_PROCESSES = 16
# A student's case may take this many times as long as the solution's slowest.
_TIME_ROOM = 5
_WRONG_VARIANTS = 8
# A wrong variant is taken to be endless after this, and five times the solution's slowest case.
_VARIANT_SECONDS = 0.1
# Half of the last digit to which marks are rounded.
_SCORE_STEP = 0.005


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
    """Give the assignment the plugins, processes, time and so on that its solution needs.

    Return that run's outcome.
    """
    assignment = reference.assignment
    tests, code = reference.hidden_file, reference.code(reference.sources)
    run = PlainRun(reference.launcher, assignment, tests, code, tests_need_for_processes=True)
    best = run.run()

    def adopt_unless_worse(*, if_equal: bool, **settings: object) -> None:
        nonlocal best
        before = {name: getattr(assignment.config, name) for name in settings}
        assignment.adjust(**settings)
        # A skipped test is usually meant to be, so it alone is tried before the whole suite.
        skipped = [] if if_equal else _only_skipped(best)
        is_no_help = skipped and not any(map(run.run(skipped).passed, skipped))
        outcome = best if is_no_help else run.run()
        if _merit(outcome) > _merit(best) or (if_equal and _merit(outcome) == _merit(best)):
            best = outcome
        else:
            assignment.adjust(**before)

    config = assignment.config
    if not (_needs_no_setting(best) or config.limits.processes):
        # A test that was refused a process may go on to fail for a reason that is worth knowing.
        limits = replace(config.limits, processes=_PROCESSES)
        adopt_unless_worse(if_equal=_has_raised(best, "PermissionError"), limits=limits)
    if not (_needs_no_setting(best) or config.buffer_output):
        adopt_unless_worse(if_equal=_has_raised(best, "attribute 'getvalue'"), buffer_output=True)
    folder = posixpath.commonpath(map(posixpath.dirname, assignment.test_files))
    if folder and not (_needs_no_setting(best) or config.run_in):
        adopt_unless_worse(if_equal=False, run_in=folder)
    if not (_needs_no_setting(best) or config.plugins):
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
        suite, faults = reference.rehearse_file(reference.hidden_file, reference.course.seed)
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
        reason = "the isolated run skips it"
        if obstacle := suite.checks.broken_files.get(suite.checks.file.file_of(test)):
            reason = f"the isolated run cannot import its file: {reason_for(CaseResult(obstacle))}"
        found[test] = Fault(test, "", reason)
    # The solution goes first, for tests that passed only on what an unprovable one left behind.
    cases = [case for case in suite.rehearsal.cases if case.test not in found]
    for id, reason in _objections(
        reference, suite, cases, reference.code(reference.sources)
    ).items():
        found[function_of(id)] = Fault(function_of(id), "", reason)
    for variant in counted("proving on wrong variant", slipped_variants(reference)):
        cases = [case for case in suite.rehearsal.cases if case.test not in found]
        for test in _blind_tests(reference, suite, cases, variant, slowest):
            found[test] = Fault(test, "", "the isolated run passes work that pytest fails")
    return [found[test] for test in tests if test in found]


def run_on_variant(
    reference: Reference, code: Code, case_ids: list[str], slowest: float
) -> PlainOutcome:
    """Run cases on a wrong variant, and give up soon if it seems to be endless."""
    assignment = reference.assignment
    hurried = copy.copy(assignment)
    limits = replace(assignment.config.limits, seconds=_VARIANT_SECONDS + _TIME_ROOM * slowest)
    hurried.adjust(limits=limits)
    run = PlainRun(
        reference.launcher, hurried, reference.hidden_file, code, stops_at_an_accident=True
    )
    return run.run(case_ids)


def _blind_tests(
    reference: Reference, suite: Suite, cases: list[Case], variant: Code, slowest: float
) -> set[str]:
    """Return the tests that a wrong variant fails under pytest, but passes in the isolated run.

    A difference the other way round is left alone, since it only makes a mark wait for a person.
    """
    plain = run_on_variant(reference, variant, [case.id for case in cases], slowest)
    failed = [case for case in cases if not plain.passed(case.id)]
    # Salvage and the limits make the runs differ by design.
    is_unfinished = plain.accidents or any(
        tested.is_import_failure for tested in plain.verdicts.values()
    )
    if is_unfinished or not failed:
        return set()
    # A part mark is matched if the isolated run does not reach a score that is just above it.
    just_above = {id: score + _SCORE_STEP for id, score in plain.scores.items()}
    objections = _objections(reference, suite, cases, variant, just_above)
    return {case.test for case in failed if case.id not in objections}


def _objections(
    reference: Reference,
    suite: Suite,
    cases: list[Case],
    code: Code,
    claimed: Mapping[str, float] | None = None,
) -> dict[str, str]:
    with Session(reference.launcher, reference.assignment.config, code) as session:
        objections = run_isolated(suite, session, cases, claimed)
        suite.live.disconnect()
    return objections


def _needs_no_setting(outcome: PlainOutcome) -> bool:
    """Tell whether pytest knew every mark, and each case passed or only needs a higher limit."""
    return _is_understood(outcome) and all(
        outcome.passed(id) or limit_exceeded(tested.failure)
        for id, tested in outcome.verdicts.items()
    )


def _is_understood(outcome: PlainOutcome) -> bool:
    collected = outcome.collected
    return bool(
        collected and not (collected.obstacle or collected.broken_files or collected.unknown_marks)
    )


def _only_skipped(outcome: PlainOutcome) -> list[str]:
    """Return the cases that pytest skipped, or none if anything else is amiss."""
    verdicts = {id: tested.verdict for id, tested in outcome.verdicts.items()}
    if "failed" in verdicts.values() or not _is_understood(outcome):
        return []
    return [id for id, verdict in verdicts.items() if verdict == "skipped"]


def _has_raised(outcome: PlainOutcome, text: str) -> bool:
    """Tell whether any case failed with an exception whose class or message has this text."""
    failures = (tested.failure for tested in outcome.verdicts.values())
    return any(failure and text in f"{failure.builtin}: {failure.message}" for failure in failures)


def _merit(outcome: PlainOutcome) -> tuple[int, int]:
    unknown_marks = outcome.collected.unknown_marks if outcome.collected else []
    return sum(map(outcome.passed, outcome.verdicts)), -len(unknown_marks)


def slipped_variants(reference: Reference) -> Iterator[Code]:
    """Yield the solution with one slip in it, for a few slips from all over it."""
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
        yield reference.code(reference.sources | {key: text})
