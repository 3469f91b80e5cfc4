"""The `agrees` fixture: use the student's code, and compare each answer with the reference's.

The reference's answers are those that it gave when it went through the same check. So objects,
generators, callbacks and files need no second copy, and a handout needs no reference.
"""

import io
import operator
import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.grading.compare import Mismatch, WrongKind, WrongValue, simplified
from grader.grading.effects import Effects, asked_for, require_same_effects
from grader.grading.figures import LastFigure, comparable, drawn
from grader.grading.judge import Judge
from grader.grading.scripts import ScriptRun
from grader.protocol import codec
from grader.protocol.calling import invoke
from grader.protocol.codec import Opaque
from grader.protocol.folders import Folder
from grader.protocol.messages import Call
from grader.protocol.proxies import ARITHMETIC, is_proxy, peer_of

# How much of a generator is compared when the check itself takes nothing from it.
MAX_ITEMS = 1000
_FIGURES = ("Figure", "Axes")


class Step(Struct, frozen=True, array_like=True):
    """One thing that a check did through `agrees`, and what came of it."""

    call: Call
    value: bytes = b""
    # The name of the exception that was raised instead.
    raised: str = ""
    # Only where the reference returns None, or is a script.
    effects: Effects | None = None
    # The positions of the arguments that were changed.
    changed: tuple[int, ...] = ()
    # It calls one of the module's functions, rather than an object's method.
    is_function: bool = False


def settle_effects(
    runs: list[list[Step]], procedures: frozenset[str], *, are_per_call: bool
) -> None:
    """Decide which effects count, once all the steps of an exercise have been recorded.

    They count for a function that only ever returned None. With `are_per_call` they also count
    where one that otherwise gives a value returned None.
    """
    steps = [step for run in runs for step in run if not step.raised]
    for function in {step.call.function for step in steps}:
        seen = [step.effects for step in steps if step.call.function == function]
        effects = [each for each in seen if each]
        has_any = any(each.has_any for each in effects)
        is_procedure = function in procedures or (has_any and all(seen))
        counts = is_procedure or (has_any and are_per_call)
        narrowed = asked_for(effects, replaces_value=is_procedure)
        for run in runs:
            for at, step in enumerate(run):
                if step.effects and step.call.function == function:
                    run[at] = replace(step, effects=narrowed(step.effects) if counts else None)


class Comparison:
    """The steps of one run of one check. Without `expected`, it only records them.

    `ask` has the reference answer a call that it did not meet in rehearsal, where it is at hand.
    """

    def __init__(
        self,
        judge: Judge,
        exercise: str,
        folder: str,
        expected: list[Step] | None,
        ask: Callable[[Call], Step | None] | None = None,
        procedures: frozenset[str] = frozenset(),
    ) -> None:
        self.steps: list[Step] = []
        # It fails the check even if the check catches it.
        self.mismatch: Mismatch | None = None
        self.unexamined: list[Agreeing] = []
        # Gives the `pyplot` that the code draws with, if the reference draws.
        self.pyplot: Callable[[], Any] | None = None
        self._judge = judge
        self._exercise = exercise
        self._folder = folder
        self._expected = expected
        self._ask = ask
        self._procedures = procedures
        self._count = 0

    def step(
        self,
        name: str,
        function: Any,
        values: list[Any],
        keywords: tuple[str, ...] = (),
        *,
        is_function: bool = False,
    ) -> Any:
        __tracebackhide__ = True
        values = [_unwrapped(value) for value in values]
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
        for wrapper in list(self.unexamined):
            name, target = wrapper.__agreeing__[1:]
            if name in _FIGURES:
                self.step("the figure", lambda it=target: self._read(it), [])
            elif name == "iterator":
                self.step("its items", lambda it=target: list(islice(it, MAX_ITEMS)), [])
            else:
                continue
            _opened(wrapper)
        missed = [step for step in (self._expected or [])[self._count :] if not step.is_function]
        if missed:
            raise WrongKind("wrong-type", f"`{missed[0].call.function}` should be a value")

    def _record(self, call: Call, function: Any, values: list[Any], is_function: bool) -> Any:
        try:
            result, effects = self._observed(
                function, values, call, call.function in self._procedures
            )
        except (Exception, SystemExit) as error:
            self.steps.append(Step(call, raised=type(error).__name__, is_function=is_function))
            raise
        is_made = isinstance(function, type)  # what a class holds is its own business
        value = codec.encode(_described(_answer(result), is_made), self._folder)
        changed = tuple(self._changes(call, values))
        self.steps.append(Step(call, value, "", effects, changed, is_function))
        return self._passed_on(result, self.steps[-1])

    def _compare(self, call: Call, function: Any, values: list[Any], is_function: bool) -> Any:
        __tracebackhide__ = True
        expected = self._expected_for(call, is_function)
        if is_function and expected.call != call and not _holds_objects(expected.call.values()):
            call = expected.call  # with no reference at hand, try the input that it was tried on
            values = [codec.decode(argument, self._folder) for argument in call.arguments]
        # `list(x)` asks for a length, and does without one.
        is_length = call.function == "__len__"
        if is_length and expected.raised == "TypeError":
            raise TypeError("it has no length")
        try:
            if expected.effects:
                draws = expected.effects.has_figure
                result, effects = self._observed(function, values, call, True, draws)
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
            self._require(call, _answer(result), wanted)
        if effects and expected.effects:
            require_same_effects(effects, expected.effects, call, self._require)
        # The deduction is the whole cost of a change that the reference does not make.
        for position in self._changes(call, values).keys() - set(expected.changed):
            codec.refill(values[position], codec.decode(call.arguments[position], self._folder))
        return self._passed_on(result, expected)

    def _expected_for(self, call: Call, is_function: bool) -> Step:
        assert self._expected is not None
        recorded = self._expected[self._count : self._count + 1]
        self._count += 1
        if recorded and recorded[0].call == call:
            return recorded[0]
        if is_function and self._ask and (answered := self._ask(call)):
            return answered
        if recorded and recorded[0].call.function == call.function:
            return recorded[0]
        raise WrongKind(
            "wrong-type", f"the check could not go on to `{call.function}` as it should"
        )

    def _observed(
        self, function: Any, values: list[Any], call: Call, is_due: bool, may_draw: bool = True
    ) -> tuple[Any, Effects | None]:
        """The result and the effects. Unless they are due, a result other than None has none."""
        __tracebackhide__ = True
        folder, outer = Folder(Path(self._folder), reads_all=True), sys.stdout
        last = LastFigure(self.pyplot() if self.pyplot and may_draw else None, self._read)
        with redirect_stdout(io.StringIO()) as stdout, last.kept() if is_due else nullcontext():
            try:
                result = invoke(function, values, call.keywords)
            finally:
                outer.write(stdout.getvalue())
        if not is_due and result is not None:
            return result, None
        printed = result.stdout if isinstance(result, ScriptRun) else stdout.getvalue()
        changes, files = self._changes(call, values), folder.changes()
        return result, Effects(
            printed.replace(self._folder, "."), changes, files, codec.encode(last.read())
        )

    def _read(self, figure: Any) -> Any:
        return comparable(figure) if self._expected is None else drawn(figure)

    def _changes(self, call: Call, values: list[Any]) -> dict[int, bytes]:
        now = (
            (position, codec.encode(value, self._folder))
            for position, value in enumerate(values)
            if type(value) not in (int, float, str) and not is_proxy(value)
        )
        return {position: data for position, data in now if data != call.arguments[position]}

    def _require(self, call: Call, actual: Any, expected: Any) -> None:
        __tracebackhide__ = True
        if _holds_objects(expected):
            actual, expected = _without_objects(actual, expected)
        try:
            self._judge.require(call, simplified(actual), simplified(expected), self._exercise)
        except (TypeError, ValueError, AttributeError, KeyError, IndexError) as error:
            raise WrongValue("it is not the expected answer") from error  # too odd to compare

    def _passed_on(self, result: Any, step: Step) -> Any:
        """The result for the check, with each object in it wrapped so that it is compared too."""
        return (
            self._wrapped(result, codec.decode(step.value)) if b"opaque" in step.value else result
        )

    def _wrapped(self, value: Any, expected: Any) -> Any:
        if isinstance(expected, Opaque):
            self.unexamined.append(Agreeing(self, expected.type_name, value))
            return self.unexamined[-1]
        if not _holds_objects(expected):
            return value
        if isinstance(expected, dict):
            return {key: self._wrapped(value[key], part) for key, part in expected.items()}
        parts = map(self._wrapped, value, expected)
        return expected._make(parts) if hasattr(expected, "_make") else type(expected)(parts)


class Agreeing:
    """Wraps a module, a function or an object of the student's."""

    __agreeing__: tuple[Comparison, str, Any]

    def __init__(
        self, comparison: Comparison, name: str, target: Any, *, of_module: bool = False
    ) -> None:
        vars(self).update(__agreeing__=(comparison, name, target), __of_module__=of_module)
        if is_proxy(target):
            peer_of(target if isinstance(target, type) else type(target)).alias(self, target)

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith("__"):
            raise AttributeError(name)
        comparison, own_name, target = _opened(self)
        value = getattr(target, name)
        if isinstance(value, type) and issubclass(value, BaseException):
            return value
        if callable(value):
            return Agreeing(comparison, name, value, of_module=not own_name)
        return comparison.step(name, lambda: value, [])

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_opened(self)[2], name, _unwrapped(value))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        comparison, name, target = _opened(self)
        is_function = vars(self)["__of_module__"] and not isinstance(target, type)
        values = [*args, *kwargs.values()]
        return comparison.step(name, target, values, tuple(kwargs), is_function=is_function)

    def __hash__(self) -> int:
        return hash(self.__agreeing__[2])


def _opened(wrapper: Agreeing) -> tuple[Comparison, str, Any]:
    comparison = wrapper.__agreeing__[0]
    comparison.unexamined = [each for each in comparison.unexamined if each is not wrapper]
    return wrapper.__agreeing__


def _compared(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Agreeing, *args: Any) -> Any:
        __tracebackhide__ = True
        comparison, _, target = _opened(self)
        return comparison.step(name, lambda *values: function(target, *values), list(args))

    return method


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda target, other: function(other, target)


_BINARY = {name: vars(operator).get(f"__{name}__", divmod) for name in ARITHMETIC}
_OPERATORS: dict[str, Callable[..., Any]] = {
    **_BINARY,
    **{f"r{name}": _reflected(function) for name, function in _BINARY.items()},
    **{
        name: vars(operator)[f"__{name}__"]
        for name in [
            "eq",
            "ne",
            "lt",
            "le",
            "gt",
            "ge",
            "neg",
            "pos",
            "invert",
            "abs",
            "contains",
            "getitem",
            "setitem",
            "delitem",
        ]
    },
    **{f"i{name}": vars(operator)[f"__i{name}__"] for name in ARITHMETIC if name != "divmod"},
    **{each.__name__: each for each in (len, iter, next, reversed, bool, float, int, round)},
    **{each.__name__: each for each in (str, repr, format)},
    "enter": lambda it: it.__enter__(),
    "exit": lambda it, *error: it.__exit__(*error),
}
for _name, _function in _OPERATORS.items():
    setattr(Agreeing, f"__{_name}__", _compared(f"__{_name}__", _function))


def _unwrapped(value: Any) -> Any:
    if type(value) is Agreeing:
        return _opened(value)[2]
    if type(value) in (list, tuple) and Agreeing in map(type, value):
        return type(value)(map(_unwrapped, value))
    return value


def _answer(result: Any) -> Any:
    return {"exit code": result.code} if isinstance(result, ScriptRun) else result


def _described(value: Any, is_made: bool) -> Any:
    if is_made:
        return Opaque(type(value).__name__)
    return Opaque("iterator") if hasattr(type(value), "__next__") else value


def _holds_objects(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_holds_objects, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Opaque)


def _without_objects(actual: Any, expected: Any) -> tuple[Any, Any]:
    """Where the reference has an object, any will do for now: what it does is compared later."""
    if isinstance(expected, Opaque):
        return (None, True) if actual is None else (True, True)
    if isinstance(expected, dict) and isinstance(actual, dict) and actual.keys() == expected.keys():
        pairs = [_without_objects(actual[key], part) for key, part in expected.items()]
    elif not _holds_objects(expected):
        return actual, expected
    elif isinstance(actual, list | tuple) and len(actual) == len(expected):
        pairs = list(map(_without_objects, actual, expected))
    else:
        raise WrongKind("wrong-shape", f"it should hold {len(expected)} things")
    return tuple(one for one, _ in pairs), tuple(other for _, other in pairs)
