"""One student's files, in the form that the engine grades."""

import ast
import bisect
import hashlib
import itertools
import re

import msgspec
from msgspec import Struct

MAX_SOURCE_BYTES = 256 * 1024
# How each kind of picture that browsers draw begins, in base64.
_PICTURE_TYPES = {
    "iVBORw0KGgo": "image/png",
    "/9j/": "image/jpeg",
    "R0lGOD": "image/gif",
    "UklGR": "image/webp",
}


class Span(Struct, frozen=True):
    """The text of one expression or statement in a file, which may run over several lines.

    Lines count from 1. Columns count characters from 0, not bytes as `ast` does, and a tab is one
    character. The end is exclusive, so on a single line the text is `line[column:end_column]`.
    """

    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def of_node(cls, node: ast.expr | ast.stmt | ast.keyword, source: str) -> "Span":
        """Return the span of a node that was parsed from `source`."""
        lines = source.encode().splitlines()  # at the line ends that Python counts, and no others
        end_line = node.end_lineno or node.lineno
        before = lines[node.lineno - 1][: node.col_offset]
        to_end = lines[end_line - 1][: node.end_col_offset]
        return cls(node.lineno, len(before.decode()), end_line, len(to_end.decode()))

    def columns_in(self, number: int, line: str) -> tuple[int, int]:
        """Return where it starts and ends in the line of this number, without the indentation."""
        start = self.column if number == self.line else len(line) - len(line.lstrip())
        return start, self.end_column if number == self.end_line else len(line)

    def text(self, source: str) -> str:
        """Return what this span covers of `source`, or "" if it does not lie within it."""
        lines = [line.decode() for line in source.encode().splitlines()]
        if not 0 < self.line <= self.end_line <= len(lines):
            return ""
        covered = lines[self.line - 1 : self.end_line]
        if self.column < 0 or not 0 <= self.end_column <= len(covered[-1]):
            return ""
        covered[-1] = covered[-1][: self.end_column]
        covered[0] = covered[0][self.column :]
        return "\n".join(covered)


class Place(Struct, frozen=True, omit_defaults=True):
    """A line of a student's code. `label` is what to call it: "line 7", "cell [3], line 2"."""

    file: str
    line: int
    label: str
    # The expression to mark, where more than the line is known. Its lines are the file's, as
    # `line` is, and not a cell's.
    span: Span | None = None


class WrittenAnswer(Struct, frozen=True):
    """What a notebook's cells hold for a person to mark."""

    prose: str
    # All of it in order, with its code and what that printed.
    text: str
    # Pictures, in base64: those pasted into its text, and those saved as the outputs of its code.
    pasted: list[str] = []
    drawn: list[str] = []

    @property
    def markdown(self) -> str:
        """The text, with all that is not its prose fenced off as code."""
        prose = self.prose.split("\n\n")

        def is_prose(paragraph: str) -> bool:
            if is_next := prose[:1] == [paragraph]:
                del prose[0]
            return is_next

        fence = "```" + max(re.findall("`+", self.text), key=len, default="")
        parts = []
        for are_prose, paragraphs in itertools.groupby(self.text.split("\n\n"), is_prose):
            part = "\n\n".join(paragraphs)
            parts.append(part if are_prose else f"{fence}\n{part}\n{fence}")
        return "\n\n".join(parts)


def picture_type(picture: str) -> str:
    """Return the media type of a picture in base64, or "" if it is none that we show."""
    return next((kind for start, kind in _PICTURE_TYPES.items() if picture.startswith(start)), "")


class NotebookNames(Struct, frozen=True):
    """What a student sees their notebook and its cells called."""

    file: str = ""
    # By cell number, such as "cell [27]". A cell that has no better name is called by its number.
    cells: dict[int, str] = {}

    def cell(self, number: int) -> str:
        """Return what to call the cell of this number."""
        return self.cells.get(number, f"cell {number}")


class Work(Struct, frozen=True, omit_defaults=True):
    """One student's files, by relative POSIX path. The graded module is `<assignment>.py`."""

    files: dict[str, bytes]
    # For a module made from a notebook: (first line, cell number) of each code cell, in order.
    cells: dict[str, list[tuple[int, int]]] = {}
    written: dict[str, WrittenAnswer] = {}
    # For the same modules as `cells`.
    notebooks: dict[str, NotebookNames] = {}

    def digest(self) -> str:
        """Return a hash that changes whenever the work does.

        To rename a notebook or run it again is no change, so a marker's decisions on it still hold.
        """
        return _digest(msgspec.structs.replace(self, notebooks={}))

    def names_digest(self) -> str:
        """Return a hash of what `digest` leaves out, or "" if there is no notebook."""
        return _digest(repr(self.notebooks)) if self.notebooks else ""

    def place(self, file: str, line: int, span: Span | None = None) -> Place:
        """Return a line's place, labelled by its cell if the file was made from a notebook."""
        cells = self.cells.get(file, [])
        index = bisect.bisect_right(cells, line, key=lambda cell: cell[0])
        if not index:
            return Place(file, line, f"line {line}", span)
        first_line, number = cells[index - 1]
        cell = self.notebooks.get(file, NotebookNames()).cell(number)
        return Place(file, line, f"{cell}, line {line - first_line + 1}", span)


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value, order="sorted")).hexdigest()[:16]
