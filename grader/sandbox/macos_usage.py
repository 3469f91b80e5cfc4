"""Read what a process uses, on macOS. linux_usage.py has the same functions.

It asks libproc, as laid out in <sys/proc_info.h>. psutil does not say whether a thread is runnable,
which is what tells sleep from load, and it does not list deleted files.
"""

import ctypes
import os
import struct
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from grader.protocol.sandbox_config import MAX_OPEN_FILES

_PROC_PIDLISTFDS, _PROC_PIDTASKINFO, _PROC_PIDFDVNODEINFO, _PROX_FDTYPE_VNODE = 1, 4, 1, 1
# struct proc_taskinfo, as far as `_Task` needs it.
_TASK = struct.Struct("=8x3Q52x2i4x")
# struct proc_fdinfo: a descriptor, and its kind.
_DESCRIPTOR = struct.Struct("=iI")
# struct vnode_fdinfo: the number of links, the inode, and the size.
_OPEN_FILE = struct.Struct("=30xHQ72xq56x")


class _Task(NamedTuple):
    resident_bytes: int
    user_ticks: int
    system_ticks: int
    threads: int
    runnable_threads: int


def cpu_seconds(pid: int) -> float:
    """Return a process's processor time. Raise OSError if it has ended."""
    task = _task(pid)
    return (task.user_ticks + task.system_ticks) * _seconds_per_tick()


def is_busy(pid: int) -> bool:
    """Tell whether any thread of a process is computing, or waiting for the processor."""
    with suppress(OSError):  # it may end while we look
        return _task(pid).runnable_threads > 0
    return True


def thread_count(pid: int) -> int:
    """Return how many threads a process has; 0 if it has ended."""
    with suppress(OSError):
        return _task(pid).threads
    return 0


def deleted_files(pid: int) -> dict[int, int]:
    """Return, by inode, the size of each file that a process holds open but no listing shows."""
    sizes = {}
    with suppress(OSError):  # it may close one, or die, while we look
        room = MAX_OPEN_FILES * _DESCRIPTOR.size
        listing = _ask("proc_pidinfo", pid, _PROC_PIDLISTFDS, 0, size=room)
        for descriptor, kind in _DESCRIPTOR.iter_unpack(listing):
            if kind == _PROX_FDTYPE_VNODE:
                question = (pid, descriptor, _PROC_PIDFDVNODEINFO)
                answer = _ask("proc_pidfdinfo", *question, size=_OPEN_FILE.size)
                links, inode, size = _OPEN_FILE.unpack(answer)
                if not links:
                    sizes[inode] = size
    return sizes


def resident_bytes(pid: int) -> int:
    """Return how much physical memory a process holds; 0 if it has ended."""
    with suppress(OSError):
        return _task(pid).resident_bytes
    return 0


def _task(pid: int) -> _Task:
    return _Task(*_TASK.unpack(_ask("proc_pidinfo", pid, _PROC_PIDTASKINFO, 0, size=_TASK.size)))


def _ask(function: str, *arguments: int, size: int) -> bytes:
    """Call a function of libproc with a buffer of this size, and return what it wrote there."""
    buffer = ctypes.create_string_buffer(size)
    # One argument is of 64 bits, and ctypes would pass an int as only 32.
    written = getattr(_libc(), function)(*map(ctypes.c_long, arguments), buffer, size)
    if written <= 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return buffer.raw[:written]


@cache
def _seconds_per_tick() -> float:
    nanoseconds_and_ticks = (ctypes.c_uint32 * 2)()
    _libc().mach_timebase_info(nanoseconds_and_ticks)
    return float(nanoseconds_and_ticks[0] / nanoseconds_and_ticks[1] / 1e9)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
