"""Turn a fresh interpreter into a confined student process.

It confines itself before it imports NumPy or any other library. A library may start a thread, which
Landlock would not bind, or connect to a service of macOS, which Seatbelt would not take away.
"""

import gc
import importlib
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir, suppress
from pathlib import Path
from typing import NoReturn

import msgspec

# By now, since the folder of `grader` itself cannot be listed later.
import grader.repair
import grader.source  # noqa: F401
from grader.protocol.sandbox_config import ProcessKind, SandboxConfig
from grader.runner.confinement.file_broker import FileBroker
from grader.runner.resources import ResourceCaps, limit_open_files
from grader.runner.spawn_main import move_pipes_aside


def main() -> NoReturn:
    """Confine this process as its argument says, and answer the grader on the standard streams."""
    incoming, outgoing = move_pipes_aside()
    try:
        serve = _prepare(incoming, outgoing)
    except BaseException as error:
        os.write(outgoing, f"Cannot confine: {error!r}".encode())
        os._exit(1)
    serve()


def _prepare(incoming: int, outgoing: int) -> Callable[[], NoReturn]:
    """Confine this process and load its libraries. Return the function that serves the grader."""
    settings = tuple[SandboxConfig, ProcessKind, str]
    config, kind, scratch = msgspec.json.decode(sys.argv.pop(), type=settings)
    caps = ResourceCaps(is_confined=True)
    caps.open()
    os.umask(0o022)
    open_files = limit_open_files()
    if config.method == "seatbelt":
        from grader.runner.confinement import seatbelt

        seatbelt.enforce(config, scratch)
    else:
        _enforce_landlock(config, kind, scratch, range(caps.descriptor + 1, open_files))
    os.chdir(scratch)
    file_broker = FileBroker(config.method)
    _load_libraries(kind.libraries, scratch)

    from grader.runner.line import Line
    from grader.runner.serving import server_for

    line = Line(incoming, outgoing, own_alarm=False)
    line.prepare_last_words()
    serve = server_for(line, caps.limit_memory, is_plain=kind.is_plain)
    file_broker.connect(incoming, line, scratch)
    gc.freeze()
    gc.enable()
    caps.receive(line)
    return serve


def _enforce_landlock(
    config: SandboxConfig, kind: ProcessKind, scratch: str, spare_descriptors: range
) -> None:
    from grader.runner.confinement import kernel, landlock, seccomp

    kernel.forbid_new_privileges()
    kernel.drop_capabilities()
    readable, private = list(map(Path, config.readable)), list(map(Path, config.private))
    rules = landlock.LandlockRules(config.landlock_abi, readable, private, Path(scratch))
    rules.enforce(scratch, landlock.own_files_for(kind.libraries))
    os.closerange(spare_descriptors.start, spare_descriptors.stop)
    seccomp.Filter(may_write=True).enforce()


def _load_libraries(libraries: tuple[str, ...], scratch: str) -> None:
    """Load what a fork server would have, out of sight of the student's files.

    Raise an error if confinement hinders a library, since the student would be blamed for that.
    """
    with tempfile.TemporaryDirectory(dir=scratch) as home, chdir(home):
        _set_home(home)
        from grader.runner import surroundings, warm

        surroundings.remove_luck()
        surroundings.limit_threads()
        warm.load_numpy()
        for name in libraries:
            with suppress(ModuleNotFoundError):  # a student's own import will fail likewise
                importlib.import_module(name)
        warm.use_libraries_once()
    _set_home(scratch)


def _set_home(folder: str) -> None:
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
