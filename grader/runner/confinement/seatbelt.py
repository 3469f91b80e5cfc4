"""Seatbelt, the sandbox of macOS, with a profile that denies whatever it does not name.

Apple does not document its language. So `grade` relies on no rule here until the self-test has
tried it on that Mac.
"""

import ctypes
import os
from pathlib import PurePath

from grader.protocol.sandbox_config import SandboxConfig

# Of two rules for one operation, the later counts. But a rule for `file-read-data` would beat a
# later one for `file-read*`, so reading is allowed and denied in the very same words.
_READING = "file-read-data file-map-executable"
# There is no rule on system calls by number: a faulty one has been reported to crash the kernel.
_BASE = """\
(version 1)
; This covers the network, Mach look-ups, new processes and every change to a file.
(deny default)

; It does not cover these. The first would show other processes' environments.
(deny process-info* nvram* iokit-get-properties file-map-executable)
(deny file-link file-clone mach-priv* mach-task-name system-debug)
(deny mach-lookup (xpc-service-name-prefix ""))
; F_MAKECOMPRESSED and F_TRANSFEREXTENTS change a file that is open only for reading.
(deny system-fcntl (fcntl-command 80 110))

(allow signal (target self))
(allow process-info* (target self))
; FIONBIO and FIOASYNC, by which a descriptor is made non-blocking.
(deny file-ioctl)
(allow file-ioctl (ioctl-command 2147772030) (ioctl-command 2147772029))
; The hardware and the system's version. Nothing under kern.proc, which describes other processes.
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname") (sysctl-name "kern.version") (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.maxfilesperproc") (sysctl-name "kern.secure_kernel")
  (sysctl-name "kern.hv_vmm_present") (sysctl-name "sysctl.proc_cputype"))

; As on Linux, it can learn that a path exists.
(allow file-read-metadata file-test-existence)
(allow file-read-data file-write-data (literal "/dev/null"))
; The loader opens the root folder itself.
(allow file-read-data (literal "/"))
"""
# Files and folders only: no links, pipes, modes, flags or extended attributes.
_SCRATCH = """\
(allow file-read-data file-write-data file-write-unlink (subpath (param "SCRATCH")))
(allow file-write-create
  (require-all
    (subpath (param "SCRATCH")) (require-any (vnode-type REGULAR-FILE) (vnode-type DIRECTORY))))
; Neither the folder itself nor the link to the data may be moved.
(deny file-write-unlink (literal (param "SCRATCH")) (vnode-type SYMLINK))
"""


def profile_for(config: SandboxConfig, scratch: str) -> tuple[str, dict[str, str]]:
    """Return the profile, and its parameters. Each path is a parameter, so none needs quoting."""
    verdicts = dict.fromkeys(config.readable, "allow") | dict.fromkeys(config.private, "deny")
    rules, parameters = [], {"SCRATCH": scratch}
    # Outer folders come first, so that the innermost one decides.
    for number, path in enumerate(sorted(verdicts, key=PurePath)):
        parameters[f"PATH_{number}"] = path
        rules.append(f'({verdicts[path]} {_READING} (subpath (param "PATH_{number}")))')
    return "\n".join([_BASE, *rules, _SCRATCH]), parameters


def enforce(config: SandboxConfig, scratch: str) -> None:
    """Confine this process for good. Raise OSError if macOS does not accept the profile."""
    profile, parameters = profile_for(config, scratch)
    texts = [os.fsencode(text) for name_and_value in parameters.items() for text in name_and_value]
    ending_in_null = (ctypes.c_char_p * (len(texts) + 1))(*texts)
    error = ctypes.c_char_p()
    start = ctypes.CDLL(None).sandbox_init_with_parameters
    if start(profile.encode(), ctypes.c_uint64(0), ending_in_null, ctypes.byref(error)):
        raise OSError(f"Seatbelt refused the profile: {os.fsdecode(error.value or b'')}")
