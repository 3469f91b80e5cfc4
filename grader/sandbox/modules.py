"""A student's modules as a check sees them."""

import dis
import importlib
import inspect
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from grader.protocol.messages import Failure
from grader.protocol.proxies import RemoteNamespace, get_attribute, is_proxy, peer_of
from grader.sandbox.connection import Connection

# The import system reads and sets these, and they mean nothing on the other side.
_LOCAL = ("__spec__", "__loader__", "__package__", "__path__", "__name__", "__file__", "__cached__")
_CODE = (FunctionType, MethodType)


class ModuleProxy(ModuleType):
    """Stands for a module in the student's process."""

    def __init__(self, name: str, connection: Connection) -> None:
        super().__init__(name)
        state = _state(self)
        state.update(_connection=connection, _expected=(), _libraries={})
        state.update(_functions=_Functions(name, connection, set()))
        del state["__doc__"]
        connection.adopt(self, name)

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        connection: Connection = self._connection
        if name in self._libraries:
            return importlib.import_module(self._libraries[name])
        if name == "__file__":
            return f"{self.__name__}.py"
        if name in _LOCAL:
            raise AttributeError(name)
        if connection.run:
            connection.run.uses.add(f"{self.__name__}:{name}")
        if (function := self._functions.get(name)) is not None:
            return function
        try:
            return get_attribute(connection, self, name)
        except AttributeError:
            if name in self._expected:
                return Undefined(name, connection)
            if connection.run:
                connection.run.last_failure = Failure("undefined", message=name)
            raise

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _LOCAL or isinstance(value, ModuleProxy):
            _state(self)[name] = value
        else:
            self._pin(name)
            self._connection.perform("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        self._pin(name)
        self._connection.perform("delattr", self, name)

    def __dir__(self) -> list[str]:
        return list(self._connection.perform("dir", self))

    @property
    def __dict__(self) -> Any:  # type: ignore[override]
        return RemoteNamespace(self._connection, self, _state(self))

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._connection.perform("getattr", self, "__doc__")

    def _pin(self, name: str) -> None:
        """A function that a check holds must stay itself when its name is given to another."""
        if (function := self._functions.pop(name)) is not None:
            self._connection.alias(function, self._connection.perform("getattr", self, name))


def _state(module: ModuleProxy) -> dict[str, Any]:
    state: dict[str, Any] = vars(ModuleType)["__dict__"].__get__(module)
    return state


def expect(module: ModuleProxy, defined: Collection[str], libraries: dict[str, str]) -> None:
    """Tell a proxy what the reference's module has, for while the file of checks is imported.

    A missing name then spoils only the checks that use it. And `import *` brings only these, with
    the real libraries, so that a student's file cannot replace `abs`, `np` or a fixture.
    """
    starred = [name for name in (*defined, *libraries) if name[0] != "_"]
    _state(module).update(__all__=starred, _expected=defined, _libraries=libraries)


def finish_importing(module: ModuleProxy) -> None:
    _state(module).update(_expected=(), _libraries={})


def unobserved(value: Any) -> AbstractContextManager[None]:
    """Within it, what is done with a student's module or object is in no transcript."""
    if type(value) is ModuleProxy:
        peer = value._connection
    else:
        peer = peer_of(type(value)) if is_proxy(value) else None
    return peer.unobserved() if isinstance(peer, Connection) else nullcontext()


def provide(module: ModuleProxy, name: str, value: Any) -> None:
    """Let the checks find `value` in the module, without asking the student's process."""
    _state(module)[name] = value


def know_functions(module: ModuleProxy, names: Collection[str]) -> None:
    """These can be called in one round trip, without first being asked for."""
    connection = module._connection
    _state(module)["_functions"] = _Functions(module.__name__, connection, set(names))


class _Functions:
    def __init__(self, module: str, connection: Connection, names: set[str]) -> None:
        self._module, self._connection, self._names = module, connection, names
        self._made: dict[str, FunctionByName] = {}

    def get(self, name: str) -> "FunctionByName | None":
        if name in self._names and name not in self._made:
            self._made[name] = FunctionByName(self._module, name, self._connection)
        return self._made.get(name)

    def pop(self, name: str) -> "FunctionByName | None":
        self._names.discard(name)
        return self._made.pop(name, None)


class FunctionByName:
    """One of the module's functions, which the student's process looks up when it is used."""

    def __init__(self, module: str, name: str, connection: Connection) -> None:
        self.__name__ = name
        self._connection = connection
        connection.adopt(self, f"{module}:{name}")
        connection.label(self, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return self._connection.perform("call", self, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return get_attribute(self._connection, self, name)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._connection.perform("getattr", self, "__doc__")

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return FunctionType


def require_defined(test: Any, parameters: Collection[Any]) -> None:
    """Fail a test that names something undefined, though `is not None` would never use it."""
    found, seen = [test, *parameters], set()
    for each in found:
        if type(each) is Undefined:
            each()
        function = inspect.unwrap(getattr(each, "__func__", each)) if type(each) in _CODE else None
        if type(function) is FunctionType and function not in seen:
            seen.add(function)
            is_own = function.__module__ == test.__module__
            found += map(function.__globals__.get, _globals_in(function.__code__) * is_own)


@cache
def _globals_in(code: CodeType) -> list[str]:
    names = [each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"]
    inner = (each for each in code.co_consts if type(each) is CodeType)
    return names + [name for each in inner for name in _globals_in(each)]


class Undefined:
    """Takes the place of a name that the student's module lacks. Any use of it fails the check."""

    def __init__(self, name: str, connection: Connection) -> None:
        vars(self).update(_failure=Failure("undefined", message=name), _connection=connection)

    def _fail(self, *args: object, **kwargs: object) -> Any:
        self._connection.fail(self._failure)

    __call__ = __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = __len__ = _fail
    __hash__ = object.__hash__

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):  # pytest looks over every global of a test file
            raise AttributeError(name)
        return self._fail()
