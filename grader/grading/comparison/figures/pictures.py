"""Compare heat maps and images cell by cell, and other shapes number by number."""

from grader.grading.comparison.figures.measuring import of_kind
from grader.grading.comparison.figures.pair import DRAWN_ANOTHER_WAY, PanelPair
from grader.grading.comparison.figures.wording import listed, plain
from grader.grading.comparison.values import Undecided, WrongValue
from grader.protocol.figures.drawing import Axis, Marks
from grader.protocol.optional_numpy import np


def require_same_cells(pair: PanelPair) -> None:
    """Raise unless the panel has the reference's heat maps and images, with the same names."""
    wanted, given = of_kind(pair.wanted.marks, "cells"), of_kind(pair.given.marks, "cells")
    if len(given) < len(wanted):
        raise pair.lacks(wanted[0])
    for shown, due in zip(given, wanted, strict=False):
        pair.use(shown)
        _require_same_values(pair, shown, due)
        if shown.colour_scale != due.colour_scale:
            raise WrongValue(f"the colours should be on a {due.colour_scale} scale")
        for name in ("x", "y"):
            _require_same_side(pair, name, shown, due)


def require_same_bands(pair: PanelPair) -> None:
    """Raise unless the panel has each band that the reference shades from side to side."""
    for due in of_kind(pair.wanted.marks, "band"):
        ruler = pair.rulers.y if due.is_horizontal else pair.rulers.x
        if any(
            found.is_horizontal == due.is_horizontal
            and np.abs(ruler.scaled(found.rows) - ruler.scaled(due.rows)).max() <= ruler.allowance
            for found in of_kind(pair.given.marks, "band")
        ):
            continue
        if any(not pair.is_used(found) for found in of_kind(pair.given.marks, "area", "shape")):
            raise Undecided(DRAWN_ANOTHER_WAY)
        start, end = map(ruler.words, due.rows[0])
        raise WrongValue(f"there should be a shaded band from {start} to {end}")


def require_same_shapes(pair: PanelPair) -> None:
    """Raise unless the panel has each of the reference's other shapes, with the same numbers.

    Other numbers may draw the same shape, so a difference is for a person to judge.
    """
    has_more = len(pair.given.marks) >= len(pair.wanted.marks)
    for due in of_kind(pair.wanted.marks, "shape"):
        fitting = [
            found
            for found in of_kind(pair.given.marks, "shape")
            if (found.name, found.rows.shape) == (due.name, due.rows.shape)
            and pair.rulers.are_close(found.rows, due.rows).all()
        ]
        kinds = [{found.kind for found in side.marks} for side in (pair.given, pair.wanted)]
        if not fitting and kinds[0] <= kinds[1] - {"shape"} and not has_more:  # nothing could be it
            raise pair.lacks(due)
        if not fitting:
            raise Undecided(DRAWN_ANOTHER_WAY)
        pair.use(*fitting)
        if due.label and plain(due.label) not in (plain(found.label) for found in fitting):
            raise pair.mislabelled(f"the {due.name}", due.label, fitting[0].label)


def _values(cells: Marks) -> np.ndarray:
    """Return a heat map's values, or an image's red, green and blue from 0 to 1."""
    if cells.rows.ndim == 2:
        return cells.rows
    return np.asarray(cells.rows[..., :3] / np.float32(255 if cells.rows.dtype == np.uint8 else 1))


def _require_same_values(pair: PanelPair, shown: Marks, due: Marks) -> None:
    given, wanted = _values(shown), _values(due)
    is_image = wanted.ndim == 3

    def agree(values: np.ndarray) -> np.ndarray:
        if values.shape != wanted.shape:
            return np.array(False)
        is_rounded = is_image and shown.rows.dtype != due.rows.dtype
        close = pair.rulers.are_close(values, wanted)
        return close | (np.abs(values - wanted) <= 1 / 255) if is_rounded else close

    is_right = agree(given)
    is_flipped = [panel.y.limits[0] > panel.y.limits[1] for panel in (pair.given, pair.wanted)]
    if is_image and is_flipped[0] != is_flipped[1]:
        if is_right.all() and not agree(given[::-1]).all():
            raise WrongValue("the image is upside down")
        is_right = agree(given[::-1])
    # Names on the ticks, or a range of the data's own, say which row is which either way up.
    is_bare = shown.extent == due.extent and due.extent[2] == -0.5 and not pair.wanted.y.names
    is_turned_over = not is_image and is_bare and is_flipped[0] != is_flipped[1]
    if is_turned_over and is_right.all() and not agree(given[::-1]).all():
        raise Undecided("it is the other way up, which spoils a grey image but not a heat map")
    if is_right.all():
        return
    noun = "image" if is_image else "heat map"
    if agree(given.swapaxes(0, 1)).all():
        raise WrongValue(f"the {noun} has its rows and columns swapped")
    if agree(given[::-1]).all():
        raise WrongValue(f"the {noun} has its rows in reverse order")
    if given.shape != wanted.shape:
        sizes = [" × ".join(map(str, values.shape)) for values in (wanted, given)]
        raise WrongValue(f"the {noun} should be {sizes[0]}, not {sizes[1]}")
    at = np.unravel_index(is_right.argmin(), is_right.shape)
    place = f"in row {at[0]} and column {at[1]}"
    raise WrongValue(f"the {noun} should have {wanted[at]:.6g} {place}, not {given[at]:.6g}")


def _require_same_side(pair: PanelPair, name: str, shown: Marks, due: Marks) -> None:
    """Raise unless the cells have the reference's names along one axis, or cover its range."""
    count = due.rows.shape[name == "x"]
    edges, own_edges = (
        found.extent[:2] if name == "x" else found.extent[2:] for found in (due, shown)
    )
    names = _names(getattr(pair.wanted, name), edges, count)
    own = _names(getattr(pair.given, name), own_edges, count)
    # seaborn numbers the cells where the data have no names, and leaves out names that do not fit.
    if any(text != str(cell) for cell, text in names.items()):
        shared = names.keys() & own.keys()
        if not shared or any(plain(names[cell]) != plain(own[cell]) for cell in shared):
            raise WrongValue(f"the {name} axis should name {listed(list(names.values()))}")
        return
    is_default = edges in ((0, count), (-0.5, count - 0.5))
    # The ends of the range may be the cells' centres or their edges.
    allowance = 0.6 * (edges[1] - edges[0]) / count
    if not is_default and np.abs(np.subtract(edges, own_edges)).max() > allowance:
        raise WrongValue(f"the cells should cover {name} from {edges[0]:.4g} to {edges[1]:.4g}")


def _names(axis: Axis, edges: tuple[float, ...], count: int) -> dict[int, str]:
    """Return the text of each tick that stands at the middle of a cell, by that cell's number."""
    width = (edges[1] - edges[0]) / count
    places = ((position - edges[0]) / width - 0.5 for position, _ in axis.names)
    return {
        round(place): text
        for place, (_, text) in zip(places, axis.names, strict=True)
        if abs(place - round(place)) < 0.25 and 0 <= round(place) < count
    }
