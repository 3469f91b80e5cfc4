"""What the class-level run asks of a worker, and what it gets back."""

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


class Done(Struct, frozen=True):
    result: Result
    page: str
    # What broke in the grader or its checks. It may quote hidden code: for the instructor only.
    faults: tuple[str, ...] = ()
    # What else the instructor should hear about this work. It holds no mark back.
    notices: tuple[str, ...] = ()
