"""Encode and decode values. Decoding treats its input as hostile and runs none of it.

A scalar is itself in MessagePack. Anything else is a list of a tag and its parts.

`encode` and `decode` make copies that stand alone, in which an object that is not data is only
described. `Writer` and `Reader` are also the base of a live connection's, which send handles.
"""

from collections import namedtuple
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeGuard

import msgspec

from grader.protocol import numpy_types  # noqa: F401  (registers itself)
from grader.protocol.contents import (
    NO_CONTENTS,
    builtin_base,
    contents_of,
    exception_class,
    library_base,
    own_members,
    rebuild_exception,
)
from grader.protocol.data_types import BY_TAG, BY_TYPE, DataType, NotData, load_library
from grader.protocol.optional_numpy import HAS_NUMPY, np

MAX_DEPTH = 200
MAX_INTEGER_BYTES = 1 << 16
# How many items a value may hold, for each byte of its size limit.
ITEMS_PER_BYTE = 0.1
# NumPy pads every string of a list to the longest, so a small reply could become a huge array.
PADDED_TEXT_PER_BYTE = 50
# The placeholder for either side's folder in encoded text, so that a path means the same file on
# both sides.
FOLDER = "\ue000folder\ue001"
UNLIMITED = 1 << 40

_SCALARS = frozenset({type(None), bool, float, str, bytes})
_MSGPACK_SCALARS = _SCALARS | {int}
# MessagePack has no integers as large as this.
_LONG = 2**63
_MARK = FOLDER.encode()
_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder().decode
_ARRAY, _NUMPY_SCALAR = "numpy.array", "numpy.scalar"
_ARRAY_TAG = _pack(_ARRAY)
# Most values are a number or an array of them, and every call has several. They skip the walk.
_NUMBER_CODES = {dtype: dtype.str for dtype in map(np.dtype, "?bhilqBHILQefd")} if HAS_NUMPY else {}
_NUMBER_TYPES = {code: dtype for dtype, code in _NUMBER_CODES.items()}
_NUMPY_NUMBERS = frozenset(dtype.type for dtype in _NUMBER_CODES)


class CodecError(ValueError):
    """The value is too large or too deep, or the bytes are not a value."""


@dataclass(frozen=True, eq=False)
class Opaque:
    """A placeholder for an object that is not data, in a standalone copy. It equals only itself."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def encode(value: object, folder: str = "") -> bytes:
    """Return a standalone copy of a value as bytes, with `folder` replaced by a placeholder."""
    if holds_numbers(value):
        return _pack(_array_tree(value))
    return Writer(folder).pack(value)


def decode(data: bytes, folder: str = ".", limit: int = UNLIMITED) -> Any:
    """Return the value that `data` encodes. Raise CodecError if it is invalid or too large."""
    return Reader(folder, limit).unpack(data)


def texts_in(data: bytes) -> list[str]:
    """Return every text in an encoded value, those of its paths among them."""
    texts, trees = [], [_unpack(data)]
    for tree in trees:  # it grows as the parts turn up
        if type(tree) is list:
            trees += tree[1:]
        elif type(tree) is str:
            texts.append(tree)
    return texts


def holds_numbers(value: object) -> TypeGuard[np.ndarray]:
    """Tell whether a value is a plain NumPy array of real numbers."""
    return type(value) is np.ndarray and value.dtype in _NUMBER_CODES


def _array_tree(array: np.ndarray) -> list[Any]:
    return [_ARRAY, _NUMBER_CODES[array.dtype], array.tobytes(), *array.shape]


def _numbers_in(tree: Any) -> Any:
    """Return the number or array of numbers that a tree stands for, or else None."""
    if type(tree) is not list:
        return tree if type(tree) in (float, int) else None
    is_numpy = tree[0] in (_ARRAY, _NUMPY_SCALAR) and type(tree[1]) is str
    if not (is_numpy and tree[1] in _NUMBER_TYPES and tree[2]):
        return None
    array = np.frombuffer(tree[2], _NUMBER_TYPES[tree[1]]).copy()
    return array.reshape(tree[3:]) if tree[0] == _ARRAY else array.reshape(())[()]


def encode_exception(builtin: str) -> bytes:
    """Return the encoding of the named built-in exception, with no message."""
    return _pack(["exception", "builtins", builtin, builtin])


def is_array(data: bytes) -> bool:
    """Tell whether encoded data is a NumPy array, without decoding it."""
    return data.startswith(_ARRAY_TAG, 1)


def data_type_of(kind: type) -> DataType | None:
    """Return how to copy values of exactly this class, or None if they are not data."""
    if kind not in BY_TYPE:
        load_library(str(type.__getattribute__(kind, "__module__")))
    return BY_TYPE.get(kind)


def refill(target: Any, source: Any) -> None:
    """Change `target` in place to hold what `source` does, as far as its type allows."""
    data_type = data_type_of(type(target))
    if data_type and data_type.refill and type(source) is type(target):
        data_type.refill(target, source)
    elif type(target) is type(source) is tuple:
        for pair in zip(target, source, strict=False):
            refill(*pair)


def is_named_tuple(kind: type) -> bool:
    """Tell whether a class is a named tuple, without asking a proxy class's other side."""
    return issubclass(kind, tuple) and any("_fields" in own_members(base) for base in kind.__mro__)


@lru_cache(maxsize=256)
def named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    """Return a named tuple class with this name and these fields, replacing any invalid name."""
    return namedtuple(name if name.isidentifier() else "Record", fields[:1000], rename=True)


class _Traversal:
    """The base of `Writer` and `Reader`, which counts a value's items and depth against limits."""

    # Only a `Reader` keeps track of this.
    longest_text = 0

    def __init__(self, folder: str, limit: int = UNLIMITED) -> None:
        self._folder = folder
        self._limit = limit
        self.items = 0
        # Each mutable part, children before their parents. Both sides number them alike.
        self.mutables: list[Any] = []
        self._sizes: list[int] = []

    def limit_needed(self, data: bytes) -> float:
        """Return the least limit that lets through the value that was just handled as `data`."""
        padded = self.items * self.longest_text / PADDED_TEXT_PER_BYTE
        return max(len(data), self.items / ITEMS_PER_BYTE, padded)

    def _count(self, items: int, depth: int) -> None:
        self.items += items
        if self.items > self._limit * ITEMS_PER_BYTE or depth > MAX_DEPTH:
            raise CodecError("too large or too deeply nested")


class Writer(_Traversal):
    """An encoder for one value."""

    # Whether something was left out or converted, which only a live connection could have sent.
    is_lossy = False
    holds_objects = False

    def pack(self, value: object) -> bytes:
        """Return a value as bytes. Raise CodecError if it is too large or too deeply nested."""
        if holds_numbers(value) and value.nbytes < self._limit:
            self.mutables.append(value)
            return _pack(self._mutable(value, _array_tree(value)))
        if type(value) in _NUMPY_NUMBERS:
            return _pack([_NUMPY_SCALAR, *_array_tree(np.asarray(value))[1:]])
        self._numbers: dict[int, int] = {}
        # The ids of the mutable values whose parts are being written.
        self._enclosing: set[int] = set()
        try:
            tree = self.write(value, 0)
        except RecursionError:
            raise CodecError("too deeply nested") from None
        try:
            data = _pack(tree)
        except UnicodeEncodeError:
            tree = _map_text(tree, _spell_surrogates)
            data = _pack(tree)
        if self._folder and self._folder.encode() in data:
            data = _pack(_map_text(tree, lambda text: text.replace(self._folder, FOLDER)))
        if len(data) > self._limit:
            raise CodecError("too large")
        return data

    def write(self, value: Any, depth: int) -> Any:
        """Return the tree of tags and scalars for a value that is nested `depth` deep."""
        kind = type(value)
        if kind in _SCALARS:
            return value
        if kind is int:
            return value if -_LONG <= value < _LONG else _long_integer(value)
        if data_type := BY_TYPE.get(kind) or data_type_of(kind):
            try:
                return self._data(value, data_type, depth)
            except NotData:
                pass
        return self._object(value, depth)

    def _data(self, value: Any, data_type: DataType, depth: int) -> Any:
        if data_type.refill and (number := self._numbers.get(id(value))) is not None:
            self._count(self._sizes[number], depth)
            return ["again", number]
        if id(value) in self._enclosing:
            return self._inside_itself(value, depth)
        before, own_parts = self.items, data_type.parts(value)
        if data_type.refill:
            self._enclosing.add(id(value))
        parts = self._parts(own_parts, depth)
        self._enclosing.discard(id(value))
        if isinstance(value, set | frozenset):
            parts.sort(key=repr)  # the order of a set of text changes from run to run
        if not data_type.refill:
            return [data_type.tag, *parts]
        self._numbers[id(value)] = len(self.mutables)
        self.mutables.append(value)
        self._sizes.append(self.items - before)
        return self._mutable(value, [data_type.tag, *parts])

    def _parts(self, values: Sequence[Any], depth: int) -> list[Any]:
        self._count(len(values), depth)
        return [
            value
            if type(value) in _SCALARS or (type(value) is int and -_LONG <= value < _LONG)
            else self.write(value, depth + 1)
            for value in values
        ]

    def _inside_itself(self, value: Any, depth: int) -> Any:
        raise CodecError("too deeply nested, since it holds itself")

    def _mutable(self, value: Any, tree: list[Any]) -> Any:
        return tree

    def _object(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if issubclass(kind, BaseException):
            known = library_base(kind)
            homes = [known.__module__, known.__name__, builtin_base(kind).__name__]
            self.is_lossy |= known is not kind or bool(vars(value) or value.__cause__)
            return ["exception", *homes, *self._parts(value.args, depth)]
        self.is_lossy = True
        if is_named_tuple(kind):
            items = self._parts(tuple.__getitem__(value, slice(None)), depth)
            return ["record", kind.__name__, list(kind._fields), *items]
        if (contents := contents_of(value)) is not NO_CONTENTS:
            return self.write(contents, depth + 1)
        self.holds_objects = True
        return ["opaque", value.type_name if kind is Opaque else kind.__name__[:60]]


class Reader(_Traversal):
    """A decoder for one value."""

    def unpack(self, data: bytes) -> Any:
        """Return the value that `data` encodes. Raise CodecError if it is invalid or too large."""
        try:
            tree = _unpack(data)
            if (numbers := _numbers_in(tree)) is not None:
                if type(numbers) is np.ndarray:
                    self.mutables.append(numbers)
                return numbers
            if _MARK in data:
                tree = _map_text(tree, lambda text: text.replace(FOLDER, self._folder))
            value = self.read(tree, 0)
        except Exception as error:  # msgspec, NumPy and pandas each refuse in several ways
            raise CodecError("not a value") from error
        if self.items * self.longest_text > self._limit * PADDED_TEXT_PER_BYTE:
            raise CodecError("too much text")
        return value

    def read(self, tree: Any, depth: int) -> Any:
        """Return the value for a tree of tags and scalars that is nested `depth` deep."""
        if type(tree) is not list:
            return self._parts([tree], depth)[0]
        tag = tree[0]
        if tag not in BY_TAG:
            load_library(tag)
        if not (data_type := BY_TAG.get(tag)):
            return self._object(tree, depth)
        before = self.items
        if tag.startswith("pandas"):
            self._count(20, depth)  # each costs as much to build as many plain items
        # An array's bytes are its numbers, not text that could be padded.
        value = data_type.build(*self._parts(tree[1:], depth, tag != _ARRAY))
        if data_type.refill:
            self.mutables.append(value)
            self._sizes.append(self.items - before)
        return value

    def _parts(self, trees: list[Any], depth: int, bytes_are_text: bool = True) -> list[Any]:
        self._count(len(trees), depth)
        kinds = set(map(type, trees))
        for text in kinds & ({str, bytes} if bytes_are_text else {str}):
            # No Python code runs for each item, since a column may have millions.
            longest = max(map(len, filter(text.__instancecheck__, trees)))
            self.longest_text = max(self.longest_text, longest)
        if kinds <= _MSGPACK_SCALARS:
            return trees
        if not kinds <= _MSGPACK_SCALARS | {list}:
            raise CodecError("not a scalar")
        return [self.read(tree, depth + 1) if type(tree) is list else tree for tree in trees]

    def _object(self, tree: list[Any], depth: int) -> Any:
        match tree:
            case ["again", int(number)]:
                self._count(self._sizes[number], depth)
                return self.mutables[number]
            case ["integer", bytes(digits)] if len(digits) <= MAX_INTEGER_BYTES:
                return int.from_bytes(digits, signed=True)
            case ["surrogates", bytes(text)]:
                self.longest_text = max(self.longest_text, len(text))
                return text.decode(errors="surrogatepass")
            case ["exception", str(module), str(name), str(builtin), *args]:
                known = exception_class(module, name) or exception_class("builtins", builtin)
                kind = known or Exception
                return rebuild_exception(kind, self._parts(args, depth))
            case ["record", str(name), list(fields), *items]:
                self._count(20, depth)
                return named_tuple(name, tuple(fields))._make(self._parts(items, depth))
            case ["opaque", str(type_name)]:
                return Opaque(type_name[:60])
        raise CodecError("unknown tag")


def _long_integer(value: int) -> list[Any]:
    size = value.bit_length() // 8 + 1
    if size > MAX_INTEGER_BYTES:
        raise CodecError("too many digits")
    return ["integer", value.to_bytes(size, signed=True)]


def _spell_surrogates(text: str) -> Any:
    is_whole = text.encode(errors="replace").decode() == text
    return text if is_whole else ["surrogates", text.encode(errors="surrogatepass")]


def _map_text(tree: Any, change: Callable[[str], Any]) -> Any:
    if type(tree) is list:
        return [_map_text(part, change) for part in tree]
    return change(tree) if type(tree) is str else tree
