"""One worker: it turns jobs into settled results and their pages."""

import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from msgspec.structs import replace

from grader.classroom.batch.jobs import Done, Job, Setup
from grader.classroom.batch.provenance import stamper
from grader.classroom.final_score import apply_adjustments
from grader.errors import GraderFault, UserError
from grader.model.course import Assignment, Course
from grader.model.result import Result
from grader.model.versions import release_notice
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
        from grader.reports.assets import page_assets
        from grader.reports.feedback import FeedbackPages
        from grader.sandbox.self_test import prove_confinement

        if policy.method != "none":
            prove_confinement(launcher, course, assignment)
        with grading(course, assignment, launcher) as hidden:
            page = FeedbackPages(assignment, page_assets(hidden.recorder))
            stamp = stamper(setup)
            general = tuple(filter(None, [release_notice(course, assignment)]))

            def mark(student: str, work: Work) -> Done:
                try:
                    try:
                        assessment = hidden.assessor.assess(student, work)
                    except GraderFault:  # a killed fork server is restarted, so once more may do
                        assessment = hidden.assessor.assess(student, work)
                except (UserError, OSError):
                    raise
                except Exception:
                    return Done(faulted(assignment, student), "", (traceback.format_exc(),))
                assessment.result.provenance = stamp(work)
                return Done(assessment.result, "", notices=(*general, *assessment.notices))

            def do(job: Job) -> Done:
                subject = job.subject
                done = (
                    mark(job.student, subject) if isinstance(subject, Work) else Done(subject, "")
                )
                result = apply_adjustments(done.result, job.adjustments)
                return replace(done, result=result, page=page(result))

            yield do


def faulted(assignment: Assignment, student: str) -> Result:
    return Result(
        assignment=assignment.name,
        student=student,
        status="fault",
        score=None,
        max_score=assignment.max_score,
    )
