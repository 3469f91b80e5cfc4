"""The last resort: where an answer goes wrong, or which property of every right answer it lacks."""

from collections.abc import Callable

import numpy as np

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.numeric.pairs import AnswerPair, near, pairs_by_part
from grader.grading.comparison.values import is_numeric

Array = np.ndarray

_PROPERTIES: list[tuple[str, Callable[[Array], bool]]] = [
    ("does not add up to 1", lambda a: a.ndim == 1 and near(a.sum(), 1)),
    ("has rows that do not add up to 1", lambda a: a.ndim == 2 and near(a.sum(1), np.ones(len(a)))),
    ("is not symmetric", lambda a: a.ndim > 1 and near(a, a.swapaxes(-1, -2))),
    ("falls outside 0 to 1", lambda a: not np.any((a < -1e-9) | (a > 1 + 1e-9))),
]
_CARRIED = "Is something carried over from one to the next?"
# (dimensions, what is right, how to take it)
_PIECES: list[tuple[int, str, Callable[[Array], Array]]] = [
    (1, f"first entry, but not after it. {_CARRIED}", lambda a: a[0]),
    (1, "last entry, but not before it.", lambda a: a[-1]),
    (2, "diagonal, but not off it.", np.diagonal),
    (2, "first column, but not after it.", lambda a: a[:, 0]),
    (2, "last column, but not before it.", lambda a: a[:, -1]),
    (2, f"first row, but not after it. {_CARRIED}", lambda a: a[0]),
    (3, f"first matrix, but not after it. {_CARRIED}", lambda a: a[0]),
]
_TELLING = 3


def symptom(evidence: Evidence) -> Finding | None:
    """Report a piece of the answer that is always right, or a property that the answer lacks."""
    for part, pairs in pairs_by_part(evidence, evidence.trials).items():
        subject = f"In your answer, {part}" if part else "Your answer"
        if not all(pair.expected.dtype == float and is_numeric(pair.actual) for pair in pairs):
            continue
        wrong = [pair for pair in pairs if pair.wrong]
        if len(wrong) >= _TELLING and (piece := _right_piece(wrong)):
            return Finding("pattern", "right-in-part", f"{subject} is right in its {piece}")
        # The student is shown the first wrong example, so the flaw must be visible there.
        if wrong and wrong[0].trial is evidence.wrong[0] and len(pairs) > _TELLING:
            for flaw, holds in _PROPERTIES:
                if all(holds(pair.expected) for pair in pairs) and not holds(wrong[0].actual):
                    return Finding(
                        "pattern", "property", f"{subject} {flaw}, unlike every expected one."
                    )
    return None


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
