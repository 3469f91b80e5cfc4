"""Read what a matplotlib figure shows, however it was drawn."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from grader.sandbox.modules import unobserved

_DATA = ("points", "bars", "cells", "slices")


def drawn(figure: Any, *, colours: bool = False) -> list[dict[str, Any]]:
    """Return the title, labels and data of each panel of a figure, or of a single `Axes`.

    `points` holds the (x, y) of all lines and markers, and `bars` the (centre, height) of all
    upright bars. Both are sorted, so that the order of drawing does not matter. `bar names` has the
    words beneath the bars, `cells` the values of each heat map, and `slices` each share of a pie.
    A colour bar is no panel.

    With `colours`, that entry has a text for each of `points`, which is the same for one colour.
    """
    with unobserved(figure):
        return [_panel(axes, colours) for axes in _axes(figure) if axes.get_label() != "<colorbar>"]


def comparable(figure: Any) -> list[dict[str, Any]]:
    """Return what the reference's figure shows. Raise if a blank figure would pass for it."""
    panels = drawn(figure)
    is_empty = not any(len(panel[kind]) for panel in panels for kind in _DATA)
    with unobserved(figure):
        is_unread = is_empty and any(axes.has_data() for axes in _axes(figure))
    if is_unread:
        raise AssertionError(
            "`agrees` cannot read this kind of plot, so a blank one would pass."
            " Use `student`, and assert on the figure"
        )
    return panels


class LastFigure:
    """A reader of pyplot's current figure, or of the last one that the code closed or cleared."""

    def __init__(self, pyplot: Any, read: Callable[[Any], Any]) -> None:
        self._pyplot = pyplot
        self._read = read
        self._last = None

    def read(self) -> Any:
        """Return the contents of the latest figure that had any, or None."""
        with unobserved(self._pyplot):
            if self._pyplot and self._pyplot.get_fignums():
                self._last = self._read(self._pyplot.gcf()) or self._last
        return self._last

    @contextmanager
    def capturing(self) -> Iterator[None]:
        """Read the current figure before each `close` or `clf` that is called in this context."""
        names = ("close", "clf") if self._pyplot else ()
        with unobserved(self._pyplot):
            originals = {name: getattr(self._pyplot, name) for name in names}
        self._patch_pyplot(
            {name: self._reading_first(original) for name, original in originals.items()}
        )
        try:
            yield
        finally:
            self._patch_pyplot(originals)

    def _patch_pyplot(self, functions: dict[str, Any]) -> None:
        with unobserved(self._pyplot):
            for name, function in functions.items():
                setattr(self._pyplot, name, function)

    def _reading_first(self, function: Callable[..., None]) -> Callable[..., None]:
        def wrapper(*args: Any, **kwargs: Any) -> None:
            self.read()
            function(*args, **kwargs)

        return wrapper


def _axes(figure: Any) -> list[Any]:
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
    panel = {
        "title": axes.get_title(),
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "points": points[order],
        "bars": bars[_sorting_indices(bars)],
        "bar names": _words(axes.get_xticklabels()) if len(bars) else [],
        "slices": [(wedge.theta2 - wedge.theta1) / 360 for wedge in _of_kind(patches, "Wedge")],
        "cells": [np.asarray(heat_map.get_array()) for heat_map in maps],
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
