"""Findings of the kind `mistake`: the code gives the answers of a known mistake, or of two.

A mistake is a wrong function in the course's `reference/mistakes/`, and its docstring is the
message. diagnosis/recording.py has recorded its answer to each example, as a Recording.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.grading.answer_key import Recording
from grader.grading.comparison.replies import NOTHING, value_of
from grader.protocol.messages import Reply
from grader.repair.answer_traits import is_finite

# Two slips in one formula usually touch different terms or different factors, so their effects
# add or multiply. That can be tested on recorded answers, with no code to combine.
_COMBINATIONS: tuple[Callable[..., Any], ...] = (
    lambda first, second, right: first + second - right,
    lambda first, second, right: first * second / right,
)
_MIN_WRONG_ANSWERS_FOR_A_PAIR = 3


@dataclass(frozen=True)
class Match:
    """A recorded wrong function that the student's function behaves like."""

    id: str
    message: str
    # It accounts for every example, crashes included.
    complete: bool
    # The wrong examples on which the function does something else.
    unexplained: frozenset[SampleTrial] = frozenset()

    def finding(self, trials: list[SampleTrial]) -> Finding:
        """Return the finding that names this mistake as the cause of these wrong examples."""
        return Finding("mistake", self.id, self.message).accounting_for(trials)


def match(evidence: Evidence, recordings: Sequence[Recording]) -> Match | None:
    """Return the recording that gives the student's answers, if there is one.

    It tries all the examples first. Then it leaves out those that a second fault may have touched:
    those without an answer, those with a malformed one, and lastly those with one special feature.
    It never leaves out two features, since different formulas may agree on all the ordinary
    examples.
    """
    answered = [trial for trial in evidence.trials if trial.actual is not NOTHING]
    well_formed = [
        trial
        for trial in answered
        if not trial.sample.feature or (trial.shaped is not NOTHING and is_finite(trial.shaped))
    ]
    kinds = sorted({_feature_group(trial) for trial in well_formed} - {""})
    all_but_one = (
        [trial for trial in well_formed if _feature_group(trial) != kind] for kind in kinds
    )

    @cache
    def agrees(number: int, trial: SampleTrial) -> bool:
        reply = recordings[number].replies[trial.number]
        return _is_same_answer(evidence, trial, value_of(reply)) and _fails_alike(trial, reply)

    for trials in (evidence.trials, answered, well_formed, *all_but_one):
        complete = trials is evidence.trials
        fitting = [
            recording
            for number, recording in enumerate(recordings)
            if _explains(recording, trials, partial(agrees, number), needed=1 if complete else 2)
        ]
        # Several that fit on every example behave alike. Several that fit on some are a guess.
        if fitting and (complete or len(fitting) == 1):
            number = recordings.index(fitting[0])
            answered_by_it = (
                trial for trial in evidence.wrong if not fitting[0].replies[trial.number].failure
            )
            others = frozenset(trial for trial in answered_by_it if not agrees(number, trial))
            return Match(fitting[0].id, fitting[0].message, complete, others)
    return None


def _fails_alike(trial: SampleTrial, recorded: Reply) -> bool:
    """Tell whether two NaNs may have the same cause, as far as NumPy's warnings show."""
    actual, known = (
        {
            text.partition(" encountered")[0]
            for *_, text in reply.output.warnings
            if "encountered" in text
        }
        for reply in (trial.reply, recorded)
    )
    return not (actual and known) or actual >= known or is_finite(trial.actual)


def _feature_group(trial: SampleTrial) -> str:
    """Return what is special about an example. One fault trips on all unusual labels."""
    return "labels" if "label" in trial.sample.feature else trial.sample.feature


def _explains(
    recording: Recording,
    trials: list[SampleTrial],
    agrees: Callable[[SampleTrial], bool],
    needed: int,
) -> bool:
    """Tell whether a recording agrees on these examples, with at least `needed` wrong ones."""
    # Skip examples on which only the recorded function crashes: the student may have written the
    # same mistake in a way that does not.
    compared = [
        trial
        for trial in trials
        if not recording.replies[trial.number].failure or trial.actual is NOTHING
    ]
    wrongly_answered = [
        trial for trial in compared if trial.objection and trial.actual is not NOTHING
    ]
    return (
        len(compared) >= 2
        and len(wrongly_answered) >= needed
        and all(map(agrees, wrongly_answered + compared))
    )


def _is_same_answer(evidence: Evidence, trial: SampleTrial, value: Any) -> bool:
    """Tell whether the student's answer to an example is this recorded value."""
    if trial.actual is NOTHING or value is NOTHING:
        return trial.actual is value
    if trial.sample.expected.failure:  # where it should raise, one array is as wrong as another
        return type(trial.actual) is type(value)
    call = trial.sample.call
    # A judge that tests properties finds all right answers alike, so a right answer matches only
    # if the recorded one is right too.
    if not trial.objection and not evidence.answer_rules.alike(call, value, trial.expected):
        return False
    return evidence.answer_rules.alike(call, trial.actual, value)


def match_pair(evidence: Evidence, recordings: Sequence[Recording]) -> list[Match]:
    """Return the only two mistakes whose combined effects give the answers, or else []."""
    trials = [trial for trial in evidence.trials if trial.shaped is not NOTHING]
    if sum(bool(trial.objection) for trial in trials) < _MIN_WRONG_ANSWERS_FOR_A_PAIR:
        return []
    trials.sort(key=lambda trial: not trial.objection)
    answers = [
        (recording, [value_of(reply) for reply in recording.replies]) for recording in recordings
    ]
    fitting = [
        (first, second)
        for (first, first_answers), (second, second_answers) in combinations(answers, 2)
        if any(
            _pair_fits(evidence, trials, combine, first_answers, second_answers)
            for combine in _COMBINATIONS
        )
    ]
    return (
        [Match(recording.id, recording.message, complete=False) for recording in fitting[0]]
        if len(fitting) == 1
        else []
    )


def _pair_fits(
    evidence: Evidence,
    trials: list[SampleTrial],
    combine: Callable[..., Any],
    first_answers: list[Any],
    second_answers: list[Any],
) -> bool:
    """Tell whether two mistakes' answers, combined in this way, give the student's."""
    wrong_answers = 0
    for trial in trials:
        try:
            given = (first_answers[trial.number], second_answers[trial.number], trial.expected)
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
        wrong_answers += bool(trial.objection)
    return wrong_answers >= _MIN_WRONG_ANSWERS_FOR_A_PAIR
