"""Plain data to bytes and back. Decoding treats its input as hostile and runs none of it.

A scalar is itself in MessagePack; anything else is a list that starts with a tag. pandas is
imported only when one of its objects really crosses.
"""

import math
import numbers
import re
import sys
from collections.abc import KeysView, Mapping, ValuesView
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 24
MAX_INTEGER_BYTES = 1024
# NumPy pads every string of a list to the longest, so a small reply could become a huge array.
MAX_PADDED_TEXT = 20_000_000

_SCALARS = frozenset({type(None), bool, float, str, bytes})
_DTYPE = re.compile(r"[<|](b1|[iu][1248]|f[248]|c8|c16|[SU][1-9]\d{0,5}|[Mm]8\[[a-zA-Z]{1,2}\])")
_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder().decode


class CodecError(ValueError):
    """The value is too large or too deep, or the bytes are not a value."""


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for an object that is not plain data. It equals nothing else."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def encode(value: object, *, labelled: bool = True) -> bytes:
    """Without `labelled`, a Series or DataFrame goes as the array of its values."""
    try:
        # Most values are one small array or one number, and every call encodes several.
        if type(value) is np.ndarray and value.size < MAX_ITEMS and (code := _code_of(value.dtype)):
            return _pack(("array", value.shape, code, value.tobytes()))
        if type(value) is float:
            return _pack(value)
        return _pack(_Writer(labelled).write(value, 0))
    except UnicodeEncodeError as error:
        raise CodecError("text with half of a surrogate pair") from error


def decode(data: bytes) -> Any:
    reader = _Reader()
    try:
        value = reader.read(_unpack(data), 0)
    except Exception as error:  # msgspec, NumPy and pandas each refuse in several ways
        raise CodecError("not a value") from error
    if reader.items * reader.longest_text > MAX_PADDED_TEXT:
        raise CodecError("too much text")
    return value


@lru_cache(maxsize=256)
def _code_of(dtype: np.dtype[Any]) -> str:
    return dtype.str if _DTYPE.fullmatch(dtype.str) else ""


@lru_cache(maxsize=256)
def _dtype_of(code: str) -> np.dtype[Any]:
    if not _DTYPE.fullmatch(code):
        raise CodecError("not a plain dtype")
    return np.dtype(code)


class _Counter:
    items = 0

    def count(self, items: int, depth: int) -> None:
        self.items += items
        if self.items > MAX_ITEMS or depth > MAX_DEPTH:
            raise CodecError("too large or too deeply nested")


class _Writer(_Counter):
    def __init__(self, labelled: bool) -> None:
        self._labelled = labelled

    def write(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind in _SCALARS or (kind is int and -(2**63) <= value < 2**63):
            return value
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value), depth)
        if isinstance(value, np.generic) and type(plain := value.item()) is not kind:
            return self.write(plain, depth + 1)
        if isinstance(value, tuple):
            return ["tuple", self._each(value, depth)]
        if isinstance(value, list | range | KeysView | ValuesView):
            return ["list", self._each(value, depth)]
        if isinstance(value, set | frozenset):
            return ["set", sorted(self._each(value, depth), key=repr)]
        if isinstance(value, Mapping):
            return ["dict", self._each(value.keys(), depth), self._each(value.values(), depth)]
        if isinstance(value, numbers.Number):
            return self._number(value)
        if isinstance(value, str):
            return str.__str__(value)
        if "pandas" in sys.modules and (tree := self._pandas(value, depth)) is not None:
            return tree
        return ["opaque", value.type_name if kind is Opaque else kind.__name__[:60]]

    def _each(self, values: Any, depth: int) -> list[Any]:
        self.count(len(values), depth)
        return [each if type(each) in _SCALARS else self.write(each, depth + 1) for each in values]

    def _number(self, value: Any) -> Any:
        if isinstance(value, numbers.Integral):
            size = int(value).bit_length() // 8 + 1
            if size > MAX_INTEGER_BYTES:
                raise CodecError("too many digits")
            return int(value) if size <= 8 else ["integer", int(value).to_bytes(size, signed=True)]
        if isinstance(value, complex | np.complexfloating):
            return ["complex", float(value.real), float(value.imag)]
        return float(value)

    def _array(self, array: np.ndarray, depth: int) -> list[Any]:
        code = _code_of(array.dtype)
        if not code:
            return ["objects", array.shape, self._each(array.ravel(), depth)]
        if array.nbytes > 2**26:
            raise CodecError("too large")
        return ["array", array.shape, code, array.tobytes()]

    def _pandas(self, value: Any, depth: int) -> Any:
        pd = sys.modules["pandas"]
        if value is pd.NA or value is pd.NaT:
            return math.nan
        if not self._labelled and isinstance(value, pd.Series | pd.DataFrame):
            return self._array(value.to_numpy(), depth)
        if isinstance(value, pd.Series):
            return ["series", self._each([value.to_numpy(), value.index, value.name], depth)]
        if isinstance(value, pd.DataFrame):
            self.count(value.shape[1], depth)
            columns = [column.to_numpy() for _, column in value.items()]
            return ["frame", self._each([columns, value.index, value.columns], depth)]
        if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
            return self._array(np.asarray(value), depth)
        return None


class _Reader(_Counter):
    longest_text = 0

    def read(self, tree: Any, depth: int) -> Any:
        if type(tree) in (float, int, bool):
            return tree
        match tree:
            case ["array", list(shape), str(dtype), bytes(data)]:
                return self._array(shape, _dtype_of(dtype), data)
            case None:
                return None
            case str() | bytes():
                self.longest_text = max(self.longest_text, len(tree))
                return tree
            case ["list", list(items)]:
                return self._each(items, depth)
            case ["tuple", list(items)]:
                return tuple(self._each(items, depth))
            case ["set", list(items)]:
                return set(self._keys(items, depth))
            case ["dict", list(keys), list(values)]:
                return dict(zip(self._keys(keys, depth), self._each(values, depth), strict=True))
            case ["objects", list(shape), list(items)]:
                flat = np.fromiter(self._each(items, depth), dtype=object, count=len(items))
                return self._shaped(flat, shape)
            case ["integer", bytes(digits)] if len(digits) <= MAX_INTEGER_BYTES:
                return int.from_bytes(digits, signed=True)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["series" | "frame" as tag, list(parts)]:
                self.count(50, depth)  # each costs as much to build as many plain items
                return self._pandas(tag, *self._each(parts, depth))
            case ["opaque", str(type_name)]:
                return Opaque(type_name[:60])
        raise CodecError("unknown tag")

    def _each(self, items: list[Any], depth: int) -> list[Any]:
        self.count(len(items), depth)
        if items and all(type(item) is str for item in items):  # a text column: spare the calls
            self.longest_text = max(self.longest_text, *map(len, items))
            return items
        return [self.read(item, depth + 1) for item in items]

    def _keys(self, items: list[Any], depth: int) -> list[Any]:
        # Tuples and long integers can be chosen to share one hash, which makes a dict quadratic.
        self.count(50 * sum(isinstance(item, list) for item in items), depth)
        return self._each(items, depth)

    def _array(self, shape: list[int], dtype: np.dtype[Any], data: bytes) -> np.ndarray:
        if dtype.kind == "U":
            data.decode("utf-32-le")  # NumPy would accept what are not characters
        if dtype.kind in "SU":
            self.longest_text = max(self.longest_text, dtype.itemsize // dtype.alignment)
        return self._shaped(np.frombuffer(data, dtype).copy(), shape)

    def _shaped(self, flat: np.ndarray, shape: list[int]) -> np.ndarray:
        array = flat.reshape(shape)
        if not array.size:  # (10**9, 0) holds no data, but lists a billion rows
            self.count(math.prod(max(length, 1) for length in array.shape), 0)
        return array

    def _pandas(self, tag: str, values: Any, index: np.ndarray, labels: Any) -> Any:
        import pandas as pd

        rows = pd.Index(index.tolist() if index.dtype == object else index)
        # pandas would broadcast a scalar column, building far more than was sent.
        if any(column.shape != rows.shape for column in ([values] if tag == "series" else values)):
            raise CodecError("ragged columns")
        if tag == "series":
            return pd.Series(values, index=rows, name=labels)
        self.count(50 * len(values), 0)
        frame = pd.DataFrame(dict(enumerate(values)), index=rows)
        return frame.set_axis(pd.Index(labels.tolist()), axis="columns")
