"""The address space of a process on macOS, which both sides need in order to cap their memory."""

import bisect
import sys

if sys.platform != "win32":
    import resource

# macOS's allocator reserves addresses far ahead of need, which must not cost a student marks.
MACOS_SPARE_MB = 512
_LARGEST_MB = 1 << 27


def lowest_address_space_limit() -> int:
    """Return the size of this process's address space on macOS, to the next megabyte.

    macOS refuses a limit below that size, which is hundreds of gigabytes from the start. The size
    that it reports leaves reserved ranges out, so the only way to learn it is to try limits.
    """
    assert sys.platform != "win32"
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)

    def is_accepted(megabytes: int) -> bool:
        try:
            resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, hard))
        except ValueError:
            return False
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
        return True

    return bisect.bisect_left(range(_LARGEST_MB), True, key=is_accepted) << 20
