"""What the class-level run asks of a worker, and what it gets back."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.model.adjustments import Adjustments
from grader.model.evidence import MarkerEvidence
from grader.model.result import Result
from grader.model.work import Work


class Setup(Struct, frozen=True):
    """What every worker of one run shares."""

    course: Path
    assignment: str
    # "required" refuses where nothing can confine; "optional" is for code of our own.
    confinement: Literal["required", "optional", "off"] = "required"
    # Closed to student code, beside the course's reference: the submissions and the results.
    private: tuple[Path, ...] = ()


class Job(Struct, frozen=True):
    """One student's work to grade, or a result that only needs its adjustments and its page."""

    student: str
    subject: Work | Result
    adjustments: Adjustments = Adjustments()
    # "at once": mark and explain, with no follow-up job.
    # "quick marks": hand back slow code, or the explaining of lost marks, as a follow-up job.
    # "slow marks": the follow-up for slow code, which now gets its full time limit.
    # "marks only": mark, with no explanation, page or follow-up, as for comparing attempts.
    stage: Literal["at once", "quick marks", "slow marks", "marks only"] = "at once"
    # The pickled MarkedSubmission, if the work is marked and only its feedback is left to do.
    pickled_marks: bytes = b""


class JobOutcome(Struct, frozen=True):
    """What a worker hands back for one job."""

    # None if the code was too slow for now. With a `follow_up`, it has scores but no feedback.
    result: Result | None
    # The student's feedback page. Empty until the result is complete.
    page: str = ""
    # What broke in the grader or its checks. It may quote hidden code: for the instructor only.
    faults: tuple[str, ...] = ()
    # What else the instructor should hear about this work. It holds no mark back.
    notices: tuple[str, ...] = ()
    # The part of the job that is left for later.
    follow_up: Job | None = None
    # By test, why its pass was not confirmed. It may quote hidden code: for the instructor only.
    evidence: dict[str, str] = {}
    # The failed tests and the repairs, likewise for the instructor only.
    failures: MarkerEvidence | None = None
    # For each imported test, whether the isolated run can confirm its passes. Where
    # assignment.yaml does not say, that is known only once a worker has started.
    proved: dict[str, bool] | None = None


class Backlog:
    """The jobs still to do: new work first, then slow code, and feedback when all are marked."""

    def __init__(self, jobs: Iterator[Job]) -> None:
        self._new = jobs
        self._slow: deque[Job] = deque()
        self._feedback: deque[Job] = deque()

    def take(self, most: int) -> list[Job]:
        """Remove and return up to `most` jobs of one kind.

        None may be waiting now, and yet a job that is still running may add a follow-up.
        """
        later = self._slow or self._feedback
        new = list(islice(self._new, most))
        return new or [later.popleft() for _ in range(min(most, len(later)))]

    def add_follow_up(self, outcome: JobOutcome) -> None:
        """Queue the part of a job that its worker left for later, if there is one."""
        if job := outcome.follow_up:
            queue = self._feedback if job.pickled_marks else self._slow
            queue.append(job)
