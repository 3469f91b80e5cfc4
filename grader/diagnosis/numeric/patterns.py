"""Findings of the kind `pattern`: with no catalogue, the wrong answers have something in common."""

from collections.abc import Iterator, Set
from itertools import combinations
from typing import Any

import numpy as np

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.numeric.pairs import AnswerPair, near, pairs_by_part
from grader.diagnosis.numeric.relations import Claim, factor_on, families
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import Mismatch
from grader.protocol.contents import is_pandas
from grader.repair.answer_traits import is_choice

# How a relation begins that holds for only some of the examples, or for one part of the answer.
_SIMPLER, _IN_PART = "On the simpler examples", "In your answer"


def is_partial(finding: Finding) -> bool:
    """Tell whether a relation leaves room for another fault. Most account for every digit."""
    is_of_some = finding.message.startswith((_SIMPLER, _IN_PART)) and finding.id != "swapped-parts"
    return is_of_some or finding.id in ("constant", "wrong-axis")


def relation(evidence: Evidence, show_numbers: bool, *, fitted: bool) -> Finding | None:
    """Report a relation between the answers and the right ones, such as a constant factor.

    Of a compound answer, it takes the first part that is wrong. A `fitted` relation has a constant
    of its own on each example, so it says less.
    """
    by_part = pairs_by_part(evidence, evidence.trials)
    pairs = next((pairs for pairs in by_part.values() if any(pair.wrong for pair in pairs)), [])
    ordinary = [pair for pair in pairs if not pair.trial.sample.feature]
    part = pairs[0].part if pairs else ""
    with np.errstate(all="ignore"):
        if claim := _claim_true_of_all(pairs, show_numbers, fitted):
            subject = f"{_IN_PART}, {part}" if part else "Your answer"
        # A number that fits only some of the examples may be their accident.
        elif len(ordinary) < len(pairs) and (claim := _claim_true_of_all(ordinary, False, fitted)):
            subject = f"{_SIMPLER}, {part or 'your answer'}"
        if not claim:
            return None
        first = next(pair for pair in pairs if pair.wrong)
        value = factor_on(first) if fitted and show_numbers and claim[0] == "factor" else ""
    return Finding("pattern", claim[0], f"{subject} {claim[1]}{value}")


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


def swapped_parts(evidence: Evidence) -> Finding | None:
    """Report two parts of a compound answer that have changed places."""
    by_part = pairs_by_part(evidence, evidence.wrong)
    for (first, first_pairs), (second, second_pairs) in combinations(by_part.items(), 2):
        if len(first_pairs) == len(second_pairs) >= 2 and any(pair.wrong for pair in first_pairs):
            both = zip(first_pairs, second_pairs, strict=True)
            if all(a.is_right(b.actual) and b.is_right(a.actual) for a, b in both):
                message = f"{_IN_PART}, {first} and {second} have changed places."
                return Finding("pattern", "swapped-parts", message)
    return None


def wrong_on_special_inputs(evidence: Evidence, passes_plainest_check: bool) -> Finding | None:
    """Report a function that is wrong only on one special kind of example."""
    wrong = set(evidence.wrong)
    if len(wrong) == len(evidence.trials):
        return None
    features = sorted({trial.sample.feature for trial in wrong})
    unbalanced = {trial for trial in evidence.trials if _is_unbalanced(trial)}
    # A discrete answer is often right by luck, so the examples that it fails share nothing.
    answers = [trial.expected for trial in wrong if isinstance(trial.expected, np.ndarray)]
    is_discrete = bool(answers) and all(
        np.asarray(answer).dtype.kind in "biuU" for answer in answers
    )
    if len(features) > 1 and wrong == unbalanced and not is_discrete:
        features = ["unbalanced classes"]
    elif len(features) > 1 and all("label" in feature for feature in features):
        features = ["labels that do not count from 0"]
    is_special = "" not in features and len(features) <= 2
    # A feature that some right example shares may only happen to come with the real cause.
    is_exact = not any(
        trial.sample.feature in features for trial in evidence.trials if trial not in wrong
    )
    only = next(_only_values(evidence), None)
    if only and not (is_special and is_exact) and not broken_rule(evidence):
        return Finding(
            "pattern", "right-except", f"On the examples, your function is right only when {only}."
        )
    if not is_special or (is_discrete and not (is_exact and passes_plainest_check)):
        return None
    message = f"Your function is right on the other examples, but not with {' or '.join(features)}"
    return Finding("pattern", "right-except", f"{message}.")


def two_classes_only(evidence: Evidence) -> Finding | None:
    """Report a function that is right with two classes, and never with more."""
    more = [trial for trial in evidence.trials if _classes(trial) > 2]
    two = [
        trial
        for trial in evidence.trials
        if _classes(trial) == 2 and "label" not in trial.sample.feature
    ]
    right = [trial for trial in two if not trial.objection]
    plainest = [trial for trial in two if not trial.sample.feature] or two
    if not more or not all(trial.objection for trial in more) or not right:
        return None
    # With few labels to choose from, any fault can hide. One that gives a third is of another kind.
    if any(
        is_choice(trial.expected, trial.args) and len(np.unique(trial.shaped)) > 2 for trial in more
    ):
        return None
    # If it fails on unbalanced classes, whatever their number, that may be the whole cause.
    unbalanced = [trial for trial in two if _is_unbalanced(trial)]
    is_confounded = all(map(_is_unbalanced, more)) and not set(unbalanced) & set(right)
    if any(trial.objection for trial in plainest) or (unbalanced and is_confounded):
        return None
    message = (
        "Your function is right for two classes only: on the examples, only when K is 2. Take the"
        " classes, and their number, from the arguments."
    )
    return Finding("pattern", "two-classes-only", message)


def _classes(trial: SampleTrial) -> int:
    count = trial.sample.sizes.get("K")
    return count if isinstance(count, int) else 0


def special_cases(others: Set[SampleTrial]) -> Finding | None:
    """Report what is special about the examples that a known mistake does not explain."""
    features = sorted({trial.sample.feature for trial in others})
    if not features or "" in features:
        return None
    return Finding(
        "pattern",
        "right-except",
        f"Apart from that, something else goes wrong with {' or '.join(features)}.",
    )


def _is_unbalanced(trial: SampleTrial) -> bool:
    return any(
        isinstance(size, list) and len(set(size)) > 1 for size in trial.sample.sizes.values()
    )


def _only_values(evidence: Evidence) -> Iterator[str]:
    """Yield each size or number that sets the right examples apart, as in "K is 2"."""

    def quantities(trial: SampleTrial) -> set[str]:
        names = (f"`{name}`" for name in evidence.names(trial))
        # Examples of one length are often one example, relabelled.
        sizes = {name: size for name, size in trial.sample.sizes.items() if name[0] != "n"}
        named = sizes | dict(zip(names, trial.args, strict=False))
        return {
            f"{name} is {value}" for name, value in named.items() if isinstance(value, int | float)
        }

    right = [
        quantities(trial)
        for trial in evidence.trials
        if not trial.objection and trial.actual is not NOTHING
    ]
    if len(right) >= 3:
        yield from sorted(set.intersection(*right).difference(*map(quantities, evidence.wrong)))


def broken_rule(evidence: Evidence) -> Finding | None:
    """Report what the exercise's own judge says is wrong, in its author's words."""
    objection = evidence.wrong[0].objection
    if type(objection) is not Mismatch:
        return None
    return Finding("pattern", "broken-rule", f"On the example: {str(objection).rstrip('.')}.")


def wrong_parts(evidence: Evidence) -> Finding | None:
    """Name the wrong parts of a compound answer, if its other parts are always right."""
    if any(trial.shaped is NOTHING for trial in evidence.wrong):
        return None
    wrong: dict[str, bool] = {}
    for pairs in pairs_by_part(evidence, evidence.wrong).values():
        for pair in pairs:
            for name, actual, expected in _pieces(pair):
                wrong[name] = wrong.get(name, False) or not near(actual, expected)
    names = [name for name, is_wrong in wrong.items() if is_wrong]
    if not 0 < len(names) < min(len(wrong), 3):
        return None
    return Finding("pattern", "wrong-part", f"Your answer is right but for {' and '.join(names)}.")


def _pieces(pair: AnswerPair) -> list[tuple[str, Any, Any]]:
    """Split a Series into its entries if every example has the same labels; leave all else."""
    answers = [trial.expected for trial in pair.evidence.trials]
    is_series = all(is_pandas(answer, "Series") for answer in answers)
    if not (is_series and len({tuple(answer.index) for answer in answers}) == 1):
        return [(pair.part, pair.actual, pair.expected)]
    names = (f"entry `{label}`" for label in answers[0].index)
    return list(zip(names, pair.actual, pair.expected, strict=True))
