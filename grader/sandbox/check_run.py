"""One run of one check: what it may use, what the reference did in it, and what has happened."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from grader.protocol.messages import Ambient, Failure, FileChanges, Output
from grader.sandbox.session import Budget


class Surroundings(Protocol):
    """What lies around a check, and has to reach the student's code or come back from it."""

    folder: str

    def patches_toggled(self) -> AbstractContextManager[None]:
        """Take the check's patches off, or put them back on within that."""

    def outgoing(self, arguments: list[bytes]) -> FileChanges:
        """The check's changes to its folder, and the private files that `arguments` name."""

    def ambient(self) -> tuple[Ambient | None, list[Any]]:
        """What the check has changed, and the values of its patches."""

    def incoming(self, output: Output, files: FileChanges) -> None:
        """Take in what the student's code printed and wrote. Raises Ended for bad files."""

    def charge(self, seconds: float, waited: float) -> None:
        """Move the check's clock on by `seconds`, in place of the time that it `waited`."""


class Observer(Protocol):
    """Told of each operation that a check itself asks for."""

    def before(self, operator: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None: ...

    def after(self, result: Any, failure: Failure | None, output: Output) -> None: ...


@dataclass
class CheckRun:
    """The state of one live run of one case."""

    budget: Budget
    # The `uses` of the reference's run. None while the reference itself runs.
    allowed: frozenset[str] | None = None
    observer: Observer | None = None
    # The operators and attributes that were used, and the built-in exceptions that were raised.
    uses: set[str] = field(default_factory=set)
    operations: int = 0
    # Whether the check lent any object of its own, or changed its surroundings.
    lends: bool = False
    is_among_changes: bool = False
    # (function or method, position) of each argument that was changed in place.
    changed: set[tuple[str, int]] = field(default_factory=set)
    # What fails the check whatever it goes on to do.
    accident: Failure | None = None
    last_failure: Failure | None = None
    # The grader's own fault, which pytest would take for a failed check.
    breakdown: Exception | None = None
    # The class of a student's object that was compared where the reference gives plain data.
    object_for_data: str = ""
    slowest: float = 0
