"""Rules for code that is right on some kinds of input, and wrong on others."""

from collections.abc import Callable, Iterator
from typing import Any

from grader.diagnosis.examples import with_irregular_inputs
from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.literal import literal
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import Mismatch
from grader.protocol.optional_numpy import np
from grader.repair.answer_traits import is_choice

_MAX_FEATURES = 3
_MIN_RIGHT_EXAMPLES = 3


def right_for_one_size(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report a function that is right only when a size from its docstring has one value."""

    def sizes(trial: SampleTrial) -> dict[str, Any]:
        return trial.sample.sizes

    if not (only := _shared_by_right_examples(evidence, sizes)):
        return
    if only != _shared_by_right_examples(with_irregular_inputs(failed, evidence), sizes):
        return
    name, size = only
    others = [trial for trial in evidence.wrong if sizes(trial).get(name) != size]
    # An answer that is chosen from a few values is often right by luck. So the size is the cause
    # only if no example of that size is wrong, and no answer has more values than that.
    if any(
        is_choice(trial.expected, trial.args)
        and (trial not in others or len(np.unique(trial.shaped)) > size)
        for trial in evidence.wrong
    ):
        return
    message = (
        f"Your function is right only when {name} is {size}, where {name} is as in the docstring."
        f" In the example, {name} is {sizes(others[0]).get(name)}. Look for a step that takes"
        f" {name} = {size} for granted, and work it out from the arguments instead."
    )
    yield Finding("pattern", "one-size-only", message)


def wrong_on_special_inputs(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report code that is wrong only on special examples, or right only for one argument."""

    def arguments(trial: SampleTrial) -> dict[str, Any]:
        return dict(zip(evidence.names(trial), trial.args, strict=False))

    if not evidence.right:
        return
    features = sorted({trial.sample.feature for trial in evidence.wrong})
    # A feature that some right example shares may only happen to come with the real cause.
    is_exact = not any(trial.sample.feature in features for trial in evidence.right)
    is_special = "" not in features and len(features) <= (_MAX_FEATURES if is_exact else 2)
    only = not (is_special and is_exact) and _shared_by_right_examples(evidence, arguments)
    if only and type(evidence.wrong[0].objection) is not Mismatch:  # a judge would say more
        name, value = only
        message = (
            f"On the examples, your code is right only when `{name}` is {value}. Check each place"
            f" where you use `{name}`, or should."
        )
        yield Finding("pattern", "right-except", message)
        return
    # A discrete answer is often right by luck, so the examples that it fails share nothing.
    answers = [trial.expected for trial in evidence.wrong if isinstance(trial.expected, np.ndarray)]
    is_discrete = bool(answers) and all(answer.dtype.kind in "biuU" for answer in answers)
    passes_plainest_check = all(check.passed == check.cases for check in failed.result.checks[:1])
    if is_special and (not is_discrete or (is_exact and passes_plainest_check)):
        message = (
            f"Your code is right on the ordinary examples, and goes wrong on those with"
            f" {' or '.join(features)}. Follow the example below through your code, and find the"
            " step that does not allow for that."
        )
        yield Finding("pattern", "right-except", message, tells="symptom")


def _shared_by_right_examples(
    evidence: Evidence, quantities: Callable[[SampleTrial], dict[str, Any]]
) -> tuple[str, float] | None:
    """Return a (name, number) that every right example has, and no ordinary wrong one."""

    def numbers(trial: SampleTrial) -> set[tuple[str, float]]:
        return {pair for pair in quantities(trial).items() if isinstance(pair[1], int | float)}

    right = [trial for trial in evidence.right if trial.actual is not NOTHING]
    # Examples with one answer are often one example, written in different ways.
    if len(right) < _MIN_RIGHT_EXAMPLES or len({literal(trial.expected) for trial in right}) < 2:
        return None
    harmless = {"", *(trial.sample.feature for trial in right)}
    telling = [trial for trial in evidence.wrong if trial.sample.feature in harmless]
    shared = set.intersection(*map(numbers, right)).difference(*map(numbers, telling))
    return min(shared) if shared and telling else None
