"""One exercise's rubric, and the arithmetic that turns its items into a score."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.model.journal import Mark, RubricItem, Scoring


@dataclass(frozen=True)
class Rubric:
    """The items of one exercise, by id and in their order, and how they count."""

    most: float
    is_written: bool = False
    items: dict[str, RubricItem] = field(default_factory=dict)
    # The setting, once a marker has chosen it. Until then each mark keeps the one that it saw.
    chosen: Scoring | None = None

    def given(self, mark: Mark) -> list[RubricItem]:
        """Return a mark's items, without any that have been deleted since."""
        return [item for item in self.items.values() if item.id in mark.items]

    def scoring(self, marks: Iterable[Mark]) -> Scoring:
        """Return the exercise's setting: the chosen one, or else that of its marks so far.

        Only before any item has been given does it depend on the items' signs.
        """
        if not self.is_written:
            return "adjust"
        if self.chosen:
            return self.chosen
        in_use = Counter(self.scoring_of(mark) for mark in marks if self.given(mark))
        del in_use["adjust"]
        if in_use:
            return in_use.most_common(1)[0][0]
        return "add" if any(item.points > 0 for item in self.items.values()) else "deduct"

    def scoring_of(self, mark: Mark) -> Scoring:
        """Return how this mark's items count."""
        if not self.is_written or mark.scoring == "adjust":
            return "adjust"
        # Marks that commit 3bf57c2 stored have no setting, and keep the scores that it gave.
        are_deductions = all(item.points < 0 for item in self.given(mark))
        return self.chosen or mark.scoring or ("deduct" if are_deductions else "add")

    def score(self, mark: Mark, shared: float | None = None) -> float | None:
        """Return what a mark comes to. `shared` is what the student has from a group, if any."""
        if mark.score is not None:
            return min(mark.score, self.most)
        if mark.start is not None:
            start = mark.start
        elif not self.given(mark):
            return None
        elif shared is not None and self.change(mark) is not None:
            start = shared
        else:
            starts = {"add": 0, "deduct": self.most, "adjust": mark.checks_gave}
            start = starts[self.scoring_of(mark)]
        return round(min(max(start + self._sum(mark), 0), self.most), 2)

    def change(self, mark: Mark) -> float | None:
        """Return what a mark adds to a group's score, or None if it takes that score's place."""
        is_relative = mark.scoring and mark.score is None and mark.start is None
        return self._sum(mark) if is_relative and self.given(mark) else None

    def toggled(self, mark: Mark, item: str, scoring: Scoring) -> Mark:
        """Return the mark with an item given or taken away, which moves a typed score too.

        `scoring` is for a mark that has no items yet.
        """
        start = mark.start if mark.score is None else round(mark.score - self._sum(mark), 2)
        before = {given.id for given in self.given(mark)}
        items = tuple(sorted(before ^ {item}))
        if before:
            scoring = self.scoring_of(mark)
        mark = replace(mark, items=items, score=None, start=start, scoring=scoring)
        return mark if items else replace(self.with_score(mark, self.score(mark)), scoring=None)

    def with_score(self, mark: Mark, score: float | None) -> Mark:
        """Return the mark with a typed score. Full marks drop deductions, and 0 drops credits."""
        items = sorted(
            item.id
            for item in self.given(mark)
            if not ((score == self.most and item.points < 0) or (score == 0 and item.points > 0))
        )
        return replace(mark, items=tuple(items), score=score, start=None)

    def _sum(self, mark: Mark) -> float:
        return round(sum(item.points for item in self.given(mark)), 2)
