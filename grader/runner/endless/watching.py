"""Look now and then at code that has run for a while, and end it if it is in an endless loop."""

import signal
import sys
import tracemalloc
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NoReturn

from grader.runner.endless.loops import Loop, loops_by_code
from grader.runner.endless.state import Unknown, state_of

# The processor seconds before each look at one call or test.
_SECONDS_BEFORE_LOOKS = (0.05, 0.2, 0.5)
# A look ends after this many traced lines and recorded objects, which take about 10 ms.
_EFFORT = 10_000


class LoopWatch:
    """A watch on the loops of these sources. It calls `stop` in one that can never end."""

    def __init__(self, sources: Iterable[str], stop: Callable[[], NoReturn]) -> None:
        self._loops = loops_by_code(sources)
        self._stop = stop
        self._waits = iter(_SECONDS_BEFORE_LOOKS)
        self._effort_left = 0
        # The loops that the code has not left since the look began, with the states that each had.
        self._followed: dict[tuple[FrameType, Loop], set[object]] = {}
        signal.signal(signal.SIGPROF, self._look)

    def restart(self, *, is_running: bool) -> None:
        """Note that a call or a test begins, or that none is running."""
        self._waits = iter(_SECONDS_BEFORE_LOOKS if is_running else ())
        self._await_next_look()

    def _await_next_look(self) -> None:
        if signal.getsignal(signal.SIGPROF) == self._look:  # or else a test has taken the timer
            signal.setitimer(signal.ITIMER_PROF, next(self._waits, 0))

    def _look(self, _: int, frame: FrameType | None) -> None:
        """Begin to trace the loops that the interrupted code is in."""
        try:
            self._await_next_look()
            if sys.gettrace() or sys.getprofile() or tracemalloc.is_tracing():
                return  # something is measuring the code, and must not measure this
            self._followed, self._effort_left = {}, _EFFORT
            frames = []
            while frame:
                frames.append(frame)
                for loop in self._loops.get(frame.f_code, ()):
                    # Signals are often handled at a jump back, which may have no line.
                    if not frame.f_lineno or frame.f_lineno in loop.lines:
                        self._followed[frame, loop] = set()
                frame = frame.f_back
            if self._followed and not self._can_be_interrupted():
                for each in frames:
                    each.f_trace = self._trace
                sys.settrace(self._trace)
        except (RecursionError, MemoryError):  # the code is near a limit, so leave it alone
            self._followed = {}

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if sys.gettrace() != self._trace:  # a test is tracing, and this is left from an old look
            return None
        try:
            for key in [key for key in self._followed if key[0] is frame]:
                self._follow(*key, event)
        except (RecursionError, MemoryError):  # as in `_look`
            self._followed = {}
        self._effort_left -= 1
        if self._effort_left > 0 and self._followed:
            return self._trace
        self._followed = {}
        sys.settrace(None)
        return None

    def _follow(self, frame: FrameType, loop: Loop, event: str) -> None:
        """Stop if a loop begins a round as it began an earlier one. Forget it once it is left."""
        if event == "return" or frame.f_lineno not in loop.lines:  # a `yield` is a return too
            del self._followed[frame, loop]
        elif event == "line" and frame.f_lineno == loop.lines.start:
            try:
                state = state_of(loop, frame)
            except Unknown:
                del self._followed[frame, loop]
                return
            if state in self._followed[frame, loop] and not self._can_be_interrupted():
                self._stop()
            self._followed[frame, loop].add(state)
            self._effort_left -= len(state)

    def _can_be_interrupted(self) -> bool:
        """Tell whether another thread, or a handler of a signal, could yet end the loop."""
        handlers = (signal.getsignal(number) for number in signal.valid_signals())
        harmless = (self._look, signal.default_int_handler)
        return len(sys._current_frames()) > 1 or any(
            callable(handler) and handler not in harmless for handler in handlers
        )
