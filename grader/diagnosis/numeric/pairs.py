"""Answers beside the expected ones, as plain arrays that a relation can be tried on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.grading.comparison.closeness import close
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import parts
from grader.protocol.optional_numpy import np

# An answer with more parts than this is data, such as a count of words. No part of it stands for
# one step of the code, and comparing them all with each other would be slow.
_MAX_PARTS = 24


def sentence(text: str) -> str:
    """Return the text with its first letter as a capital."""
    return text[:1].upper() + text[1:]


def near(first: Any, second: Any) -> bool:
    """Tell whether two values have the same shape, and agree to about four digits."""
    first, second = np.asarray(first), np.asarray(second)
    return first.shape == second.shape and bool(close(first, second, 1e-4, 1e-9).all())


@dataclass(frozen=True)
class AnswerPair:
    """One example's answer, or one part of it, beside the expected one."""

    evidence: Evidence
    trial: SampleTrial
    part: str
    actual: np.ndarray
    expected: np.ndarray

    @cached_property
    def wrong(self) -> bool:
        """Whether this part is wrong."""
        return bool(self.trial.objection) and not near(self.actual, self.expected)

    @property
    def subject(self) -> str:
        """What to call the student's value in a sentence."""
        return f"{self.part} of {self.trial.subject}" if self.part else self.trial.subject

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The example's arguments, by their names in backticks."""
        names = (f"`{name}`" for name in self.evidence.names(self.trial))
        return dict(zip(names, self.trial.args, strict=False))

    def equals(self, predicted: Any) -> bool:
        """Tell whether the student's answer is this one."""
        return self._alike(self.actual, np.asarray(predicted))

    def is_right(self, repaired: Any) -> bool:
        """Tell whether this value would be a right answer."""
        return self._alike(np.asarray(repaired), self.expected)

    def _alike(self, first: np.ndarray, second: np.ndarray) -> bool:
        if near(first, second):
            return True
        # An exercise's own judge may allow more, but it knows only whole answers.
        is_whole = not (self.part or self.trial.replay) and first.shape == second.shape
        return is_whole and self.evidence.answer_rules.alike(self.trial.sample.call, first, second)


def pairs_by_part(evidence: Evidence, trials: list[SampleTrial]) -> dict[str, list[AnswerPair]]:
    """Return the pairs for each part of the answer, by its `subject`."""
    found: dict[str, list[AnswerPair]] = {}
    for trial in (trial for trial in trials if trial.shaped is not NOTHING):
        given, wanted = (parts(value) or {"": value} for value in (trial.shaped, trial.expected))
        if len(wanted) > _MAX_PARTS:
            continue
        for part in (part for part in wanted if parts(wanted[part]) is None):
            pair = AnswerPair(
                evidence, trial, part, np.asarray(given[part]), np.asarray(wanted[part])
            )
            found.setdefault(pair.subject, []).append(pair)
    return found
