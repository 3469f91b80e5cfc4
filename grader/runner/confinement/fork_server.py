"""The fork server: a warm process that never sees a check, a seed or anyone's code.

Libraries make every fork slower, so the processes form a tree:

    the first process     has NumPy
      a host                has one set of libraries as well
        a host                for the plain run only: has pytest as well
          a server              has taken on one policy, and is ready for one kind of run
            a student's process

A server is told only where a scratch folder is. Each child confines itself, then gets its student's
code over a socket of its own.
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

from grader.protocol.sandbox_config import (
    ForkRequest,
    ImportLibraries,
    Method,
    ServeStudents,
    WarmPytest,
)
from grader.runner.confinement.fork_child import ChildSetup


def main() -> NoReturn:
    """Start the hosts and servers that the grader asks for, until it has gone."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)
    method, root = msgspec.msgpack.decode(control.recv(1 << 17), type=tuple[Method, str])
    _fork_for_each_request(control, ChildSetup(method, Path(root)))
    shutil.rmtree(root, ignore_errors=True)
    _exit(0)


def _fork_for_each_request(control: socket.socket, setup: ChildSetup) -> None:
    """Meet each request in a child, on the socket that came with it. Return when all have ended."""
    stderr = sys.stderr  # a server replaces it, for its children
    for request, descriptor in _requests(control):
        if not os.fork():
            control.close()
            try:
                _become(request, socket.socket(fileno=descriptor), setup)
            except BaseException:
                traceback.print_exc(file=stderr)
            _exit(0)
        os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while os.wait():
            pass


def _become(request: bytes, control: socket.socket, setup: ChildSetup) -> None:
    """Turn this new process into the host or the server that was asked for."""
    match msgspec.msgpack.decode(request, type=ForkRequest):
        case ImportLibraries(libraries):
            setup.import_libraries(libraries)
            _fork_for_each_request(control, setup)
        case WarmPytest():
            setup.warm_pytest()
            _fork_for_each_request(control, setup)
        case ServeStudents(kind, config, root):
            setup.prepare(kind, config, Path(root))
            _serve(control, setup)


def _requests(control: socket.socket) -> Iterator[tuple[bytes, int]]:
    """Yield each request, with the socket that came with it, until the grader has gone."""
    with suppress(ConnectionError):
        while (received := socket.recv_fds(control, 1 << 17, 1))[0]:
            yield received[0], received[1][0]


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
