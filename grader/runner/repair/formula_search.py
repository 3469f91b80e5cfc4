"""Look for a repair of a numeric function, one wrong step after another.

An edit is followed if it puts the value of a variable right, or brings the answers closer. The
weights were chosen on the synthetic functions in benchmarks/mistakes/several/tuning.yaml.
"""

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, count
from time import process_time
from typing import NamedTuple

from grader.protocol.messages import Change
from grader.runner.repair import structure
from grader.runner.repair.rewrites import TIERS, Scope, rewrites
from grader.runner.repair.rows import MAX_CHANGES, Rows, size, unread
from grader.runner.repair.search import FULL_SIZE, MAX_SECONDS, Search
from grader.runner.repair.trials import FormulaTrials, Progress

_MAX_EDITS = 5
_SMALLEST = ("operator", "comparison", "constant", "function", "off by one")
_WORD = re.compile(r"(?<![\w.])\w+")
_UNPACKING = re.compile(r"(\w+(?:, \w+)+) = (?!\w+\.shape$)")
_SIZE = re.compile(r"(\w+) = (len\(\w+\)|\w+\.shape\[\d\]|\w+\.size)")
# The unit of doubt and of gain is one variable that is put right.
_DOUBT_PER_TIER = 0.5
_GAIN_IF_ALL_ANSWERS_ARE_MENDED = 4
# The best edit of a version nearly always mends a true fault, if it gains this much.
_GAIN_OF_A_LEAD = 0.9
# Spent on finding other repairs, where the first may only make up for a fault.
_EFFORT_ON_RIVALS = 10_000


@dataclass
class _Version:
    rows: Rows
    progress: Progress
    edits: int = 0
    # How unlikely its edits are as such, whatever they achieve.
    oddness: float = 0
    # The same, less what they achieve. Versions are edited further in this order.
    doubt: float = 0
    # (gain, version) for each edit of it that spoils no right value.
    improvements: list[tuple[float, "_Version"]] = field(default_factory=list)


class _Plan(NamedTuple):
    """Some edits of a version that are still to be tried."""

    lateness: float
    number: int
    oddness: float
    parent: _Version
    edited: Iterator[Rows]
    is_put_off: bool = False


class FormulaSearch(Search):
    """Its repairs may change half of the statements or more, since a formula has so few."""

    _trials: FormulaTrials

    def __init__(
        self, rows: Rows, scope: Scope, solutions: list[str], trials: FormulaTrials
    ) -> None:
        super().__init__(rows, scope, solutions, trials)
        self._allowed = min(MAX_CHANGES, size(rows))
        self._plans: list[_Plan] = []
        self._numbers = count()
        self._alike = Counter[object]()
        self._root: _Version | None = None

    def repairs(self, effort: int) -> Iterator[tuple[Rows, list[Change]]]:
        progress = self._trials.progress(self._rows)
        if not progress or min(progress.scores) == 1:
            return
        # Each further statement may hold a further fault.
        effort = effort * (2 * min(size(self._rows), FULL_SIZE) - 1) // FULL_SIZE
        deadline = process_time() + MAX_SECONDS
        self._root = _Version(self._rows, progress)
        self._plan(self._root)
        while first := next(self._right_versions(effort, deadline), None):
            found = [first]
            if _may_hide_a_fault(first):
                more = min(effort, self._trials.work + _EFFORT_ON_RIVALS * (first.edits > 1))
                found += self._right_versions(more, deadline)
            for version in sorted(found, key=_rank):
                rows = self._without_needless_changes(version.rows)
                if self._keeps_the_students_work(rows):
                    yield rows, self._changes(rows)

    def leads(self) -> list[Change]:
        """The best edit, the best after that, and so on, for as long as each gains much."""
        version, changes = self._root, []
        while version and version.improvements:
            gain, best = max(version.improvements, key=lambda each: each[0])
            new = [row for row in best.rows if row not in version.rows]
            # A statement that is borrowed or moved improves answers by chance too often.
            is_doubtful = any(row.is_borrowed or row.change == "position" for row in new)
            if gain < _GAIN_OF_A_LEAD or is_doubtful:
                break
            changes += [Change(row.line, row.change) for row in new if row.change]
            version = best
        return changes[:MAX_CHANGES]

    def _right_versions(self, effort: int, deadline: float) -> Iterator[_Version]:
        while self._plans and self._trials.work <= effort and process_time() <= deadline:
            plan = self._plans[0]
            if (rows := next(plan.edited, None)) is None:
                heapq.heappop(self._plans)
                continue
            waste = self._waste(plan.parent.rows, rows)
            if waste >= 1 and not plan.is_put_off:
                lateness = plan.parent.doubt + plan.oddness + waste
                later = _Plan(lateness, next(self._numbers), *plan[2:4], iter([rows]), True)
                heapq.heappush(self._plans, later)
            elif self._is_worth_trying(rows) and (
                version := self._tried(plan.parent, rows, plan.oddness + waste)
            ):
                yield version

    def _tried(self, parent: _Version, rows: Rows, oddness: float) -> _Version | None:
        """The new version if it is right on every example. If it is only better, plan its edits."""
        before = parent.progress
        if not (progress := self._trials.progress(rows, before)):
            return None
        edited = tuple(at for at, row in enumerate(parent.rows) if row not in rows)
        oddness += 0.5 * max((before.standing.get(at, 0) ** 2 for at in edited), default=0)
        values = progress.right_values - before.right_values
        answers = (sum(progress.scores) - sum(before.scores)) / len(before.scores)
        gain = min(values, 2) + _GAIN_IF_ALL_ANSWERS_ARE_MENDED * answers - oddness
        # Versions that score alike are mostly one change, written in different ways.
        outcome, place = (progress.scores, round(progress.right_values, 2)), (id(parent), edited)
        repetition = 0.6 * self._alike[outcome] + 0.05 * self._alike[place]
        self._alike.update([outcome, place] if gain > 0 else [outcome])
        doubt = parent.doubt + 1 - gain + repetition
        version = _Version(rows, progress, parent.edits + 1, parent.oddness + oddness, doubt)
        losses = (was - progress.standing.get(at, 0) for at, was in before.standing.items())
        if answers > -0.02 and max(losses, default=0) < 0.2:
            parent.improvements.append((gain, version))
        if min(progress.scores) == 1:
            return version
        if version.edits < _MAX_EDITS and (values >= 0.25 or answers > 0):
            self._plan(version)
        return None

    def _waste(self, before: Rows, after: Rows) -> float:
        """An edit that stops using a variable mostly goes round a fault, rather than mends it."""
        pairs = ((before, after), (after, before))
        texts = (" ".join(row.text for row in one if row not in other) for one, other in pairs)
        old, new = ({*_WORD.findall(text)}.intersection(self._scope.names) for text in texts)
        idle = _idle(before, tuple(self._parameters))
        if old <= new:
            return -0.6 * len(idle & new - old)
        now = _idle(after, tuple(self._parameters))
        return 0.4 * (len(new) < len(old)) + 1.2 * len(now - idle) - 0.6 * len(idle - now)

    def _plan(self, version: _Version) -> None:
        for oddness, delay, edited in self._kinds_of_edit(version):
            lateness = version.doubt + 1.25 * oddness + delay
            # All the likely single edits come before any second one.
            lateness -= 100 * (not version.edits and lateness < 0.55)
            plan = _Plan(lateness, next(self._numbers), oddness, version, edited)
            heapq.heappush(self._plans, plan)

    def _kinds_of_edit(self, version: _Version) -> Iterator[tuple[float, float, Iterator[Rows]]]:
        """Each with its oddness, and with how much later it is tried for other reasons."""
        rows, standing = version.rows, version.progress.standing
        is_full = sum(bool(row.change) for row in rows) >= self._allowed
        first_wrong = min((at for at in standing if standing[at] < 0.5), default=len(rows))
        for at in structure.statements(rows):
            delay = 0.9 * standing.get(at, 0) ** 2 + 0.2 * (at > first_wrong)
            delay += 0.3 * bool(rows[at].change)
            for tier in range(TIERS) if rows[at].change or not is_full else ():
                yield _DOUBT_PER_TIER * tier, delay, self._rewritten(rows, at, tier)
        yield 1.4, 0, self._borrower.replacements(rows)
        yield 1.4, 0, self._borrower.differences(rows)
        yield 1.6, 0, self._pairs(rows)
        if not is_full:
            yield 0.1, 0, structure.last_returns(rows, self._scope.names)
            yield 0.1, 0, structure.counter_steps(rows)
            yield 0.1, 0, structure.indentations(rows, of_blocks=True)
            yield 0.1, 0, structure.first_values(rows, self._scope.undefined)
            yield 0.4, 0, structure.removals(rows)
            yield 0.8, 0, structure.jumps(rows)
            yield 0.8, 0, structure.moves(rows)
            yield 1.8, 0, self._borrower.insertions(rows)

    def _pairs(self, rows: Rows) -> Iterator[Rows]:
        """Two slips at once, where undoing either alone shows no progress."""
        slips = [
            (at, rows[at].rewritten(text, kind))
            for at in structure.statements(rows)
            for kind, text in rewrites(rows[at].text, self._scope, 0)
            if kind in _SMALLEST
        ]
        for (one, first), (other, second) in combinations(slips, 2):
            if one != other:
                yield structure.replaced(structure.replaced(rows, one, first), other, second)


def _may_hide_a_fault(version: _Version) -> bool:
    is_any_value_wrong = min(version.progress.standing.values(), default=1) < 0.5
    return is_any_value_wrong or version.oddness > 0.6 * version.edits


def _rank(version: _Version) -> float:
    changed = sum(bool(row.change) for row in version.rows)
    return 0.7 * changed + version.oddness - version.progress.right_values


@lru_cache(maxsize=4)
def _idle(rows: Rows, parameters: tuple[str, ...]) -> set[str]:
    """The variables and parameters that nothing reads. A size is often kept for no reason."""
    words = Counter(_WORD.findall(" ".join(row.text for row in rows[1:])))
    unpacked = (found[1] for row in rows if (found := _UNPACKING.match(row.text)))
    only_set = {name for names in unpacked for name in names.split(", ") if words[name] == 1}
    sizes = {found[1] for row in rows if (found := _SIZE.fullmatch(row.text))}
    return (unread(rows) - sizes) | only_set | (set(parameters) - words.keys())
