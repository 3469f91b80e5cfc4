"""canvas/ in a graded folder: the grades that statgrade has written, to tell them from others'."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from grader.classroom.store import write_durably
from grader.errors import UserError
from grader.integrations.canvas.api import CanvasSubmission


class Lateness(Struct, frozen=True):
    """A late status that replaces the one which Canvas works out from the last attempt's time."""

    # "late", "none" for on time, "missing", or "custom" for one of the institution's own.
    status: str
    # What Canvas's late policy charges for.
    seconds: int = 0


class Grade(Struct, frozen=True):
    """A student's grade in Canvas: the score before Canvas's late penalty, and any late status."""

    score: float | None = None
    lateness: Lateness | None = None

    @classmethod
    def of(cls, submission: CanvasSubmission) -> "Grade":
        """Return the grade that a submission has."""
        score, status = submission.entered_score, submission.late_policy_status
        lateness = None
        if status == "late":
            lateness = Lateness("late", int(submission.seconds_late))
        elif status:
            lateness = Lateness("none" if status == "extended" else status)
        elif submission.custom_grade_status_id:
            lateness = Lateness("custom")
        return cls(None if score is None else round(score, 2), lateness)


class _Entry(Struct, frozen=True):
    format: Literal[1]
    url: str
    grades: list[Grade]


@dataclass(frozen=True)
class Ledger:
    """For each student, the grades that Canvas can hold if nobody else has changed it.

    That is one grade after a write, and two while it is not known whether a write took effect.
    """

    folder: Path
    url: str

    def read(self, user: int) -> list[Grade]:
        """Return a student's grades, or none if nothing was ever published for them."""
        file = self._file(user)
        if not file.exists():
            return []
        try:
            entry = msgspec.json.decode(file.read_bytes(), type=_Entry)
        except msgspec.DecodeError as error:
            raise UserError(
                f"damaged, or written by another version of statgrade ({error})",
                "Delete this file. The student's grade in Canvas then counts as someone else's.",
                file,
            ) from None
        return entry.grades if entry.url == self.url else []

    def write(self, user: int, grades: Iterable[Grade]) -> None:
        """Replace a student's grades, so that they outlast a crash."""
        write_durably(self._file(user), msgspec.json.encode(_Entry(1, self.url, [*grades])))

    def _file(self, user: int) -> Path:
        return self.folder / f"{user}.json"
