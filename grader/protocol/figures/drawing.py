"""What a figure shows, in a form that is the same whichever library drew it."""

from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from grader.protocol.optional_numpy import np

Numbers: TypeAlias = np.ndarray
Kind = Literal[
    "points",
    "line",
    "area",
    "bars",
    "boxes",
    "outliers",
    "slices",
    "cells",
    "band",
    "shape",
    "unread",
]
# What a row holds, for each kind of mark that has a place on the axes.
COLUMNS: dict[Kind, tuple[str, ...]] = {
    "points": ("x", "y"),
    "line": ("x", "y"),
    "area": ("x", "lower edge", "upper edge"),
    "bars": ("position", "base", "top"),
    "boxes": (
        *("position", "lower whisker", "first quartile"),
        *("median", "third quartile", "upper whisker"),
    ),
    "outliers": ("position", "value"),
}


class Marks(Struct, omit_defaults=True):
    """Marks of one kind that were drawn together and look alike, such as one line.

    `rows` has the columns in `COLUMNS`. For a slice it holds the share, for a `band` across the
    panel its two edges, and for `cells` the values of a heat map or image. A `shape` is anything
    else whose numbers can be had, though their meaning is not known. Of an `unread` mark, only the
    `name` is known.
    """

    kind: Kind
    rows: Numbers
    # The first column is then on the y axis, and the others on the x axis.
    is_horizontal: bool = False
    colour: str = ""
    # Its dashes, marker or hatching, as a text that is only ever compared.
    style: str = ""
    # What the legend calls it, or the words beside a slice.
    label: str = ""
    # What the code called it, which no legend need show.
    given_label: str = ""
    # What a message calls a shape or an unread mark.
    name: str = ""
    # A line may cross the whole panel (as `axhline` does), or be an error bar.
    role: Literal["", "endless", "error bar"] = ""
    has_markers: bool = False
    is_dashed: bool = False
    is_opaque: bool = False
    # For points: each one's size, and the number that gave it its colour, or else its lightness.
    sizes: Numbers | None = None
    shades: Numbers | None = None
    has_colour_map: bool = False
    # For cells: the left, right, bottom and top edges, and the scale of the colours.
    extent: tuple[float, float, float, float] = (0, 0, 0, 0)
    colour_scale: str = ""

    def __post_init__(self) -> None:
        """Refuse arrays of the wrong shape, since a student's process may send anything."""
        if self.kind in COLUMNS and self.rows.shape[1:] != (len(COLUMNS[self.kind]),):
            raise ValueError(f"these are not the rows of {self.kind}")
        for numbers in (self.sizes, self.shades):
            if numbers is not None and numbers.shape != self.rows.shape[:1]:
                raise ValueError("there must be one number for each point")


class Axis(Struct):
    """The x or the y axis of a panel."""

    label: str
    scale: str
    # From left to right, or from bottom to top.
    limits: tuple[float, float]
    has_fixed_limits: bool
    # The position and text of each tick whose text was chosen, in order of position.
    names: list[tuple[float, str]]
    # Whether the data were texts, so that a position between two names means nothing.
    is_categorical: bool
    is_dates: bool
    # pandas draws a regular time series by whole periods. This has the start and end of each.
    periods: list[tuple[float, float]]


class Panel(Struct):
    """One pair of axes, with all that is drawn on it."""

    titles: list[str]
    figure_title: str
    projection: str
    x: Axis
    y: Axis
    z_label: str
    marks: list[Marks]
    # Every text in its legend, whether or not it could be tied to any marks.
    legend: list[str]
    # The texts that are written among the marks.
    notes: list[str]


class Drawing(Struct):
    """The panels of one or more figures, in reading order."""

    panels: list[Panel]
    # The class of what was given in place of a figure, and whether that was plain data.
    other_class: str = ""
    is_data: bool = False


def columns_on(marks: Marks, axis: str) -> slice:
    """Return the columns of a mark's rows that are measured on the axis "x" or "y"."""
    return slice(0, 1) if (axis == "y") == marks.is_horizontal else slice(1, None)


def encode(drawing: Drawing | Marks) -> bytes:
    """Return a drawing, or some of its marks, as bytes."""
    return msgspec.msgpack.encode(drawing, enc_hook=_array_parts)


def decode(data: bytes) -> Drawing:
    """Return the drawing in `data`. Raise msgspec.DecodeError if there is none."""
    return msgspec.msgpack.decode(data, type=Drawing, dec_hook=_array)


def _array_parts(array: np.ndarray) -> tuple[tuple[int, ...], bool, bytes]:
    is_bytes = array.dtype == np.uint8  # a photograph would grow eightfold as floats
    return array.shape, is_bytes, array.astype("u1" if is_bytes else "<f8").tobytes()


def _array(_: type, parts: Any) -> np.ndarray:
    shape, is_bytes, content = parts
    array = np.frombuffer(content, "u1" if is_bytes else "<f8").reshape(shape)
    if not array.size and max(array.shape) > 0:
        raise ValueError("an empty array must not claim to have rows")
    return array
