"""Tie each entry of a legend to the marks that it names.

This goes by their look, as a reader does. An artist's own label may not be what its legend says:
`legend(["a", "b"])` overrides it, and seaborn's legends are made of separate artists.
"""

from typing import Any

from grader.protocol.figures.drawing import Marks
from grader.protocol.figures.looks import colour_name, colours_of, has_line, is_a, style_of


def label_marks(legends: list[Any], marks: list[Marks]) -> list[str]:
    """Set the `label` of each of a panel's marks that a legend names. Return the legend's texts."""
    entries = [
        (handle, text.get_text())
        for legend in legends
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
    ]
    coloured = [
        (handle, colour_name(colours_of(handle)[0]), text)
        for handle, text in entries
        if is_a(handle, "Line2D", "Patch", "Collection")
    ]
    listed = {(colour, text) for _, colour, text in coloured}
    for handle, colour, text in coloured:
        # Marks of this colour may belong to another entry, as on a second y axis.
        candidates = [
            found
            for found in marks
            if found.colour == colour
            and not found.label
            and (found.given_label == text or (colour, found.given_label) not in listed)
        ]
        likenesses = [_likeness(found, handle, text) for found in candidates]
        best = max(likenesses, default=None)
        for found, likeness in zip(candidates, likenesses, strict=True):
            if likeness == best:
                found.label = text
    return [text for _, text in entries]


def legends_of(axes: Any) -> list[Any]:
    """Return the legends of a panel, of those that lie on top of it, and of the whole figure."""
    place = axes.get_position(original=True).bounds
    twins = [
        other for other in axes.figure.axes if other.get_position(original=True).bounds == place
    ]
    children = [child for twin in twins for child in (*twin.artists, twin.get_legend())]
    legends = {id(child): child for child in (*children, *axes.figure.legends)}
    return [child for child in legends.values() if is_a(child, "Legend") and child.get_visible()]


def _likeness(marks: Marks, handle: Any, text: str) -> tuple[bool, bool, bool]:
    """Return how well marks of an entry's colour fit that entry. The greatest fits best."""
    if is_a(handle, "PathCollection") or (is_a(handle, "Line2D") and not has_line(handle)):
        is_same_kind = marks.kind == "points"
    elif is_a(handle, "Line2D", "LineCollection"):
        is_same_kind = marks.kind == "line"
    else:
        is_same_kind = marks.kind not in ("points", "line")
    if marks.role == "error bar":  # its entry is for the points or the line that it belongs to
        return False, False, False
    is_same_style = marks.style == style_of(handle)
    return marks.given_label == text, is_same_kind or is_a(handle, "LineCollection"), is_same_style
