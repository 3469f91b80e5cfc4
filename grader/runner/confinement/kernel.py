"""The few Linux calls that Python does not wrap."""

import ctypes
import os
import signal
import struct

_libc = ctypes.CDLL(None, use_errno=True)
_PR_SET_PDEATHSIG = 1
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_OVERRIDE_AND_READ_SEARCH = 0b110


def _checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def _widened(arguments: tuple[int | bytes | None, ...]) -> list[object]:
    # These functions are variadic, and ctypes would pass an int as only 32 bits.
    return [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]


def syscall(*arguments: int | bytes | None) -> int:
    """Make a system call by its number, and return its result. Raise OSError if it fails."""
    return _checked(_libc.syscall(*_widened(arguments)))


def prctl(option: int, first: int, second: int | bytes = 0) -> None:
    """Set an option of this process with prctl(2). Raise OSError if it fails."""
    _checked(_libc.prctl(*_widened((option, first, second, 0, 0))))


def die_with_parent() -> None:
    """Have the kernel kill this process when its parent dies."""
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def forbid_new_privileges() -> None:
    """Keep this process from gaining privileges, as Landlock and seccomp require."""
    prctl(_PR_SET_NO_NEW_PRIVS, 1)


def drop_capabilities() -> None:
    """Drop all of root's capabilities but that of ignoring file modes, which Landlock overrules.

    Without it, root could not import from a Python that is installed in another user's home.
    """
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
    current = ctypes.create_string_buffer(24)
    _checked(_libc.capget(header, current))
    kept = struct.unpack_from("I", current)[0] & _CAP_DAC_OVERRIDE_AND_READ_SEARCH
    _checked(_libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)))
