"""Tell an author why the reference does not pass its own checks."""

from dataclasses import dataclass

from grader.errors import UserError
from grader.protocol.messages import Failure

# The setting under `limits` that each kind of failure has run into.
_LIMITS = {"time": "seconds", "total time": "seconds", "size": "answer_mb", "disk": "disk_mb"}
_PLAINER = {"operations": "too many calls between the test and the code"}


@dataclass(frozen=True)
class Fault:
    """A case that the reference does not pass. It may quote hidden code."""

    test: str
    place: str
    reason: str
    failure: Failure | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.test} {self.reason}"


class UnsoundChecks(UserError):
    """The reference does not pass its own checks."""

    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults
        problems = "".join(f"\n  {text}" for text in dict.fromkeys(map(str, faults)))
        super().__init__(
            f"the reference does not get full marks on this machine:{problems}",
            "Mend the check or the reference; until then, no mark would be right.",
        )


def limit_exceeded(failure: Failure | None) -> str:
    """Return the setting under `limits` that a failure ran into; empty if it ran into none."""
    if failure is None:
        return ""
    return "memory_mb" if failure.builtin == "MemoryError" else _LIMITS.get(failure.cause, "")


def describe_failure(failure: Failure) -> str:
    """Say for an author what went wrong in some code, where, and which limit to raise."""
    what = f"{failure.exception}: {failure.message}" if failure.exception else failure.message
    text = what or f"it was stopped ({_PLAINER.get(failure.cause, failure.cause)})"
    if failure.line:
        text += f" ({failure.file}, line {failure.line})"
    if limit := limit_exceeded(failure):
        other_cause = "look for a loop that never ends, or " if limit == "seconds" else ""
        text += f"; {other_cause}raise `limits: {{{limit}: ...}}`"
    return text
