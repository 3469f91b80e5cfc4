"""One worker: it turns jobs into settled results and their pages."""

import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from grader.classroom.batch.jobs import Done, Job, Setup
from grader.classroom.batch.provenance import stamper
from grader.classroom.final_score import apply_adjustments
from grader.errors import GraderFault, UserError
from grader.model.course import Assignment, Course
from grader.model.result import Result
from grader.model.work import Work
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy


@contextmanager
def worker(setup: Setup) -> Iterator[Callable[[Job], Done]]:
    course = Course(setup.course)
    assignment = course.assignment(setup.assignment)
    policy = make_policy(course, assignment, setup.confinement, setup.private)
    with closing(launcher_for(policy)) as launcher:
        # Idle BLAS threads would spin on the other workers' processors.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Imported only now, while the fork server is busy with its own imports.
        from grader.diagnosis.hidden_grading import grading
        from grader.diagnosis.results import examine
        from grader.reports.assets import page_assets
        from grader.reports.feedback import FeedbackPages

        with grading(course, assignment, launcher) as hidden:
            page = FeedbackPages(assignment, page_assets(hidden.recorder))
            stamp = stamper(setup)

            def mark(student: str, work: Work) -> tuple[Result, list[str]]:
                try:
                    try:
                        result = examine(hidden.examiner, student, work)
                    except GraderFault:  # a killed fork server is restarted, so once more may do
                        result = examine(hidden.examiner, student, work)
                except (UserError, OSError):
                    raise
                except Exception:
                    return faulted(assignment, student), [traceback.format_exc()]
                result.provenance = stamp(work)
                return result, hidden.examiner.marker.suite.faults()

            def do(job: Job) -> Done:
                if isinstance(job.subject, Work):
                    result, faults = mark(job.student, job.subject)
                else:
                    result, faults = job.subject, []
                result = apply_adjustments(result, job.adjustments)
                return Done(result, page(result), tuple(faults))

            yield do


def faulted(assignment: Assignment, student: str) -> Result:
    return Result(
        assignment=assignment.name,
        student=student,
        status="fault",
        score=None,
        max_score=assignment.max_score,
    )
