"""Reduce any value to rows and columns of plain cells, so that two can be compared as data.

A DataFrame, another library's table, an array, a list and a dict all take this one form. It is
made in the process that holds the value, and needs no library but NumPy to be read.
"""

import hashlib
import math
import numbers
from collections.abc import Collection, Mapping, Set
from inspect import isroutine
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.protocol.contents import is_pandas
from grader.protocol.figures import drawing
from grader.protocol.figures.reading import read_drawing
from grader.protocol.optional_numpy import HAS_NUMPY, np

# None stands for a missing value. A date, or any other object, is given as its text.
Cell = None | bool | int | float | str
Kind = Literal[
    "none", "number", "text", "sequence", "array", "table", "dict", "set",
    "function", "figure", "object",
]  # fmt: skip

MAX_CELLS = 400_000
_MAX_PARTS, _MAX_DEPTH = 60, 3
# The methods by which other libraries' tables, such as Data 8's, give themselves as a DataFrame.
_TO_DATA_FRAME = ("to_df", "to_pandas")
_DTYPES: dict[type, str] = {str: "U", bool: "b", int: "i", float: "f"}
_PLAIN = frozenset({bool, str, type(None)})


class Comparable(Struct, frozen=True, omit_defaults=True):
    """A value as data. A single number or text is one cell, and a sequence is one column."""

    kind: Kind
    type_name: str
    shape: tuple[int, ...] = ()
    # An array's entries are one column, row by row. Of a large value, these are a sample of rows.
    columns: list[list[Cell]] = []
    is_sampled: bool = False
    # For each column: its name, if it is a table's, and NumPy's letter for its kind of entries.
    names: list[str] = []
    dtypes: list[str] = []
    # A dict's keys, an object's attributes, or the index of a DataFrame or a Series.
    labels: list[Cell] = []
    label_names: list[str] = []
    # In place of `columns`, where the items are not single values.
    parts: list["Comparable"] = []
    # An encoded `Drawing`.
    figure: bytes = b""

    @property
    def cells(self) -> list[Cell]:
        """All of its cells, one column after another."""
        return [cell for column in self.columns for cell in column]

    @property
    def is_data(self) -> bool:
        """Whether it says what the value holds, and not only what kind of thing that is."""
        if self.parts:
            return any(part.is_data for part in self.parts)
        return self.kind not in ("function", "object")


class Fingerprint(Struct, frozen=True, array_like=True):
    """Short stand-ins for a value, which are equal for values that differ only by rounding."""

    # Of its cells alone, whatever holds them; and of its type, names and labels as well.
    content: str
    form: str
    shape: tuple[int, ...]


def comparable(value: Any, max_cells: int = MAX_CELLS, depth: int = 0) -> Comparable:
    """Return a value as data. Of one with more than `max_cells`, some rows are taken evenly."""
    name = type(value).__name__
    if value is None:
        return Comparable("none", name)
    if isinstance(value, str | numbers.Number | np.generic) or hasattr(type(value), "isoformat"):
        cell = _cell(value)
        is_text = isinstance(cell, str)
        dtype = _DTYPES.get(type(cell), "O")
        return Comparable("text" if is_text else "number", name, (), [[cell]], dtypes=[dtype])
    if isroutine(value) or isinstance(value, type):
        return Comparable("function", name)
    if name in ("Figure", "Axes") and (drawn := read_drawing(value)).panels:
        return Comparable("figure", name, figure=drawing.encode(drawn))
    if is_pandas(value, "DataFrame") or is_pandas(value, "Series"):
        return _of_table(value, name, max_cells)
    for method in _TO_DATA_FRAME:
        if hasattr(type(value), method):
            return replace(comparable(getattr(value, method)(), max_cells), type_name=name)
    if hasattr(type(value), "__array__"):
        return _of_array(np.asarray(value), name, max_cells)
    if isinstance(value, Mapping):
        keys = sorted(value, key=str)
        items = _of_items([value[key] for key in keys], name, max_cells, depth)
        return replace(items, kind="dict", labels=list(map(_cell, keys)))
    if isinstance(value, Set):
        return replace(_of_items(sorted(value, key=str), name, max_cells, depth), kind="set")
    if isinstance(value, Collection) and type(value).__module__ in ("builtins", "collections"):
        return _of_sequence(list(value), name, max_cells, depth)
    return _of_object(value, name, max_cells, depth)


def _cell(item: Any) -> Cell:
    if isinstance(item, np.generic) and item.dtype.kind not in "mM":
        item = item.item()
    if type(item) in _PLAIN:
        return item  # type: ignore[no-any-return]
    if isinstance(item, int):
        return int(item) if abs(item) < 2**63 else f"{item:#x}"
    if isinstance(item, numbers.Real):
        return None if math.isnan(item) else float(item)
    return None if (text := str(item)) in ("<NA>", "NaT") else text


def _cells(array: np.ndarray) -> list[Cell]:
    is_plain = array.dtype.kind in "biU" or (array.dtype.kind == "f" and not np.isnan(array).any())
    return array.tolist() if is_plain else list(map(_cell, array))


def _step(rows: int, width: int, max_cells: int) -> int:
    """Return how far apart the rows of a sample are."""
    return max(math.ceil(rows * width / max_cells), 1)


def _of_table(table: Any, name: str, max_cells: int) -> Comparable:
    is_frame = table.ndim == 2
    step = _step(len(table), table.shape[1] if is_frame else 1, max_cells)
    rows = table.iloc[::step] if step > 1 else table
    columns = [column for _, column in rows.items()] if is_frame else [rows]
    return Comparable(
        "table" if is_frame else "sequence",
        name,
        table.shape,
        [_cells(column.to_numpy()) for column in columns],
        is_sampled=step > 1,
        names=list(map(str, table.columns)) if is_frame else [],
        dtypes=[column.dtype.kind for column in columns],
        labels=_cells(rows.index.to_numpy()),
        label_names=[str(level) for level in table.index.names if level is not None],
    )


def _of_array(array: np.ndarray, name: str, max_cells: int) -> Comparable:
    if not array.ndim:
        item = array[()]
        return comparable(item) if isinstance(item, np.generic) else Comparable("object", name)
    step = _step(array.size, 1, max_cells)
    cells = _cells(array.ravel()[::step])
    kind: Kind = "sequence" if array.ndim == 1 else "array"
    return Comparable(kind, name, array.shape, [cells], step > 1, dtypes=[array.dtype.kind])


def _of_sequence(items: list[Any], name: str, max_cells: int, depth: int) -> Comparable:
    """Read a list of equally long lists as an array, and any other as its items."""
    are_rows = items and all(type(item) in (list, tuple) for item in items)
    if HAS_NUMPY and are_rows and len(set(map(len, items))) == 1:
        return _of_array(np.array(items, dtype=object), name, max_cells)
    return _of_items(items, name, max_cells, depth)


def _of_items(items: list[Any], name: str, max_cells: int, depth: int) -> Comparable:
    shape = (len(items),)
    if len(items) <= _MAX_PARTS and depth < _MAX_DEPTH:
        parts = [comparable(item, max(max_cells // len(items), 1), depth + 1) for item in items]
        if any(part.kind not in ("none", "number", "text") for part in parts):
            return Comparable("sequence", name, shape, parts=parts)
    step = _step(len(items), 1, max_cells)
    return Comparable("sequence", name, shape, [list(map(_cell, items[::step]))], step > 1)


def _of_object(value: Any, name: str, max_cells: int, depth: int) -> Comparable:
    """Read an object, such as a fitted model, by those of its public attributes that are data."""
    is_read = not depth and type(value).__name__ != "module"
    attributes = sorted(getattr(value, "__dict__", {}).items()) if is_read else []
    public = [(key, part) for key, part in attributes if not key.startswith("_")][:_MAX_PARTS]
    parts = {key: comparable(part, max_cells, depth + 1) for key, part in public}
    parts = {key: part for key, part in parts.items() if part.is_data}
    return Comparable("object", name, labels=list(parts), parts=list(parts.values()))


def rounded(cells: list[Cell]) -> list[Cell]:
    """Return cells whose numbers are floats, without the digits that rounding error can change."""
    kinds = set(map(type, cells))
    if kinds.isdisjoint((int, float, bool)) or not (HAS_NUMPY or float in kinds):
        return cells
    is_mixed = not kinds <= {int, float, bool}
    values = np.array(
        [0 if cell is None or type(cell) is str else cell for cell in cells] if is_mixed else cells,
        dtype=float,
    )
    with np.errstate(all="ignore"):
        largest = np.abs(values[np.isfinite(values)]).max(initial=0)
        whole = np.round(values) + 0.0  # the sum has no negative zero
        is_whole = np.abs(values - whole) <= 1e-12 * min(largest, 1e6)
        mantissa, exponent = np.frexp(values)
        short = np.where(is_whole, whole, np.ldexp(mantissa.astype("f4").astype(float), exponent))
    pairs = zip(cells, short.tolist(), strict=True)
    return [cell if cell is None or type(cell) is str else number for cell, number in pairs]


def fingerprint(value: Comparable) -> Fingerprint:
    """Return the fingerprint of a value."""
    parts = list(map(fingerprint, value.parts))
    # The order of a table's columns belongs to its form.
    columns = sorted(_hashed(rounded(column)) for column in value.columns)
    keys = value.labels if value.kind in ("dict", "object") else None
    content: list[object] = [value.shape, columns, keys, [part.content for part in parts]]
    is_single = value.kind in ("number", "text")
    form: list[object] = [value.kind, is_single or value.type_name, value.names, value.dtypes]
    form += [value.labels, value.label_names, [part.form for part in parts]]
    if value.figure:
        content, form = _of_figure(drawing.decode(value.figure))
    elif not (value.columns or parts):
        content.append(value.type_name)
    return Fingerprint(_hashed(content), _hashed([content, form]), value.shape)


def _of_figure(drawn: drawing.Drawing) -> tuple[list[Any], list[Any]]:
    """Return what a figure's marks show, and which of its texts are there, in whatever words."""
    marks = [
        sorted(_hashed([found.kind, rounded(found.rows.ravel().tolist())]) for found in panel.marks)
        for panel in drawn.panels
    ]
    texts = [
        (
            *map(bool, (any(panel.titles), panel.legend, panel.x.label, panel.y.label)),
            *(panel.x.scale, panel.y.scale),
        )
        for panel in drawn.panels
    ]
    return marks, texts


def _hashed(data: object) -> str:
    return hashlib.blake2b(ascii(data).encode(), digest_size=8).hexdigest()
