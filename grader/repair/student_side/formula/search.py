"""Look for a repair of a numeric function, and choose the lines to blame."""

import re
from collections.abc import Iterator, Sequence
from difflib import ndiff
from math import inf, log
from time import process_time

from grader.protocol.messages import LineChange
from grader.repair.student_side.formula.exploring import Explorer, Version
from grader.repair.student_side.formula.tools import Tools
from grader.repair.student_side.formula.watching import Watcher
from grader.repair.student_side.rewrites import Scope
from grader.repair.student_side.rows import MAX_CHANGES, Row, Rows, change_count, size, texts_of
from grader.repair.student_side.search import FULL_SIZE, MAX_SECONDS, Search, undone

_MAX_EDITS = 4
# Edits with more doubt than this are not reported as leads.
_DOUBT_OF_A_LEAD = -log(0.65)
# An edit that completes a repair may only make up for a fault on another line. Unless its odds are
# above the first of these, the search goes on for rivals: edits that would do in its place.
# It stops when it is that much later in its queue, or has done that much more work.
_ODDS_BEYOND_RIVALS = 2.5
_LATENESS_OF_RIVALS = 3
_EFFORT_ON_RIVALS = 12_000


class FormulaSearch(Search):
    """A search for a repair of a numeric function, guided by its intermediate values.

    Its repairs may change half of the statements or more, since a formula has so few.
    """

    _trials: Watcher

    def __init__(self, rows: Rows, scope: Scope, solutions: list[str], trials: Watcher) -> None:
        super().__init__(rows, scope, solutions, trials)
        self._allowed = min(MAX_CHANGES, size(rows))
        self._tools = Tools(scope, self._borrower, trials)
        self._goal: Sequence[int] = trials.required
        self._explorer = self._new_explorer(rows, _MAX_EDITS)
        # The versions that were right on the examples, and then failed a check.
        self._refused: set[object] = set()
        self._deadline = process_time() + MAX_SECONDS

    def repairs(self, effort: int) -> Iterator[tuple[Rows, list[LineChange]]]:
        """Yield repairs with their changes, likelier ones first, until the effort is spent."""
        # Each further statement may hold a further fault.
        effort = effort * (2 * min(size(self._rows), FULL_SIZE) - 1) // FULL_SIZE
        explorer = self._explorer
        while explorer.lateness < inf and self._may_work(effort):
            explorer.step()
            if explorer.right:
                self._look_for_rivals(explorer)
                found, explorer.right = sorted(explorer.right, key=_unlikeliness), []
                for version in found:
                    rows = self._without_needless_changes(version.rows)
                    if self._keeps_the_students_work(rows) and not _is_mostly_rewritten(rows):
                        rows = self._best_placed(rows, found)
                        if texts_of(rows) not in self._refused:
                            yield rows, self._changes(rows)
                            self._refused.add(texts_of(rows))

    def leads(self) -> tuple[Rows, list[LineChange]] | None:
        """Return the changes that mend the ordinary examples, or else a chain of likely ones."""
        versions = self._explorer.versions
        self._goal = sorted(self._trials.guides)
        hopeful = sorted(
            (version for version in versions if version.is_right_in_focus), key=_unlikeliness
        )
        for version in () if self._is_right(self._rows) else hopeful[:3]:
            if self._is_right(version.rows) and not _is_mostly_rewritten(version.rows):
                rows = self._best_placed(self._without_needless_changes(version.rows), [])
                return rows, self._changes(rows)
        best = min(filter(_is_a_lead, versions), key=lambda lead: lead.lateness, default=None)
        return (best.rows, self._changes(best.rows)) if best else None

    def _new_explorer(self, rows: Rows, max_edits: int) -> Explorer:
        return Explorer(rows, self._tools, self._goal, max_edits, self._is_allowed)

    def _may_work(self, effort: float) -> bool:
        return self._trials.work <= effort and process_time() <= self._deadline

    def _is_right(self, rows: Rows) -> bool:
        runs = self._trials.runs(rows, self._goal)
        return min((run.score for run in runs.values()), default=0) == 1

    def _look_for_rivals(self, explorer: Explorer) -> None:
        """Explore until the best repair is convincing, or no likely rival to it is left."""
        effort = self._trials.work + _EFFORT_ON_RIVALS

        def is_settled() -> bool:
            best = min(explorer.right, key=_unlikeliness, default=None)
            if not best:
                return explorer.lateness == inf
            is_sure = best.odds_as_repair > _ODDS_BEYOND_RIVALS
            return is_sure or explorer.lateness > best.tried_at + _LATENESS_OF_RIVALS

        while not is_settled() and self._may_work(effort):
            explorer.step()

    def _best_placed(self, rows: Rows, found: list[Version]) -> Rows:
        """Swap each edit for the likeliest that would do in its place, given all the others."""
        for edited in [row for row in rows if row.change]:
            if edited in rows and (rest := undone(rows, rows.index(edited))):
                rows = self._likeliest_completion(rest, rows, found)
        # A swap may have made another edit needless, and then a smaller edit may do for the rest.
        fewer = self._without_needless_changes(rows)
        return self._best_placed(fewer, []) if change_count(fewer) < change_count(rows) else fewer

    def _likeliest_completion(self, rest: Rows, known: Rows, found: list[Version]) -> Rows:
        """Return the likeliest repair that is one edit from `rest`. `known` is one such repair."""
        if not (ways := [way for way in found if way.parent and way.parent.rows == rest]):
            self._look_for_rivals(explorer := self._new_explorer(rest, 1))
            ways = explorer.right
        ways = [way for way in ways if texts_of(way.rows) not in self._refused]
        edits = {way: _new_row(rest, way.rows) for way in ways if len({*way.rows} - {*rest}) == 1}
        # Of two edits that do as well, the smaller is the likelier slip.
        odds = {
            way.rows: way.odds_as_repair - log(_words_changed(row)) / 2
            for way, row in edits.items()
        }
        best = max(odds, key=odds.__getitem__, default=known)
        is_compared = _new_row(rest, known).line in {row.line for row in edits.values()}
        return best if is_compared or odds.get(best, -inf) > 0 else known


def _is_mostly_rewritten(rows: Rows) -> bool:
    """Return whether most of the function's statements are new ones."""
    return sum(row.change == "statement" for row in rows) > max(size(rows) // 2, 1)


def _is_a_lead(version: Version) -> bool:
    """Return whether a version's edits are likely enough to report, though it is no repair."""
    # A statement that is new or moved improves answers by chance too often.
    changed = (row for row in version.rows if row.change)
    if any(row.change == "statement" or row.original in ("", row.text) for row in changed):
        return False
    return max(version.last_doubt, version.doubt / version.edits) < _DOUBT_OF_A_LEAD


def _words_changed(row: Row) -> int:
    old, new = (re.findall(r"\w+|[^\w\s()]", text) for text in (row.original, row.text))
    return sum(entry[0] in "+-" for entry in ndiff(old, new)) or 1


def _new_row(before: Rows, after: Rows) -> Row:
    return next(row for row in after if row not in before and row.change)


def _unlikeliness(version: Version) -> float:
    """Return a key that sorts the likeliest repair first."""
    return version.earlier_doubt + 0.5 * version.edits - version.odds_as_repair
