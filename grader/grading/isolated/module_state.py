"""Tell whether running checks has changed anything that their modules hold."""

import functools
import gc
import hashlib
import io
import pickle
from types import CellType, FunctionType, ModuleType
from typing import Any

from grader.protocol.contents import is_library

_CACHED_FUNCTION = type(functools.cache(len))
# Python's own entries in a namespace.
_NOT_STATE = ("__", "_abc_")


def fingerprint(modules: list[ModuleType]) -> bytes | None:
    """Return a digest of all that the modules' own objects hold; None if that cannot be read.

    It follows their variables, classes, closures, default arguments and caches. It stops at the
    modules, classes and functions of libraries.
    """
    stream = io.BytesIO()
    try:
        _StatePickler(stream, {module.__name__ for module in modules}).dump(modules)
    except (pickle.PicklingError, TypeError, AttributeError, ValueError, RecursionError):
        return None  # a generator or an open file, say, whose state cannot be read
    return hashlib.blake2b(stream.getvalue()).digest()


class _StatePickler(pickle.Pickler):
    """A pickler that writes what code holds, rather than its name. Nothing loads the result."""

    def __init__(self, stream: io.BytesIO, own_modules: set[str]) -> None:
        super().__init__(stream)
        self._own_modules = own_modules

    def reducer_override(self, value: Any) -> Any:
        held = self._held_by(value)
        return NotImplemented if held is None else (dict, (), held)

    def _held_by(self, value: Any) -> list[Any] | None:
        """Return the parts of an object that may change; None to leave it to pickle."""
        if isinstance(value, CellType | staticmethod | classmethod | property):
            return gc.get_referents(value)
        if type(value).__module__.startswith("_pytest"):  # a mark, or a fixture's definition
            return [getattr(value, "__wrapped__", None)]
        if not isinstance(value, ModuleType | type | FunctionType | _CACHED_FUNCTION):
            return None
        home = value.__name__ if isinstance(value, ModuleType) else value.__module__
        if home not in self._own_modules:
            is_named_by_pickle = is_library(home) and not isinstance(value, ModuleType)
            return None if is_named_by_pickle else [id(value)]
        held = [part for name, part in vars(value).items() if not name.startswith(_NOT_STATE)]
        if isinstance(value, FunctionType):
            held += [value.__defaults__, value.__kwdefaults__, value.__closure__]
        elif isinstance(value, _CACHED_FUNCTION):
            held += [value.cache_info().currsize, value.__wrapped__]
        return held
