"""What student code may do with the objects that a check passes to it.

A library's object goes over as a pickled copy, since its methods could reach the whole machine.
The check's own functions and objects stay here, and only their public behaviour is lent.
"""

import functools
import io
import pickle
import signal
import sys
import threading
import types
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NoReturn

from grader.protocol.contents import is_library, own_members
from grader.protocol.messages import Failure
from grader.protocol.proxies import is_proxy
from grader.sandbox.link import Ended

if sys.platform == "linux":
    from signal import setitimer  # by name, since the guard may keep it from a check

_TEST_TOOLS = ("unittest", "pytest", "_pytest", "grader")
# Libraries' classes whose methods do nothing but keep data, or read and write one stream.
_HARMLESS_MODULES = ("collections", "collections.abc", "enum", "abc", "typing", "io", "_io")
_HARMLESS_BUILTINS = (object, list, dict, set, frozenset, tuple, int, float, str, bytes)
_RESUMING = ("send", "throw", "close", "asend", "athrow", "aclose")
_RESUMABLE = (types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)
# `format` follows any attribute that its text names. A mock keeps its records in the last.
_CLOSED = ("format", "format_map", "method_calls")
_BEHAVIOUR = ("call", "special", "await", "contents", "copy", "deepcopy", "list", "getitem")


def stays_here(value: Any) -> bool:
    """Tell whether an object is lent as a handle, rather than copied or sent by name."""
    kind = type(value)
    if is_proxy(value) or issubclass(kind, BaseException | io.IOBase) or hasattr(kind, "__next__"):
        return True
    if kind is functools.partial:  # it may have bound a list that the check will look in
        return True
    if kind in (types.MethodType, types.BuiltinMethodType, types.MethodWrapperType):
        return not isinstance(value.__self__, types.ModuleType | types.NoneType | type) or (
            isinstance(value.__self__, type) and _belongs_to_checks(value.__self__)
        )
    is_named = issubclass(kind, type) or kind is types.FunctionType or hasattr(kind, "cache_info")
    return _belongs_to_checks(value if is_named else kind)


def is_mock(value: Any) -> bool:
    """Tell whether an object is one of `unittest.mock`'s."""
    return not is_proxy(value) and type(value).__module__ == "unittest.mock"


def pickled(value: Any, pack_handle: Callable[[Any], bytes]) -> bytes | None:
    """Return a pickled copy of an object, or None if it cannot be pickled.

    Any of the check's own objects inside it become handles.
    """

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> bytes | None:
            return pack_handle(part) if stays_here(part) else None

    stream = io.BytesIO()
    try:
        Pickler(stream).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    return stream.getvalue()


def require_permitted(operator: str, values: list[Any], *, was_passed: bool) -> None:
    """Raise unless student code may apply this operator to an object that the check lent.

    `was_passed` is False for a class that the student knows only as the type of an object.
    """
    target = values[1] if operator == "special" else values[0]
    if operator in ("getattr", "setattr", "delattr"):
        if not (type(values[1]) is str and _is_public(target, values[1], operator)):
            raise AttributeError(f"{values[1]!r} of what the check passed in is closed")
    elif operator not in _BEHAVIOUR:
        raise TypeError("what the check passed in cannot be looked into")
    elif isinstance(target, type) and not was_passed and not _is_plain_class(target):
        raise TypeError("the check did not pass this class in")


def _belongs_to_checks(named: Any) -> bool:
    module = str(getattr(named, "__module__", ""))
    return not is_library(module) or module.partition(".")[0] in _TEST_TOOLS


def _is_own(kind: type) -> bool:
    return not is_library(kind.__module__) and kind.__module__.partition(".")[0] != "grader"


def _is_harmless(kind: type) -> bool:
    return _is_own(kind) or kind in _HARMLESS_BUILTINS or kind.__module__ in _HARMLESS_MODULES


def _is_plain_class(kind: type) -> bool:
    is_safe = all(_is_harmless(base) or issubclass(base, BaseException) for base in kind.__mro__)
    return _is_own(kind) and is_safe and not issubclass(kind, io.IOBase)


def _is_public(target: Any, name: str, operator: str) -> bool:
    kind = type(target)
    if name in ("__name__", "__doc__"):  # a decorator copies them
        return operator == "getattr" and kind is types.FunctionType
    if name.startswith("_") or name in _CLOSED or kind is types.ModuleType:
        return False
    if kind in _RESUMABLE:
        return name in _RESUMING
    classes = (*target.__mro__, *kind.__mro__) if issubclass(kind, type) else kind.__mro__
    if owner := next((base for base in classes if name in own_members(base)), None):
        is_mocked = owner is kind and kind.__module__ == "unittest.mock"  # each has its own class
        return is_mocked or (_is_harmless(owner) and (_is_own(classes[0]) or owner is not object))
    return _is_own(classes[0]) or is_mock(target) or issubclass(kind, io.IOBase)


class CallbackLimits:
    """Limits of time and memory on a callback, which a student's arguments could make run away."""

    def __init__(self, stack: ExitStack, memory_mb: int) -> None:
        self._can_interrupt = (
            sys.platform == "linux" and threading.current_thread() is threading.main_thread()
        )
        if sys.platform == "linux":
            import resource

            mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
            soft, hard = resource.getrlimit(resource.RLIMIT_AS)
            if soft == resource.RLIM_INFINITY:
                # A callback may import a library, or be the first to use BLAS.
                resource.setrlimit(resource.RLIMIT_AS, (mapped + ((memory_mb + 1024) << 20), hard))
                stack.callback(resource.setrlimit, resource.RLIMIT_AS, (soft, hard))
        if self._can_interrupt:
            stack.callback(
                signal.signal, signal.SIGPROF, signal.signal(signal.SIGPROF, _raise_timeout)
            )

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Raise Ended in this context after so much CPU time. Only Linux's main thread can."""
        if self._can_interrupt:
            setitimer(signal.ITIMER_PROF, max(seconds, 0.01))
        try:
            yield
        finally:
            if self._can_interrupt:
                setitimer(signal.ITIMER_PROF, 0)


def _raise_timeout(*details: object) -> NoReturn:
    raise Ended(Failure("time"))
