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
import socket
import sys
import traceback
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
from grader.runner.confinement.children import requests_on, serve_children, socket_to_grader
from grader.runner.confinement.fork_child import ChildSetup


def main() -> NoReturn:
    """Start the hosts and servers that the grader asks for, until it has gone."""
    control = socket_to_grader()
    method, root = msgspec.msgpack.decode(control.recv(1 << 17), type=tuple[Method, str])
    _fork_for_each_request(control, ChildSetup(method, Path(root)))
    shutil.rmtree(root, ignore_errors=True)
    _exit(0)


def _fork_for_each_request(control: socket.socket, setup: ChildSetup) -> None:
    """Meet each request in a child, on the socket that came with it. Return when all have ended."""
    stderr = sys.stderr  # a server replaces it, for its children
    for request, descriptor in requests_on(control):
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
            serve_children(
                control, lambda *child: os.fork() or setup.become_student_process(*child)
            )
