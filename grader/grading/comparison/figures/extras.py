"""Judge what a student drew beyond the reference's marks: decoration is free, and data is not."""

from grader.grading.comparison.figures.curves import is_edge_of, is_straight
from grader.grading.comparison.figures.measuring import of_kind, rows_of
from grader.grading.comparison.figures.pair import PanelPair
from grader.grading.comparison.figures.wording import noun_for, quoted
from grader.grading.comparison.values import Undecided, WrongValue
from grader.protocol.figures.drawing import Marks
from grader.protocol.optional_numpy import np

_SHOWS_MORE = "Its figure shows more data than the solution's, so a person must look."


def require_only_decoration(pair: PanelPair) -> None:
    """Raise if the panel shows data that the reference does not.

    One more series of a kind that the reference draws is wrong. Of another kind, such as a density
    over a histogram, it may be a welcome addition, so a person decides.
    """
    extras = [
        found
        for found in pair.given.marks
        if not (pair.is_used(found) or _is_decoration(pair, found))
    ]
    due = {found.kind for found in pair.wanted.marks if not _is_decoration_by_form(pair, found)}
    for found in extras:
        if found.kind in due or not due:
            named = f" labelled {quoted(found.label)}" if found.label else ""
            raise WrongValue(f"there is a series too many: {noun_for(found)}{named}")
    for line in of_kind(extras, "line"):
        points = rows_of(of_kind(pair.wanted.marks, "points"))
        if (pair.rulers.nearest(line.rows, points) >= 0).all():
            raise WrongValue("the points should not be joined by a line")
    if extras:
        raise Undecided(_SHOWS_MORE)


def _is_decoration(pair: PanelPair, extra: Marks) -> bool:
    rulers, wanted = pair.rulers, pair.wanted.marks
    if extra.kind == "line":
        if _is_decoration_by_form(pair, extra):
            return not _is_like_a_series(pair, extra)
        return any(is_edge_of(rulers, extra, area) for area in of_kind(wanted, "area"))
    if extra.kind == "points":  # markers on a line, or on the ends of the bars
        ends = [
            bars.rows[:, [2, 0] if bars.is_horizontal else [0, 2]]
            for bars in of_kind(wanted, "bars")
        ]
        vertices = np.concatenate([rows_of(of_kind(wanted, "line")), *ends])
        # A lone marker points something out, unless the data were drawn as such markers too.
        is_highlight = len(extra.rows) == 1 and not any(
            len(found.rows) == 1 and found.style == extra.style and pair.is_used(found)
            for found in pair.given.marks
        )
        return is_highlight or bool((rulers.nearest(extra.rows, vertices) >= 0).all())
    if extra.kind == "area":  # shading under a curve, or a band around it
        return not of_kind(wanted, "area") or not np.ptp(extra.rows[:, 1:], axis=0).any()
    return extra.kind in ("band", "shape", "outliers")


def _is_decoration_by_form(pair: PanelPair, marks: Marks) -> bool:
    """Tell whether marks are a guide line or an error bar, and no curve of data."""
    return marks.kind == "line" and bool(
        marks.role or is_straight(marks) or is_straight(marks, pair.rulers)
    )


def _is_like_a_series(pair: PanelPair, line: Marks) -> bool:
    """Tell whether a straight line is solid and slopes, at the x values of a reference's line."""
    if line.role or line.is_dashed or not np.ptp(line.rows, axis=0).all():
        return False
    lines = of_kind(pair.wanted.marks, "line")
    return any(np.array_equal(line.rows[:, 0], other.rows[:, 0]) for other in lines)
