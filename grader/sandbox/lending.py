"""How the objects that a check passes to student code cross, and the limits on calling them.

A library's object goes over as a pickled copy, since its methods could reach the whole machine.
The check's own functions and objects stay here, and lent_access.py says what they allow.
"""

import functools
import io
import pickle
import signal
import sys
import tempfile
import threading
import types
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NoReturn

from grader.protocol.address_space import lowest_address_space_limit
from grader.protocol.contents import is_library
from grader.protocol.messages import Failure
from grader.protocol.proxies import is_proxy
from grader.sandbox.link import Ended

if sys.platform != "win32":
    import resource
    from signal import setitimer  # by name, since the guard may keep it from a check

TEST_TOOLS = ("unittest", "pytest", "_pytest", "grader")
STREAMS = (io.IOBase, tempfile._TemporaryFileWrapper)


def stays_here(value: Any) -> bool:
    """Tell whether an object is lent as a handle, rather than copied or sent by name."""
    kind = type(value)
    if is_proxy(value) or issubclass(kind, (BaseException, *STREAMS)) or hasattr(kind, "__next__"):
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


def _belongs_to_checks(named: Any) -> bool:
    module = str(getattr(named, "__module__", ""))
    return not is_library(module) or module.partition(".")[0] in TEST_TOOLS


class CallbackLimits:
    """Limits of time and memory on a callback, which a student's arguments could make run away."""

    def __init__(self, stack: ExitStack, memory_mb: int, *, is_measured: bool) -> None:
        self._can_interrupt = (
            sys.platform != "win32" and threading.current_thread() is threading.main_thread()
        )
        # On macOS only the self-test shows that such a cap works, so it is left to confined runs.
        if sys.platform == "linux" or (sys.platform == "darwin" and is_measured):
            soft, hard = resource.getrlimit(resource.RLIMIT_AS)
            if soft == resource.RLIM_INFINITY:
                # A callback may import a library, or be the first to use BLAS.
                cap = _address_space() + ((memory_mb + 1024) << 20)
                resource.setrlimit(resource.RLIMIT_AS, (cap, hard))
                stack.callback(resource.setrlimit, resource.RLIMIT_AS, (soft, hard))
        if self._can_interrupt:
            stack.callback(
                signal.signal, signal.SIGPROF, signal.signal(signal.SIGPROF, _raise_timeout)
            )

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Raise Ended in this context after so much CPU time. Only the main thread can."""
        if self._can_interrupt:
            setitimer(signal.ITIMER_PROF, max(seconds, 0.01))
        try:
            yield
        finally:
            if self._can_interrupt:
                setitimer(signal.ITIMER_PROF, 0)


def _raise_timeout(*details: object) -> NoReturn:
    raise Ended(Failure("time"))


def _address_space() -> int:
    if sys.platform == "darwin":
        return lowest_address_space_limit()
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
