"""Run an edited version, and see what the edit has done to the answers and the values on the way."""

from math import log1p
from typing import NamedTuple

from grader.protocol.messages import KNOWN_MISTAKE, ON_A_CURVE, RELATED
from grader.runner.repair.formula.signs import Signs, Survey
from grader.runner.repair.formula.watching import CRASH, Progress, Run, Watcher
from grader.runner.repair.rows import Row, Rows

_RIGHT = 0.75


class Effect(NamedTuple):
    signs: Signs
    # The same for versions that do alike.
    outcome: object


def effect_of(rows: Rows, survey: Survey, watcher: Watcher, *, is_likely: bool) -> Effect | None:
    """Most edits are only run on one example. None for those that do harm, or nothing."""
    first, *others = survey.focus
    if not (runs := watcher.runs(rows, [first])):
        return None
    old, new = survey.runs[first].score, runs[first].score
    gain = Progress.of(runs, watcher.right).total - survey.first.total
    if not (new > old + 0.002 or gain > 0 or is_likely):
        if new <= CRASH < old or gain < -1:
            return None
        if _outcome(runs) != _outcome({first: survey.runs[first]}):
            signs: Signs = {"no gain": 1, "no gain, worse": new < old - 0.05, "no gain, loss": gain < 0}
            return Effect(signs, _outcome(runs))
    runs |= watcher.runs(rows, others)
    if len(runs) < len(survey.focus):
        return None
    progress = Progress.of(runs, watcher.right)
    if _outcome(runs) == _outcome(survey.progress.runs) and progress.total <= survey.progress.total:
        return None
    # Only an edit that mends one example of the goal need be tried on all of them.
    for examples in ([*survey.passed, *survey.missed], survey.goal):
        rest = [at for at in examples if at not in runs]
        if len(more := watcher.runs(rows, rest)) < len(rest):
            return None
        runs = runs | more
        if any(runs[at].score < 1 for at in survey.missed):
            break
    signs = _of_values(survey.progress, progress) | _of_answers(survey, runs)
    return Effect(signs, _outcome(progress.runs))


def _outcome(runs: dict[int, Run]) -> object:
    return tuple((it.score, it.last_row and it.values[it.last_row][0]) for it in runs.values())


def _of_values(before: Progress, after: Progress) -> Signs:
    kept = [row for row in after.parts if row in before.parts]
    gains = [after.parts[row] - before.parts[row] for row in kept]

    def own(old: dict[Row, float], new: dict[Row, float]) -> float:
        return sum(new[it] for it in new if it not in old) - sum(old[it] for it in old if it not in new)

    return {
        "own value gained": max(own(before.whole, after.whole), 0),
        "own value lost": max(-own(before.whole, after.whole), 0),
        "own parts": max(-2, min(own(before.parts, after.parts), 2)),
        "other values gained": log1p(sum(it for it in gains if it > 0)),
        "other values lost": log1p(-sum(it for it in gains if it < 0)),
        "other rows right": log1p(sum(after.whole[it] > _RIGHT >= before.whole[it] for it in kept)),
        "other rows spoilt": log1p(sum(before.whole[it] > _RIGHT >= after.whole[it] for it in kept)),
    }


def _of_answers(survey: Survey, runs: dict[int, Run]) -> Signs:
    pairs = [(survey.runs[at].score, run.score) for at, run in runs.items()]
    wrong = [(survey.runs[at].score, runs[at].score) for at in survey.focus]
    # That an answer comes at all, or in the right shape, is told apart from its being nearer.
    closer = sum(max(new, 0.3) - max(old, 0.3) for old, new in wrong) / len(wrong)
    return {
        "closer": max(closer, 0) ** 0.5,
        "further": max(-closer, 0) ** 0.5,
        "closer on each": all(new > old for old, new in wrong),
        "known mistake": sum(new == KNOWN_MISTAKE != old for old, new in wrong) == len(wrong),
        "related": any(old < new in (ON_A_CURVE, RELATED) for old, new in wrong),
        "unrelated": any(ON_A_CURVE > new < old >= ON_A_CURVE for old, new in wrong),
        "mends a crash": all(old <= CRASH < new for old, new in wrong),
        "mends a form": all(old < 0.3 <= new for old, new in wrong),
        "spoils a form": any(new < 0.3 <= old for old, new in pairs),
        "spoils": any(new < old == 1 for old, new in pairs),
        "right in focus": all(new == 1 for _, new in wrong) and all(new >= old for old, new in pairs if old == 1),
        "all right": all(at in runs and runs[at].score == 1 for at in survey.goal),
    }
