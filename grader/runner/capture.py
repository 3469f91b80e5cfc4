"""Keep the start of what student code prints, warns of and logs."""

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
    """A stream that keeps only its start. What is written to its descriptor is not kept."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        if self.tell() < MAX_PRINTED:
            super().write(data[:MAX_PRINTED])
        return len(data)

    def close(self) -> None:
        """Stay open: a wrapper that the student's code made closes it when it is dropped."""

    def take(self) -> str:
        text = self.getvalue().decode(errors="replace")[:MAX_PRINTED]
        self.seek(0)
        self.truncate()
        return text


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
        printed, errors = self._streams
        if not (printed.tell() or errors.tell() or self._warnings or self._logs):
            return NO_OUTPUT
        output = Output(printed.take(), errors.take(), tuple(self._warnings), tuple(self._logs))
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
