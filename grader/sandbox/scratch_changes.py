"""Change a scratch folder on behalf of a confined process that may not do so itself."""

import errno
import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.protocol.messages import ScratchRequest

# The flags that a process may have a file opened with.
_ALLOWED_OPEN_FLAGS = os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC | os.O_APPEND


def change_within(scratch: Path, request: "ScratchRequest") -> tuple[int, list[int]]:
    """Make a change if it lies within `scratch`. Return an errno or 0, and any opened file."""
    error, descriptors = 0, []
    try:
        # It cannot make links, so a path that is inside now stays inside.
        paths = [(scratch / name).resolve() for name in request.paths]
        if not (paths and all(scratch in path.parents for path in paths)):
            error = errno.EPERM
        elif request.action == "open":
            flags = request.flags & _ALLOWED_OPEN_FLAGS | os.O_NOFOLLOW
            descriptors.append(os.open(paths[0], flags))
            os.fchmod(descriptors[0], 0o644)
        elif request.action == "utime":
            os.utime(paths[0], ns=request.times)
        else:
            getattr(Path, request.action)(*paths[: 2 if request.action == "rename" else 1])
            if request.action == "mkdir":
                paths[0].chmod(0o755)
    except (OSError, TypeError, ValueError, OverflowError) as refusal:
        error = getattr(refusal, "errno", None) or errno.EPERM
    return error, descriptors
