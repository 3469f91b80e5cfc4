"""One worker: it turns jobs into settled results and their pages."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from msgspec.structs import replace

from grader.classroom.batch.jobs import Job, JobOutcome, Setup
from grader.classroom.final_score import apply_adjustments
from grader.errors import GraderFault, TooSlowForNow, UserError
from grader.memory import use_one_blas_thread
from grader.model.course import Assignment, Course
from grader.model.result import Result
from grader.model.work import Work
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy

# Does one job.
Worker = Callable[[Job], JobOutcome]


@contextmanager
def worker(setup: Setup) -> Iterator[Worker]:
    """Prepare to grade, and give the function that does a job. Raises UserError if it cannot."""
    course = Course(setup.course)
    assignment = course.assignment(setup.assignment)
    use_one_blas_thread()
    with ExitStack() as stack:
        policy = make_policy(course, assignment, setup.confinement, setup.private)
        launcher = stack.enter_context(closing(launcher_for(policy)))
        # Imported only now, while the fork server is busy with its own imports.
        from grader.classroom.batch.grading_jobs import job_grader

        grade, render_page = stack.enter_context(job_grader(setup, assignment, launcher, policy))
        # Only now, since preparing to grade settles what assignment.yaml leaves unsaid.
        tests = (test for test in assignment.config.exercises if test.proved is not None)
        proved = {test.name: bool(test.proved) for test in tests}

        def do_job(job: Job) -> JobOutcome:
            if isinstance(job.subject, Work):
                outcome = _surviving_faults(partial(grade, job, job.subject), job, assignment)
            else:
                outcome = JobOutcome(job.subject)
            if not outcome.result:
                return outcome
            result = apply_adjustments(outcome.result, job.adjustments)
            needs_page = not outcome.follow_up and job.stage != "marks only"
            return replace(
                outcome,
                result=result,
                page=render_page(result) if needs_page else "",
                proved=proved,
            )

        yield do_job


def _surviving_faults(
    grade: Callable[[], JobOutcome], job: Job, assignment: Assignment
) -> JobOutcome:
    """Call `grade`, and turn a breakdown of the grader into a result with the status "fault".

    A GraderFault gets one more try, since a fork server that was killed is restarted.
    """
    for _ in range(2):
        try:
            return grade()
        except TooSlowForNow:
            return JobOutcome(None, follow_up=replace(job, stage="slow marks"))
        except (UserError, OSError):
            raise
        except Exception as error:
            fault = traceback.format_exc()
            if not isinstance(error, GraderFault):
                break
    return JobOutcome(fault_result(assignment, job.student), faults=(fault,))


def fault_result(assignment: Assignment, student: str) -> Result:
    """Return the result of work on which the grader broke down. It has no score."""
    return Result(
        assignment=assignment.name,
        student=student,
        status="fault",
        score=None,
        max_score=assignment.max_score,
    )
