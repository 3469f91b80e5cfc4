"""Compare lines and shaded areas by their course, however many points they were drawn through."""

from collections.abc import Callable

from grader.grading.comparison.figures.measuring import Rulers, has_look_alikes, of_kind
from grader.grading.comparison.figures.pair import DRAWN_ANOTHER_WAY, PanelPair
from grader.grading.comparison.figures.wording import plain, quoted
from grader.grading.comparison.values import Undecided, WrongValue
from grader.protocol.figures.drawing import Marks
from grader.protocol.optional_numpy import np

# A line through fewer points than this is data, and no smooth curve.
_SMOOTH_POINTS = 20
# The most that a smooth curve may move when it is drawn through other points, as a share of the
# range of the data.
_SMOOTH_SHARE = 0.02
# A straight line that crosses this share of the data's range is a guide, whose ends are free.
_GUIDE_SHARE = 0.8
_MAX_GUIDES = 4
# How many of the student's curves are tried for one of the reference's, the most alike first.
_MAX_TRIES = 12
_LOOK_ALIKE = "Two entries in its legend look the same, so a person must look."


def require_same_lines(pair: PanelPair) -> None:
    """Raise unless the panel has each of the reference's lines, with its label."""
    rulers, areas = pair.rulers, of_kind(pair.wanted.marks, "area")
    # pandas outlines each area in the area's own colour, so that no line is seen.
    wanted = [
        line
        for line in of_kind(pair.wanted.marks, "line")
        if not any(
            area.is_opaque and area.colour == line.colour and is_edge_of(rulers, line, area)
            for area in areas
        )
    ]
    has_data = any(found.kind != "line" or not is_straight(found) for found in pair.wanted.marks)
    # Straight lines are themselves the data if there is nothing else, or if there are many.
    has_guides = has_data and sum(map(is_straight, wanted)) <= _MAX_GUIDES

    def is_same(given: Marks, due: Marks) -> bool:
        if due.role == "endless" or (has_guides and _is_guide(rulers, due)):
            return _is_guide(rulers, given) and _lies_along(rulers, given, due)
        return given.role != "endless" and _is_same_curve(rulers, given.rows, due.rows)

    _require_each(pair, wanted, of_kind(pair.given.marks, "line"), is_same)


def require_same_areas(pair: PanelPair) -> None:
    """Raise unless the panel has each of the reference's shaded areas, with its label."""

    def is_same(given: Marks, due: Marks) -> bool:
        edges = ((given.rows[:, [0, edge]], due.rows[:, [0, edge]]) for edge in (1, 2))
        return all(_is_same_curve(pair.rulers, *rows) for rows in edges)

    wanted, given = (of_kind(panel.marks, "area") for panel in (pair.wanted, pair.given))
    _require_each(pair, wanted, given, is_same)


def is_straight(line: Marks, rulers: Rulers | None = None) -> bool:
    """Tell whether all of a line's points are in a row: as data, or as seen on `rulers`."""
    points = rulers.in_allowances(line.rows) if rulers else line.rows
    centred = (points - points.mean(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-300)
    spread = np.linalg.svd(centred, compute_uv=False)
    return bool(spread[-1] <= 1e-7 * spread[0])


def is_edge_of(rulers: Rulers, line: Marks, area: Marks) -> bool:
    """Tell whether a line runs along the upper or the lower edge of an area."""
    edges = np.concatenate([area.rows[:, [0, 1]], area.rows[:, [0, 2]]])
    return bool((rulers.nearest(line.rows, edges) >= 0).all())


def _require_each(
    pair: PanelPair,
    wanted: list[Marks],
    given: list[Marks],
    is_same: Callable[[Marks, Marks], bool],
) -> None:
    """Find one of the student's curves for each of the reference's, and compare their labels."""
    if wanted and not given:
        raise pair.lacks(wanted[0])
    outlines = np.array([_outline(pair.rulers, found) for found in given])
    endless = [found for found in given if found.role == "endless"]
    matches = []
    for due in wanted:
        order = np.argsort(np.abs(outlines - _outline(pair.rulers, due)).sum(axis=1), kind="stable")
        alike = [given[index] for index in (order if due.role == "endless" else order[:_MAX_TRIES])]
        fitting = [found for found in (*alike, *endless) if is_same(found, due)]
        if not fitting:
            raise _difference(pair, due, alike, len(given) > len(wanted))
        pair.use(*fitting)
        matches.append((due, fitting))
    for label in dict.fromkeys(due.label for due in wanted if due.label):
        named = [(due, fitting) for due, fitting in matches if due.label == label]
        own = [[plain(pair.label_of(found)) for found in fitting] for _, fitting in named]
        # Of many lines that look alike, the legend need name only one.
        is_named = any(plain(label) in labels for labels in own)
        for (due, fitting), labels in zip(named, own, strict=True):
            if plain(label) not in labels and not (is_named and "" in labels):
                what = f"the {_noun(due)} {_whereabouts(pair.rulers, due)}"
                raise pair.mislabelled(what, label, pair.label_of(fitting[0]))
    if has_look_alikes(
        [found for due, fitting in matches for found in fitting if due.label]
    ) and not has_look_alikes(wanted):
        raise Undecided(_LOOK_ALIKE)


def _noun(curve: Marks) -> str:
    return "shaded area" if curve.kind == "area" else curve.role.removeprefix("endless") or "line"


def _whereabouts(rulers: Rulers, curve: Marks) -> str:
    """Return the words that tell a line or an area from the others."""
    first, last = curve.rows[0, [0, -1]], curve.rows[-1, [0, -1]]
    if curve.role == "endless" and first[0] == last[0]:
        return f"at x = {rulers.x.words(first[0])}"
    if curve.role == "endless" and first[1] == last[1]:
        return f"at y = {rulers.y.words(first[1])}"
    return f"from {rulers.place(first)} to {rulers.place(last)}"


def _difference(pair: PanelPair, due: Marks, alike: list[Marks], has_more: bool) -> Exception:
    """Return the error for a curve of the reference's that none of the student's follows."""
    rulers, noun = pair.rulers, _noun(due)
    named = f"{noun} {quoted(due.label)}" if due.label else noun
    free = [found for found in alike if not pair.is_used(found) and found.role != "endless"]
    if due.kind == "line" and has_more and all(len(found.rows) == 2 for found in free[:2]):
        pieces = np.concatenate([found.rows for found in of_kind(pair.given.marks, "line")])
        if len(due.rows) > 2 and (rulers.nearest(due.rows, pieces) >= 0).all():
            return Undecided(DRAWN_ANOTHER_WAY)  # it may be drawn a piece at a time
    if due.kind == "area" and of_kind(pair.given.marks, "shape"):
        return Undecided(DRAWN_ANOTHER_WAY)
    for found in free[:1] if due.role != "endless" else ():
        if due.kind == "line" and _is_same_curve(rulers, found.rows[:, ::-1], due.rows):
            return WrongValue("x and y are the wrong way round")
        is_missed = rulers.nearest(due.rows, found.rows) < 0
        if not is_missed.any() and len(found.rows) == len(due.rows):
            return WrongValue(f"the {named} joins its points in the wrong order")
        at_same_x = rulers.nearest(due.rows[:, :1], found.rows[:, :1])
        for index in np.flatnonzero(is_missed & (at_same_x >= 0))[:1]:
            row, own = due.rows[index], found.rows[at_same_x[index]]
            column = 1 + int(np.abs(row - own)[1:].argmax())
            return WrongValue(
                f"at x = {rulers.x.words(row[0])}, the {named} should be at"
                f" {rulers.y.words(row[column])}, not {rulers.y.words(own[column])}"
            )
        if due.kind == "line" and (_in_one_direction(due.rows) is not None):
            return WrongValue(
                f"the {named} should take another course, {_whereabouts(rulers, due)}"
            )
    return WrongValue(f"the {named} {_whereabouts(rulers, due)} is missing")


def _outline(rulers: Rulers, curve: Marks) -> np.ndarray:
    """Return a few numbers that are much the same for curves that are the same."""
    x = rulers.x.scaled(curve.rows[:, 0]) / rulers.x.span
    y = rulers.y.scaled(curve.rows[:, -1]) / rulers.y.span
    return np.array([x.min(), x.max(), y.min(), y.max(), y[x.argmin()], y[x.argmax()], y.mean()])


def _is_guide(rulers: Rulers, line: Marks) -> bool:
    """Tell whether a line is straight and crosses most of the data, as a fit does."""
    if line.role:
        return line.role == "endless"
    x, y = rulers.x.scaled(line.rows[:, 0]), rulers.y.scaled(line.rows[:, 1])
    reach = max(np.ptp(x) / rulers.x.span, np.ptp(y) / rulers.y.span)
    return bool(reach >= _GUIDE_SHARE and is_straight(line, rulers))


def _lies_along(rulers: Rulers, line: Marks, other: Marks) -> bool:
    """Tell whether two straight lines would coincide if they went on."""
    start, end = _ends(rulers.in_allowances(other.rows))
    direction = (end - start) / np.hypot(*(end - start))
    offsets = _ends(rulers.in_allowances(line.rows)) - start
    distances = offsets[:, 0] * direction[1] - offsets[:, 1] * direction[0]
    if line.role == other.role == "endless":  # their points may be very close, or very far apart
        own = np.diff(offsets, axis=0)[0]
        turn = abs(own[0] * direction[1] - own[1] * direction[0]) / np.hypot(*own)
        return bool(abs(distances[0]) <= 1 and turn <= max(rulers.tolerance.relative, 1e-6))
    return bool(np.abs(distances).max() <= 1)


def _ends(points: np.ndarray) -> np.ndarray:
    column = points[:, np.ptp(points, axis=0).argmax()]
    return np.asarray(points[[column.argmin(), column.argmax()]])


def _is_same_curve(rulers: Rulers, given: np.ndarray, wanted: np.ndarray) -> bool:
    shown, due = rulers.in_allowances(given), rulers.in_allowances(wanted)
    return (
        _has_same_points(shown, due)
        or _has_same_points(_corners(shown), _corners(due))
        or _is_same_smooth_curve(shown, due, rulers.y.span / rulers.y.allowance)
    )


def _has_same_points(shown: np.ndarray, due: np.ndarray) -> bool:
    return shown.shape == due.shape and any(
        np.abs(points - due).max() <= 1 for points in (shown, shown[::-1])
    )


def _corners(points: np.ndarray) -> np.ndarray:
    """Return a line's two ends and the points at which it turns."""
    points = np.asarray(points[np.append(True, np.diff(points, axis=0).any(axis=1))])
    if len(points) < 2:
        return points
    steps = np.diff(points, axis=0)
    steps /= np.hypot(*steps.T)[:, None]
    turns = np.abs(steps[:-1, 0] * steps[1:, 1] - steps[:-1, 1] * steps[1:, 0]) > 1e-7
    if not turns.any():  # a straight line may go to and fro, through unsorted data
        return _ends(points)
    turns |= (steps[:-1] * steps[1:]).sum(axis=1) < 0
    return np.asarray(points[np.concatenate([[True], turns, [True]])])


def _in_one_direction(points: np.ndarray) -> np.ndarray | None:
    """Return a curve's points from left to right, or None if it doubles back."""
    return next((run for run in (points, points[::-1]) if (np.diff(run[:, 0]) > 0).all()), None)


def _is_same_smooth_curve(first: np.ndarray, second: np.ndarray, span: float) -> bool:
    """Tell whether two curves are one smooth function, drawn through different values of x."""
    runs = [_in_one_direction(points) for points in sorted((first, second), key=len)]
    coarse, fine = runs
    if coarse is None or fine is None or len(coarse) < _SMOOTH_POINTS:
        return False
    steps = [np.diff(run[:, 0]).max() for run in (coarse, fine)]
    # On the same grid, a curve that ends a step early has lost a point.
    is_same_grid = np.isclose(steps[0], steps[1], rtol=1e-4)
    if is_same_grid or np.abs(coarse[[0, -1], 0] - fine[[0, -1], 0]).max() > max(steps) + 1:
        return False
    (x, y), (fine_x, fine_y) = coarse.T, fine.T
    # Between two points, a smooth curve leaves their chord by less than it bends at either.
    bends = np.abs(np.diff(np.diff(fine_y) / np.diff(fine_x))) * np.diff(fine_x)[1:]
    if np.median(bends) > _SMOOTH_SHARE * span:
        return False
    bends = np.pad(bends, 1, mode="edge")
    inside = (x >= fine_x[0]) & (x <= fine_x[-1])
    after = np.clip(np.searchsorted(fine_x, x[inside]), 1, len(fine_x) - 1)
    allowed = 1 + np.minimum(np.maximum(bends[after - 1], bends[after]) / 2, _SMOOTH_SHARE * span)
    is_on_it = np.abs(np.interp(x[inside], fine_x, fine_y) - y[inside]) <= allowed
    # The coarser curve must not cut off a peak of the finer one.
    between = (fine_x >= x[0]) & (fine_x <= x[-1])
    gaps = np.abs(np.interp(fine_x[between], x, y) - fine_y[between])
    return bool(is_on_it.all() and gaps.max(initial=0) <= 1 + 2.5 * _SMOOTH_SHARE * span)
