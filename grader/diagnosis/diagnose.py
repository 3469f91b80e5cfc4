"""Try the kinds of diagnosis in order. A wrong one is worse than none, and none changes a score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from grader.diagnosis.general import errors, matching
from grader.diagnosis.general.accidents import explain
from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Evidence, Trial
from grader.diagnosis.general.replay import Replay, known_mistake, wrong_kind
from grader.diagnosis.numeric import patterns
from grader.diagnosis.numeric.symptoms import symptom
from grader.grading.answer_key import ExerciseKey
from grader.grading.marking import Marks
from grader.model.config import AssignmentConfig
from grader.protocol.messages import Cause, Failure
from grader.sandbox.session import Code

Kind = Literal["error", "mistake", "pattern", "located"]
# Each can be told without a word of what the code said on a hidden input.
_ACCIDENTS: tuple[Cause, ...] = (
    *("time", "total time", "crash", "exit", "disk", "size"),
    *("threads", "operations", "equals everything"),
)
_SYMPTOMS = ("not-finite", "overflow", "should-raise")


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    finding: Finding
    # The example that shows it best.
    trial: Trial | None = None


def diagnose(
    evidence: Evidence,
    code: Code,
    config: AssignmentConfig,
    locate: Callable[[], Finding | None],
) -> Verdict | None:
    """Explain the wrong answers among the examples."""
    broken = {
        trial: finding
        for trial in evidence.wrong
        if (finding := errors.error_in(trial, evidence, code, config))
    }
    merely_wrong = [trial for trial in evidence.wrong if trial not in broken]
    catalogue = evidence.key.mistakes
    known = matching.match(evidence, catalogue) or matching.match_pair(evidence, catalogue)
    # A mistake that also crashes on some input is one fault, not two.
    if known and merely_wrong and (known.complete or not broken):
        return Verdict("mistake", Finding(known.id, known.message), merely_wrong[0])

    # With a wrong formula, a NaN on some special input is a symptom, and would mislead.
    if not known and any(not trial.sample.feature for trial in merely_wrong):
        broken = {
            trial: finding
            for trial, finding in broken.items()
            if not (trial.sample.feature and finding.id in _SYMPTOMS)
        }
    sound = [trial for trial in evidence.trials if trial not in broken]
    if not broken:
        return _without_catalogue(evidence, config, locate)

    trial, finding = next(iter(broken.items()))
    if known:
        joint = "" if known.complete or not merely_wrong else "Apart from that: "
        finding = replace(finding, id=known.id, message=f"{finding.message} {joint}{known.message}")
    elif (also := patterns.relation(evidence, sound, config.show_expected)) and (
        also.id != finding.id
    ):
        finding = replace(finding, message=f"{finding.message} Apart from that: {also.message}")
    return Verdict("error", finding, trial)


def _without_catalogue(
    evidence: Evidence, config: AssignmentConfig, locate: Callable[[], Finding | None]
) -> Verdict | None:
    lookalike = matching.match(evidence, evidence.key.lookalikes)
    finding = (
        patterns.swapped_parts(evidence)
        or patterns.relation(evidence, evidence.trials, config.show_expected)
        or (lookalike and Finding(lookalike.id, lookalike.message))
        or patterns.exception_to_the_rule(evidence)
        or patterns.broken_rule(evidence)
        or locate()
        or patterns.wrong_parts(evidence)
        or symptom(evidence)
    )
    return Verdict("located" if finding.line else "pattern", finding) if finding else None


def beyond_the_examples(
    evidence: Evidence, marks: Marks, config: AssignmentConfig
) -> Verdict | None:
    """Every example is answered rightly, so only what the marks show can be said."""
    if marks.changes_arguments and marks.all_right:
        trial = next((trial for trial in evidence.trials if trial.reply.changed), None)
        names = dict(enumerate(evidence.names(trial))) if trial else {}
        name = names.get(min(trial.reply.changed)) if trial else None
        what = f"`{name}`" if name else "an argument"
        message = (
            f"Your answers are right, but your function changes {what} in place, so its"
            " caller's data is no longer what it was. Work on a copy."
        )
        return Verdict("error", Finding("changes-arguments", message), trial)
    who = errors.subject(evidence.exercise, config)
    for cause in _ACCIDENTS:
        if cause in marks.causes:
            id, what = explain(Failure(cause), config)
            return Verdict("error", Finding(id, f"On an input of the checks, {who.lower()} {what}"))
    if "raised" in marks.causes:
        message = f"{who} raises an exception on an input of the checks."
        return Verdict("error", Finding("exception", message))
    return None


def diagnose_replays(
    name: str, replays: list[Replay], key: ExerciseKey, code: Code, config: AssignmentConfig
) -> tuple[Verdict | None, Replay]:
    """Explain failed public checks that are more than plain calls, by the shortest of them."""
    failed = sorted(
        (each for each in replays if each.result.error), key=lambda it: len(it.case.lines)
    )
    if known := known_mistake(replays, key.behaviours):
        return Verdict("mistake", Finding(known.id, known.message)), failed[0]
    for each in failed:
        if each.failure and each.failure.cause != "not run":
            return Verdict("error", errors.failed(each.failure, name, code, config)), each
    if kind := wrong_kind(failed[0]):
        message = f"Your answer has the wrong form: {kind}."
        if kind.id in ("no-return", "should-raise"):
            message = f"On the last line of the example, {kind}."
        return Verdict("error", Finding(kind.id, message)), failed[0]
    return None, failed[0]
