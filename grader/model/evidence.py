"""What a marker is shown of a student's failures. It quotes hidden tests and right solutions."""

from typing import Literal

from msgspec import Struct

from grader.model.result import FailedTest


class ExerciseEvidence(Struct, frozen=True):
    """The tests that one exercise fails, and a repair that passes them."""

    tests: list[FailedTest]
    # Each repaired function, with `-` and `+` before its changed lines. Empty if none was found.
    repair: str = ""


class MarkerEvidence(Struct, frozen=True, kw_only=True):
    """The contents of evidence/failures/STUDENT.json."""

    format: Literal[1] = 1
    # The digest of the work that it is about.
    submission: str
    exercises: dict[str, ExerciseEvidence]
