"""All that a student process is told before it confines itself. None of it is secret."""

from typing import Literal

from msgspec import Struct

Method = Literal["landlock", "user", "seatbelt", "none"]

# The number of the system call `kill`, by processor.
KILL_CALLS = {"x86_64": 62, "aarch64": 129}
# The module that brings IPython's shell. It is imported like a library, and only for notebooks.
NOTEBOOK_SHELL = "grader.runner.shell_cells"
MAX_THREADS = 128
MAX_OPEN_FILES = 1024
TOO_MANY_THREADS = f"at most {MAX_THREADS} threads may run at once"


class SandboxConfig(Struct, frozen=True):
    """How student processes are confined, and what they may read."""

    method: Method
    data: str
    landlock_abi: int = 0
    readable: list[str] = []
    private: list[str] = []
    # What a process that may start others can read and run as well.
    programs: list[str] = []


class ProcessKind(Struct, frozen=True):
    """What a student process is for. Each kind is started by a server of its own."""

    # The libraries to have imported already.
    libraries: tuple[str, ...] = ()
    # It is for the plain run, and so will hold the tests.
    is_plain: bool = False
    # How many other processes it may have running at once.
    processes: int = 0


class ImportLibraries(Struct, frozen=True, tag=True):
    """A request for a host that has imported these libraries as well."""

    libraries: tuple[str, ...]


class WarmPytest(Struct, frozen=True, tag=True):
    """A request for a host that has run pytest as well, on tests of its own."""


class ServeStudents(Struct, frozen=True, tag=True):
    """A request for a server of one kind of student process, with scratch folders in `root`."""

    kind: ProcessKind
    config: SandboxConfig
    root: str


# What a warm process can be asked to fork.
ForkRequest = ImportLibraries | WarmPytest | ServeStudents
