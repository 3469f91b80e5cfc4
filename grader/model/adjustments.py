"""What the term adds to the marks: who handed in, when, and what the instructor decided."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

# What keeps a score from being final although the work itself is marked.
Doubt = Literal["earlier copy", "inexact time", "cut off", "no time", "best attempt"]
# What a person does with the marks of a pass under pytest that the isolated run did not confirm.
PytestMarks = Literal["given", "withheld"]


class CommentOnLine(Struct, frozen=True):
    """What a marker wrote beside one line of a student's file."""

    file: str
    line: int
    text: str


class Decision(Struct, frozen=True, omit_defaults=True):
    """A mark, a comment or both. Without an exercise, it is about the whole submission."""

    exercise: str = ""
    score: float | None = None
    comment: str = ""
    # If set, the decision holds only for work in this group: of a behaviour, or a misconception.
    group: str = ""
    # If set, the decision settles an unconfirmed pass, and holds only for this submission.
    settles: PytestMarks | None = None
    submission: str = ""
    # If the comment is on a line of code, its parts. `comment` names the line, to be read alone.
    on_line: CommentOnLine | None = None
    # If set, these points are added to another decision's score, such as a group's, or the checks'.
    change: float | None = None


class Adjustments(Struct, frozen=True, omit_defaults=True):
    """What changes a student's score after marking: lateness, and the instructor's decisions.

    It is stored in result.json, so it holds only what its own student may see.
    """

    name: str = ""
    # ISO 8601, in the policy's time zone if there is a policy. `due` includes any extension.
    submitted_at: str = ""
    due: str = ""
    late: bool = False
    # Days or parts of a day; None when the work is on time, or nobody knows how late it is.
    days_late: int | None = None
    # A share of the assignment's maximum.
    penalty_percent: float = 0
    # What each day cost, where there is a penalty. A term's late days give it back.
    penalty_percent_per_day: float = 0
    # The points that the penalty took. `apply_adjustments` fills this in.
    deducted: float = 0
    # Where two give a score to the same thing, the later one holds.
    decisions: tuple[Decision, ...] = ()
    # The behaviour groups that this submission has been in. New checks give the groups new
    # names, and a decision must still find its group by the old one.
    groups: tuple[str, ...] = ()
    # What intake has to tell the student. They go among the result's notes.
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # Those of `decisions` that another one contradicts. The score waits for a choice.
    disputed: tuple[Decision, ...] = ()
    # From a course site's API: its number for this attempt, that it has excused the student, and
    # that it takes a late penalty of its own, so that none is taken here.
    site_attempt: int | None = None
    excused: bool = False
    site_takes_penalty: bool = False

    @property
    def handed_in(self) -> datetime | None:
        """`submitted_at` as a datetime, or None if the time is not known."""
        return datetime.fromisoformat(self.submitted_at) if self.submitted_at else None

    @property
    def seconds_late(self) -> int:
        """How long after `due` late work was handed in. It is 0 if that is not known."""
        if not (self.late and self.handed_in and self.due):
            return 0
        return int((self.handed_in - datetime.fromisoformat(self.due)).total_seconds())

    @property
    def scored(self) -> set[str]:
        """The exercises to which a person gave a score. The empty name stands for the total."""
        return {decision.exercise for decision in self.decisions if decision.score is not None}

    @property
    def open_doubts(self) -> tuple[str, ...]:
        """The reasons why the score is not final.

        A total from a person settles any doubt about the work or its time, but not a dispute
        between two scores.
        """
        doubts = () if "" in self.scored else self.doubts
        return ("disputed", *doubts) if self.disputed else doubts
