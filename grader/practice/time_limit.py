"""A pytest plugin that fails a check which never ends, at the line where it is running."""

import signal
import sys
from collections.abc import Generator
from typing import NoReturn

import pytest


class TimeLimit:
    """It counts CPU time, so a pause in a debugger costs nothing. Windows has no such timer."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        __tracebackhide__ = True
        if sys.platform == "win32":
            return (yield)
        before = signal.signal(signal.SIGVTALRM, self._stop)
        signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)
        try:
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, before)

    def _stop(self, *_: object) -> NoReturn:
        __tracebackhide__ = True
        pytest.fail(f"Stopped after {self._seconds:g} s. Look for a loop that never ends.")
