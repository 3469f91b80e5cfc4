"""The types that cross the boundary as copies, and how each is taken apart and built again.

To add a type, register it here, or in its library's own module. Only the exact type is
data: an instance of a subclass crosses as a handle. A `build` function is given hostile parts, so
it must be quick on any, and may refuse them with any exception.
"""

import datetime as dt
import importlib
import os
import random
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace
from typing import Any
from zoneinfo import ZoneInfo

MAX_LENGTH = 10_000_000
_MAX_EXPONENT = 100_000
_MAX_SHARING_A_HASH = 100
# Each is imported only when one of its values crosses. A tag starts with its library's name.
_LIBRARIES = {"numpy": "numpy_types", "pandas": "pandas_types", "torch": "torch_types"}


class NotData(Exception):
    """This value of a registered type cannot be copied exactly, so it crosses as a handle."""


@dataclass(frozen=True)
class DataType:
    """The functions that take one type of data apart, build it again and refill it."""

    tag: str
    parts: Callable[[Any], Sequence[Any]]
    build: Callable[..., Any]
    # For a mutable type: give the first object the content of the second.
    refill: Callable[[Any, Any], object] | None = None


BY_TYPE: dict[type, DataType] = {}
BY_TAG: dict[str, DataType] = {}


def register(
    tag: str,
    kinds: type | Sequence[type],
    parts: Callable[[Any], Sequence[Any]],
    build: Callable[..., Any],
    refill: Callable[[Any, Any], object] | None = None,
) -> None:
    """Make values of exactly these classes cross as copies, under this tag."""
    BY_TAG[tag] = DataType(tag, parts, build, refill)
    BY_TYPE.update(dict.fromkeys([kinds] if isinstance(kinds, type) else kinds, BY_TAG[tag]))


def load_library(name: str) -> None:
    """Register the types of the library that a module's name or a tag starts with."""
    library = name.partition(".")[0]
    # A student must not make the grader load PyTorch, where no check has asked for it.
    if (module := _LIBRARIES.get(library)) and (library != "torch" or library in sys.modules):
        importlib.import_module(f"{__package__}.{module}")


def require(condition: object) -> None:
    """Raise NotData unless the condition holds."""
    if not condition:
        raise NotData


def _keys(keys: Sequence[Any]) -> Sequence[Any]:
    # Tuples and long integers can be chosen to share one hash, which makes a dict quadratic.
    if len(keys) > _MAX_SHARING_A_HASH:
        require(max(Counter(map(hash, keys)).values()) <= _MAX_SHARING_A_HASH)
    return keys


def _entries(mapping: dict[Any, Any]) -> list[Any]:
    return [*mapping, *mapping.values()]


def _mapping(*entries: Any) -> dict[Any, Any]:
    half = len(entries) // 2
    return dict(zip(_keys(entries[:half]), entries[half:], strict=True))


def _replace_members(target: Any, source: Collection[Any]) -> None:
    target.clear()
    target.update(source)


def _replace_items(target: Any, source: Sequence[Any]) -> None:
    target.clear()
    target.extend(source)


def _range(start: int, stop: int, step: int) -> range:
    require(not range(start, stop, step)[MAX_LENGTH:])
    return range(start, stop, step)


def _range_parts(value: range) -> tuple[int, int, int]:
    require(not value[MAX_LENGTH:])
    return value.start, value.stop, value.step


def _decimal(text: str) -> Decimal:
    number = Decimal(text)
    require(abs(number.adjusted()) <= _MAX_EXPONENT)  # or int() of it would never end
    return number


def _clock_parts(moment: dt.time | dt.datetime) -> tuple[Any, ...]:
    require(moment.tzinfo is None or type(moment.tzinfo) in BY_TYPE)
    return moment.fold, moment.hour, moment.minute, moment.second, moment.microsecond, moment.tzinfo


def _zone_parts(zone: ZoneInfo) -> tuple[str]:
    require(zone.key)
    return (zone.key,)


def _timezone_parts(zone: dt.timezone) -> tuple[Any, ...]:
    offset, name = zone.utcoffset(None), zone.tzname(None)
    return (offset,) if name == dt.timezone(offset).tzname(None) else (offset, name)


def _generator(state: tuple[Any, ...]) -> random.Random:
    generator = random.Random(0)
    generator.setstate(state)
    return generator


register("list", list, lambda items: items, lambda *items: list(items), _replace_items)
register("tuple", tuple, lambda items: items, lambda *items: items)
register("set", set, list, lambda *items: set(_keys(items)), _replace_members)
register("frozenset", frozenset, list, lambda *items: frozenset(_keys(items)))
register("dict", dict, _entries, _mapping, _replace_members)
register("Counter", Counter, _entries, lambda *e: Counter(_mapping(*e)), _replace_members)
register(
    "OrderedDict", OrderedDict, _entries, lambda *e: OrderedDict(_mapping(*e)), _replace_members
)
register(
    "defaultdict",
    defaultdict,
    lambda mapping: [mapping.default_factory, *_entries(mapping)],
    lambda factory, *entries: defaultdict(factory, _mapping(*entries)),
    _replace_members,
)
register(
    "deque",
    deque,
    lambda items: [items.maxlen, *items],
    lambda limit, *items: deque(items, limit),
    _replace_items,
)
register(
    "namespace",
    SimpleNamespace,
    lambda space: _entries(vars(space)),
    lambda *entries: SimpleNamespace(**_mapping(*entries)),
    lambda target, source: _replace_members(vars(target), vars(source)),
)
register(
    "bytearray",
    bytearray,
    lambda data: [bytes(data)],
    lambda data: bytearray(memoryview(data)),
    _replace_items,
)
register("range", range, _range_parts, _range)
register("slice", slice, lambda part: (part.start, part.stop, part.step), slice)
register("...", type(...), lambda _: (), lambda: ...)
register("NotImplemented", type(NotImplemented), lambda _: (), lambda: NotImplemented)
register("complex", complex, lambda number: (number.real, number.imag), complex)
register("Decimal", Decimal, lambda number: [str(_decimal(str(number)))], _decimal)
register("Fraction", Fraction, Fraction.as_integer_ratio, lambda top, bottom: Fraction(top, bottom))
register("date", dt.date, lambda day: day.timetuple()[:3], dt.date)
register("time", dt.time, _clock_parts, lambda fold, *parts: dt.time(*parts, fold=fold))
register(
    "datetime",
    dt.datetime,
    lambda moment: (moment.year, moment.month, moment.day, *_clock_parts(moment)),
    lambda year, month, day, fold, *clock: dt.datetime(year, month, day, *clock).replace(fold=fold),
)
register(
    "timedelta",
    dt.timedelta,
    lambda span: (span.days, span.seconds, span.microseconds),
    dt.timedelta,
)
register("timezone", dt.timezone, _timezone_parts, dt.timezone)
register("ZoneInfo", ZoneInfo, _zone_parts, ZoneInfo)
for _kind, _tag in ((type(Path()), "Path"), (PurePosixPath, "Posix"), (PureWindowsPath, "Windows")):
    register(_tag, _kind, lambda path: [os.fspath(path)], _kind)
register(
    "Random",
    random.Random,
    lambda generator: [generator.getstate()],
    _generator,
    lambda target, source: target.setstate(source.getstate()),
)
