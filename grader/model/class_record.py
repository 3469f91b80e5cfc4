"""class.json: what a run knows about the class as a whole. It is for the instructor only."""

import hashlib
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from grader.model.adjustments import Adjustments
from grader.model.result import Diagnosis, ExerciseResult, Provenance, Result, Status

BUNDLED_COURSE = "bundled"
# The key of the registrar's number in `Identity.platform`. It is Canvas's name, used for all sites.
STUDENT_NUMBER = "SIS User ID"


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

    @property
    def student_number(self) -> str:
        """The registrar's number for this student, if the roster or the site gave one."""
        return self.platform.get(STUDENT_NUMBER, "")


# A problem's kind decides what, other than acknowledging it, can settle it.
ProblemKind = Literal[
    "note",
    "stray",  # a file of the download that is nobody's
    "roster",  # work without a row
    "time",  # late work without a time
    "fault",
    "score",  # `about` names the exercises that wait; without any, the total does
    "unconfirmed",  # `about` names the tests whose passes wait, all for one `cause`
    "decision",  # one that is not applied, or a row of the sheet that events have overtaken
    "changed",  # `about` holds the key of the decision that events have overtaken
    "dispute",  # `about` holds the key that has been decided in two ways
]
# These are worked out anew after every decision. The others last from one run to the next.
FROM_DECISIONS = ("score", "unconfirmed", "decision", "changed", "dispute")


class Problem(Struct, frozen=True, omit_defaults=True):
    """Something that needs a person: a file or student, and what is the matter."""

    subject: str
    message: str
    kind: ProblemKind = "note"
    about: tuple[str, ...] = ()
    # What the evidence of alike cases has in common. It is untrusted, and may quote hidden tests.
    cause: str = ""
    # What the inbox says instead, where the message names options or files and not its buttons.
    in_inbox: str = ""
    # What is acknowledged, where the message holds a count that later downloads change.
    topic: str = ""

    @property
    def can_be_acknowledged(self) -> bool:
        """Whether it may be dismissed without making the choice that it asks for."""
        return self.kind not in ("changed", "dispute", "unconfirmed")


# Why an attempt is the one that counts: by the policy, or by a marker's choice.
AttemptRule = Literal["last", "best", "chosen"]


class Attempt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One of a student's several attempts, as the checks and the deadline scored it."""

    # The name by which a marker chooses it.
    key: str
    counts: bool = False
    # As in `Adjustments`.
    submitted_at: str = ""
    late: bool = False
    days_late: int | None = None
    status: Status
    # What the checks gave, less `deducted` for lateness. No person's marks are in it.
    score: float | None
    deducted: float = 0
    refusal: str = ""
    # As in `Member`.
    submission: str = ""
    files: str = ""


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
    # What else the engine has to tell the instructor. It holds no mark back.
    notices: tuple[str, ...] = ()
    # By test, why its pass was not confirmed. It may quote hidden tests and the student's output.
    evidence: dict[str, str] = {}
    # Whether the folder has the files too, and so can grade them without their download.
    files_kept: bool = False
    # The submission that first came with the time in `adjustments`.
    timed_work: str = ""
    # For each row of the decisions sheet about this student, the `basis` on which it was made.
    decided: dict[str, tuple[str, float]] = {}
    # From `answer_digests`.
    answers: dict[str, str] = {}
    # Where several files could be the answer: the text of each, by its path.
    alternatives: dict[str, str] = {}
    # Whether the last download held nothing of theirs, so that earlier work counts.
    is_absent: bool = False
    # Oldest first, if there are several. All else here is about the one that counts.
    attempts: tuple[Attempt, ...] = ()
    attempt_rule: AttemptRule = "last"
    # Why a score or a choice has yet to be confirmed: it was made on other work, or a choice of
    # attempt, file, time or row of the roster was made in two ways.
    decision_doubt: Literal["", "other work", "disputed"] = ""

    @property
    def files(self) -> str:
        """A digest of what was handed in, whichever file is chosen."""
        return digest(self.alternatives) if self.alternatives else self.submission

    @property
    def submission(self) -> str:
        """A digest of the work that was graded, or "" if none was."""
        return self.provenance.submission if self.provenance else ""

    @property
    def score_before_penalty(self) -> float | None:
        """The score with the late penalty given back."""
        return None if self.score is None else round(self.score + self.adjustments.deducted, 2)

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
    """The contents of class.json: a run's options, its students and its problems."""

    format: Literal[1] = 1
    assignment: str
    title: str
    max_score: float
    platform: str = ""
    # Which assignment of which course the work was fetched from, if by the site's API.
    source: dict[str, str] = {}
    # False from the start of a run to its end, and so after one that was cut short.
    finished: bool = False
    # A digest of this record as `grade` left it. The marking page's saves do not change it.
    run: str = ""
    # The files that the last run was given, which the next one reads again.
    roster: str | None = None
    policy: str | None = None
    # BUNDLED_COURSE, or the course's path: from this folder if that lies within the course.
    course: str | None = None
    # Whether one member's work counts for their whole group on the roster.
    group_work: bool = False
    # By `Identity.student`, in the order of grades.csv.
    members: dict[str, Member] = {}
    # Students of earlier runs who are no longer among the submissions.
    departed: dict[str, Member] = {}
    problems: list[Problem] = []
    changes: list[Change] = []
    # `submissions` as it was when similarity.html was written.
    compared: str = ""
    find_copies: bool = True
    # The ids of the assignment's catalogued mistakes.
    catalogued: list[str] = []
    # For each test of an imported suite, whether the isolated run can confirm its passes.
    proved: dict[str, bool] = {}
    # The title of each exercise that has one, by its name.
    titles: dict[str, str] = {}
    # The subject of each problem that the instructor has acknowledged, by its `fingerprint`.
    acknowledged: dict[str, str] = {}
    # Digests of the marking page's decisions that are applied: all, and those that take a run.
    decisions: str = ""
    grading_decisions: str = ""

    def fingerprint(self, problem: Problem) -> str:
        """Return the digest under which a problem is acknowledged.

        It changes with the student's work, so that an acknowledged problem then returns.
        """
        member, matter = self.members.get(problem.subject), problem.topic or problem.message
        return digest((problem.subject, matter, member.files if member else ""))

    def case_digest(self, problem: Problem) -> str:
        """A digest of a problem and its work, by which a form names exactly what it showed."""
        return digest((problem, self.members[problem.subject].submission), 16)

    @property
    def unproved(self) -> list[str]:
        """The tests of an imported suite whose passes rest on pytest alone."""
        return [name for name, is_proved in self.proved.items() if not is_proved]

    def is_open(self, problem: Problem) -> bool:
        """Tell whether the instructor has yet to acknowledge a problem."""
        if not self.acknowledged:
            return True
        # Stored acknowledgements may be of the message, though the problem has a topic.
        spellings = (problem, replace(problem, topic="")) if problem.topic else (problem,)
        return self.acknowledged.keys().isdisjoint(map(self.fingerprint, spellings))

    def label_of(self, exercise: str) -> str:
        """Return an exercise's title, or its name if it has none."""
        return self.titles.get(exercise, exercise)

    def name_of(self, student: str) -> str:
        """Return a student's name, or their id if the name is not known."""
        member = self.members.get(student) or self.departed.get(student)
        return (member and member.identity.name) or student

    @property
    def subjects_by_problem(self) -> dict[str, list[str]]:
        """Each open problem's message once, with all whom it is about."""
        subjects: dict[str, list[str]] = {}
        for problem in filter(self.is_open, self.problems):
            subjects.setdefault(problem.message, []).append(problem.subject)
        return {message: list(dict.fromkeys(names)) for message, names in subjects.items()}

    @property
    def unmarked(self) -> int:
        """How many submissions have a written answer that awaits its mark."""
        waiting = (
            member for member in self.members.values() if member.status in ("pending", "held")
        )
        return sum(None in member.scores.values() for member in waiting)

    @property
    def waiting(self) -> list[str]:
        """The students whose work has no final score, for a reason other than a written answer."""
        return [
            student
            for student, member in self.members.items()
            if not (is_final(member) or member.adjustments.excused or member.status == "missing")
            and (
                member.status != "pending"
                or member.adjustments.open_doubts
                or member.decision_doubt
            )
        ]

    def teammates(self, student: str) -> list[str]:
        """Return the others who handed in the same work as a team with this student."""
        member = self.members[student]
        if not member.identity.team:
            return []
        return [
            other
            for other, mate in self.members.items()
            if mate.identity.team == member.identity.team and other != student
            if mate.files == member.files
        ]

    @property
    def submissions(self) -> str:
        """A digest of all the work that was graded."""
        return digest([(student, member.submission) for student, member in self.members.items()])


def is_final(marks: Member | Result) -> bool:
    """Whether the score may be exported or published. If not, it waits for a person."""
    if marks.score is None or marks.adjustments.open_doubts or marks.adjustments.excused:
        return False
    if isinstance(marks, Member) and marks.decision_doubt:
        return False
    decided = marks.adjustments.scored
    if marks.status == "unreadable" and "" not in decided:
        names = (
            marks.scores
            if isinstance(marks, Member)
            else [exercise.name for exercise in marks.exercises]
        )
        return bool(names) and decided.issuperset(names)
    return "" in decided or marks.status in ("graded", "timeout")


def waiting_tests(result: Result) -> list[ExerciseResult]:
    """Return the tests whose pass under pytest is neither confirmed nor decided by a person."""
    if result.status != "held":
        return []
    decided = result.adjustments.scored
    return [
        test
        for test in result.exercises
        if test.plain_score is not None and test.name not in decided
    ]


def why_not_final(marks: Member | Result) -> str:
    """Return a few words on what the score waits for, or "" if it is final."""
    if is_final(marks):
        return ""
    if marks.adjustments.excused:
        return "excused on the course site"
    if isinstance(marks, Member) and marks.decision_doubt:
        return _NOT_FINAL[marks.decision_doubt]
    return _NOT_FINAL[next(iter(marks.adjustments.open_doubts), marks.status)]


_NOT_FINAL = {
    "missing": "nothing was handed in",
    "refused": "the submission was refused",
    "unreadable": "the file could not be read",
    "fault": "the grader or a check broke",
    "held": "some marks await your decision",
    "pending": "a written answer is not marked yet",
    "earlier copy": "the last fetch failed, so there may be newer work",
    "inexact time": "the work may be older than the time by which it is late",
    "cut off": "pushes were ignored that an extension may allow",
    "no time": "the work is late, and it is not known by how much",
    "best attempt": "another attempt may be the best",
    "other work": "a decision was made before the work changed",
    "disputed": "two decisions give different scores",
}


def group_of(exercise: ExerciseResult) -> str:
    """Return the name of the group of students who share this wrong behaviour, or ""."""
    return f"group-{digest((exercise.name, exercise.behaviour))}" if exercise.behaviour else ""


def finding_groups(exercise: ExerciseResult) -> dict[str, Diagnosis]:
    """The exercise's findings, by the name of the group of all who share each."""
    groups: dict[str, Diagnosis] = {}
    for finding in exercise.findings:
        # Twice too large and n times too large are one pattern, but two misconceptions.
        detail = finding.message if finding.kind == "pattern" else ""
        # A located fault names a line, but not what the student misunderstood.
        for id in finding.id.split("+") if finding.kind != "located" else ():
            groups.setdefault(
                f"finding-{digest((exercise.name, id, detail))}", replace(finding, id=id)
            )
    return groups


def answer_digests(result: Result) -> dict[str, str]:
    """For each answer that a person marks, a digest that ignores space at the ends of lines."""
    return {
        exercise.name: digest(
            ([line.rstrip() for line in exercise.answer.strip().splitlines()], exercise.images), 16
        )
        for exercise in result.exercises
        if exercise.answer is not None
    }


def digest(value: object, length: int = 8) -> str:
    """Return a short hash of a value's `ascii` text."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:length]
