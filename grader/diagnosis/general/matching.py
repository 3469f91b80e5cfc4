"""Findings of the kind `mistake`: the code gives the answers of a known mistake, or of two.

A mistake is a wrong function in the course's `reference/mistakes/`, and its docstring is the
message. diagnosis/recording.py has recorded its answer to each example, as a Recording.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from typing import Any

from grader.diagnosis.examples import with_irregular_inputs
from grader.diagnosis.finding import Finding, costliest_first
from grader.diagnosis.general.errors import errors_on_examples
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.general.replay import objections
from grader.diagnosis.state import FailedExercise
from grader.grading.answer_key import Recording
from grader.grading.comparison.replies import NOTHING, value_of
from grader.grading.comparison.values import Mismatch
from grader.protocol.messages import Reply
from grader.protocol.optional_numpy import np
from grader.repair.answer_traits import is_choice, is_finite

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


def known_mistake(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report the catalogued mistake that the code behaves as, and any example where it does not."""
    if not (known := _confirmed_match(failed, evidence)):
        return
    finding = Finding("mistake", known.id, known.message, tells="cause")
    if known.complete and (evidence.wrong_values or evidence.has_steps):
        yield finding.accounting_for(dict.fromkeys([*evidence.wrong_values, *evidence.wrong]))
    elif known.complete:
        # A mistake that gives only errors is still one fault, so it gets one finding.
        error = costliest_first(errors_on_examples(failed, evidence))[0]
        both = replace(
            error, kind="mistake", id=known.id, message=f"{error.message} {known.message}"
        )
        yield both.accounting_for(dict.fromkeys([*error.trials, *evidence.wrong]))
    elif evidence.wrong_values:
        others = [trial for trial in evidence.wrong_values if trial in known.unexplained]
        features = sorted({trial.sample.feature for trial in others})
        yield finding.accounting_for(
            trial for trial in evidence.wrong_values if trial not in others
        )
        if features and "" not in features:
            kinds = " or ".join(features)
            message = f"There is a second fault, which shows on the examples with {kinds}."
            yield Finding("pattern", "right-except", message).accounting_for(others)


def two_known_mistakes(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report the two catalogued mistakes whose effects together give the answers."""
    for mistake in _match_pair(evidence, evidence.key.mistakes):
        finding = Finding("mistake", mistake.id, mistake.message, tells="cause")
        yield finding.accounting_for(evidence.wrong_values)


def lookalike(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report code that answers another exercise, or takes two arguments for each other."""
    # Yes and no agree too easily by chance.
    is_yes_or_no = all(isinstance(trial.expected, bool) for trial in evidence.trials)
    if not is_yes_or_no and (found := match(evidence, evidence.key.lookalikes)):
        yield Finding("pattern", found.id, found.message, tells="cause")


def _confirmed_match(failed: FailedExercise, evidence: Evidence) -> Match | None:
    if evidence.has_steps:
        return _match_steps(evidence)
    known = match(evidence, evidence.key.mistakes)
    # An answer chosen from a few values can match by chance, so confirm it on more inputs.
    if known and all(is_choice(trial.expected, trial.args) for trial in evidence.wrong):
        more = with_irregular_inputs(failed, evidence)
        return match(more, more.key.mistakes)
    return known


def _match_steps(evidence: Evidence) -> Match | None:
    """Return the one mistake that fails just these cases in just this way.

    Some answer must be wrong, since exceptions alone look too much alike.
    """
    results = {trial.replay.case: trial.replay.result for trial in evidence.trials if trial.replay}
    seen = objections(results)
    fitting = [behaviour for behaviour in evidence.key.behaviours if behaviour.objections == seen]
    is_telling = any(isinstance(result.error, Mismatch) for result in results.values())
    if not (is_telling and len(fitting) == 1):
        return None
    return Match(fitting[0].id, fitting[0].message, complete=True)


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
    kinds = sorted({trial.sample.feature for trial in well_formed} - {""})
    all_but_one = (
        [trial for trial in well_formed if trial.sample.feature != kind] for kind in kinds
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


def _match_pair(evidence: Evidence, recordings: Sequence[Recording]) -> list[Recording]:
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
    return list(fitting[0]) if len(fitting) == 1 else []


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
