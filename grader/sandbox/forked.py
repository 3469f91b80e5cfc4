"""Student processes forked from the warm server. Linux only."""

import os
import socket
import subprocess
from collections.abc import Mapping
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from grader.errors import GraderFault, UserError
from grader.protocol.sandbox_config import NOTEBOOK_SHELL, ProcessKind, SandboxConfig
from grader.sandbox.forked_process import ForkedProcess, Server, has_hung_up
from grader.sandbox.process import (
    REPEATABLE,
    fill,
    new_scratch,
    python_command,
    remove_scratch,
)
from grader.sandbox.process_family import ProcessFamily

_MAX_SERVERS = 8
# All of the environment that the interpreter may need in order to start.
_START_UP = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class ForkServer:
    """A Launcher that forks each process from a server that has its libraries imported already."""

    def __init__(self, config: SandboxConfig) -> None:
        self._config = config
        # Do not snatch the processor from a student process at each reply: read them together.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        self.root = new_scratch()
        # Another user may enter a scratch folder whose name it knows, but not list them.
        self.root.chmod(0o711 if self._config.method == "user" else 0o700)
        self._start()

    def _start(self) -> None:
        inherited = os.environ if self._config.method == "none" else _START_UP
        environment = {name: os.environ[name] for name in inherited if name in os.environ}
        # Libraries are linked in full as they load, or each child would look its symbols up anew.
        environment |= REPEATABLE | {"LD_BIND_NOW": "1"}
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._library_hosts: dict[tuple[str, ...], socket.socket] = {}
        self._servers: dict[ProcessKind, Server] = {}
        with theirs:
            self._process = subprocess.Popen(
                python_command("grader.runner.confinement.fork_server"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=self.root,
                env=environment,
                start_new_session=True,  # Ctrl-C is for the grader, which then closes the sockets
            )
        self._control.send(msgspec.msgpack.encode((self._config, str(self.root))))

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
        if has_hung_up(self._control):
            self._stop()
            self._start()
        host = self._library_hosts.get(kind.libraries)
        if not host or has_hung_up(host):
            host = self._library_hosts[kind.libraries] = _request_child(
                self._control, kind.libraries
            )
        self._servers[kind] = Server(_request_child(host, kind))
        return self._servers[kind]

    def close(self) -> None:
        """End every server and every student's process, and remove their folders."""
        self._stop()
        remove_scratch(self.root)

    def _stop(self) -> None:
        servers = [server.control for server in self._servers.values()]
        for control in (self._control, *self._library_hosts.values(), *servers):
            control.close()
        self._process.wait()


def _request_child(parent: socket.socket, request: object) -> socket.socket:
    """Have the first process or a library host fork a child, and return the socket to that."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs, suppress(ConnectionError):  # its death shows when the child is asked for anything
        socket.send_fds(parent, [msgspec.msgpack.encode(request)], [theirs.fileno()])
    return ours
