"""Explore the versions of a numeric function, one wrong step after another.

Each edit gets a chance of mending a true fault: first from its row, then from a preview of its
value, then from a run. Whatever is likeliest for the work that it takes is done next. A doubt is
minus the logarithm of a chance, and odds are logarithms too.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import exp, inf, log1p

from grader.runner.repair import structure
from grader.runner.repair.borrowing import Borrower
from grader.runner.repair.formula import weights
from grader.runner.repair.formula.effects import effect_of
from grader.runner.repair.formula.previews import ALL_TIERS, Previews
from grader.runner.repair.formula.signs import Signs, Survey
from grader.runner.repair.formula.watching import Watcher
from grader.runner.repair.rewrites import Scope
from grader.runner.repair.rows import MAX_CHANGES, Row, Rows

# Of a tier's holding the edit, with the work of its previews counted in runs.
_DOUBT_OF_TIER = (2.0, 3.2, 4.6, 5.0, 6.6)
_DOUBT_OF_FOLLOWING = 3.2
# After a true edit there is less to hide the next one, so a likely edit's version comes first.
_HEAD_START = 0.9
# How much of the doubt about earlier edits goes when a certain one is built on them.
_CONFIRMATION = 0.7
# An edit with such odds is run on several examples, whatever the first shows; after the run, it is
# tried first on other versions too.
_LIKELY = -3.5


@dataclass(eq=False)
class Version:
    rows: Rows
    parent: "Version | None" = None
    # Of all its edits, and of the last.
    doubt: float = 0
    last_doubt: float = 0
    # How late its last edit was tried, and its odds among those that complete a repair.
    tried_at: float = 0
    odds_as_repair: float = -inf
    is_right_in_focus: bool = False

    @property
    def edits(self) -> int:
        return self.parent.edits + 1 if self.parent else 0

    @property
    def lateness(self) -> float:
        return self.doubt - _HEAD_START * self.edits


@dataclass(frozen=True)
class Tools:
    scope: Scope
    borrower: Borrower
    watcher: Watcher
    # Whether a version is within the limits of a repair.
    is_allowed: Callable[[Rows], bool]


class Explorer:
    """Finds versions within `max_edits` of `rows` that are right on the examples of `goal`."""

    def __init__(self, rows: Rows, tools: Tools, goal: Sequence[int], max_edits: int) -> None:
        self.versions: list[Version] = []
        self.right: list[Version] = []
        self._tools = tools
        self._goal = goal
        self._max_edits = max_edits
        self._tasks: list[tuple[float, int, Callable[[], None]]] = []
        self._numbers = count()
        self._seen = {_texts(rows)}
        self._outcomes = Counter[object]()
        # The odds of each likely edit of a row, wherever it was found.
        self._likely: dict[tuple[Row, Row], float] = {}
        self._later(0, self._follow, Version(rows))

    @property
    def lateness(self) -> float:
        """Of what is to be done next. Infinite if nothing is left."""
        return self._tasks[0][0] if self._tasks else inf

    def step(self) -> None:
        heapq.heappop(self._tasks)[-1]()

    def _later(self, lateness: float, task: Callable[..., None], *arguments: object) -> None:
        heapq.heappush(self._tasks, (lateness, next(self._numbers), partial(task, *arguments)))

    def _follow(self, version: Version) -> None:
        rows, tools = version.rows, self._tools
        runs = tools.watcher.runs(rows, tools.watcher.examples, with_moments=True)
        if not runs or not (version.parent or any(runs[at].score < 1 for at in self._goal)):
            return
        survey = Survey(rows, tools.scope.names, runs, tools.watcher, self._goal)
        is_full = sum(bool(row.change) for row in rows) >= MAX_CHANGES
        for at in structure.statements(rows):
            if rows[at].change or not is_full:
                lateness = version.lateness + doubt(odds(weights.OF_ROW, survey.of_row(at)))
                tiers = self._tiers(version, survey, at, lateness)
                self._later(lateness + _DOUBT_OF_TIER[0], self._advance, tiers)
        for (old, new), known in self._likely.items():
            if old in rows:
                edited = structure.replaced(rows, rows.index(old), new)
                self._later(version.lateness + doubt(known), self._try, version, survey, edited, {}, known)
        for known, edits in () if is_full else self._structural_edits(rows):
            self._later(version.lateness - known, self._advance, self._each(version, survey, edits, known))

    def _structural_edits(self, rows: Rows) -> Iterator[tuple[float, Iterator[Rows]]]:
        """Each kind, with the odds of one such edit."""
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

    def _advance(self, steps: Iterator[float]) -> None:
        """Each step of `steps` yields how late to take the next."""
        if (lateness := next(steps, None)) is not None:
            self._later(lateness, self._advance, steps)

    def _tiers(self, version: Version, survey: Survey, at: int, lateness: float) -> Iterator[float]:
        tools, of_row = self._tools, survey.of_row(at)
        previews = Previews(survey, at, tools.scope, tools.borrower, tools.watcher)
        for tier in range(ALL_TIERS):
            if tier:
                yield lateness + _DOUBT_OF_TIER[tier]
            for row, signs in previews.of_tier(tier):
                known = odds(weights.OF_PREVIEW, signs := of_row | signs)
                edited = structure.replaced(version.rows, at, row)
                self._later(version.lateness + doubt(known), self._try, version, survey, edited, signs, known)

    def _each(
        self, version: Version, survey: Survey, edits: Iterator[Rows], known: float
    ) -> Iterator[float]:
        for rows in edits:
            self._try(version, survey, rows, {}, known)
            yield version.lateness - known

    def _try(self, parent: Version, survey: Survey, rows: Rows, signs: Signs, known: float) -> None:
        self._tools.watcher.work += 1
        if (texts := _texts(rows)) in self._seen or not self._tools.is_allowed(rows):
            return
        self._seen.add(texts)
        if not (effect := effect_of(rows, survey, self._tools.watcher, is_likely=known > _LIKELY)):
            return
        signs = signs | effect.signs | {"preview": known}
        if not (signs.get("hit") or signs.get("whole number hit")):
            signs["unforeseen gain"] = signs.get("own value gained", 0)
        after = odds(weights.OF_RUN, signs)
        is_right_in_focus = bool(signs.get("right in focus"))
        certainty = 1 if is_right_in_focus else exp(-doubt(after))
        total = parent.doubt * (1 - _CONFIRMATION * certainty) + doubt(after)
        version = Version(rows, parent, total, doubt(after), parent.lateness + doubt(known))
        version.is_right_in_focus = is_right_in_focus
        version.odds_as_repair = odds(weights.OF_REPAIR, signs)
        self.versions.append(version)
        changed = [(old, new) for old, new in zip(parent.rows, rows, strict=False) if old != new]
        if after > _LIKELY and len(changed) == 1 and len(rows) == len(parent.rows):
            self._likely.setdefault(changed[0], min(after, known + 2))
        if signs.get("all right"):
            self.right.append(version)
        if version.edits < self._max_edits and not (signs.get("all right") and is_right_in_focus):
            # Versions that do alike are mostly one change, written in different ways.
            repeats = log1p(self._outcomes[effect.outcome])
            self._outcomes[effect.outcome] += 1
            self._later(version.lateness + _DOUBT_OF_FOLLOWING + repeats, self._follow, version)


def odds(table: dict[str, float], signs: Signs) -> float:
    return table[""] + sum(table.get(name, 0) * amount for name, amount in signs.items() if amount)


def doubt(odds: float) -> float:
    return log1p(exp(-odds))


def _texts(rows: Rows) -> tuple[tuple[int, str], ...]:
    return tuple(row[:2] for row in rows)
