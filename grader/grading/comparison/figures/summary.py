"""`drawn`: what a figure shows, as plain values for a check to assert on."""

import re
from typing import Any

from grader.grading.comparison.figures.fetching import CANNOT_BE_READ, decoded, read_figure
from grader.grading.comparison.values import Undecided
from grader.protocol.optional_numpy import np
from grader.sandbox.modules import unobserved


def drawn(figure: Any, *, colours: bool = False) -> list[dict[str, Any]]:
    """Return the title, labels and data of each panel of a figure, or of a single `Axes`.

    `points` holds the (x, y) of all lines and markers, and `bars` the (centre, height) of all
    upright bars. Both are sorted, so that the order of drawing does not matter. `bar names` has the
    words beneath the bars, `cells` the values of each heat map, and `slices` each share of a pie.
    `series` has the `kind`, `label` and `rows` of each line, and of each group of other marks that
    look alike. Its label is what the legend calls it. A colour bar is no panel.

    With `colours`, that entry has a text for each of `points`, which is the same for one colour.
    """
    with unobserved(figure):
        return [_panel(axes, colours) for axes in _axes(figure) if axes.get_label() != "<colorbar>"]


def _axes(figure: Any) -> list[Any]:
    if not hasattr(figure, "axes") and not decoded(read_figure(figure)).is_data:
        raise Undecided(CANNOT_BE_READ)  # another library may have drawn it
    axes = figure.axes
    return axes if type(axes) is list else [axes]


def _panel(axes: Any, colours: bool) -> dict[str, Any]:
    # A slice is a plain list, which crosses from the student's process in one step.
    lines, collections = axes.lines[:], axes.collections[:]
    markers = _of_kind(collections, "PathCollection")
    groups = [line.get_xydata() for line in lines]
    groups += [np.asarray(scatter.get_offsets()) for scatter in markers]
    points = _rows(groups)
    order = _sorting_indices(points)
    patches = axes.patches[:]
    rectangles = _of_kind(patches, "Rectangle")
    bars = _rows([[bar.get_x() + bar.get_width() / 2, bar.get_height()] for bar in rectangles])
    maps = [*axes.images[:], *_of_kind(collections, "QuadMesh", "PolyQuadMesh")]
    [read] = decoded(read_figure(axes, "read panel")).panels
    panel = {
        "title": axes.get_title(),
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "points": points[order],
        "bars": bars[_sorting_indices(bars)],
        "bar names": _words(axes.get_xticklabels()) if len(bars) else [],
        "slices": [(wedge.theta2 - wedge.theta1) / 360 for wedge in _of_kind(patches, "Wedge")],
        "cells": [np.asarray(heat_map.get_array()) for heat_map in maps],
        "series": [
            {"kind": marks.kind, "label": marks.label, "rows": marks.rows} for marks in read.marks
        ],
        "x scale": read.x.scale,
        "y scale": read.y.scale,
    }
    if colours:
        colours_by_group = [[line.get_markerfacecolor()] for line in lines] + list(
            map(_marker_colours, markers)
        )
        names = [
            np.resize([str(colour) for colour in group_colours], len(group))
            for group_colours, group in zip(colours_by_group, groups, strict=True)
        ]
        panel["colours"] = np.concatenate([np.empty(0, str), *names])[order]
    return panel


def _marker_colours(markers: Any) -> Any:
    """Return the colour of each marker, or one for all. A hollow marker has its edge's colour."""
    markers.update_scalarmappable()  # or `c=numbers` would become colours only when it is shown
    return markers.get_facecolor().tolist() or markers.get_edgecolor().tolist()


def _words(labels: list[Any]) -> list[str]:
    """Return the texts of the tick labels that hold words.

    Numbers and dates are left out, since the figure's size decides which are shown.
    """
    texts = (label.get_text() for label in labels)
    return [text for text in texts if re.search(r"[^\W\d]", text) and text[0] != "$"]


def _of_kind(artists: Any, *kinds: str) -> list[Any]:
    return [artist for artist in artists if type(artist).__name__ in kinds]


def _rows(pairs: list[Any]) -> np.ndarray:
    return np.concatenate([np.empty((0, 2)), *(np.reshape(group, (-1, 2)) for group in pairs)])


def _sorting_indices(rows: np.ndarray) -> np.ndarray:
    rounded = rows.astype(np.float32)  # or the last digits could decide the order
    return np.lexsort(rounded.T[::-1])
