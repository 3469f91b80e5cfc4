"""Student processes forked from the warm server. Linux only."""

import socket
from collections.abc import Mapping
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from grader.errors import GraderFault, UserError
from grader.protocol.sandbox_config import NOTEBOOK_SHELL, ProcessKind, SandboxConfig, ServeStudents
from grader.sandbox.forked_process import ForkedProcess, Server, has_hung_up
from grader.sandbox.process import fill, new_scratch, remove_scratch
from grader.sandbox.process_family import ProcessFamily
from grader.sandbox.warm_processes import WarmProcesses
from grader.sandbox.windows_drives import with_grantable_data

_MAX_SERVERS = 8


class ForkServer:
    """A Launcher that forks each process from a server that has its libraries imported already."""

    def __init__(self, config: SandboxConfig, warm: WarmProcesses, *, closes_warm: bool) -> None:
        self._warm = warm
        self._closes_warm = closes_warm
        self._servers: dict[ProcessKind, Server] = {}
        self.root = warm.new_folder()
        self._config = with_grantable_data(config, self.root)

    def launch(self, files: Mapping[str, bytes], kind: ProcessKind) -> ForkedProcess:
        """Start a confined process of this kind, in a fresh scratch folder that holds `files`."""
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
            return ForkedProcess(pid, ours, scratch, server)
        reason, descriptors, *_ = socket.recv_fds(ours, 1000, 1)
        if not descriptors:
            ForkedProcess(pid, ours, scratch, server).stop()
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
        self._servers[kind] = Server(self._warm.start_server(request))
        return self._servers[kind]

    def close(self) -> None:
        """End every server and every student's process, and remove their folders."""
        for server in self._servers.values():
            _end_server(server.control)
        remove_scratch(self.root)
        if self._closes_warm:
            self._warm.close()


def _end_server(control: socket.socket) -> None:
    """Tell a server to end, and wait until it has, by which time its children are dead."""
    with control, suppress(OSError):  # it may have ended already
        control.shutdown(socket.SHUT_WR)
        while control.recv(4):
            pass
