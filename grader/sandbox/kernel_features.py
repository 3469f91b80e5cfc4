"""Ask this Linux machine which means of confinement it has."""

import ctypes
import platform
import struct

_LANDLOCK_CREATE_RULESET = 444
_LANDLOCK_GIVE_VERSION = 1


def landlock_version() -> int:
    """Return the kernel's version of Landlock, or 0 if it has none."""
    arguments = map(ctypes.c_long, (_LANDLOCK_CREATE_RULESET, 0, 0, _LANDLOCK_GIVE_VERSION))
    return max(int(ctypes.CDLL(None).syscall(*arguments)), 0)


def has_seccomp_filter() -> bool:
    """Tell whether the runner has a list of allowed system calls for this processor."""
    return platform.machine() in ("x86_64", "aarch64") and struct.calcsize("P") == 8
