"""Changes to scratch files that a confined process cannot make for itself.

seccomp cannot see a path. So without Landlock it refuses every change, and Python's ways of making
one ask the trusted side instead, which acts within the scratch folder only. Landlock does not
guard a file's dates either, so those are always set in this way. Modes stay closed, and a change
of one is taken as done, since `shutil.copy` and `shelve` insist on it.
"""

import builtins
import io
import os
import socket
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.protocol.sandbox_config import Method

if TYPE_CHECKING:
    from grader.runner.line import Line


class FileBroker:
    """A replacement for Python's ways of changing a file, which asks the trusted side instead.

    It is made before NumPy is imported, which keeps its own reference to `open`. A process that is
    confined already gives its `scratch`, since a library may copy a file as it is imported.
    """

    def __init__(self, method: Method, scratch: str = "") -> None:
        self._scratch = scratch
        self._is_connected = False
        self._real = dict(vars(os))
        replacements: dict[str, Callable[..., Any]] = {"umask": self._umask, "utime": self._utime}
        for name in self._real.keys() & {"chmod", "chflags"}:  # only macOS has flags
            replacements[name] = partial(self._keep_mode, name)
        if method == "user":
            actions = {"remove": "unlink", "replace": "rename"}
            actions |= {name: name for name in ("unlink", "mkdir", "rmdir", "rename")}
            replacements |= {name: partial(self._change, act) for name, act in actions.items()}
            replacements["open"] = self._open
            vars(io)["open"] = vars(builtins)["open"] = partial(open, opener=self._open)
        vars(os).update(replacements)

    def connect(self, channel: int, line: "Line", scratch: str) -> None:
        """Start asking the grader, for the files of this child's scratch folder."""
        from grader.protocol.messages import ScratchRequest  # it imports NumPy

        self._scratch, self._channel, self._line = scratch, channel, line
        self._nowhere = os.dup(1)  # the standard streams lead nowhere, until pytest takes them
        self._new_request = ScratchRequest
        self._is_connected = True

    def _keep_mode(self, function: str, path: Any, *rest: Any, **named: Any) -> None:
        if self._name_in_scratch(path, named.get("dir_fd")) is None:
            self._real[function](path, *rest, **named)
        Path(os.fsdecode(path)).stat()

    def _umask(self, mask: int) -> int:
        # A real one could make folders that the disk limit cannot look into.
        return 0o022 if self._scratch else int(self._real["umask"](mask))

    def _utime(self, path: Any, times: tuple[float, float] | None = None, **named: Any) -> None:
        if name := self._name_in_scratch(path, named.get("dir_fd")):
            if not self._is_connected:  # a library is loading, in a folder that is then removed
                return
            read, changed = times or (time.time(), time.time())
            self._ask(
                "utime", (name,), times=named.get("ns") or (int(read * 1e9), int(changed * 1e9))
            )
        else:
            self._real["utime"](path, times, **named)

    def _open(self, path: Any, flags: int, *rest: Any, **named: Any) -> int:
        writes = flags & os.O_ACCMODE != os.O_RDONLY
        if writes and self._scratch and path == os.devnull:
            return os.dup(self._nowhere)
        if name := writes and self._name_in_scratch(path, named.get("dir_fd")):
            return self._ask("open", (name,), flags=flags)[0]
        descriptor: int = self._real["open"](path, flags, *rest, **named)
        return descriptor

    def _change(self, action: Any, *args: Any, **named: Any) -> None:
        paths = args[: 2 if action == "rename" else 1]
        names = [self._name_in_scratch(path, named.get("dir_fd")) for path in paths]
        if all(names):
            self._ask(action, tuple(map(str, names)))
        else:
            self._real[action](*args, **named)

    def _name_in_scratch(self, path: Any, folder: int | None) -> str | None:
        """Return a path's name within the scratch folder, or None if it lies outside.

        The kernel will refuse a change to a path outside.
        """
        if not self._scratch or isinstance(path, int):
            return None
        start = Path.cwd() if folder is None else Path(f"/proc/self/fd/{folder}").readlink()
        whole = Path(os.path.realpath(start / os.fsdecode(path)))
        is_inside = Path(self._scratch) in whole.parents
        return str(whole.relative_to(self._scratch)) if is_inside else None

    def _ask(self, action: Any, paths: tuple[str, ...], **details: Any) -> list[int]:
        with self._line.lock:
            self._line.send(self._new_request(action, paths, **details))
            channel = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, self._channel)
            [error], descriptors, *_ = socket.recv_fds(channel, 1, 1)
            channel.detach()
        if error:
            raise OSError(error, os.strerror(error), paths[0])
        return descriptors
