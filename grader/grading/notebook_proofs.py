"""Settle, on the solution, which of an imported notebook's tests the isolated run can confirm.

The rule is that of provable.py. The import stores the outcome. Once the source notebook has been
edited, it is worked out again for each run until `statgrade stubs` stores it.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import yaml
from msgspec import structs

from grader.files import write_files
from grader.grading.cases import Case
from grader.grading.faults import UnsoundChecks
from grader.grading.isolated.suite import Suite
from grader.grading.notebook_run import NotebookRun
from grader.grading.notebook_session import open_session
from grader.grading.notebook_tests import tests_in
from grader.grading.plain_suite import PlainSuite
from grader.grading.reference import Reference
from grader.grading.two_runs import run_isolated
from grader.model.config import Settings
from grader.model.course import Assignment
from grader.model.settings import read_settings
from grader.progress import counted
from grader.protocol.case_ids import function_of
from grader.sandbox.session import Code
from grader.source.edits import mutations
from grader.source.notebook_text import CodeCell, parts_of

# A wrong variant's cell may take this many times as long as the solution's slowest.
_TIME_ROOM = 5
_WRONG_VARIANTS = 4
# A wrong variant's cell is taken to be endless after this, and five times the solution's slowest.
_VARIANT_SECONDS = 0.5
# Half of the last digit to which marks are rounded.
_SCORE_STEP = 0.005


class Proofs(Settings, frozen=True):
    """The contents of `reference/proved/NAME.yaml`."""

    format: Literal[1]
    # The fingerprint of the source notebook for which this was worked out.
    source: str
    # Why the isolated run cannot confirm each test that it cannot, by the name of its check.
    unproved: dict[str, str]


def suites_of_notebook(reference: Reference) -> tuple[PlainSuite, Suite]:
    """Return the hidden tests for the plain run, and those of them that the isolated run confirms.

    Raises UnsoundChecks unless the solution passes them.
    """
    assignment, file = reference.assignment, reference.hidden_file
    stored = reference.course.proofs(assignment.name)
    proofs = read_settings(stored, Proofs) if stored.exists() else None
    if not proofs or proofs.source != assignment.config.source:
        proofs = settle_proofs(reference)
    suite, _ = _isolated_suite(reference, proofs.unproved)
    proved = {case.id for case in suite.rehearsal.cases}
    unproved = [test for test in tests_in(file) if test.id and test.id not in proved]
    plain_suite = reference.plain_suite(file, frozenset(test.id for test in unproved))
    watched = {test.question for test in unproved}
    exercises = tuple(
        exercise
        if exercise.written
        else structs.replace(exercise, proved=exercise.name not in watched)
        for exercise in assignment.config.exercises
    )
    assignment.adjust(exercises=exercises)
    return plain_suite, suite


def store_proofs(reference: Reference) -> None:
    """Settle which tests are proved, and write that down for every later run."""
    file = reference.course.proofs(reference.assignment.name)
    text = yaml.safe_dump(structs.asdict(settle_proofs(reference)), sort_keys=False, width=100)
    write_files(file.parent, {file.name: text.encode()})


def settle_proofs(reference: Reference) -> Proofs:
    """Try the isolated run on the solution, and on wrong variants of it."""
    slowest = reference.plain_suite(reference.hidden_file).slowest
    suite, unproved = _isolated_suite(reference, {})
    compared = {test.name for test in tests_in(reference.hidden_file) if test.is_compared}

    def candidates() -> list[Case]:
        return [case for case in suite.rehearsal.cases if case.test not in {*unproved, *compared}]

    # Some passed only on what an unprovable one left behind.
    solution = reference.code(reference.sources)
    with open_session(reference.launcher, reference.assignment.config, solution) as session:
        objections = run_isolated(suite, session, candidates())
        suite.live.disconnect()
    unproved |= {function_of(id): reason for id, reason in objections.items()}
    for variant in counted("proving on wrong variant", wrong_variants(reference)):
        blind = _blind_tests(reference, suite, candidates(), variant, slowest)
        unproved |= dict.fromkeys(blind, "the isolated run passes work that fails in the notebook")
    return Proofs(1, reference.assignment.config.source, unproved)


def _isolated_suite(reference: Reference, unproved: dict[str, str]) -> tuple[Suite, dict[str, str]]:
    """Rehearse the other hidden checks. Return them with all that are unproved, and the reasons."""
    file = reference.hidden_file
    suite, faults = reference.rehearse_file(file, reference.course.seed, without=unproved)
    compared = {test.name for test in tests_in(file) if test.is_compared}
    # Only the isolated run can mark these.
    if unsound := [fault for fault in faults if fault.test in compared]:
        raise UnsoundChecks(unsound)
    reasons = {
        fault.test: fault.reason.removeprefix("fails on the reference: ") for fault in faults
    }
    return suite, unproved | reasons


def _blind_tests(
    reference: Reference, suite: Suite, cases: list[Case], variant: Code, slowest: float
) -> list[str]:
    """Return the tests that a wrong variant fails in the notebook, but passes in isolation."""
    assignment = reference.assignment
    hurried = Assignment(assignment.name, assignment.folder)
    seconds = _VARIANT_SECONDS + _TIME_ROOM * slowest
    hurried.adjust(limits=structs.replace(assignment.config.limits, seconds=seconds))
    run = NotebookRun(
        reference.launcher, hurried, reference.hidden_file, variant, stops_at_an_accident=True
    )
    plain = run.run([case.id for case in cases])
    failed = [case for case in cases if not plain.passed(case.id)]
    # The limits make the runs differ by design.
    causes = {failure.cause for failure in plain.failed_cells.values()}
    if plain.accidents or causes - {"raised"} or not failed:
        return []
    # A part mark is matched if the isolated run does not reach a score that is just above it.
    just_above = {id: score + _SCORE_STEP for id, score in plain.scores.items()}
    with open_session(reference.launcher, assignment.config, replace(variant)) as session:
        objections = run_isolated(suite, session, cases, just_above)
        suite.live.disconnect()
    return [case.test for case in failed if case.id not in objections]


def wrong_variants(reference: Reference) -> Iterator[Code]:
    """Yield the solution with slips in it: each variant has one in every few of its answers.

    A whole notebook is run for each, so a variant of one slip would try too few of its questions.
    """
    name, source = reference.assignment.name, reference.sources[reference.assignment.name]
    handed_out = set(reference.assignment.stub.read_text("utf-8-sig").split("\n"))
    lines = source.split("\n")
    cells = (part for part in parts_of(source) if isinstance(part, CodeCell))
    as_typed = {line for cell in cells if cell.has_magic for line in cell.lines}
    # Each statement of an answer, with its first and last line and the slips that it can have.
    answers = []
    for node in reference.trees[name].body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        last = node.end_lineno or first
        is_own = not handed_out.issuperset(lines[first - 1 : last]) and first not in as_typed
        shares_a_line = node.col_offset or lines[last - 1][node.end_col_offset :].strip()[:1] == ";"
        holder = ast.FunctionDef("_", ast.arguments([], [], None, [], [], None, []), [node], [])
        if is_own and not shares_a_line and (slips := mutations(holder)):
            answers.append((holder, first, last, slips))
    for number in range(_WRONG_VARIANTS if answers else 0):
        changed = list(lines)
        chosen = answers[number % len(answers) :: _WRONG_VARIANTS]
        for holder, first, last, slips in reversed(chosen):
            with slips[number * len(slips) // _WRONG_VARIANTS].applied():
                changed[first - 1 : last] = [ast.unparse(holder.body[0])]
        yield reference.code(reference.sources | {name: "\n".join(changed)})
