"""The `agrees` fixture: use the student's code, and compare each answer with the reference's.

The reference's answers are those that it gave when it went through the same check. So objects,
generators, callbacks and files need no second copy, and a handout needs no reference.
"""

import operator
from collections.abc import Callable
from typing import Any

from grader.grading.comparison.objects import holds_objects
from grader.grading.comparison.step_comparison import Comparison
from grader.protocol import codec
from grader.protocol.contents import is_library
from grader.protocol.proxies import ARITHMETIC, OPERATOR_FUNCTIONS, is_proxy, peer_of


class Agreeing:
    """A wrapper that compares each use of a student's module, function or object.

    In `agrees.f(x)`, `__getattr__` wraps the student's `f`, and `__call__` hands it to
    `Comparison.step`. The module's own wrapper has the empty name. A wrapper keeps its state under
    dunder names, so that it hides no attribute of its target.
    """

    __agreeing__: tuple[Comparison, str, Any]

    def __init__(
        self, comparison: Comparison, name: str, target: Any, *, is_module_member: bool = False
    ) -> None:
        state = comparison, name, target
        vars(self).update(
            __agreeing__=state, __is_module_member__=is_module_member, __key__=object()
        )
        if is_proxy(target):
            peer_of(target if isinstance(target, type) else type(target)).alias(self, target)

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith("__"):
            raise AttributeError(name)
        comparison, own_name, target = _mark_used(self)
        value = getattr(target, name)
        if isinstance(value, type) and issubclass(value, BaseException):
            # With `Overdrawn = Exception`, any crash would pass for an Overdrawn.
            is_own = is_proxy(value) or not is_library(value.__module__)
            compared_call(comparison, name, lambda: {"is a class of its own": is_own}, [])
            return value
        if callable(value):
            return Agreeing(comparison, name, value, is_module_member=not own_name)
        return compared_call(comparison, name, lambda: value, [])

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_mark_used(self)[2], name, _unwrapped(value))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        comparison, name, target = _mark_used(self)
        is_function = vars(self)["__is_module_member__"] and not isinstance(target, type)
        values = [*args, *kwargs.values()]
        return compared_call(
            comparison, name, target, values, tuple(kwargs), is_function=is_function
        )

    def __hash__(self) -> int:
        return hash(self.__agreeing__[2])


def _mark_used(wrapper: Agreeing) -> tuple[Comparison, str, Any]:
    """Mark a wrapper as used by the check, and return its comparison, name and target."""
    comparison = wrapper.__agreeing__[0]
    if answer := comparison.answers.unexamined.pop(vars(wrapper)["__key__"], None):
        comparison.answers.examined.append(answer)
    return wrapper.__agreeing__


def compared_call(
    comparison: Comparison,
    name: str,
    function: Any,
    values: list[Any],
    keywords: tuple[str, ...] = (),
    *,
    is_function: bool = False,
) -> Any:
    """Make a call as a compared step, and return its result for the check.

    Each object in the result is wrapped, so that its later use is compared too.
    """
    __tracebackhide__ = True
    values = list(map(_unwrapped, values))
    result, step = comparison.step(name, function, values, keywords, is_function=is_function)
    if step.has_objects:
        return _wrapped(comparison, result, codec.decode(step.value))
    return result


def _wrapped(comparison: Comparison, value: Any, expected: Any) -> Any:
    if isinstance(expected, codec.Opaque):
        wrapper = Agreeing(comparison, expected.type_name, value)
        comparison.answers.unexamined[vars(wrapper)["__key__"]] = expected.type_name, value
        return wrapper
    if not holds_objects(expected):
        return value
    if isinstance(expected, dict):
        return {key: _wrapped(comparison, value[key], part) for key, part in expected.items()}
    parts = (_wrapped(comparison, *pair) for pair in zip(value, expected, strict=False))
    return expected._make(parts) if hasattr(expected, "_make") else type(expected)(parts)


def _compared_method(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Agreeing, *args: Any) -> Any:
        __tracebackhide__ = True
        comparison, _, target = _mark_used(self)
        try:
            return compared_call(
                comparison, name, lambda *values: function(target, *values), list(args)
            )
        except StopIteration:
            comparison.answers.exhausted.append(target)
            raise

    return method


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda target, other: function(other, target)


_BINARY = {name: vars(operator).get(f"__{name}__", divmod) for name in ARITHMETIC}
_OPERATORS: dict[str, Callable[..., Any]] = {
    **_BINARY,
    **{f"r{name}": _reflected(function) for name, function in _BINARY.items()},
    **{name: vars(operator)[f"__{name}__"] for name in OPERATOR_FUNCTIONS},
    **{f"i{name}": vars(operator)[f"__i{name}__"] for name in ARITHMETIC if name != "divmod"},
    **{call.__name__: call for call in (len, iter, next, reversed, bool, float, int, round)},
    **{call.__name__: call for call in (str, repr, format)},
    "enter": lambda manager: manager.__enter__(),
    "exit": lambda manager, *error: manager.__exit__(*error),
}
for _name, _function in _OPERATORS.items():
    setattr(Agreeing, f"__{_name}__", _compared_method(f"__{_name}__", _function))


def _unwrapped(value: Any) -> Any:
    if type(value) is Agreeing:
        return _mark_used(value)[2]
    if type(value) in (list, tuple) and Agreeing in map(type, value):
        return type(value)(map(_unwrapped, value))
    return value
