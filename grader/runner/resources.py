"""Cap and measure what a student process uses."""

import os
import sys
from contextlib import suppress
from pathlib import Path

_BLOCK = 4096


def cap_memory(megabytes: int) -> None:
    """Allow this much beyond what the interpreter has mapped already. Only Linux can."""
    if sys.platform == "linux":
        import resource

        mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        limit = mapped + (megabytes << 20)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def disk_used(folder: Path) -> int:
    """Every file counts as at least one block, so that empty ones are not free."""
    total = 0
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                total += disk_used(Path(entry))
            elif not entry.is_symlink():
                with suppress(FileNotFoundError):
                    total += max(_BLOCK, entry.stat().st_size)
    return total
