"""Turn a child of the fork server into a confined student process."""

import gc
import os
import resource
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from grader.protocol.sandbox_config import SandboxConfig
from grader.runner.confinement import kernel, landlock, seccomp
from grader.runner.confinement.file_broker import FileBroker
from grader.runner.resources import cap_memory

NOBODY = 65534
_MAX_OPEN_FILES = 1024


class ChildSetup:
    def __init__(self, policy: SandboxConfig, scratch_root: Path) -> None:
        self._policy = policy
        self._scratch_root = scratch_root
        self._data = policy.data
        self._directory_fds: list[int] = []
        if policy.method == "user":
            self._open_directory_fds()
            self._file_broker = FileBroker()
        # Imported only now, so that NumPy comes in by the doors and finds the borrower's `open`.
        from grader.runner import student_runner, surroundings, warm

        surroundings.remove_luck()
        warm.up_numpy()
        self._warm_up_pandas = warm.up_pandas
        self._runner = student_runner.StudentRunner(own_alarm=False)

    def prepare(self) -> None:
        """Take on all that children can inherit, so that it is paid for once."""
        policy = self._policy
        self._pid = os.getpid()
        self._warm_up_pandas()
        cap_memory(policy.memory_mb)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (policy.disk_mb << 20,) * 2)
        self._open_files = min(_MAX_OPEN_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
        resource.setrlimit(resource.RLIMIT_NOFILE, (self._open_files,) * 2)
        if policy.method != "none":
            os.environ.clear()
            kernel.forbid_new_privileges()
            self._filter = seccomp.Filter(may_write=policy.method == "landlock")
        os.environ.update(HOME=".", TMPDIR=".")  # a child's scratch folder
        if policy.method == "landlock":
            kernel.drop_capabilities()
            readable, private = (
                list(map(Path, each)) for each in (policy.readable, policy.private)
            )
            self._rules = landlock.Rules(policy.landlock_abi, readable, private, self._scratch_root)
        # Collecting would touch, and so copy, every page that a child shares with us.
        gc.freeze()
        gc.enable()

    def become_student_process(self, channel: int, scratch: str) -> NoReturn:
        try:
            if self._policy.method == "user":
                self._file_broker.connect(
                    socket.socket(fileno=channel), self._runner.ask_for_file, scratch
                )
            self._confine(channel, scratch)
        except BaseException as error:
            os.write(channel, f"Cannot confine: {error!r}".encode())
            os._exit(1)
        try:
            self._runner.serve(channel, channel)
        finally:
            os._exit(1)

    def _confine(self, channel: int, scratch: str) -> None:
        method = self._policy.method
        os.setsid()
        os.chdir(scratch)
        with suppress(FileExistsError):
            Path("data").symlink_to(self._data)
        if method == "user":
            Path().chmod(0o755)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        kernel.die_with_parent()  # after setuid, which clears it
        if os.getppid() != self._pid:
            os._exit(1)
        if method == "landlock":
            self._rules.enforce(scratch)
        os.dup2(1, 0)
        os.dup2(1, 2)
        kept = sorted([2, channel, *self._directory_fds])
        for low, high in zip(kept, [*kept[1:], self._open_files], strict=True):
            os.closerange(low + 1, high)
        if method != "none":
            self._filter.enforce()

    def _open_directory_fds(self) -> None:
        """Let another user reach a Python that lives in a closed folder, such as root's home."""

        def door(folder: str) -> str:
            if not Path(folder).is_dir():
                return folder
            self._directory_fds.append(os.open(folder, os.O_PATH))
            return f"/proc/self/fd/{self._directory_fds[-1]}"

        self._data = door(self._data)
        libraries = [entry for entry in sys.path if "python3" in entry or "-packages" in entry]
        for library in sorted(libraries, key=len, reverse=True):
            opened = sys.path[sys.path.index(library)] = door(library)
            for module in list(sys.modules.values()):
                if isinstance(paths := vars(module).get("__path__"), list):
                    paths[:] = [path.replace(library, opened, 1) for path in paths]
