"""The servers that start each student process as a fresh interpreter, which confines itself."""

import socket
import subprocess
from pathlib import Path

import msgspec

from grader.protocol.sandbox_config import ServeStudents
from grader.sandbox.process import new_scratch, python_command, student_environment


class SpawnServers:
    """The spawn servers of one launcher. It implements `ServerSource`."""

    def __init__(self) -> None:
        self._environment = student_environment(is_confined=True)
        self._child_command = python_command("grader.runner.confinement.spawn_child")
        self._processes: list[subprocess.Popen[bytes]] = []

    def new_folder(self) -> Path:
        """Make the launcher's folder. Its servers remove it, even if the grader is killed."""
        return new_scratch()

    def start_server(self, request: ServeStudents) -> socket.socket:
        """Start a server of student processes, and return the socket to it."""
        settings = msgspec.json.encode(request)
        command = python_command("grader.runner.confinement.spawn_server")
        # macOS has no SOCK_SEQPACKET. Each request waits for its reply, so two cannot run together.
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [*command, settings, *self._child_command],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=request.root,
                env=self._environment,
                start_new_session=True,  # Ctrl-C is for the grader, which then closes the socket
            )
        self._processes.append(process)
        return ours

    def close(self) -> None:
        """Wait for the servers, which the launcher has told to end."""
        for process in self._processes:
            process.wait()
