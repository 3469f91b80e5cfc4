"""Check a notebook's test by the output that it shows. Text is compared, and never evaluated."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

import numpy as np

from grader.grading.comparison.agrees import Agreeing, compared_call
from grader.grading.comparison.values import Mismatch
from grader.protocol.messages import clip

# NumPy 2 wraps its scalars in their types, which a test that was saved under NumPy 1 lacks.
_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))")


@contextmanager
def shows(expected: str | None) -> Iterator[Callable[[object], None]]:
    """Give a function that shows a value, and compare all that is shown or printed within.

    With no expected text, a value that is true or false must be true.
    """
    __tracebackhide__ = True

    def show(value: object) -> None:
        if expected is None and isinstance(value, bool | np.bool_) and not value:
            raise Mismatch("the test gives `False`")
        if expected is not None and value is not None:
            print(repr(value))

    with redirect_stdout(io.StringIO()) as output:
        yield show
    if expected is not None and (actual := _normalised(output.getvalue())) != _normalised(expected):
        raise Mismatch(
            clip(f"the test should show `{_normalised(expected)}`, but shows `{actual}`")
        )


def agree_on(agrees: object, value: object) -> None:
    """Compare a value that a check has worked out with the one that it got from the reference."""
    __tracebackhide__ = True
    if type(agrees) is Agreeing:
        compared_call(agrees.__agreeing__[0], "the value", lambda: value, [])


def _normalised(text: str) -> str:
    lines = _SCALAR.sub(lambda found: found[1] or found[2], text).splitlines()
    return "\n".join(map(str.rstrip, lines)).strip("\n")
