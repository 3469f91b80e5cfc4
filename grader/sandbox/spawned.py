"""Student processes as fresh interpreters: slower and unconfined, but on any system."""

import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.protocol.sandbox_config import ProcessKind
from grader.sandbox.process import (
    REPEATABLE,
    TICK,
    fill,
    new_scratch,
    python_command,
    remove_scratch,
)


class Spawner:
    """One process is started ahead of need, so that its imports overlap with the caller's."""

    def __init__(self, memory_mb: int, data: Path | None) -> None:
        self._memory_mb = memory_mb
        self._data = data
        self.root = new_scratch()
        self._spare: SpawnedProcess | None = None
        self.prepare()

    def prepare(self) -> None:
        """Start the next process of the isolated run now, unless one is waiting."""
        self._spare = self._spare or SpawnedProcess(self._memory_mb, self.root)

    def launch(self, files: Mapping[str, bytes], kind: ProcessKind) -> "SpawnedProcess":
        if self._spare and not kind.is_plain:
            process, self._spare = self._spare, None
        else:
            process = SpawnedProcess(self._memory_mb, self.root, is_plain=kind.is_plain)
        if self._data:
            shutil.copytree(self._data, process.scratch / "data", dirs_exist_ok=True)
        fill(process.scratch, files)
        return process

    def close(self) -> None:
        if self._spare:
            self._spare.stop()
        remove_scratch(self.root)


class SpawnedProcess:
    """Pipes cannot be polled on Windows, so a thread serves each direction."""

    def __init__(self, memory_mb: int, root: Path, *, is_plain: bool = False) -> None:
        self.scratch = new_scratch(root)
        self._process = subprocess.Popen(
            python_command(
                "grader.runner.spawn_main", str(memory_mb), "plain" if is_plain else "isolated"
            ),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.scratch,
            env=os.environ | REPEATABLE,
            start_new_session=True,
        )
        self._stopped = False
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
        self._outbox.put(data)

    def receive(self) -> bytes | None:
        try:
            return self._inbox.get(timeout=TICK)
        except queue.Empty:
            return None

    def seconds_used(self) -> float:
        return time.monotonic()

    def bytes_in_deleted_files(self) -> int:
        return 0

    def threads(self) -> int:
        return 1

    def change_scratch(self, request: object) -> None:
        """It is unconfined, and changes its own files."""

    def interrupt(self) -> None:
        """Its own alarm is about to ring."""

    def stop(self) -> None:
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
