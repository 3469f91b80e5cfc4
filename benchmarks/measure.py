"""Time commands, weigh their processes, and print the table. Linux only."""

import ctypes
import json
import os
import platform
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click

_PR_SET_CHILD_SUBREAPER = 36
# Every side keeps its bytecode, and no pytest loads the plugins of statgrade's own tests.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


@dataclass(frozen=True)
class Cost:
    seconds: float = 0
    peak_mb: float = 0  # the resident size of the largest single process

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.peak_mb, other.peak_mb))


def run(
    command: Sequence[str | Path], folder: Path, *, exits: Iterable[int] = (0,), **variables: str
) -> tuple[Cost, str]:
    """The cost and output of a command, counted until the last of its processes has ended."""
    # Linux reports a process's peak to whoever reaps it, so orphans must come to us.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=ENVIRONMENT | variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        peak_kb = 0
        with suppress(ChildProcessError):
            while True:
                pid, status, usage = os.wait4(-1, 0)
                peak_kb = max(peak_kb, usage.ru_maxrss)
                if pid == process.pid:
                    process.returncode = os.waitstatus_to_exitcode(status)
        cost = Cost(time.perf_counter() - start, peak_kb / 1024)
        log.seek(0)
        output = log.read()
    if process.returncode not in exits:
        words = " ".join(map(str, command))
        raise click.ClickException(f"`{words}` exited with {process.returncode}:\n{output[-3000:]}")
    return cost, output


def processor_seconds() -> float:
    """Return the processor time so far of the commands that have ended, with their children."""
    times = os.times()
    return times.children_user + times.children_system


def pin(cores: int) -> None:
    """Keep this process, and all that it starts, to so many cores."""
    available = sorted(os.sched_getaffinity(0))
    if len(available) < cores:
        raise click.ClickException(f"this benchmark needs {cores} cores")
    os.sched_setaffinity(0, available[-cores:])


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="statgrade-benchmark-") as folder:
        yield Path(folder)


def print_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    click.echo(f"{caption}\n")
    for cells in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        click.echo(f"| {' | '.join(cells)} |")
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    packages = (f"{name} {version(name)}" for name in ("statgrade", "numpy", "pandas", "pytest"))
    click.echo(
        f"\n{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} of "
        f"{os.cpu_count()} cores, {memory_gib:.0f} GiB, load {os.getloadavg()[0]:.1f}. "
        f"Linux {platform.release()}, Python {platform.python_version()}, {', '.join(packages)}."
    )


def stored_results(out: Path) -> dict[str, dict[str, Any]]:
    """Each student's result.json, as a program that follows the manual would read it."""
    files = out.glob("students/*/result.json")
    return {file.parent.name: json.loads(file.read_bytes()) for file in files}
