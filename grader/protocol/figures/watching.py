"""Find the figures that a call draws without returning them, even if it then closes them."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from grader.protocol.figures.drawing import Drawing, Panel, encode
from grader.protocol.figures.legends import legends_of
from grader.protocol.figures.reading import artists_of, panels_of, read_drawing, read_panel


class FigureWatcher:
    """A record of what one call draws.

    A call is not judged on what an earlier one left behind, since one right solution starts a new
    figure where another draws on the current one.
    """

    def __init__(self) -> None:
        self._originals: list[tuple[Any, str, Any]] = []
        # The figures that the call may have drawn on.
        self._figures: list[Any] = []
        # What they showed when the call began or last called `show`, and their artists then.
        self._before: dict[Any, list[Panel]] = {}
        self._old_artists: set[Any] = set()
        # What figures showed when they were cleared or shown, and when each was last saved.
        self._finished: list[Panel] = []
        self._saved: dict[Any, list[Panel]] = {}

    def start(self, pyplot: Any) -> None:
        """Start to note each figure that is made, saved, shown or cleared."""
        self._figures, self._finished, self._saved = _current_figure(pyplot), [], {}
        self._set_aside_what_is_drawn()
        figure_class = sys.modules["matplotlib.figure"].Figure
        self._call_first(figure_class, "__init__", lambda figure, *_: self._figures.append(figure))
        self._call_first(figure_class, "clear", self._note_cleared)
        self._call_first(figure_class, "savefig", self._note_saved)
        self._call_first(pyplot, "show", self._note_shown)

    def stop(self, pyplot: Any) -> None:
        """Put matplotlib back as it was."""
        while self._originals:
            setattr(*self._originals.pop())

    def read(self, pyplot: Any) -> bytes | None:
        """Return what the call drew, encoded; or None if it drew nothing."""
        panels = self._finished + [
            panel for figure in self._figures for panel in self._take(figure)
        ]
        return encode(Drawing(panels)) if panels else None

    def _set_aside_what_is_drawn(self) -> None:
        figures = list(filter(_is_made, self._figures))
        self._before = {figure: read_drawing(figure).panels for figure in figures}
        self._old_artists = {
            artist
            for figure in figures
            for axes in figure.axes
            for artist in (*artists_of(axes), *axes.texts, *legends_of(axes))
        }

    def _note_shown(self, *_: Any) -> None:
        """End the figures here, since in a window or a notebook the next plot would start anew."""
        self._finished += [panel for figure in self._figures for panel in self._take(figure)]
        self._set_aside_what_is_drawn()

    def _note_saved(self, figure: Any, *_: Any) -> None:
        self._saved[figure] = self._new_panels(figure)

    def _note_cleared(self, figure: Any, *_: Any) -> None:
        self._finished += [panel for panel in self._take(figure) if panel.marks]
        self._before.pop(figure, None)

    def _take(self, figure: Any) -> list[Panel]:
        """Return a figure's new contents, or those that it was saved with if it is now blank."""
        panels, saved = self._new_panels(figure), self._saved.pop(figure, [])
        return panels if any(panel.marks for panel in panels) else saved or panels

    def _new_panels(self, figure: Any) -> list[Panel]:
        all_axes = panels_of(figure) if _is_made(figure) else []
        panels = [read_panel(axes, without=self._old_artists) for axes in all_axes]
        if figure not in self._before or any(panel.marks for panel in panels):
            return panels
        # With no new marks, the call may have changed the old ones, or only labelled the figure.
        before, now = self._before[figure], read_drawing(figure).panels
        if _marks_as_bytes(before) != _marks_as_bytes(now):
            return now
        return [] if encode(Drawing(before)) == encode(Drawing(now)) else panels

    def _call_first(self, owner: Any, name: str, note: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def noting(*args: Any, **kwargs: Any) -> Any:
            note(*args)
            return original(*args, **kwargs)

        self._originals.append((owner, name, original))
        setattr(owner, name, noting)


def _is_made(figure: Any) -> bool:
    # A figure clears itself while it is being made, and may have failed to be made at all.
    return hasattr(figure, "_axstack")


def _marks_as_bytes(panels: list[Panel]) -> list[bytes]:
    return [encode(marks) for panel in panels for marks in panel.marks]


def _current_figure(pyplot: Any) -> list[Any]:
    return [pyplot.gcf()] if pyplot.get_fignums() else []


_WATCHER = FigureWatcher()
# What the trusted side can ask of the process that holds the figures.
FIGURE_OPERATORS: dict[str, Callable[..., bytes | None]] = {
    "read figure": lambda figure: encode(read_drawing(figure)),
    "read panel": lambda axes: encode(read_drawing(axes, with_twins=False)),
    "close figures": lambda pyplot: pyplot.close("all"),
    "start watching figures": _WATCHER.start,
    "stop watching figures": _WATCHER.stop,
    "read watched figures": _WATCHER.read,
}
