"""Let confined code read a course's data though it lies on a Windows drive, as under WSL2's /mnt.

Landlock accepts a rule for a folder on such a drive, and then grants nothing. The data is all that
a student's process reads from the course, since everything else is sent to it.
"""

import os
import shutil
from pathlib import Path

from msgspec.structs import replace

from grader.protocol.sandbox_config import SandboxConfig

# The file systems by which WSL2 and Docker Desktop show the folders of their host.
_HOST_FILE_SYSTEMS = {"9p", "drvfs", "virtiofs", "fakeowner", "fuse.grpcfuse"}


def with_grantable_data(config: SandboxConfig, root: Path) -> SandboxConfig:
    """Return the same settings or, if Landlock cannot grant the data, ones for a copy in `root`."""
    if config.method != "landlock" or not config.data:
        return config
    data, copy = Path(config.data).resolve(), root / "data"
    if file_system_of(data) not in _HOST_FILE_SYSTEMS:
        return config

    def private_names(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if str(Path(folder, name)) in config.private]

    # A link stays a link, or the copy would hold whatever it leads to.
    shutil.copytree(data, copy, symlinks=True, ignore=private_names)
    readable = [str(copy) if path == str(data) else path for path in config.readable]
    return replace(config, data=str(copy), readable=readable)


def file_system_of(path: Path) -> str:
    """Return the type of the file system that holds a path; empty if Linux does not list it."""
    device = path.stat().st_dev
    for mount in Path("/proc/self/mountinfo").read_text("utf-8", "replace").splitlines():
        place, _, kind = mount.partition(" - ")
        if place.split()[2:3] == [f"{os.major(device)}:{os.minor(device)}"]:
            return kind.partition(" ")[0]
    return ""
