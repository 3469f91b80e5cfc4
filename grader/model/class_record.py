"""class.json: what a run knows about the class as a whole. It is for the instructor only."""

import hashlib
from typing import Literal

from msgspec import Struct, field

from grader.model.adjustments import Adjustments
from grader.model.result import ExerciseResult, Provenance, Status


class Identity(Struct, frozen=True, omit_defaults=True):
    """Who a student is. It is stored with the class, for exports."""

    # Unique in the class even ignoring case, and safe as a folder name on any system.
    student: str
    name: str = ""
    email: str = ""
    # Other names that the instructor may use for this student: logins, registry ids.
    aliases: tuple[str, ...] = ()
    # What the course site needs to take a grade or feedback back.
    platform: dict[str, str] = {}

    @property
    def team(self) -> str:
        """The group of students who handed this work in together, if any."""
        return self.platform.get("group", "")


class Problem(Struct, frozen=True):
    """Something that needs a person: a file or student, and what is the matter."""

    subject: str
    message: str


class Member(Struct, kw_only=True, omit_defaults=True):
    """One student as the last finished run left them: what the next run compares with."""

    identity: Identity
    status: Status
    score: float | None
    # By exercise: the scores that count, and those that the checks gave.
    scores: dict[str, float | None] = {}
    auto_scores: dict[str, float] = {}
    adjustments: Adjustments = field(default=Adjustments(), name="standing")
    provenance: Provenance | None = None
    # What broke in the grader or its checks. It may quote hidden code.
    faults: tuple[str, ...] = ()
    # For each row of the decisions sheet about this student, the `basis` on which it was made.
    decided: dict[str, tuple[str, float]] = {}

    @property
    def submission(self) -> str:
        return self.provenance.submission if self.provenance else ""

    def basis(self, exercise: str) -> tuple[str, float]:
        """The submission, and what the checks gave this exercise or, without one, the whole."""
        scores = self.auto_scores
        return self.submission, scores.get(exercise, 0) if exercise else sum(scores.values())


class Change(Struct, frozen=True):
    """A score that differs from the run before."""

    student: str
    before: float | None
    after: float | None
    reason: str


class ClassRecord(Struct, kw_only=True):
    format: Literal[1] = 1
    assignment: str
    title: str
    max_score: float
    platform: str = ""
    # False from the start of a run to its end, and so after one that was cut short.
    finished: bool = False
    # The files that the last run was given, which the next one reads again.
    roster: str | None = None
    policy: str | None = None
    # By `Identity.student`, in the order of grades.csv.
    members: dict[str, Member] = {}
    # Students of earlier runs who are no longer among the submissions.
    departed: dict[str, Member] = {}
    problems: list[Problem] = []
    changes: list[Change] = []
    # `submissions` as it was when similarity.html was written.
    compared: str = ""

    @property
    def submissions(self) -> str:
        """A digest of all the work that was graded."""
        return _digest([(key, each.submission) for key, each in self.members.items()])


def group_of(exercise: ExerciseResult) -> str:
    """What the dashboard and the decisions sheet call those who share this wrong behaviour."""
    return f"group-{_digest((exercise.name, exercise.behaviour))}" if exercise.behaviour else ""


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]
