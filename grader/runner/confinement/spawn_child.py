"""Turn a fresh interpreter into a confined student process.

It confines itself before it imports NumPy or any other library. A library may start a thread, which
Landlock would not bind, or connect to a service of macOS, which Seatbelt would not take away.
"""

import gc
import importlib
import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

import msgspec

from grader.protocol.sandbox_config import ProcessKind, ServeStudents
from grader.runner.confinement import seatbelt
from grader.runner.confinement.file_broker import FileBroker
from grader.runner.confinement.home import link_data, move_into
from grader.runner.resources import ResourceCaps, limit_open_files


class ChildSettings(msgspec.Struct, frozen=True):
    """What a spawn server tells each of its children."""

    request: ServeStudents
    # The libraries that the server could import. Only confinement could keep one from a child.
    required: list[str]
    # The server's home, which has what the libraries wrote there as they were loaded.
    home: str
    server: int


def main() -> NoReturn:
    """Confine this process, and answer the grader on the socket that is its input.

    The arguments are a `ChildSettings` and the scratch folder.
    """
    channel = os.dup(0)
    try:
        os.dup2(1, 0)
        os.dup2(1, 2)
        settings, scratch = msgspec.json.decode(sys.argv[1], type=ChildSettings), sys.argv[2]
        del sys.argv[1:]
        serve = _prepare(settings, scratch, channel)
    except BaseException as error:
        # The place tells a fault in confining from a library that confinement hinders.
        place = "".join(traceback.format_tb(error.__traceback__, limit=-3))
        os.write(channel, f"Cannot confine: {error!r}\n{place}".encode())
        os._exit(1)
    try:
        serve()
    finally:
        os._exit(1)


def _prepare(settings: ChildSettings, scratch: str, channel: int) -> Callable[[], NoReturn]:
    """Confine this process and load its libraries. Return the function that serves the grader."""
    config, kind = settings.request.config, settings.request.kind
    os.setsid()
    os.umask(0o022)
    link_data(config.data, scratch)
    # Libraries read settings from the current folder, so they are loaded where no student's are.
    home = tempfile.mkdtemp(dir=scratch)
    shutil.copytree(settings.home, home, dirs_exist_ok=True)
    caps = ResourceCaps(is_confined=True)
    caps.open()
    _confine(settings, scratch, channel, caps)
    file_broker = FileBroker(config.method, scratch)
    load_libraries(kind, home, settings.required)
    move_into(scratch)
    shutil.rmtree(home)

    from grader.runner.line import Line
    from grader.runner.serving import server_for

    line = Line(channel, channel, own_alarm=0)
    line.prepare_last_words()
    serve = server_for(line, caps.limit_memory, is_plain=kind.is_plain)
    file_broker.connect(channel, line, scratch)
    gc.freeze()
    gc.set_threshold(10_000)  # as under a fork server
    gc.enable()
    caps.receive(line)
    return serve


def _confine(settings: ChildSettings, scratch: str, channel: int, caps: ResourceCaps) -> None:
    request = settings.request
    if request.config.method == "seatbelt":
        limit_open_files()
        seatbelt.enforce(request.config, scratch)
    else:
        from grader.runner.confinement.linux import LinuxConfinement

        confinement = LinuxConfinement(request.config, request.kind, Path(request.root))
        confinement.enforce(scratch, settings.server, channel, [caps.descriptor])


def load_libraries(kind: ProcessKind, home: str, required: Iterable[str]) -> None:
    """Load, in the folder `home`, all that a fork server of this kind would have.

    Raise an error if a required library cannot be imported, since a student would be blamed.
    """
    move_into(home)
    from grader.runner import surroundings, warm

    surroundings.remove_luck()
    surroundings.limit_threads()
    warm.warm_numpy()
    for name in required:
        importlib.import_module(name)
    warm.warm_libraries(kind.libraries)
    if kind.is_plain:
        warm.warm_plain_run(Path(home))
