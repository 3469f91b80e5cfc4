"""Fresh interpreters that confine themselves: with Seatbelt on macOS, or with Landlock on Linux."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from grader.errors import UserError
from grader.paths import PACKAGE
from grader.protocol.sandbox_config import ProcessKind, SandboxConfig
from grader.sandbox.process import (
    TICK,
    fill,
    new_scratch,
    python_command,
    remove_scratch,
    student_environment,
)
from grader.sandbox.scratch_changes import change_within
from grader.sandbox.spawned import SpawnedProcess
from grader.sandbox.usage import system_usage
from grader.sandbox.windows_drives import with_grantable_data

if TYPE_CHECKING:
    from grader.protocol.messages import ScratchRequest

# The parts of this package that a process imports once it is confined. None holds a secret.
_RUNNER_PACKAGES = ("protocol", "repair", "runner", "source")
# Wait for the grader to close the pipe or die. Then remove a folder, and kill this process group.
_CLEAN_UP = 'trap "" HUP; read -r nothing; rm -rf -- "$1"; kill -s KILL 0'


class ConfinedSpawner:
    """A `Launcher` that needs no fork: each process starts anew, and confines itself.

    They all join the process group of a small shell, which ends them even if the grader is killed.
    """

    def __init__(self, config: SandboxConfig) -> None:
        self.root = new_scratch()
        self._group_leader = subprocess.Popen(
            ["/bin/sh", "-c", _CLEAN_UP, "sh", self.root],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            process_group=0,
        )
        config = with_grantable_data(config, self.root)
        runner = [str(PACKAGE / name) for name in _RUNNER_PACKAGES]
        self._config = replace(config, readable=[*config.readable, *runner])
        # Where processes start. It stays empty, so none meets a student's files unconfined.
        self._home = new_scratch(self.root)

    def launch(self, files: Mapping[str, bytes], kind: ProcessKind) -> "ConfinedProcess":
        """Start a confined process of this kind, in a fresh scratch folder that holds `files`."""
        if kind.processes:
            raise UserError(
                "these tests start processes, and only Linux's fork server can bound those",
                "Grade on Linux, in a container, or with the GitHub workflow.",
            )
        scratch = new_scratch(self.root)
        fill(scratch, files)
        if self._config.data and not (scratch / "data").exists():
            (scratch / "data").symlink_to(self._config.data)
        settings = msgspec.json.encode((self._config, kind, str(scratch))).decode()
        return ConfinedProcess(
            scratch,
            python_command("grader.runner.confinement.spawn_child", settings),
            cwd=self._home,
            env=student_environment(is_confined=True) | {"HOME": str(self._home)},
            process_group=self._group_leader.pid,
        )

    def close(self) -> None:
        """End every student's process, and remove all scratch folders."""
        assert self._group_leader.stdin
        self._group_leader.stdin.close()
        self._group_leader.wait()
        remove_scratch(self.root)


class ConfinedProcess(SpawnedProcess):
    """A spawned process whose time, threads, files and memory the grader measures."""

    is_measured = True

    def __init__(self, scratch: Path, command: list[str], **popen_options: Any) -> None:
        super().__init__(scratch, command, **popen_options)
        self._computing = self._asleep = 0.0

    def receive(self) -> bytes | None:
        """Return what `SpawnedProcess` does, and charge a silent TICK if the process slept."""
        data = super().receive()
        if data is None and not system_usage.is_busy(self.pid):
            self._asleep += TICK
        return data

    def seconds_used(self) -> float:
        """Return the process's CPU time, plus the time that it has slept."""
        with suppress(OSError):  # it has ended, so the last reading stands
            self._computing = system_usage.cpu_seconds(self.pid)
        return self._computing + self._asleep

    def bytes_in_deleted_files(self) -> int:
        """Return the size of the deleted files that the process holds open."""
        return sum(system_usage.deleted_files(self.pid).values())

    def threads(self) -> int:
        """Return how many threads the process has."""
        return system_usage.thread_count(self.pid)

    def resident_bytes(self) -> int:
        """Return how much physical memory the process holds."""
        return system_usage.resident_bytes(self.pid)

    def change_scratch(self, request: "ScratchRequest") -> None:
        """Make a change within the scratch folder, and send back an errno."""
        error, descriptors = change_within(self.scratch, request)
        for descriptor in descriptors:  # a pipe cannot carry one, and the process opens its own
            os.close(descriptor)
        self.send(bytes([error]))

    def interrupt(self) -> None:
        """Signal the process to write its traceback."""
        # Not by Popen, which would collect a dead process, and so free its id for another.
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGUSR1)

    def stop(self) -> None:
        """Kill the process, and remove its scratch folder even if it has closed a part of that."""
        super().stop()
        if self.scratch.exists():
            subprocess.run(["chmod", "-R", "u+rwx", self.scratch], check=False)
            remove_scratch(self.scratch)
