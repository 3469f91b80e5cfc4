"""One worker: it turns jobs into settled results and their pages."""

import os
import pickle
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from time import monotonic

from msgspec.structs import replace

from grader.classroom.batch.jobs import Done, Job, Setup
from grader.classroom.batch.provenance import stamper
from grader.classroom.final_score import apply_adjustments
from grader.errors import GraderFault, TooSlowForNow, UserError
from grader.model.course import Assignment, Course
from grader.model.result import Result
from grader.model.versions import release_notice
from grader.model.work import Work
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy

# Gives each job's outcome, in their order.
Worker = Callable[[list[Job]], Iterator[Done]]
_BURST_SECONDS = 0.5


@contextmanager
def worker(setup: Setup) -> Iterator[Worker]:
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

            def grade(job: Job, work: Work) -> Done:
                assessor = hidden.assessor
                if job.marked:
                    marked = pickle.loads(job.marked)
                else:
                    marked = assessor.mark(work, waits=job.stage != "quick marks")
                is_whole = bool(job.marked) or job.stage == "at once" or not marked.needs_explaining
                rest = None if is_whole else replace(job, marked=pickle.dumps(marked))
                assessment = assessor.report(job.student, work, marked, explains=is_whole)
                assessment.result.provenance = stamp(work)
                notices = (*general, *assessment.notices)
                return Done(assessment.result, "", notices=notices, rest=rest)

            def settle(job: Job) -> Done:
                if isinstance(job.subject, Work):
                    done = _surviving_faults(partial(grade, job, job.subject), job, assignment)
                else:
                    done = Done(job.subject, "")
                if not done.result:
                    return done
                return replace(done, result=apply_adjustments(done.result, job.adjustments))

            def with_page(done: Done) -> Done:
                if done.rest or not done.result:
                    return done
                return replace(done, page=page(done.result))

            def do(jobs: list[Job]) -> Iterator[Done]:
                for burst in _in_bursts(map(settle, jobs)):
                    yield from list(map(with_page, burst))

            yield do


def _in_bursts(outcomes: Iterator[Done]) -> Iterator[list[Done]]:
    """Gather those that come in quick succession.

    A student's process leaves the processor's caches cold, so pages are written and stored much
    sooner in a row than each after its student.
    """
    burst, started = [], monotonic()
    for done in outcomes:
        burst.append(done)
        if monotonic() - started > _BURST_SECONDS:
            yield burst
            burst, started = [], monotonic()
    yield burst


def _surviving_faults(grade: Callable[[], Done], job: Job, assignment: Assignment) -> Done:
    """A killed fork server is restarted, so after a GraderFault once more may do."""
    for _ in range(2):
        try:
            return grade()
        except TooSlowForNow:
            return Done(None, "", rest=replace(job, stage="slow marks"))
        except (UserError, OSError):
            raise
        except Exception as error:
            fault = traceback.format_exc()
            if not isinstance(error, GraderFault):
                break
    return Done(faulted(assignment, job.student), "", (fault,))


def faulted(assignment: Assignment, student: str) -> Result:
    return Result(
        assignment=assignment.name,
        student=student,
        status="fault",
        score=None,
        max_score=assignment.max_score,
    )
