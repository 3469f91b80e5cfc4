"""Show somebody who is waiting for a command what it is doing, and for how long it has been."""

import _thread
import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic  # by name, since a check may patch the module

from grader.progress import present_steps

# If this environment variable is 0, no progress is shown.
PROGRESS_SWITCH = "STATGRADE_PROGRESS"
# The seconds before the first line, and then between lines.
_TERMINAL_SECONDS = (1.0, 0.2)
_LOG_SECONDS = (2.0, 10.0)


class ProgressLine:
    """A line about the present steps. A terminal has it written over, and a log gets it anew."""

    def __init__(self, title: str, descriptor: int, width: int | None) -> None:
        self._title = title
        self._descriptor = descriptor
        # How many characters a terminal has room for. A log has no width.
        self._width = width
        self._started = monotonic()
        self._characters_shown = 0
        self._lock = threading.Lock()
        self._has_ended = threading.Event()

    def keep_showing(self) -> None:
        """Show the line from time to time, until `end` is called."""
        seconds, between = _TERMINAL_SECONDS if self._width else _LOG_SECONDS
        while not self._has_ended.wait(seconds):
            self.show()
            seconds = between

    def show(self) -> None:
        """Write the line as it is now."""
        minutes, seconds = divmod(int(monotonic() - self._started), 60)
        text = f"[{minutes}:{seconds:02}] {self._title}: {', '.join(present_steps())}".rstrip(": ")
        with self._lock:
            if self._has_ended.is_set():
                return
            if self._width:
                self._write_over(text[: self._width])
            else:
                self._write(f"{text}\n")

    @contextmanager
    def out_of_the_way(self) -> Iterator[None]:
        """Keep the line off the screen while the block prints something."""
        with self._lock:
            self._write_over("")
            yield

    def end(self) -> None:
        """Take the line off the screen for good."""
        with self.out_of_the_way():
            self._has_ended.set()

    def _write_over(self, text: str) -> None:
        if text or self._characters_shown:
            self._write(f"{text.ljust(self._characters_shown)}\r")
        self._characters_shown = len(text)

    def _write(self, text: str) -> None:
        try:
            os.write(self._descriptor, text.encode("ascii", "replace"))
        except OSError:  # nobody is reading any more, which is no reason to stop the work
            self._has_ended.set()


@contextmanager
def showing_progress(title: str) -> Iterator[ProgressLine]:
    """Show a line on standard error if the block takes long. `title` is such as "Grading lda"."""
    # The checks run in this process, and may redirect standard error while they do.
    descriptor = os.dup(2)
    width = shutil.get_terminal_size().columns - 1 if os.isatty(descriptor) else None
    line = ProgressLine(title, descriptor, width)
    # Where a program has replaced the stream, it is that program which waits.
    if os.environ.get(PROGRESS_SWITCH) != "0" and sys.stderr is sys.__stderr__:
        # Unlike a `threading.Thread`, this is not seen by a check that counts or joins all threads.
        _thread.start_new_thread(line.keep_showing, ())
    try:
        yield line
    finally:
        line.end()
        os.close(descriptor)
