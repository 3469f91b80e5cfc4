"""The warm processes from which fork servers are started. Linux only.

They are told nothing of a course but which libraries to import, and no student's code runs in them.
So several launchers may share them, whatever their policies.
"""

import os
import socket
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakSet

import msgspec

from grader.protocol.sandbox_config import (
    ForkRequest,
    ImportLibraries,
    Method,
    ServeStudents,
    WarmPytest,
)
from grader.sandbox.process import new_scratch, python_command, remove_scratch, student_environment
from grader.sandbox.server_child import has_hung_up

_MAX_HOSTS = 24


@dataclass(frozen=True)
class StartUp:
    """How the first warm process is started. Launchers can share it only if all this is equal."""

    method: Method
    command: tuple[str, ...]
    environment: tuple[tuple[str, str], ...]

    @classmethod
    def for_method(cls, method: Method) -> "StartUp":
        """Return the start-up that suits this process's present environment and import path."""
        environment = student_environment(is_confined=method != "none")
        # Libraries are linked in full as they load, or each child would look its symbols up anew.
        environment["LD_BIND_NOW"] = "1"
        command = python_command("grader.runner.confinement.fork_server")
        return cls(method, tuple(command), tuple(environment.items()))


class WarmProcesses:
    """The first process, and the hosts below it, which have libraries or pytest ready."""

    def __init__(self, start_up: StartUp) -> None:
        self._start_up = start_up
        # Do not snatch the processor from a student process at each reply: read them together.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        self._root = self._new_folder_in(None)
        # Their current folder stays empty, so that they never come across a student's files.
        self._home = self.new_folder()
        self._start()

    def new_folder(self) -> Path:
        """Make a folder for one launcher. It is removed even if the grader is killed."""
        return self._new_folder_in(self._root)

    def start_server(self, request: ServeStudents) -> socket.socket:
        """Start a server of student processes, and return the socket to it."""
        if has_hung_up(self._first):
            self._stop()
            self._start()
        host = self._host_after(self._first, (ImportLibraries(request.kind.libraries),))
        if request.kind.is_plain:
            host = self._host_after(host, (ImportLibraries(request.kind.libraries), WarmPytest()))
        server = _request_child(host, request)
        self._servers.add(server)
        return server

    def close(self) -> None:
        """End these processes and any server that is left, and remove every folder."""
        self._stop()
        remove_scratch(self._root)

    def _new_folder_in(self, parent: Path | None) -> Path:
        folder = new_scratch(parent)
        # Another user may enter a scratch folder whose name it knows, but not list them.
        folder.chmod(0o711 if self._start_up.method == "user" else 0o700)
        return folder

    def _start(self) -> None:
        self._first, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # By the steps that each has taken, with the most recently used last.
        self._hosts: dict[tuple[ForkRequest, ...], socket.socket] = {}
        self._servers: WeakSet[socket.socket] = WeakSet()
        with theirs:
            self._process = subprocess.Popen(
                self._start_up.command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=self._home,
                env=dict(self._start_up.environment),
                start_new_session=True,  # Ctrl-C is for the grader, which then closes the sockets
            )
        self._first.send(msgspec.msgpack.encode((self._start_up.method, str(self._root))))

    def _host_after(self, parent: socket.socket, steps: tuple[ForkRequest, ...]) -> socket.socket:
        """Return the host that has taken these steps. `parent` has taken all but the last."""
        host = self._hosts.pop(steps, None)
        if not host or has_hung_up(host):
            host = _request_child(parent, steps[-1])
        self._hosts[steps] = host
        if len(self._hosts) > _MAX_HOSTS:
            # It lives on for as long as any of its servers does.
            self._hosts.pop(next(iter(self._hosts))).close()
        return host

    def _stop(self) -> None:
        for control in (self._first, *self._hosts.values(), *self._servers):
            control.close()
        self._process.wait()


def _request_child(parent: socket.socket, request: ForkRequest) -> socket.socket:
    """Have a warm process fork a child, and return the socket to that."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs, suppress(ConnectionError):  # its death shows when the child is asked for anything
        socket.send_fds(parent, [msgspec.msgpack.encode(request)], [theirs.fileno()])
    return ours
