"""Tell whether a value is one of the intermediate values of a right solution.

It is if one expression of some right solution gives all its numbers, example after example. Shapes
are ignored, so a loop can be compared with a vectorised formula.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from math import frexp
from operator import and_

from grader.protocol.messages import ANSWER

# The rightness of a value that is right but for its sign or a power of two, which a later line may
# supply; and of right whole numbers, which often agree by chance.
NEARLY = 0.5
# So many whole numbers in a row would hold nearly any count.
_RUN = 5
# So many whole numbers do not agree by chance.
_RARE_COUNTS = 8


class RightValues:
    """An index of the numbers that right solutions compute, against which values are rated.

    `numbers` has, for each example, the numbers of each expression of the right solutions.
    `arguments` has the numbers in each example's arguments.
    """

    def __init__(self, numbers: list[dict[int, bytes]], arguments: list[bytes]) -> None:
        self._numbers = numbers
        self._arguments = list(map(number_set, arguments))
        self._index = cache(self._indexed)
        self._expressions = cache(self._expressions_with)
        self.rightness = cache(self._rightness)

    def may_be_right(self, example: int, value: bytes) -> bool:
        """Return whether some expression gives nearly these numbers on this one example."""
        return bool(self._numbers and value and self._expressions(example, value)[1])

    def is_the_answer(self, example: int, value: bytes) -> bool:
        """Return whether these are the numbers of the right answer."""
        answer = self._numbers[example].get(ANSWER, b"") if self._numbers else b""
        return bool(value) and number_set(value) == number_set(answer)

    def _rightness(self, examples: tuple[int, ...], values: tuple[bytes, ...]) -> float:
        """Rate from 0 to 1 how right the values are that one expression gave on the examples.

        A constant counts for nothing, and neither do the arguments' own numbers.
        """
        pairs = [pair for pair in zip(examples, values, strict=True) if pair[1]]
        is_constant = len(pairs) > 2 and len({value for _, value in pairs}) == 1
        if is_constant or not (pairs and self._numbers):
            return 0
        exact, near, are_whole, rare = zip(
            *(self._expressions(*pair) for pair in pairs), strict=True
        )
        if not any(exact + near) or (not all(are_whole) and self._are_from_arguments(pairs)):
            return 0
        if not all(are_whole):
            return max(_share_in_common(exact), NEARLY * _share_in_common(near))
        if not any(rare):
            return 0
        weight = 1 if sum(rare) >= _RARE_COUNTS else NEARLY
        return weight * _share_in_common(exact)

    def _are_from_arguments(self, pairs: list[tuple[int, bytes]]) -> bool:
        return all(number_set(value) <= self._arguments[example] for example, value in pairs)

    def _expressions_with(self, example: int, value: bytes) -> tuple[int, int, bool, int]:
        """Return the expressions that give all these numbers, and those that nearly do.

        Each is a set of bits. They are followed by whether the numbers are whole, and by how many
        of them are other than 0, 1 and -1.
        """
        numbers = number_set(value)
        exact, near = self._index(example)
        nearly = -1
        for number in numbers:
            if not (nearly := nearly & near.get(_mantissa(number), 0)):
                break
        exactly = nearly and reduce(and_, (exact.get(number, 0) for number in numbers))
        return exactly, nearly, all(map(float.is_integer, numbers)), len(numbers - {0, 1, -1})

    def _indexed(self, example: int) -> tuple[dict[float, int], dict[float, int]]:
        """Map each number, and each mantissa, to the expressions that give it, as a set of bits."""
        exact: dict[float, int] = defaultdict(int)
        near: dict[float, int] = defaultdict(int)
        for expression, value in self._numbers[example].items():
            numbers = number_set(value)
            is_run = len(numbers) >= _RUN and numbers >= set(range(1, _RUN))
            for number in () if is_run and all(map(float.is_integer, numbers)) else numbers:
                exact[number] |= 1 << expression
        for number, expressions in exact.items():
            near[_mantissa(number)] |= expressions
        return exact, near


def number_set(numbers: bytes) -> set[float]:
    """Return the distinct numbers in the bytes that `numbers_in` made."""
    return set(memoryview(numbers).cast("f"))


def _mantissa(number: float) -> float:
    """Return what is left of a number without its sign and its power of two."""
    return abs(frexp(number)[0])


def _share_in_common(sets: Sequence[int]) -> float:
    """Return the share of examples that one expression fits, squared since a few fit by chance."""
    common, count = -1, 0
    for expressions in sets:
        if common & expressions:
            common, count = common & expressions, count + 1
    return (count / len(sets)) ** 2
