"""Scratch files where there is no Landlock.

seccomp cannot see a path, so it refuses every open for writing. Python's ways of opening a file
ask the trusted side instead, which lends a descriptor for a name in the scratch folder only.
"""

import builtins
import io
import os
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

# Sends a file's name, and the flags to open it with or None to delete it.
Ask = Callable[[str, int | None], None]


class FileBroker:
    """Made before NumPy is imported, which keeps its own reference to `open`."""

    def __init__(self) -> None:
        self._scratch: Path | None = None
        self._os_open, self._os_unlink = os.open, os.unlink
        vars(os).update(open=self._open, unlink=self._remove, remove=self._remove)
        vars(io)["open"] = vars(builtins)["open"] = partial(open, opener=self._open)

    def connect(self, channel: socket.socket, ask: Ask, scratch: str) -> None:
        self._scratch, self._channel, self._ask = Path(scratch), channel, ask

    def _open(self, path: Any, flags: int, *rest: Any, **named: Any) -> int:
        lent = self._borrow(path, flags) if flags & os.O_ACCMODE != os.O_RDONLY else None
        return lent[0] if lent else self._os_open(path, flags, *rest, **named)

    def _remove(self, path: Any, **named: Any) -> None:
        if self._borrow(path, None) is None:
            self._os_unlink(path, **named)

    def _borrow(self, path: Any, flags: int | None) -> list[int] | None:
        """None for a path outside the scratch folder, which the kernel will refuse."""
        file = self._scratch and Path.cwd() / os.fsdecode(path)
        if not file or file.parent != self._scratch:
            return None
        self._ask(file.name, flags)
        [error], descriptors, *_ = socket.recv_fds(self._channel, 1, 1)
        if error:
            raise OSError(error, os.strerror(error), path)
        return descriptors
