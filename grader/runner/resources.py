"""Cap and measure what a student process uses, from within it."""

import os
import sys
from typing import TYPE_CHECKING

from grader.protocol.address_space import MACOS_SPARE_MB, lowest_address_space_limit
from grader.protocol.sandbox_config import MAX_OPEN_FILES

if TYPE_CHECKING:
    from grader.runner.line import Line

if sys.platform != "win32":
    import resource


class ResourceCaps:
    """The limits on a process's memory and on the size of a file.

    They hold on Linux, and on macOS for a confined process.
    """

    def __init__(self, spare_mb: int = 0, *, is_confined: bool = False) -> None:
        self._applies = sys.platform == "linux" or is_confined
        self._memory_mb = spare_mb
        self.descriptor = 0

    def open(self) -> None:
        """Open the process's memory statistics. Call it there, before confinement closes /proc."""
        if sys.platform == "linux":
            self.descriptor = os.open("/proc/self/statm", os.O_RDONLY)

    def receive(self, line: "Line") -> None:
        """Take the limits from the trusted side's first message, and cap the size of files."""
        from grader.protocol.messages import Caps  # it imports NumPy, which must wait until now

        caps = line.receive()
        assert isinstance(caps, Caps)
        self._memory_mb += caps.memory_mb
        if self._applies:
            _lower(resource.RLIMIT_FSIZE, caps.disk_mb << 20)

    def limit_memory(self) -> None:
        """Limit the address space to its present size plus the allowance."""
        if sys.platform == "linux":
            mapped = int(os.read(self.descriptor, 99).split()[0]) * resource.getpagesize()
            os.close(self.descriptor)
            _lower(resource.RLIMIT_AS, mapped + (self._memory_mb << 20))
        elif self._applies:
            allowed = (self._memory_mb + MACOS_SPARE_MB) << 20
            _lower(resource.RLIMIT_AS, lowest_address_space_limit() + allowed)


def limit_open_files() -> int:
    """Forbid core dumps and cap the number of open files, for good. Return that number."""
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    return resource.getrlimit(resource.RLIMIT_NOFILE)[1]


def _lower(which: int, amount: int) -> None:
    """Set a limit for good, unless the grader itself was started under a lower one."""
    if sys.platform != "win32":
        hard = resource.getrlimit(which)[1]
        amount = amount if hard == resource.RLIM_INFINITY else min(amount, hard)
        resource.setrlimit(which, (amount, amount))


def times_blocked() -> int:
    """Return how often this process has given the processor up, as to sleep; 0 on Windows."""
    if sys.platform == "win32":
        return 0
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
