"""What both kinds of server do: start a student process for each request, and end them all."""

import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec


def socket_to_grader() -> socket.socket:
    """Return the socket that this process was given as its input, and leave it no input."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)
    return control


def requests_on(control: socket.socket) -> Iterator[tuple[bytes, int]]:
    """Yield each request, with the socket that came with it, until the grader has gone."""
    with suppress(ConnectionError):
        while (received := socket.recv_fds(control, 1 << 17, 1))[0]:
            yield received[0], received[1][0]


def serve_children(control: socket.socket, start_child: Callable[[int, str], int]) -> None:
    """Start processes until the grader has gone, and then kill those that are left.

    `start_child` takes a process's socket and its scratch folder, and returns its id.
    """
    children: set[int] = set()
    read_request = msgspec.msgpack.Decoder(tuple[str, list[int]]).decode
    try:
        for request, descriptor in requests_on(control):
            scratch, finished = read_request(request)
            # Children are reaped only when told, so a process id in use is never reused.
            for child in finished:
                children.remove(child)
                os.waitpid(child, 0)
            child = start_child(descriptor, scratch)
            children.add(child)
            os.close(descriptor)
            with suppress(ConnectionError):  # the next request shows that the grader has gone
                control.send(child.to_bytes(4))
    finally:
        # The grader has finished or been killed. Either way, nothing may outlive it.
        for child in children:
            for kill in (os.kill, os.killpg):
                # It may lead no group yet, and macOS refuses to signal a group that has died.
                with suppress(ProcessLookupError, PermissionError):
                    kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
