"""Mark and explain one job's work, in one stage or in two."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from grader.classroom.batch.jobs import Job, JobOutcome, Setup
from grader.classroom.batch.provenance import provenance_maker
from grader.diagnosis.explain import explain_losses
from grader.diagnosis.recording import AnswerKeyCache
from grader.diagnosis.setup import prepare_diagnostics
from grader.grading.reference import Reference
from grader.grading.results import order_notices, result_of
from grader.grading.setup import prepare_grading
from grader.grading.submission import mark_submission
from grader.model.course import Assignment, Course
from grader.model.evidence import MarkerEvidence
from grader.model.versions import release_notice
from grader.model.work import Work
from grader.protocol.sandbox_config import SandboxConfig
from grader.reports.assets import page_assets
from grader.reports.feedback import FeedbackPages
from grader.reports.text import printable
from grader.sandbox.process import Launcher
from grader.sandbox.self_test import prove_confinement


@contextmanager
def job_grader(
    setup: Setup, assignment: Assignment, launcher: Launcher, policy: SandboxConfig
) -> Iterator[tuple[Callable[[Job, Work], JobOutcome], FeedbackPages]]:
    """Prepare the assignment. Yield a function that grades a job's work, and a maker of pages.

    Unless the job's stage is "at once", work that lost marks is only marked, and its explanation is
    handed back as a follow-up job.
    """
    course = Course(setup.course)
    if policy.method != "none":
        prove_confinement(launcher, course, assignment)
    provenance_of = provenance_maker(setup)
    general_notices = list(filter(None, [release_notice(course, assignment)]))
    with (
        Reference(course, assignment, launcher) as reference,
        prepare_grading(reference) as grading,
        prepare_diagnostics(
            grading, key_cache := AnswerKeyCache(reference, grading.suite)
        ) as diagnostics,
    ):

        def grade(job: Job, work: Work) -> JobOutcome:
            if job.pickled_marks:
                marked = pickle.loads(job.pickled_marks)
            else:
                marked = mark_submission(grading, work, defer_slow_code=job.stage == "quick marks")
            result = result_of(grading, job.student, marked)
            result.provenance = provenance_of(work)
            if job.stage == "marks only":
                return JobOutcome(result)
            if marked.has_lost_marks and not job.pickled_marks and job.stage != "at once":
                return JobOutcome(
                    result, follow_up=replace(job, pickled_marks=pickle.dumps(marked))
                )
            explained = explain_losses(diagnostics, marked, result, for_marker=True)
            notices = (*general_notices, *explained.notices, *order_notices(grading, marked))
            evidence = {
                name: printable(exercise.evidence)
                for name, exercise in marked.checked.items()
                if exercise.evidence
            }
            failures = MarkerEvidence(submission=work.digest(), exercises=explained.evidence)
            return JobOutcome(result, notices=notices, evidence=evidence, failures=failures)

        yield grade, FeedbackPages(assignment, page_assets(key_cache))
