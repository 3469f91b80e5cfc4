"""Set up what student code finds around it: built-ins, seeded randomness and a thread limit."""

import builtins
import errno
import importlib
import os
import random
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NoReturn

from grader.protocol.optional_numpy import HAS_NUMPY, np
from grader.protocol.sandbox_config import MAX_THREADS, TOO_MANY_THREADS

_THREAD_STACK_BYTES = 1 << 20
# Python's audit events for a new process, and what `os.system` gives if it cannot start one.
_STARTS_A_PROCESS = ("subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn")
_NO_SHELL = 127 << 8


def _exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


def _nothing(*args: object, **kwargs: object) -> None:
    return None


class _IdleShell:
    """What a notebook's magics and shell escapes talk to."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _nothing


# What a notebook has without importing it, and a `breakpoint` that nobody need answer.
NOTEBOOK_BUILTINS = {"breakpoint": _nothing, "display": print, "get_ipython": _IdleShell}
# Made once, before any fork: copying it would write to the page of every built-in.
STUDENT_BUILTINS: dict[str, Any] = {
    **vars(builtins),
    **NOTEBOOK_BUILTINS,
    "exit": _exit,
    "quit": _exit,
}


def preload(libraries: Iterable[str]) -> None:
    """Import the libraries that the student's code needs, before its clock and limits start."""
    for library in libraries:
        with suppress(Exception):  # the student's own import will fail likewise, and say so
            importlib.import_module(library)


def reseed(seed: int = 0) -> None:
    """Start the global generators of `random` and of NumPy from this seed."""
    random.seed(seed)
    if HAS_NUMPY:
        np.random.seed(seed)


def remove_luck() -> None:
    """Seed NumPy's unseeded generators, and fill its uninitialised arrays with fixed values.

    The same code must get the same score, so nothing may depend on entropy or stale memory.
    """
    if not HAS_NUMPY:
        return
    default_rng = np.random.default_rng

    def seeded_rng(seed: Any = None) -> np.random.Generator:
        return default_rng(random.getrandbits(64) if seed is None else seed)

    def poisoned(allocate: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
        def allocate_and_fill(*args: Any, **kwargs: Any) -> np.ndarray:
            array = allocate(*args, **kwargs)
            if array.dtype.kind in "fi":
                np.asarray(array).fill(np.nan if array.dtype.kind == "f" else 99)
            return array

        return allocate_and_fill

    vars(np.random).update(default_rng=seeded_rng)
    vars(np).update(empty=poisoned(np.empty), empty_like=poisoned(np.empty_like))


def limit_threads() -> None:
    """Refuse a thread too many at once. The trusted side ends a process that gets round this."""
    start = threading.Thread.start

    def start_if_room(thread: threading.Thread) -> None:
        if threading.active_count() > MAX_THREADS:
            raise RuntimeError(TOO_MANY_THREADS)
        start(thread)

    threading.stack_size(_THREAD_STACK_BYTES)  # stacks count towards the memory limit
    setattr(threading.Thread, "start", start_if_room)  # noqa: B010


def refuse_processes() -> None:
    """Make Python's ways of starting a process fail as they do in confinement. It is no guard."""

    def refuse(event: str, _: object) -> None:
        if event in _STARTS_A_PROCESS:
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    sys.addaudithook(refuse)
    vars(os)["system"] = lambda command: _NO_SHELL
