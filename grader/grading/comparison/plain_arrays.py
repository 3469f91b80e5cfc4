"""Read a single value, or lists nested evenly, as NumPy would read it as an array.

This is for a handout that runs without NumPy. Its verdicts must be the grader's, which has NumPy,
and tests/grading/test_without_numpy.py holds the two together.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

# From here on, a float cannot hold every whole number.
LARGEST_EXACT = 2**53
_MAX_AXES = 64
# An array of several of these holds them all as the last.
_MACHINE_NUMBERS = (bool, int, float, complex)


@dataclass(frozen=True)
class PlainArray:
    """The shape of a value, and its entries in one flat list."""

    shape: tuple[int, ...]
    entries: list[Any]

    @classmethod
    def of(cls, value: Any) -> "PlainArray":
        """Read a simplified value. Raise ValueError if its parts have different lengths."""
        shape: list[int] = []
        entries = [value]
        while any(isinstance(entry, list | tuple) for entry in entries):
            lengths = {len(entry) if isinstance(entry, list | tuple) else -1 for entry in entries}
            if len(lengths) > 1 or len(shape) == _MAX_AXES:
                raise ValueError("its parts have different lengths")
            shape += lengths
            entries = [inner for entry in entries for inner in entry]
        return cls(tuple(shape), entries)

    @property
    def is_numeric(self) -> bool:
        """Whether NumPy would hold the entries as numbers of its own, and not as objects."""
        low, high = (-LARGEST_EXACT, LARGEST_EXACT) if self.shape else (-(2**63) - 1, 2**64)
        return all(
            low < entry < high if type(entry) is int else type(entry) in _MACHINE_NUMBERS
            for entry in self.entries
        )

    def of_one_type(self) -> list[Any]:
        """Return the entries as NumPy would hold them: a whole number among floats is a float."""
        if not (self.entries and self.is_numeric):
            return self.entries
        widest = max(set(map(type, self.entries)), key=_MACHINE_NUMBERS.index)
        return list(map(widest, self.entries))

    def index_of(self, position: int) -> tuple[int, ...]:
        """Return the index along each axis of the entry at this position of the flat list."""
        return list(product(*map(range, self.shape)))[position]
