"""The trusted end of the channel to one student process: framing, limits and final tracebacks."""

import math
import re
from collections.abc import Mapping
from time import monotonic
from typing import NoReturn

import msgspec

from grader.errors import GraderFault, TooSlowForNow
from grader.model.config import Limits
from grader.protocol import messages
from grader.protocol.address_space import MACOS_SPARE_MB
from grader.protocol.messages import HEADER_BYTES, Failure
from grader.protocol.sandbox_config import MAX_THREADS, ProcessKind
from grader.sandbox import usage
from grader.sandbox.process import BLOCK, TICK, Launcher, Process, disk_used

# The wall clock ends what evades the other limits, long after any likely load would matter.
_BACKSTOP_FACTOR = 30
_START_SECONDS = 120
_STACK_LINE = re.compile(rb'File "(\w[\w/]{0,200}\.py)", line (\d{1,9})')


class Ended(BaseException):
    """The process died or was stopped. Not an Exception, which a check's callback might catch."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Link:
    """The channel to one student process, which holds that process to its limits while it waits."""

    def __init__(self, process: Process, limits: Limits, initial_bytes: int) -> None:
        # Any one thing that takes longer than this raises TooSlowForNow.
        self.seconds_for_now = math.inf
        self._process = process
        self._limits = limits
        self._initial_bytes = initial_bytes
        self._is_ready = False
        self._most_resident_bytes = math.inf
        # An answer, the arguments that it changed, the files that it wrote, and what it printed.
        self._frame_limit = (4 * limits.answer_mb + limits.disk_mb + 4) << 20
        self._buffer = bytearray()
        self._inspected = monotonic()
        self.allow(_START_SECONDS)

    def await_ready(self) -> None:
        """Wait for the process's first message. Raise GraderFault if it could not start."""
        try:
            self.receive()
        except Ended:
            reason = self._buffer.decode(errors="replace") or "it gave no reason"
            raise GraderFault(f"a student process could not start: {reason}") from None
        self._is_ready = True
        # On macOS, code could give up reserved addresses to get round the cap on their number.
        allowed = (self._limits.memory_mb + MACOS_SPARE_MB) << 20
        self._most_resident_bytes = self._process.resident_bytes() + allowed

    def allow(self, seconds: float) -> None:
        """Start the clock on the next thing that the process is asked to do."""
        self._started = self._process.seconds_used()
        self._allowed = seconds
        self._wall_seconds_left = max(seconds, 1) * _BACKSTOP_FACTOR

    def adjust(self, seconds: float) -> None:
        """Add to the time spent, or take off what went on the boundary's own work."""
        self._started -= seconds
        self._wall_seconds_left -= seconds * _BACKSTOP_FACTOR

    @property
    def spent(self) -> float:
        """The seconds charged to the process since `allow` was last called."""
        return self._process.seconds_used() - self._started

    @property
    def is_measured(self) -> bool:
        """Whether the grader reads what the process uses."""
        return self._process.is_measured

    def send(self, message: messages.Message) -> None:
        """Send a message, without blocking."""
        self._process.send(messages.frame(message))

    def receive(self) -> messages.Response:
        """Return the next message, after serving any requests to change the scratch folder.

        Raise Ended if the process dies or passes a limit.
        """
        while isinstance(message := self._next_message(), messages.ScratchRequest):
            self._process.change_scratch(message)
            self.inspect()
        if self._is_ready and usage.is_measuring():
            usage.note("seconds", self.spent)
        return message

    def _next_message(self) -> messages.Response:
        buffer, has_waited = self._buffer, False
        while True:
            end = HEADER_BYTES + int.from_bytes(buffer[:HEADER_BYTES])
            if len(buffer) >= end:
                try:
                    message: messages.Response = messages.read_response(buffer[HEADER_BYTES:end])
                except (msgspec.DecodeError, ValueError, RecursionError):
                    raise Ended(Failure("crash")) from None
                del buffer[:end]
                return message
            if end > self._frame_limit:
                self._end(timed_out=False)
            # An answer that is waiting is on time, however long the grader was kept from it.
            if has_waited:
                self.inspect()
            data, has_waited = self._process.receive(), True
            if data == b"":
                self._end(timed_out=False, more=False)
            buffer += data or b""

    def close(self) -> None:
        """Stop the process."""
        usage.note_memory(self._process.pid, self._limits.memory_mb)
        self._process.stop()

    def inspect_resources(self, unlisted_bytes: int = 0) -> None:
        """Raise Ended if the process uses too much disk or too many threads."""
        written = disk_used(self._process.scratch) + unlisted_bytes - self._initial_bytes
        usage.note("disk_mb", written / usage.MEGABYTE)
        if written > self._limits.disk_mb << 20:
            raise Ended(Failure("disk"))
        if self._process.threads() > 2 * MAX_THREADS:
            raise Ended(Failure("threads"))

    def inspect(self) -> None:
        """Hold the process to its limits, at most once a tick."""
        if (passed := monotonic() - self._inspected) < TICK:
            return
        self._inspected += passed
        self._wall_seconds_left -= min(
            passed, 4 * TICK
        )  # any more, and the grader itself was paused
        self.inspect_resources(self._process.bytes_in_deleted_files())
        if self._process.resident_bytes() > self._most_resident_bytes:
            raise Ended(Failure("raised", "MemoryError", "MemoryError"))
        if self.spent > self._allowed or self._wall_seconds_left < 0:
            self._process.interrupt()
            self._end(timed_out=True)
        if self.spent > self.seconds_for_now:
            raise TooSlowForNow

    def _end(self, *, timed_out: bool, more: bool = True) -> NoReturn:
        """Read the stack that a dying process prints, for the student's innermost line."""
        deadline = monotonic() + 1
        while more and monotonic() < deadline and len(self._buffer) < 1 << 16:
            data = self._process.receive()
            more = data != b""
            self._buffer += data or b""
        final_output = bytes(self._buffer[: 1 << 16])
        # Students' files are compiled under relative paths, and all others under absolute ones.
        found = _STACK_LINE.search(final_output)
        file, line = (found[1].decode(), int(found[2])) if found else ("", 0)
        if timed_out or final_output.startswith(messages.TIMED_OUT):
            # A loop that was proved endless is charged as if it had been waited out.
            self.adjust(max(self._allowed + TICK - self.spent, 0))
            raise Ended(Failure("time", file=file, line=line))
        raise Ended(
            Failure(
                "exit" if final_output.startswith(messages.EXITING) else "crash",
                file=file,
                line=line,
            )
        )


def start_process(
    launcher: Launcher, kind: ProcessKind, files: Mapping[str, bytes], limits: Limits
) -> Link:
    """Start a student process among these files, which do not count towards its disk limit."""
    initial_bytes = sum(len(content) + 2 * BLOCK for content in files.values())
    link = Link(launcher.launch(files, kind), limits, initial_bytes)
    link.send(messages.Caps(limits.memory_mb, limits.disk_mb))
    return link
