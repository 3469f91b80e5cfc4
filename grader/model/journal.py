"""The decisions made on the marking page, as they are stored."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from grader.model.adjustments import PytestMarks

# Where a rubric's items start from: 0, full marks, or what the checks gave.
Scoring = Literal["add", "deduct", "adjust"]


class _Action(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    """Base of each thing that a marker can decide."""

    student: str = ""
    # A digest of the work that was on show, by which a later change to it is noticed.
    basis: str = ""
    # It takes back what was decided, and puts nothing in its place.
    withdrawn: bool = False

    @property
    def subject(self) -> str:
        """The student, group or file that it concerns, if any."""
        return self.student

    @property
    def about(self) -> tuple[str, ...]:
        """The parts of `key` beside the action's kind and its student."""
        return ()

    @property
    def key(self) -> str:
        """What is decided. A later action with the same key takes this one's place."""
        return "/".join((str(self.__struct_config__.tag), self.student, *self.about))


class RubricItem(_Action, frozen=True, tag="item"):
    """A reusable comment on an exercise, with the points that it adds or takes away."""

    id: str
    exercise: str
    points: float
    comment: str

    @property
    def about(self) -> tuple[str, ...]:
        return (self.id,)

    @property
    def text(self) -> str:
        return f"{self.comment} ({self.points:+g})" if self.points else self.comment


class RubricScoring(_Action, frozen=True, tag="scoring"):
    """The choice of whether a written exercise's items add up from 0 or come off full marks."""

    exercise: str
    scoring: Scoring

    @property
    def about(self) -> tuple[str, ...]:
        return (self.exercise,)


class RubricOrder(_Action, frozen=True, tag="order"):
    """The order of an exercise's rubric items. Any that are made later follow them."""

    exercise: str
    items: tuple[str, ...]

    @property
    def about(self) -> tuple[str, ...]:
        return (self.exercise,)


class Flag(_Action, frozen=True, tag="flag"):
    """A reminder to come back to a student's answer. Only markers see it."""

    exercise: str

    @property
    def about(self) -> tuple[str, ...]:
        return (self.exercise,)


class Mark(_Action, frozen=True, tag="mark"):
    """A score, rubric items or a comment, for a student or a `group`.

    Without an exercise, it is about the whole submission.
    """

    group: str = ""
    exercise: str = ""
    items: tuple[str, ...] = ()
    # It outranks what the items add up to.
    score: float | None = None
    comment: str = ""
    checks_gave: float = 0
    # The decisions sheet's score, where the instructor was asked and chose this one.
    overrules: float | None = None
    # The exercise's setting when the items were given.
    scoring: Scoring | None = None
    # Where the items start from instead, if a score was typed before they were given.
    start: float | None = None

    @property
    def subject(self) -> str:
        return self.student or self.group

    @property
    def about(self) -> tuple[str, ...]:
        return self.group, self.exercise


class Settlement(_Action, frozen=True, tag="settle"):
    """The choice for a test whose pass was not confirmed. It lapses if the work changes."""

    exercise: str
    pytest_marks: PytestMarks

    @property
    def about(self) -> tuple[str, ...]:
        return self.exercise, self.basis


class LineComment(_Action, frozen=True, tag="line"):
    """A comment on one line of a student's code."""

    file: str
    line: int
    label: str
    code: str
    comment: str

    @property
    def about(self) -> tuple[str, ...]:
        return self.file, str(self.line)


class FileChoice(_Action, frozen=True, tag="file"):
    """The choice of which file to grade, where several could be the answer."""

    path: str


class AttemptChoice(_Action, frozen=True, tag="attempt"):
    """The choice of which attempt counts, by its `Attempt.key`."""

    attempt: str


class RosterMatch(_Action, frozen=True, tag="match"):
    """The choice of the roster's row to which some work belongs."""

    row: str


class Time(_Action, frozen=True, tag="time"):
    """An entry for one of the policy's lists, in its time zone."""

    setting: Literal["extensions", "handed_in"]
    time: str

    @property
    def about(self) -> tuple[str, ...]:
        return (self.setting,)


class Acknowledgement(_Action, frozen=True, tag="seen"):
    """A note that the instructor has seen a problem, which dismisses it."""

    # From `ClassRecord.fingerprint`.
    problem: str
    regarding: str
    message: str

    @property
    def subject(self) -> str:
        return self.regarding

    @property
    def about(self) -> tuple[str, ...]:
        return (self.problem,)


# The decisions that only a run of `grade` can apply.
GradingChoice = FileChoice | AttemptChoice | RosterMatch | Time
Action = (
    RubricItem
    | RubricScoring
    | RubricOrder
    | Flag
    | Mark
    | Settlement
    | LineComment
    | FileChoice
    | AttemptChoice
    | RosterMatch
    | Time
    | Acknowledgement
)


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One step of one marker. It is a file of its own, which is never changed."""

    format: Literal[1]
    id: str
    by: str
    at: datetime
    actions: tuple[Action, ...] = ()
    # The entries about the same things that the marker could see. Any other is a rival.
    replaces: tuple[str, ...] = ()
    undoes: str = ""
    # The id of the browser's tab in which it was made.
    tab: str = ""
