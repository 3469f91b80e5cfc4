"""Record each step of a check on the reference, or compare it with what was recorded."""

import io
import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.effects import Effects, require_same_effects
from grader.grading.comparison.figures.fetching import (
    FIGURE_CLASSES,
    THE_FIGURE,
    DrawnByCall,
    read_figure,
)
from grader.grading.comparison.figures.panels import require_readable
from grader.grading.comparison.steps import ScriptRun, Step
from grader.grading.comparison.values import Mismatch, WrongKind, WrongValue, simplified
from grader.protocol import codec
from grader.protocol.calling import invoke
from grader.protocol.codec import Opaque
from grader.protocol.folders import Folder
from grader.protocol.messages import Call
from grader.protocol.proxies import is_proxy

# How much of a generator is compared when the check itself takes nothing from it.
MAX_ITEMS = 1000


class Comparison:
    """The recorder and comparer of the steps in one run of one check.

    Without `expected`, it only records the steps. `ask_reference` has the reference answer a call
    that it did not meet in rehearsal, and is None where the reference is not available.
    """

    def __init__(
        self,
        answer_rules: AnswerRules,
        exercise: str,
        folder: str,
        expected: list[Step] | None,
        ask_reference: Callable[[Call], Step | None] | None = None,
        procedures: frozenset[str] = frozenset(),
    ) -> None:
        self.steps: list[Step] = []
        # The first mismatch, which fails the check even if the check catches the exception.
        self.mismatch: Mismatch | None = None
        # The (class name, object) of each answer that the check has not used, by a key of its own.
        self.unexamined: dict[object, tuple[str, Any]] = {}
        # Gives the `pyplot` that the code draws with, if the reference draws.
        self.pyplot: Callable[[], Any] | None = None
        self._answer_rules = answer_rules
        self._exercise = exercise
        self._folder = folder
        self._expected = expected
        self._ask_reference = ask_reference
        self._procedures = procedures
        self._steps_compared = 0

    def step(
        self,
        name: str,
        function: Any,
        values: list[Any],
        keywords: tuple[str, ...] = (),
        *,
        is_function: bool = False,
    ) -> tuple[Any, Step]:
        """Call `function` as the next step, and return its result with the reference's step."""
        __tracebackhide__ = True
        call = Call(name, tuple(codec.encode(value, self._folder) for value in values), keywords)
        try:
            if self._expected is None:
                return self._record(call, function, values, is_function)
            return self._compare(call, function, values, is_function)
        except Mismatch as mismatch:
            self.mismatch = self.mismatch or mismatch
            raise

    def finish(self) -> None:
        """Compare the generators and figures that the check itself did not look into."""
        __tracebackhide__ = True
        for key, (name, target) in list(self.unexamined.items()):
            if name in FIGURE_CLASSES:
                self.step(THE_FIGURE.function, partial(read_figure, target), [])
            elif name == "iterator":
                self.step("its items", lambda answer=target: list(islice(answer, MAX_ITEMS)), [])
            else:
                continue
            del self.unexamined[key]
        missed = [
            step for step in (self._expected or [])[self._steps_compared :] if not step.is_function
        ]
        if missed:
            raise WrongKind("wrong-type", f"`{missed[0].call.function}` should be a value")

    def _record(
        self, call: Call, function: Any, values: list[Any], is_function: bool
    ) -> tuple[Any, Step]:
        """Make a call on the reference, and keep what came of it as the step to expect."""
        try:
            result, effects = self._call_with_effects(
                function, values, call, effects_count=call.function in self._procedures
            )
        except (Exception, SystemExit) as error:
            self.steps.append(Step(call, raised=type(error).__name__, is_function=is_function))
            raise
        require_readable(result if call == THE_FIGURE else effects and codec.decode(effects.figure))
        is_constructor = isinstance(function, type)  # an instance's attributes are not compared
        writer = codec.Writer(self._folder)
        value = writer.pack(_described(_comparable_result(result), is_constructor))
        changed = tuple(effects.changed if effects else self._changed_arguments(call, values))
        self.steps.append(
            Step(
                call,
                value,
                effects=effects,
                changed=changed,
                is_function=is_function,
                has_objects=writer.holds_objects,
            )
        )
        return result, self.steps[-1]

    def _compare(
        self, call: Call, function: Any, values: list[Any], is_function: bool
    ) -> tuple[Any, Step]:
        """Make a call on the student's code. Raise a Mismatch unless it does as the reference."""
        __tracebackhide__ = True
        expected = self._expected_for(call, is_function)
        if is_function and expected.call != call and not holds_objects(expected.call.values()):
            call = expected.call  # with no reference at hand, try the input that it was tried on
            values = [codec.decode(argument, self._folder) for argument in call.arguments]
        # `list(x)` asks for a length but works without one, so a missing length is no mismatch.
        is_length = call.function == "__len__"
        if is_length and expected.raised == "TypeError":
            raise TypeError("it has no length")
        try:
            if expected.effects:
                draws = expected.effects.has_figure
                result, effects = self._call_with_effects(
                    function, values, call, effects_count=True, may_draw=draws
                )
            else:
                result, effects = invoke(function, values, call.keywords), None
        except (Exception, SystemExit) as error:
            if not (expected.raised or (is_length and type(error) is TypeError)):
                self.mismatch = self.mismatch or Mismatch(f"it raised `{type(error).__name__}`")
            raise
        if expected.raised:
            problem = "it should have ended" if expected.raised == "StopIteration" else ""
            raise WrongKind("should-raise", problem or f"it should raise `{expected.raised}` here")
        wanted = codec.decode(expected.value, self._folder)
        if not (expected.effects and expected.effects.replaces_value and wanted is None):
            self.require(call, _comparable_result(result), wanted)
        if effects and expected.effects:
            require_same_effects(effects, expected.effects, call, self.require)
        # Undo each change to an argument that the reference does not make. It is penalised by a
        # separate deduction, and must not fail the rest of the check too.
        changed = effects.changed if effects else self._changed_arguments(call, values)
        for position in changed.keys() - set(expected.changed):
            codec.refill(values[position], codec.decode(call.arguments[position], self._folder))
        return result, expected

    def _expected_for(self, call: Call, is_function: bool) -> Step:
        """Return the next recorded step or, if the call differs, the reference's new answer."""
        assert self._expected is not None
        recorded = self._expected[self._steps_compared : self._steps_compared + 1]
        self._steps_compared += 1
        if recorded and recorded[0].call == call:
            return recorded[0]
        if is_function and self._ask_reference and (answered := self._ask_reference(call)):
            return answered
        if recorded and recorded[0].call.function == call.function:
            return recorded[0]
        raise WrongKind(
            "wrong-type", f"the check could not go on to `{call.function}` as it should"
        )

    def _call_with_effects(
        self,
        function: Any,
        values: list[Any],
        call: Call,
        *,
        effects_count: bool,
        may_draw: bool = True,
    ) -> tuple[Any, Effects | None]:
        """Call `function`, and return its result with its effects.

        The effects are None if the function returns a value, unless `effects_count` is set.
        """
        __tracebackhide__ = True
        folder, outer = Folder(Path(self._folder), reads_all=True), sys.stdout
        last = DrawnByCall(self.pyplot() if self.pyplot and may_draw else None)
        with (
            redirect_stdout(io.StringIO()) as stdout,
            last.capturing() if effects_count else nullcontext(),
        ):
            try:
                result = invoke(function, values, call.keywords)
            finally:
                outer.write(stdout.getvalue())
        if not effects_count and result is not None:
            return result, None
        printed = result.stdout if isinstance(result, ScriptRun) else stdout.getvalue()
        changes, files = self._changed_arguments(call, values), folder.changes()
        return result, Effects(
            printed.replace(self._folder, "."), changes, files, codec.encode(last.read())
        )

    def _changed_arguments(self, call: Call, values: list[Any]) -> dict[int, bytes]:
        now = (
            (position, codec.encode(value, self._folder))
            for position, value in enumerate(values)
            if type(value) not in (int, float, str) and not is_proxy(value)
        )
        return {position: data for position, data in now if data != call.arguments[position]}

    def require(self, call: Call, actual: Any, expected: Any) -> None:
        """Raise a Mismatch unless an answer agrees with the expected one."""
        __tracebackhide__ = True
        if holds_objects(expected):
            actual, expected = _without_objects(actual, expected)
        try:
            self._answer_rules.require(
                call, simplified(actual), simplified(expected), self._exercise
            )
        except (TypeError, ValueError, AttributeError, KeyError, IndexError) as error:
            raise WrongValue("it is not the expected answer") from error  # too odd to compare


def _comparable_result(result: Any) -> Any:
    return {"exit code": result.code} if isinstance(result, ScriptRun) else result


def _described(value: Any, is_constructor: bool) -> Any:
    if is_constructor:
        return Opaque(type(value).__name__)
    return Opaque("iterator") if hasattr(type(value), "__next__") else value


def holds_objects(value: Any) -> bool:
    """Tell whether a decoded value is, or contains, an object that is not data."""
    if isinstance(value, dict | list | tuple):
        return any(map(holds_objects, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Opaque)


def _without_objects(actual: Any, expected: Any) -> tuple[Any, Any]:
    """Return both values, with a placeholder wherever the reference has an object.

    Any object but None is accepted there for now, because its behaviour is compared later.
    """
    if isinstance(expected, Opaque):
        return (None, True) if actual is None else (True, True)
    if isinstance(expected, dict) and isinstance(actual, dict) and actual.keys() == expected.keys():
        pairs = [_without_objects(actual[key], part) for key, part in expected.items()]
    elif not holds_objects(expected):
        return actual, expected
    elif isinstance(actual, list | tuple) and len(actual) == len(expected):
        pairs = list(map(_without_objects, actual, expected))
    else:
        raise WrongKind("wrong-shape", f"it should hold {len(expected)} things")
    return tuple(given for given, _ in pairs), tuple(wanted for _, wanted in pairs)
