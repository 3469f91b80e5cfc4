"""Read what a process uses, on Linux. macos_usage.py has the same functions."""

import os
import time
from contextlib import suppress
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """Return a process's processor time. Raise OSError if it has ended."""
    return time.clock_gettime((~pid << 3) | 2)  # the id of that process's clock


def is_busy(pid: int) -> bool:
    """Tell whether any thread of a process is computing, or waiting for the processor or a disk."""
    with suppress(OSError):  # a thread or the process may end while we look
        threads = Path(f"/proc/{pid}/task").iterdir()
        states = ((thread / "stat").read_bytes().rpartition(b")")[2][1] for thread in threads)
        return any(state in b"RD" for state in states)
    return True


def thread_count(pid: int) -> int:
    """Return how many threads a process has; 0 if it has ended."""
    with suppress(OSError):
        return os.stat(f"/proc/{pid}/task").st_nlink - 2  # noqa: PTH116 (a Path is slow)
    return 0


def deleted_files(pid: int) -> dict[int, int]:
    """Return, by inode, the size of each file that a process holds open but no listing shows."""
    with suppress(OSError):  # it may close one, or die, while we look
        held = [link.stat() for link in Path(f"/proc/{pid}/fd").iterdir()]
        return {file.st_ino: file.st_size for file in held if not file.st_nlink}
    return {}


def resident_bytes(pid: int) -> int:
    """Return 0, since Linux's cap on the address space needs no second line of defence."""
    return 0
