"""From the checks' marks to the final score."""

from msgspec.structs import replace

from grader.classroom.unconfirmed import with_settlements_scored
from grader.model.adjustments import Adjustments, Decision
from grader.model.class_record import finding_groups, group_of
from grader.model.result import ExerciseResult, Note, Result, tally


def apply_adjustments(result: Result, adjustments: Adjustments) -> Result:
    """Apply marks, overrides and the late penalty, in place of any that were applied before."""
    groups = tuple(sorted({*adjustments.groups, *map(group_of, result.exercises)} - {""}))
    decisions = tuple(each for each in adjustments.decisions if _reaches(each, result, groups))
    decisions = with_settlements_scored(decisions, result)
    disputed = with_settlements_scored(adjustments.disputed, result)
    starts = {
        decision.exercise: decision.score
        for decision in decisions
        if decision.score is not None and decision.change is None
    }
    decisions = _with_changes_added(decisions, starts, result)
    disputed = _with_changes_added(disputed, starts, result)
    marks = starts | {
        decision.exercise: decision.score
        for decision in decisions
        if decision.score is not None and decision.change is not None
    }
    exercises = [_marked(exercise, marks.get(exercise.name)) for exercise in result.exercises]

    # The doubt stays in the result, so that taking the decision back holds the score again.
    settled = [replace(each, doubt="") if each.name in marks else each for each in exercises]
    status, score = tally(settled) if exercises else (result.status, None)
    if result.status == "unreadable":
        status, score = "unreadable", score or 0.0
    deducted = 0.0
    if "" in marks:
        # The instructor's total is final: nothing is deducted from it, and nothing awaited.
        status, score = "graded" if status in ("pending", "held") else status, marks[""]
    elif score is not None:
        penalty = round(result.max_score * adjustments.penalty_percent / 100, 2)
        deducted = min(max(score, 0.0), penalty)
        score = round(score - deducted, 2)

    of_intake = {*result.adjustments.notes, *adjustments.notes}
    notes = [note for note in result.notes if note.message not in of_intake]
    return replace(
        result,
        status=status,
        score=score,
        exercises=exercises,
        notes=[*map(Note, adjustments.notes), *notes],
        adjustments=replace(
            adjustments,
            decisions=decisions,
            disputed=tuple(each for each in disputed if each in decisions),
            groups=groups,
            deducted=deducted,
        ),
    )


def _with_changes_added(
    decisions: tuple[Decision, ...], starts: dict[str, float], result: Result
) -> tuple[Decision, ...]:
    """Return the decisions, with rubric items added to the others' score, or else the checks'."""
    exercises = {exercise.name: exercise for exercise in result.exercises}
    added = []
    for decision in decisions:
        if decision.change is not None and (exercise := exercises.get(decision.exercise)):
            # An item such as "Untidy" does not say whether a mark that is in doubt is right.
            start = starts.get(exercise.name, None if exercise.doubt else exercise.auto_score)
            if start is not None:
                score = min(max(start + decision.change, 0), exercise.max_score)
                decision = replace(decision, score=round(score, 2))
            elif exercise.answer is None:
                decision = replace(decision, score=None)
        added.append(decision)
    return tuple(added)


def _reaches(decision: Decision, result: Result, groups: tuple[str, ...]) -> bool:
    about = [exercise for exercise in result.exercises if exercise.name == decision.exercise]
    if any(decision.group in finding_groups(exercise) for exercise in about):
        return True
    if decision.group:
        # Work that repaired checks find right has left its group.
        return decision.group in groups and any(exercise.behaviour for exercise in about)
    return bool(about) or not decision.exercise


def _marked(exercise: ExerciseResult, mark: float | None) -> ExerciseResult:
    if exercise.auto_score is not None:
        return replace(exercise, score=exercise.auto_score if mark is None else mark)
    if mark is not None:
        return replace(exercise, score=mark, status="marked")
    # The checks give no score to a written answer, nor where they broke.
    return replace(exercise, score=None, status="fault" if exercise.answer is None else "pending")
