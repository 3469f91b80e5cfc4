"""An allow-list of system calls: compute, use files, start threads, and sleep.

What is not listed fails with EPERM: the network, new processes, links and pipes with names, chmod
and other changes of metadata, ptrace, and whatever later kernels add.
"""

import ctypes
import errno
import os
import platform
import re
import signal
import socket
import struct

from grader.runner.confinement import kernel

# name: number on (x86-64, AArch64)
_Numbers = tuple[int, int | None]
_HARMLESS: dict[str, _Numbers] = {
    "read": (0, 63), "write": (1, 64), "close": (3, 57), "lseek": (8, 62),
    "pread64": (17, 67), "pwrite64": (18, 68), "readv": (19, 65), "writev": (20, 66),
    "dup": (32, 23), "dup2": (33, None), "dup3": (292, 24),
    "ftruncate": (77, 46), "fsync": (74, 82),
    "stat": (4, None), "fstat": (5, 80), "lstat": (6, None), "newfstatat": (262, 79),
    "statx": (332, 291), "access": (21, None), "faccessat": (269, 48), "faccessat2": (439, 439),
    "readlink": (89, None), "readlinkat": (267, 78), "getdents64": (217, 61),
    "getcwd": (79, 17), "chdir": (80, 49),
    "mmap": (9, 222), "mprotect": (10, 226), "munmap": (11, 215), "brk": (12, 214),
    "mremap": (25, 216), "madvise": (28, 233), "futex": (202, 98),
    "rt_sigaction": (13, 134), "rt_sigprocmask": (14, 135), "rt_sigreturn": (15, 139),
    "sigaltstack": (131, 132), "restart_syscall": (219, 128),
    "poll": (7, None), "ppoll": (271, 73), "select": (23, None), "pselect6": (270, 72),
    "pause": (34, None), "nanosleep": (35, 101), "clock_nanosleep": (230, 115),
    "clock_gettime": (228, 113), "clock_getres": (229, 114), "gettimeofday": (96, 169),
    "time": (201, None), "times": (100, 153), "getrusage": (98, 165),
    "getpid": (39, 172), "getppid": (110, 173), "gettid": (186, 178),
    "getuid": (102, 174), "geteuid": (107, 175), "getgid": (104, 176), "getegid": (108, 177),
    "uname": (63, 160), "sysinfo": (99, 179), "getrandom": (318, 278),
    "sched_yield": (24, 124), "sched_getaffinity": (204, 123),
    "exit": (60, 93), "exit_group": (231, 94),
    "fdatasync": (75, 83), "fchdir": (81, 50), "alarm": (37, None), "setitimer": (38, 103),
    "getrlimit": (97, 163), "getcpu": (309, 168), "getitimer": (36, 102), "flock": (73, 32),
    # Threads.
    "set_robust_list": (273, 99), "rseq": (334, 293),
    # An event loop. The only sockets to be had are pairs that lead to each other.
    "epoll_create1": (291, 20), "epoll_ctl": (233, 21), "epoll_wait": (232, None),
    "epoll_pwait": (281, 22), "pipe2": (293, 59), "getsockname": (51, 204),
    "sendto": (44, 206), "recvfrom": (45, 207), "recvmsg": (47, 212),
}  # fmt: skip
# Safe only where Landlock keeps them within the scratch folder.
_WRITING: dict[str, _Numbers] = {
    "unlink": (87, None), "unlinkat": (263, 35), "rename": (82, None), "renameat": (264, 38),
    "rmdir": (84, None),
}  # fmt: skip
# For a process that may start others. The grader is asked first, by the other filter.
_ASKED: dict[str, _Numbers] = {"fork": (57, None), "vfork": (58, None), "kill": (62, 129)}
# What starting a program and waiting for it take besides. There is no `setsid` and no `setpgid`.
_STARTING: dict[str, _Numbers] = {
    "execve": (59, 221), "wait4": (61, 260), "waitid": (247, 95), "pipe": (22, None),
    "close_range": (436, 436), "arch_prctl": (158, None), "set_tid_address": (218, 96),
    "getpgrp": (111, None), "getpgid": (121, 155), "rt_sigsuspend": (130, 133),
    "fadvise64": (221, 223),
}  # fmt: skip
_SECCOMP = (317, 277)
_OPEN, _OPENAT, _FCNTL, _IOCTL = (2, None), (257, 56), (72, 25), (16, 29)
_KILL, _TGKILL = (62, 129), (234, 131)
_CLONE, _CLONE3, _SOCKETPAIR, _PRLIMIT = (56, 220), (435, 435), (53, 199), (302, 261)
_MKDIR, _MKDIRAT, _LISTXATTR = (83, None), (258, 34), (194, 11)
_CLONE_THREAD, _CLONE_PARENT, _CLONE_NAMESPACES = 0x10000, 0x8000, 0x7E020000
_FIONBIO, _STREAM = 0x5421, 1
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _FAIL, _END_PROCESS = 0x7FFF0000, 0x00050000, 0x80000000
_ASK, _SET_MODE_FILTER, _NEW_LISTENER = 0x7FC00000, 1, 8
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_EVERY_BIT = 0xFFFFFFFF
# No process has this id. Each child writes its own in its place.
_OWN_PID = 0x7FEDCBA9
_FEW_CALLS = 8


def _step(code: int, operand: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, operand)


class Filter:
    """The allow-list, compiled once in the server and enforced by each child."""

    def __init__(self, *, may_write: bool, may_start_processes: bool = False) -> None:
        allowed = _HARMLESS | (_WRITING if may_write else {})
        rules = [(numbers, _step(_RETURN, _ALLOW)) for numbers in allowed.values()]
        # Before ABI 3, Landlock lets O_TRUNC empty a file that is opened only to be read.
        modes, mask = [os.O_RDONLY], os.O_ACCMODE | os.O_TRUNC | os.O_CREAT
        if may_write:
            modes += [mode | cut for mode in (os.O_WRONLY, os.O_RDWR) for cut in (0, os.O_TRUNC)]
            mask &= ~os.O_CREAT
        rules += [
            _only(_OPEN, 1, modes, mask),
            _only(_OPENAT, 2, modes, mask),
            # Duplicating, flags and SQLite's locks, but no F_SETOWN, which sends signals.
            _only(_FCNTL, 1, [0, 1, 2, 3, 4, 5, 6, 1030]),
            _only(_IOCTL, 1, [_FIONBIO], otherwise=_FAIL | errno.ENOTTY),
            _only(_CLONE, 0, [_CLONE_THREAD], _CLONE_THREAD | _CLONE_NAMESPACES),
            # Its flags are behind a pointer, out of sight. The C library then falls back on clone.
            (_CLONE3, _step(_RETURN, _FAIL | errno.ENOSYS)),
            # A datagram socket could send to any address.
            _only(_SOCKETPAIR, 1, [_STREAM], 0xF),
            # Its own limits, which without privileges it can only lower.
            _only(_PRLIMIT, 0, [0]),
            *(_only(numbers, 0, [_OWN_PID]) for numbers in (_KILL, _TGKILL)),
            (_LISTXATTR, _step(_RETURN, _FAIL | errno.ENOTSUP)),
        ]
        if may_write:  # a folder that its owner cannot list would hide files from the disk limit
            rules += [
                _only(_MKDIR, 1, [0o700], 0o700),
                _only(_MKDIRAT, 2, [0o700], 0o700),
            ]
        if may_start_processes:  # these take the place of the rules above for the same calls
            rules += [
                (numbers, _step(_RETURN, _ALLOW)) for numbers in (_ASKED | _STARTING).values()
            ]
            rules.append(_only(_CLONE, 0, [0], _CLONE_NAMESPACES | _CLONE_PARENT))
        code = _program(rules, otherwise=_FAIL | errno.EPERM)
        self._code = ctypes.create_string_buffer(code)
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        own_pid = re.escape(struct.pack("I", _OWN_PID))
        self._pid_offsets = [found.start() for found in re.finditer(own_pid, code)]

    def enforce(self) -> None:
        """Confine this process, and all that it starts, for good."""
        for offset in self._pid_offsets:
            struct.pack_into("I", self._code, offset, os.getpid())
        kernel.prctl(_PR_SET_SECCOMP, _MODE_FILTER, self._program)


def ask_before_forks_and_signals(channel: int) -> None:
    """Have the kernel ask the grader before each, on a descriptor that is sent over `channel`."""
    rules = [(numbers, _step(_RETURN, _ASK)) for numbers in _ASKED.values()]
    rules.append(_only(_CLONE, 0, [_CLONE_THREAD], _CLONE_THREAD, otherwise=_ASK))
    # A signal's handler would make a `fork` that waits for its answer fail, as it does in `sh` when
    # an earlier command of a pipeline ends. So one for SIGCHLD is accepted, and not installed.
    which_signal = [_step(_LOAD, 16), _step(_IF_EQUAL, signal.SIGCHLD, 0, 1)]
    verdicts = [_step(_RETURN, _FAIL | 0), _step(_RETURN, _ALLOW)]
    rules.append((_HARMLESS["rt_sigaction"], b"".join([*which_signal, *verdicts])))
    code = _program(rules, otherwise=_ALLOW)
    buffer = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    call = _SECCOMP[_ARCHITECTURES[platform.machine()][0]]
    questions = kernel.syscall(call, _SET_MODE_FILTER, _NEW_LISTENER, program)
    with socket.socket(fileno=os.dup(channel)) as to_grader:
        socket.send_fds(to_grader, [b"."], [questions])
    os.close(questions)


def _program(rules: list[tuple[_Numbers, bytes]], otherwise: int) -> bytes:
    """Return a filter for this processor. Of two rules for one call, the later counts."""
    column, architecture = _ARCHITECTURES[platform.machine()]
    by_number = {number: body for numbers, body in rules if (number := numbers[column]) is not None}
    return b"".join(
        [
            *(_step(_LOAD, 4), _step(_IF_EQUAL, architecture, 1), _step(_RETURN, _END_PROCESS)),
            *(_step(_LOAD, 0), _dispatch(sorted(by_number.items()), otherwise)),
        ]
    )


def _dispatch(rules: list[tuple[int, bytes]], otherwise: int) -> bytes:
    """Run the body that belongs to a call's number, or else give the verdict `otherwise`.

    It is a binary search, since the kernel runs a new filter once on every number.
    """
    if len(rules) > _FEW_CALLS:
        half = len(rules) // 2
        lower = _dispatch(rules[:half], otherwise)
        test = _step(_IF_AT_LEAST, rules[half][0], len(lower) // 8)
        return test + lower + _dispatch(rules[half:], otherwise)
    tests = (_step(_IF_EQUAL, number, 0, len(body) // 8) + body for number, body in rules)
    return b"".join(tests) + _step(_RETURN, otherwise)


def _only(
    numbers: _Numbers,
    argument: int,
    values: list[int],
    mask: int = _EVERY_BIT,
    otherwise: int = _FAIL | errno.EPERM,
) -> tuple[_Numbers, bytes]:
    """Allow the call when the masked low half of an argument is one of `values`."""
    tests = [_step(_IF_EQUAL, value, len(values) - at) for at, value in enumerate(values)]
    verdicts = [_step(_RETURN, otherwise), _step(_RETURN, _ALLOW)]
    return numbers, b"".join(
        [_step(_LOAD, 16 + 8 * argument), _step(_AND, mask), *tests, *verdicts]
    )
