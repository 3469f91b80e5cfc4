"""Decide whether an answer agrees with the reference's, by its exercise's own rule."""

import builtins
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.grading.comparison.figures.fetching import THE_FIGURE
from grader.grading.comparison.figures.panels import require_same_figure
from grader.grading.comparison.order import arranged
from grader.grading.comparison.values import (
    Mismatch,
    WrongKind,
    WrongValue,
    all_close,
    are_comparable_floats,
    assert_close,
    like,
    simplified,
)
from grader.grading.course_code import import_optional
from grader.model.config import Order, Tolerance
from grader.model.course import Assignment
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.contents import is_table
from grader.protocol.messages import Call, Reply

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    """A student's answer to one call, with the expected one, as a function in judges.py gets it.

    The judge raises Mismatch if the answer is wrong.
    """

    actual: Any
    expected: Any
    call: Call
    tolerance: Tolerance

    @cached_property
    def args(self) -> list[Any]:
        """The values of the call's arguments."""
        return list(map(simplified, self.call.values()))

    def like_expected(self) -> Any:
        """Return the student's answer in the container and shape of the expected one."""
        return like(self.actual, self.expected)

    def assert_close(self, actual: Any, expected: Any, what: str = "") -> None:
        """Compare within the exercise's tolerance. `what` names values derived from the answer."""
        __tracebackhide__ = True
        relative, absolute = self.tolerance.relative, self.tolerance.absolute
        try:
            assert_close(actual, expected, relative=relative, absolute=absolute)
        except WrongValue as mismatch:
            raise WrongValue(f"{what}, {mismatch}" if what else str(mismatch)) from None


def _by_value(answer: Answer) -> None:
    """Compare an answer with the expected one, for an exercise that has no judge."""
    __tracebackhide__ = True
    relative, absolute = answer.tolerance.relative, answer.tolerance.absolute
    assert_close(
        answer.actual, answer.expected, relative=relative, absolute=absolute, exact_integers=True
    )


class AnswerRules:
    """How each exercise's answers are compared: its tolerance, its order and its own judge."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._judges = vars(import_optional(assignment.folder / "judges.py"))
        # Exercises with `order: inferred`, whose reference was seen to put its answers in order.
        self.plainly_ordered: frozenset[str] = frozenset()
        # Exercises with `order: inferred`, in which an answer was right but for its order.
        self.disputed_orders: set[str] = set()
        self._judge_errors: dict[str, str] | None = None

    @contextmanager
    def noting_judge_errors(self, errors: dict[str, str]) -> Iterator[None]:
        """Add to `errors` each judge that raises in this context, with its exception's class.

        A Mismatch is a judge's ordinary way to reject an answer, and is not noted.
        """
        before, self._judge_errors = self._judge_errors, errors
        try:
            yield
        finally:
            self._judge_errors = before

    def require(self, call: Call, actual: Any, expected: Any, exercise: str = "") -> None:
        """Raise a Mismatch unless `actual` is a right answer to the call.

        `exercise` gives the tolerance and the order, where the function is not an exercise itself.
        """
        __tracebackhide__ = True
        rule = self._judges.get(call.function, _by_value)
        name = call.function if call.function in self._assignment.exercises else exercise
        if call == THE_FIGURE:
            rules = self._assignment.tolerance(name), self._assignment.order(name)
            require_same_figure(actual, expected, *rules)
            return
        order = self._assignment.order(name)
        if order != "inferred":
            self._apply(rule, call, name, *arranged(actual, expected, order))
        elif rule is _by_value and _has_tables(expected):
            self._require_with_inferred_order(call, name, actual, expected)
        else:
            self._apply(rule, call, name, actual, expected)

    def objection(self, call: Call, reply: Reply, expected: Reply) -> Mismatch | None:
        """Return why `reply` is wrong, or None if it is right."""
        if expected.failure:
            wanted = expected.failure.builtin
            not_raised = WrongKind("should-raise", f"it should raise `{wanted}` here")
            try:
                outcome(reply, expected=[wanted])
            except getattr(builtins, wanted):
                return None
            except (Exception, SystemExit, NoAnswer):  # the student's own, but not the one wanted
                return not_raised
            return not_raised
        try:
            actual = simplified(outcome(reply))
        except (Exception, SystemExit, NoAnswer):
            return WrongKind("no-answer", "it gave no answer that could be read")
        try:
            self.require(call, actual, simplified(outcome(expected)))
        except Mismatch as mismatch:
            return mismatch
        except Exception:  # too odd to compare, so it is wrong
            _log.debug("An answer to `%s` could not be compared.", call.function, exc_info=True)
            return WrongValue("it is not the expected answer")
        return None

    def alike(self, call: Call, actual: Any, other: Any) -> bool:
        """Tell whether `actual` would be right if `other` were the expected answer."""
        name = call.function
        if name not in self._judges and are_comparable_floats(actual, other):
            # Diagnosis asks this thousands of times, and has no use for a message.
            tolerance = self._assignment.tolerance(name)
            return all_close(actual, other, tolerance.relative, tolerance.absolute)
        order = self._assignment.order(name)
        if order == "inferred":
            order = "counts" if name in self.plainly_ordered else "by label"
        for rule in {_by_value, self._judges.get(name, _by_value)}:
            try:
                self._apply(rule, call, name, *arranged(actual, other, order))
            except Mismatch:
                continue
            except Exception:  # too odd to compare, so they differ
                _log.debug("Two answers to `%s` could not be compared.", name, exc_info=True)
            else:
                return True
        return False

    def _require_with_inferred_order(
        self, call: Call, name: str, actual: Any, expected: Any
    ) -> None:
        """Match tables by their labels, unless the reference plainly puts them in order."""
        __tracebackhide__ = True
        mismatches: dict[Order, Mismatch] = {}
        orders: tuple[Order, ...] = ("counts", "by label")
        for order in orders:
            try:
                self._apply(_by_value, call, name, *arranged(actual, expected, order))
                break
            except Mismatch as mismatch:
                mismatches[order] = mismatch
        if len(mismatches) == 1:
            self.disputed_orders.add(name)
        if len(mismatches) == 2 or (mismatches and name in self.plainly_ordered):
            raise mismatches["counts" if name in self.plainly_ordered else "by label"]

    def _apply(
        self, rule: Callable[[Answer], None], call: Call, name: str, actual: Any, expected: Any
    ) -> None:
        __tracebackhide__ = True
        try:
            with np.errstate(all="ignore"):
                rule(Answer(actual, expected, call, self._assignment.tolerance(name)))
        except Exception as error:
            is_judge_error = rule is not _by_value and not isinstance(error, Mismatch)
            if is_judge_error and self._judge_errors is not None:
                self._judge_errors.setdefault(call.function, type(error).__name__)
            raise


def _has_tables(value: Any) -> bool:
    if isinstance(value, tuple | dict):
        return any(map(_has_tables, value.values() if isinstance(value, dict) else value))
    return is_table(value)
