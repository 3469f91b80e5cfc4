"""Read what a matplotlib figure shows, however it was drawn."""

from typing import Any

import numpy as np


def drawn(figure: Any, *, colours: bool = False) -> list[dict[str, Any]]:
    """For each panel of a figure, or for one `Axes`: its title, its labels and its data.

    `points` holds the (x, y) of all lines and markers, and `bars` the (centre, height) of all
    upright bars. Both are sorted, so that the order of drawing does not matter. `cells` lists the
    values of each heat map. A colour bar is no panel.

    With `colours`, that entry has a text for each of `points`, which is the same for one colour.
    """
    axes = figure.axes
    panels = axes if type(axes) is list else [axes]
    return [_panel(each, colours) for each in panels if each.get_label() != "<colorbar>"]


def _panel(axes: Any, colours: bool) -> dict[str, Any]:
    # A slice is a plain list, which crosses from the student's process in one step.
    lines, collections = axes.lines[:], axes.collections[:]
    markers = _of_kind(collections, "PathCollection")
    groups = [line.get_xydata() for line in lines]
    groups += [np.asarray(each.get_offsets()) for each in markers]
    points = _rows(groups)
    order = _order(points)
    rectangles = _of_kind(axes.patches[:], "Rectangle")
    bars = _rows([[bar.get_x() + bar.get_width() / 2, bar.get_height()] for bar in rectangles])
    maps = [*axes.images[:], *_of_kind(collections, "QuadMesh", "PolyQuadMesh")]
    panel = {
        "title": axes.get_title(),
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "points": points[order],
        "bars": bars[_order(bars)],
        "cells": [np.asarray(each.get_array()) for each in maps],
    }
    if colours:
        paints = [[line.get_markerfacecolor()] for line in lines] + list(map(_paints, markers))
        names = [
            np.resize([str(each) for each in paint], len(group))
            for paint, group in zip(paints, groups, strict=True)
        ]
        panel["colours"] = np.concatenate([np.empty(0, str), *names])[order]
    return panel


def _paints(markers: Any) -> Any:
    """The colour of each marker, or of all. A hollow one has only its edge's."""
    markers.update_scalarmappable()  # or `c=numbers` would become colours only when it is shown
    return markers.get_facecolor().tolist() or markers.get_edgecolor().tolist()


def _of_kind(artists: Any, *kinds: str) -> list[Any]:
    return [each for each in artists if type(each).__name__ in kinds]


def _rows(pairs: list[Any]) -> np.ndarray:
    return np.concatenate([np.empty((0, 2)), *(np.reshape(each, (-1, 2)) for each in pairs)])


def _order(rows: np.ndarray) -> np.ndarray:
    rounded = rows.astype(np.float32)  # or the last digits could decide the order
    return np.lexsort(rounded.T[::-1])
