"""Put the marks of two panels on the same coordinates, and compare their categories.

Libraries put the same category in different places: at 0 or at 1, at its own number, or a little to
one side in a group of bars. What counts is the name on the axis.
"""

import re
from collections.abc import Callable
from functools import partial

from grader.grading.comparison.figures.measuring import of_kind
from grader.grading.comparison.figures.wording import listed, plain
from grader.grading.comparison.values import Undecided, WrongValue
from grader.protocol.figures.drawing import COLUMNS, Axis, Marks, Panel, columns_on
from grader.protocol.optional_numpy import np

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?( \d\d:\d\d(:\d\d)?)?")
# How far a bar of a group may stand from its category, as a share of the distance to the next.
_REACH = 0.49
_OTHER_DATES = "Its figure shows dates in another way than the solution's, so a person must look."


def align(given: Panel, wanted: Panel, *, order_counts: bool) -> None:
    """Move the marks of both panels, so that a right figure has the reference's coordinates.

    Raise WrongValue if the categories differ.
    """
    for name in ("x", "y"):
        given_axis, wanted_axis = getattr(given, name), getattr(wanted, name)
        is_alike = len(_upright_on(given, name)) == len(_upright_on(wanted, name))
        was_grouped = [_settle(panel, name, may_touch=is_alike) for panel in (given, wanted)]
        for periods in filter(None, (given_axis.periods, wanted_axis.periods)):
            for panel in (given, wanted):
                _move(panel.marks, name, partial(_start_of_period, np.array(periods)))
        places = _slots(wanted, name)
        if wanted_axis.names:
            _align_names(given, wanted, name, order_counts)
        elif given_axis.names and wanted_axis.is_dates:
            raise Undecided(_OTHER_DATES)
        elif _has_unnamed_boxes(wanted, places) and len(_slots(given, name)) == len(places):
            _move(given.marks, name, partial(_through, _slots(given, name), places))
        elif any(was_grouped) and len(places) > 1:  # a group may be centred on its place, or not
            _move(_standing(given, name), name, partial(_snapped, places, 0.3))


def has_categories(panel: Panel, name: str) -> bool:
    """Tell whether an axis only says which bar, box or cell is which."""
    is_named = getattr(panel, name).is_categorical
    return bool(is_named or len(_slots(panel, name)) or of_kind(panel.marks, "cells"))


def _settle(panel: Panel, name: str, *, may_touch: bool) -> bool:
    """Move a panel's bars and boxes onto their categories. Tell whether they stood in groups."""
    axis: Axis = getattr(panel, name)
    ticks = np.array([position for position, _ in axis.names])
    numbers = [_number_in(text) for _, text in axis.names]
    if np.allclose(numbers, ticks, rtol=0.01) and not axis.is_categorical:
        axis.names = []  # they say only where they are
    if axis.names and has_categories(panel, name) and _has_one_to_a_tick(panel, name, ticks):
        _move(_standing(panel, name), name, partial(_snapped, ticks, _REACH))
        if np.isfinite(numbers).all() and len(set(numbers)) == len(numbers):
            _move(panel.marks, name, partial(_through, ticks, np.array(numbers)))
            axis.is_dates = bool(_DATE.fullmatch(axis.names[0][1]))
            axis.names, axis.is_categorical = [], True
        return False
    centres = _centres_of_groups(panel, name, may_touch)
    if len(centres):
        _move(_standing(panel, name), name, partial(_snapped, centres, 0.5))
    return bool(len(centres))


def _align_names(given: Panel, wanted: Panel, name: str, order_counts: bool) -> None:
    given_axis, wanted_axis = getattr(given, name), getattr(wanted, name)
    shown, due = ([plain(text) for _, text in axis.names] for axis in (given_axis, wanted_axis))
    texts, own_texts = ([text for _, text in axis.names] for axis in (wanted_axis, given_axis))
    if given_axis.is_dates and not shown:
        raise Undecided(_OTHER_DATES)
    if not shown:
        raise WrongValue(f"the {name} axis should name {listed(texts)}")
    common = [text for text in shown if text in due]
    # pandas names only some of the places along a line.
    may_skip = not len(_slots(wanted, name)) and len(common) == len(shown) > 1
    if not (set(due) <= set(shown) or may_skip):
        raise WrongValue(f"the {name} axis names {listed(own_texts)}, and not {listed(texts)}")
    in_order = [text for text in due if text in shown]
    # seaborn lists horizontal bars from the top, and pyplot from the bottom.
    is_turned = _is_reversed(given_axis) != _is_reversed(wanted_axis)
    if order_counts and common != in_order and not (is_turned and common[::-1] == in_order):
        raise WrongValue(f"the {name} axis should have the order {listed(texts)}")
    sources = [position for position, text in given_axis.names if plain(text) in due]
    targets = [wanted_axis.names[due.index(text)][0] for text in common]
    if shown == due:  # a name may occur twice, as the initials of months do
        targets = [position for position, _ in wanted_axis.names]
    _move(given.marks, name, partial(_through, np.array(sources), np.array(targets)))


def _is_reversed(axis: Axis) -> bool:
    return axis.limits[0] > axis.limits[1]


def _number_in(text: str) -> float:
    """Return the number or the date that a tick's text gives, or else NaN."""
    text = plain(text)
    if _DATE.fullmatch(text):
        return float((np.datetime64(text, "s") - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    return float(text) if _NUMBER.fullmatch(text) else np.nan


def _upright_on(panel: Panel, name: str) -> list[Marks]:
    """Return the bars and boxes that stand on an axis."""
    marks = of_kind(panel.marks, "bars", "boxes")
    return [found for found in marks if found.is_horizontal == (name == "y")]


def _slots(panel: Panel, name: str) -> np.ndarray:
    """Return the places on an axis at which bars or boxes stand."""
    positions = (found.rows[:, 0] for found in _upright_on(panel, name))
    return np.unique(np.concatenate([np.empty(0), *positions]))


def _standing(panel: Panel, name: str) -> list[Marks]:
    """Return the marks that belong to a category: bars, boxes, and what is drawn on them."""
    return [
        found
        for found in of_kind(panel.marks, "bars", "boxes", "outliers", "points", "line")
        if found.kind != "line"
        or (found.role != "endless" and np.ptp(found.rows[:, columns_on(found, name)]) == 0)
    ]


def _has_one_to_a_tick(panel: Panel, name: str, ticks: np.ndarray) -> bool:
    """Tell whether each bar or box of a series stands by a tick of its own."""
    for found in _upright_on(panel, name):
        places = _snapped(ticks, _REACH, found.rows[:, 0])
        if not np.isin(places, ticks).all() or len(set(places)) < len(set(found.rows[:, 0])):
            return False
    return True


def _centres_of_groups(panel: Panel, name: str, may_touch: bool) -> np.ndarray:
    """Return the centre of each group, if several series of bars stand side by side.

    Groups that touch look just like one series in alternating colours, so `may_touch` says which.
    """
    series = [np.sort(found.rows[:, 0]) for found in _upright_on(panel, name)]
    if len(series) < 2 or len({len(places) for places in series}) > 1 or len(series[0]) < 2:
        return np.empty(0)
    widths = np.ptp(series, axis=0)
    is_grouped = widths.min() > 0 and np.allclose(widths, widths[0])
    group_width = widths[0] * len(series) / (len(series) - 1)
    is_apart = group_width < np.diff(series[0]).min() * (1.001 if may_touch else 0.999)
    return np.asarray(np.mean(series, axis=0)) if is_grouped and is_apart else np.empty(0)


def _has_unnamed_boxes(panel: Panel, places: np.ndarray) -> bool:
    """Tell whether a panel's boxes stand at 0, 1, 2, ... or at 1, 2, 3, ..., as by default."""
    is_counting = len(places) and places[0] in (0, 1) and (np.diff(places) == 1).all()
    return bool(is_counting and of_kind(panel.marks, "boxes"))


def _move(marks: list[Marks], name: str, function: Callable[[np.ndarray], np.ndarray]) -> None:
    for found in of_kind(marks, *COLUMNS):
        found.rows = found.rows.astype(float)
        columns = columns_on(found, name)
        found.rows[:, columns] = function(found.rows[:, columns])


def _snapped(ticks: np.ndarray, reach: float, values: np.ndarray) -> np.ndarray:
    """Move each value onto the nearest tick, if that is within `reach` of the ticks' spacing."""
    nearest = ticks[np.searchsorted((ticks[1:] + ticks[:-1]) / 2, values)]
    spacing = np.diff(ticks).min(initial=np.inf)
    return np.where(np.abs(values - nearest) <= reach * spacing, nearest, values)


def _through(sources: np.ndarray, targets: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Map each source to its target, and any other value in proportion."""
    slope = (targets[-1] - targets[0]) / (sources[-1] - sources[0]) if len(sources) > 1 else 1
    inside = np.clip(values, sources[0], sources[-1])
    return np.asarray(np.interp(inside, sources, targets) + slope * (values - inside))


def _start_of_period(periods: np.ndarray, days: np.ndarray) -> np.ndarray:
    starts, ends = periods[np.maximum(np.searchsorted(periods[:, 0], days, "right") - 1, 0)].T
    return np.where((days >= starts.T) & (days < ends.T), starts.T, days)
