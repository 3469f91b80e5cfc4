"""The ways in which GitHub can fail for one repository, and trying again after those that pass."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_TRIES = (1, 2, 4, 8)


class Unreachable(Exception):
    """One repository cannot be read or written now. The others may well be."""


class Absent(Unreachable):
    """There is nothing there, as far as the token can see."""


class Transient(Unreachable):
    """A server error or a lost answer. The request may or may not have taken effect."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        # The least number of seconds before another try.
        self.wait = wait


def with_retries(action: Callable[[], T]) -> T:
    """Repeat an action after each transient failure. Doing it twice must be harmless."""
    for seconds in _SECONDS_BETWEEN_TRIES:
        try:
            return action()
        except Transient as failure:
            time.sleep(max(seconds, failure.wait))
    return action()
