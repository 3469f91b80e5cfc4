"""Decide whether an answer agrees with the reference's, by its exercise's own rule."""

import builtins
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.grading.comparison.closeness import (
    NearZero,
    Room,
    all_close,
    are_comparable_floats,
    require_close,
)
from grader.grading.comparison.conventions import Conventions
from grader.grading.comparison.figures.fetching import THE_FIGURE
from grader.grading.comparison.figures.panels import require_same_figure
from grader.grading.comparison.order import arranged
from grader.grading.comparison.python_types import holds_arrays, require_python_types
from grader.grading.comparison.values import (
    Mismatch,
    Undecided,
    WrongKind,
    WrongValue,
    like,
    simplified,
    without_extra_axes,
)
from grader.grading.comparison.zeros import largest_number_in, zero_beside
from grader.grading.course_code import import_optional
from grader.model.config import EffectsRule, Order, Tolerance
from grader.model.course import Assignment
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.contents import is_table
from grader.protocol.messages import Call, Reply
from grader.protocol.optional_numpy import ignoring_float_errors

_log = logging.getLogger(__name__)
# An answer that is this much smaller even than rounding error can only be in tiny units.
_BELOW_ROUNDING_ERROR = 1e-8
_MAY_BE_ZERO = (
    "It and the solution's answer are both so small that they may be meant as zero. In"
    " assignment.yaml, an `absolute` tolerance settles that."
)


@dataclass(frozen=True)
class Answer:
    """A student's answer to one call, with the expected one, as a function in judges.py gets it.

    The judge raises Mismatch if the answer is wrong.
    """

    actual: Any
    expected: Any
    call: Call
    tolerance: Tolerance
    # The `zero` and the `expected_zero` of its Room.
    zeros: tuple[float, float] = (0, 0)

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
        try:
            actual = without_extra_axes(simplified(actual), simplified(expected))
            require_close(actual, expected, _room(self, exact_integers=False))
        except WrongValue as mismatch:
            mismatch.args = (f"{what}, {mismatch}" if what else str(mismatch),)
            raise


def _room(answer: Answer, *, exact_integers: bool) -> Room:
    return Room(answer.tolerance.relative, answer.tolerance.absolute, exact_integers, *answer.zeros)


def _by_value(answer: Answer) -> None:
    """Compare an answer with the expected one, for an exercise that has no judge."""
    __tracebackhide__ = True
    require_close(answer.actual, answer.expected, _room(answer, exact_integers=True))


class AnswerRules:
    """How each exercise's answers are compared: its tolerance, its order and its own judge."""

    def __init__(self, assignment: Assignment, conventions: Conventions | None = None) -> None:
        self._assignment = assignment
        self._judges = vars(import_optional(assignment.folder / "judges.py"))
        self.conventions = conventions or Conventions()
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

    def effects(self, exercise: str) -> EffectsRule | None:
        """Return whether an exercise's effects count beside its value; None if nothing says."""
        return self._assignment.effects(exercise) or self.conventions.effects.get(exercise)

    def require(
        self,
        call: Call,
        actual: Any,
        expected: Any,
        exercise: str = "",
        *,
        earlier: Sequence[Call] = (),
        any_container: bool = False,
    ) -> None:
        """Raise a Mismatch unless `actual` is a right answer to the call.

        `exercise` gives the tolerance and the order, where the function is not an exercise itself.
        `earlier` are the calls that led to this one, such as that which made a method's object.
        """
        __tracebackhide__ = True
        name = call.function if call.function in self._assignment.exercises else exercise
        if call == THE_FIGURE:
            rules = self._assignment.tolerance(name), self._assignment.order(name)
            require_same_figure(actual, expected, *rules)
            return
        answer = Answer(actual, expected, call, self._assignment.tolerance(name))
        try:
            self._require_in_order(answer, name)
        except NearZero as mismatch:
            self._require_with_zeros(answer, name, mismatch, earlier)
        if not (any_container or self.conventions.uses_arrays or call.function in self._judges):
            self._require_python_types(answer, name)

    def _require_in_order(self, answer: Answer, name: str) -> None:
        __tracebackhide__ = True
        rule = self._judges.get(answer.call.function, _by_value)
        order = self._assignment.order(name)
        if order != "inferred":
            self._apply(rule, answer, order)
        elif rule is _by_value and _has_tables(answer.expected):
            self._require_with_inferred_order(answer, name)
        else:
            self._apply(rule, answer, "by label")

    def _require_with_zeros(
        self, answer: Answer, name: str, mismatch: NearZero, earlier: Sequence[Call]
    ) -> None:
        """Compare again, taking for zero what is only the rounding error of the larger numbers."""
        __tracebackhide__ = True
        is_zero = self.conventions.tiny_answers_are_zero.get(answer.call.function)
        if is_zero is False or not answer.tolerance.relative:
            raise mismatch
        inputs = [call.values() for call in (*earlier, answer.call)]
        size = largest_number_in(inputs) or 1
        zero = zero_beside(max(size, largest_number_in(answer.expected)))
        try:
            self._require_in_order(replace(answer, zeros=(zero, zero if is_zero else 0)), name)
        except NearZero as remaining:
            is_real = remaining.expected < _BELOW_ROUNDING_ERROR * zero or answer.tolerance.absolute
            if is_zero or is_real:
                raise
            self._require_in_order(replace(answer, zeros=(zero, zero)), name)
            raise Undecided(_MAY_BE_ZERO) from None

    def _require_python_types(self, answer: Answer, name: str) -> None:
        __tracebackhide__ = True
        is_any_order = self._assignment.order(name) == "any"
        values = arranged(answer.actual, answer.expected, "any" if is_any_order else "by label")
        try:
            require_python_types(*values)
        except WrongKind:
            # A check may pass in what its `rng` drew, and then the answer may well be an array.
            if not holds_arrays(answer.args):
                raise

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
            wanted = simplified(outcome(expected))
            self.require(call, actual, wanted, any_container=not expected.is_whole)
        except Undecided:
            return None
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
            order = "counts" if name in self.conventions.plainly_ordered else "by label"
        answer = Answer(actual, other, call, self._assignment.tolerance(name))
        for rule in {_by_value, self._judges.get(name, _by_value)}:
            try:
                self._apply(rule, answer, order)
            except Mismatch:
                continue
            except Exception:  # too odd to compare, so they differ
                _log.debug("Two answers to `%s` could not be compared.", name, exc_info=True)
            else:
                return True
        return False

    def _require_with_inferred_order(self, answer: Answer, name: str) -> None:
        """Match tables by their labels, unless the reference plainly puts them in order."""
        __tracebackhide__ = True
        mismatches: dict[Order, Mismatch] = {}
        orders: tuple[Order, ...] = ("counts", "by label")
        for order in orders:
            try:
                self._apply(_by_value, answer, order)
                break
            except Mismatch as mismatch:
                mismatches[order] = mismatch
        if len(mismatches) == 1:
            self.disputed_orders.add(name)
        if len(mismatches) == 2 or (mismatches and name in self.conventions.plainly_ordered):
            raise mismatches["counts" if name in self.conventions.plainly_ordered else "by label"]

    def _apply(self, rule: Callable[[Answer], None], answer: Answer, order: Order) -> None:
        __tracebackhide__ = True
        actual = answer.actual
        if self._assignment.config.extra_axes:
            actual = without_extra_axes(actual, answer.expected)
        actual, expected = arranged(actual, answer.expected, order)
        try:
            with ignoring_float_errors():
                rule(Answer(actual, expected, answer.call, answer.tolerance, answer.zeros))
        except Exception as error:
            is_judge_error = rule is not _by_value and not isinstance(error, Mismatch)
            if is_judge_error and self._judge_errors is not None:
                self._judge_errors.setdefault(answer.call.function, type(error).__name__)
            raise


def _has_tables(value: Any) -> bool:
    if isinstance(value, tuple | dict):
        return any(map(_has_tables, value.values() if isinstance(value, dict) else value))
    return is_table(value)
