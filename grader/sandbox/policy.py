"""Choose how this machine can confine student code, and what that code may read."""

import os
import shlex
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Literal

from grader.errors import UserError
from grader.model.course import Assignment, Course
from grader.paths import BUNDLED, PACKAGE
from grader.protocol.sandbox_config import Method, SandboxConfig
from grader.sandbox.kernel_features import has_seccomp_filter, landlock_version

ConfinementMode = Literal["required", "optional", "off"]

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/usr/share/fonts", "/usr/local/share/fonts", "/dev/urandom"),
    # Libraries size their work by these.
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max"),
    # `mimetypes` opens whichever of these exists, and openpyxl calls it as it is imported.
    *("/etc/mime.types", "/etc/apache2/mime.types"),
)
_MACOS_SYSTEM = (
    # Not all of /System, since /System/Volumes/Data leads to the users' own files.
    *("/System/Library", "/System/Cryptexes/OS", "/System/Volumes/Preboot/Cryptexes/OS"),
    *("/Library/Fonts", "/private/var/db/timezone", "/usr/share/zoneinfo.default"),
    *("/usr/share/icu", "/usr/share/locale", "/dev/random"),
    # What the Pythons of Homebrew and MacPorts link to, such as OpenSSL and SQLite.
    *("/opt/homebrew/Cellar", "/usr/local/Cellar", "/opt/local/lib"),
)
_OR_UNCONFINED = "Or, if you trust every submission with your files and network, pass --unconfined."


def method_for(mode: ConfinementMode) -> Method:
    """Return the best means of confinement here. Raise UserError if one is required and lacking."""
    if mode == "off":
        return "none"
    if sys.platform == "linux":
        if has_seccomp_filter() and _landlock_abi():
            return "landlock"
        if has_seccomp_filter() and os.geteuid() == 0 and mode == "required":
            return "user"
    if mode == "optional":
        return "none"
    if sys.platform == "darwin":
        return "seatbelt"
    if sys.platform == "win32":
        raise UserError("student code cannot be confined on Windows itself", _wsl_steps())
    raise UserError(
        "student code cannot be confined here: that takes 64-bit Linux, with Landlock or as root",
        "Grade in WSL2 (in PowerShell, run `wsl --update` and `wsl --set-version NAME 2`), in a "
        f"container, or with the GitHub workflow. {_OR_UNCONFINED}",
    )


def _wsl_steps() -> str:
    """Return the steps by which to grade in WSL2 what lies in the current folder on Windows."""
    here = PureWindowsPath(Path.cwd())
    if here.drive.endswith(":"):
        go_here = f"cd {shlex.quote('/'.join(['/mnt', here.drive[0].lower(), *here.parts[1:]]))}"
    else:  # WSL2 does not show a network share
        go_here = "Copy the course to a drive, and `cd` to it. C:\\Users is /mnt/c/Users there."
    return f"""\
Grade in WSL2, the Linux that comes with Windows. Your course and downloads can stay where they are.
  1. In PowerShell, as an administrator: wsl --install -d Ubuntu-24.04
  2. Restart, open Ubuntu from the Start menu, and run the rest there.
  3. sudo apt update && sudo apt install -y python3-venv git
  4. python3 -m venv ~/statgrade && source ~/statgrade/bin/activate
  5. Repeat the `pip install` that gave you statgrade and your course's libraries on Windows.
  6. {go_here}
  7. Repeat this command. In its paths, write / for \\ and /mnt/c for C:
Next time, run `source ~/statgrade/bin/activate` in Ubuntu, and then steps 6 and 7.
{_OR_UNCONFINED}"""


def make_policy(
    course: Course, assignment: Assignment, mode: ConfinementMode, private: Iterable[Path] = ()
) -> SandboxConfig:
    """Return the sandbox's settings for an assignment, with `private` among the closed paths."""
    method = method_for(mode)
    imports = assignment.config.imports
    basics = (method, str(assignment.shared_data or ""))
    if method == "none":
        return SandboxConfig(*basics)
    secrets = [course.reference, course.root / ".git", BUNDLED / "reference", *private]
    if method == "user":
        _require_closed(secrets)
        return SandboxConfig(*basics)

    libraries = _library_folders()
    # Any installed copy of this package carries the bundled course's solutions.
    packages = ["grader", *imports.forbid]
    secrets += [course.root, PACKAGE, *(folder / name for folder in libraries for name in packages)]
    others = _packages_of_other_pythons(libraries)
    secrets += [folder for folder in others if any((folder / name).exists() for name in packages)]
    # conda keeps time zones and fonts under its prefix.
    folders = ("lib", "share/zoneinfo", "fonts")
    shared = [Path(prefix, name) for prefix in (sys.prefix, sys.base_prefix) for name in folders]
    readable = [*libraries, *shared, *map(Path, _SYSTEM), *filter(None, [assignment.shared_data])]
    if method == "seatbelt":
        readable += map(Path, _MACOS_SYSTEM)
        return SandboxConfig(*basics, readable=_existing(readable), private=_existing(secrets))
    interpreters = (Path(sys.executable).parent, Path(sys.executable).resolve().parent)
    programs = [Path("/bin"), Path("/usr/bin"), *interpreters, Path(sys.prefix, "pyvenv.cfg")]
    return SandboxConfig(
        *basics, _landlock_abi(), _existing(readable), _existing(secrets), _existing(programs)
    )


def _landlock_abi() -> int:
    """Return the kernel's Landlock version, or 0.

    STATGRADE_LANDLOCK_ABI caps it, to mimic older kernels.
    """
    cap = os.environ.get("STATGRADE_LANDLOCK_ABI") or str(landlock_version())
    if not cap.isdecimal():
        raise UserError(f"STATGRADE_LANDLOCK_ABI is `{cap}`", "Give a whole number, or unset it.")
    return min(landlock_version(), int(cap))


def _library_folders() -> list[Path]:
    """Return where Python and its packages are: not all of sys.path, which may hold a checkout."""
    found = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
    found += map(Path, site.getsitepackages())
    found += (Path(entry) for entry in sys.path if entry.endswith("-packages"))
    # As `pip install --target` leaves them. A checkout on PYTHONPATH has no such record.
    named = map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    found += (folder for folder in named if any(folder.glob("*.dist-info")))
    return found


def _packages_of_other_pythons(own: list[Path]) -> list[Path]:
    """Return the package folders of other installed Pythons.

    They lie among the system's libraries, which student code may read.
    """
    prefixes = {sys.base_prefix, "/usr", "/usr/local"}
    found = (
        folder for prefix in prefixes for folder in Path(prefix).glob("lib*/python3*/*-packages")
    )
    used = {folder.resolve() for folder in own}
    return [folder for folder in found if folder.resolve() not in used]


def _existing(paths: Iterable[Path]) -> list[str]:
    return sorted({str(path.resolve()) for path in paths if os.access(path, os.F_OK)})


def _require_closed(secrets: list[Path]) -> None:
    # Each must be closed itself: the way in to Python may lead round a closed parent folder.
    exposed = [path for path in _existing(secrets) if Path(path).stat().st_mode & 0o007]
    if exposed:
        raise UserError(
            "without Landlock, student code runs as another user and only file modes keep it "
            "out, but other users may open some of the private files",
            f"Close them, then grade again: chmod o-rwx {shlex.join(exposed)}",
        )
