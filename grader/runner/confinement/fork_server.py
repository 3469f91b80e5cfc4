"""The fork server: a warm process that never sees a check, a seed or anyone's code.

Libraries make every fork slower, so the first process starts one server for each set of them,
and another for the plain run. A server is told only where a scratch folder is. Each child confines
itself, then gets its student's code over a socket of its own.
"""

import os
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from os import _exit  # by name, since the setup replaces it for the children
from pathlib import Path
from typing import NoReturn

import msgspec

from grader.protocol.sandbox_config import ProcessKind, SandboxConfig
from grader.runner.confinement.fork_child import ChildSetup


def main() -> NoReturn:
    """Start a server for each kind of process that the grader asks for, until it has gone."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)
    greeting = control.recv(1 << 17)
    config, scratch_root = msgspec.msgpack.decode(greeting, type=tuple[SandboxConfig, str])
    setup = ChildSetup(config, Path(scratch_root))
    for request, descriptor in _requests(control):
        if not os.fork():
            control.close()
            _run_server(descriptor, setup, msgspec.msgpack.decode(request, type=ProcessKind))
        os.close(descriptor)
    with suppress(ChildProcessError):
        while os.wait():
            pass
    shutil.rmtree(scratch_root, ignore_errors=True)
    _exit(0)


def _requests(control: socket.socket) -> Iterator[tuple[bytes, int]]:
    """Each request, with the socket that came with it, until the grader has gone."""
    with suppress(ConnectionError):
        while (received := socket.recv_fds(control, 1 << 16, 1))[0]:
            yield received[0], received[1][0]


def _run_server(descriptor: int, setup: ChildSetup, kind: ProcessKind) -> NoReturn:
    stderr = sys.stderr  # the setup replaces it, for the children
    try:
        setup.prepare(kind)
        _serve(socket.socket(fileno=descriptor), setup)
    except BaseException:
        traceback.print_exc(file=stderr)
    _exit(0)


def _serve(control: socket.socket, setup: ChildSetup) -> None:
    children: set[int] = set()
    read_request = msgspec.msgpack.Decoder(tuple[str, list[int]]).decode
    try:
        for request, descriptor in _requests(control):
            scratch, finished = read_request(request)
            # Children are reaped only when told, so a process id in use is never reused.
            for child in finished:
                os.waitpid(child, 0)
                children.remove(child)
            child = os.fork() or setup.become_student_process(descriptor, scratch)
            children.add(child)
            os.close(descriptor)
            with suppress(ConnectionError):  # the next request shows that the grader has gone
                control.send(child.to_bytes(4))
    finally:
        # The grader has finished or been killed. Either way, nothing may outlive it.
        for child in children:
            os.kill(child, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)
