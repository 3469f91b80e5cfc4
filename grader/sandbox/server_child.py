"""One student process that a fork server or a spawn server has started."""

import os
import select
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderFault
from grader.sandbox.process import TICK, remove_scratch
from grader.sandbox.scratch_changes import change_within

if sys.platform == "darwin":
    from grader.sandbox import macos_usage as system_usage
else:
    from grader.sandbox import linux_usage as system_usage

if TYPE_CHECKING:
    from grader.protocol.messages import ScratchRequest


@dataclass
class Server:
    """The socket to one server, and its children that it may now reap."""

    control: socket.socket
    finished: list[int] = field(default_factory=list)


def has_hung_up(control: socket.socket) -> bool:
    """Tell whether the other end of a socket is gone."""
    if control.fileno() < 0:
        return True
    watcher = select.poll()
    watcher.register(control, select.POLLHUP)
    return bool(watcher.poll(0))


class ServerChild:
    """A student process that is a child of a server. It implements `Process`."""

    is_measured = True

    def __init__(self, pid: int, channel: socket.socket, scratch: Path, server: Server) -> None:
        self.scratch = scratch
        self.pid = pid
        self._channel = channel
        self._server = server
        self._unsent = bytearray()
        self._computing = self._asleep = 0.0
        self._is_stopped = False
        self._watcher = select.poll()
        self._watcher.register(channel, select.POLLIN)
        channel.setblocking(False)

    def send(self, data: bytes) -> None:
        """Send as much as the socket takes now, and keep the rest for later."""
        self._unsent += data
        try:
            del self._unsent[: self._channel.send(self._unsent)]  # this copies nothing
        except BlockingIOError:
            pass
        except ConnectionError:
            self._unsent.clear()
        self._watcher.modify(self._channel, select.POLLIN | (select.POLLOUT if self._unsent else 0))

    def receive(self) -> bytes | None:
        """Return some bytes, b"" at the end of the stream, or None after a silent TICK."""
        while self._watcher.poll(TICK * 1000):
            if self._unsent:
                self.send(b"")
            try:
                data = self._channel.recv(1 << 16)
            except BlockingIOError:
                continue
            except ConnectionError:
                data = b""
            if not data:
                self._require_server()
            return data
        self._note_silence()
        return None

    def _note_silence(self) -> None:
        """Charge a silent TICK to the process, unless it was computing or waiting for a resource.

        So sleeping counts like computing, but waiting for a busy processor or disk does not.
        """
        self._asleep += 0 if any(map(system_usage.is_busy, self._pids())) else TICK

    def _pids(self) -> list[int]:
        """Return the ids of this process and of those that it has started."""
        return [self.pid]

    def seconds_used(self) -> float:
        """Return the process's CPU time, plus the time that it has slept."""
        try:
            self._computing = system_usage.cpu_seconds(self.pid)
        except OSError:  # it has ended, so the last reading stands
            self._require_server()
        return self._computing + self._asleep

    def _require_server(self) -> None:
        """Raise GraderFault if the server is gone: its children die through no fault of theirs."""
        if has_hung_up(self._server.control):
            raise GraderFault("the server that starts student processes was killed")

    def bytes_in_deleted_files(self) -> int:
        """Return the size of the deleted files that this process and those it started hold open."""
        sizes: dict[int, int] = {}
        for pid in self._pids():
            sizes |= system_usage.deleted_files(pid)
        return sum(sizes.values())

    def threads(self) -> int:
        """Return the number of threads in this process and those that it has started."""
        return sum(map(system_usage.thread_count, self._pids()))

    def resident_bytes(self) -> int:
        """Return how much physical memory the process holds; 0 if that is not watched."""
        return system_usage.resident_bytes(self.pid)

    def change_scratch(self, request: "ScratchRequest") -> None:
        """Make a change within the scratch folder, and send back an errno and any opened file."""
        error, descriptors = change_within(self.scratch, request)
        with suppress(OSError):
            socket.send_fds(self._channel, [bytes([error])], descriptors)
        for descriptor in descriptors:
            os.close(descriptor)

    def interrupt(self) -> None:
        """Signal the process to write its traceback."""
        self._signal(os.kill, signal.SIGUSR1)

    def stop(self) -> None:
        """Kill the process and its group, and remove its scratch folder."""
        self._signal(os.kill, signal.SIGKILL)
        self._signal(os.killpg, signal.SIGKILL)  # it may have had children
        if not self._is_stopped:
            self._is_stopped = True
            self._server.finished.append(self.pid)
        self._channel.close()
        remove_scratch(self.scratch)

    def _signal(self, send: Callable[[int, int], None], number: int) -> None:
        # The id is this process's only until it is reaped: after `stop`, or when its server ends.
        if not (self._is_stopped or has_hung_up(self._server.control)):
            # It may lead no group yet, and macOS refuses to signal a group that has died.
            with suppress(ProcessLookupError, PermissionError):
                send(self.pid, number)
