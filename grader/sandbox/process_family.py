"""A student process that may start others, as a test that runs the student's program needs.

The others inherit its confinement, and cannot leave its session. The kernel asks the grader before
any of them starts a process or sends a signal, so their number is bounded at every moment.
"""

import errno
import fcntl
import os
import select
import socket
import struct
from contextlib import suppress
from pathlib import Path

from grader.protocol.sandbox_config import KILL_CALLS
from grader.sandbox.process import TICK
from grader.sandbox.server_child import Server, ServerChild

# seccomp's user notifications, as in <linux/seccomp.h>.
_RECEIVE, _ANSWER, _GO_AHEAD = 0xC0502100, 0xC0182101, 1
# Its id, the caller, flags, the call's number, the processor, the place, and the first argument.
_QUESTION = struct.Struct("QIIiIQi44x")
# The question's id, a result, an error, and flags.
_REPLY = struct.Struct("QqiI")
# A process that has ended keeps its id until it is waited for, which may be never.
_MAX_UNCOLLECTED = 1000


class ProcessFamily(ServerChild):
    """A student process together with all that it starts. The limits hold for their sum."""

    def __init__(
        self, pid: int, channel: socket.socket, scratch: Path, server: Server, most: int, asks: int
    ) -> None:
        """Allow `most` other processes at once. The kernel asks on the descriptor `asks`."""
        super().__init__(pid, channel, scratch, server)
        self._most = most
        self._questions = asks
        self._either = select.poll()
        self._either.register(asks, select.POLLIN)

    def receive(self) -> bytes | None:
        """Return bytes as `ServerChild` does, or answer one question from the kernel."""
        self._either.register(
            self._channel, select.POLLIN | (select.POLLOUT if self._unsent else 0)
        )
        events = dict(self._either.poll(TICK * 1000))
        if events.get(self._questions, 0) & select.POLLIN:
            self._answer_the_kernel()
        elif events:
            return super().receive()
        else:
            self._note_silence()
        return None

    def seconds_used(self) -> float:
        """Add the time of the others, both those that run and those that have been waited for."""
        ticks = 0
        for pid in self._pids():
            with suppress(OSError):  # it has just ended
                fields = _status(pid)
                own, of_children = fields[11:13], fields[13:15]
                ticks += sum(map(int, of_children if pid == self.pid else own + of_children))
        return super().seconds_used() + ticks / os.sysconf("SC_CLK_TCK")

    def stop(self) -> None:
        """Kill the whole family, and remove its scratch folder."""
        os.close(self._questions)  # from now on, none of them can start another
        super().stop()

    def _pids(self) -> list[int]:
        others = (int(name) for name in os.listdir("/proc") if name.isdecimal())  # noqa: PTH208
        return [self.pid, *(pid for pid in others if pid != self.pid and self._is_member(pid))]

    def _is_member(self, pid: int) -> bool:
        try:
            return pid > 0 and os.getsid(pid) == self.pid
        except OSError:  # there is no such process
            return False

    def _has_room(self) -> bool:
        pids, running = self._pids(), 0
        for pid in pids[1:]:
            with suppress(OSError):  # it has just ended
                running += _status(pid)[0] != b"Z"
        return running < self._most and len(pids) < _MAX_UNCOLLECTED

    def _answer_the_kernel(self) -> None:
        with suppress(FileNotFoundError):  # the caller has been interrupted or killed meanwhile
            question = fcntl.ioctl(self._questions, _RECEIVE, bytes(_QUESTION.size))
            id, _, _, call, _, _, target = _QUESTION.unpack(question)
            if call == KILL_CALLS[os.uname().machine]:
                refusal = 0 if self._is_member(target) else errno.EPERM
            else:
                refusal = 0 if self._has_room() else errno.EAGAIN
            reply = _REPLY.pack(id, 0, -refusal, 0 if refusal else _GO_AHEAD)
            fcntl.ioctl(self._questions, _ANSWER, reply)


def _status(pid: int) -> list[bytes]:
    """Return the fields of /proc/PID/stat that follow the process's name, from its state on."""
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
