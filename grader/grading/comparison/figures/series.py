"""Compare points, bars, boxes and slices, and the labels and colours that put them in series."""

from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from grader.grading.comparison.figures.measuring import has_look_alikes, of_kind, rows_of
from grader.grading.comparison.figures.pair import DRAWN_ANOTHER_WAY, PanelPair
from grader.grading.comparison.figures.wording import plain, quoted
from grader.grading.comparison.values import Undecided, WrongValue
from grader.protocol.figures.drawing import COLUMNS, Marks
from grader.protocol.optional_numpy import np

# A colour map with more values than this shows a quantity, and does not name groups.
_MAX_COLOUR_CODES = 12


def require_same_points(pair: PanelPair) -> None:
    """Raise unless the panel has just the reference's points, in the same series."""
    wanted = of_kind(pair.wanted.marks, "points")
    if not wanted:
        return
    rulers, due = pair.rulers, rows_of(wanted)
    # The markers on a line that is right in itself are decoration, unless they are these points.
    marked_lines = [
        line
        for line in of_kind(pair.given.marks, "line")
        if line.has_markers
        and (not pair.is_used(line) or (rulers.nearest(line.rows, due) >= 0).all())
    ]
    candidates = of_kind(pair.given.marks, "points") + marked_lines
    if not candidates:
        raise pair.lacks(wanted[0])
    is_due = _split(rulers.nearest(rows_of(candidates), due) >= 0, candidates)
    given = [found for found, flags in zip(candidates, is_due, strict=True) if flags.any()]
    shown = rows_of(given)
    missing = due[rulers.nearest(due, shown) < 0]
    if len(missing) and (rulers.nearest(due, rows_of(candidates)[:, ::-1]) >= 0).all():
        raise WrongValue("x and y are the wrong way round")
    if len(missing):
        count = f" ({len(missing)} of the {len(due)} are missing)" if len(missing) > 1 else ""
        raise WrongValue(f"there should be a point at {rulers.place(missing[0])}{count}")
    if len(stray := shown[rulers.nearest(shown, due) < 0]):
        raise WrongValue(f"there should be no point at {rulers.place(stray[0])}")
    for line in of_kind(given, "line"):
        if not pair.is_used(line):
            raise WrongValue("the points should not be joined by a line")
    pair.use(*given)
    if _is_shaded(wanted):
        _require_same_trend(pair, given, wanted, "colour", lambda found: found.shades)
    else:
        _require_same_series(pair, given, wanted, lambda row: f"the point at {rulers.place(row)}")
    if any(found.sizes is not None for found in wanted):
        _require_same_trend(pair, given, wanted, "size", lambda found: found.sizes)


def require_same_bars(pair: PanelPair) -> None:
    """Raise unless the panel has just the reference's bars, stacked and in series as they are."""
    for is_horizontal in (False, True):
        wanted = _lying(pair.wanted.marks, "bars", is_horizontal)
        given = _lying(pair.given.marks, "bars", is_horizontal)
        if wanted and not given:
            raise pair.lacks(wanted[0])
        if wanted:
            pair.use(*given)
            _require_same_bars(pair, _as_stacked(given), _as_stacked(wanted))


def require_same_boxes(pair: PanelPair) -> None:
    """Raise unless the panel has just the reference's box plots, and their outliers."""
    for is_horizontal in (False, True):
        wanted = _lying(pair.wanted.marks, "boxes", is_horizontal)
        given = _lying(pair.given.marks, "boxes", is_horizontal)
        if wanted and not given and len(of_kind(pair.given.marks, "line")) > 2:
            raise Undecided(DRAWN_ANOTHER_WAY)  # they may be built by hand
        if wanted and not given:
            raise pair.lacks(wanted[0])
        if wanted:
            pair.use(*given)
            _require_same_boxes(pair, given, wanted)


def require_same_slices(pair: PanelPair) -> None:
    """Raise unless a pie has the reference's shares, with its labels. Their order is free."""
    wanted, given = of_kind(pair.wanted.marks, "slices"), of_kind(pair.given.marks, "slices")
    if not wanted:
        return
    if not given:
        raise pair.lacks(wanted[0])
    if len(given) != len(wanted):
        raise WrongValue(f"the pie should have {len(wanted)} slices, not {len(given)}")
    pair.use(*given)
    for due in sorted(wanted, key=lambda found: not found.label):
        share = f"{due.rows.item() * 100:.4g}%"
        # matplotlib works out the angles in single precision.
        allowance = max(pair.rulers.tolerance.relative, 1e-6)
        fitting = [
            found for found in given if abs(found.rows.item() - due.rows.item()) <= allowance
        ]
        if not fitting:
            of_what = f" for {quoted(due.label)}" if due.label else ""
            raise WrongValue(f"there should be a slice of {share}{of_what}")
        # A label may go on to give the share, as in "Rent (40%)".
        found = max(fitting, key=lambda found: _starts_with(found.label, due.label))
        if not _starts_with(found.label, due.label):
            own = f", not {quoted(found.label)}" if found.label else ""
            raise WrongValue(f"the slice of {share} should be labelled {quoted(due.label)}{own}")
        given = [other for other in given if other is not found]


def _starts_with(text: str, label: str) -> bool:
    text, label = plain(text), plain(label)
    return not label or text == label or text.startswith((f"{label} (", f"{label}:"))


def _lying(marks: list[Marks], kind: str, is_horizontal: bool) -> list[Marks]:
    return [found for found in marks if found.kind == kind and found.is_horizontal == is_horizontal]


def _split(values: np.ndarray, marks: list[Marks]) -> list[np.ndarray]:
    """Split values, one for each row of all these marks, by the marks that they belong to."""
    return np.split(values, np.cumsum([len(found.rows) for found in marks])[:-1])


def _as_stacked(bars: list[Marks]) -> list[Marks]:
    """Return the bars with rows of (position, length, foot of its stack, head of its stack).

    So the order within a stack is free, as it differs between libraries.
    """
    rows = rows_of(bars).astype(float)
    stacked = np.column_stack([rows[:, 0], rows[:, 2] - rows[:, 1], rows[:, 1:]])
    keys = [[f"{value:.9g}" for value in row] for row in (rows + 0.0).tolist()]
    under: dict[tuple[str, str], int] = {}
    feet = list(range(len(rows)))
    outward = [at for at in np.argsort(np.abs(rows[:, 1]), kind="stable") if stacked[at, 1]]
    for index in outward:
        position, base, top = keys[index]
        if base != "0" and (position, base) in under:
            feet[index] = feet[under[position, base]]
        under[position, top] = index
    heads = {feet[index]: rows[index, 2] for index in outward}
    for index in outward:
        stacked[index, 2:] = rows[feet[index], 1], heads[feet[index]]
    parts = [part[part[:, 1] != 0] for part in _split(stacked, bars)]
    return [
        replace(found, kind="shape", rows=part)
        for found, part in zip(bars, parts, strict=True)
        if len(part)
    ]


def _require_same_bars(pair: PanelPair, given: list[Marks], wanted: list[Marks]) -> None:
    is_horizontal = any(found.is_horizontal for found in (*given, *wanted))
    rulers, measure = pair.rulers, "long" if is_horizontal else "high"
    along, across = rulers.of_columns(2, is_horizontal)
    due, shown = rows_of(wanted, 4), rows_of(given, 4)

    def bar_at(row: np.ndarray) -> str:
        return f"the bar at {along.words(row[0])}"

    def first_missing(rows: np.ndarray, others: np.ndarray, columns: int) -> np.ndarray | None:
        found = rulers.nearest(rows[:, :columns], others[:, :columns], is_horizontal)
        return rows[np.argmin(found)] if (found < 0).any() else None

    if (row := first_missing(due, shown, 1)) is not None:
        count = f" ({len(due)} bars in all, not {len(shown)})" if len(due) != len(shown) else ""
        raise WrongValue(f"there should be a bar at {along.words(row[0])}{count}")
    if (row := first_missing(due, shown, 2)) is not None:
        there = shown[rulers.nearest(shown[:, :1], row[None, :1], is_horizontal) >= 0]
        if len(there) > 1:
            raise WrongValue(f"one bar at {along.words(row[0])} should be {row[1]:.6g} {measure}")
        raise WrongValue(f"{bar_at(row)} should be {row[1]:.6g} {measure}, not {there[0, 1]:.6g}")
    if (row := first_missing(shown, due, 2)) is not None:
        raise WrongValue(f"{bar_at(row)} that is {row[1]:.6g} {measure} should not be there")
    if (row := first_missing(due, shown, 4)) is not None:
        ends = f"from {across.words(row[2])} to {across.words(row[3])}"
        if abs(row[3] - row[2]) > abs(row[1]) * (1 + 1e-9):
            raise WrongValue(f"the bars at {along.words(row[0])} should be stacked, {ends}")
        raise WrongValue(f"{bar_at(row)} should reach {ends}")
    if wanted:  # every bar may be of length 0
        _require_same_series(pair, given, wanted, bar_at)


def _require_same_boxes(pair: PanelPair, given: list[Marks], wanted: list[Marks]) -> None:
    rulers, is_horizontal = pair.rulers, wanted[0].is_horizontal
    along, across = rulers.of_columns(2, is_horizontal)
    due, shown = rows_of(wanted), rows_of(given)
    if len(due) != len(shown):
        raise WrongValue(f"there should be {len(due)} boxes, not {len(shown)}")
    for row in due[rulers.nearest(due, shown, is_horizontal) < 0][:1]:
        there = shown[rulers.nearest(shown[:, :1], row[None, :1], is_horizontal) >= 0]
        if not len(there):
            raise WrongValue(f"there should be a box at {along.words(row[0])}")
        differences = np.abs(there - row)
        closest = int(differences.sum(axis=1).argmin())
        column = int(differences[closest].argmax())
        raise WrongValue(
            f"the {COLUMNS['boxes'][column]} of the box at {along.words(row[0])} should be"
            f" {across.words(row[column])}, not {across.words(there[closest, column])}"
        )
    outliers, own = (rows_of(of_kind(side.marks, "outliers")) for side in (pair.wanted, pair.given))
    for position, value in outliers[rulers.nearest(outliers, own, is_horizontal) < 0][:1]:
        place = f"the box at {along.words(position)}"
        raise WrongValue(f"{place} should show the outlier {across.words(value)}")
    _require_same_series(pair, given, wanted, lambda row: f"the box at {along.words(row[0])}")


def _require_same_series(
    pair: PanelPair, given: list[Marks], wanted: list[Marks], describe: Callable[[np.ndarray], str]
) -> None:
    """Raise unless marks that are all in place also have the reference's labels and groups."""
    is_horizontal = wanted[0].is_horizontal

    def outside(marks: list[Marks], others: list[Marks]) -> np.ndarray:
        rows = rows_of(marks, wanted[0].rows.shape[1])
        found = pair.rulers.nearest(rows, rows_of(others, rows.shape[1]), is_horizontal)
        return np.asarray(rows[found < 0])

    by_label = _grouped(given, lambda found: plain(pair.label_of(found)))
    labelled = [found for found in wanted if found.label]
    for label, series in _grouped(labelled, lambda found: plain(found.label)).items():
        for row in outside(series, by_label.get(label, []))[:1]:
            holders = _split(pair.rulers.nearest(rows_of(given), row[None], is_horizontal), given)
            own = next(found for found, at in zip(given, holders, strict=True) if (at >= 0).any())
            raise pair.mislabelled(describe(row), series[0].label, pair.label_of(own))
        for row in outside(by_label[label], series)[:1]:
            raise WrongValue(f"{describe(row)} should not be labelled {quoted(series[0].label)}")
    if labelled and has_look_alikes(given) and not has_look_alikes(wanted):
        raise WrongValue("each series should have a colour or a marker of its own")
    groups = _grouped(wanted, _look)
    # A colour for each bar or box only repeats what the axis says.
    positions = rows_of(wanted)[:, 0]
    is_one_each = len(set(positions)) == len(positions) == len(groups)
    if len(groups) < 2 or (is_one_each and wanted[0].kind != "points"):
        return
    own_groups = list(_grouped(given, _look).values())
    for series in (group for group in groups.values() if not group[0].label):
        if all(len(outside(series, own)) or len(outside(own, series)) for own in own_groups):
            raise WrongValue(
                f"the data should be in {len(groups)} groups that look different, and"
                f" {describe(series[0].rows[0])} is not with just its own group"
            )


def _look(marks: Marks) -> str:
    return f"{marks.colour} {marks.style}"


def _grouped(marks: list[Marks], key: Callable[[Marks], str]) -> dict[str, list[Marks]]:
    groups = defaultdict(list)
    for found in marks:
        groups[key(found)].append(found)
    return dict(groups)


def _is_shaded(points: list[Marks]) -> bool:
    """Tell whether the colours of these points show a quantity."""
    shades = [found.shades for found in points if found.has_colour_map and found.shades is not None]
    values = np.unique(np.concatenate([np.empty(0), *shades]))
    is_quantity = len(values) > _MAX_COLOUR_CODES or (values % 1).any()
    is_many = len(values) == len(rows_of(points)) > 2 and not any(found.label for found in points)
    return bool(is_quantity or is_many or any(not found.colour for found in points))


def _require_same_trend(
    pair: PanelPair,
    given: list[Marks],
    wanted: list[Marks],
    what: str,
    numbers_of: Callable[[Marks], np.ndarray | None],
) -> None:
    """Raise unless the points' colours or sizes rise with the reference's, on any scale."""

    def varying(marks: list[Marks]) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows that have a number, in order of place and number, with the numbers."""
        kept = [(found.rows, numbers_of(found)) for found in marks]
        parts = [np.column_stack([rows, numbers]) for rows, numbers in kept if numbers is not None]
        table = np.concatenate([np.empty((0, 3)), *parts])
        # Where points coincide, there is no telling which is which.
        _, first, counts = np.unique(table[:, :2], axis=0, return_index=True, return_counts=True)
        return table[first[counts == 1], :2], table[first[counts == 1], 2]

    (due, due_numbers), (shown, own_numbers) = varying(wanted), varying(given)
    problem = f"the {what} of each point should show its value"
    if not len(due):
        return
    if not len(shown) and len(given) == 1:
        raise WrongValue(problem)
    found = pair.rulers.nearest(due, shown)
    if (found < 0).any():
        raise Undecided(DRAWN_ANOTHER_WAY)
    is_exact = what == "size" or all(marks.has_colour_map for marks in (*given, *wanted))
    own_numbers = own_numbers[found]
    # A lightness may fall as the value rises, and is rounded on the way.
    slack = (1e-6 if is_exact else 0.02) * np.ptp(own_numbers)
    for sign in (1,) if is_exact else (1, -1):
        ordered = sign * own_numbers[np.argsort(due_numbers, kind="stable")]
        if np.ptp(own_numbers) and (np.maximum.accumulate(ordered) - ordered).max() <= slack:
            return
    raise WrongValue(problem) if is_exact else Undecided(DRAWN_ANOTHER_WAY)
