"""Cap and measure what a student process uses, from within it."""

import os
import sys

if sys.platform != "win32":
    import resource


class MemoryCap:
    """A limit on memory beyond what is mapped when it is applied. It works only on Linux."""

    def __init__(self, megabytes: int) -> None:
        self._bytes = megabytes << 20
        self.descriptor = 0

    def open(self) -> None:
        """Open the process's memory statistics. Call it there, before confinement closes /proc."""
        if sys.platform == "linux":
            self.descriptor = os.open("/proc/self/statm", os.O_RDONLY)

    def apply(self) -> None:
        """Limit the address space to its present size plus the allowance."""
        if sys.platform == "linux":
            mapped = int(os.read(self.descriptor, 99).split()[0]) * resource.getpagesize()
            os.close(self.descriptor)
            resource.setrlimit(resource.RLIMIT_AS, (mapped + self._bytes,) * 2)


def times_blocked() -> int:
    """Return how often this process has given the processor up, as to sleep; 0 on Windows."""
    if sys.platform == "win32":
        return 0
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
