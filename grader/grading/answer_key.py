"""The answer key: what the reference and the known mistakes answer on the public examples.

It holds data and no code, so a handout carries it and diagnoses without the reference.
"""

import hashlib
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.errors import UserError
from grader.grading.compare import Mismatch, assert_close
from grader.model.figure import PageAssets
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Reply


class Sample(Struct, frozen=True):
    """A shareable input: one call that a public check makes."""

    call: Call
    expected: Reply
    feature: str
    # By the docstring's names: n, p and K, say, and the class sizes as n_k.
    sizes: dict[str, int | list[int]]


class Recording(Struct, frozen=True):
    """A wrong function's reply to each of its exercise's samples."""

    id: str
    message: str
    replies: list[Reply]


class ExerciseKey(Struct, frozen=True):
    parameters: list[str]
    samples: list[Sample]  # the smallest first
    mistakes: list[Recording]
    # Made without a catalogue: other exercises' answers, and answers with arguments swapped.
    lookalikes: list[Recording]


class AnswerKey(Struct, frozen=True):
    format: Literal[1]
    sheet: PageAssets
    exercises: dict[str, ExerciseKey]
    # The reference's reply to every public call, large ones included, by the call's digest.
    answers: dict[bytes, Reply]
    # The calls of each public case that has only small ones, to be asked in one round trip.
    plans: dict[str, list[Call]]

    @classmethod
    def read(cls, file: Path) -> "AnswerKey":
        try:
            return msgspec.msgpack.decode(file.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError) as error:
            raise UserError(str(error), "Restore this file from the handout.", file) from None

    def expected(self, call: Call) -> Any:
        if reply := self.answers.get(digest(call)):
            return outcome(reply)
        # An input that a check computes may differ in its last digit on another machine.
        for sample in self.exercises[call.function].samples:
            try:
                assert_close(tuple(call.values()), tuple(sample.call.values()), relative=1e-12)
            except Mismatch:
                continue
            return outcome(sample.expected)
        raise Mismatch("no answer is recorded for this input: has the check been edited?")


def digest(call: Call) -> bytes:
    return hashlib.blake2b(msgspec.msgpack.encode(call), digest_size=16).digest()
