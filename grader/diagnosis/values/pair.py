"""A student's value beside the right one, and the words in which the student's is described."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from grader.protocol.comparable import Cell, Comparable
from grader.protocol.messages import clip

_MAX_LISTED = 4
# A whole number up to this is too easily reached by chance, and may be the number of a choice.
_SMALL_NUMBER = 30
_NOUNS = {"ndarray": "an array", "str": "text", "NoneType": "`None`", "dict": "a dictionary"}


class Difference(NamedTuple):
    """One way in which a value is wrong."""

    id: str
    # It follows the value's name in a sentence.
    observation: str
    # What to try, for when nothing more exact is known.
    advice: str = ""

    @property
    def text(self) -> str:
        """The observation and the advice together."""
        return f"{self.observation} {self.advice}".rstrip()

    def after(self, words: str) -> "Difference":
        """Return this difference with some words before its observation."""
        return self._replace(observation=f"{words} {self.observation}")


@dataclass(frozen=True)
class Pair:
    """Two values to compare, with what else the student has in hand."""

    yours: Comparable
    right: Comparable
    # Text that the student has seen. A name that is in it is no secret.
    seen: str = ""
    # The lengths of the data that the student's code worked on.
    sizes: frozenset[int] = frozenset()

    def has_seen(self, name: object) -> bool:
        """Tell whether a name, such as a column's, may be shown to the student."""
        pattern = rf"(?<!\w){re.escape(str(name))}(?!\w)"
        return not str(name).isdigit() and re.search(pattern, self.seen) is not None

    def are(self, *kinds: str) -> bool:
        """Tell whether both values are of the same one of these kinds."""
        return self.yours.kind == self.right.kind and self.yours.kind in kinds

    @property
    def unit(self) -> str:
        """What the student's value is made of."""
        return {"table": "row", "array": "row", "dict": "entry"}.get(self.yours.kind, "item")


def is_easily_hit(value: Comparable) -> bool:
    """Tell whether a value is one of so few that a wrong way may well lead to it."""
    if value.kind not in ("number", "text"):
        return value.kind == "none"
    [cell] = value.cells
    if isinstance(cell, str):
        return len(cell) < 2
    return cell is None or (abs(cell) <= _SMALL_NUMBER and cell == int(cell))


def noun(value: Comparable) -> str:
    """Return what to call a value: "a number", "a list", "a table"."""
    if value.kind == "number":
        return "`True` or `False`" if value.dtypes == ["b"] else "a single number"
    if value.kind in ("table", "text", "figure", "function"):
        return "text" if value.kind == "text" else f"a {value.kind}"
    if value.type_name in ("list", "tuple", "set", "range", "Series"):
        return f"a {value.type_name}"
    return _NOUNS.get(value.type_name, "another kind of object")


def own_noun(value: Comparable) -> str:
    """Return what to call one of the student's values, whose class is no secret."""
    usual = noun(value)
    return f"a {code(value.type_name)} object" if usual.startswith("another") else usual


def code(text: object) -> str:
    """Return a name or some code in backticks, on one line and cut short if it is long."""
    return f"`{clip(' '.join(str(text).replace('`', chr(39)).split()), 80)}`"


def shown(cell: Cell) -> str:
    """Return one of the student's own values as a message shows it."""
    return code(f"{cell:.6g}" if type(cell) is float else "nan" if cell is None else repr(cell))


def listed(names: Iterable[object]) -> str:
    """Return the first few of some names, in backticks."""
    *first, last = map(code, names)
    if len(first) >= _MAX_LISTED:
        first, last = first[: _MAX_LISTED - 1], f"{len(first) - _MAX_LISTED + 2} more"
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, unit: str) -> str:
    """Return "1 row" or "3 rows"."""
    return f"{count:,} {unit if count == 1 else plural(unit)}"


def plural(unit: str) -> str:
    """Return the plural of "row", "item" or "entry"."""
    return "entries" if unit == "entry" else f"{unit}s"
