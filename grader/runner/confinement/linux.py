"""Confine a student process on Linux: Landlock for its files, and seccomp for all else."""

import os
import sys
from pathlib import Path

from grader.protocol.sandbox_config import ProcessKind, SandboxConfig
from grader.runner.confinement import kernel, landlock, seccomp
from grader.runner.resources import limit_open_files


class LinuxConfinement:
    """The confinement of one kind of process.

    Making it takes the first steps, which a fork server takes once for all of its children. With
    the method "none", a process only loses the descriptors that it has inherited.
    """

    def __init__(self, config: SandboxConfig, kind: ProcessKind, scratch_root: Path) -> None:
        self._method = config.method
        self._may_start_processes = bool(kind.processes)
        # threadpoolctl, which scikit-learn uses, looks there for the libraries that are loaded.
        self._own_files = ["/proc/self/maps"] if set(kind.libraries) - {"pandas"} else []
        self._open_files = limit_open_files()
        if kind.processes:
            os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        if config.method != "none":
            kernel.forbid_new_privileges()
            self._filter = seccomp.Filter(
                may_write=config.method == "landlock", may_start_processes=bool(kind.processes)
            )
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

    def enforce(self, scratch: str, server: int, channel: int, kept: list[int]) -> None:
        """Confine this process for good, and have it die with its parent, whose id is `server`.

        Every descriptor is closed but the standard streams, `channel` and those in `kept`.
        """
        kernel.die_with_parent()
        if os.getppid() != server:
            os._exit(1)
        if self._method == "landlock":
            self._rules.enforce(scratch, self._own_files)
        kept = sorted([2, channel, *kept])
        for low, high in zip(kept, [*kept[1:], self._open_files], strict=True):
            os.closerange(low + 1, high)
        if self._method != "none":
            if self._may_start_processes:
                seccomp.ask_before_forks_and_signals(channel)
            self._filter.enforce()
