"""Fit an assignment's limits to what its reference needs, and then keep them from moving.

Each limit comes from the first of these that has it:

1. assignment.yaml, where the author states it.
2. The handout, whose limits `release` keeps in `reference/released/`.
3. The first `grade` of this solution and these checks, which keeps its limits there too.
4. A measurement. The reference has to rehearse the checks anyway, so it does that under limits
   that are far larger, and what it uses is noted.
"""

import math
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from grader.model.config import LARGEST_ANSWER_MB
from grader.model.course import Assignment, Course
from grader.model.released import FittedLimit, read_released, whole_if_possible, write_released
from grader.paths import BUNDLED
from grader.sandbox import usage

# A student may use this many times what the reference needs, rounded up to a power of two.
_ROOM: dict[FittedLimit, int] = {"seconds": 4, "memory_mb": 2, "disk_mb": 4, "answer_mb": 4}
# The reference is measured under these. One that needs more must have its limit stated.
_CEILINGS: dict[FittedLimit, float] = {
    "seconds": 60,
    "memory_mb": 8192,
    "disk_mb": 2048,
    "answer_mb": LARGEST_ANSWER_MB,
}
LONGEST_NOTEBOOK_SECONDS = 1800


class FittedLimits:
    """The keeper of an assignment's limits, which adjusts the assignment as it learns them.

    `fingerprint` identifies the solution and its checks. With `for_release`, the limits of an
    earlier handout are measured again, and may rise.
    """

    def __init__(
        self, course: Course, assignment: Assignment, fingerprint: str, *, for_release: bool = False
    ) -> None:
        self._assignment = assignment
        self._fingerprint = fingerprint
        self._for_release = for_release
        self._file = course.released(assignment.name)
        self._may_store = course.root != BUNDLED
        self._released = read_released(self._file)
        # An imported suite's limits were fitted by its import, which stated them.
        names = () if assignment.rules.has_plain_run else get_args(FittedLimit)
        stated = course.stated_limits(assignment)
        self._unstated: list[FittedLimit] = [name for name in names if name not in stated]
        promised = self._released.handed_out_limits
        self._use({name: promised[name] for name in self._unstated if name in promised})
        self._least = self._current(self._unstated)
        # The limits that depend on a measurement.
        self.measured = [name for name in self._unstated if for_release or name not in promised]
        self._needs: dict[str, float] = {}
        self._is_fixed = False

    @property
    def fitted(self) -> dict[FittedLimit, float]:
        """The limits to store: those that the author left unstated, and that can be known here."""
        known = (
            name
            for name in self._unstated
            if name != "memory_mb" or usage.CAN_MEASURE_MEMORY or name in self._released.limits
        )
        return self._current(list(known))

    @contextmanager
    def measuring(self, *, lifts_time: bool = True) -> Iterator[None]:
        """Lift the limits while the reference runs in the block, and then fit them to its needs."""
        before = self._current(self.measured)
        ceilings = {name: max(_CEILINGS[name], before[name]) for name in self.measured}
        if "seconds" in ceilings and not lifts_time:
            del ceilings["seconds"]
        elif "seconds" in ceilings and self._assignment.rules.has_notebook_questions:
            ceilings["seconds"] = LONGEST_NOTEBOOK_SECONDS
        needs: dict[str, float] = {}
        self._use(ceilings)
        try:
            with usage.measuring(needs):
                yield
        finally:
            self._use(before)
        if not self._is_fixed:
            for name in ceilings:
                self._needs[name] = max(self._needs.get(name, 0), needs.get(name, 0))
            self._use(self._chosen())

    def fix(self) -> None:
        """Keep the present limits for all later grading, unless some are kept already."""
        was_fixed, self._is_fixed = self._is_fixed, True
        if was_fixed or self._released.handed_out_limits or not (self.measured and self._may_store):
            return
        try:
            # Every worker of one `grade` comes here, and all must take the first one's limits.
            with _locked(self._file.parents[1]):
                self._released = read_released(self._file)
                self._use(self._chosen())
                record = replace(self._released, limits=self.fitted, graded_with=self._fingerprint)
                if record != self._released:
                    write_released(self._file, record)
        except OSError as error:
            print(
                f"The limits could not be kept in {self._file} ({error.strerror}), so they follow"
                " this machine. `statgrade release` fixes them.",
                file=sys.stderr,
            )

    def _chosen(self) -> dict[FittedLimit, float]:
        """Return each measured limit: as it was last graded with, if the reference still fits."""
        is_same = self._released.graded_with == self._fingerprint and not self._for_release
        earlier = self._released.limits if is_same else {}
        chosen = {}
        for name in self.measured:
            need = self._needs.get(name, 0)
            fits = name in earlier and need <= earlier[name]
            chosen[name] = earlier[name] if fits else _with_room(name, need, self._least[name])
        return chosen

    def _current(self, names: Collection[FittedLimit]) -> dict[FittedLimit, float]:
        return {name: getattr(self._assignment.config.limits, name) for name in names}

    def _use(self, limits: dict[FittedLimit, float]) -> None:
        changes = {str(name): whole_if_possible(amount) for name, amount in limits.items()}
        self._assignment.adjust(limits=replace(self._assignment.config.limits, **changes))


def _with_room(name: FittedLimit, need: float, least: float) -> float:
    """Return the limit for a reference that needs this much."""
    if _ROOM[name] * need <= least:
        return least
    limit: float = 2 ** math.ceil(math.log2(_ROOM[name] * need))
    return min(limit, LARGEST_ANSWER_MB) if name == "answer_mb" else limit


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other processes out of the block. Windows cannot lock a folder."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
