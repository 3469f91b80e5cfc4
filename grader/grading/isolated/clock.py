"""A clock for checks on speed, which no load on the machine can move."""

import time
import timeit
from time import process_time, sleep

from grader.grading.isolated.patches import Patch


class Clock:
    """It counts the check's own computing and sleeping, and the time of the student's calls."""

    def __init__(self) -> None:
        self.readings = 0
        self._offset = 0.0
        self._epoch = time.time()

    def charge(self, seconds: float, waited: float) -> None:
        self._offset += seconds - waited

    def patches(self, *, has_dates: bool) -> list[Patch]:
        """With `has_dates`, the code under test reads the time of day, so that must stay true."""
        names = ("perf_counter", "monotonic", "process_time")
        patches: list[Patch] = [(timeit, "default_timer", self._now), (time, "sleep", self._sleep)]
        patches += [(time, name, self._now) for name in names]
        patches += [(time, f"{name}_ns", lambda: int(self._now() * 1e9)) for name in names]
        return patches + [(time, "time", lambda: self._epoch + self._now())] * (not has_dates)

    def _now(self) -> float:
        self.readings += 1
        return process_time() + self._offset

    def _sleep(self, seconds: float) -> None:
        sleep(seconds)
        self._offset += seconds
