"""Prepare an assignment's hidden checks, and test that the reference gets full marks on them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from msgspec import structs

from grader.errors import UserError
from grader.grading.faults import describe_failure
from grader.grading.method_marks import MethodMarks
from grader.grading.notebook_proofs import suites_of_notebook
from grader.grading.plain_suite import PlainSuite
from grader.grading.prepared import Grading
from grader.grading.provable import settle_untried_tests
from grader.grading.reference import Reference
from grader.grading.stand_in import ReferenceStandIn
from grader.grading.submission import mark_checked_exercises
from grader.grading.unstated_effects import settle_unstated_effects
from grader.model.course import Assignment
from grader.sandbox.session import Code


@contextmanager
def prepare_grading(reference: Reference) -> Iterator[Grading]:
    """Yield the Grading with which every student is marked.

    Raises UserError unless the reference, marked as a student is, gets full marks.
    """
    grading = grading_with_checks_only(reference, reference.course.seed)
    reference.fix_limits()
    with closing(ReferenceStandIn(reference, grading.suite.rehearsal)) as stand_in:
        method_marks = MethodMarks(reference, grading.suite)
        grading = replace(grading, stand_in=stand_in, method_marks=method_marks)
        # Rehearsal compares no answers, so this is the first call of the functions in judges.py.
        # The guard must learn what they do, or it would refuse that when a student is marked.
        with grading.suite.checks.surroundings.guard.trusting(learns=True):
            problems = reasons_for_lost_marks(grading, reference.code(reference.sources))
        if problems:
            raise UserError(
                f"graded as a student is, the reference {problems[0]}",
                "Does it, or the check, depend on chance, the clock or an earlier run?",
                reference.course.main_solution(reference.assignment),
            )
        yield grading


def grading_with_checks_only(reference: Reference, seed: str) -> Grading:
    """Run the hidden checks on the reference, and return a Grading that marks by them alone.

    It gives no follow-through marks and no method marks; `prepare_grading` adds those.
    """
    assignment, plain_suite = reference.assignment, None
    if assignment.rules.has_plain_run:
        settle_untried_tests(reference)
        plain_suite = reference.plain_suite(reference.hidden_file)
        _withhold_secret_tests(assignment, plain_suite)
    if assignment.rules.has_notebook_run:
        plain_suite, suite = suites_of_notebook(reference)
    else:
        suite = reference.hidden_suite(seed)
    grading = Grading(assignment, assignment.rules, reference.launcher, suite, plain_suite)
    for name in assignment.checked:
        if not grading.cases(name):
            remedy = (
                "Take it out of assignment.yaml." if plain_suite else f"Add a function test_{name}."
            )
            raise UserError(f"no check covers `{name}`", remedy, reference.hidden_file.path)
    with suite.checks.surroundings.guard.trusting(learns=True):
        settle_unstated_effects(reference, grading)
    return grading


def _withhold_secret_tests(assignment: Assignment, plain_suite: PlainSuite) -> None:
    """Make no test public that its decorators hide, whatever assignment.yaml says."""
    secret = {case.exercise for case in plain_suite.all_cases if case.decorators.is_secret}
    exercises = tuple(
        structs.replace(exercise, public=False) if exercise.name in secret else exercise
        for exercise in assignment.config.exercises
    )
    assignment.adjust(exercises=exercises)


def reasons_for_lost_marks(grading: Grading, code: Code) -> list[str]:
    """Mark a trusted solution, and list why it does not get full marks.

    Each reason completes the sentence "The solution ...".
    """
    with grading.session(code) as session:
        exercises = mark_checked_exercises(grading, session, grading.assignment.checked)
    problems = [
        f"has line {skipped.line} skipped: {describe_failure(skipped.failure)}"
        for skipped in code.skipped or ()
        if not grading.plain_suite
    ]
    for name, marked in exercises.items():
        marks = marked.marks
        why = marked.evidence or "".join(map(describe_failure, marks.failures[:1]))
        for check in marks.checks:
            if check.passed < check.cases:
                problems.append(f"fails a check of `{name}`: {check.title}{why and f' ({why})'}")
        if marks.changes_arguments:
            problems.append(f"changes the arguments of `{name}`")
    return problems
