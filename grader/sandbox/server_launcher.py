"""Student processes that a server starts, by a fork or as fresh interpreters.

A server is their parent. It keeps each one's id from being reused until the grader has done with
it, and it ends them all if the grader is killed.
"""

import socket
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec.structs import replace

from grader.errors import GraderFault, UserError
from grader.protocol.sandbox_config import NOTEBOOK_SHELL, ProcessKind, SandboxConfig, ServeStudents
from grader.sandbox.process import fill, new_scratch, remove_scratch
from grader.sandbox.process_family import ProcessFamily
from grader.sandbox.server_child import Server, ServerChild, has_hung_up
from grader.sandbox.windows_drives import with_grantable_data

_MAX_SERVERS = 8


class ServerSource(Protocol):
    """Where a launcher's servers come from: `WarmProcesses` or `SpawnServers`."""

    def new_folder(self) -> Path:
        """Make a folder for one launcher."""

    def start_server(self, request: ServeStudents) -> socket.socket:
        """Start a server of student processes, and return the socket to it."""

    def close(self) -> None:
        """Release its processes, once the launchers have told their servers to end."""


class ServerLauncher:
    """A `Launcher` that has one server for each kind of student process."""

    def __init__(self, config: SandboxConfig, source: ServerSource, *, closes_source: bool) -> None:
        self._source = source
        self._closes_source = closes_source
        self._servers: dict[ProcessKind, Server] = {}
        self.root = source.new_folder()
        self._config = with_grantable_data(config, self.root)

    def launch(self, files: Mapping[str, bytes], kind: ProcessKind) -> ServerChild:
        """Start a confined process of this kind, in a fresh scratch folder that holds `files`."""
        if kind.processes and self._config.method == "seatbelt":
            raise UserError(
                "these tests start processes, and macOS does not let the grader bound them",
                "Grade on Linux, in a container, or with the GitHub workflow.",
            )
        server = self._server_for(kind)
        scratch = new_scratch(self.root)
        fill(scratch, files)
        ours, theirs = socket.socketpair()
        request = msgspec.msgpack.encode((str(scratch), server.finished))
        server.finished.clear()
        pid = 0
        with theirs, suppress(ConnectionError):  # then there is no pid
            socket.send_fds(server.control, [request], [theirs.fileno()])
            pid = int.from_bytes(server.control.recv(4))
        if not pid:
            ours.close()
            raise GraderFault("the server that starts student processes has stopped")
        if not kind.processes or self._config.method == "none":
            return ServerChild(pid, ours, scratch, server)
        reason, descriptors, *_ = socket.recv_fds(ours, 1000, 1)
        if not descriptors:
            ServerChild(pid, ours, scratch, server).stop()
            raise UserError(
                "these tests start processes, and this kernel does not let the grader bound them:"
                f" {reason.decode(errors='replace')}",
                "Grade on another machine, or with the GitHub workflow.",
            )
        return ProcessFamily(pid, ours, scratch, server, kind.processes, descriptors[0])

    def _server_for(self, kind: ProcessKind) -> Server:
        if kind not in self._servers and len(self._servers) >= _MAX_SERVERS:
            # Take the nearest that there is. The child imports the rest for itself.
            loaded = (known.libraries for known in self._servers)
            within = (libraries for libraries in loaded if set(libraries) <= set(kind.libraries))
            # But not the shell, whose files a confined process may be unable to read.
            least = (NOTEBOOK_SHELL,) if NOTEBOOK_SHELL in kind.libraries else ()
            enough = (libraries for libraries in within if set(least) <= set(libraries))
            kind = replace(kind, libraries=max(enough, key=len, default=least))
        known = self._servers.get(kind)
        if known and not has_hung_up(known.control):
            return known
        request = ServeStudents(kind, self._config, str(self.root))
        self._servers[kind] = Server(self._source.start_server(request))
        return self._servers[kind]

    def close(self) -> None:
        """End every server and every student's process, and remove their folders."""
        for server in self._servers.values():
            _end_server(server.control)
        remove_scratch(self.root)
        if self._closes_source:
            self._source.close()


def _end_server(control: socket.socket) -> None:
    """Tell a server to end, and wait until it has, by which time its children are dead."""
    with control, suppress(OSError):  # it may have ended already
        control.shutdown(socket.SHUT_WR)
        while control.recv(4):
            pass
