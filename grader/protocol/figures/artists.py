"""Turn each of matplotlib's artists into the marks that it draws."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from grader.protocol.figures.boxes import find_boxes
from grader.protocol.figures.drawing import Kind, Marks
from grader.protocol.figures.looks import (
    colour_name,
    colours_of,
    has_line,
    has_markers,
    is_a,
    is_shown,
    outline_name,
    style_of,
)
from grader.protocol.optional_numpy import np

# Points in more colours than this are shaded by a quantity, and are not in groups.
MAX_GROUPS = 24
# How much red, green and blue each add to a colour's lightness.
_LIGHTNESS = [0.2126, 0.7152, 0.0722]
_SHAPE_NAMES = {
    "QuadContourSet": "contours",
    "TriContourSet": "contours",
    "Quiver": "arrows",
    "Poly3DCollection": "surface",
    "Line3DCollection": "lines in 3D",
    "Line3D": "line in 3D",
    "Path3DCollection": "points in 3D",
    "Circle": "circle",
    "Ellipse": "ellipse",
    "Rectangle": "rectangle",
    "Table": "table",
}
# Where the artists of a 3D panel keep their data, in one version of matplotlib or another.
_DATA_IN_3D = ("_verts3d", "_offsets3d", "_segments3d", "_faces", "_vec")


def marks_of(axes: Any, artists: list[Any]) -> list[Marks]:
    """Return the marks that these artists of a panel draw."""
    artists = [artist for artist in artists if is_shown(artist)]
    if axes.name == "3d":
        return [_shape_in_3d(artist) for artist in artists]
    marks, box_parts = find_boxes(
        [artist for artist in artists if is_a(artist, "Line2D")],
        [artist for artist in artists if is_a(artist, "Patch")],
    )
    remaining = {id(artist): artist for artist in artists}
    for part in box_parts:
        remaining.pop(id(part), None)
    for container in axes.containers:
        marks += _take_container(axes, container, remaining)
    for artist in remaining.values():
        try:
            marks += list(_marks_of_artist(axes, artist))
        except (AttributeError, TypeError, ValueError, IndexError):  # an unusual subclass
            marks.append(_unread(artist))
    return [found for found in marks if found.rows.size or found.kind == "unread"]


def _take_container(axes: Any, container: Any, remaining: dict[int, Any]) -> list[Marks]:
    """Return the bars or error bars of a container, and take their artists out of `remaining`."""

    def take(artists: Any) -> list[Any]:
        return [remaining.pop(id(artist)) for artist in artists if id(artist) in remaining]

    marks: list[Marks] = []
    if is_a(container, "BarContainer"):
        marks = _bars(take(container.patches), container.orientation == "horizontal")
    elif is_a(container, "StemContainer"):
        take([container.baseline])
    elif is_a(container, "ErrorbarContainer"):
        _, caps, collections = container.lines
        take(caps)
        marks = [line for lines in take(collections) for line in _segments(axes, lines)]
        for line in marks:
            line.role = "error bar"
    return marks


def _marks_of_artist(axes: Any, artist: Any) -> Iterator[Marks]:
    if is_a(artist, "Line2D"):
        yield from _line(axes, artist)
    elif is_a(artist, "PathCollection"):
        yield from _scatter(artist)
    elif is_a(artist, "LineCollection"):
        yield from _segments(axes, artist)
    elif is_a(artist, "AxesImage", "QuadMesh", "PolyQuadMesh"):
        yield _cells(artist)
    elif is_a(artist, "Wedge"):
        yield _marks("slices", [[(artist.theta2 - artist.theta1) / 360]], artist)
    elif is_a(artist, "StepPatch"):
        tops, edges, bases = artist.get_data()
        bases = np.broadcast_to(0 if bases is None else bases, len(tops))
        rows = np.column_stack([(edges[:-1] + edges[1:]) / 2, bases, tops])
        yield _marks("bars", rows, artist, is_horizontal=artist.orientation == "horizontal")
    elif is_a(artist, "Polygon") and artist.get_data_transform() is axes.transData:
        yield _polygon(artist.get_xy(), artist)
    elif _is_filled_region(axes, artist):
        yield from (_polygon(path.vertices, artist) for path in artist.get_paths())
    elif is_a(artist, "Patch"):
        yield from _patch(axes, artist)
    elif is_a(artist, "Quiver"):
        yield _shape(artist, artist.get_offsets(), artist.U, artist.V)
    elif is_a(artist, "Collection"):
        values = [] if artist.get_array() is None else artist.get_array()
        outlines = (path.vertices for path in artist.get_paths())
        yield _shape(artist, artist.get_offsets(), values, *outlines)
    elif is_a(artist, "Table"):
        cells = sorted(artist.get_celld().items())
        text = "\t".join(cell.get_text().get_text() for _, cell in cells)
        yield _shape(artist, list(text.encode()))
    else:
        yield _unread(artist)


def _marks(kind: Kind, rows: Any, artist: Any, **details: Any) -> Marks:
    """Return marks that have the look and the label of `artist`."""
    colour = colours_of(artist)[0]
    look: dict[str, Any] = {"colour": colour_name(colour), "style": style_of(artist)}
    label = str(artist.get_label() or "")
    return Marks(
        kind, _floats(rows), given_label=label, is_opaque=bool(colour[3] == 1), **(look | details)
    )


def _floats(values: Any) -> np.ndarray:
    """Return a copy of some numbers, with NaN for any that are masked."""
    return np.array(np.ma.filled(np.ma.asarray(values, float), np.nan))


def _line(axes: Any, line: Any) -> Iterator[Marks]:
    points = _floats(line.get_xydata())
    details = {"is_dashed": line.is_dashed(), "has_markers": has_markers(line)}
    if is_a(line, "AxLine"):
        start = np.array(line.get_xy1(), float)
        end = line.get_xy2() if line.get_slope() is None else np.add(start, [1, line.get_slope()])
        yield _marks("line", [start, end], line, role="endless", **details)
    elif line.get_transform() is not axes.transData:
        yield _rule(axes, line, points)
    elif has_line(line):
        # The path has the corners of a line that is drawn in steps.
        for piece in _unbroken(_floats(line.get_path().vertices)):
            if len(piece) > 1:
                yield _marks("line", piece, line, **details)
            elif has_markers(line):
                yield _marks("points", piece, line)
    elif has_markers(line):
        yield _marks("points", points[np.isfinite(points).all(axis=1)], line)


def _rule(axes: Any, artist: Any, points: np.ndarray) -> Marks:
    """Return a line that is not in the data's coordinates, as those of `axhline` are not."""
    transforms = (axes.get_xaxis_transform(), axes.get_yaxis_transform())
    for column, transform in enumerate(transforms):
        if artist.get_transform() is transform and np.ptp(points[:, column]) == 0:
            ends = np.array([[1.0, 1.0], [2.0, 2.0]])  # any two places that a log scale can show
            ends[:, column] = points[0, column]
            return _marks("line", ends, artist, role="endless")
    return _shape(artist, points)


def _unbroken(points: np.ndarray) -> list[np.ndarray]:
    """Split a line at its missing values."""
    is_there = np.isfinite(points).all(axis=1)
    pieces = np.split(points, np.flatnonzero(np.diff(is_there)) + 1)
    return [piece for piece in pieces if len(piece) and np.isfinite(piece[0]).all()]


def _segments(axes: Any, lines: Any) -> Iterator[Marks]:
    if lines.get_transform() is not axes.transData:  # a rug, for one
        yield _shape(lines, *lines.get_segments())
        return
    colours, label = colours_of(lines), str(lines.get_label() or "")
    for index, segment in enumerate(lines.get_segments()):
        colour = colour_name(colours[index % len(colours)])
        for piece in _unbroken(_floats(segment).reshape(-1, 2)):
            yield Marks("line", piece, colour=colour, style="-", given_label=label)


def _scatter(markers: Any) -> Iterator[Marks]:
    """Yield the points of a scatter plot, in one group for each colour and shape."""
    markers.update_scalarmappable()  # or `c=numbers` would become colours only when it is shown
    points = _floats(markers.get_offsets())
    if not len(points):
        return
    colours = np.resize(colours_of(markers), (len(points), 4))
    sizes = np.resize(_floats(markers.get_sizes()), len(points))
    has_colour_map = markers.get_array() is not None
    shades = _floats(markers.get_array()).ravel() if has_colour_map else colours[:, :3] @ _LIGHTNESS
    names = {id(path): path for path in markers.get_paths()}
    outlines = {key: outline_name(path) for key, path in names.items()}
    styles = [outlines[id(path)] for path in markers.get_paths()]
    style_numbers = np.resize(np.unique(styles, return_inverse=True)[1], len(points))
    looks = np.round(colours[:, :3] * 255) @ [1, 256, 256**2] + style_numbers * 256**3
    is_visible = np.isfinite(points).all(axis=1) & (sizes > 0) & (colours[:, 3] > 0)
    distinct = np.unique(looks[is_visible])
    is_grouped = len(distinct) <= MAX_GROUPS
    groups = [is_visible & (looks == look) for look in distinct] if is_grouped else [is_visible]
    for is_member in groups:
        first = int(np.argmax(is_member))
        yield _marks(
            "points",
            points[is_member],
            markers,
            colour=colour_name(colours[first]) if is_grouped else "",
            style=styles[first % len(styles)],
            sizes=sizes[is_member] if np.ptp(sizes) else None,
            shades=shades[is_member] if has_colour_map or len(distinct) > 1 else None,
            has_colour_map=has_colour_map,
        )


def _bars(rectangles: list[Any], is_horizontal: bool) -> list[Marks]:
    by_look = defaultdict(list)
    for bar in rectangles:
        by_look[bar.get_facecolor(), bar.get_edgecolor(), bar.get_hatch()].append(bar)
    marks = []
    for bars in by_look.values():
        corners = _floats([bar.get_bbox().get_points() for bar in bars])
        along, across = corners[:, :, int(is_horizontal)], corners[:, :, int(not is_horizontal)]
        rows = np.column_stack([along.mean(axis=1), across])
        rows = rows[np.isfinite(rows).all(axis=1)]
        marks.append(_marks("bars", rows, bars[0], is_horizontal=is_horizontal))
    return marks


def _patch(axes: Any, patch: Any) -> Iterator[Marks]:
    points = patch.get_patch_transform().transform(patch.get_path().vertices)
    transforms = (axes.get_xaxis_transform(), axes.get_yaxis_transform())
    if patch.get_data_transform() in transforms:  # from `axvspan` or `axhspan`
        column = transforms.index(patch.get_data_transform())
        ends = [points[:, column].min(), points[:, column].max()]
        yield _marks("band", [ends], patch, is_horizontal=bool(column))
    elif np.ptp(points, axis=0).any():  # seaborn adds patches of no size, for its legend
        yield _shape(patch, points)


def _is_filled_region(axes: Any, artist: Any) -> bool:
    """Tell whether an artist is what `fill_between` draws, rather than a tiling or arrows."""
    return (
        is_a(artist, "PolyCollection")
        and artist.get_transform() is axes.transData
        and artist.get_array() is None
        and not np.any(artist.get_offsets())
    )


def _polygon(vertices: Any, artist: Any) -> Marks:
    """Return a polygon as the bars of a histogram, as an area between two curves, or as a shape."""
    points = _floats(vertices)
    steps = np.diff(points, axis=0)
    directions = np.sign(steps[steps[:, 0] != 0, 0])
    if not np.isfinite(points).all() or np.count_nonzero(np.diff(directions)) > 2:
        return _shape(artist, points)
    if (steps == 0).any(axis=1).all():
        levels = defaultdict(list)
        for start in np.flatnonzero(steps[:, 0]):
            levels[points[start : start + 2, 0].mean()].append(points[start, 1])
        # An outline that is not filled has no lower edge.
        rows = [
            [centre, *sorted(heights if len(heights) == 2 else [0, heights[0]], key=abs)]
            for centre, heights in levels.items()
        ]
        if len({top for *_, top in rows}) > 1:  # a level band is an area
            return _marks("bars", rows, artist)
    across, place = np.unique(points[:, 0], return_inverse=True)
    if np.count_nonzero(np.bincount(place) == 1) > 2:  # its edges do not share their x values
        return _shape(artist, points)
    lower, upper = np.full(len(across), np.inf), np.full(len(across), -np.inf)
    np.minimum.at(lower, place, points[:, 1])
    np.maximum.at(upper, place, points[:, 1])
    return _marks("area", np.column_stack([across, lower, upper]), artist)


def _cells(artist: Any) -> Marks:
    """Return a heat map or an image, with its rows and columns in order of their coordinates."""
    values = artist.get_array()
    if is_a(artist, "AxesImage"):
        left, right, first, last = artist.get_extent()
        first, last = (last, first) if artist.origin == "upper" else (first, last)
    else:
        corners = artist.get_coordinates()
        (left, first), (right, last) = corners[0, 0], corners[-1, -1]
        if values.ndim == 1:
            values = values.reshape(corners.shape[0] - 1, -1)
    is_photograph = values.ndim == 3 and values.dtype == np.uint8
    values = np.asarray(values) if is_photograph else _floats(values)
    values = values[:: 1 if first < last else -1, :: 1 if left < right else -1]
    (left, right), (bottom, top) = sorted(map(float, (left, right))), sorted((first, last))
    scale = "log" if is_a(artist.norm, "LogNorm") else "linear"
    extent = left, right, float(bottom), float(top)
    return Marks("cells", values, extent=extent, colour_scale=scale)


def _shape(artist: Any, *parts: Any) -> Marks:
    numbers = np.concatenate([np.empty(0), *(_floats(part).ravel() for part in parts)])
    name = _SHAPE_NAMES.get(type(artist).__name__, "shape")
    if is_a(artist, "Table", "Poly3DCollection"):  # it has no one colour
        return Marks("shape", numbers, name=name)
    return _marks("shape", numbers, artist, name=name)


def _shape_in_3d(artist: Any) -> Marks:
    data = next((vars(artist)[name] for name in _DATA_IN_3D if name in vars(artist)), None)
    return _unread(artist) if data is None else _shape(artist, *data)


def _unread(artist: Any) -> Marks:
    return Marks("unread", np.empty(0), name=type(artist).__name__)
