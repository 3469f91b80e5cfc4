"""What the trusted side needs from a student process, however it was started."""

import errno
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from grader.files import write_files
from grader.paths import PACKAGE

# One thread keeps sums in a fixed order, and a fixed hash seed keeps sets in one.
REPEATABLE = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
}
TICK = 0.05
_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EINVAL)


class Process(Protocol):
    scratch: Path

    def send(self, data: bytes) -> None:
        """Never blocks. A dead process shows as the end of what it sends, not as an error here."""

    def receive(self) -> bytes | None:
        """Some bytes; b"" at the end; None when a TICK passed in silence."""

    def seconds_used(self) -> float:
        """A clock for the time limits."""

    def bytes_in_deleted_files(self) -> int:
        """Disk that it holds open, but that no listing shows."""

    def lend(self, name: str, flags: int | None) -> None:
        """Open a scratch file for a process that may not, or delete one."""

    def interrupt(self) -> None:
        """Ask for last words."""

    def stop(self) -> None: ...


class Launcher(Protocol):
    def launch(self, files: Mapping[str, bytes], with_pandas: bool) -> Process:
        """A fresh process, whose current folder is a fresh one that holds `files`."""

    def close(self) -> None: ...


def python_command(module: str, *arguments: str) -> list[str]:
    """Run `module.main()` in a fresh interpreter that finds the same packages as this one.

    Collection starts switched off, since imports make no garbage; `main` switches it on.
    """
    path = list(dict.fromkeys([*filter(None, sys.path), str(PACKAGE.parent)]))
    start = (
        f"import gc, sys; gc.disable(); sys.path[:] = {path!a}; from {module} import main; main()"
    )
    return [sys.executable, "-c", start, *arguments]


def new_scratch(parent: Path | None = None) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="statgrade-", dir=parent))
    return folder if parent else folder.resolve()


def fill(scratch: Path, files: Mapping[str, bytes]) -> None:
    """For a student's files only: it leaves out what cannot be written under its name."""
    for name, content in files.items():
        try:
            write_files(scratch, {name: content})
        except OSError as error:
            # An archive can hold names that no file system can, and no code could have opened.
            if error.errno not in _BAD_NAME:
                raise
