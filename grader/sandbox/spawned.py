"""Unconfined student processes, as fresh interpreters: for trusted code, on any system."""

import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.protocol.sandbox_config import ProcessKind
from grader.sandbox import linux_usage
from grader.sandbox.process import (
    TICK,
    fill,
    new_scratch,
    python_command,
    remove_scratch,
    student_environment,
)


class Spawner:
    """A `Launcher` that starts each student process as a fresh interpreter.

    One process is started ahead of need, so that its imports overlap with the caller's.
    """

    def __init__(self, data: Path | None) -> None:
        self._data = data
        self.root = new_scratch()
        self._spare: SpawnedProcess | None = None
        self.prepare()

    def prepare(self) -> None:
        """Start the next process of the isolated run now, unless one is waiting."""
        self._spare = self._spare or SpawnedProcess(self.root)

    def launch(self, files: Mapping[str, bytes], kind: ProcessKind) -> "SpawnedProcess":
        """Return a fresh process, in a folder that holds `files` and a copy of the data."""
        if self._spare and not kind.is_plain:
            process, self._spare = self._spare, None
        else:
            process = SpawnedProcess(self.root, is_plain=kind.is_plain)
        if self._data:
            shutil.copytree(self._data, process.scratch / "data", dirs_exist_ok=True)
        fill(process.scratch, files)
        return process

    def close(self) -> None:
        """Stop the spare process, and remove all scratch folders."""
        if self._spare:
            self._spare.stop()
        remove_scratch(self.root)


class SpawnedProcess:
    """A student process that is a fresh interpreter. It implements `Process`.

    Pipes cannot be polled on Windows, so a thread serves each direction.
    """

    is_measured = False

    def __init__(self, root: Path, *, is_plain: bool = False) -> None:
        self.scratch = new_scratch(root)
        self._process = subprocess.Popen(
            python_command("grader.runner.spawn_main", "plain" if is_plain else "isolated"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.scratch,
            env=student_environment(is_confined=False),
            start_new_session=True,
        )
        self.pid = self._process.pid
        self._stopped = False
        self._computing = self._asleep = 0.0
        self._outbox: queue.Queue[bytes] = queue.Queue()
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=256)
        for direction in (self._write, self._read):
            threading.Thread(target=direction, daemon=True).start()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while not self._stopped and (data := os.read(pipe.fileno(), 1 << 16)):
                self._inbox.put(data)
        self._inbox.put(b"")

    def send(self, data: bytes) -> None:
        """Queue bytes for the writing thread."""
        self._outbox.put(data)

    def receive(self) -> bytes | None:
        """Return some bytes, b"" at the end of the stream, or None after a silent TICK."""
        try:
            return self._inbox.get(timeout=TICK)
        except queue.Empty:
            if sys.platform == "linux" and not linux_usage.is_busy(self.pid):
                self._asleep += TICK
            return None

    def seconds_used(self) -> float:
        """Return processor time plus sleep, as in grading. Off Linux, return the wall clock."""
        if sys.platform != "linux":
            return time.monotonic()
        with suppress(OSError):  # it has ended, and its last reading stands
            self._computing = linux_usage.cpu_seconds(self.pid)
        return self._computing + self._asleep

    def bytes_in_deleted_files(self) -> int:
        """Return 0, since this is not measured for an unconfined process."""
        return 0

    def threads(self) -> int:
        """Return 1, since threads are not counted for an unconfined process."""
        return 1

    def resident_bytes(self) -> int:
        """Return 0, since this is not measured for an unconfined process."""
        return 0

    def change_scratch(self, request: object) -> None:
        """Do nothing: an unconfined process changes its own files."""

    def interrupt(self) -> None:
        """Have the process write its traceback. Off Linux, its own alarm is about to do that."""
        if sys.platform == "linux":
            self._process.send_signal(signal.SIGUSR1)

    def stop(self) -> None:
        """Kill the process and any group that it leads, and remove its scratch folder."""
        self._stopped = True
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, 9)
        self._process.kill()
        self._process.wait()
        self._outbox.put(b"")
        while not self._inbox.empty():
            self._inbox.get()
        remove_scratch(self.scratch)
