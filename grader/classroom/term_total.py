"""Work out one student's total for the term, and say how it was reached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from statistics import fmean

from grader.classroom.term_rules import Category, StudentRules, TermRules
from grader.model.adjustments import Adjustments
from grader.model.class_record import ClassRecord, Member, is_final
from grader.reports.text import points


@dataclass(frozen=True)
class Score:
    """What one assignment gives towards the total."""

    assignment: str
    points: float
    out_of: float


@dataclass
class TermTotal:
    """One student's term. There is no `percent` while any assignment waits."""

    # By assignment: its points with late days given back, or a word on why it has none.
    scores: dict[str, float | str] = field(default_factory=dict)
    # The scores that count, after dropping the lowest. Extra credit is not among them.
    counted: list[Score] = field(default_factory=list)
    category_percents: dict[str, float] = field(default_factory=dict)
    late_days_used: int = 0
    percent: float | None = None
    # The steps that led here, as sentences.
    working: list[str] = field(default_factory=list)


class Term:
    """A term's graded assignments, with the rules that join them."""

    def __init__(self, classes: Sequence[ClassRecord], rules: TermRules) -> None:
        self._classes = {record.assignment: record for record in classes}
        self._rules = rules
        # Work that has not been matched to a student may be that of anyone who is missing.
        self._with_unclaimed_work = {
            record.assignment
            for record in classes
            for problem in record.problems
            if problem.kind in ("stray", "roster") and record.is_open(problem)
        }

    def total(self, members: Mapping[str, Member], own: StudentRules) -> TermTotal:
        """Return the total of the student who is these `members` of the classes, by assignment."""
        total = TermTotal()
        for name in self._classes:
            total.scores[name] = self._score(name, members.get(name), own, total.working)
        self._spend_late_days(total, members, self._rules.late_days + own.extra_late_days)
        scores = {
            name: Score(name, score, self._classes[name].max_score)
            for name, score in total.scores.items()
            if not isinstance(score, str)
        }
        extra = [scores.pop(name) for name in self._rules.extra_credit if name in scores]
        if waiting := self._waiting(total):
            total.counted = list(scores.values())
            total.working.append(f"The total waits for {', '.join(waiting)}.")
            return total
        percent = self._weighted(total, scores) if self._rules.categories else _sum(total, scores)
        if percent is None:
            total.working.append("No work counts, so there is no total.")
            return total
        total.percent = round(percent + self._extra_credit(extra, own, total.working), 2)
        return total

    def _score(
        self, name: str, member: Member | None, own: StudentRules, working: list[str]
    ) -> float | str:
        if name in own.excused or (member and member.adjustments.excused):
            working.append(f"{name} is excused.")
            return "excused"
        if member is None:
            return "not listed"
        if member.score is not None and is_final(member):
            adjustments = member.adjustments
            if adjustments.late and adjustments.site_takes_penalty and "" not in adjustments.scored:
                working.append(f"{name} has {points(member.score)} before the site's late penalty.")
                return "late on the site"
            return member.score
        if member.adjustments.open_doubts or member.decision_doubt:
            return "held"
        is_optional = name in self._rules.extra_credit
        if member.status != "missing" or not (is_optional or self._rules.missing_work == "zero"):
            return member.status
        if name in self._with_unclaimed_work:
            working.append(f"{name} has work that is matched to nobody, and may be theirs.")
            return "missing"
        working.append(f"{name} was not handed in, and counts as 0.")
        return 0

    def _waiting(self, total: TermTotal) -> list[str]:
        # Without a roster, whoever passes over an optional assignment is not listed in it.
        return [
            f"{name} ({score})"
            for name, score in total.scores.items()
            if isinstance(score, str)
            and score != "excused"
            and not (score == "not listed" and name in self._rules.extra_credit)
        ]

    def _spend_late_days(
        self, total: TermTotal, members: Mapping[str, Member], budget: int
    ) -> None:
        """Give penalties back in the order of the deadlines, while there are days left."""
        late = [
            name
            for name, member in members.items()
            if member.adjustments.deducted and not isinstance(total.scores[name], str)
        ]
        for name in sorted(late, key=lambda name: _due(members[name].adjustments)):
            member, out_of = members[name], self._classes[name].max_score
            days = min(member.adjustments.days_late or 0, budget - total.late_days_used)
            given_back = _given_back(member.adjustments, days, out_of) if days else 0
            lost = f"{name} lost {points(member.adjustments.deducted)} for being late"
            if not given_back:
                total.working.append(f"{lost}.")
                continue
            total.late_days_used += days
            total.scores[name] = round((member.score or 0) + given_back, 2)
            spent = "1 late day gives" if days == 1 else f"{days} late days give"
            total.working.append(f"{lost}, and {spent} back {points(given_back)}.")

    def _weighted(self, total: TermTotal, scores: Mapping[str, Score]) -> float | None:
        """Return the mean of the categories. One without work leaves its weight to the others."""
        weights = []
        for name, category in self._rules.categories.items():
            own = [scores[member] for member in category.assignments if member in scores]
            if any(score.out_of for score in own):
                total.category_percents[name] = _category_percent(total, name, category, own)
                weights.append(category.weight)
        if not weights:
            return None
        percents = list(total.category_percents.values())
        percent = fmean(percents, weights)
        terms = (f"{w:g} × {points(p)}%" for w, p in zip(weights, percents, strict=True))
        total.working.append(
            f"Weighted: ({' + '.join(terms)}) / {sum(weights):g} = {points(percent)}%."
        )
        return percent

    def _extra_credit(self, extra: list[Score], own: StudentRules, working: list[str]) -> float:
        added = own.bonus
        for score in extra:
            most = self._rules.extra_credit[score.assignment]
            if earned := score.out_of and most * score.points / score.out_of:
                working.append(f"{_fraction(score)} adds {points(earned)} of a possible {most:g}.")
                added += earned
        if own.bonus:
            working.append(f"A bonus adds {own.bonus:g}.")
        return added


def _due(adjustments: Adjustments) -> datetime:
    return datetime.fromisoformat(adjustments.due).astimezone(UTC)


def _given_back(adjustments: Adjustments, days: int, out_of: float) -> float:
    """Return by how many points the penalty would be less, had the work come `days` sooner."""
    still_late = (adjustments.days_late or 0) - days
    percent = min(still_late * adjustments.penalty_percent_per_day, adjustments.penalty_percent)
    return round(max(adjustments.deducted - out_of * percent / 100, 0), 2)


def _sum(total: TermTotal, scores: Mapping[str, Score]) -> float | None:
    total.counted = list(scores.values())
    if not any(score.out_of for score in total.counted):
        return None
    percent = 100 * _share(total.counted)
    total.working.append(f"Points: {_listed(total.counted)} = {points(percent)}%.")
    return percent


def _category_percent(total: TermTotal, name: str, category: Category, own: list[Score]) -> float:
    scores = [score for score in own if score.out_of]
    if category.equal_shares:
        scores = [replace(s, points=100 * s.points / s.out_of, out_of=100) for s in scores]
    kept = best_scores(scores, max(len(scores) - category.drop_lowest, 1))
    total.counted += kept
    percent = 100 * _share(kept)
    dropped = [score for score in scores if score not in kept]
    dropping = f", with {' and '.join(map(_fraction, dropped))} dropped" if dropped else ""
    total.working.append(f"{name}: {_listed(kept)} = {points(percent)}%{dropping}.")
    return percent


def best_scores(scores: Sequence[Score], count: int) -> list[Score]:
    """Return the `count` scores that together make the highest share of their points.

    Where assignments differ in size, those are not always the highest percentages: 50 of 100
    harms a total more than 4 of 10 does. Each round keeps the scores that lie furthest above the
    share so far, which raises the share until it is the highest (Dinkelbach's method).
    """
    kept = list(scores[:count])
    while True:
        share = _share(kept)
        ranked = sorted(scores, key=lambda score: share * score.out_of - score.points)
        better = [score for score in scores if score in ranked[:count]]
        if _share(better) <= share:
            return kept
        kept = better


def _share(scores: Sequence[Score]) -> float:
    return sum(score.points for score in scores) / sum(score.out_of for score in scores)


def _fraction(score: Score) -> str:
    return f"{score.assignment} {points(score.points)}/{points(score.out_of)}"


def _listed(scores: Sequence[Score]) -> str:
    return " + ".join(map(_fraction, scores))
