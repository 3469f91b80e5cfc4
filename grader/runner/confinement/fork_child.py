"""Turn a child of the fork server into a confined student process."""

import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

from grader.protocol.sandbox_config import NOTEBOOK_SHELL, Method, ProcessKind, SandboxConfig
from grader.runner.confinement import kernel, landlock, seccomp
from grader.runner.confinement.file_broker import FileBroker
from grader.runner.resources import ResourceCaps, limit_open_files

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

        if NOTEBOOK_SHELL in sys.modules:  # a notebook's tests are not run by pytest
            warm.warm_notebook_run()
            return
        gc.freeze()  # pytest collects garbage as it ends, and need not go through the libraries
        warm.warm_pytest(self._root)

    def prepare(self, kind: ProcessKind, config: SandboxConfig, scratch_root: Path) -> None:
        """Take on all that children of this kind can inherit, so that it is paid for once."""
        from grader.runner.line import Line
        from grader.runner.serving import server_for

        self._config, self._pid = config, os.getpid()
        self._data = self._by_descriptor(config.data) if config.method == "user" else config.data
        self._own_files = landlock.own_files_for(kind.libraries)
        self._open_files = limit_open_files()
        if config.method != "none":
            kernel.forbid_new_privileges()
            self._filter = seccomp.Filter(
                may_write=config.method == "landlock", may_start_processes=bool(kind.processes)
            )
        self._asks_before_forking = kind.processes and config.method != "none"
        if kind.processes:
            os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        if config.method == "landlock":
            kernel.drop_capabilities()
            readable = [*config.readable, *(config.programs if kind.processes else ())]
            self._rules = landlock.LandlockRules(
                config.landlock_abi,
                list(map(Path, readable)),
                list(map(Path, config.private)),
                scratch_root,
                may_execute=bool(kind.processes),
            )
        # Each child puts its own socket behind this number, so its runner can be made here.
        self._channel = os.open(os.devnull, os.O_RDONLY)
        self._line = Line(self._channel, self._channel, own_alarm=False)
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
            self._confine([channel, self._caps.descriptor], scratch)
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

    def _confine(self, descriptors: list[int], scratch: str) -> None:
        method = self._config.method
        os.setsid()
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = scratch
        if tempfile := sys.modules.get("tempfile"):  # a library may have settled it already
            vars(tempfile)["tempdir"] = scratch
        if self._data and not os.access("data", os.F_OK):
            os.symlink(self._data, "data")  # noqa: PTH211
        if method == "user":
            Path().chmod(0o755)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        kernel.die_with_parent()  # after setuid, which clears it
        if os.getppid() != self._pid:
            os._exit(1)
        if method == "landlock":
            self._rules.enforce(scratch, self._own_files)
        os.dup2(1, 0)
        os.dup2(1, 2)
        kept = sorted([2, *descriptors, *self._directory_fds])
        for low, high in zip(kept, [*kept[1:], self._open_files], strict=True):
            os.closerange(low + 1, high)
        if self._asks_before_forking:
            seccomp.ask_before_forks_and_signals(self._channel)
        if method != "none":
            self._filter.enforce()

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
