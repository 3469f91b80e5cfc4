"""Whose score moved since the run before, and why."""

from collections.abc import Iterator

from grader.model.class_record import Change, Member
from grader.reports.text import points

_CAUSES = {
    "submission": "the submission changed",
    "checks": "the checks changed",
    "seed": "the seed changed",
    "versions": "the software changed",
    "confinement": "the confinement changed",
}


def changes(before: dict[str, Member], after: dict[str, Member]) -> Iterator[Change]:
    for student in after | before if before else ():
        old, new = before.get(student), after.get(student)
        was, now = old.score if old else None, new.score if new else None
        if was == now:
            continue
        if old and new:
            yield Change(student, was, now, _explain(old, new))
        else:
            yield Change(student, was, now, "new in the class" if new else "no longer in the class")


def _explain(old: Member, new: Member) -> str:
    causes = []
    resubmitted = old.submission != new.submission
    if old.provenance and new.provenance and (old.auto_scores != new.auto_scores or resubmitted):
        causes += [
            cause
            for field, cause in _CAUSES.items()
            if getattr(old.provenance, field) != getattr(new.provenance, field)
        ]
    if old.status != new.status and None in (old.score, new.score):
        causes.append(f"it was {old.status} and is now {new.status}")
    was, now = old.adjustments.penalty_percent, new.adjustments.penalty_percent
    if was != now:
        causes.append(f"the late penalty went from {points(was)}% to {points(now)}%")
    if _marks(old) != _marks(new):
        causes.append("your decisions changed")
    moved = [name for name, score in new.scores.items() if old.scores.get(name, score) != score]
    return ("; ".join(causes) or "it was graded again") + (
        f" ({', '.join(moved)})" if moved else ""
    )


def _marks(member: Member) -> dict[str, float]:
    decisions = member.adjustments.decisions
    return {each.exercise: each.score for each in decisions if each.score is not None}
