"""The parts for macOS, as far as they can be tried without a Mac."""

import ctypes
import re
import sys
from contextlib import closing
from ctypes import c_int32, c_int64, c_uint16, c_uint32, c_uint64
from pathlib import PurePath
from types import SimpleNamespace

import pytest

from grader.errors import UserError
from grader.grading.doubts import doubt_about
from grader.protocol import address_space
from grader.protocol.calling import describe
from grader.protocol.sandbox_config import ProcessKind, SandboxConfig
from grader.runner.confinement import seatbelt
from grader.sandbox import macos_usage
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy, method_for
from grader.sandbox.session import Code
from tests.support import COURSE, ROOT


@pytest.fixture
def on_a_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")


def may_read(config, path):
    """Follows the profile's rules on reading a path, of which the last that fits counts."""
    profile, parameters = seatbelt.profile_for(config, "/scratch/mine")
    rules = re.findall(r'\((allow|deny) file-read-data[^(]*\(subpath \(param "(\w+)"', profile)
    fitting = [
        verdict for verdict, name in rules if PurePath(path).is_relative_to(parameters[name])
    ]
    return fitting[-1:] == ["allow"]


def test_only_grading_is_confined(on_a_mac):
    assert list(map(method_for, ("required", "optional", "off"))) == ["seatbelt", "none", "none"]


def test_the_profile_opens_python_and_the_data_within_a_closed_course(on_a_mac):
    config = make_policy(COURSE, COURSE.assignment("lda"), "required")
    opened = [pytest.__file__, re.__file__, ROOT / "exercises/data/a.csv", "/scratch/mine/a"]
    closed = [COURSE.solution("lda"), ROOT / "grader/kit.py", "/scratch/other/a", "/Users/me/a"]
    assert [may_read(config, path) for path in (*opened, *closed)] == [True] * 4 + [False] * 4


def test_the_innermost_folder_decides_and_no_path_is_in_the_profiles_text():
    odd = '/a") (allow default) ("'
    config = SandboxConfig("seatbelt", "", 0, [odd, f"{odd}/b/c", f"{odd} b"], [f"{odd}/b"])
    verdicts = [may_read(config, odd + rest) for rest in ("/x", "/b/x", "/b/c/x", " b/x")]
    assert verdicts == [True, False, True, True]
    profile = re.sub(";.*", "", seatbelt.profile_for(config, odd)[0])
    assert "(allow default)" not in profile
    assert profile.count("(") == profile.count(")")


def test_a_profile_that_macos_rejects_is_an_error(monkeypatch):
    def sandbox_init_with_parameters(profile, flags, parameters, error):
        assert list(parameters) == [b"SCRATCH", "/é".encode(), None]
        error._obj.value = b"unbound variable"
        return -1

    library = SimpleNamespace(sandbox_init_with_parameters=sandbox_init_with_parameters)
    monkeypatch.setattr(ctypes, "CDLL", lambda _: library)
    with pytest.raises(OSError, match="unbound variable"):
        seatbelt.enforce(SandboxConfig("seatbelt", ""), "/é")


def test_tests_that_start_processes_are_refused(monkeypatch):
    monkeypatch.setenv("STATGRADE_LAUNCHER", "spawn")
    with (
        closing(launcher_for(SandboxConfig("seatbelt", ""))) as launcher,
        pytest.raises(UserError, match="macOS does not let the grader bound them"),
    ):
        launcher.launch({}, ProcessKind(is_plain=True, processes=16))


@pytest.mark.parametrize(
    ("error", "waits"),
    [
        (PermissionError(1, "Operation not permitted", "/Users/me/table.csv"), True),
        (ImportError("dlopen(/opt/a.so, 0x0002): file system sandbox blocked open()"), True),
        (PermissionError(1, "Operation not permitted"), False),
    ],
)
def test_a_file_or_library_that_seatbelt_refuses_waits_for_a_person(on_a_mac, error, waits):
    assert bool(doubt_about([describe(error, ())], ["f"], Code("work", {"work": ""}))) == waits


def test_the_size_of_the_address_space_is_found_and_the_limit_is_left_as_it_was(monkeypatch):
    size, limits = (400 << 30) + 5, [(-1, -1)]

    def setrlimit(which, pair):
        if 0 <= pair[0] < size:
            raise ValueError("current limit exceeds maximum limit")
        limits.append(pair)

    resource = SimpleNamespace(RLIMIT_AS=5, getrlimit=lambda _: limits[-1], setrlimit=setrlimit)
    monkeypatch.setattr(address_space, "resource", resource)
    assert address_space.lowest_address_space_limit() == (400 << 30) + (1 << 20)
    assert limits[-1] == (-1, -1)


def structure(*groups):
    fields = [(name, kind) for kind, names in groups for name in names.split()]
    return type("Structure", (ctypes.Structure,), {"_fields_": fields})


# Field by field as in <sys/proc_info.h>, and laid out by ctypes.
TASK = structure(
    (c_uint64, "virtual resident user system threads_user threads_system"),
    (c_int32, "policy faults pageins cow sent received mach unix csw threads running priority"),
)
OPEN_FILE = structure(
    *((c_uint32, "openflags status"), (c_int64, "offset"), (c_uint32, "kind guardflags dev")),
    *((c_uint16, "mode nlink"), (c_uint64, "ino"), (c_uint32, "uid gid")),
    (c_int64, "atime atime_ns mtime mtime_ns ctime ctime_ns birth birth_ns size blocks"),
    *((c_uint32, "blksize flags gen rdev"), (c_int64, "spare0 spare1")),
    (c_int32, "type pad fsid0 fsid1"),
)


def test_what_a_process_uses_is_read_from_libprocs_answers(monkeypatch):
    task = TASK(resident=7, user=18_000_000, system=6_000_000, threads=3, running=0)
    listing = (c_int32 * 6)(3, 1, 4, 2, 5, 1)  # two files, and a socket between them
    files = {3: OPEN_FILE(nlink=1, ino=30, size=300), 5: OPEN_FILE(nlink=0, ino=50, size=500)}

    def answer(value, buffer, size):
        buffer.raw = bytes(value)
        return ctypes.sizeof(value) if size >= ctypes.sizeof(value) else 0

    def proc_pidinfo(pid, flavour, argument, *room):
        return answer({4: task, 1: listing}[flavour.value], *room) if pid.value == 9 else 0

    def mach_timebase_info(ratio):
        ratio[:] = 125, 3  # as on Apple's processors

    library = SimpleNamespace(
        proc_pidinfo=proc_pidinfo,
        proc_pidfdinfo=lambda pid, file, flavour, *room: answer(files[file.value], *room),
        mach_timebase_info=mach_timebase_info,
    )
    monkeypatch.setattr(macos_usage, "_libc", lambda: library)
    monkeypatch.setattr(macos_usage, "_seconds_per_tick", macos_usage._seconds_per_tick.__wrapped__)
    readers = ["is_busy", "thread_count", "resident_bytes", "deleted_files"]
    assert [getattr(macos_usage, name)(9) for name in readers] == [False, 3, 7, {50: 500}]
    assert [getattr(macos_usage, name)(8) for name in readers] == [True, 0, 0, {}]
    assert macos_usage.cpu_seconds(9) == pytest.approx(1)
