"""Apply a student's operations to the objects that a check lent, or refuse them.

Only public behaviour is open. Nothing that is open leads to a check's globals, frames or source.
"""

import dataclasses
import inspect
import io
import types
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from grader.protocol.calling import invoke
from grader.protocol.contents import is_library, own_members
from grader.protocol.operators import OPERATORS
from grader.sandbox.descriptions import CODE_ATTRIBUTES, DESCRIPTIONS, unsealed
from grader.sandbox.lending import STREAMS, TEST_TOOLS, is_mock

# Libraries' classes whose methods do nothing but keep data, or read and write one stream.
_HARMLESS_MODULES = (
    *("collections", "collections.abc", "enum", "abc", "typing"),
    *("io", "_io", "csv", "_csv"),
)
_HARMLESS_BUILTINS = (object, list, dict, set, frozenset, tuple, int, float, str, bytes)
_RESUMING = ("send", "throw", "close", "asend", "athrow", "aclose")
_RESUMABLE = (types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)
# `format` follows any attribute that its text names. A mock keeps its records in the last.
_CLOSED = ("format", "format_map", "method_calls")
_BEHAVIOUR = ("call", "special", "await", "contents", "copy", "deepcopy", "list", "getitem")
# A decorator copies these from a function, and may change them.
_LABELS = ("__name__", "__qualname__", "__doc__", "__module__")
_READABLE = (*_LABELS, "__match_args__", "__slots__", "__members__", "__type_params__")
# What any stream offers, whichever library it comes from.
_STREAM_ATTRIBUTES = frozenset(
    {name for name in (*dir(io.TextIOBase), *dir(io.BufferedIOBase)) if name[0] != "_"}
    | {"name", "mode", "peek"}
)
_MISSING = object()


class LentAccess:
    """The rules for one student's use of what the checks lend.

    `note_refusal` is told whenever something is withheld that plain Python would have given.
    """

    def __init__(self, note_refusal: Callable[[], None]) -> None:
        self._note_refusal = note_refusal
        # Private attributes that the student's code made. Holding the object keeps its id unique.
        self._made: dict[tuple[int, str], Any] = {}

    def apply(
        self, operator: str, values: list[Any], keywords: Sequence[str], *, was_passed: bool
    ) -> Any:
        """Apply an operator to a lent object, or raise if student code may not.

        `was_passed` is False for a class that the student knows only as the type of an object.
        """
        target = values[1] if operator == "special" else values[0]
        if operator in ("dir", "members"):
            return self._open_names(target, OPERATORS[operator](target))
        if operator == "getattr":
            return self._read(target, _as_name(values[1]))
        if operator == "member":
            if not self._is_open(target, _as_name(values[1])):
                self.refuse(KeyError(values[1]))
        elif operator in ("setattr", "delattr"):
            self._require_changeable(target, _as_name(values[1]))
        elif operator not in _BEHAVIOUR:
            self.refuse(TypeError("what the check passed in cannot be looked into"))
        elif isinstance(target, type) and not was_passed and not _is_plain_class(target):
            self.refuse(TypeError("the check did not pass this class in"))
        elif operator == "call":
            values = [target, *map(unsealed, values[1:])]
        return invoke(OPERATORS[operator], values, keywords)

    def refuse(self, error: Exception) -> NoReturn:
        """Note a refusal, and raise the exception that the student's code is to see."""
        self._note_refusal()
        raise error

    def _read(self, target: Any, name: str) -> Any:
        if name in DESCRIPTIONS:
            return DESCRIPTIONS[name](target)
        if name == "__dict__" and (callable(target) or _is_own(type(target))):
            attributes = target.__dict__  # unlike `vars`, it raises AttributeError if there is none
            names = [name for name in attributes if self._is_open(target, name)]
            # `functools.wraps` copies a function's, and needs none of those that are left out.
            if len(names) < len(attributes) and not callable(target):
                self._note_refusal()
            return {name: attributes[name] for name in names}
        if name == "fileno" and issubclass(type(target), STREAMS):
            return lambda: self._refuse_descriptor(target)
        if name in _READABLE or self._is_open(target, name) or _is_shown_field(target, name):
            return getattr(target, name)
        if name == "__func__" and _has_lendable_function(target):
            return target.__func__
        # Libraries probe for many names. Nothing is withheld where there is no such attribute.
        if _may_have(target, name):
            self.refuse(_closed(name))
        raise AttributeError(f"{type(target).__name__!r} object has no attribute {name!r}")

    def _refuse_descriptor(self, stream: Any) -> NoReturn:
        """Refuse a file's descriptor, which would mean another file in the student's process."""
        stream.fileno()  # a stream in memory has none, and says so itself
        self.refuse(io.UnsupportedOperation("fileno"))

    def _require_changeable(self, target: Any, name: str) -> None:
        if self._is_open(target, name) or (name in _LABELS and _is_own_function(target)):
            return
        # A special name could change how the check's own code treats the object.
        is_new = name[:1] == "_" and name[:2] != "__" and not _may_have(target, name)
        kind = target if isinstance(target, type) else type(target)
        if not (is_new and (_is_own_function(target) or _is_own(kind))):
            self.refuse(_closed(name))
        self._made[id(target), name] = target

    def _is_open(self, target: Any, name: str) -> bool:
        return (id(target), name) in self._made or _is_public(target, name)

    def _open_names(self, target: Any, names: Iterable[str]) -> list[str]:
        ordinary = [name for name in names if not name.startswith("__")]
        shown = [name for name in ordinary if self._is_open(target, name)]
        if len(shown) < len(ordinary):
            self._note_refusal()
        return shown


def _as_name(name: Any) -> str:
    if type(name) is not str:
        raise TypeError("an attribute's name must be text")
    return name


def _closed(name: str) -> AttributeError:
    return AttributeError(f"{name!r} of what the check passed in is closed")


def _may_have(target: Any, name: str) -> bool:
    """Tell whether an object may have an attribute, without running any of its code."""
    if inspect.getattr_static(target, name, _MISSING) is not _MISSING:
        return True
    if type(target) is types.MethodType:
        return _may_have(target.__func__, name)
    is_dynamic = any("__getattr__" in own_members(base) for base in type(target).__mro__)
    return is_dynamic and not name.startswith("__")


def _is_own(kind: type) -> bool:
    return not is_library(kind.__module__) and kind.__module__.partition(".")[0] != "grader"


def _is_own_function(target: Any) -> bool:
    """Tell whether an object is a function of the checks', and not a mock in the form of one."""
    if type(target) is not types.FunctionType or is_mock(vars(target).get("mock")):
        return False
    return not _is_of_test_tool(target)


def _is_of_test_tool(function: types.FunctionType) -> bool:
    # Student code can set `__module__`, but not this.
    return str(function.__globals__.get("__name__")).partition(".")[0] in TEST_TOOLS


def _has_lendable_function(method: Any) -> bool:
    """Tell whether an object is a method whose function student code could get from its class."""
    if type(method) is not types.MethodType or not _is_own_function(method.__func__):
        return False
    return not is_library(method.__func__.__globals__.get("__name__"))


def _is_shown_field(target: Any, name: str) -> bool:
    """Tell whether a name is a field of a dataclass, which its `repr` shows anyway."""
    fields = dataclasses.fields(target) if dataclasses.is_dataclass(type(target)) else ()
    return _is_own(type(target)) and any(field.name == name and field.repr for field in fields)


def _is_harmless(kind: type) -> bool:
    return _is_own(kind) or kind in _HARMLESS_BUILTINS or kind.__module__ in _HARMLESS_MODULES


def _is_plain_class(kind: type) -> bool:
    is_safe = all(_is_harmless(base) or issubclass(base, BaseException) for base in kind.__mro__)
    return _is_own(kind) and is_safe and not issubclass(kind, io.IOBase)


def _is_public(target: Any, name: str) -> bool:
    kind = type(target)
    if name.startswith("_") or kind is types.ModuleType:
        return False
    if kind is types.FunctionType:
        return _is_own_function(target)
    if kind is types.CodeType:
        return name in CODE_ATTRIBUTES
    if kind in _RESUMABLE:
        return name in _RESUMING
    if issubclass(kind, STREAMS) and name in _STREAM_ATTRIBUTES:
        return True
    classes = (*target.__mro__, *kind.__mro__) if issubclass(kind, type) else kind.__mro__
    owner = next((base for base in classes if name in own_members(base)), None)
    if name in _CLOSED:
        return _is_own(owner or classes[0])
    if owner:
        is_mocked = owner is kind and kind.__module__ == "unittest.mock"  # each has its own class
        return is_mocked or (_is_harmless(owner) and (_is_own(classes[0]) or owner is not object))
    # What remains is an attribute of this one object, such as a count that is kept on a `partial`.
    is_simple = kind.__module__ in ("csv", "functools") or issubclass(kind, io.IOBase)
    return _is_own(classes[0]) or is_mock(target) or is_simple
