"""One student's files, in the form that the engine grades."""

import bisect
import hashlib

import msgspec
from msgspec import Struct

MAX_SOURCE_BYTES = 256 * 1024


class Place(Struct, frozen=True):
    """A line of a student's code. `label` is what to call it: "line 7", or "cell 3, line 2"."""

    file: str
    line: int
    label: str


class WrittenAnswer(Struct, frozen=True):
    """What a notebook's cells hold for a person to mark."""

    prose: str
    # All of it in order, with its code and what that printed.
    text: str
    # PNG files, in base64: those pasted into its text, and those saved as the outputs of its code.
    pasted: list[str] = []
    drawn: list[str] = []


class Work(Struct, frozen=True, omit_defaults=True):
    """One student's files, by relative POSIX path. The graded module is `<assignment>.py`."""

    files: dict[str, bytes]
    # For a module made from a notebook: (first line, cell number) of each code cell, in order.
    cells: dict[str, list[tuple[int, int]]] = {}
    written: dict[str, WrittenAnswer] = {}

    def digest(self) -> str:
        """Return a hash that changes whenever the work does."""
        return hashlib.sha256(msgspec.msgpack.encode(self, order="sorted")).hexdigest()[:16]

    def place(self, file: str, line: int) -> Place:
        """Return a line's place, labelled by its cell if the file was made from a notebook."""
        cells = self.cells.get(file, [])
        index = bisect.bisect_right(cells, line, key=lambda cell: cell[0])
        if not index:
            return Place(file, line, f"line {line}")
        first_line, number = cells[index - 1]
        return Place(file, line, f"cell {number}, line {line - first_line + 1}")
