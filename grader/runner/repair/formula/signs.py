"""What can be seen of a row or an edit that makes it more, or less, likely to be the true one."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from math import log, log1p

from grader.runner.repair.formula.expressions import Variables, expression_in
from grader.runner.repair.formula.right_values import NEARLY
from grader.runner.repair.formula.watching import CRASH, Progress, Run, Watcher
from grader.runner.repair.rewrites import statement_in
from grader.runner.repair.rows import Row, Rows, block_end, size

# Each has a weight in weights.py.
Signs = dict[str, float]
_WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")
_SIZE = re.compile(r"[\w, ()]+ = (len\(\w+\)|\w+\.shape(\[\d\])?|\w+\.size)")


class Survey:
    """A version that has been run on every example, with its variables kept."""

    def __init__(
        self, rows: Rows, names: Sequence[str], runs: dict[int, Run], watcher: Watcher, goal: Sequence[int]
    ) -> None:
        self.rows = rows
        self.runs = runs
        self.goal = goal
        # The number of rows in each function that is defined within this one.
        self._functions = {
            found[1]: block_end(rows, at) - at
            for at, row in enumerate(rows[1:], 1)
            if (found := re.match(r"def (\w+)", row.text))
        }
        self._names = {*names, *self._functions}
        self._discarded: dict[tuple[Row, frozenset[str]], int] = {}
        # They grow in size, and in a larger one less is chance. Prefer one that runs far.
        order = sorted(runs, key=lambda at: (-len(runs[at].moments), -at))
        wrong = [at for at in order if runs[at].score < 1]
        guides = [at for at in wrong if at in watcher.guides]
        plain = [at for at in wrong if at not in watcher.special]
        # The examples to mend first. On a special one, further faults would hide the progress.
        self.focus = (guides if guides[1:] else plain or wrong)[:3]
        # Those that tell whether an edit that does well there may be all right, or does harm.
        self.missed = [at for at in wrong if at in goal][:1]
        self.passed = [at for at in order if at not in wrong][:2]
        self.progress = Progress.of({at: runs[at] for at in self.focus or runs}, watcher.right)
        self.first = Progress.of({at: runs[at] for at in self.focus[:1] or runs}, watcher.right)

    def moments(self, row: Row) -> dict[int, list[Variables]]:
        """The variables as the row found them, on each example that reaches it."""
        return {at: run.moments[row] for at, run in self.runs.items() if row in run.moments}

    def of_row(self, at: int) -> Signs:
        row, whole = self.rows[at], self.progress.whole
        expression, statement = expression_in(row.text), statement_in(row.text)
        own, is_return = whole.get(row, 0), isinstance(statement, ast.Return)
        inputs = [it for it in self._sources[row] if expression_in(it.text) and not it.is_header]
        return {
            "rows": log(size(self.rows)),
            "parts": log(len(expression.parts)) if expression else 0,
            "right": own > NEARLY and not is_return,
            "nearly right": 0 < own <= NEARLY and not is_return,
            "sometimes right": own not in (0, NEARLY, 1),
            "returns a step": own > 0 and is_return,
            "feeds a right value": row in self._feeding,
            "right inputs": all(it in self._feeding or whole.get(it, 0) > 0.4 for it in inputs),
            "nearly right input": any(whole.get(it) == NEARLY for it in inputs),
            "right parts": log1p(self.progress.parts.get(row, 0) - own),
            "crashes": row in self._crashing,
            "not reached": bool(expression) and not any(row in self.runs[it].moments for it in self.focus),
            "feeds a crash": any(row in self._sources[it] for it in self._crashing),
            "changed": bool(row.change),
            "returns": is_return,
            "loops": row.is_loop,
            "tests": row.is_header and not row.is_loop,
            "one call": bool(re.fullmatch(r"[\w, ]+ = [\w.]+\([\w, ]*\)", row.text)),
            "no value": not expression,
        }

    def of_names(self, row: Row, text: str) -> Signs:
        """An edit that stops using a variable mostly goes round a fault, rather than mends it."""
        old, new = (self._names & _read_in(each) for each in (row.text, text))
        orphans = {name for name in old - new if self._readers[name] == 1}
        return {
            "fewer names": max(len(old) - len(new), 0),
            "more names": max(len(new) - len(old), 0),
            "orphans": bool(orphans - self._sizes),
            "discards": log1p(self.discarded(row, text)),
            "adopts": any(not self._readers[name] for name in new),
        }

    def reads_a_variable(self, text: str) -> bool:
        """One that a row sets, rather than a parameter."""
        return any(_set_in(row.text) & _read_in(text) for row in self.rows[1:] if not row.is_loop)

    def discarded(self, row: Row, text: str) -> int:
        """How many more rows have no bearing on the answer once this one has that text."""
        lost = self._names & _read_in(row.text) - _read_in(text)
        if not lost:
            return 0
        if inner := lost & self._functions.keys():
            return sum(self._functions[name] for name in inner)
        if (row, lost := frozenset(lost)) not in self._discarded:
            self._discarded[row, lost] = len(self._bearing()) - len(self._bearing(row, lost))
        return self._discarded[row, lost]

    def _bearing(self, edited: Row | None = None, lost: frozenset[str] = frozenset()) -> set[Row]:
        rows = [it for it in self.rows[1:] if it.text.startswith(("return", "raise", "break"))]
        for row in rows:
            sources = self._sources[row]
            if row == edited:
                sources = [it for it in sources if it.is_header or not _set_in(it.text) <= lost]
            rows += [it for it in sources if it not in rows]
        return {it for it in rows if not _SIZE.fullmatch(it.text)}

    @cached_property
    def _readers(self) -> Counter[str]:
        return Counter(name for row in self.rows[1:] for name in _read_in(row.text))

    @cached_property
    def _sizes(self) -> set[str]:
        """A size is often kept for no reason."""
        return {it for row in self.rows if _SIZE.fullmatch(row.text) for it in _set_in(row.text)}

    @cached_property
    def _sources(self) -> dict[Row, list[Row]]:
        """The rows above each one that set what it reads, or that decide whether it runs."""
        rows = self.rows
        return {
            row: [
                other
                for above, other in enumerate(rows[1:at], 1)
                if _set_in(other.text) & _read_in(row.text) or block_end(rows, above) > at
            ]
            for at, row in enumerate(rows)
        }

    @cached_property
    def _feeding(self) -> set[Row]:
        """The rows from which a right value is worked out."""
        feeding: set[Row] = set()
        for row in reversed(self.rows):
            if row in feeding or self.progress.whole.get(row) == 1:
                feeding.update(self._sources[row])
        return feeding

    @cached_property
    def _crashing(self) -> set[Row]:
        runs = self.runs.values()
        return {run.last_row for run in runs if run.score <= CRASH and run.last_row}


@cache
def _read_in(text: str) -> frozenset[str]:
    changed = re.match(r"\w+(?=\[.*\] \S?= |\.append\()", text)
    return frozenset(_WORD.findall(text[changed.end() if changed else _end_of_target(text) :]))


@cache
def _set_in(text: str) -> frozenset[str]:
    """With those that it changes in place."""
    if found := re.match(r"(\w+)(\[.*\] \S?= |\.\w+\()", text):
        return frozenset([found[1]])
    return frozenset(_WORD.findall(text[: _end_of_target(text)]))


def _end_of_target(text: str) -> int:
    found = re.match(r"for [\w, ()]+? in |(?:[\w, ()]+ \S?= )+", text)
    return found.end() if found else 0
