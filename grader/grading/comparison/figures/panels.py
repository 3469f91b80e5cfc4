"""Compare two figures panel by panel: their texts and scales, and then each kind of mark."""

from collections import Counter
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import partial
from typing import Any

from grader.grading.comparison.figures import curves, extras, pictures, series
from grader.grading.comparison.figures.alignment import align, has_categories
from grader.grading.comparison.figures.fetching import CANNOT_BE_READ, decoded
from grader.grading.comparison.figures.measuring import coordinates, of_kind, rulers_of
from grader.grading.comparison.figures.pair import PanelPair
from grader.grading.comparison.figures.wording import listed, plain, quoted
from grader.grading.comparison.values import Undecided, WrongValue
from grader.model.config import Order, Tolerance
from grader.protocol.figures.drawing import Panel
from grader.protocol.optional_numpy import np

# A failure under pytest should point to the check, and not in here.
__tracebackhide__ = True
# Libraries leave different margins, so limits are compared only to this share of their range.
_MARGIN = 0.075
# This bounds the time that one student's figure can take.
_MAX_EXTRA_MARKS = 2000
_OTHER_NOTES = "The notes on its figure are not the solution's, so a person must look."
_MORE_PANELS = "It draws more panels than the solution, so a person must look."
# Lines come before points, since the markers on a right line may stand for points.
_MARK_CHECKS = (
    pictures.require_same_cells,
    series.require_same_slices,
    series.require_same_bars,
    series.require_same_boxes,
    curves.require_same_areas,
    curves.require_same_lines,
    series.require_same_points,
    pictures.require_same_bands,
    extras.require_only_decoration,
)


def require_same_figure(actual: Any, expected: bytes, tolerance: Tolerance, order: Order) -> None:
    """Raise WrongValue unless a figure shows all that the reference's does, or else Undecided.

    Both are encoded drawings, and `actual` is None if nothing was drawn. Undecided is raised only
    if nothing is plainly wrong.
    """
    wanted = decoded(expected).panels
    if actual is None:
        raise WrongValue("it should draw a figure")
    drawing = decoded(actual)
    if drawing.is_data:
        raise WrongValue(f"it should be a figure, not of the type `{drawing.other_class[:40]}`")
    if drawing.other_class:
        raise Undecided(CANNOT_BE_READ)
    given = drawing.panels
    if len(given) != len(wanted):  # a grid may have places to spare
        given, wanted = ([panel for panel in side if panel.marks] for side in (given, wanted))
    compare = partial(_compare_panels, tolerance, order not in ("by label", "any"), len(wanted))
    if not given and drawing.panels != decoded(expected).panels:
        raise WrongValue("the figure is blank")
    if len(given) > len(wanted) and _holds_in_order(given, wanted, compare):
        raise Undecided(_MORE_PANELS)
    if len(given) != len(wanted):
        panels = f"{len(wanted)} panel{'' if len(wanted) == 1 else 's'}"
        raise WrongValue(f"the figure should have {panels}, not {len(given)}")
    pairs = enumerate(zip(given, wanted, strict=True), start=1)
    _run_all(partial(compare, number, *panels) for number, panels in pairs)


def require_readable(figure: Any) -> Any:
    """Return the reference's encoded drawing. Raise if part of it could be left out unnoticed."""
    drawing = decoded(figure) if figure is not None else None
    for panel in drawing.panels if drawing else ():
        for unread in of_kind(panel.marks, "unread"):
            raise AssertionError(
                f"`agrees` cannot read the `{unread.name}` in this plot, so a blank one would pass."
                " Use `student`, and assert on the figure"
            )
    return figure


def _run_all(checks: Iterable[Callable[[], None]]) -> None:
    """Run checks until one finds a fault. If none does, raise the first doubt that there was."""
    doubts = []
    for check in checks:
        try:
            check()
        except Undecided as doubt:
            doubts.append(doubt)
    if doubts:
        raise doubts[0]


def _holds_in_order(
    given: list[Panel], wanted: list[Panel], compare: Callable[[int, Panel, Panel], None]
) -> bool:
    """Tell whether each of the reference's panels, in turn, may be among the student's."""

    def may_be_right(panel: Panel, due: Panel) -> bool:
        try:
            compare(1, deepcopy(panel), deepcopy(due))
        except Undecided:
            return True
        except WrongValue:
            return False
        return True

    remaining = iter(given)
    return all(any(may_be_right(panel, due) for panel in remaining) for due in wanted)


def _compare_panels(
    tolerance: Tolerance, order_counts: bool, count: int, number: int, given: Panel, wanted: Panel
) -> None:
    try:
        with np.errstate(all="ignore"):
            _run_all(
                [
                    partial(_require_same_data, given, wanted, tolerance, order_counts),
                    partial(_require_same_texts, given, wanted, is_alone=count == 1),
                ]
            )
    except Undecided:
        raise
    except WrongValue as difference:
        where = "the figure" if count == 1 else f"panel {number} of the figure"
        raise WrongValue(f"in {where}, {difference}") from None
    except (ArithmeticError, ValueError, IndexError, StopIteration) as error:  # too odd to compare
        raise Undecided(CANNOT_BE_READ) from error


def _require_same_data(
    given: Panel, wanted: Panel, tolerance: Tolerance, order_counts: bool
) -> None:
    if wanted.marks and not given.marks:
        raise WrongValue("nothing is drawn")
    if of_kind(given.marks, "unread") or len(given.marks) > len(wanted.marks) + _MAX_EXTRA_MARKS:
        raise Undecided(CANNOT_BE_READ)
    if given.projection != wanted.projection:
        kind = {"rectilinear": "ordinary", "3d": "3D"}.get(wanted.projection, wanted.projection)
        raise WrongValue(f"the axes should be {kind} ones")
    for name in ("x", "y"):
        if (scale := getattr(wanted, name).scale) != getattr(given, name).scale:
            raise WrongValue(f"the {name} axis should have a {scale} scale")
    directions = [
        {bars.is_horizontal for bars in _bars_and_boxes(side)} for side in (given, wanted)
    ]
    if all(directions) and directions[0].isdisjoint(directions[1]):
        raise PanelPair(given, wanted, rulers_of(wanted, tolerance)).lacks(
            _bars_and_boxes(wanted)[0]
        )
    # What is in view, and what overlaps, must be noted before the marks are moved.
    hidden = [name for name in ("x", "y") if _hides_data(given, name) > _hides_data(wanted, name)]
    is_overlaid = _bar_places(given) < _bar_places(wanted)
    if not of_kind(wanted.marks, "cells"):
        align(given, wanted, order_counts=order_counts)
    pair = PanelPair(given, wanted, rulers_of(wanted, tolerance))
    # If a violin is drawn another way, say, then so are the lines on it.
    pictures.require_same_shapes(pair)
    for check in _MARK_CHECKS:
        check(pair)
    if is_overlaid:
        raise WrongValue("the bars of each group should stand side by side")
    for name in ("x", "y"):
        _require_same_view(pair, name, hides_data=name in hidden)


def _bars_and_boxes(panel: Panel) -> list[Any]:
    return of_kind(panel.marks, "bars", "boxes")


def _bar_places(panel: Panel) -> int:
    """Return the number of different places at which there is a bar to be seen."""
    rows = (row for bars in of_kind(panel.marks, "bars") for row in bars.rows.tolist())
    return len({f"{position:.12g}" for position, base, top in rows if base != top})


def _hides_data(panel: Panel, name: str) -> bool:
    """Tell whether the limits of an axis leave some of the data out of sight."""
    axis = getattr(panel, name)
    data = [found for found in panel.marks if found.kind != "line" or len(found.rows) > 2]
    values = coordinates(data, name)
    values = values[values != 0]  # the foot of a bar or an area may be out of sight
    low, high = sorted(axis.limits)
    slack = 0.01 * (high - low)
    return bool(axis.has_fixed_limits and ((values < low - slack) | (values > high + slack)).any())


def _require_same_view(pair: PanelPair, name: str, *, hides_data: bool) -> None:
    """Raise unless an axis runs the reference's way, over any range that the reference chose."""
    given, wanted = getattr(pair.given, name), getattr(pair.wanted, name)
    ruler = getattr(pair.rulers, name)
    if of_kind(pair.wanted.marks, "slices", "cells"):
        return
    if hides_data:
        raise WrongValue(f"the limits of the {name} axis hide some of the data")
    if has_categories(pair.wanted, name) or wanted.names or given.is_categorical:
        return
    due, shown = ruler.scaled(wanted.limits), ruler.scaled(given.limits)
    if (due[0] < due[1]) != (shown[0] < shown[1]):
        raise WrongValue(f"the {name} axis runs the wrong way")
    if wanted.has_fixed_limits and np.abs(due - shown).max() > _MARGIN * np.ptp(due):
        start, end = map(ruler.words, wanted.limits)
        raise WrongValue(f"the {name} axis should run from {start} to {end}")


def _require_same_texts(given: Panel, wanted: Panel, *, is_alone: bool) -> None:
    """Raise unless the panel has the reference's titles, axis labels and notes. More are free."""
    if not given.projection:
        raise Undecided(CANNOT_BE_READ)  # the whole panel could not be read
    # A lone panel's title and its figure's are the same thing to a reader.
    titles = [*given.titles, given.figure_title] if is_alone else given.titles
    for title in wanted.titles:
        _require_text("the title", title, titles)
    _require_text(
        "the overall title", wanted.figure_title, titles if is_alone else [given.figure_title]
    )
    _require_text("the label of the x axis", wanted.x.label, [given.x.label])
    _require_text("the label of the y axis", wanted.y.label, [given.y.label])
    _require_text("the label of the z axis", wanted.z_label, [given.z_label])
    if wanted.notes and not given.notes:
        raise WrongValue(f"there should be {listed(wanted.notes)} written on the plot")
    if Counter(map(plain, wanted.notes)) - Counter(map(plain, given.notes)):
        raise Undecided(_OTHER_NOTES)


def _require_text(what: str, wanted: str, given: list[str]) -> None:
    if plain(wanted) and plain(wanted) not in map(plain, given):
        own = next((f"not {quoted(text)}" for text in given if text), "but there is none")
        raise WrongValue(f"{what} should be {quoted(wanted)}, {own}")
