"""Let tests import a name that the student's module lacks, and fail only those that use it."""

import dis
import inspect
from collections.abc import Callable, Collection
from functools import cache
from types import CodeType, FunctionType, MethodType
from typing import Any, NoReturn

from grader.protocol.messages import Failure


class Undefined:
    """A placeholder for a name that the student's module lacks. Any use of it calls `fail`."""

    def __init__(self, name: str, fail: Callable[[Failure], NoReturn]) -> None:
        self._failure = Failure("undefined", message=name)
        self._fail = fail

    def __call__(self, *args: object, **kwargs: object) -> Any:
        self._fail(self._failure)

    __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = __len__ = __call__
    __hash__ = object.__hash__

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):  # pytest looks over every global of a test file
            raise AttributeError(name)
        return self()


def require_defined(test: Any, parameters: Collection[Any]) -> None:
    """Fail a test that names something undefined, though `is not None` would never use it."""
    reached, seen = [test, *parameters], set()
    for value in reached:  # it grows as the test's helpers turn up
        if type(value) is Undefined:
            value()
        if type(value) not in (FunctionType, MethodType):
            continue
        function = inspect.unwrap(getattr(value, "__func__", value))
        is_own = type(function) is FunctionType and function.__module__ == test.__module__
        if is_own and function not in seen:
            seen.add(function)
            reached += map(function.__globals__.get, _globals_read_by(function.__code__))


@cache
def _globals_read_by(code: CodeType) -> list[str]:
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    inner = (constant for constant in code.co_consts if type(constant) is CodeType)
    return names + [name for nested in inner for name in _globals_read_by(nested)]
