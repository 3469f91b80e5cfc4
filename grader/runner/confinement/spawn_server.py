"""The spawn server: it starts each student process of one kind as a fresh interpreter.

It is for macOS, whose libraries do not survive a fork. Like a fork server, it never sees a check, a
seed or anyone's code. It loads the libraries once itself, unconfined, for three reasons: Python
compiles them, matplotlib lists the fonts, and it learns which packages they need.
"""

import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NoReturn

import msgspec
from msgspec.structs import replace

from grader.protocol.sandbox_config import SandboxConfig, ServeStudents
from grader.runner.confinement.children import serve_children, socket_to_grader
from grader.runner.confinement.spawn_child import ChildSettings, load_libraries

# The parts of this package that a child imports once it is confined. None holds a secret.
_RUNNER_PACKAGES = ("protocol", "repair", "runner", "source")


def main() -> NoReturn:
    """Serve the grader until it has gone. The arguments are a request, and a child's command."""
    control = socket_to_grader()
    request = msgspec.json.decode(sys.argv[1], type=ServeStudents)
    command, environment = sys.argv[2:], dict(os.environ)
    home = tempfile.mkdtemp(dir=request.root)
    load_libraries(request.kind, home, required=())
    settings = ChildSettings(
        replace(request, config=_opened_for_imports(request.config)),
        required=[name for name in request.kind.libraries if name in sys.modules],
        home=home,
        server=os.getpid(),
    )
    serve_children(control, partial(_spawn, command, environment, settings))
    shutil.rmtree(request.root, ignore_errors=True)  # in case the grader was killed
    os._exit(0)


def _spawn(
    command: list[str],
    environment: dict[str, str],
    settings: ChildSettings,
    channel: int,
    scratch: str,
) -> int:
    arguments = [*command, msgspec.json.encode(settings).decode(), scratch]
    os.set_inheritable(channel, False)
    as_input = [(os.POSIX_SPAWN_DUP2, channel, 0)]
    return os.posix_spawn(command[0], arguments, environment, file_actions=as_input)


def _opened_for_imports(config: SandboxConfig) -> SandboxConfig:
    """Return settings under which a confined child can import all that this process has.

    So a forbidden package stays readable if an allowed library needs it, as scikit-learn does
    SciPy. The rules on imports still refuse it to the student's own code.
    """
    packages = [
        module
        for name, module in sys.modules.copy().items()
        if "." not in name and name != "grader"
    ]
    needed = {
        str(Path(folder).resolve())
        for package in packages
        for folder in getattr(package, "__dict__", {}).get("__path__", ())
    }
    runner = [str(Path(__file__).resolve().parents[2] / name) for name in _RUNNER_PACKAGES]
    return replace(
        config,
        readable=[*config.readable, *runner],
        private=[path for path in config.private if path not in needed],
    )
