"""Make an example of what a hidden check draws on a throwaway seed."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from grader.grading.cases import Case
from grader.protocol import codec
from grader.protocol.contents import is_table
from grader.protocol.messages import Call, Reply
from grader.protocol.optional_numpy import np
from grader.repair.answer_traits import is_ordinary
from grader.repair.varied_inputs import smaller_calls

_MAX_TRIES = 60


def is_shareable(fresh: Case, secret: Case, public: list[Call]) -> bool:
    """Tell whether a case drawn on a throwaway seed shows nothing of the secret one.

    What two seeds have in common is written in the hidden check, so it must be public or trivial.
    """
    fresh_calls, secret_calls = ([line.call for line in case.lines] for case in (fresh, secret))
    if not fresh_calls or fresh_calls == secret_calls:
        return False
    same = _arguments(fresh_calls) & _arguments(secret_calls) - _arguments(public)
    common = _items(_arguments(fresh_calls)) & _items(_arguments(secret_calls)) - _items(
        _arguments(public)
    )
    return all(map(_is_trivial, (*map(codec.decode, same), *common)))


def _arguments(calls: list[Call]) -> set[bytes]:
    return {argument for call in calls for argument in call.arguments}


def _items(arguments: Iterable[bytes]) -> set[Any]:
    return {item for argument in arguments for item in _leaves(codec.decode(argument))}


def _leaves(value: Any) -> Iterator[Any]:
    """Yield each number, word or other single item within a value."""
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
    """Tell whether two draws could share a value by chance: a small number, or a letter."""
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
        return is_ordinary(expected) and fails(smaller, expected)

    while True:
        tried = (candidate for candidate, _ in zip(smaller_calls(call), tries, strict=False))
        if not (smaller := next(filter(shows_it, tried), None)):
            return call
        call = smaller
