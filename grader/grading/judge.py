"""Decide whether an answer agrees with the reference's, by its exercise's own rule."""

import builtins
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.grading.compare import Mismatch, WrongKind, WrongValue, assert_close, close, like
from grader.grading.course_code import import_optional
from grader.model.config import Tolerance
from grader.model.course import Assignment
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.messages import Call, Reply


@dataclass(frozen=True)
class Answer:
    """What a function in judges.py is given. It raises Mismatch if the answer is wrong."""

    actual: Any
    expected: Any
    call: Call
    tolerance: Tolerance

    @cached_property
    def args(self) -> list[Any]:
        return self.call.values()

    def like_expected(self) -> Any:
        """The student's answer, in the container and shape of the expected one."""
        return like(self.actual, self.expected)

    def assert_close(self, actual: Any, expected: Any, what: str = "") -> None:
        """Compare within the exercise's tolerance. `what` names values derived from the answer."""
        __tracebackhide__ = True
        relative, absolute = self.tolerance.relative, self.tolerance.absolute
        try:
            assert_close(actual, expected, relative=relative, absolute=absolute)
        except WrongValue as mismatch:
            raise WrongValue(f"{what}, {mismatch}" if what else str(mismatch)) from None


def by_value(answer: Answer) -> None:
    __tracebackhide__ = True
    relative, absolute = answer.tolerance.relative, answer.tolerance.absolute
    assert_close(
        answer.actual, answer.expected, relative=relative, absolute=absolute, exact_integers=True
    )


def _are_comparable_floats(*values: Any) -> bool:
    if not all(isinstance(each, np.ndarray) and each.dtype == float for each in values):
        return False
    return len({each.shape for each in values}) == 1


class Judge:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._rules = vars(import_optional(assignment.folder / "judges.py"))

    def require(self, call: Call, actual: Any, expected: Any) -> None:
        __tracebackhide__ = True
        self._apply(self._rules.get(call.function, by_value), call, actual, expected)

    def objection(self, call: Call, reply: Reply, expected: Reply) -> Mismatch | None:
        """Why `reply` is wrong, or None if it is right."""
        if expected.failure:
            wanted = expected.failure.builtin
            try:
                outcome(reply)
            except getattr(builtins, wanted):
                return None
            except (Exception, NoAnswer):
                pass
            return WrongKind("should-raise", f"it should raise `{wanted}` here")
        try:
            actual = outcome(reply)
        except (Exception, NoAnswer):
            return WrongKind("no-answer", "it gave no answer that could be read")
        try:
            self.require(call, actual, outcome(expected))
        except Mismatch as mismatch:
            return mismatch
        except Exception:  # the rule was written for sensible answers
            return WrongValue("it is not the expected answer")
        return None

    def alike(self, call: Call, actual: Any, other: Any) -> bool:
        """Whether `actual` would be right if `other` were the expected answer."""
        if call.function not in self._rules and _are_comparable_floats(actual, other):
            # Diagnosis asks this thousands of times, and has no use for a message.
            tolerance = self._assignment.tolerance(call.function)
            return bool(close(actual, other, tolerance.relative, tolerance.absolute).all())
        for rule in {by_value, self._rules.get(call.function, by_value)}:
            try:
                self._apply(rule, call, actual, other)
            except Exception:
                continue
            return True
        return False

    def _apply(
        self, rule: Callable[[Answer], None], call: Call, actual: Any, expected: Any
    ) -> None:
        __tracebackhide__ = True
        with np.errstate(all="ignore"):
            rule(Answer(actual, expected, call, self._assignment.tolerance(call.function)))
