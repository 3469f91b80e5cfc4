"""How near an answer is to right, which tells a search for a repair whether it is getting on."""

from functools import cache

import numpy as np

from grader.diagnosis.general.evidence import NOTHING, Evidence, Trial, is_real, value_of
from grader.grading.compare import WrongKind, close, parts
from grader.protocol.messages import Reply


class Closeness:
    """Scores a reply to one of the samples: 0 for no answer, and 1 only for a right one."""

    def __init__(self, evidence: Evidence) -> None:
        self._key, self._judge = evidence.key, evidence.judge
        samples = self._key.samples
        self._expected = [value_of(sample.expected) for sample in samples]
        self._flat_expected = list(map(_flat, self._expected))
        self._has_parts = any(parts(each) for each in self._expected)
        self._known = cache(self._known_mistakes)
        arguments = (each for sample in samples for each in sample.call.values())
        self.is_numeric = any(
            isinstance(each, float) or hasattr(each, "shape")
            for each in (*self._expected, *arguments)
        )

    def __call__(self, number: int, reply: Reply) -> float:
        number %= len(self._expected)
        sample = self._key.samples[number]
        if reply.failure and not sample.expected.failure:
            return 0
        value, right = value_of(reply), self._expected[number]
        # Most answers are plain floats of the right shape, which need no message.
        if is_real(value) and is_real(right) and np.shape(value) == np.shape(right):
            is_right = self._judge.alike(sample.call, np.asarray(value), np.asarray(right))
            return 1 if is_right else self._nearness(number, value)
        objection = self._judge.objection(sample.call, reply, sample.expected)
        if not objection or reply.failure:
            return float(not objection)
        if isinstance(objection, WrongKind):
            return {"no-return": 0.1, "wrong-type": 0.15}.get(objection.id, 0.2)
        return self._nearness(number, Trial(number, sample, reply, objection).shaped)

    def _nearness(self, number: int, shaped: object) -> float:
        actual, expected = _flat(shaped), self._flat_expected[number]
        if actual is None or expected is None or actual.shape != expected.shape:
            return 0.3
        if not np.isfinite(actual).all():
            return 0.25
        with np.errstate(all="ignore"):
            known = self._known(number, actual.size)
            if np.all(np.abs(known - actual) <= 1e-6 * np.abs(known) + 1e-12, axis=1).any():
                return 0.8
            share = float(close(actual, expected, 1e-6, 1e-12).mean()) * self._has_parts
            return round(0.3 + 0.4 * max(_likeness(actual, expected), share), 3)

    def _known_mistakes(self, number: int, size: int) -> np.ndarray:
        """An answer that is one of these has a single fault left."""
        answers = (_flat(value_of(each.replies[number])) for each in self._key.mistakes)
        fitting = [each for each in answers if each is not None and each.size == size]
        return np.reshape(fitting, (len(fitting), size))


def _flat(value: object) -> np.ndarray | None:
    """All the real numbers of an answer, part after part."""
    if (inner := parts(value)) is not None:
        pieces = [each for each in map(_flat, inner.values()) if each is not None]
        return np.concatenate(pieces) if pieces and len(pieces) == len(inner) else None
    array = np.asarray(value)
    is_usable = value is not NOTHING and array.dtype.kind in "biuf" and array.size
    return array.ravel() * 1.0 if is_usable else None


def _likeness(actual: np.ndarray, expected: np.ndarray) -> float:
    """From 0 to 1. Half is for being near, and half for being right but for scale and shift."""
    gap = np.abs(actual - expected).sum() / (np.abs(actual).sum() + np.abs(expected).sum())
    ones, others = actual - actual.mean(), expected - expected.mean()
    correlation = abs(ones @ others) / np.sqrt((ones @ ones) * (others @ others))
    shape = 1 - max(1 - correlation, 0) ** 0.25 if actual.size > 2 and correlation > 0 else 0
    return float((1 - gap) / 2 + shape / 2) if gap >= 0 else 0.0
