"""Take down all that a loop can read, so that two equal records mean the same future."""

import builtins
import dis
import gc
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from types import CellType, CodeType, FrameType, FunctionType, MethodType
from typing import Any

from grader.runner.endless.loops import Loop, code_within

_PURE_BUILTINS = """
    abs all any bin bool bytes chr dict divmod enumerate filter float frozenset hex int isinstance
    iter len list map max min next object ord pow range reversed round set slice sorted str sum
    super tuple type zip
"""
# These read nothing but their arguments, and change nothing else. By id, since not all is hashable.
_PURE = {
    id(value): value
    for value in (
        *(getattr(builtins, name) for name in _PURE_BUILTINS.split()),
        *(value for name, value in vars(builtins).items() if name.endswith(("Error", "Exception"))),
        *(value for value in vars(math).values() if isinstance(value, type(len))),
        deque,
    )
}
_ATOMS = (type(None), type(...), bool, int, str, bytes)
# A set is not here: which item it gives next depends on its past, and not only on its items.
_SEQUENCES = (list, tuple, frozenset)
_WRAPPERS = (CellType, MethodType, property, staticmethod, classmethod)
# Through these, code can reach frames, modules and every class.
_WAYS_OUT = ("__", "gi_", "cr_", "ag_")
# The first is called at no fixed time, and the others could consult a tally.
_UNFOLLOWED_METHODS = ("__del__", "__radd__", "__rsub__")
# A class has these whatever its code says, and they are reached only by a way out.
_DESCRIPTIONS_OF_A_CLASS = ("__dict__", "__weakref__", "__annotations__")
# The flag of every class that a `class` statement makes.
_HEAP_TYPE = 1 << 9
_IMPORT = dis.opmap["IMPORT_NAME"]
_MOST_OBJECTS = 5000


class Unknown(Exception):
    """The loop can reach something that may change unseen, such as a clock, a file or a mock."""


def state_of(loop: Loop, frame: FrameType) -> tuple[object, ...]:
    """Return a record of the loop's variables and all that they lead to. It may raise Unknown."""
    _require_no_way_out(loop.attributes)
    own, code = frame.f_locals, frame.f_code
    # Nothing but the loop can see these, and adding to a number never fails where it once worked.
    tallies = {
        name: type(own[name])
        for name in loop.tallies
        if name in code.co_varnames and name not in code.co_cellvars
        if type(own.get(name)) in (int, float)
    }
    names = (name for name in loop.variables if name not in tallies)
    values = _looked_up(names, own, frame.f_globals, frame.f_builtins)
    return frame.f_lasti, *tallies.items(), *_record([*_constants_of(code), *values])


def _record(objects: list[object]) -> Iterator[object]:
    """Describe these objects and all that they lead to, with which of them are the same object."""
    numbers: dict[int, int] = {}
    for value in objects:  # the list grows, and keeps each object alive so that its id is its own
        if id(value) in numbers:
            yield numbers[id(value)]
            continue
        numbers[id(value)] = len(numbers)
        description, parts = _taken_apart(value)
        count_before = len(objects)
        objects += islice(parts, _MOST_OBJECTS)
        if len(objects) >= _MOST_OBJECTS:
            raise Unknown
        yield id(type(value)), description, len(objects) - count_before


def _taken_apart(value: Any) -> tuple[object, Iterable[object]]:
    """Return what describes an object itself, and the objects that it leads to."""
    kind = type(value)
    if id(value) in _PURE:
        return id(value), ()
    if type(kind) is not type:  # a metaclass could run code at any step below
        raise Unknown
    if kind in _ATOMS:
        return value, ()
    if kind in (float, range):  # `==` takes 0.0 for -0.0, and any two empty ranges for the same
        return repr(value), ()
    if kind in _SEQUENCES:
        return None, value
    if kind is deque:
        return value.maxlen, value
    if kind is dict:
        return None, chain(value, value.values())
    if kind in _WRAPPERS:
        return None, gc.get_referents(value)
    if kind is FunctionType:
        return value.__code__, _used_by_function(value)
    if kind is type:
        return id(value), _used_by_class(value)
    if value is math:
        return None, (item for name, item in vars(math).items() if not name.startswith("__"))
    if all(map(_is_written_in_python, kind.__mro__[:-1])) and kind.__dictoffset__:
        return None, (kind, object.__getattribute__(value, "__dict__"))
    raise Unknown


def _used_by_function(function: Any) -> Iterator[object]:
    for code in code_within(function.__code__):
        if _IMPORT in code.co_code[::2]:
            raise Unknown
        # These are its globals and its attributes together, which only makes the record larger.
        _require_no_way_out(code.co_names)
        yield from _looked_up(code.co_names, function.__globals__, function.__builtins__)
    yield from _constants_of(function.__code__)
    yield from (function.__closure__, function.__defaults__, function.__kwdefaults__)
    yield vars(function)


def _used_by_class(kind: type) -> Iterator[object]:
    if not _is_written_in_python(kind) or any(name in vars(kind) for name in _UNFOLLOWED_METHODS):
        raise Unknown
    yield from kind.__bases__
    for name, value in vars(kind).items():
        if name not in _DESCRIPTIONS_OF_A_CLASS:
            yield from (name, value)


def _is_written_in_python(kind: type) -> bool:
    """Tell whether a class may be. If it is not, its methods are found to be unknown."""
    return bool(kind.__flags__ & _HEAP_TYPE) and id(kind) not in _PURE


def _looked_up(names: Iterable[str], *scopes: Mapping[str, object]) -> Iterator[object]:
    """Yield each name that is defined, and then its value."""
    for name in names:
        for scope in scopes:
            if name in scope:
                yield from (name, scope[name])
                break


def _constants_of(code: CodeType) -> Iterator[object]:
    """Yield the constants, since `is` can tell one from an equal value."""
    for part in code_within(code):
        yield from (value for value in part.co_consts if not isinstance(value, CodeType))


def _require_no_way_out(names: Iterable[str]) -> None:
    if any(name.startswith(_WAYS_OUT) and name != "__init__" for name in names):
        raise Unknown
