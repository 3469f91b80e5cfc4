"""A clock for checks on speed, which no load on the machine can move."""

import sys
import time
import timeit
from collections.abc import Callable
from time import process_time
from typing import Any

from grader.grading.isolated.patches import Patch
from grader.protocol.contents import is_library


class Clock:
    """A clock that counts the check's own computing and sleeping, and the student's calls.

    Only the checks and `timeit` read it. Other libraries, such as asyncio, need the real time.
    """

    def __init__(self) -> None:
        # How often it has been read.
        self.readings = 0
        self._offset = 0.0
        self._epoch = time.time()

    def charge(self, seconds: float, waited: float) -> None:
        """Move on by the `seconds` of a student's call, in place of the time `waited` for it."""
        self._offset += seconds - waited

    def patches(self, *, has_dates: bool) -> list[Patch]:
        """Return the patches that give this clock to a check.

        With `has_dates`, the code under test reads the time of day, so that must stay true.
        """
        real_time, real_sleep, now = time.time, time.sleep, self._now

        def time_of_day() -> float:
            own = self._epoch + now()
            return real_time() if has_dates else own

        def sleep(seconds: float) -> None:
            real_sleep(seconds)
            self._offset += seconds

        class Timer(timeit.Timer):
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                self.timer = now

        readers: dict[str, Callable[[], float]] = {"time": time_of_day}
        for name in ("perf_counter", "monotonic", "process_time"):
            readers |= {name: now, f"{name}_ns": lambda: int(now() * 1e9)}
        return [
            *((time, name, _for_checks(own, getattr(time, name))) for name, own in readers.items()),
            (time, "sleep", sleep),
            (timeit, "default_timer", now),
            (timeit, "Timer", Timer),
        ]

    def _now(self) -> float:
        self.readings += 1
        return process_time() + self._offset


def _for_checks(own: Callable[[], float], real: Callable[[], float]) -> Callable[[], float]:
    def read() -> float:
        return real() if is_library(sys._getframe(1).f_globals.get("__name__")) else own()

    return read
