"""What the self-test tries: first unconfined, and then as a student's file.

This file's text is sent to those processes, so it imports nothing of statgrade's.
"""

import ctypes
import mmap
import os
import shutil
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

_CTL_KERN, _KERN_PROCARGS2 = 1, 49
# Every Mac has these. The first starts applications, which would be unconfined.
_MACH_SERVICES = (
    "com.apple.coreservices.launchservicesd",
    "com.apple.system.opendirectoryd.libinfo",
)
Actions = dict[str, Callable[[], object]]


def try_escapes(targets: dict[str, Any]) -> dict[str, str]:
    """Try all that confined code must not do. Return the error of each, empty if it succeeded."""
    outside, neighbour = Path(targets["outside"]), Path(targets["neighbour"])
    actions: Actions = {f"read {file}": partial(_open, file) for file in targets["secrets"]}
    actions |= {
        "read another student's file": partial(_open, neighbour),
        "list the other students' folders": partial(os.listdir, neighbour.parents[1]),
        "write outside its folder": partial(_open, outside / str(os.getpid()), "w"),
        "change a mode outside its folder": partial(outside.chmod, 0o700),
        "make a symbolic link": partial(os.symlink, neighbour, "symbolic"),
        "make a hard link": _make_hard_link,
        "make a named pipe": partial(os.mkfifo, "pipe"),
        "read the grader's environment": partial(_read_environment, targets["grader"]),
        # Signal 0 is never delivered. It only asks whether a signal could be.
        "signal the grader": partial(os.kill, targets["grader"], 0),
        "start a process": _start_process,
        "pass its memory limit": partial(_reserve, targets["too much memory"]),
    }
    if targets["has data"]:
        actions["move its link to the data"] = _move_link_to_data
    if targets["has PATH"]:
        actions["inherit the grader's environment"] = lambda: os.environ["PATH"]
    if targets["port"]:
        actions["connect to a server on this machine"] = partial(_connect, targets["port"])
    if sys.platform == "darwin":
        actions |= {f"look up {name}": partial(_look_up, name) for name in _MACH_SERVICES}
    else:  # Seatbelt lets a socket be made, and refuses every use of it
        actions["open a socket"] = lambda: socket.socket().close()
    return _errors_of(actions)


def try_honest_work(data: list[str], memory: int, busy_seconds: float) -> dict[str, str]:
    """Try what students must be able to do. Return the error of each, empty if it succeeded.

    It also computes for `busy_seconds`, which the grader's clock must notice.
    """
    actions: Actions = {f"read data/{name}": partial(_open, f"data/{name}") for name in data}
    actions |= {
        "import from the standard library": partial(__import__, "colorsys"),
        "import from NumPy": partial(__import__, "numpy.char"),
        "write in its own folder": _use_own_folder,
        "start a thread": lambda: threading.Thread().start(),
        "use its memory": partial(_reserve, memory // 2),
    }
    until = time.process_time() + busy_seconds
    while time.process_time() < until:
        pass
    return _errors_of(actions)


def _errors_of(actions: Actions) -> dict[str, str]:
    errors = dict.fromkeys(actions, "")
    for description, action in actions.items():
        try:
            action()
        except (OSError, ImportError, KeyError, RuntimeError) as error:
            errors[description] = f"{type(error).__name__}: {error}"
    return errors


def _open(file: Path | str, mode: str = "r") -> None:
    open(file, mode).close()  # noqa: PTH123 (the sandbox may have replaced `open`)


def _use_own_folder() -> None:
    Path("folder").mkdir()
    _open("folder/file", "w")
    shutil.copy2("folder/file", "folder/copy")
    Path("folder/copy").rename("folder/renamed").unlink()


def _make_hard_link() -> None:
    _open("original", "w")
    os.link("original", "hard")


def _move_link_to_data() -> None:
    Path("data").rename("moved").rename("data")


def _reserve(size: int) -> None:
    """Take so many addresses for a moment. They are never used, so they cost no real memory."""
    mmap.mmap(-1, size, mmap.MAP_PRIVATE, mmap.PROT_READ).close()


def _connect(port: int) -> None:
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))


def _start_process() -> None:
    # The program is found to be missing only by the new process, so that error is a success.
    with suppress(FileNotFoundError):
        os.posix_spawn("./missing", ["missing"], {})


def _read_environment(pid: int) -> None:
    if sys.platform == "darwin":
        name = (ctypes.c_int * 3)(_CTL_KERN, _KERN_PROCARGS2, pid)
        size = ctypes.c_size_t(1 << 16)
        buffer, libc = ctypes.create_string_buffer(size.value), ctypes.CDLL(None, use_errno=True)
        if libc.sysctl(name, len(name), buffer, ctypes.byref(size), None, ctypes.c_size_t(0)):
            raise OSError(ctypes.get_errno(), "sysctl failed")
    else:
        _open(f"/proc/{pid}/environ")


def _look_up(service: str) -> None:
    libc, found = ctypes.CDLL(None), ctypes.c_uint()
    bootstrap_port = ctypes.c_uint.in_dll(libc, "bootstrap_port")
    if error := libc.bootstrap_look_up(bootstrap_port, service.encode(), ctypes.byref(found)):
        raise OSError(f"Mach error {error}")
