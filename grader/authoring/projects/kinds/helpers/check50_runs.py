"""What a file of check50's checks starts with.

The sandbox has no terminals, so the programs that check50 starts are reached through pipes.
"""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import unittest.mock
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import check50
import lib50
import pexpect.spawnbase


class PipedProgram(pexpect.spawnbase.SpawnBase):  # type: ignore[misc]
    """A program behind pipes, with as much of `pexpect.spawn` as check50 uses."""

    # Waiting is done in steps of this many seconds.
    STEP = 0.05

    def __init__(self, command: str, encoding: str, echo: bool, env: dict[str, str]) -> None:
        super().__init__(encoding=encoding)
        bash, *arguments = shlex.split(command)
        self._process: Any = subprocess.Popen(
            # In the sandbox, bash takes its input for a remote login's, and reads start-up files.
            [bash, "--norc", *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=env,
        )
        assert self._process.stdout
        self.pid, self.child_fd = self._process.pid, self._process.stdout.fileno()
        self.exitstatus: int | None = None
        self.signalstatus: int | None = None
        self._seconds_left = 0.0

    def expect(self, pattern: Any, timeout: float = 30) -> Any:
        """Wait for a pattern. `read_nonblocking` keeps the time."""
        self._seconds_left = timeout
        return super().expect(pattern, timeout=None)

    def expect_exact(self, text: Any, timeout: float = 30) -> Any:
        """Wait for a text, as `expect` does."""
        self._seconds_left = timeout
        return super().expect_exact(text, timeout=None)

    def read_nonblocking(self, size: int = 1, timeout: None = None) -> str:
        """Return what the program prints next, with a terminal's line ends.

        While the program computes, only processor time counts, so load changes no verdict.
        """
        while self._seconds_left > 0:
            before = self._processor_time()
            is_ready = select.select([self.child_fd], [], [], self.STEP)[0]
            used = self._processor_time() - before
            if is_ready:
                self._seconds_left -= max(used, self.STEP / 50)
                return str(super().read_nonblocking(size)).replace("\n", "\r\n")
            self._seconds_left -= max(used, self.STEP / 10) if used else self.STEP
        raise pexpect.TIMEOUT("The program printed no more.")

    def send(self, text: str) -> None:
        """Type a text. A terminal takes a carriage return for a line's end."""
        if not self._process.stdin.closed:
            self._process.stdin.write(text.replace("\r", "\n").encode(self.encoding))

    def sendline(self, line: str = "") -> None:
        """Type a line."""
        self.send(line + "\n")

    def sendeof(self) -> None:
        """End the program's input, for good."""
        self._process.stdin.close()

    def isalive(self) -> bool:
        """Tell whether the program is still running."""
        return self._process.poll() is None

    def close(self, force: bool = True) -> None:
        """End the program, and note how it ended."""
        if self.flag_eof:  # its output ends a moment before it does
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
        self._process.kill()
        code = self._process.wait()
        self._process.stdin.close()
        self._process.stdout.close()
        self.exitstatus, self.signalstatus = (code, None) if code >= 0 else (None, -code)

    def _processor_time(self) -> float:
        """Return the seconds that the program has computed for, or 0 where that is not known."""
        try:  # this is the id that Linux gives to a process's clock
            return time.clock_gettime((~self.pid << 3) | 2) if sys.platform == "linux" else 0
        except OSError:
            return 0


@contextlib.contextmanager
def programs_behind_pipes() -> Iterator[None]:
    """Have check50 start `PipedProgram`s, to which `python3` is this Python. End them after."""
    started = []

    def start(command: str, **options: Any) -> PipedProgram:
        started.append(PipedProgram(command, **options))
        return started[-1]

    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    settings = {"PATH": path, "PYTHONIOENCODING": "utf-8"}
    for name, options in {"python": "", "python3": "", "pytest": "-P -m pytest"}.items():
        found = Path(sys.executable).with_name(name)
        if not (found.exists() and (options or found.samefile(sys.executable))):
            function = f'() {{ {shlex.quote(sys.executable)} {options} "$@"; }}'
            settings[f"BASH_FUNC_{name}%%"] = function
    with tempfile.TemporaryDirectory() as folder:
        # At a terminal, Python shows each line as soon as it is whole.
        start_up = "import sys\nsys.stdout.reconfigure(line_buffering=True)\n"
        Path(folder, "sitecustomize.py").write_text(start_up)
        settings["PYTHONPATH"] = folder
        with unittest.mock.patch.dict(os.environ, settings):
            spawn, pexpect.spawn = pexpect.spawn, start
            try:
                yield
            finally:
                pexpect.spawn = spawn
                for program in started:
                    program.close()


def run_with_check50(check: Any, work: str, checks: str, rules: list[tuple[str, str]]) -> None:
    """Run a check, after those that it depends on, and fail unless check50 passes them all.

    `work` and `checks` are folders, and `rules` choose the files of `work` that are checked.
    """
    chain = [check]
    while chain[0]._check_dependency:
        chain.insert(0, chain[0]._check_dependency)
    alarm_handler = signal.getsignal(signal.SIGALRM)
    check50.internal.check_dir = Path(checks).absolute()
    check50.internal.student_dir = Path(work).absolute()
    with contextlib.chdir(work), programs_behind_pipes():
        patterns = [lib50.config.TaggedValue(pattern, tag) for tag, pattern in rules]
        files = lib50.files(patterns)[0] - {Path(__file__).name}
        with lib50.working_area(files, name="-") as area, contextlib.chdir(area):
            check50.internal.run_root_dir = area.parent
            check50.internal.check_running = True
            try:
                state = None
                for step in chain:
                    result, state = step(area.parent, state)
                    assert result.passed, f"{result.description}: {_why(result.cause)}"
            finally:
                check50.internal.check_running = False
                signal.signal(signal.SIGALRM, alarm_handler)


def _why(cause: dict[str, Any]) -> str:
    error = cause.get("error")
    return f"{error['type']}: {error['value']}" if error else str(cause["rationale"])
