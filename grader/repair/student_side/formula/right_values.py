"""Tell whether a value is one that a right solution computes on the way to its answer.

It is if one expression of some right solution gives all its numbers, example after example. Shapes
are ignored, so a loop can be compared with a vectorised formula.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from math import frexp
from operator import and_

from grader.protocol.messages import ANSWER

# For a value that is right but for its sign or a power of two, which a later line may supply;
# and for right whole numbers, which often agree by chance.
NEARLY = 0.5
# So many whole numbers in a row would hold nearly any count.
_RUN = 5
# So many whole numbers do not agree by chance.
_RARE_COUNTS = 8


class RightValues:
    """`numbers` has, for each example, the numbers of each expression of the right solutions."""

    def __init__(self, numbers: list[dict[int, bytes]], arguments: list[bytes]) -> None:
        self._numbers = numbers
        self._arguments = list(map(set_of, arguments))
        self._index = cache(self._indexed)
        self._expressions = cache(self._expressions_with)
        self.rightness = cache(self._rightness)

    def may_be_right(self, example: int, value: bytes) -> bool:
        return bool(self._numbers and value and self._expressions(example, value)[1])

    def is_the_answer(self, example: int, value: bytes) -> bool:
        answer = self._numbers[example].get(ANSWER, b"") if self._numbers else b""
        return bool(value) and set_of(value) == set_of(answer)

    def _rightness(self, examples: tuple[int, ...], values: tuple[bytes, ...]) -> float:
        """From 0 to 1, for what one expression gave on each example.

        A constant counts for nothing, and neither do the arguments' own numbers.
        """
        pairs = [pair for pair in zip(examples, values, strict=True) if pair[1]]
        is_constant = len(pairs) > 2 and len({value for _, value in pairs}) == 1
        if is_constant or not (pairs and self._numbers):
            return 0
        exact, near, are_whole, rare = zip(
            *(self._expressions(*pair) for pair in pairs), strict=True
        )
        if not any(exact + near) or (not all(are_whole) and self._are_given(pairs)):
            return 0
        if not all(are_whole):
            return max(_share_in_common(exact), NEARLY * _share_in_common(near))
        weight = 1 if sum(rare) >= _RARE_COUNTS else NEARLY * any(rare)
        return weight * _share_in_common(exact)

    def _are_given(self, pairs: list[tuple[int, bytes]]) -> bool:
        return all(set_of(value) <= self._arguments[example] for example, value in pairs)

    def _expressions_with(self, example: int, value: bytes) -> tuple[int, int, bool, int]:
        """As sets of bits: those that give all these numbers, and those that nearly do.

        Also whether the numbers are whole, and how many of them few expressions would give.
        """
        numbers = set_of(value)
        exact, near = self._index(example)
        nearly = -1
        for number in numbers:
            if not (nearly := nearly & near.get(_digits(number), 0)):
                break
        exactly = nearly and reduce(and_, (exact.get(each, 0) for each in numbers))
        return exactly, nearly, all(map(float.is_integer, numbers)), len(numbers - {0, 1, -1})

    def _indexed(self, example: int) -> tuple[dict[float, int], dict[float, int]]:
        exact: dict[float, int] = defaultdict(int)
        near: dict[float, int] = defaultdict(int)
        for expression, value in self._numbers[example].items():
            numbers = set_of(value)
            is_run = len(numbers) >= _RUN and numbers >= set(range(1, _RUN))
            for number in () if is_run and all(map(float.is_integer, numbers)) else numbers:
                exact[number] |= 1 << expression
        for number, expressions in exact.items():
            near[_digits(number)] |= expressions
        return exact, near


def set_of(numbers: bytes) -> set[float]:
    return set(memoryview(numbers).cast("f"))


def _digits(number: float) -> float:
    return abs(frexp(number)[0])


def _share_in_common(sets: Sequence[int]) -> float:
    """Of the examples on which one expression fits. Squared, since a few may fit by chance."""
    common, count = -1, 0
    for each in sets:
        if common & each:
            common, count = common & each, count + 1
    return (count / len(sets)) ** 2
