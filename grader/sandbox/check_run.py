"""One run of one check: what it may use, what the reference did in it, and what has happened."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from grader.protocol.messages import Ambient, Failure, FileChanges, Output
from grader.sandbox.session import Budget


class Surroundings(Protocol):
    """The state around a check that must reach the student's code, or come back from it."""

    folder: str

    def patches_toggled(self) -> AbstractContextManager[None]:
        """Return a context that takes the check's patches off, or, when nested, puts them back."""

    def outgoing(self, arguments: list[bytes]) -> FileChanges:
        """Return the check's changes to its folder, and the private files that `arguments` name."""

    def file_times(self) -> dict[str, int]:
        """Return the time of each file that the check has written or dated since the last call."""

    def ambient(self) -> tuple[Ambient | None, list[Any]]:
        """Return what the check has changed in its process, and the values of its patches."""

    def incoming(self, output: Output, files: FileChanges) -> None:
        """Take in what the student's code printed and wrote. Raises Ended for bad files."""

    def charge(self, seconds: float, waited: float) -> None:
        """Move the check's clock on by `seconds`, in place of the time that it `waited`."""


class Observer(Protocol):
    """A listener that is told of each operation that a check itself asks for."""

    def before(self, operator: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        """Note an operation that is about to be performed."""

    def after(self, result: Any, failure: Failure | None, output: Output) -> None:
        """Note the result of the operation that `before` announced."""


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
    # Each call of a lent function that returned nothing, with its encoded arguments.
    callbacks_made: list[tuple[Any, list[bytes]]] = field(default_factory=list)
    # A failure that fails the check, whatever the check goes on to do.
    accident: Failure | None = None
    last_failure: Failure | None = None
    # The grader's own fault, which pytest would take for a failed check.
    breakdown: Exception | None = None
    # The class of a student's object that was compared where the reference gives plain data.
    object_for_data: str = ""
    # The boundary withheld something that plain Python would have given.
    was_refused: bool = False
    slowest: float = 0
