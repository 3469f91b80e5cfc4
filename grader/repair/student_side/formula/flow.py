"""Trace which rows of a function each row's value comes from, as far as its names show."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from grader.repair.student_side.rows import NAME, Row, Rows, block_end

_TARGETS = re.compile(r"for [\w, ()]+? in |(?:[\w, ()]+ \S?= )+|def \w+")
_FILLED = re.compile(r"\w+(?=\[.*\] \S?= |\.append\()")
# A size is often kept for no reason, so it is no loss if nothing reads it.
_SIZE = re.compile(r"[\w, ()]+ = (len\(\w+\)|\w+\.shape(\[\d\])?|\w+\.size)")


class Flow:
    """The data flow between the rows of one version. `names` are its parameters and variables."""

    def __init__(self, rows: Rows, names: Iterable[str]) -> None:
        self._rows = rows[1:]
        self._own = {
            name for row in self._rows if not row.is_loop for name in names_set_in(row.text)
        }
        self._names = {*names, *self._own}
        self._readers = Counter(name for row in self._rows for name in names_read_in(row.text))
        # The rows above each one that set what it reads, or that decide whether it runs.
        self.sources = {
            row: [
                other
                for above, other in enumerate(rows[1:at], 1)
                if names_set_in(other.text) & names_read_in(row.text) or block_end(rows, above) > at
            ]
            for at, row in enumerate(rows)
        }
        # The body of each function that is defined within this one.
        self._inner = {
            row: rows[at + 1 : block_end(rows, at)]
            for at, row in enumerate(rows)
            if at and row.text.startswith("def ")
        }
        self._contributing = cache(self._count_contributing)

    def names_in(self, text: str) -> frozenset[str]:
        """Return the function's parameters and variables that a text reads."""
        return names_read_in(text) & self._names

    def reads_a_variable(self, text: str) -> bool:
        """Return whether a text reads a name that the function sets, other than a loop's."""
        return not self._own.isdisjoint(names_read_in(text))

    def is_unread(self, name: str) -> bool:
        """Return whether no row reads this name."""
        return not self._readers[name]

    def orphans(self, row: Row, text: str) -> bool:
        """Return whether giving the row this text leaves a name unread. Sizes do not count."""
        sizes = (names_set_in(other.text) for other in self._rows if _SIZE.fullmatch(other.text))
        lost = self.names_in(row.text) - names_read_in(text)
        return bool(lost) and any(self._readers[name] == 1 for name in lost.difference(*sizes))

    def discarded(self, row: Row, text: str) -> int:
        """Count the rows that would no longer affect the answer if the row had this text."""
        lost = self.names_in(row.text) - names_read_in(text)
        return self._contributing(row, frozenset()) - self._contributing(row, lost) if lost else 0

    def _count_contributing(self, edited: Row, lost: frozenset[str]) -> int:
        """Count the rows that affect the answer, if `edited` no longer read the names `lost`."""
        inner = {row for rows in self._inner.values() for row in rows}
        ends = ("return", "raise", "break")
        rows = [row for row in self._rows if row.text.startswith(ends) and row not in inner]
        for row in rows:
            sources = [*self.sources[row], *self._inner.get(row, ())]
            if row == edited:
                sources = [
                    source
                    for source in sources
                    if source.is_loop or not set() < names_set_in(source.text) <= lost
                ]
            rows += [source for source in sources if source not in rows]
        return sum(not _SIZE.fullmatch(row.text) for row in rows)


@cache
def names_read_in(text: str) -> frozenset[str]:
    """Return the names that a row's text reads."""
    target = _FILLED.match(text) or _TARGETS.match(text)
    return frozenset(NAME.findall(text[target.end() :] if target else text))


@cache
def names_set_in(text: str) -> frozenset[str]:
    """Return the names that a row's text sets, or changes in place."""
    target = _FILLED.match(text) or re.match(r"\w+(?=\.\w+\()", text) or _TARGETS.match(text)
    return frozenset(NAME.findall(target[0]) if target else ()) - {"for", "in", "def"}
