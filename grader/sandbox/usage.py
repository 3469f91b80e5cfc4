"""Measure what student processes use, so that limits can follow what the reference needs."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

MEGABYTE = 1 << 20
CAN_MEASURE_MEMORY = sys.platform == "linux"

# Within `measuring`: the most that was needed so far, by the name of its limit.
_needs: ContextVar[dict[str, float] | None] = ContextVar("needs", default=None)


@contextmanager
def measuring(needs: dict[str, float]) -> Iterator[None]:
    """Raise each entry of `needs` to the most that a process uses in the block."""
    token = _needs.set(needs)
    try:
        yield
    finally:
        _needs.reset(token)


def is_measuring() -> bool:
    """Tell whether anybody wants to know what is used."""
    return _needs.get() is not None


def note(limit: str, amount: float) -> None:
    """Note that the setting of this name under `limits` had to be at least `amount`."""
    if (needs := _needs.get()) is not None:
        needs[limit] = max(needs.get(limit, 0), amount)


def note_memory(pid: int, allowed_mb: int) -> None:
    """Note how much of its allowance of memory a process has used at its peak."""
    if sys.platform == "linux" and is_measuring():
        import resource

        try:
            status, limits = (
                Path(f"/proc/{pid}", name).read_text() for name in ("status", "limits")
            )
        except (FileNotFoundError, ProcessLookupError):
            return  # it has died, which its check reports
        peak = re.search(r"VmPeak:\s+(\d+) kB", status)
        cap = re.search(r"Max address space\s+(\d+)", limits)
        # A cap that the grader itself is under says nothing of where the allowance began.
        if peak and cap and int(cap[1]) != resource.getrlimit(resource.RLIMIT_AS)[1]:
            note("memory_mb", allowed_mb - (int(cap[1]) - (int(peak[1]) << 10)) / MEGABYTE)
