"""Check a notebook's test by the output that it shows. Text is compared, and never evaluated."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

from grader.grading.comparison.agrees import Agreeing, compared_call
from grader.grading.comparison.values import Mismatch
from grader.protocol.messages import clip
from grader.protocol.optional_numpy import np
from grader.protocol.shown_values import number_shown_by, without_numpy_types


class PartScore(Mismatch):
    """A test cell has ended in a score that is short of its points."""

    def __init__(self, score: float, out_of: float) -> None:
        super().__init__(f"the test gives {score:g} of its {out_of:g} points")
        self.score = score


class NoScore(Mismatch):
    """A test cell has ended in no score. That is a failure only if it has one with the solution."""


def scores(value: object, out_of: float) -> None:
    """Raise PartScore or NoScore, unless the value that a test cell ends in is its full score."""
    __tracebackhide__ = True
    number = number_shown_by(value)
    if number is None or not 0 <= number <= out_of:
        raise NoScore(f"the test ends in no score from 0 to {out_of:g}")
    if number < out_of:
        raise PartScore(number, out_of)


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
    lines = without_numpy_types(text).splitlines()
    return "\n".join(map(str.rstrip, lines)).strip("\n")
