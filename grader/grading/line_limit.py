"""Stop course code that does not end, on an input that no check has tried it on."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class TooManyLines(Exception):
    """The code ran more lines than `at_most` allows."""


@contextmanager
def at_most(lines: int, of_file: str) -> Iterator[None]:
    """Raise TooManyLines once more than `lines` lines of `of_file` have run in this context.

    Counting lines rather than seconds stops the code at the same point on every machine.
    """

    def count(frame: Any, *_: object) -> Any:
        nonlocal lines
        if (lines := lines - 1) < 0:
            raise TooManyLines
        return count

    before = sys.gettrace()
    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == of_file else None)
    try:
        yield
    finally:
        sys.settrace(before)
