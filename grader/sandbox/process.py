"""What the trusted side needs from a student process, however it was started."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from grader.files import write_files
from grader.paths import PACKAGE
from grader.protocol.sandbox_config import ProcessKind

if TYPE_CHECKING:  # the protocol imports NumPy, which can wait until the server is on its way
    from grader.protocol.messages import ScratchRequest

# One thread keeps sums in a fixed order, and a fixed hash seed keeps sets in one.
REPEATABLE = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    # scikit-learn's `n_jobs` must not start processes.
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    # Or each thread would reserve 64 MB of the memory limit.
    "MALLOC_ARENA_MAX": "1",
}
# All of the environment that the interpreter may need in order to start.
_START_UP = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
TICK = 0.05
BLOCK = 4096
_MAX_DEPTH = 40
_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EINVAL)


class Process(Protocol):
    """A running student process, with its scratch folder."""

    scratch: Path
    pid: int
    # Whether the grader reads what it uses. If not, only the wall clock limits it.
    is_measured: bool

    def send(self, data: bytes) -> None:
        """Send bytes without blocking. A dead process is reported by `receive`, and not here."""

    def receive(self) -> bytes | None:
        """Return some bytes, b"" at the end of the stream, or None after a silent TICK."""

    def seconds_used(self) -> float:
        """Return the reading of the clock that the time limits use."""

    def bytes_in_deleted_files(self) -> int:
        """Return the size of the files that the process holds open, but that no listing shows."""

    def threads(self) -> int:
        """Return how many threads the process has."""

    def resident_bytes(self) -> int:
        """Return how much physical memory the process holds; 0 if that is not watched."""

    def change_scratch(self, request: "ScratchRequest") -> None:
        """Change the scratch folder for a process that may not, and tell it the result."""

    def interrupt(self) -> None:
        """Ask the process to write its traceback, before it is stopped."""

    def stop(self) -> None:
        """Kill the process, and remove its scratch folder."""


class Launcher(Protocol):
    """A source of fresh student processes."""

    # For the grader's own temporary folders. Student code cannot open it, and `close` removes it.
    root: Path

    def launch(self, files: Mapping[str, bytes], kind: ProcessKind) -> Process:
        """Start a fresh process, in a fresh folder that holds `files`."""

    def close(self) -> None:
        """Release the launcher's own processes, and remove `root`."""


def python_command(module: str, *arguments: str) -> list[str]:
    """Return the command to run `module.main()` in a fresh interpreter with this one's packages.

    Garbage collection starts switched off, since imports make no garbage; `main` switches it on.
    """
    path = list(dict.fromkeys([*filter(None, sys.path), str(PACKAGE.parent)]))
    start = (
        f"import gc, sys; gc.disable(); sys.path[:] = {path!a}; from {module} import main; main()"
    )
    return [sys.executable, "-c", start, *arguments]


def student_environment(*, is_confined: bool) -> dict[str, str]:
    """Return the variables that a student's interpreter starts with."""
    inherited = _START_UP if is_confined else os.environ
    return {name: os.environ[name] for name in inherited if name in os.environ} | REPEATABLE


def new_scratch(parent: Path | None = None) -> Path:
    """Make and return an empty folder, in `parent` or in the system's temporary folder."""
    folder = Path(tempfile.mkdtemp(prefix="statgrade-", dir=parent))
    return folder if parent else folder.resolve()


def fill(scratch: Path, files: Mapping[str, bytes]) -> None:
    """Write a student's files into a scratch folder, leaving out any whose name cannot be used."""
    for name, content in files.items():
        try:
            write_files(scratch, {name: content})
            if content.startswith(b"#!"):  # a test may start it as `./name`
                (scratch / name).chmod(0o755)
            os.utime(scratch / name, (0, 0))  # so that a change shows, however soon it comes
        except OSError as error:
            # An archive can hold names that no file system can, and no code could have opened.
            if error.errno not in _BAD_NAME:
                raise


def disk_used(folder: Path, depth: int = 0) -> int:
    """Return the bytes used in a folder. Every entry but a link counts as at least one block.

    Otherwise empty files and folders would be free.
    """
    total = 0
    if depth > _MAX_DEPTH:
        return sys.maxsize
    try:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    total += BLOCK + disk_used(Path(entry), depth + 1)
                elif not entry.is_symlink():
                    with suppress(FileNotFoundError):
                        total += max(BLOCK, entry.stat().st_size)
    except PermissionError:
        # Seatbelt lets code make a folder that is closed to its owner, which could hide anything.
        # On Windows, this only means that a file is being deleted.
        return total if sys.platform == "win32" else sys.maxsize
    return total


def remove_scratch(folder: Path) -> None:
    """Remove a scratch folder, however deeply it is nested and whatever its parts' modes."""
    with suppress(RecursionError):  # before Python 3.13, `rmtree` recurses for each level
        shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32" and os.access(folder, os.F_OK):
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
