"""Proxy classes, whose instances forward what is done to them to an object on the other side.

Each class on one side has one proxy class on the other, with the same name, bases and special
methods. So `isinstance`, `except` and Python's own rules for operators work without asking.
"""

import builtins
import io
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn, Protocol

from grader.protocol import codec
from grader.protocol.contents import (
    NO_CONTENTS,
    VALUE_BASES,
    exception_class,
    is_image,
    is_library,
    may_have_contents,
    own_members,
)
from grader.protocol.messages import ClassInfo, clip

ARITHMETIC = (
    *("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "divmod", "pow"),
    *("lshift", "rshift", "and", "xor", "or"),
)
# The other special methods for which the `operator` module has a function.
OPERATOR_FUNCTIONS = (
    *("eq", "ne", "lt", "le", "gt", "ge", "abs", "neg", "pos", "invert"),
    *("contains", "getitem", "setitem", "delitem"),
)
_OTHER_SPECIALS = (
    *("hash", "bool", "call", "len", "iter", "next", "reversed", "fspath", "array"),
    *("enter", "exit", "aenter", "aexit", "aiter", "anext", "await"),
    *("repr", "str", "format", "bytes", "int", "float", "complex", "index"),
    *("round", "trunc", "floor", "ceil"),
)
_ARITHMETIC_VARIANTS = (prefix + name for name in ARITHMETIC for prefix in ("", "r", "i"))
SPECIALS = frozenset(
    f"__{name}__" for name in (*OPERATOR_FUNCTIONS, *_OTHER_SPECIALS, *_ARITHMETIC_VARIANTS)
)
# Libraries probe for these, and would take the answer for a memory address or a setting of pytest.
_NEVER_FORWARDED = (
    *("__array_", "__cuda_", "_as_parameter_", "__text_signature__", "__signature__"),
    *("__test__", "pytest", "_pytest", "_fixture", "__unittest", "_mock_", "__bases__"),
)
# Built-in classes that have no name among the built-ins.
_VIEWS: list[Any] = [{}.keys(), {}.values(), {}.items()]
_UNNAMED = (*vars(types).values(), *map(type, _VIEWS))
_TYPES = {kind.__name__: kind for kind in _UNNAMED if isinstance(kind, type)}
_GENERIC_BASES = ("object", "ABC", "Generic", "Protocol")


class Peer(Protocol):
    """The connection that a proxy belongs to."""

    # Whether this end is in the student's process.
    holds_student_code: bool

    def perform(self, operator: str, /, *args: Any, **kwargs: Any) -> Any:
        """Have the other side apply an operator, and return the result."""

    def special(self, name: str, proxy: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Call a special method on the object behind a proxy."""

    def attribute(self, target: Any, name: str) -> Any:
        """Return an attribute of the object or class behind a proxy."""

    def note_refusal(self) -> None:
        """Note that something could not be done across the connection."""

    def alias(self, stand_in: Any, proxy: Any) -> None:
        """Make `stand_in` cross the connection as `proxy` does."""


def peer_of(kind: type) -> Peer:
    """Return the connection that a proxy class belongs to."""
    peer: Peer = type.__getattribute__(kind, "__peer__")
    return peer


def is_proxy(value: object) -> bool:
    """Tell whether a value is a proxy class, or an instance of one."""
    return type(value) is ProxyClass or type(type(value)) is ProxyClass


def get_attribute(peer: Peer, target: Any, name: str) -> Any:
    """Fetch an attribute from the other side, unless its name is one that is never forwarded."""
    __tracebackhide__ = True
    # Python itself looks for `__notes__` on an exception, perhaps long after its check.
    if name.startswith(_NEVER_FORWARDED) or name == "__notes__":
        raise AttributeError(name)
    return peer.perform("getattr", target, name)


class RemoteNamespace(Mapping[str, Any]):
    """A class's or a module's `__dict__`, as `monkeypatch` and `mock.patch` read it."""

    def __init__(self, peer: Peer, target: Any, own: Mapping[str, Any]) -> None:
        self._peer, self._target, self._own = peer, target, own

    def __getitem__(self, name: str) -> Any:
        # `isinstance` with an abstract class looks for special methods here, at any moment.
        if name.startswith("__") and name != "__init__":
            return self._own[name]
        return self._peer.perform("member", self._target, name)

    def __iter__(self) -> Iterator[str]:
        yield from self._peer.perform("members", self._target)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class ProxyClass(type):
    """The class of proxy classes. It forwards what is done to a class itself."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return peer_of(cls).perform("call", cls, *args, **kwargs)

    def __getattr__(cls, name: str) -> Any:
        return peer_of(cls).attribute(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        peer_of(cls).perform("setattr", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        peer_of(cls).perform("delattr", cls, name)

    def __dir__(cls) -> list[str]:
        return list(peer_of(cls).perform("dir", cls))

    def __iter__(cls) -> Iterator[Any]:
        yield from peer_of(cls).perform("list", cls)

    def __len__(cls) -> int:
        return len(peer_of(cls).perform("list", cls))

    def __bool__(cls) -> bool:
        return True

    def __getitem__(cls, key: Any) -> Any:
        return peer_of(cls).perform("getitem", cls, key)

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> "ProxyClass":
        if "__peer__" not in members:
            peer_of(next(filter(is_proxy, bases))).note_refusal()
            raise TypeError(f"`{name}` cannot inherit from a class that is in another process")
        return super().__new__(cls, name, bases, members)

    __dict__ = property(lambda cls: RemoteNamespace(peer_of(cls), cls, own_members(cls)))  # type: ignore
    __doc__ = property(lambda cls: peer_of(cls).perform("getattr", cls, "__doc__"))


def is_shared(kind: type) -> bool:
    """Tell whether both sides surely have this class, so that a proxy class can inherit from it."""
    return kind in VALUE_BASES or exception_class("builtins", kind.__name__) is kind


def describe_class(kind: type, number: int, number_of: Callable[[type], int]) -> ClassInfo:
    """Return what the other side needs to make a proxy class for `kind`.

    `number_of` returns a base class's number, and describes that class if it is new.
    """
    bases = [base for base in kind.__bases__ if base is not object]
    own = [ancestor for ancestor in kind.__mro__[:-1] if not is_shared(ancestor)]
    specials = {}
    for name in SPECIALS.intersection(name for ancestor in own for name in vars(ancestor)):
        owner = next(ancestor for ancestor in kind.__mro__ if name in vars(ancestor))
        if owner in own:
            specials[name] = vars(owner)[name] is not None
    if is_image(kind):  # it gives NumPy the address of its pixels, which cannot cross
        specials["__array__"] = True
    libraries = (ancestor for ancestor in kind.__mro__ if is_library(ancestor.__module__))
    nearest = next(
        (ancestor for ancestor in libraries if ancestor.__name__ not in _GENERIC_BASES), None
    )
    return ClassInfo(
        number,
        clip(kind.__name__),
        clip(str(kind.__module__)),
        [base.__name__ if is_shared(base) else number_of(base) for base in bases],
        dict(sorted(specials.items())),
        (clip(nearest.__module__), clip(nearest.__name__)) if nearest else None,
        list(kind._fields) if codec.is_named_tuple(kind) else None,  # type: ignore[attr-defined]
        may_have_contents(kind),
    )


def make_class(info: ClassInfo, peer: Peer, known: Mapping[int, type]) -> type:
    """Return a new proxy class for a class of the other side's.

    For a library's exception class that this side has too, return that class itself.
    """
    if real := exception_class(info.module, info.name):
        return real
    bases = [known[base] if isinstance(base, int) else _shared(base) for base in info.bases]
    members: dict[str, Any] = {"__peer__": peer, "__module__": info.module}
    for name in SPECIALS.intersection(info.specials):
        members[name] = _forwarding(peer, name) if info.specials[name] else None
    if "__eq__" in members:
        members.setdefault("__hash__", _forwarding(peer, "__hash__"))
    members["__getattr__"] = lambda self, name: peer.attribute(self, name)
    if info.fields is not None and tuple in bases:
        bases[bases.index(tuple)] = codec.named_tuple(info.name, tuple(info.fields))
    if not any(issubclass(base, BaseException) for base in bases):
        members |= _object_members(peer, info)
    if not any(issubclass(base, (BaseException, *VALUE_BASES)) for base in bases):
        members["__class__"] = property(lambda self: _claimed_class(info) or type(self))
    kind: type[Any] = ProxyClass(info.name, tuple(bases), members)
    if peer.holds_student_code and (claimed := _claimed_class(info)):
        # Libraries tell text from bytes by a stream's type, and do not ask its `__class__`.
        for stream in (io.TextIOBase, io.BufferedIOBase, io.RawIOBase):
            if issubclass(claimed, stream):
                stream.register(kind)
    return kind


def _shared(name: str) -> type:
    values = {base.__name__: base for base in VALUE_BASES}
    return values.get(name) or exception_class("builtins", name) or Exception


def _forwarding(peer: Peer, name: str) -> Callable[..., Any]:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return peer.special(name, self, *args, **kwargs)

    return method


def _object_members(peer: Peer, info: ClassInfo) -> dict[str, Any]:
    def contents(self: Any) -> Any:
        return peer.perform("contents", self) if info.has_contents else NO_CONTENTS

    def refuse_pickling(self: Any, protocol: int) -> NoReturn:
        peer.note_refusal()
        raise TypeError(f"cannot pickle a `{info.name}` that is in another process")

    def function_attribute(self: Any, name: str) -> Any:
        # Every class has a `__module__`, so Python would never ask `__getattr__` for it.
        is_remote = name == "__module__"
        return peer.attribute(self, name) if is_remote else object.__getattribute__(self, name)

    members = {
        "__setattr__": lambda self, name, value: peer.perform("setattr", self, name, value),
        "__delattr__": lambda self, name: peer.perform("delattr", self, name),
        "__dir__": lambda self: peer.perform("dir", self),
        "__copy__": lambda self: peer.perform("copy", self),
        "__deepcopy__": lambda self, memo: peer.perform("deepcopy", self),
        "__dict__": property(lambda self: peer.attribute(self, "__dict__")),
        "__doc__": property(lambda self: peer.perform("getattr", self, "__doc__")),
        "__reduce_ex__": refuse_pickling,
        "__contents__": contents,
    }
    if info.library_class == ("builtins", "function"):  # on a class, it becomes a method
        members["__get__"] = lambda self, instance, owner=None: (
            self if instance is None else types.MethodType(self, instance)
        )
        if peer.holds_student_code:
            members["__getattribute__"] = function_attribute
    return members


def _claimed_class(info: ClassInfo) -> type | None:
    """Return the library class that `isinstance` should take a proxy for. Import nothing."""
    module, name = info.library_class or ("", "")
    if module == "builtins":
        kind = vars(builtins).get(name) or _TYPES.get(name)
    else:
        kind = vars(sys.modules[module]).get(name) if is_library(module) else None
    is_test_tool = module.startswith(("pytest", "_pytest", "unittest"))
    return kind if isinstance(kind, type) and kind is not type and not is_test_tool else None
