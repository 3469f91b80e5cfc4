"""The second kind of diagnosis: the function behaves as a recorded wrong one, or as two at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from grader.diagnosis.general.evidence import Evidence, Trial, is_finite
from grader.grading.answer_key import Recording
from grader.grading.comparison.replies import NOTHING, value_of
from grader.protocol.messages import Reply

# Two slips in one formula usually touch different terms or different factors, so their effects
# add or multiply. That can be tested on recorded answers, with no code to combine.
_COMBINATIONS: tuple[Callable[..., Any], ...] = (
    lambda first, second, right: first + second - right,
    lambda first, second, right: first * second / right,
)
_TELLING_FOR_A_PAIR = 3


@dataclass(frozen=True)
class Match:
    id: str
    message: str
    # It accounts for every example, crashes included.
    complete: bool
    # The wrong examples on which the function does something else.
    unexplained: frozenset[Trial] = frozenset()


def match(evidence: Evidence, recordings: Sequence[Recording]) -> Match | None:
    """Try all the examples, then leave out those that some second fault may have touched.

    That is one special kind at most: two formulas may agree on all the ordinary examples.
    """
    answered = [trial for trial in evidence.trials if trial.actual is not NOTHING]
    sound = [
        trial
        for trial in answered
        if not trial.sample.feature or (trial.shaped is not NOTHING and is_finite(trial.shaped))
    ]
    kinds = sorted({_kind(trial) for trial in sound} - {""})
    all_but_one = ([trial for trial in sound if _kind(trial) != kind] for kind in kinds)

    @cache
    def agrees(number: int, trial: Trial) -> bool:
        reply = recordings[number].replies[trial.number]
        return _agrees(evidence, trial, value_of(reply)) and _fails_alike(trial, reply)

    for trials in (evidence.trials, answered, sound, *all_but_one):
        complete = trials is evidence.trials
        fitting = [
            recording
            for number, recording in enumerate(recordings)
            if _explains(recording, trials, partial(agrees, number), needed=1 if complete else 2)
        ]
        # Several that fit on every example behave alike. Several that fit on some are a guess.
        if fitting and (complete or len(fitting) == 1):
            number = recordings.index(fitting[0])
            answered_by_it = (t for t in evidence.wrong if not fitting[0].replies[t.number].failure)
            others = frozenset(trial for trial in answered_by_it if not agrees(number, trial))
            return Match(fitting[0].id, fitting[0].message, complete, others)
    return None


def _fails_alike(trial: Trial, recorded: Reply) -> bool:
    """One NaN looks like another, so NumPy's warnings must not tell of different causes."""
    ours, theirs = (
        {
            text.partition(" encountered")[0]
            for *_, text in each.output.warnings
            if "encountered" in text
        }
        for each in (trial.reply, recorded)
    )
    return not (ours and theirs) or ours >= theirs or is_finite(trial.actual)


def _kind(trial: Trial) -> str:
    """One fault trips over every sort of unusual label."""
    return "labels" if "label" in trial.sample.feature else trial.sample.feature


def _explains(
    recording: Recording, trials: list[Trial], agrees: Callable[[Trial], bool], needed: int
) -> bool:
    # Where only the recorded function crashes, another wording of its mistake need not.
    compared = [t for t in trials if not recording.replies[t.number].failure or t.actual is NOTHING]
    telling = [trial for trial in compared if trial.objection and trial.actual is not NOTHING]
    return len(compared) >= 2 and len(telling) >= needed and all(map(agrees, telling + compared))


def _agrees(evidence: Evidence, trial: Trial, value: Any) -> bool:
    if trial.actual is NOTHING or value is NOTHING:
        return trial.actual is value
    if trial.sample.expected.failure:  # where it should raise, one array is as wrong as another
        return type(trial.actual) is type(value)
    call = trial.sample.call
    # A rule that judges by properties would call any right answer like any other.
    if not trial.objection and not evidence.answer_rules.alike(call, value, trial.expected):
        return False
    return evidence.answer_rules.alike(call, trial.actual, value)


def match_pair(evidence: Evidence, recordings: Sequence[Recording]) -> list[Match]:
    trials = [trial for trial in evidence.trials if trial.shaped is not NOTHING]
    if sum(bool(trial.objection) for trial in trials) < _TELLING_FOR_A_PAIR:
        return []
    trials.sort(key=lambda trial: not trial.objection)
    answers = [(each, [value_of(reply) for reply in each.replies]) for each in recordings]
    fitting = [
        (first, second)
        for (first, ones), (second, others) in combinations(answers, 2)
        if any(_fits(evidence, trials, combine, ones, others) for combine in _COMBINATIONS)
    ]
    return [Match(each.id, each.message, False) for each in fitting[0]] if len(fitting) == 1 else []


def _fits(
    evidence: Evidence,
    trials: list[Trial],
    combine: Callable[..., Any],
    ones: list[Any],
    others: list[Any],
) -> bool:
    telling = 0
    for trial in trials:
        try:
            given = (ones[trial.number], others[trial.number], trial.expected)
            arrays = [np.asarray(value, dtype=float) for value in given]
        except (TypeError, ValueError):
            continue
        if len({array.shape for array in arrays}) > 1:
            return False
        with np.errstate(all="ignore"):
            both = combine(*arrays)
        if not np.isfinite(both).all():
            continue
        if not evidence.answer_rules.alike(trial.sample.call, trial.actual, both):
            return False
        telling += bool(trial.objection)
    return telling >= _TELLING_FOR_A_PAIR
