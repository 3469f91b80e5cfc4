"""Look for the smallest repair, following the edits that bring the answers closer to right."""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import count
from time import process_time

from grader.protocol.messages import LineChange
from grader.repair.student_side import structure
from grader.repair.student_side.blaming import blamed, is_roundabout
from grader.repair.student_side.borrowing import Borrower
from grader.repair.student_side.rewrites import TIERS, Scope, rewrites
from grader.repair.student_side.rows import (
    Row,
    Rows,
    allowed_changes,
    block_end,
    change_count,
    size,
    texts_of,
    unread,
    variables,
)
from grader.repair.student_side.trials import CheckTrials, Scores

# How many of the versions that one round of edits improves are edited further.
_FOLLOWED = 5
_MAX_EDITS = 4
# A function with this many statements, or more, gets the full effort.
FULL_SIZE = 10
# A last resort for code so slow that the count of work says little. Others take a second or two.
MAX_SECONDS = 12


class Search:
    """A best-first search for a repair of any function, guided by its scores on the examples."""

    def __init__(self, rows: Rows, scope: Scope, solutions: list[str], trials: CheckTrials) -> None:
        self._rows = rows
        self._scope = scope
        self._borrower = Borrower(rows, solutions)
        self._trials = trials
        self._parameters = [name for name in variables(rows)[0] if name != "self"]
        self._allowed = allowed_changes(rows)
        self._unread = unread(rows)
        self._seen: set[tuple[tuple[int, str], ...]] = set()

    def repairs(self, effort: int) -> Iterator[tuple[Rows, list[LineChange]]]:
        """Yield versions that are right on every example, until the work passes `effort`.

        Each comes with its changes, and the change that matters most to the scores is first.
        """
        first = self._trials.scores(self._rows)
        if not first or min(first) == 1:
            return
        # A short function has few good edits, and they come first.
        effort = effort * min(size(self._rows), FULL_SIZE) // FULL_SIZE
        deadline, order = process_time() + MAX_SECONDS, count()
        # (how late to try it, tie-break, tier of edits, edits so far, version, its scores)
        queue = [(float(tier), next(order), tier, 0, self._rows, first) for tier in range(TIERS)]
        while queue:
            lateness, _, tier, edits, parent, to_beat = heapq.heappop(queue)
            better = []
            roundabout: list[tuple[Rows, list[LineChange]]] = []
            for rows in filter(self._is_worth_trying, self._edited(parent, tier)):
                if self._trials.work > effort or process_time() > deadline:
                    yield from roundabout
                    return
                if not (scores := self._trials.scores(rows, to_beat)):
                    continue
                if min(scores) < 1:
                    if sum(scores) > sum(to_beat) and edits + 1 < _MAX_EDITS:
                        better.append((rows, scores))
                    continue
                rows = self._without_needless_changes(rows)
                if self._keeps_the_students_work(rows) and not self._is_a_detour(rows, first):
                    if is_roundabout(changes := self._changes(rows)):
                        roundabout.append((rows, changes))
                    else:
                        yield rows, changes
            yield from roundabout
            for rank, (rows, scores) in enumerate(_most_promising(better)):
                # All the likely single edits come before any second one.
                late = lateness - 0.7 * tier + (0.2 if edits else 1.05) + 0.35 * rank
                for next_tier in range(TIERS):
                    entry = (late + next_tier, next(order), next_tier, edits + 1, rows, scores)
                    heapq.heappush(queue, entry)

    def leads(self) -> tuple[Rows, list[LineChange]] | None:
        """Return a version whose changes mend one fault each, for when no whole repair is found.

        This search has none. A subclass may.
        """
        return None

    def _edited(self, rows: Rows, tier: int) -> Iterator[Rows]:
        """Yield the versions that are one edit of this tier away from `rows`."""
        is_full = change_count(rows) >= self._allowed
        if tier == 0 and not is_full:
            # A further `return` would only cover for the student's own test of empty input.
            for at in filter(lambda at: rows[at].tests_for_empty, structure.statements(rows)):
                versions = self._rewritten(rows, at, 0)
                yield from (version for version in versions if version[at].change == "empty test")
            # Where few answers are possible, shifting a whole block often gives them by chance.
            yield from structure.indentations(rows, of_blocks=self._scope.is_numeric)
            yield from structure.last_returns(rows, self._scope.names)
            yield from structure.counter_steps(rows)
        for at in structure.statements(rows):
            if rows[at].change or not is_full:
                yield from self._rewritten(rows, at, tier)
        if tier == 0:
            yield from structure.first_values(rows, self._scope.undefined)
            yield from structure.removals(rows)
            if not self._scope.is_numeric:
                yield from structure.guards(rows, self._parameters)
        elif tier == 1:
            yield from structure.jumps(rows)
            yield from structure.moves(rows)
            yield from self._borrower.replacements(rows)
            yield from self._borrower.differences(rows)
        elif not is_full:
            yield from self._borrower.insertions(rows)

    def _rewritten(self, rows: Rows, at: int, tier: int) -> Iterator[Rows]:
        # A statement that is both moved and rewritten is a new one, and its line has no meaning.
        if rows[at].change == "position":
            return
        for rewrite in rewrites(rows[at].text, self._scope, tier):
            yield structure.replaced(rows, at, rows[at].rewritten(rewrite.text, rewrite.kind))

    def _is_worth_trying(self, rows: Rows) -> bool:
        self._trials.work += 1
        key = texts_of(rows)
        if key in self._seen or not self._is_allowed(rows):
            return False
        self._seen.add(key)
        return True

    def _is_allowed(self, rows: Rows) -> bool:
        if change_count(rows) > self._allowed:
            return False
        # A borrowed value that leaves the student's faulty lines unused would take their blame.
        return not (any(row.is_borrowed for row in rows) and unread(rows) - self._unread)

    def _is_right(self, rows: Rows) -> bool:
        return min(self._trials.scores(rows) or [0]) == 1

    def _without_needless_changes(self, rows: Rows) -> Rows:
        """Undo each change that the repair is still right without."""
        for at in reversed(range(len(rows))):
            if rows[at].change and (rest := undone(rows, at)) and self._is_right(rest):
                rows = rest
            elif rows[at].change and rows[at].original and not rows[at].is_header:
                # The edit may only switch its statement off, as `i *= 1` does.
                rest = structure.replaced(rows, at, rows[at]._replace(text="pass", change="spare"))
                rows = rest if self._is_right(rest) else rows
        return rows

    def _is_a_detour(self, rows: Rows, first: Scores) -> bool:
        """Return whether one of the edits, on its own, spoils an example that was right at `first`.

        To mend a fault does no harm. Edits that need each other to undo their harm are another way
        of solving the exercise, and say nothing of what is wrong with the student's.
        """
        changed = [at for at, row in enumerate(rows) if row.change]
        for kept in changed if len(changed) > 1 else ():
            alone = rows
            for at in reversed(changed):
                alone = alone if at == kept else undone(alone, at) or alone
            scores = self._trials.scores(alone) or ()
            if any(new < old == 1 for old, new in zip(first, scores, strict=False)):
                return True
        return False

    def _keeps_the_students_work(self, rows: Rows) -> bool:
        """Return whether most of the student's statements are still needed in this repair.

        A borrowed line can hold a whole solution, beside which the rest does nothing.
        """
        if not any(row.is_borrowed for row in rows):
            return True
        if not self._is_allowed(rows):
            return False
        for at in reversed(range(1, len(rows))):
            end = block_end(rows, at)
            is_own = not (rows[at].is_clause or any(row.change for row in rows[at:end]))
            if is_own and self._is_right(rest := rows[:at] + rows[end:]):
                rows = rest
        kept = sum(row.is_statement and not row.change for row in rows[1:])
        return size(self._rows) - kept <= 1 or 2 * kept > size(self._rows)

    def _changes(self, rows: Rows) -> list[LineChange]:
        """Return the changes to report, starting with the one whose absence costs the most."""
        changed = {at: blamed(rows, at, row.change) for at, row in enumerate(rows) if row.change}

        def score_without(at: int) -> float:
            rest = undone(rows, at)
            return sum((rest and self._trials.scores(rest)) or ())

        order = sorted(changed, key=score_without) if len(changed) > 1 else changed
        return [changed[at] for at in order]


def undone(rows: Rows, at: int) -> Rows | None:
    """Return the rows with the change at `at` undone, or None if that statement was only moved."""
    row = rows[at]
    if not row.original:
        return rows[:at] + rows[at + 1 :]
    before = Row(row.depth, row.original, row.line, None, row.original)
    return None if row.text == row.original else structure.replaced(rows, at, before)


def _most_promising(versions: list[tuple[Rows, Scores]]) -> list[tuple[Rows, Scores]]:
    """Return the versions that score best, with at most two of any that score alike."""
    alike, chosen = Counter[Scores](), []
    for rows, scores in sorted(versions, key=lambda version: -sum(version[1])):
        alike[scores] += 1
        if alike[scores] <= 2:
            chosen.append((rows, scores))
    return chosen[:_FOLLOWED]
