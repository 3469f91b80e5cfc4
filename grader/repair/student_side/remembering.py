"""Cache the answers of the student's helpers, which a search calls with the same arguments.

This only guides the search: a repair is proved in a process where the helpers are as written.
"""

from collections.abc import Callable
from copy import copy
from functools import update_wrapper
from typing import Any

from grader.protocol import codec
from grader.protocol.optional_numpy import np

_MAX_BYTES = 1 << 14
_MAX_REMEMBERED = 1000


class CachedFunction:
    """Wraps a function of numbers, and caches an answer once two equal calls have given it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function
        # By arguments: the first answer's bytes, and the answer itself once those have recurred.
        self._first: dict[object, object] = {}
        self._known: dict[object, Any] = {}
        # So far, its answers have depended on its arguments alone, and it has not changed those.
        self._is_pure = True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Return a copy of the cached answer, or else call the function."""
        if kwargs or not self._is_pure or not (key := _key(*args)):
            return self._function(*args, **kwargs)
        if key in self._known:
            return copy(self._known[key])
        answer = self._function(*args)
        if len(self._first) >= _MAX_REMEMBERED or not (seen := _key(answer)):
            return answer
        if _key(*args) != key or _shares_memory(answer, args):
            self._is_pure = False
        elif key in self._first:
            self._is_pure = self._first[key] == seen
            self._known[key] = copy(answer)
        else:
            self._first[key] = seen
        return answer


def _shares_memory(answer: Any, args: tuple[Any, ...]) -> bool:
    return type(answer) is np.ndarray and any(np.may_share_memory(answer, each) for each in args)


def _key(*values: Any) -> tuple[bytes, ...] | None:
    """Return the values as bytes, or None unless all are numbers or small arrays of plain data."""
    return tuple(map(codec.encode, values)) if all(map(_is_plain, values)) else None


def _is_plain(value: Any) -> bool:
    if type(value) is np.ndarray:
        return not value.dtype.hasobject and value.nbytes <= _MAX_BYTES
    return type(value) in (float, np.float64) or (type(value) is int and abs(value) < 2**63)
