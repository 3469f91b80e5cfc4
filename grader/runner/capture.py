"""Keep the start of what student code prints, warns of and logs."""

import io
import os
import sys
import tempfile
import warnings
from contextlib import suppress
from typing import Any, TextIO

from grader.protocol.contents import library_base
from grader.protocol.messages import MAX_PRINTED, MAX_RECORDS, NO_OUTPUT, Output, clip


class _Bounded(io.BytesIO):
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
    def __init__(self) -> None:
        self._streams = _Bounded(), _Bounded()
        self._warnings: list[tuple[str, str, str]] = []
        self._logs: list[tuple[str, int, str]] = []
        self._keeps_logs = False

    def install(self) -> None:
        """Also undoes what the student's own top level did to the streams and the filters."""
        sys.stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(each, "utf-8", "backslashreplace", "\n", write_through=True)
            for each in self._streams
        )
        vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr)
        warnings.resetwarnings()
        warnings.simplefilter("always")
        vars(warnings).update(showwarning=self._warn)

    def keep_logs(self) -> None:
        """Record every level, and leave the choice to the check's own loggers."""
        import logging

        def keep(record: logging.LogRecord) -> bool:
            if len(self._logs) < MAX_RECORDS:
                self._logs.append((clip(record.name), record.levelno, clip(record.getMessage())))
            return False

        if not self._keeps_logs:
            self._keeps_logs = True
            handler = logging.Handler()
            handler.addFilter(keep)
            logging.root.addHandler(handler)
            logging.root.setLevel(1)

    def take(self) -> Output:
        with suppress(
            AttributeError, ValueError
        ):  # the student's code may have closed or replaced it
            sys.stdout.flush()
        printed, errors = self._streams
        if not (printed.tell() or errors.tell() or self._warnings or self._logs):
            return NO_OUTPUT
        output = Output(printed.take(), errors.take(), tuple(self._warnings), tuple(self._logs))
        self._warnings, self._logs = [], []
        return output

    def _warn(self, message: object, category: type, *where: object) -> None:
        if len(self._warnings) < MAX_RECORDS:
            known = library_base(category)
            self._warnings.append((known.__module__, known.__name__, clip(str(message))))
