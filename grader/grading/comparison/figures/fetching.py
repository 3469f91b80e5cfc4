"""Get what a figure shows from the process that holds it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from grader.grading.comparison.values import Undecided
from grader.protocol.figures.drawing import Drawing, decode
from grader.protocol.figures.watching import FIGURE_OPERATORS
from grader.protocol.messages import Call
from grader.sandbox.modules import connection_of

# The step of a check at which a figure is compared.
THE_FIGURE = Call("the figure", (), ())
# The classes of the reference's answers that are compared as figures, from matplotlib and seaborn.
FIGURE_CLASSES = frozenset(
    {"Figure", "SubFigure", "Axes", "PolarAxes", "Axes3D", "FacetGrid", "JointGrid", "PairGrid"}
)
CANNOT_BE_READ = "Its figure holds something that the grader cannot read, so a person must look."


def read_figure(figure: Any, operator: str = "read figure") -> Any:
    """Return the encoded `Drawing` of a figure, which may be in a student's process."""
    holders = figure if type(figure) in (list, tuple) else [figure]
    return _perform(operator, figure, holders)


def close_figures(pyplot: Any) -> None:
    """Close all of the figures that are open in the process of this `pyplot`, if there is one."""
    if pyplot:
        _perform("close figures", pyplot, [pyplot])


def decoded(data: Any) -> Drawing:
    """Return the drawing that a process sent. Raise Undecided if it is not one."""
    try:
        return decode(data)
    except (msgspec.DecodeError, TypeError) as error:
        raise Undecided(CANNOT_BE_READ) from error


class DrawnByCall:
    """A reader of the figures that a call draws without returning them."""

    def __init__(self, pyplot: Any) -> None:
        self._pyplot = pyplot

    @contextmanager
    def capturing(self) -> Iterator[None]:
        """Keep track of the figures that are made in this context, even if they are closed."""
        self._ask("start watching figures")
        try:
            yield
        finally:
            self._ask("stop watching figures")

    def read(self, beside: Any = None) -> Any:
        """Return the encoded `Drawing` of what the call drew, or None if it drew nothing.

        If the call's value is given as `beside` and holds a figure, that is compared instead.
        """
        return None if _holds_figure(beside) else self._ask("read watched figures")

    def _ask(self, operator: str) -> Any:
        return _perform(operator, self._pyplot, [self._pyplot]) if self._pyplot else None


def _holds_figure(value: Any) -> bool:
    if type(value) in (list, tuple, dict):
        return any(map(_holds_figure, value.values() if type(value) is dict else value))
    return type(value).__name__ in FIGURE_CLASSES


def _perform(operator: str, value: Any, holders: Any) -> Any:
    """Apply one of `FIGURE_OPERATORS` to a value, in the process where any of `holders` is."""
    connection = next(filter(None, map(connection_of, holders)), None)
    if connection is None:
        return FIGURE_OPERATORS[operator](value)
    with connection.unobserved():
        answer = connection.perform(operator, value)
    if connection.run:
        # It is not the check's own, so a case that only calls functions on data is still plain.
        connection.run.operations -= 1
    return answer
