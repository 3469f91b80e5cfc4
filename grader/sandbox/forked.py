"""Student processes forked from the warm server. Linux only."""

import errno
import os
import select
import signal
import socket
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.errors import GraderFault
from grader.protocol.sandbox_config import SandboxConfig
from grader.sandbox.process import (
    REPEATABLE,
    TICK,
    fill,
    new_scratch,
    python_command,
    remove_scratch,
)

if TYPE_CHECKING:
    from grader.protocol.messages import ScratchRequest

_MAX_SERVERS = 6
# All of the environment that the interpreter may need in order to start.
_START_UP = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_LENT = os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC | os.O_APPEND


@dataclass
class _Server:
    """The socket to one server, and its children that it may now reap."""

    control: socket.socket
    finished: list[int] = field(default_factory=list)


class ForkServer:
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
        self._servers: dict[tuple[str, ...], _Server] = {}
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

    def launch(self, files: Mapping[str, bytes], libraries: tuple[str, ...]) -> "ForkedProcess":
        server = self._server_with(libraries)
        scratch = new_scratch(self.root)
        fill(scratch, files)
        ours, theirs = socket.socketpair()
        request = msgspec.msgpack.encode((str(scratch), server.finished))
        server.finished.clear()
        with theirs, suppress(ConnectionError):
            socket.send_fds(server.control, [request], [theirs.fileno()])
            if pid := int.from_bytes(server.control.recv(4)):
                return ForkedProcess(pid, ours, scratch, server)
        ours.close()
        raise GraderFault("the server that starts student processes has stopped")

    def _server_with(self, libraries: tuple[str, ...]) -> _Server:
        if libraries not in self._servers and len(self._servers) >= _MAX_SERVERS:
            # The child imports the rest for itself.
            within = (each for each in self._servers if set(each) <= set(libraries))
            libraries = max(within, key=len, default=())
        known = self._servers.get(libraries)
        if known and not _hung_up(known.control):
            return known
        if _hung_up(self._control):
            self._stop()
            self._start()
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, suppress(ConnectionError):  # its death shows when it is asked for a child
            socket.send_fds(self._control, [msgspec.msgpack.encode(libraries)], [theirs.fileno()])
        self._servers[libraries] = _Server(ours)
        return self._servers[libraries]

    def close(self) -> None:
        self._stop()
        remove_scratch(self.root)

    def _stop(self) -> None:
        for control in (self._control, *(server.control for server in self._servers.values())):
            control.close()
        self._process.wait()


def _hung_up(control: socket.socket) -> bool:
    if control.fileno() < 0:
        return True
    watcher = select.poll()
    watcher.register(control, select.POLLHUP)
    return bool(watcher.poll(0))


class ForkedProcess:
    def __init__(self, pid: int, channel: socket.socket, scratch: Path, server: _Server) -> None:
        self.scratch = scratch
        self._pid = pid
        self._channel = channel
        self._server = server
        self._unsent = b""
        self._asleep = 0.0
        self._watcher = select.poll()
        self._watcher.register(channel, select.POLLIN)
        channel.setblocking(False)

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[self._channel.send(self._unsent) :]
        except BlockingIOError:
            pass
        except ConnectionError:
            self._unsent = b""
        self._watcher.modify(self._channel, select.POLLIN | (select.POLLOUT if self._unsent else 0))

    def receive(self) -> bytes | None:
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
        # Sleeping counts like computing. Waiting for a busy processor or disk does not.
        with suppress(OSError):
            threads = Path(f"/proc/{self._pid}/task").iterdir()
            states = ((each / "stat").read_bytes().rpartition(b")")[2][1] for each in threads)
            self._asleep += 0 if any(state in b"RD" for state in states) else TICK
        return None

    def seconds_used(self) -> float:
        try:
            return time.clock_gettime((~self._pid << 3) | 2) + self._asleep  # that process's CPU
        except OSError:
            self._require_server()
            return self._asleep

    def _require_server(self) -> None:
        """Children die with the server, through no fault of their code."""
        if _hung_up(self._server.control):
            raise GraderFault("the server that starts student processes was killed")

    def bytes_in_deleted_files(self) -> int:
        with suppress(OSError):  # it may close one, or die, while we look
            held = [link.stat() for link in Path(f"/proc/{self._pid}/fd").iterdir()]
            return sum({each.st_ino: each.st_size for each in held if not each.st_nlink}.values())
        return 0

    def threads(self) -> int:
        with suppress(OSError):
            return os.stat(f"/proc/{self._pid}/task").st_nlink - 2  # noqa: PTH116 (a Path is slow)
        return 0

    def change_scratch(self, request: "ScratchRequest") -> None:
        error, descriptors = 0, []
        try:
            # It cannot make links, so a path that is inside now stays inside.
            paths = [(self.scratch / name).resolve() for name in request.paths]
            if not (paths and all(self.scratch in path.parents for path in paths)):
                error = errno.EPERM
            elif request.action == "open":
                descriptors.append(os.open(paths[0], request.flags & _LENT | os.O_NOFOLLOW))
                os.fchmod(descriptors[0], 0o644)
            else:
                getattr(Path, request.action)(*paths[: 2 if request.action == "rename" else 1])
                if request.action == "mkdir":
                    paths[0].chmod(0o755)
        except (OSError, TypeError, ValueError) as refusal:
            error = getattr(refusal, "errno", None) or errno.EPERM
        with suppress(OSError):
            socket.send_fds(self._channel, [bytes([error])], descriptors)
        for descriptor in descriptors:
            os.close(descriptor)

    def interrupt(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGUSR1)

    def stop(self) -> None:
        # Once the server is gone its children are reaped, and this id may be somebody else's.
        if not _hung_up(self._server.control):
            os.kill(self._pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(self._pid, signal.SIGKILL)  # unconfined code may have had children
            self._server.finished.append(self._pid)
        self._channel.close()
        remove_scratch(self.scratch)
