"""The answer key: what the reference and the known mistakes do in the public checks.

It holds data and no code, so a handout carries it and diagnoses without the reference.
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from grader.errors import UserError
from grader.grading.cases import Case, Rehearsal
from grader.model.figure import PageAssets
from grader.protocol.messages import Call, Reply


class Sample(Struct, frozen=True):
    """A shareable input: one call that a public check makes."""

    call: Call
    expected: Reply
    # What is special about the input, such as "ties". Empty for an ordinary one.
    feature: str
    # By the docstring's names: n, p and K, say, and the class sizes as n_k.
    sizes: dict[str, int | list[int]]
    # False for one that a hidden check drew on a throwaway seed.
    is_public: bool = True


class Recording(Struct, frozen=True):
    """A wrong function's reply to each of its exercise's samples."""

    id: str
    message: str
    replies: list[Reply]


class Behaviour(Struct, frozen=True):
    """Where a known mistake goes wrong in each public case that is more than plain calls."""

    id: str
    message: str
    # The failure's text, by case. It is empty for a case that the mistake passes.
    objections: dict[str, str]


class ExerciseKey(Struct, frozen=True):
    """One exercise's part of the answer key: its samples, and the known wrong answers to them."""

    parameters: list[str]
    samples: list[Sample]  # the smallest first
    mistakes: list[Recording]
    # Made without a catalogue: other exercises' answers, and answers with arguments swapped.
    lookalikes: list[Recording]
    behaviours: list[Behaviour] = []


class AnswerKey(Struct, frozen=True):
    """All that a handout needs to run the public checks and to diagnose their failures."""

    format: Literal[2]
    assets: PageAssets
    exercises: dict[str, ExerciseKey]
    rehearsal: Rehearsal
    # The files beside the public checks that they use.
    support: list[str]
    # The versions, where the handout was made, of Python and of each package that can affect a
    # mark.
    versions: dict[str, str]
    # For an imported suite: the cases of its public tests, which the plain run marks.
    plain_cases: list[Case] = []
    # For authored checks: the exercises whose public checks look only at an answer's form.
    form_only: frozenset[str] = frozenset()
    # For an authored notebook: the code that each question comes with, if more is to be written.
    handed_out: dict[str, str] = {}

    @classmethod
    def read(cls, file: Path) -> "AnswerKey":
        """Read a key from its file. Raise UserError if the file is missing or damaged."""
        try:
            stored = msgspec.msgpack.decode(file.read_bytes())
            rehearsal = stored["rehearsal"]
            if "plainly_ordered" in rehearsal:  # where it stood before there were conventions
                rehearsal["conventions"] = {"plainly_ordered": rehearsal["plainly_ordered"]}
            return msgspec.convert(stored, cls)
        except (OSError, LookupError, TypeError, msgspec.DecodeError) as error:
            raise UserError(str(error), "Restore this file from the handout.", file) from None
