"""Make an example of what a hidden check draws on a throwaway seed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.diagnosis.general.evidence import is_finite
from grader.grading.cases import Case
from grader.grading.comparison.replies import NOTHING, value_of
from grader.protocol import codec
from grader.protocol.contents import is_table
from grader.protocol.messages import Call, Reply

Vary = Callable[[Call], Iterator[Call]]
_MAX_TRIES = 60


def is_shareable(fresh: Case, secret: Case, public: list[Call]) -> bool:
    """What two seeds have in common is written in the check, so it must be public or trivial."""
    ours, theirs = ([line.call for line in case.lines] for case in (fresh, secret))
    if not ours or ours == theirs:
        return False
    same = _arguments(ours) & _arguments(theirs) - _arguments(public)
    common = _items(_arguments(ours)) & _items(_arguments(theirs)) - _items(_arguments(public))
    return all(map(_is_trivial, (*map(codec.decode, same), *common)))


def _arguments(calls: list[Call]) -> set[bytes]:
    return {argument for call in calls for argument in call.arguments}


def _items(arguments: Iterable[bytes]) -> set[Any]:
    return {item for each in arguments for item in _leaves(codec.decode(each))}


def _leaves(value: Any) -> Iterator[Any]:
    if is_table(value):
        value = value.to_dict("list") if value.ndim == 2 else value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict | list | tuple | set | frozenset):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _leaves(part)
    elif isinstance(value, str) and len(words := value.split()) > 1:
        yield from words
    elif not isinstance(value, codec.Opaque):
        yield value if isinstance(value, int | float | str | None) else repr(value)


def _is_trivial(value: Any) -> bool:
    """Such as two draws share by chance: a small number, or a letter."""
    if isinstance(value, str):
        return len(value) <= 1
    if isinstance(value, int | float):
        return abs(value) <= 100 and value == round(value, 1)
    return value is None or isinstance(value, codec.Opaque)


def shrunk(
    call: Call, answer: Callable[[Call], Reply], fails: Callable[[Call, Reply], bool]
) -> Call:
    """Leave out rows for as long as the reference takes what remains, and it still `fails`."""
    tries = iter(range(_MAX_TRIES))

    def shows_it(smaller: Call) -> bool:
        expected = answer(smaller)
        return is_sound(expected) and fails(smaller, expected)

    while True:
        tried = (each for each, _ in zip(smaller_calls(call), tries, strict=False))
        if not (smaller := next(filter(shows_it, tried), None)):
            return call
        call = smaller


def is_sound(expected: Reply) -> bool:
    """Whether the reference gave an ordinary answer to an input that no check has tried."""
    value = value_of(expected)
    return value is not NOTHING and is_finite(value) and not expected.output.warnings


def smaller_calls(call: Call) -> Iterator[Call]:
    """Arguments of one length go together, as observations and their labels do."""
    values = call.values()
    lengths = [_length(value) for value in values]
    for length in sorted(set(lengths) - {0, 1}, reverse=True):
        group = [at for at, each in enumerate(lengths) if each == length]
        size = 0 if any(_is_whole(values[at]) for at in group) else length // 2
        while size:
            for start in range(0, length, size):
                kept = [row for row in range(length) if not start <= row < start + size]
                arguments = list(call.arguments)
                for at in group:
                    arguments[at] = codec.encode(_rows(values[at], kept))
                yield replace(call, arguments=tuple(arguments))
            size //= 2


def boundary_calls(call: Call) -> Iterator[Call]:
    """With a single argument that equals the first or the last item of a list."""
    values = call.values()
    for items in (each for each in values if type(each) in (list, tuple) and each):
        for at, end in product(range(len(values)), (items[0], items[-1])):
            if type(values[at]) is type(end) and not _length(end):
                arguments = (*call.arguments[:at], codec.encode(end), *call.arguments[at + 1 :])
                yield replace(call, arguments=arguments)


def _length(value: Any) -> int:
    has_rows = type(value) in (list, tuple, str) or bool(getattr(value, "shape", ()))
    return len(value) if has_rows else 0


def _is_whole(value: Any) -> bool:
    """Part of a distribution, or of a square matrix, is no longer one."""
    if not (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        return False
    return bool(np.isclose(value.sum(), 1)) or value.shape[-2:] == value.shape[-1:] * 2


def _rows(value: Any, kept: list[int]) -> Any:
    if type(value) in (list, tuple, str):
        items = [value[row] for row in kept]
        return "".join(items) if isinstance(value, str) else type(value)(items)
    return getattr(value, "iloc", value)[kept]
