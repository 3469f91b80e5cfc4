"""Vary the input of a call: leave out some rows, or move an argument to the end of a list."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from grader.protocol import codec
from grader.protocol.messages import Call
from grader.protocol.optional_numpy import np

Vary = Callable[[Call], Iterator[Call]]


def smaller_calls(call: Call) -> Iterator[Call]:
    """Yield the call with blocks of rows left out, the largest blocks first.

    Arguments of one length lose the same rows, as observations and their labels must.
    """
    values = call.values()
    lengths = [_length(value) for value in values]
    for length in sorted(set(lengths) - {0, 1}, reverse=True):
        group = [at for at, own_length in enumerate(lengths) if own_length == length]
        size = 0 if any(_needs_all_rows(values[at]) for at in group) else length // 2
        while size:
            for start in range(0, length, size):
                kept = [row for row in range(length) if not start <= row < start + size]
                arguments = list(call.arguments)
                for at in group:
                    arguments[at] = codec.encode(_rows(values[at], kept))
                yield replace(call, arguments=tuple(arguments))
            size //= 2


def boundary_calls(call: Call) -> Iterator[Call]:
    """Yield the call with an argument set to the first or the last item of a list."""
    values = call.values()
    for items in (value for value in values if type(value) in (list, tuple) and value):
        for at, end in product(range(len(values)), (items[0], items[-1])):
            if type(values[at]) is type(end) and not _length(end):
                arguments = (*call.arguments[:at], codec.encode(end), *call.arguments[at + 1 :])
                yield replace(call, arguments=arguments)


def _length(value: Any) -> int:
    has_rows = type(value) in (list, tuple, str) or bool(getattr(value, "shape", ()))
    return len(value) if has_rows else 0


def _needs_all_rows(value: Any) -> bool:
    """Tell whether a value is a distribution or a square matrix, as no part of it is."""
    if not (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        return False
    return bool(np.isclose(value.sum(), 1)) or value.shape[-2:] == value.shape[-1:] * 2


def _rows(value: Any, kept: list[int]) -> Any:
    if type(value) in (list, tuple, str):
        items = [value[row] for row in kept]
        return "".join(items) if isinstance(value, str) else type(value)(items)
    return getattr(value, "iloc", value)[kept]
