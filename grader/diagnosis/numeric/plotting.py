"""How an assignment declares its plots, and how one is drawn from anybody's functions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from grader.grading.comparison.values import simplified
from grader.grading.course_code import import_optional
from grader.model.course import Assignment
from grader.model.figure import Counts, Curve, Dots, Figure, Regions, Rule
from grader.protocol.calling import NoAnswer
from grader.protocol.contents import is_pandas
from grader.protocol.messages import Call
from grader.protocol.optional_numpy import np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike  # noqa: TID251

_MAX_POINTS = 5_000


class Solution:
    """A module's functions, as a plot sees them: `solution.f(x)` is one call on plain data."""

    def __init__(self, answer: Callable[[Call], Any]) -> None:
        self._answer = answer

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args, **kwargs: self._answer(Call.of(name, *args, **kwargs))


@dataclass(frozen=True)
class Plot:
    """A function of plots.py, with the exercises that it illustrates."""

    exercises: list[str]
    function: Callable[[Solution], Figure]

    def draw(self, answer: Callable[[Call], Any]) -> Figure:
        """Draw the figure. `answer` makes each call, on the reference or on a student's code."""

        def plainly(call: Call) -> Any:
            try:
                return _unpacked(simplified(answer(call)))
            except NoAnswer:  # a function that is not written yet need not cost the whole picture
                return np.nan

        with np.errstate(all="ignore"):
            return self.function(Solution(plainly))


def plot(*exercises: str) -> Callable[[Callable[[Solution], Figure]], Plot]:
    """Declare a picture that shows how these exercises went."""
    return lambda function: Plot(list(exercises), function)


def read_plots(assignment: Assignment) -> dict[str, Plot]:
    """Return the plots that an assignment's plots.py declares, by name."""
    members = vars(import_optional(assignment.folder / "plots.py"))
    return {name: member for name, member in members.items() if isinstance(member, Plot)}


def _unpacked(value: Any) -> Any:
    """Turn lists and columns into plain arrays, so a plot need not care about containers."""
    if isinstance(value, tuple):
        return tuple(map(_unpacked, value))
    if isinstance(value, list) or (is_pandas(value, "Series") and value.index.dtype.kind == "i"):
        try:
            value = np.asarray(value)
        except ValueError:
            return tuple(map(_unpacked, value))
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] == 1:
        return value[:, 0]
    return value


def _numbers(values: "ArrayLike") -> list[Any]:
    """Round values to the five digits that a picture needs. JSON has no NaN, so gaps are None."""
    flat = np.asarray(values, dtype=float).ravel()
    if flat.size > _MAX_POINTS:
        raise ValueError(f"a layer holds at most {_MAX_POINTS} points")
    return [
        float(f"{v:.5g}") if math.isfinite(v) and abs(v) < 1e100 else None for v in flat.tolist()
    ]


def curve(x: "ArrayLike", y: "ArrayLike", label: str = "") -> Curve:
    """Return a layer that joins the points (x, y) with a line."""
    if np.size(x) != np.size(y):
        raise ValueError("x and y differ in length")
    return Curve(_numbers(x), _numbers(y), label)


def rule(x: "ArrayLike", label: str = "") -> Rule:
    """Return a layer with a vertical line at x."""
    [position] = _numbers(x)
    return Rule(position, label)


def dots(x: "ArrayLike", y: "ArrayLike", groups: "ArrayLike") -> Dots:
    """Return a layer of points, coloured by their groups."""
    numbered = np.unique(np.asarray(groups), return_inverse=True)[1].tolist()
    points = [
        point for point in zip(_numbers(x), _numbers(y), numbered, strict=True) if None not in point
    ]
    return Dots(*map(list, zip(*points, strict=True)))


def regions(x: "ArrayLike", y: "ArrayLike", classes: "ArrayLike") -> Regions:
    """Return a layer that colours a grid by class. `classes` has a row for each y."""
    grid = np.asarray(classes).astype(int).reshape(np.size(y), np.size(x))
    return Regions(_numbers(x), _numbers(y), grid.tolist())


def counts(values: "ArrayLike", rows: Sequence[object], columns: Sequence[object]) -> Counts:
    """Return a layer that shows a table of counts, with these row and column headings."""
    table = np.asarray(values).reshape(len(rows), len(columns))
    return Counts([_numbers(row) for row in table], [*map(str, rows)], [*map(str, columns)])
