"""The engine, prepared in this process, for benchmarks that look inside a result."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from grader.diagnosis.explain import explain_losses
from grader.diagnosis.prepared import Diagnostics
from grader.diagnosis.recording import AnswerKeyCache
from grader.diagnosis.setup import prepare_diagnostics
from grader.grading.reference import Reference
from grader.grading.results import result_of
from grader.grading.setup import prepare_grading
from grader.grading.submission import mark_submission
from grader.model.course import Course
from grader.model.result import Result
from grader.model.work import Work
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy


@contextmanager
def prepared(course: Course, name: str) -> Iterator[tuple[Reference, Diagnostics]]:
    """Prepare to grade and explain an assignment, confined as `statgrade grade` does."""
    assignment = course.assignment(name)
    with (
        closing(launcher_for(make_policy(course, assignment, "required"))) as launcher,
        Reference(course, assignment, launcher) as reference,
        prepare_grading(reference) as grading,
        prepare_diagnostics(grading, AnswerKeyCache(reference, grading.suite)) as diagnostics,
    ):
        yield reference, diagnostics


def explained(diagnostics: Diagnostics, work: Work, only: Collection[str] = ()) -> Result:
    """Mark and explain some work."""
    marked = mark_submission(diagnostics.grading, work, only)
    result = result_of(diagnostics.grading, "s001", marked)
    explain_losses(diagnostics, marked, result)
    return result
