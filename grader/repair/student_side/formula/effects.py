"""Run an edited version, and see what the edit has done to the answers and to the other values."""

from math import copysign, log1p
from typing import NamedTuple

from grader.repair.student_side.formula.odds import Signs
from grader.repair.student_side.formula.survey import Survey
from grader.repair.student_side.formula.watching import CRASH, Progress, Run, Watcher
from grader.repair.student_side.rows import Rows

# An edit with better odds than these is run on several examples, whatever the first shows.
LIKELY = -3.5
# The least that an answer of the right form scores.
_FAR_OFF = 0.3


class Effect(NamedTuple):
    """What running an edited version has shown."""

    signs: Signs
    # A key that is equal for versions that behave alike.
    outcome: object
    is_right_in_focus: bool = False
    # It is right on every example of the goal.
    is_right: bool = False


def effect_of(rows: Rows, survey: Survey, watcher: Watcher, odds: float) -> Effect | None:
    """Run an edited version of the surveyed one. Return None if the edit does harm, or nothing.

    `odds` come from the edit's preview. Most edits are run on only one example.
    """
    first, *others = survey.focus
    if not (runs := watcher.runs(rows, [first])):
        return None
    old, new = survey.runs[first].score, runs[first].score
    gain = Progress.of(runs, watcher.right).total - survey.first.total
    if not (new > old + 0.002 or gain > 0 or odds > LIKELY):
        if new <= CRASH < old or gain < -1:
            return None
        if _outcome(runs) != _outcome(survey.first.runs):
            return Effect({"gains nothing": 1, "right values gained": gain}, _outcome(runs))
    runs |= watcher.runs(rows, others)
    if len(runs) < len(survey.focus):
        return None
    before, after = survey.progress, Progress.of(runs, watcher.right)
    if _outcome(runs) == _outcome(before.runs) and after.total <= before.total:
        return None
    # Only an edit that mends one example of the goal need be tried on all of them.
    for examples in ([*survey.passed, *survey.missed], survey.goal):
        rest = [at for at in examples if at not in runs]
        if len(more := watcher.runs(rows, rest)) < len(rest):
            return None
        runs = runs | more
        if any(runs[at].score < 1 for at in survey.missed):
            break
    spoils = any(run.score < survey.runs[at].score == 1 for at, run in runs.items())
    signs = {
        "answers are closer": _closer(survey, runs),
        "right values gained": _values_gained(before, after),
        "spoils an answer": spoils,
    }
    return Effect(
        signs,
        _outcome(after.runs),
        is_right_in_focus=all(runs[at].score == 1 for at in survey.focus) and not spoils,
        is_right=all(at in runs and runs[at].score == 1 for at in survey.goal),
    )


def _outcome(runs: dict[int, Run]) -> object:
    return tuple((run.score, run.last_row and run.values[run.last_row][0]) for run in runs.values())


def _values_gained(before: Progress, after: Progress) -> float:
    """Rate the right values gained, less those lost."""
    own = sum(rightness for row, rightness in after.whole.items() if row not in before.whole)
    own -= sum(rightness for row, rightness in before.whole.items() if row not in after.whole)
    others = sum(after.parts[row] - before.parts[row] for row in after.parts if row in before.parts)
    return own + copysign(log1p(abs(others)), others)


def _closer(survey: Survey, runs: dict[int, Run]) -> float:
    """Rate from -1 to 1 how much nearer to right the answers in focus have come."""
    # Many false edits make an answer come at all, or in the right form, so that is no progress.
    gains = [
        max(runs[at].score, _FAR_OFF) - max(survey.runs[at].score, _FAR_OFF) for at in survey.focus
    ]
    mean = sum(gains) / len(gains)
    return copysign(abs(mean) ** 0.5, mean)
