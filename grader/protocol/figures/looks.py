"""Tell what an artist is, and how it looks."""

from typing import Any

from grader.protocol.optional_numpy import np

_NOTHING = ("None", "none", "", " ", None)


def is_a(value: Any, *class_names: str) -> bool:
    """Tell whether a value is an instance of one of matplotlib's classes, given by name."""
    return any(
        ancestor.__name__ in class_names and ancestor.__module__.startswith(("matplotlib", "mpl_"))
        for ancestor in type(value).__mro__
    )


def is_shown(artist: Any) -> bool:
    """Tell whether an artist is neither hidden nor wholly transparent."""
    alpha = artist.get_alpha()
    return bool(artist.get_visible() and (alpha is None or np.any(alpha)))


def has_line(line: Any) -> bool:
    """Tell whether a `Line2D` joins its points."""
    return bool(line.get_linestyle() not in _NOTHING and line.get_linewidth() > 0)


def has_markers(line: Any) -> bool:
    """Tell whether a `Line2D` marks its points."""
    marker = line.get_marker()
    return not (isinstance(marker, str | None) and marker in _NOTHING) and line.get_markersize() > 0


def colours_of(artist: Any) -> np.ndarray:
    """Return a row of red, green, blue and opacity for each of an artist's colours.

    Something hollow has the colour of its edge.
    """
    from matplotlib.colors import to_rgba_array

    if not is_a(artist, "Line2D"):
        choices = [artist.get_facecolor(), artist.get_edgecolor()]
    elif has_line(artist):
        choices = [artist.get_color()]
    else:
        choices = [artist.get_markerfacecolor(), artist.get_markeredgecolor()]
    if is_a(artist, "LineCollection"):
        choices.reverse()
    visible = [colours for colours in map(to_rgba_array, choices) if colours[:, 3].any()]
    not_white = [colours for colours in visible if (colours[:, :3] < 1).any()]
    return np.asarray((not_white or visible or [np.zeros((1, 4))])[0])


def colour_name(colour: np.ndarray) -> str:
    """Return a colour as `#rrggbb`."""
    return "#" + "".join(f"{round(part * 255):02x}" for part in colour[:3])


def style_of(artist: Any) -> str:
    """Return a text that is equal for artists with the same dashes, marker and hatching."""
    if is_a(artist, "Line2D"):
        dashes = artist.get_linestyle() if has_line(artist) else ""
        if not has_markers(artist):
            return str(dashes)
        from matplotlib.markers import MarkerStyle

        marker = MarkerStyle(artist.get_marker())
        return dashes + outline_name(marker.get_path().transformed(marker.get_transform()))
    if is_a(artist, "PathCollection"):
        return outline_name(artist.get_paths()[0])
    return str(artist.get_hatch() or "")


def outline_name(path: Any) -> str:
    """Return a text that is equal for markers of the same shape."""
    return f"{len(path.vertices)} {np.round(path.vertices[:2], 2) + 0.0}"
