"""Turn a child of the fork server into a confined student process."""

import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

from grader.protocol.sandbox_config import Method, ProcessKind, SandboxConfig
from grader.runner.confinement.file_broker import FileBroker
from grader.runner.confinement.home import link_data, move_into
from grader.runner.confinement.linux import LinuxConfinement
from grader.runner.resources import ResourceCaps

NOBODY = 65534


class ChildSetup:
    """The setup of student processes, done mostly in the server so that each child starts fast."""

    def __init__(self, method: Method, root: Path) -> None:
        self._root = root
        self._directory_fds: list[int] = []
        if method == "user":
            self._reach_libraries_by_descriptor()
        self._file_broker = FileBroker(method) if method != "none" else None
        # Only now, so that NumPy comes in by the descriptors and finds the broker's `open`.
        from grader.runner import surroundings, warm

        surroundings.remove_luck()
        surroundings.limit_threads()
        warm.warm_numpy()

    def import_libraries(self, libraries: tuple[str, ...]) -> None:
        """Import these once, for every kind of process that needs them."""
        from grader.runner import warm

        os.umask(0o022)
        os.environ["MPLCONFIGDIR"] = str(self._root / "matplotlib")
        warm.warm_libraries(libraries)
        del os.environ["MPLCONFIGDIR"]

    def warm_pytest(self) -> None:
        """Run pytest once, for every server of the plain run that has the same libraries."""
        from grader.runner import warm

        warm.warm_plain_run(self._root)

    def prepare(self, kind: ProcessKind, config: SandboxConfig, scratch_root: Path) -> None:
        """Take on all that children of this kind can inherit, so that it is paid for once."""
        from grader.runner.line import Line
        from grader.runner.serving import server_for

        self._config, self._pid = config, os.getpid()
        self._data = self._by_descriptor(config.data) if config.method == "user" else config.data
        self._confinement = LinuxConfinement(config, kind, scratch_root)
        # Each child puts its own socket behind this number, so its runner can be made here.
        self._channel = os.open(os.devnull, os.O_RDONLY)
        self._line = Line(self._channel, self._channel, own_alarm=0)
        self._line.prepare_last_words()
        self._caps = ResourceCaps()
        self._serve = server_for(self._line, self._caps.limit_memory, is_plain=kind.is_plain)
        # Collecting would touch, and so copy, every page that a child shares with us.
        gc.freeze()
        gc.set_threshold(10_000)  # loading a file alone would otherwise collect several times
        gc.enable()

    def become_student_process(self, channel: int, scratch: str) -> NoReturn:
        """Confine this child, and then answer the grader on `channel`."""
        try:
            channel = os.dup2(channel, self._channel, inheritable=False)
            self._caps.open()
            self._confine(scratch)
            if self._file_broker:
                self._file_broker.connect(channel, self._line, scratch)
        except BaseException as error:
            os.write(channel, f"Cannot confine: {error!r}".encode())
            os._exit(1)
        try:
            self._caps.receive(self._line)
            self._serve()
        finally:
            os._exit(1)

    def _confine(self, scratch: str) -> None:
        os.setsid()
        move_into(scratch)
        link_data(self._data, scratch)
        if self._config.method == "user":
            Path().chmod(0o755)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)  # first, since it would undo the order to die with the server
        os.dup2(1, 0)
        os.dup2(1, 2)
        kept = [self._caps.descriptor, *self._directory_fds]
        self._confinement.enforce(scratch, self._pid, self._channel, kept)

    def _by_descriptor(self, folder: str) -> str:
        """Return a path to a folder that another user can follow, though a parent is closed."""
        if not (folder and Path(folder).is_dir()):
            return folder
        self._directory_fds.append(os.open(folder, os.O_PATH))
        return f"/proc/self/fd/{self._directory_fds[-1]}"

    def _reach_libraries_by_descriptor(self) -> None:
        """Let another user reach a Python that lives in a closed folder, such as root's home."""
        libraries = [entry for entry in sys.path if "python3" in entry or "-packages" in entry]
        for library in sorted(libraries, key=len, reverse=True):
            opened = sys.path[sys.path.index(library)] = self._by_descriptor(library)
            for module in list(sys.modules.values()):
                if isinstance(paths := vars(module).get("__path__"), list):
                    paths[:] = [path.replace(library, opened, 1) for path in paths]
