"""How near an answer is to right, which tells a search for a repair whether it is getting on."""

from functools import cache
from math import isfinite, nan

from grader.grading.answer_key import ExerciseKey
from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.replies import NOTHING, is_real, value_of
from grader.grading.comparison.values import WrongKind, parts
from grader.protocol.messages import Reply
from grader.protocol.optional_numpy import HAS_NUMPY, np
from grader.repair.answer_traits import shaped_like

# An answer that has one fault left: it is a line or a power of the right one; or right but for one
# factor, one term or its arrangement; or that of a catalogued mistake.
_ON_A_CURVE, _RELATED, _KNOWN_MISTAKE = 0.66, 0.73, 0.8


def computes_a_formula(key: ExerciseKey | None, source: str) -> bool:
    """Tell from its samples, and the source of its file, whether a function is numeric."""
    samples = key.samples if key else []
    values = [
        value for sample in samples for value in (value_of(sample.expected), *sample.call.values())
    ]
    if all(isinstance(value, int) for value in values):
        return "numpy" in source
    return any(isinstance(value, float) or hasattr(value, "shape") for value in values)


class ExpectedAnswers:
    """The right answers and the known wrong ones to a key's samples, cached as arrays."""

    def __init__(self, key: ExerciseKey, answer_rules: AnswerRules) -> None:
        self._key, self._answer_rules = key, answer_rules
        self._expected = [value_of(sample.expected) for sample in key.samples]
        self._flat_expected = list(map(_flat, self._expected))
        self._known = cache(self._known_mistakes)

    def closeness(self, number: int, reply: Reply) -> float:
        """Score a reply to sample `number`: 0 for no answer, and 1 only for a right one."""
        number %= len(self._expected)
        sample = self._key.samples[number]
        if reply.failure and not sample.expected.failure:
            return 0
        value, right = value_of(reply), self._expected[number]
        # Most answers are plain floats of the right shape, which need no message.
        if HAS_NUMPY and is_real(value) and is_real(right) and np.shape(value) == np.shape(right):
            is_right = self._answer_rules.alike(sample.call, np.asarray(value), np.asarray(right))
            return 1 if is_right else self._nearness(number, value)
        objection = self._answer_rules.objection(sample.call, reply, sample.expected)
        if not objection or reply.failure:
            return float(not objection)
        if isinstance(objection, WrongKind):
            if _is_rearranged(_flat(value), self._flat_expected[number]):
                return _RELATED
            return {"no-return": 0.1, "wrong-type": 0.15}.get(objection.id, 0.2)
        return self._nearness(number, shaped_like(value, right))

    def _nearness(self, number: int, shaped: object) -> float:
        """Score a wrong answer of the right shape, higher if fewer faults seem to be left."""
        if not HAS_NUMPY:
            return _plain_nearness(_numbers_in(shaped), _numbers_in(self._expected[number]))
        actual, expected = _flat(shaped), self._flat_expected[number]
        if actual is None or expected is None or actual.shape != expected.shape:
            return 0.3
        if not np.isfinite(actual + expected).all():
            return 0.25
        with np.errstate(all="ignore"):
            known = self._known(number, actual.size)
            if np.all(np.abs(known - actual) <= 1e-6 * np.abs(known) + 1e-12, axis=1).any():
                return _KNOWN_MISTAKE
            if _is_rearranged(actual, expected) or _differs_by_one_number(actual, expected):
                return _RELATED
            if _is_on_a_line(actual, expected):
                return _ON_A_CURVE
            gaps = np.abs(actual - expected)
            share = np.mean(gaps <= 1e-6 * np.abs(expected))
            gap = gaps.sum() / (np.abs(actual).sum() + np.abs(expected).sum() or 1)
            return _unrelated(float(gap), float(share))

    def _known_mistakes(self, number: int, size: int) -> np.ndarray:
        """Return the known mistakes' answers of this size to a sample, one in each row."""
        answers = (_flat(value_of(mistake.replies[number])) for mistake in self._key.mistakes)
        fitting = [answer for answer in answers if answer is not None and answer.size == size]
        return np.reshape(fitting, (len(fitting), size))


def _unrelated(gap: float, share: float) -> float:
    """Score an answer by its relative distance, and by the share of its numbers that are right."""
    return round(0.3 + 0.1 * (1 - gap) + 0.25 * share, 3)


def _plain_nearness(actual: list[float], expected: list[float]) -> float:
    """Score a wrong answer where there is no NumPy to find its relation to the right one."""
    if len(actual) != len(expected) or not (actual and all(map(isfinite, actual + expected))):
        return 0.3
    gaps = [abs(own - due) for own, due in zip(actual, expected, strict=True)]
    right = sum(gap <= 1e-6 * abs(due) for gap, due in zip(gaps, expected, strict=True))
    distance = sum(gaps) / (sum(map(abs, actual + expected)) or 1)
    return _unrelated(distance if isfinite(distance) else 1, right / len(gaps))


def _numbers_in(value: object) -> list[float]:
    """Return the real numbers in a plain Python value, with NaN for anything else."""
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return [number for item in items for number in _numbers_in(item)]
    return [float(value) if isinstance(value, int | float) and abs(value) < 1e300 else nan]


def _flat(value: object) -> np.ndarray | None:
    """Return all the real numbers of an answer, part after part, or None if it has others."""
    if not HAS_NUMPY:
        return None
    if (inner := parts(value)) is not None:
        pieces = [piece for piece in map(_flat, inner.values()) if piece is not None]
        return np.concatenate(pieces) if pieces and len(pieces) == len(inner) else None
    array = np.asarray(value)
    is_usable = value is not NOTHING and array.dtype.kind in "biuf" and array.size
    return array.ravel() * 1.0 if is_usable else None


def _is_rearranged(actual: np.ndarray | None, expected: np.ndarray | None) -> bool:
    if actual is None or expected is None or not actual.size == expected.size > 1:
        return False
    return bool(
        (np.abs(np.sort(actual) - np.sort(expected)) <= 1e-9 * np.abs(expected).max()).all()
    )


def _differs_by_one_number(actual: np.ndarray, expected: np.ndarray) -> bool:
    if len(set(expected.tolist()) - {0}) < 2:
        return False
    ratios, gaps = actual[expected != 0] / expected[expected != 0], actual - expected
    return any(np.ptp(differences) < 1e-9 * abs(differences[0]) for differences in (ratios, gaps))


def _is_on_a_line(actual: np.ndarray, expected: np.ndarray) -> bool:
    """Tell whether an answer is right but for scale and shift, or for scale and power."""
    if len(set(expected.tolist())) < 3:
        return False
    for given, wanted in ((actual, expected), np.log(np.abs([actual, expected]))):
        given, wanted = given - given.mean(), wanted - wanted.mean()
        if (given @ wanted) ** 2 > (1 - 1e-12) * (given @ given) * (wanted @ wanted) > 0:
            return True
    return False
