"""Read what a matplotlib figure shows, however it was drawn."""

from typing import Any

import numpy as np


def drawn(figure: Any) -> list[dict[str, Any]]:
    """For each panel of a figure, or for one `Axes`: its title, its labels and its data.

    `points` holds the (x, y) of all lines and markers, and `bars` the (centre, height) of all
    upright bars. Both are sorted, so that the order of drawing does not matter.
    """
    axes = figure.axes
    return [_panel(each) for each in (axes if type(axes) is list else [axes])]


def _panel(axes: Any) -> dict[str, Any]:
    points = [line.get_xydata() for line in axes.lines]
    markers = (each for each in axes.collections if type(each).__name__ == "PathCollection")
    points += [np.asarray(each.get_offsets()) for each in markers]
    bars = (each for each in axes.patches if type(each).__name__ == "Rectangle")
    return {
        "title": axes.get_title(),
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "points": _sorted(points),
        "bars": _sorted([[bar.get_x() + bar.get_width() / 2, bar.get_height()] for bar in bars]),
    }


def _sorted(pairs: list[Any]) -> np.ndarray:
    rows = np.concatenate([np.empty((0, 2)), *(np.reshape(each, (-1, 2)) for each in pairs)])
    rounded = rows.astype(np.float32)  # or the last digits could decide the order
    return rows[np.lexsort(rounded.T[::-1])]
