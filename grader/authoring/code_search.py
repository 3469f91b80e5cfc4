"""Find a statement in any text, whatever its layout, comments and quotes."""

import ast
import keyword
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from grader.collecting.cells import read_notebook
from grader.errors import Refusal

_TOKEN = re.compile(r"\w+|[^\w\s#]")
_COMMENT = re.compile(r"(?m)(?:^|[ \t])#.*")
_KEPT_NAMES = {*keyword.kwlist, "np", "pd", "len", "sum", "range", "min", "max", "abs"}
# A shorter statement is like many others, once its variables have lost their names.
_TELLING_TOKENS = 14

Tokens = tuple[str, ...]


@dataclass(frozen=True)
class SoughtStatement:
    """A statement to search for, in each of the ways in which it may be spelt."""

    spellings: tuple[Tokens, ...]

    @classmethod
    def of_text(cls, *texts: str) -> "SoughtStatement":
        """Make one from its spellings."""
        return cls(tuple(dict.fromkeys(_tokens(_COMMENT.sub("", text)) for text in texts)))

    @classmethod
    def of_node(cls, node: ast.stmt, lines: list[str]) -> "SoughtStatement":
        """Make one as it is written, and as it is in a file that was written anew from its tree."""
        written = [line.encode() for line in lines[node.lineno - 1 : node.end_lineno]]
        written[-1] = written[-1][: node.end_col_offset]
        written[0] = written[0][node.col_offset :]
        return cls.of_text(b"\n".join(written).decode(), ast.unparse(node))

    @property
    def size(self) -> int:
        """The number of its tokens."""
        return len(self.spellings[0])


class SearchedText:
    """A text in which statements are sought. Its lines count from 1."""

    def __init__(self, text: str, first_lines_of_cells: tuple[int, ...] = ()) -> None:
        self.text = text
        self._first_lines_of_cells = first_lines_of_cells

    @classmethod
    def of_file(cls, name: str, content: bytes) -> "SearchedText":
        """Make one from a file's text, or from a notebook's cells."""
        try:
            cells = read_notebook(name, content).cells if name.endswith(".ipynb") else []
        except Refusal:
            cells = []  # a damaged notebook can still be read as text, so it is searched as that
        if not cells:
            return cls(content.decode(errors="replace"))
        lengths = (cell.source.count("\n") + 1 for cell in cells[:-1])
        return cls("\n".join(cell.source for cell in cells), tuple(accumulate(lengths, initial=1)))

    def place(self, line: int) -> str:
        """Return a line's place, as a reader of the file would count it."""
        if not (cell := bisect_right(self._first_lines_of_cells, line)):
            return f"line {line}"
        return f"cell {cell}, line {line - self._first_lines_of_cells[cell - 1] + 1}"

    def find(self, statement: SoughtStatement) -> int | None:
        """Return the line where a statement is. A long one may have other variable names."""
        for tokens in statement.spellings:
            for reading in self._readings:
                at = next(_positions(tokens, reading.exact), None)
                if at is None and len(tokens) >= _TELLING_TOKENS:
                    at = next(_positions(_blurred(tokens), reading.blurred), None)
                if at is not None:
                    return reading.lines[at]
        return None

    def find_each(self, statements: list[SoughtStatement]) -> list[tuple[SoughtStatement, int]]:
        """Return the statements that are here, with their lines. No place stands for two."""
        found = []
        alike: Counter[tuple[Tokens, ...]] = Counter()
        for statement in statements:
            shape = tuple(map(_as_sought, statement.spellings))
            alike[shape] += 1
            if (line := self.find(statement)) and self._occurrences(shape) >= alike[shape]:
                found.append((statement, line))
        return found

    def _occurrences(self, shape: tuple[Tokens, ...]) -> int:
        """Count the places of a statement that is known to have at least one."""
        counts = (
            len(list(_positions(tokens, text)))
            for tokens in shape
            for reading in self._readings
            for text in [reading.blurred if len(tokens) >= _TELLING_TOKENS else reading.exact]
        )
        return max(1, *counts)

    def find_lines(self, statement: SoughtStatement) -> int | None:
        """Return the line where a statement is, with its own names and nothing else beside it."""
        for tokens in statement.spellings:
            # This spares a large file of data from being split into tokens.
            if not all(token in self.text for token in tokens if token.isalnum()):
                continue
            for reading in self._readings:
                for at in _positions(tokens, reading.exact):
                    if reading.starts_a_line(at) and reading.starts_a_line(at + len(tokens)):
                        return reading.lines[at]
        return None

    @cached_property
    def _readings(self) -> list["_Reading"]:
        """Without comments; and with them, since code may have been made a comment."""
        return list(map(_Reading, dict.fromkeys([_COMMENT.sub("", self.text), self.text])))


class _Reading:
    def __init__(self, text: str) -> None:
        by_line = list(map(_tokens, text.split("\n")))
        self._tokens = tuple(token for tokens in by_line for token in tokens)
        # The line of each token.
        self.lines = [number for number, tokens in enumerate(by_line, 1) for _ in tokens]
        self.exact = _joined(self._tokens)

    @cached_property
    def blurred(self) -> str:
        return _joined(_blurred(self._tokens))

    def starts_a_line(self, at: int) -> bool:
        return at in (0, len(self.lines)) or self.lines[at - 1] != self.lines[at]


def _tokens(text: str) -> Tokens:
    return tuple(_TOKEN.findall(text.replace("'", '"')))


def _positions(tokens: Tokens, joined: str) -> Iterator[int]:
    """How many tokens come before each occurrence."""
    sought, counted, before = _joined(tokens), 0, 0
    offset = joined.find(sought)
    while tokens and offset >= 0:
        before, counted = before + joined.count(" ", counted, offset), offset
        yield before
        offset = joined.find(sought, offset + 1)


def _as_sought(tokens: Tokens) -> Tokens:
    return _blurred(tokens) if len(tokens) >= _TELLING_TOKENS else tokens


def _blurred(tokens: Tokens) -> Tokens:
    """Variables lose their names; attributes, keywords and numbers keep theirs."""
    return tuple(
        "_" if token.isidentifier() and token not in _KEPT_NAMES and before != "." else token
        for before, token in zip(("", *tokens), tokens, strict=False)
    )


def _joined(tokens: Tokens) -> str:
    return f" {' '.join(tokens)} "
