"""The student process's end of the line to the trusted side."""

import faulthandler
import io
import os
import signal
import sys
import threading
from os import _exit, write
from typing import NoReturn

from grader.protocol import messages
from grader.runner.endless.watching import LoopWatch


class Line:
    """The student process's channel for messages to and from the trusted side.

    A dying process writes its Python stack where a message would go, which names the line.
    """

    def __init__(self, incoming: int, outgoing: int, *, own_alarm: float) -> None:
        self._incoming = io.BufferedReader(io.FileIO(incoming, closefd=False))
        self._outgoing = outgoing
        # If above 0, this process ends itself after that many times a limit, by the wall clock.
        self._own_alarm = own_alarm
        # Held for a question and its answer, since any of the student's threads may ask.
        self.lock = threading.RLock()
        self._loop_watch: LoopWatch | None = None

    def prepare_last_words(self) -> None:
        """Have a crash, an exit or the grader's signal write the stack to the line."""
        faulthandler.enable(self._outgoing, all_threads=False)
        if sys.platform != "win32":  # it has no signal by which to ask for the stack
            faulthandler.register(signal.SIGUSR1, self._outgoing, all_threads=False, chain=True)
        vars(os)["_exit"] = self._exit_with_traceback

    def leave_to_parent(self) -> None:
        """Cut a forked child off from the line, so that nothing it does is taken for a message."""
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (self._incoming.fileno(), self._outgoing):
            os.dup2(nowhere, descriptor, inheritable=False)
        os.close(nowhere)

    def send(self, message: messages.Message) -> None:
        """Send a whole message."""
        data = memoryview(messages.frame(message))
        while data:
            data = data[write(self._outgoing, data) :]

    def receive(self) -> messages.Request:
        """Wait for a message. If the trusted side has gone, end this process."""
        size = int.from_bytes(self._incoming.read(messages.HEADER_BYTES))
        if not size:
            _exit(0)
        request: messages.Request = messages.read_request(self._incoming.read(size))
        return request

    def watch_loops(self, load: messages.Load) -> None:
        """If it is asked for, end this process as soon as it is known to be in an endless loop."""
        if load.watches_loops and hasattr(signal, "setitimer"):  # Windows has no such timer
            self._loop_watch = LoopWatch(load.sources.values(), self._time_out)

    def set_alarm(self, seconds: float | None) -> None:
        """End this process after so long, where the trusted side cannot. None cancels that."""
        if self._loop_watch:
            self._loop_watch.restart(is_running=bool(seconds))
        if self._own_alarm and seconds:
            faulthandler.dump_traceback_later(
                self._own_alarm * seconds, file=self._outgoing, exit=True
            )
        elif self._own_alarm:
            faulthandler.cancel_dump_traceback_later()

    def _time_out(self) -> NoReturn:
        write(self._outgoing, messages.TIMED_OUT)
        faulthandler.dump_traceback(self._outgoing, all_threads=False)
        _exit(1)

    def _exit_with_traceback(self, status: int) -> NoReturn:
        write(self._outgoing, messages.EXITING)
        faulthandler.dump_traceback(self._outgoing, all_threads=False)
        _exit(status)
