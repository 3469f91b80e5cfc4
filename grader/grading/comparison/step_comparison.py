"""Record each step of a check on the reference, or compare it with what was recorded."""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.effects import Effects, require_same_effects
from grader.grading.comparison.figures.fetching import (
    THE_FIGURE,
    DrawnByCall,
)
from grader.grading.comparison.figures.panels import require_readable
from grader.grading.comparison.object_answers import ObjectAnswers
from grader.grading.comparison.objects import (
    holds_objects,
    without_objects,
)
from grader.grading.comparison.steps import ScriptRun, Step
from grader.grading.comparison.values import Mismatch, Undecided, WrongKind, WrongValue, simplified
from grader.protocol import codec
from grader.protocol.calling import invoke
from grader.protocol.codec import Opaque
from grader.protocol.folders import Folder
from grader.protocol.messages import Call
from grader.protocol.proxies import is_proxy

ONLY_EFFECTS_DIFFER = (
    "It returns the right value, but does not print, write, draw, call or change what the solution"
    " does. In assignment.yaml, `effects: required` or `effects: optional` says whether that"
    " counts."
)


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
        # Why the check waits for a person, if nothing else fails it.
        self.undecided: Undecided | None = None
        # The live run's `CheckRun.callbacks_made`. None where the code runs in this process.
        self.callbacks_made: list[tuple[Any, list[bytes]]] | None = None
        self.answers = ObjectAnswers(folder)
        # Gives the `pyplot` that the code draws with, if the reference draws.
        self.pyplot: Callable[[], Any] | None = None
        self._answer_rules = answer_rules
        self._exercise = exercise
        self._folder = folder
        self._expected = expected
        self._ask_reference = ask_reference
        self._procedures = procedures
        self._steps_compared = 0
        # The functions that the check has passed in, and the calls that it has made.
        self._callbacks: list[Any] = []
        self._calls: list[Call] = []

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
        # A function's answer comes from its own arguments, and a method's from earlier ones too.
        self._calls = [] if is_function else self._calls
        self._calls.append(call)
        self._callbacks += [value for value in values if not is_proxy(value) and callable(value)]
        record_or_compare = self._record if self._expected is None else self._compare
        try:
            result, step = record_or_compare(call, function, values, is_function)
        except Mismatch as mismatch:
            self.mismatch = self.mismatch or mismatch
            raise
        self.answers.note(call, function, result, is_function=is_function)
        return result, step

    def finish(self) -> None:
        """Compare what the check did not look into, and require that it took every step."""
        __tracebackhide__ = True
        self.answers.compare_the_rest(self)
        missed = [
            step for step in (self._expected or [])[self._steps_compared :] if not step.is_function
        ]
        if missed:
            raise WrongKind("wrong-type", f"`{missed[0].call.function}` should be a value")

    @property
    def is_recording(self) -> bool:
        """Whether this is the reference's run."""
        return self._expected is None

    def value_due(self, name: str) -> Any:
        """Return the reference's value in the next step, if that has this name; or else None."""
        step = next(islice(self._expected or [], self._steps_compared, None), None)
        is_due = step and step.call.function == name
        return codec.decode(step.value, self._folder) if step and is_due else None

    def leave_undecided(self, doubt: Undecided) -> None:
        """Pass over the next step, which only a person can judge."""
        self.undecided, self._steps_compared = doubt, self._steps_compared + 1

    def _record(
        self, call: Call, function: Any, values: list[Any], is_function: bool
    ) -> tuple[Any, Step]:
        """Make a call on the reference, and keep what came of it as the step to expect."""
        try:
            result, effects = self._call_with_effects(
                function, values, call, is_procedure=call.function in self._procedures
            )
        except (Exception, SystemExit) as error:
            self.steps.append(Step(call, raised=type(error).__name__, is_function=is_function))
            raise
        require_readable(result if call == THE_FIGURE else codec.decode(effects.figure))
        is_constructor = isinstance(function, type)  # an instance's attributes are not compared
        writer = codec.Writer(self._folder)
        value = writer.pack(_described(_comparable_result(result), is_constructor))
        changed = tuple(effects.changed)
        self.steps.append(
            Step(
                call,
                value,
                effects=effects,
                changed=changed,
                is_function=is_function,
                has_objects=writer.holds_objects,
                any_container=writer.is_lossy and not writer.holds_objects,
                is_object_for_text=writer.is_lossy and _stands_for_text(result, value),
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
        wanted_effects = expected.effects
        rule = self._answer_rules.effects(self._exercise)
        if wanted_effects and wanted_effects.is_beside_value and rule == "optional":
            wanted_effects = None
        try:
            if wanted_effects:
                result, effects = self._call_with_effects(
                    function, values, call, is_procedure=True, may_draw=wanted_effects.has_figure
                )
            else:
                result, effects = invoke(function, values, call.keywords), None
        except (Exception, SystemExit) as error:
            # An unknown name is a slip, and no way of raising, whatever the check would accept.
            is_slip = isinstance(error, NameError) and type(error).__name__ != expected.raised
            if is_slip or not (expected.raised or (is_length and type(error) is TypeError)):
                self.mismatch = self.mismatch or Mismatch(f"it raised `{type(error).__name__}`")
            raise
        if expected.raised:
            problem = "it should have ended" if expected.raised == "StopIteration" else ""
            raise WrongKind("should-raise", problem or f"it should raise `{expected.raised}` here")
        wanted = codec.decode(expected.value, self._folder)
        if isinstance(result, ScriptRun):
            _require_same_ending(result, wanted)
        elif not (wanted_effects and wanted_effects.replaces_value and wanted is None):
            _require_same_kind(result, wanted, expected)
            self.require(call, result, wanted, any_container=expected.any_container)
        if effects and wanted_effects:
            try:
                require_same_effects(effects, wanted_effects, call, self.require)
            except Mismatch:
                if rule or not wanted_effects.is_beside_value:
                    raise
                self.undecided = Undecided(ONLY_EFFECTS_DIFFER)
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
        is_procedure: bool,
        may_draw: bool = True,
    ) -> tuple[Any, Effects]:
        """Call `function`, and return its result with its effects."""
        __tracebackhide__ = True
        folder, outer = Folder(Path(self._folder), reads_all=True), sys.stdout
        drawing = DrawnByCall(self.pyplot() if self.pyplot and may_draw else None)
        streams, calls_before = _texts_of_streams(values), len(self.callbacks_made or ())
        with redirect_stdout(io.StringIO()) as stdout, drawing.capturing():
            try:
                result = invoke(function, values, call.keywords)
            finally:
                outer.write(stdout.getvalue())
        is_beside_value = not is_procedure and result is not None
        printed = result.stdout if isinstance(result, ScriptRun) else stdout.getvalue()
        return result, Effects(
            printed.replace(self._folder, "."),
            self._changed_arguments(call, values),
            folder.changes(),
            codec.encode(drawing.read(beside=result if is_beside_value else None)),
            callbacks=self._callbacks_since(calls_before),
            streams=dict(_texts_of_streams(values).items() - streams.items()),
            is_beside_value=is_beside_value,
        )

    def _callbacks_since(self, start: int) -> list[Call] | None:
        """Return the calls of what the check passed in, each named by the function's position."""
        if self.callbacks_made is None:
            return None
        numbers = {id(function): number for number, function in enumerate(self._callbacks)}
        return [
            Call(str(numbers[id(function)]), tuple(arguments))
            for function, arguments in self.callbacks_made[start:]
            if id(function) in numbers
        ]

    def _changed_arguments(self, call: Call, values: list[Any]) -> dict[int, bytes]:
        now = (
            (position, codec.encode(value, self._folder))
            for position, value in enumerate(values)
            if type(value) not in (int, float, str) and not is_proxy(value)
        )
        return {position: data for position, data in now if data != call.arguments[position]}

    def require(
        self, call: Call, actual: Any, expected: Any, *, any_container: bool = False
    ) -> None:
        """Raise a Mismatch unless an answer agrees with the expected one, or may."""
        __tracebackhide__ = True
        if holds_objects(expected):
            actual, expected = without_objects(actual, expected)
        try:
            self._answer_rules.require(
                call,
                simplified(actual),
                simplified(expected),
                self._exercise,
                earlier=self._calls,
                any_container=any_container,
            )
        except Undecided as doubt:
            self.undecided = doubt
        except (TypeError, ValueError, AttributeError, KeyError, IndexError) as error:
            raise WrongValue("it is not the expected answer") from error  # too odd to compare


def _comparable_result(result: Any) -> Any:
    is_script = isinstance(result, ScriptRun)
    return {"exit code": result.code, "crash": result.crash} if is_script else result


def _stands_for_text(result: Any, encoded: bytes) -> bool:
    return not isinstance(result, str) and type(codec.decode(encoded)) is str


def _require_same_kind(result: Any, wanted: Any, expected: Step) -> None:
    """Refuse what would pass for the answer only because of how that was recorded."""
    is_iterator = isinstance(wanted, Opaque) and wanted.type_name == "iterator"
    if is_iterator and type(result) in (str, set, frozenset, dict):
        problem = f"it returned a `{type(result).__name__}` where a generator was asked for"
        raise WrongKind("wrong-type", problem)
    if expected.is_object_for_text and type(result) is str:
        raise WrongKind("wrong-type", "it returned text where an enum's member was asked for")
    # Named tuples are equal if their items are, even where the names are the other way round.
    pairs = zip(result, wanted, strict=False) if type(result) is type(wanted) is list else ()
    for pair in (result, wanted), *islice(pairs, 1):
        given, due = (part._fields if codec.is_named_tuple(type(part)) else () for part in pair)
        if given != due and sorted(given) == sorted(due):
            raise WrongKind("wrong-order", f"its fields are in the order {given}, not {due}")


def _require_same_ending(run: ScriptRun, expected: dict[str, Any]) -> None:
    if run.crash and not expected.get("crash"):
        raise WrongValue(f"it crashed with `{run.crash}`, where it should end by itself")
    if run.code != expected["exit code"]:
        raise WrongValue(f"its exit code is {run.code}, and not {expected['exit code']}")


def _texts_of_streams(values: list[Any]) -> dict[int, str]:
    streams = (
        (position, value.getvalue())
        for position, value in enumerate(values)
        if type(value) in (io.StringIO, io.BytesIO) and not value.closed
    )
    return {
        position: text if isinstance(text, str) else text.decode("latin-1")
        for position, text in streams
    }


def _described(value: Any, is_constructor: bool) -> Any:
    if is_constructor:
        return Opaque(type(value).__name__)
    return Opaque("iterator") if hasattr(type(value), "__next__") else value
