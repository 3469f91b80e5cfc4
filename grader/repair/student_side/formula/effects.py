"""Run an edited version, and see what the edit has done to the answers and to the other values."""

from math import log1p
from typing import NamedTuple

from grader.repair.student_side.formula.odds import Signs
from grader.repair.student_side.formula.survey import Survey
from grader.repair.student_side.formula.watching import CRASH, WRONG_FORM, Progress, Run, Watcher
from grader.repair.student_side.rows import Rows

# An edit with better odds than these is run on several examples, whatever the first shows.
LIKELY = -3.5


class Effect(NamedTuple):
    """What running an edited version has shown."""

    # Those from the run, with those that were known before it.
    signs: Signs
    # A key that is equal for versions that behave alike.
    outcome: object


def effect_of(
    rows: Rows, survey: Survey, watcher: Watcher, signs: Signs, odds: float
) -> Effect | None:
    """Run an edited version of the surveyed one. Return None if the edit does harm, or nothing.

    `signs` and `odds` come from the edit's preview. Most edits are run on only one example.
    """
    first, *others = survey.focus
    if not (runs := watcher.runs(rows, [first])):
        return None
    signs = signs | {"preview": odds}
    old, new = survey.runs[first].score, runs[first].score
    gain = Progress.of(runs, watcher.right).total - survey.first.total
    if not (new > old + 0.002 or gain > 0 or odds > LIKELY):
        if new <= CRASH < old or gain < -1:
            return None
        if _outcome(runs) != _outcome(survey.first.runs):
            signs |= {"no gain": 1, "no gain, worse": new < old - 0.05, "no gain, loss": gain < 0}
            return Effect(signs, _outcome(runs))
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
    was_foreseen = bool(signs.get("hit") or signs.get("whole number hit"))
    signs |= _value_signs(before, after, was_foreseen) | _answer_signs(survey, runs)
    return Effect(signs, _outcome(after.runs))


def _outcome(runs: dict[int, Run]) -> object:
    return tuple((run.score, run.last_row and run.values[run.last_row][0]) for run in runs.values())


def _value_signs(before: Progress, after: Progress, was_foreseen: bool) -> Signs:
    """Return the signs from right values gained and lost, on the edited row and on the others."""
    gains = [after.parts[row] - before.parts[row] for row in after.parts if row in before.parts]
    own = sum(rightness for row, rightness in after.whole.items() if row not in before.whole)
    own -= sum(rightness for row, rightness in before.whole.items() if row not in after.whole)
    return {
        "foreseen gain" if was_foreseen else "own value gained": max(own, 0),
        "own value lost": max(-own, 0),
        "other values gained": log1p(sum(gain for gain in gains if gain > 0)),
        "other values lost": log1p(-sum(gain for gain in gains if gain < 0)),
    }


def _answer_signs(survey: Survey, runs: dict[int, Run]) -> Signs:
    """Return the signs from how the scores of the answers have changed."""
    pairs = [(survey.runs[at].score, run.score) for at, run in runs.items()]
    wrong = [(survey.runs[at].score, runs[at].score) for at in survey.focus]
    spoils = any(new < old == 1 for old, new in pairs)
    # That an answer comes at all, or in the right form, is told apart from its being nearer.
    closer = sum(max(new, 0.3) - max(old, 0.3) for old, new in wrong) / len(wrong)
    return {
        "closer": max(closer, 0) ** 0.5,
        "further": max(-closer, 0) ** 0.5,
        "closer on each": all(new > old for old, new in wrong),
        "mends a crash": all(old <= CRASH < new for old, new in wrong),
        "mends a form": all(old <= WRONG_FORM < new for old, new in wrong),
        "spoils a form": any(new <= WRONG_FORM < old for old, new in pairs),
        "spoils": spoils,
        "right in focus": all(new == 1 for _, new in wrong) and not spoils,
        "all right": all(at in runs and runs[at].score == 1 for at in survey.goal),
    }
