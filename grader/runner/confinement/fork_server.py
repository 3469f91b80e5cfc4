"""The fork server: a warm process that never sees a check, a seed or anyone's code.

It is told only where a scratch folder is. Each child confines itself, then gets its student's
code over a socket of its own.
"""

import importlib
import os
import shutil
import signal
import socket
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import msgspec

from grader.protocol.sandbox_config import SandboxConfig
from grader.runner.confinement.fork_child import ChildSetup


def main() -> NoReturn:
    control = socket.socket(fileno=os.dup(0))
    greeting, [for_pandas], *_ = socket.recv_fds(control, 1 << 17, 1)
    policy, scratch_root = msgspec.msgpack.decode(greeting, type=tuple[SandboxConfig, str])
    child_setup = ChildSetup(policy, Path(scratch_root))
    # pandas makes every fork half as dear again, so a twin serves the code that needs it.
    if twin := os.fork():
        os.close(for_pandas)
        _serve(control, child_setup, preload=())
        os.waitpid(twin, 0)
    else:
        control.close()
        os.dup2(1, 0)
        _serve(socket.socket(fileno=for_pandas), child_setup, preload=("pandas",))
    shutil.rmtree(scratch_root, ignore_errors=True)
    os._exit(0)


def _serve(control: socket.socket, child_setup: ChildSetup, preload: tuple[str, ...]) -> None:
    children: set[int] = set()
    try:
        if not control.recv(1, socket.MSG_PEEK):  # never needed
            return
        for name in preload:
            importlib.import_module(name)
        child_setup.prepare()
        while True:
            request, descriptors, *_ = socket.recv_fds(control, 1 << 16, 1)
            if not request:
                return
            scratch, finished = msgspec.msgpack.decode(request, type=tuple[str, list[int]])
            # Children are reaped only when told, so a process id in use is never reused.
            for child in finished:
                os.waitpid(child, 0)
                children.remove(child)
            child = os.fork() or child_setup.become_student_process(descriptors[0], scratch)
            children.add(child)
            os.close(descriptors[0])
            control.send(child.to_bytes(4))
    except ConnectionError:
        return
    finally:
        # The grader has finished or been killed. Either way, nothing may outlive it.
        for child in children:
            os.kill(child, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)
