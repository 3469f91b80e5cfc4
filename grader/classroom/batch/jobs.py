"""What the class-level run asks of a worker, and what it gets back."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.model.adjustments import Adjustments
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
    """Grade `subject` if it is work; if it is a result already, only adjust and render it."""

    student: str
    subject: Work | Result
    adjustments: Adjustments = Adjustments()
    # "at once" does the whole job. Otherwise a worker may hand the rest back as a later stage.
    stage: Literal["at once", "quick marks", "slow marks"] = "at once"
    # If only the feedback is left: what marking showed, as the worker that marked it pickled it.
    marked: bytes = b""


class Done(Struct, frozen=True):
    # With a `rest`, its scores are settled but it has no feedback yet; or it is None.
    result: Result | None
    page: str
    # What broke in the grader or its checks. It may quote hidden code: for the instructor only.
    faults: tuple[str, ...] = ()
    # What else the instructor should hear about this work. It holds no mark back.
    notices: tuple[str, ...] = ()
    rest: Job | None = None
    # As `Member.evidence`: for the instructor only.
    evidence: dict[str, str] = {}
    # As `ClassRecord.proved`, which for an early import is known only once a worker has started.
    proved: dict[str, bool] | None = None


class Backlog:
    """The jobs still to do: new work first, then slow code, and feedback when all are marked."""

    def __init__(self, jobs: Iterator[Job]) -> None:
        self._new = jobs
        self._slow: deque[Job] = deque()
        self._feedback: deque[Job] = deque()

    def take(self, most: int) -> list[Job]:
        """Jobs of one kind; none if there is nothing for now, though others may leave a rest."""
        later = self._slow or self._feedback
        new = list(islice(self._new, most))
        return new or [later.popleft() for _ in range(min(most, len(later)))]

    def note(self, done: Done) -> None:
        if done.rest:
            (self._feedback if done.rest.marked else self._slow).append(done.rest)
