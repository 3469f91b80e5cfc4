"""Say how an answer's type or shape is wrong, and what to try."""

from grader.diagnosis.general.evidence import SampleTrial
from grader.diagnosis.numeric.pairs import sentence
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import is_numeric
from grader.protocol.optional_numpy import np


def wrong_form(trial: SampleTrial) -> str:
    """Return the message for an answer that cannot be compared with the expected one."""
    actual, expected, subject = trial.actual, trial.expected, sentence(trial.subject)
    problem = str(trial.objection)
    if isinstance(actual, list | tuple) and isinstance(expected, int | float | str):
        return f"{subject} is a {type(actual).__name__}, where a single value is asked for."
    if isinstance(actual, str) and isinstance(expected, int | float):
        return f"On the example, {trial.subject} is text, where a number is asked for."
    if isinstance(actual, list | tuple) and type(expected) is list and len(actual) != len(expected):
        more = "extra" if len(actual) > len(expected) else "missing"
        return (
            f"On the example, the length of {trial.subject} is {len(actual)}, not {len(expected)}."
            f" See below which items are {more}, and check the loop or test that picks them."
        )
    if advice := _advice_on_shape(actual, expected):
        given, wanted = np.shape(actual), np.shape(expected)
        has = f"has shape {given}" if given else "is a single number"
        should = f"have shape {wanted}" if wanted else "be a single number"
        return f"On the example, {trial.subject} {has}, but should {should}. {advice}"
    if type(expected) is list:
        problem = problem.replace("an array", "a list")
    return f"{subject} has the wrong form: {problem}. Check what you are asked to return."


def _advice_on_shape(actual: object, expected: object) -> str:
    """Say what to try where two arrays or numbers differ in shape, or else return ""."""
    values = actual, expected
    if not all(
        value is not NOTHING and isinstance(value, np.ndarray | int | float) for value in values
    ) or not any(isinstance(value, np.ndarray) for value in values):
        return ""
    given, wanted = (np.asarray(value) for value in values)
    if given.shape == wanted.shape or not is_numeric(wanted):
        return ""
    if given.ndim == 2 and given.shape == wanted.shape[::-1]:
        return "It is transposed: its rows should be its columns. `.T` swaps them."
    if given.squeeze().shape == wanted.squeeze().shape:
        return "They differ only in axes of length 1, which `reshape` adds or removes."
    if given.ndim < wanted.ndim:
        return (
            "Look for a sum, a mean or a product that runs over too much, as one without `axis=`."
        )
    if given.ndim > wanted.ndim:
        return "Look for a sum or a mean that is missing, or a `*` that should be `@`."
    return "Check what decides its size: a loop's range, a slice, or an `axis`."
