"""The seccomp filter, run by a small interpreter, for machines that the tests do not run on."""

import errno
import struct
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="seccomp is Linux's")
ALLOW, REFUSE = 0x7FFF0000, 0x00050000 | errno.EPERM


def verdict(code, architecture, number, argument):
    fields = {0: number, 4: architecture}
    at = value = 0
    while True:
        operation, if_true, if_false, operand = struct.unpack_from("HBBI", code, 8 * at)
        at += 1
        if operation == 0x06:
            return operand
        if operation == 0x20:
            value = fields.get(operand, argument)
        elif operation == 0x54:
            value &= operand
        else:
            holds = {0x15: value == operand, 0x35: value >= operand}[operation]
            at += if_true if holds else if_false


@pytest.mark.parametrize("may_write", [True, False])
@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
def test_only_the_listed_calls_are_allowed_whatever_their_arguments(
    monkeypatch, machine, may_write
):
    from grader.runner.confinement import seccomp

    monkeypatch.setattr("platform.machine", lambda: machine)
    column, architecture = seccomp._ARCHITECTURES[machine]
    code = seccomp.Filter(may_write=may_write)._code.raw
    listed = seccomp._HARMLESS | (seccomp._WRITING if may_write else {})
    numbers = [*range(600), 0x40000000, 0xFFFFFFFF]
    allowed = {
        number
        for number in numbers
        if all(verdict(code, architecture, number, it) == ALLOW for it in (0, 0xFFFFFFFF))
    }
    assert allowed == {each[column] for each in listed.values()} - {None}
    assert verdict(code, architecture, seccomp._KILL[column], 1) == REFUSE
    assert verdict(code, architecture, 599, 0) == REFUSE
