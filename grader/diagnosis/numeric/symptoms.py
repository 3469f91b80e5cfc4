"""The last resort: where an answer goes wrong, or which property of every right answer it lacks."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.watching import has_loop
from grader.diagnosis.numeric.pairs import AnswerPair, near, pairs_by_part, sentence
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import is_numeric
from grader.protocol.contents import is_pandas
from grader.protocol.optional_numpy import np

Array = np.ndarray

_DIVIDE = "Check what you divide by, and along which axis you add that up."
# (what is said of an answer that lacks it, the property)
_PROPERTIES: list[tuple[str, Callable[[Array], bool]]] = [
    (f"should add up to 1, and does not. {_DIVIDE}", lambda a: a.ndim == 1 and near(a.sum(), 1)),
    (
        f"should add up to 1 in each row, and does not. {_DIVIDE}",
        lambda a: a.ndim == 2 and near(a.sum(1), np.ones(len(a))),
    ),
    (
        "should be symmetric, and is not. Check that both factors of a product are built alike.",
        lambda a: a.ndim > 1 and near(a, a.swapaxes(-1, -2)),
    ),
    (
        "should lie between 0 and 1, and does not. Check the signs, and what you divide by.",
        lambda a: not np.any((a < -1e-9) | (a > 1 + 1e-9)),
    ),
]
_OVERWRITTEN = "Does a loop overwrite a value that it should keep, or start too late?"
_CARRIED = "Does a variable keep its value from one turn of a loop to the next, when it should not?"
# (dimensions, what is right, how to take it)
_PIECES: list[tuple[int, str, Callable[[Array], Array]]] = [
    (1, f"first entry, but not after it. {_CARRIED}", lambda a: a[0]),
    (1, f"last entry, but not before it. {_OVERWRITTEN}", lambda a: a[-1]),
    (2, "diagonal, but not off it. Check the terms that mix two different columns.", np.diagonal),
    (
        2,
        "first column, but not after it. Check how a loop or an index moves on.",
        lambda a: a[:, 0],
    ),
    (2, f"last column, but not before it. {_OVERWRITTEN}", lambda a: a[:, -1]),
    (2, f"first row, but not after it. {_CARRIED}", lambda a: a[0]),
    (3, f"first matrix, but not after it. {_CARRIED}", lambda a: a[0]),
]
# (dimensions, axis, what lies across it)
_AXES = ((1, 0, "entry"), (2, 0, "row"), (2, 1, "column"))
_COMPARE = "Work out one of the wrong entries by hand, and compare each step."
_TELLING = 3


def unfilled_piece(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report answers whose first or last row, column or entry is left at zero."""
    for subject, pairs in pairs_by_part(evidence, evidence.wrong).items():
        if len(pairs) < 2 or not all(is_numeric(pair.actual) for pair in pairs):
            continue
        for (dimensions, axis, piece), (end, at) in product(_AXES, (("first", 0), ("last", -1))):
            if all(
                pair.expected.ndim == dimensions
                and pair.actual.any()
                and pair.expected.take(at, axis).any()
                and not pair.actual.take(at, axis).any()
                for pair in pairs
            ):
                message = (
                    f"The {end} {piece} of {subject} is always 0, and should not be. Is it ever"
                    f" filled in? Check where your loop {'ends' if at else 'starts'}."
                )
                yield Finding("pattern", "unfilled", message)
                return


def wrong_parts(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Name the wrong parts of a compound answer, if its other parts are always right."""
    if any(trial.shaped is NOTHING for trial in evidence.wrong):
        return
    wrong: dict[str, bool] = {}
    for pairs in pairs_by_part(evidence, evidence.wrong).values():
        for name, actual, expected in (piece for pair in pairs for piece in _pieces(pair)):
            wrong[name] = wrong.get(name, False) or not near(actual, expected)
    names = [name for name, is_wrong in wrong.items() if is_wrong]
    if 0 < len(names) < min(len(wrong), 3) and "" not in wrong:
        message = (
            f"Your answer is right except for {' and '.join(names)}. Check the lines that work"
            " that out."
        )
        yield Finding("pattern", "wrong-part", message, tells="symptom")


def _pieces(pair: AnswerPair) -> list[tuple[str, Any, Any]]:
    """Split a Series into its entries if every example has the same labels; leave all else."""
    answers = [trial.expected for trial in pair.evidence.trials]
    is_series = all(is_pandas(answer, "Series") for answer in answers)
    if not (is_series and len({tuple(answer.index) for answer in answers}) == 1):
        return [(pair.part, pair.actual, pair.expected)]
    names = (f"entry `{label}`" for label in answers[0].index)
    return list(zip(names, pair.actual, pair.expected, strict=True))


def right_piece_or_missing_property(
    failed: FailedExercise, evidence: Evidence
) -> Iterator[Finding]:
    """Report a piece of the answer that is always right, or a property that the answer lacks."""
    for subject, pairs in pairs_by_part(evidence, evidence.trials).items():
        if not all(pair.expected.dtype == float and is_numeric(pair.actual) for pair in pairs):
            continue
        wrong = [pair for pair in pairs if pair.wrong]
        if len(wrong) >= _TELLING and (piece := _right_piece(wrong)):
            what, _, advice = piece.partition(". ")
            is_apt = "loop" not in advice or has_loop(failed.name, failed.session.code)
            message = (
                f"{sentence(subject)} is right in its {what}. {advice if is_apt else _COMPARE}"
            )
            yield Finding("pattern", "right-in-part", message, tells="symptom")
            return
        # The student is shown the first wrong example, so the flaw must be visible there.
        if wrong and wrong[0].trial is evidence.wrong[0] and len(pairs) > _TELLING:
            for flaw, holds in _PROPERTIES:
                if all(holds(pair.expected) for pair in pairs) and not holds(wrong[0].actual):
                    message = f"{sentence(subject)} {flaw}"
                    yield Finding("pattern", "property", message, tells="symptom")
                    return


def _right_piece(wrong: list[AnswerPair]) -> str:
    """Describe a row, column or entry that is right in every wrong answer, or return ""."""
    for dimensions, words, take in _PIECES:
        if all(pair.expected.ndim == dimensions and pair.expected.size for pair in wrong):
            taken = [(take(pair.actual), take(pair.expected)) for pair in wrong]
            # A piece that is the same in every answer, such as a leading 0, shows nothing.
            varies = len({expected.tobytes() for _, expected in taken}) > 1
            if varies and all(near(*both) for both in taken):
                return words
    return ""
