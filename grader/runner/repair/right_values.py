"""Tell which of a function's variables hold what a right solution computes on the way.

A variable is right if one expression of some right solution gives all its numbers, example after
example. Shapes are ignored, so a loop can be compared with a vectorised formula.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, reduce
from math import frexp
from operator import and_

# For a value that is right but for its sign or a power of two, which a later line may supply;
# and for right whole numbers, which often agree by chance.
_NEARLY = 0.6
# The numbers of each watched variable, by the position of the row that sets it.
Seen = Mapping[int, bytes]


class RightValues:
    """`numbers` has, for each example, the numbers of each expression of the right solutions."""

    def __init__(self, numbers: list[dict[int, bytes]], arguments: list[set[bytes]]) -> None:
        self._numbers = numbers
        self._arguments = arguments
        self._index = cache(self._indexed)
        self._expressions = cache(self._expressions_with)

    def standing(self, runs: Mapping[int, Seen]) -> dict[int, float]:
        """From 0 to 1 for each row. A copy of an argument or of an earlier row counts for nothing.

        `runs` are by example, the most telling first.
        """
        standing: dict[int, float] = {}
        counted = set()
        for at in next(iter(runs.values())) if self._numbers else ():
            values = {example: seen.get(at, b"") for example, seen in runs.items()}
            different = tuple(values.values())
            is_constant = len(runs) > 2 and len(set(different)) == 1
            is_given = all(value in self._arguments[it] for it, value in values.items())
            if not (different in counted or is_constant or is_given):
                counted.add(different)
                found = [self._expressions(*each) for each in values.items()]
                exactly, nearly = map(_share_in_common, zip(*found, strict=True))
                are_counts = all(map(_are_whole, different))
                standing[at] = _NEARLY * exactly if are_counts else max(exactly, _NEARLY * nearly)
        return standing

    def _expressions_with(self, example: int, value: bytes) -> tuple[int, int]:
        """As sets of bits: those that give all these numbers, and those that nearly do."""
        numbers = set(memoryview(value).cast("f"))
        if numbers <= {0, 1, -1}:  # too many expressions give only these
            return 0, 0
        exact, near = self._index(example)
        return (
            reduce(and_, (exact.get(each, 0) for each in numbers)),
            reduce(and_, (near.get(_digits(each), 0) for each in numbers)),
        )

    def _indexed(self, example: int) -> tuple[dict[float, int], dict[float, int]]:
        exact: dict[float, int] = defaultdict(int)
        near: dict[float, int] = defaultdict(int)
        for expression, numbers in self._numbers[example].items():
            for number in set(memoryview(numbers).cast("f")):
                exact[number] |= 1 << expression
        for number, expressions in exact.items():
            near[_digits(number)] |= expressions
        return exact, near


@lru_cache(maxsize=4096)
def _are_whole(value: bytes) -> bool:
    return all(map(float.is_integer, memoryview(value).cast("f")))


def _digits(number: float) -> float:
    return abs(frexp(number)[0])


def _share_in_common(sets: Sequence[int]) -> float:
    """Of the examples on which one expression fits. Squared, since a few may fit by chance."""
    common, count = -1, 0
    for each in sets:
        if common & each:
            common, count = common & each, count + 1
    return (count / len(sets)) ** 2
