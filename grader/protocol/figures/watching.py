"""Find the figures that a call draws without returning them, even if it then closes them."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any
from weakref import WeakSet

from grader.protocol.figures.drawing import Drawing, Panel, encode
from grader.protocol.figures.reading import artists_of, panels_of, read_drawing, read_panel


class FigureWatcher:
    """A record of what is drawn between one reading and the next.

    A call is not judged on what an earlier one left behind, since one right solution starts a new
    figure where another draws on the current one.
    """

    def __init__(self) -> None:
        self._already_read: WeakSet[Any] = WeakSet()
        self._shown: WeakSet[Any] = WeakSet()
        self._originals: list[tuple[Any, str, Any]] = []
        self._current_at_start: list[Any] = []
        self._forget_figures()

    def start(self, pyplot: Any) -> None:
        """Start to note each figure that is made, saved, shown or cleared."""
        self.stop(pyplot)
        self._forget_figures()
        for figure in self._shown:  # a window or a notebook would have closed it
            pyplot.close(figure)
        self._shown.clear()
        self._current_at_start = _current_figure(pyplot)
        figure_class = sys.modules["matplotlib.figure"].Figure
        self._call_first(figure_class, "__init__", self._note_new)
        self._call_first(figure_class, "clear", self._note_cleared)
        self._call_first(figure_class, "savefig", self._note_saved)
        self._call_first(pyplot, "show", lambda *_: self._shown.update(_current_figure(pyplot)))

    def stop(self, pyplot: Any) -> None:
        """Put matplotlib back as it was."""
        while self._originals:
            setattr(*self._originals.pop())

    def read(self, pyplot: Any) -> bytes | None:
        """Return what has been drawn since the last reading, encoded; or None if nothing has."""
        figures = list(self._figures)
        for older in (*_current_figure(pyplot), *self._current_at_start):
            if older not in figures and any(panel.marks for panel in self._unread_panels(older)):
                figures.insert(0, older)
        if not (figures or self._cleared):  # the call may only have labelled the current figure
            figures = _current_figure(pyplot)
        panels = self._cleared + [panel for figure in figures for panel in self._take(figure)]
        self._forget_figures()
        return encode(Drawing(panels)) if panels else None

    def _forget_figures(self) -> None:
        self._figures: list[Any] = []
        self._current_at_start = []
        self._cleared: list[Panel] = []
        self._saved: dict[Any, list[Panel]] = {}

    def _note_new(self, figure: Any, *_: Any) -> None:
        self._figures.append(figure)

    def _note_saved(self, figure: Any, *_: Any) -> None:
        self._saved[figure] = self._unread_panels(figure)

    def _note_cleared(self, figure: Any, *_: Any) -> None:
        self._cleared += [panel for panel in self._take(figure) if panel.marks]

    def _unread_panels(self, figure: Any) -> list[Panel]:
        # A figure clears itself while it is being made, and may have failed to be made at all.
        all_axes = panels_of(figure) if hasattr(figure, "_axstack") else []
        return [read_panel(axes, without=self._already_read) for axes in all_axes]

    def _take(self, figure: Any) -> list[Panel]:
        """Return a figure's new contents, or those that it was saved with if it is now blank."""
        panels, saved = self._unread_panels(figure), self._saved.pop(figure, [])
        for axes in panels_of(figure) if panels else ():
            self._already_read.update([*artists_of(axes), *axes.texts])
        return panels if any(panel.marks for panel in panels) else saved or panels

    def _call_first(self, owner: Any, name: str, note: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def noting(*args: Any, **kwargs: Any) -> Any:
            note(*args)
            return original(*args, **kwargs)

        self._originals.append((owner, name, original))
        setattr(owner, name, noting)


def _current_figure(pyplot: Any) -> list[Any]:
    return [pyplot.gcf()] if pyplot.get_fignums() else []


_WATCHER = FigureWatcher()
# What the trusted side can ask of the process that holds the figures.
FIGURE_OPERATORS: dict[str, Callable[..., bytes | None]] = {
    "read figure": lambda figure: encode(read_drawing(figure)),
    "read panel": lambda axes: encode(read_drawing(axes, with_twins=False)),
    "start watching figures": _WATCHER.start,
    "stop watching figures": _WATCHER.stop,
    "read watched figures": _WATCHER.read,
}
