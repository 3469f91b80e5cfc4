"""Findings of the kind `pattern`: with no catalogue, the wrong answers have something in common."""

from collections.abc import Iterator
from itertools import combinations

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.numeric.pairs import AnswerPair, pairs_by_part, sentence
from grader.diagnosis.numeric.relations import Claim, factor_on, families
from grader.diagnosis.state import FailedExercise
from grader.diagnosis.values.differences import WRONG_VALUES, describe_difference
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import Mismatch
from grader.protocol.contents import is_table
from grader.protocol.messages import clip
from grader.protocol.optional_numpy import np


def exact_relation(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report one relation between all the answers and the right ones, such as a fixed factor."""
    if claim := _relation(evidence, failed.session.config.show_expected, fitted=False):
        yield Finding("pattern", *claim, tells="symptom" if claim[0] == "constant" else "cause")


def fitted_relation(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report a relation that has a constant of its own on each example, and so says less."""
    if claim := _relation(evidence, failed.session.config.show_expected, fitted=True):
        yield Finding("pattern", *claim, tells="cause" if claim[0] == "order" else "symptom")


def _relation(evidence: Evidence, show_numbers: bool, *, fitted: bool) -> Claim | None:
    """Return a relation's id and message. Of a compound answer, it takes the first wrong part."""
    by_part = pairs_by_part(evidence, evidence.trials)
    pairs = next((pairs for pairs in by_part.values() if any(pair.wrong for pair in pairs)), [])
    ordinary = [pair for pair in pairs if not pair.trial.sample.feature]
    with np.errstate(all="ignore"):
        if claim := _claim_true_of_all(pairs, show_numbers, fitted):
            subject = sentence(pairs[0].subject)
        # A number that fits only some of the examples may be their accident.
        elif len(ordinary) < len(pairs) and (claim := _claim_true_of_all(ordinary, False, fitted)):
            subject = f"On the simpler examples, {pairs[0].subject}"
        if not claim:
            return None
        first = next(pair for pair in pairs if pair.wrong)
        value = factor_on(first) if fitted and show_numbers and claim[0] == "factor" else ""
    return claim[0], f"{subject} {claim[1]}{value}"


def _claim_true_of_all(pairs: list[AnswerPair], show_numbers: bool, fitted: bool) -> Claim | None:
    wrong = [pair for pair in pairs if pair.wrong]
    if len(wrong) < 2:
        return None
    for family in families(pairs, show_numbers, fitted):
        claims = list(family(wrong[0], wrong))
        for pair in pairs:
            if claims and pair is not wrong[0] and pair.expected.size:
                true_here = set(family(pair, wrong))
                claims = [claim for claim in claims if claim in true_here]
        if claims:
            return claims[0]
    return None


def swapped_parts(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report two parts of a compound answer that have changed places."""
    for first, second in combinations(pairs_by_part(evidence, evidence.wrong).values(), 2):
        if len(first) == len(second) >= 2 and any(pair.wrong for pair in first):
            both = zip(first, second, strict=True)
            if all(
                a.trial is b.trial and a.is_right(b.actual) and b.is_right(a.actual)
                for a, b in both
            ):
                message = f"{first[0].part} and {second[0].subject} have changed places. Swap them."
                yield Finding("pattern", "swapped-parts", sentence(message), tells="cause")
                return


def difference_in_table(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report how a table differs from the right one in the terms of its data, on every example."""
    if not all(
        is_table(trial.expected) and trial.actual is not NOTHING for trial in evidence.wrong
    ):
        return
    seen = "".join(failed.session.code.sources.values())
    first, *others = (
        describe_difference(trial.actual, trial.expected, seen) for trial in evidence.wrong[:3]
    )
    if (
        first
        and first.id != WRONG_VALUES
        and all(other and other.id == first.id for other in others)
    ):
        yield Finding("pattern", first.id, f"On the example, your answer {first.text}")


def other_order(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report lists that have the right items in the wrong order, on every wrong example."""
    lists = [
        trial for trial in evidence.wrong if type(trial.actual) is type(trial.expected) is list
    ]
    found = (describe_difference(trial.actual, trial.expected) for trial in lists)
    if lists == evidence.wrong and all(it and it.id in ("wrong-order", "reversed") for it in found):
        message = (
            "On the example, your answer has the right items, but in the wrong order. Find the step"
            " that decides their order: a sort, a removal, or a `set`, which keeps no order."
        )
        yield Finding("pattern", "order", message, tells="symptom")


def broken_rule(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report what the exercise's own judge or check says is wrong, in its author's words."""
    first = evidence.wrong[0]
    # A check's words may quote the expected answer.
    may_be_shown = failed.session.config.show_expected or not first.replay
    if type(first.objection) is Mismatch and may_be_shown:
        words = clip(str(first.objection)).rstrip(".")
        yield Finding("pattern", "broken-rule", f"On the example: {words}.")
