"""Answer a search's many equal calls of the student's helpers without making them all.

This only guides the search: a repair is proved in a process where the helpers are as written.
"""

from collections.abc import Callable
from copy import copy
from functools import update_wrapper
from typing import Any

import numpy as np

from grader.protocol import codec

_MAX_BYTES = 1 << 14
_MAX_REMEMBERED = 1000


class Remembering:
    """Stands for a function of numbers. An answer is kept once it has come twice."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function
        # By arguments: the first answer's bytes, and the answer itself once those have recurred.
        self._first: dict[object, object] = {}
        self._known: dict[object, Any] = {}
        # Its answers depend on its arguments alone, as far as is known, and it leaves those be.
        self._is_steady = True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs or not self._is_steady or not (key := _key(*args)):
            return self._function(*args, **kwargs)
        if key in self._known:
            return copy(self._known[key])
        answer = self._function(*args)
        if len(self._first) >= _MAX_REMEMBERED or not (seen := _key(answer)):
            return answer
        if _key(*args) != key or any(np.may_share_memory(answer, each) for each in args):
            self._is_steady = False
        elif key in self._first:
            self._is_steady = self._first[key] == seen
            self._known[key] = copy(answer)
        else:
            self._first[key] = seen
        return answer


def _key(*values: Any) -> tuple[bytes, ...] | None:
    """None unless all are numbers, or small arrays that hold no objects."""
    return tuple(map(codec.encode, values)) if all(map(_is_plain, values)) else None


def _is_plain(value: Any) -> bool:
    if type(value) is np.ndarray:
        return not value.dtype.hasobject and value.nbytes <= _MAX_BYTES
    return type(value) in (float, np.float64) or (type(value) is int and abs(value) < 2**63)
