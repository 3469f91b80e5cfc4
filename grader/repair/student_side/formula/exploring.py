"""Explore the versions of a numeric function, mending one fault after another.

Each edit gets a chance of mending a true fault: first from its row, then from a preview of its
value, then from a run. Whatever is likeliest for the work that it takes is done next: tasks wait in
a priority queue, and the one with the least *lateness* is taken first.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import exp, inf, log1p

from grader.repair.student_side import structure
from grader.repair.student_side.formula import weights
from grader.repair.student_side.formula.effects import LIKELY, effect_of
from grader.repair.student_side.formula.odds import Signs, doubt, odds
from grader.repair.student_side.formula.previews import Previews
from grader.repair.student_side.formula.survey import Survey
from grader.repair.student_side.formula.tools import Tools
from grader.repair.student_side.rows import MAX_CHANGES, Row, Rows, change_count, texts_of

# The doubt that each tier holds the true edit, with the work of its previews counted in runs.
_DOUBT_OF_TIER = (2.0, 3.2, 4.6, 5.0, 6.6)
# How much later than a version itself the search for its further edits begins.
_DOUBT_OF_FOLLOWING = 3.2
# After a true edit there is less to hide the next one, so a likely edit's version comes first.
_HEAD_START = 0.9
# How much of the doubt about earlier edits goes when a certain one is built on them.
_CONFIRMATION = 0.7


@dataclass(frozen=True, eq=False)
class Version:
    """The function after a chain of edits, with how far those edits are believed."""

    rows: Rows
    parent: "Version | None" = None
    # The doubt that its last edit is true, and that those before are.
    last_doubt: float = 0
    earlier_doubt: float = 0
    # How late its last edit was tried, and its odds among those that complete a repair.
    tried_at: float = 0
    odds_as_repair: float = -inf
    is_right_in_focus: bool = False

    @property
    def edits(self) -> int:
        """How many edits lead to it."""
        return self.parent.edits + 1 if self.parent else 0

    @property
    def doubt(self) -> float:
        """The doubt that all its edits are true."""
        return self.earlier_doubt + self.last_doubt

    @property
    def lateness(self) -> float:
        """The priority from which work on it starts. Lower is sooner."""
        return self.doubt - _HEAD_START * self.edits


class Explorer:
    """Finds versions within `max_edits` of `rows` that are right on the examples of `goal`."""

    def __init__(
        self,
        rows: Rows,
        tools: Tools,
        goal: Sequence[int],
        max_edits: int,
        is_allowed: Callable[[Rows], bool],
    ) -> None:
        self.versions: list[Version] = []
        self.right: list[Version] = []
        self._tools = tools
        self._goal = goal
        self._max_edits = max_edits
        self._is_allowed = is_allowed
        self._tasks: list[tuple[float, int, Callable[[], None]]] = []
        self._numbers = count()
        self._seen = {texts_of(rows)}
        self._outcomes = Counter[object]()
        # The odds of each edit that did well on some version, to try it early on the others.
        self._proven: dict[tuple[Row, Row], float] = {}
        self._schedule(0, self._follow, Version(rows))

    @property
    def lateness(self) -> float:
        """The priority of the next task. It is infinite if none is left."""
        return self._tasks[0][0] if self._tasks else inf

    def step(self) -> None:
        """Do the next task. New versions go to `versions`, and repairs to `right` as well."""
        heapq.heappop(self._tasks)[-1]()

    def _schedule(self, lateness: float, task: Callable[..., None], *arguments: object) -> None:
        bound: Callable[[], None] = partial(task, *arguments)
        heapq.heappush(self._tasks, (lateness, next(self._numbers), bound))

    def _advance(self, steps: Iterator[float]) -> None:
        """Take one of the `steps`, each of which ends by yielding how late to take the next."""
        if (lateness := next(steps, None)) is not None:
            self._schedule(lateness, self._advance, steps)

    def _follow(self, version: Version) -> None:
        """Survey a version, and schedule the further edits of it."""
        rows = version.rows
        survey = self._tools.survey(rows, self._goal)
        if not survey or not (survey.missed or version.parent):
            return
        is_full = change_count(rows) >= MAX_CHANGES
        for at in structure.statements(rows):
            if rows[at].change or not is_full:
                self._advance(self._preview_steps(version, survey, at))
        for (old, new), prior_odds in self._proven.items():
            if old in rows:
                edited = structure.replaced(rows, rows.index(old), new)
                self._plan(version, survey, edited, {}, prior_odds)
        for prior_odds, edits in () if is_full else self._structural_edits(rows):
            self._advance(self._trial_steps(version, survey, edits, prior_odds))

    def _structural_edits(self, rows: Rows) -> Iterator[tuple[float, Iterator[Rows]]]:
        """Yield each kind of structural edit, as the odds of one such edit and the versions."""
        scope, borrower = self._tools.scope, self._tools.borrower
        yield -3, structure.last_returns(rows, scope.names)
        yield -3, structure.counter_steps(rows)
        yield -4, structure.first_values(rows, scope.undefined)
        yield -4, structure.indentations(rows, of_blocks=True)
        yield -5.5, structure.removals(rows)
        yield -7, structure.jumps(rows)
        yield -7.5, structure.moves(rows)
        yield -7.5, borrower.differences(rows)
        yield -10, borrower.insertions(rows)

    def _preview_steps(self, version: Version, survey: Survey, at: int) -> Iterator[float]:
        """Preview one row's rewrites, a tier at each step, and schedule a run of each."""
        row_signs, previews = survey.fault_evidence(version.rows[at]), None
        for tier, tier_doubt in enumerate(_DOUBT_OF_TIER):
            yield version.lateness + doubt(odds(weights.OF_ROW, row_signs)) + tier_doubt
            previews = previews or Previews(survey, version.rows[at], self._tools)
            for row, signs in previews.in_tier(tier):
                signs |= row_signs
                rows = structure.replaced(version.rows, at, row)
                self._plan(version, survey, rows, signs, odds(weights.OF_PREVIEW, signs))

    def _trial_steps(
        self, version: Version, survey: Survey, edits: Iterator[Rows], prior_odds: float
    ) -> Iterator[float]:
        """Run the edits, one at each step."""
        yield version.lateness + doubt(prior_odds)
        for rows in edits:
            self._try(version, survey, rows, {}, prior_odds)
            yield version.lateness + doubt(prior_odds)

    def _plan(
        self, parent: Version, survey: Survey, rows: Rows, signs: Signs, prior_odds: float
    ) -> None:
        self._schedule(
            parent.lateness + doubt(prior_odds), self._try, parent, survey, rows, signs, prior_odds
        )

    def _try(
        self, parent: Version, survey: Survey, rows: Rows, signs: Signs, prior_odds: float
    ) -> None:
        """Run an edited version. If the edit is of any use, keep the version to follow later."""
        watcher = self._tools.watcher
        watcher.work += 1
        if (texts := texts_of(rows)) in self._seen or not self._is_allowed(rows):
            return
        self._seen.add(texts)
        if not (effect := effect_of(rows, survey, watcher, signs, prior_odds)):
            return
        after = odds(weights.OF_RUN, effect.signs)
        is_right = bool(effect.signs.get("all right"))
        in_focus = bool(effect.signs.get("right in focus"))
        certainty = 1 if in_focus else exp(-doubt(after))
        version = Version(
            rows,
            parent,
            last_doubt=doubt(after),
            earlier_doubt=parent.doubt * (1 - _CONFIRMATION * certainty),
            tried_at=parent.lateness + doubt(prior_odds),
            odds_as_repair=odds(weights.OF_REPAIR, effect.signs),
            is_right_in_focus=in_focus,
        )
        self.versions.append(version)
        if is_right:
            self.right.append(version)
        changed = [pair for pair in zip(parent.rows, rows, strict=False) if pair[0] != pair[1]]
        if after > LIKELY and len(changed) == 1 and len(rows) == len(parent.rows):
            self._proven.setdefault(changed[0], min(after, prior_odds + 2))
        if version.edits < self._max_edits and not (is_right and in_focus):
            # Versions that behave alike are mostly one change, written in different ways.
            repeats = log1p(self._outcomes[effect.outcome])
            self._outcomes[effect.outcome] += 1
            self._schedule(version.lateness + _DOUBT_OF_FOLLOWING + repeats, self._follow, version)
