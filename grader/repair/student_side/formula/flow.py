"""Which rows of a function each row's value comes from, as far as its names show."""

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
    def __init__(self, rows: Rows, names: Iterable[str]) -> None:
        self._rows = rows[1:]
        self._own = {name for row in self._rows if not row.is_loop for name in set_in(row.text)}
        self._names = {*names, *self._own}
        self._readers = Counter(name for row in self._rows for name in read_in(row.text))
        # The rows above each one that set what it reads, or that decide whether it runs.
        self.sources = {
            row: [
                other
                for above, other in enumerate(rows[1:at], 1)
                if set_in(other.text) & read_in(row.text) or block_end(rows, above) > at
            ]
            for at, row in enumerate(rows)
        }
        self._inner = {
            row: rows[at + 1 : block_end(rows, at)]
            for at, row in enumerate(rows)
            if at and row.text.startswith("def ")
        }
        self._bearing = cache(self._rows_that_bear)

    def names_in(self, text: str) -> frozenset[str]:
        """The function's parameters and variables that it reads."""
        return read_in(text) & self._names

    def reads_a_variable(self, text: str) -> bool:
        return not self._own.isdisjoint(read_in(text))

    def is_unread(self, name: str) -> bool:
        return not self._readers[name]

    def orphans(self, row: Row, text: str) -> bool:
        """Whether a name that is not a size is read no more, once the row has that text."""
        sizes = (set_in(it.text) for it in self._rows if _SIZE.fullmatch(it.text))
        lost = self.names_in(row.text) - read_in(text)
        return bool(lost) and any(self._readers[name] == 1 for name in lost.difference(*sizes))

    def discarded(self, row: Row, text: str) -> int:
        """How many more rows have no bearing on the answer, once the row has that text."""
        lost = self.names_in(row.text) - read_in(text)
        return self._bearing(row, frozenset()) - self._bearing(row, lost) if lost else 0

    def _rows_that_bear(self, edited: Row, lost: frozenset[str]) -> int:
        inner = {row for rows in self._inner.values() for row in rows}
        ends = ("return", "raise", "break")
        rows = [it for it in self._rows if it.text.startswith(ends) and it not in inner]
        for row in rows:
            sources = [*self.sources[row], *self._inner.get(row, ())]
            if row == edited:
                sources = [
                    it for it in sources if it.is_loop or not set() < set_in(it.text) <= lost
                ]
            rows += [it for it in sources if it not in rows]
        return sum(not _SIZE.fullmatch(it.text) for it in rows)


@cache
def read_in(text: str) -> frozenset[str]:
    target = _FILLED.match(text) or _TARGETS.match(text)
    return frozenset(NAME.findall(text[target.end() :] if target else text))


@cache
def set_in(text: str) -> frozenset[str]:
    """With those that it changes in place."""
    target = _FILLED.match(text) or re.match(r"\w+(?=\.\w+\()", text) or _TARGETS.match(text)
    return frozenset(NAME.findall(target[0]) if target else ()) - {"for", "in", "def"}
