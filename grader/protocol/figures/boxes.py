"""Find box plots among a panel's lines.

matplotlib draws a box as an outline, two whiskers, perhaps two caps, a median, and then markers.
pandas and seaborn go through the same code, with other widths and positions.
"""

from itertools import takewhile
from typing import Any

from grader.protocol.figures.drawing import Marks
from grader.protocol.figures.looks import colour_name, colours_of, has_line, is_a
from grader.protocol.optional_numpy import np

# The vertices of a plain and of a notched outline, as a line and as a patch.
_OUTLINE_VERTICES = (5, 6, 11, 12)


def find_boxes(lines: list[Any], patches: list[Any]) -> tuple[list[Marks], list[Any]]:
    """Return the boxes and their outliers, and the artists that they are made of."""
    marks: list[Marks] = []
    parts: list[Any] = []
    filled = [patch for patch in patches if is_a(patch, "PathPatch")]
    for index in range(len(lines) - 2):
        whiskers = lines[index : index + 2]
        if any(len(whisker.get_xydata()) != 2 for whisker in whiskers):
            continue
        outlines = [*lines[max(index - 1, 0) : index], *filled]
        for is_horizontal in (False, True):
            if found := _box(whiskers, outlines, lines[index + 2 : index + 7], is_horizontal):
                marks += found[0]
                parts += found[1]
                break
    return marks, parts


def _box(
    whiskers: list[Any], outlines: list[Any], later: list[Any], is_horizontal: bool
) -> tuple[list[Marks], list[Any]] | None:
    def vertices(artist: Any) -> np.ndarray:
        """Return an artist's vertices as (position, value)."""
        return np.asarray(artist.get_path().vertices)[:, :: -1 if is_horizontal else 1]

    def is_centred(artist: Any) -> bool:
        """Tell whether an artist is centred on the whiskers, on a linear or a logarithmic axis."""
        across = vertices(artist)[:, 0]
        if not len(across):
            return True
        low, high = across.min(), across.max()
        return bool(np.isclose((low + high) / 2, position) or np.isclose(low * high, position**2))

    def is_outline(artist: Any) -> bool:
        values = vertices(artist)[:, 1]
        has_quartiles = len(values) in _OUTLINE_VERTICES and {first, third} <= set(values)
        return has_quartiles and is_centred(artist)

    def is_part(line: Any) -> bool:
        values = vertices(line)[:, 1]
        is_crossbar = len(values) == 2 and values[0] == values[1]
        return is_centred(line) and (is_crossbar or not has_line(line))

    ends = np.concatenate([vertices(whisker) for whisker in whiskers])
    position, (first, low, third, high) = ends[0, 0], ends[:, 1]
    if (ends[:, 0] != position).any() or not low <= first <= third <= high:
        return None
    outline = next(filter(is_outline, outlines), None)
    rest = list(takewhile(is_part, later))
    crossbars = [vertices(line)[0, 1] for line in rest if has_line(line)]
    if outline is None or not crossbars:
        return None
    median = crossbars[2] if len(crossbars) > 2 else crossbars[0]
    row = np.array([[position, low, first, median, third, high]])
    marks = [Marks("boxes", row, is_horizontal, colour_name(colours_of(outline)[0]))]
    for markers in (vertices(line) for line in rest if not has_line(line)):
        if len(outliers := markers[(markers[:, 1] < low) | (markers[:, 1] > high)]):
            marks.append(Marks("outliers", outliers, is_horizontal))
    return marks, [outline, *whiskers, *rest]
