"""Keep what student code prints, warns of and logs, up to a limit."""

import io
import logging
import os
import sys
import tempfile
import warnings
from contextlib import suppress
from typing import Any, TextIO

from grader.protocol.contents import library_base
from grader.protocol.messages import MAX_PRINTED, MAX_RECORDS, NO_OUTPUT, Output, clip


class _Bounded(io.BytesIO):
    """A stream that keeps its start and its end. What is written to its descriptor is lost."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor
        self.is_cut = False

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        super().write(data)
        if self.tell() > 2 * MAX_PRINTED:  # not sooner, or every write would cut
            self._cut_middle()
        return len(data)

    def _cut_middle(self) -> None:
        with self.getbuffer() as written:
            end = bytes(written[-MAX_PRINTED // 2 :])
        self.truncate(self.seek(MAX_PRINTED // 2))
        super().write(end)
        self.is_cut = True

    def close(self) -> None:
        """Stay open: a wrapper that the student's code made closes it when it is dropped."""

    def take(self) -> tuple[str, bool]:
        """Return the text and whether its middle is missing, and start again."""
        if self.tell() > MAX_PRINTED:
            self._cut_middle()
        taken = self.getvalue().decode(errors="replace")[:MAX_PRINTED], self.is_cut
        self.seek(0)
        self.truncate()
        self.is_cut = False
        return taken


def standard_input(typed: str) -> TextIO:
    """Put text behind descriptor 0, where `open(0)` finds it too."""
    with tempfile.TemporaryFile() as file:
        file.write(typed.encode())
        file.seek(0)
        copy = os.dup(file.fileno())  # the file itself is 0 if a script has closed that
    os.dup2(copy, 0)
    os.close(copy)
    return open(0, encoding="utf-8", closefd=False)


class Capture:
    """A buffer of what has been printed, warned of and logged since it was last taken."""

    def __init__(self) -> None:
        self._streams = _Bounded(1), _Bounded(2)
        self._warnings: list[tuple[str, str, str]] = []
        self._logs: list[tuple[str, int, str]] = []

    def install(self) -> None:
        """Take over the streams, warnings and logs, from the student's own top level too."""
        sys.stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(stream, "utf-8", "backslashreplace", "\n", write_through=True)
            for stream in self._streams
        )
        vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr)
        warnings.resetwarnings()
        warnings.simplefilter("always")
        vars(warnings).update(showwarning=self._warn)
        logging.setLogRecordFactory(self._log)

    def take(self) -> Output:
        """Return all that has been kept, and start again."""
        # The student's code may have closed or replaced the stream.
        with suppress(AttributeError, ValueError):
            sys.stdout.flush()
        if not (self._streams[0].tell() or self._streams[1].tell() or self._warnings or self._logs):
            return NO_OUTPUT
        (printed, is_printed_cut), (errors, are_errors_cut) = map(_Bounded.take, self._streams)
        is_cut = is_printed_cut or are_errors_cut
        output = Output(printed, errors, tuple(self._warnings), tuple(self._logs), is_cut)
        self._warnings, self._logs = [], []
        return output

    def _log(self, *args: Any, **kwargs: Any) -> logging.LogRecord:
        record = logging.LogRecord(*args, **kwargs)
        # A message that cannot be formatted is reported by the handler, as it would be anyway.
        with suppress(TypeError, ValueError, KeyError):
            if len(self._logs) < MAX_RECORDS:
                self._logs.append((clip(record.name), record.levelno, clip(record.getMessage())))
        return record

    def _warn(self, message: object, category: type, *where: object) -> None:
        if len(self._warnings) < MAX_RECORDS:
            known = library_base(category)
            self._warnings.append((known.__module__, known.__name__, clip(str(message))))
