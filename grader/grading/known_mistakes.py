"""Run checks on a catalogued mistake, in this process and in place of the reference."""

import importlib
import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pytest

from grader.grading.cases import Case, CaseResult
from grader.grading.catalogue import Mistake
from grader.grading.course_code import import_solution, running_here
from grader.grading.isolated.local import LocalSolution, run_locally
from grader.grading.isolated.scripts import run_here
from grader.grading.isolated.suite import Suite
from grader.grading.marks import Observed, mismatch_message
from grader.grading.reference import Reference
from grader.grading.transcript import TranscriptLine
from grader.protocol.messages import Reply, module_name


def results_of(
    mistake: Mistake, reference: Reference, suite: Suite, cases: list[Case]
) -> dict[Case, CaseResult]:
    """Run these cases on the reference with one mistake put in, and return their results."""
    with (
        running_here(reference.course, reference.assignment),
        _solution_with(mistake, reference) as solution,
    ):
        return {
            case: run_locally(suite, case, solution, {reference.assignment.name: solution})
            for case in cases
        }


def observed(mistake: Mistake, reference: Reference, suite: Suite) -> dict[Case, Observed]:
    """Return what marking would see of a mistake in each case that it fails."""
    results = results_of(mistake, reference, suite, suite.cases(mistake.exercise))

    def reply(line: TranscriptLine) -> Reply:
        return mistake.reply(line.call) if line.call.function == mistake.exercise else line.reply

    with running_here(reference.course, reference.assignment):
        return {
            case: list(map(reply, case.lines)) if case.plan else mismatch_message(result.error)
            for case, result in results.items()
            if result.error
        }


def loses_marks(mistake: Mistake, reference: Reference, suite: Suite) -> bool:
    """Tell whether a mistake fails a case, or changes an argument that the reference does not."""
    cases = suite.cases(mistake.exercise)
    with (
        running_here(reference.course, reference.assignment),
        _solution_with(mistake, reference) as solution,
    ):
        if any(
            run_locally(suite, case, solution, {reference.assignment.name: solution}).error
            for case in cases
        ):
            return True
        calls = (line.call for case in cases for line in case.lines if line.is_plain)
        replies = (mistake.reply(call) for call in calls if call.function == mistake.exercise)
        changed = {(mistake.exercise, position) for reply in replies for position in reply.changed}
        return bool(changed - suite.rehearsal.changes)


@contextmanager
def _solution_with(mistake: Mistake, reference: Reference) -> Iterator[LocalSolution]:
    course, assignment = reference.course, reference.assignment
    files = course.solution_files(assignment)
    modules = [
        import_solution(course, key)
        if key == assignment.name
        else importlib.import_module(module_name(key))
        for key in reference.interface.loaded
    ]

    def program(file: str) -> object:
        if file == assignment.exercises[mistake.exercise].script:
            return mistake.function()
        return runpy.run_path(str(files[file].resolve()), run_name="__main__")

    solution = LocalSolution(assignment, lambda: modules, partial(run_here, program))
    owner, _, method = mistake.exercise.partition(".")
    with pytest.MonkeyPatch.context() as patch:
        if method:
            kind = getattr(solution, owner)
            wrong = _decorated_like(vars(kind).get(method), mistake.function)
            patch.setattr(kind, method, wrong, raising=False)
        elif not assignment.exercises[owner].script:
            is_variable = not callable(getattr(solution, owner))
            vars(solution)[owner] = mistake.function() if is_variable else mistake.function
        yield solution


def _decorated_like(member: Any, function: Any) -> Any:
    """Wrap `function` as a property, static method or class method if `member` is one."""
    wrapper = type(member)
    return wrapper(function) if wrapper in (property, staticmethod, classmethod) else function
