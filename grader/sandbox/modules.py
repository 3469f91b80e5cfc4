"""A student's modules as a check sees them."""

import importlib
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from types import FunctionType, ModuleType
from typing import Any

from grader.protocol.messages import Failure
from grader.protocol.proxies import RemoteNamespace, get_attribute, is_proxy, peer_of
from grader.protocol.undefined import Undefined
from grader.sandbox.connection import Connection

# The import system reads and sets these, and they mean nothing on the other side.
_LOCAL = ("__spec__", "__loader__", "__package__", "__path__", "__name__", "__file__", "__cached__")


class ModuleProxy(ModuleType):
    """A proxy for a module in the student's process."""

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
                return Undefined(name, connection.fail)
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
        """Tie a function that a check holds to its present object, before its name is rebound."""
        if (function := self._functions.pop(name)) is not None:
            self._connection.alias(function, self._connection.perform("getattr", self, name))


def _state(module: ModuleProxy) -> dict[str, Any]:
    state: dict[str, Any] = vars(ModuleType)["__dict__"].__get__(module)
    return state


def expect(
    module: ModuleProxy, defined: Collection[str], libraries: dict[str, str], *, may_lack: bool
) -> None:
    """Tell a proxy what the reference's module has, for while the file of checks is imported.

    `import *` then brings only these names, with the real libraries, so that a student's file
    cannot replace `abs`, `np` or a fixture. With `may_lack`, a name that the student's module
    lacks spoils only the checks that use it.
    """
    starred = [name for name in (*defined, *libraries) if name[0] != "_"]
    expected = defined if may_lack else ()
    _state(module).update(__all__=starred, _expected=expected, _libraries=libraries)


def finish_importing(module: ModuleProxy) -> None:
    """Undo `expect`: from now on, a missing name is an AttributeError."""
    _state(module).update(_expected=(), _libraries={})


def connection_of(value: Any) -> Connection | None:
    """Return the connection to the process that holds a module or an object, if another does."""
    if type(value) is ModuleProxy:
        peer = value._connection
    else:
        peer = peer_of(type(value)) if is_proxy(value) else None
    return peer if isinstance(peer, Connection) else None


def unobserved(value: Any) -> AbstractContextManager[None]:
    """Return a context in which the use of a student's module or object is not transcribed."""
    connection = connection_of(value)
    return connection.unobserved() if connection else nullcontext()


def imported_name(value: Any) -> str:
    """Return the name by which the checks imported one of the student's objects, if they did."""
    peer = peer_of(type(value)) if is_proxy(value) else None
    return peer.label_of(value) if isinstance(peer, Connection) else ""


def provide(module: ModuleProxy, name: str, value: Any) -> None:
    """Let the checks find `value` in the module, without asking the student's process."""
    _state(module)[name] = value


def know_functions(module: ModuleProxy, names: Collection[str]) -> None:
    """Tell a proxy its module's functions, so that a call to one takes a single round trip."""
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
