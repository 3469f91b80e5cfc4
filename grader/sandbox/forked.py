"""Student processes forked from the warm server. Linux only."""

import errno
import os
import select
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader.errors import GraderFault
from grader.protocol.sandbox_config import SandboxConfig
from grader.sandbox.process import REPEATABLE, TICK, fill, new_scratch, python_command

# All that the interpreter may need in order to start. The server forgets even these.
_START_UP = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_LENT = os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC | os.O_APPEND


@dataclass
class _Line:
    """The socket to one of the server's twins, and its children that it may now reap."""

    control: socket.socket
    finished: list[int] = field(default_factory=list)


class ForkServer:
    def __init__(self, policy: SandboxConfig) -> None:
        self._policy = policy
        # Do not snatch the processor from a student process at each reply: read them together.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        self._start()

    def _start(self) -> None:
        self._root = new_scratch()
        # Another user may enter a scratch folder whose name it knows, but not list them.
        self._root.chmod(0o711 if self._policy.method == "user" else 0o700)
        inherited = os.environ if self._policy.method == "none" else _START_UP
        environment = {name: os.environ[name] for name in inherited if name in os.environ}
        (plain, theirs), (pandas, twins) = (
            socket.socketpair(type=socket.SOCK_SEQPACKET) for _ in range(2)
        )
        self._lines = {False: _Line(plain), True: _Line(pandas)}
        with theirs, twins:
            self._server = subprocess.Popen(
                python_command("grader.runner.confinement.fork_server"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=self._root,
                env=environment | REPEATABLE,
                start_new_session=True,  # Ctrl-C is for the grader, which then closes the sockets
            )
            greeting = msgspec.msgpack.encode((self._policy, str(self._root)))
            socket.send_fds(plain, [greeting], [twins.fileno()])

    def launch(self, files: Mapping[str, bytes], with_pandas: bool) -> "ForkedProcess":
        if _hung_up(self._lines[with_pandas].control):
            self.close()
            self._start()
        line = self._lines[with_pandas]
        scratch = new_scratch(self._root)
        fill(scratch, files)
        ours, theirs = socket.socketpair()
        request = msgspec.msgpack.encode((str(scratch), line.finished))
        line.finished.clear()
        with theirs, suppress(ConnectionError):
            socket.send_fds(line.control, [request], [theirs.fileno()])
            if pid := int.from_bytes(line.control.recv(4)):
                return ForkedProcess(pid, ours, scratch, line)
        ours.close()
        raise GraderFault("the server that starts student processes has stopped")

    def close(self) -> None:
        for line in self._lines.values():
            line.control.close()
        self._server.wait()
        shutil.rmtree(self._root, ignore_errors=True)


def _hung_up(control: socket.socket) -> bool:
    if control.fileno() < 0:
        return True
    watcher = select.poll()
    watcher.register(control, select.POLLHUP)
    return bool(watcher.poll(0))


class ForkedProcess:
    def __init__(self, pid: int, channel: socket.socket, scratch: Path, line: _Line) -> None:
        self.scratch = scratch
        self._pid = pid
        self._channel = channel
        self._line = line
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
            state = Path(f"/proc/{self._pid}/stat").read_bytes().rpartition(b")")[2].split()[0]
            self._asleep += 0 if state in b"RD" else TICK
        return None

    def seconds_used(self) -> float:
        try:
            return time.clock_gettime((~self._pid << 3) | 2) + self._asleep  # that process's CPU
        except OSError:
            self._require_server()
            return self._asleep

    def _require_server(self) -> None:
        """Children die with the server, through no fault of their code."""
        if _hung_up(self._line.control):
            raise GraderFault("the server that starts student processes was killed")

    def bytes_in_deleted_files(self) -> int:
        with suppress(OSError):  # it may close one, or die, while we look
            held = [link.stat() for link in Path(f"/proc/{self._pid}/fd").iterdir()]
            return sum({each.st_ino: each.st_size for each in held if not each.st_nlink}.values())
        return 0

    def lend(self, name: str, flags: int | None) -> None:
        error, descriptors = 0, []
        try:
            if "/" in name or "\0" in name or name in ("", ".", ".."):
                error = errno.EPERM
            elif flags is None:
                (self.scratch / name).unlink()
            else:
                descriptors.append(os.open(self.scratch / name, flags & _LENT | os.O_NOFOLLOW))
                os.fchmod(descriptors[0], 0o644)
        except OSError as refusal:
            error = refusal.errno or errno.EPERM
        with suppress(OSError):
            socket.send_fds(self._channel, [bytes([error])], descriptors)
        for descriptor in descriptors:
            os.close(descriptor)

    def interrupt(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGUSR1)

    def stop(self) -> None:
        # Once the server is gone its children are reaped, and this id may be somebody else's.
        if not _hung_up(self._line.control):
            os.kill(self._pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(self._pid, signal.SIGKILL)  # unconfined code may have had children
            self._line.finished.append(self._pid)
        self._channel.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
