"""The parts of Canvas's API that statgrade uses. Fields have Canvas's own names."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from typing import TypeVar

from msgspec import Struct

from grader.classroom.intake.site_record import SitePenalty
from grader.errors import UserError
from grader.integrations.canvas.address import Address, Token
from grader.integrations.canvas.connection import CanvasFailure, Connection, NotFound

T = TypeVar("T")


class CanvasAssignment(Struct, frozen=True):
    """An assignment's settings."""

    name: str
    grading_type: str
    points_possible: float | None = None
    published: bool = True
    post_manually: bool = False
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = False
    # True while the names of an anonymous assignment are hidden, which is until grades are posted.
    anonymize_students: bool | None = False
    moderated_grading: bool | None = False
    grades_published: bool | None = True

    @property
    def takes_scores(self) -> bool:
        """Whether a grade can be any number of points, however Canvas then shows it."""
        return self.grading_type in ("points", "percent", "letter_grade", "gpa_scale")


class CanvasUser(Struct, frozen=True):
    """A student. The last three fields come only to those who have the permission to see them."""

    id: int
    name: str
    sis_user_id: str | None = None
    login_id: str | None = None
    email: str | None = None


class CanvasGroup(Struct, frozen=True):
    """A group of students. An assignment uses the groups of one category, or "group set"."""

    id: int
    name: str
    group_category_id: int | None = None


class CanvasFile(Struct, frozen=True):
    """An uploaded file."""

    id: int
    # The name that Canvas shows, which it changes if the student has used it before.
    display_name: str
    # The name under which it is stored. It ends with the student's own, encoded as in a URL.
    filename: str = ""
    size: int | None = None
    # Empty while the file is locked.
    url: str | None = None


class CanvasComment(Struct, frozen=True):
    """A comment on a submission."""

    author_id: int | None = None
    comment: str | None = None


class CanvasAttempt(Struct, frozen=True):
    """One version of a submission. Without a time, nothing had been handed in."""

    attempt: int | None = None
    submitted_at: datetime | None = None
    attachments: list[CanvasFile] = []


class CanvasSubmission(CanvasAttempt, frozen=True, kw_only=True):
    """A student's latest attempt and grade. Each student to whom the work is assigned has one."""

    user_id: int
    # The student's own due date, after the overrides for them, their section and their group.
    cached_due_date: datetime | None = None
    excused: bool | None = False
    # The score as it was given. Canvas's `score` is what its late penalty leaves of this.
    entered_score: float | None = None
    # None where nobody gave the score, as with the late policy's score for missing work.
    grader_id: int | None = None
    grade_matches_current_submission: bool = True
    posted_at: datetime | None = None
    # A status such as "late" or "none" that was set by hand, in place of the one that times give.
    late_policy_status: str | None = None
    custom_grade_status_id: int | None = None
    seconds_late: float = 0
    submission_history: list[CanvasAttempt] = []
    submission_comments: list[CanvasComment] = []

    @property
    def attempts(self) -> list[CanvasAttempt]:
        """Each attempt once, oldest first. The history may repeat one, or lack the latest."""
        versions = [*self.submission_history, self]
        by_time = {version.submitted_at: version for version in versions if version.submitted_at}
        return [by_time[time] for time in sorted(by_time)]

    def seconds_past_due(self, time: datetime | None) -> int:
        """Return how long after the student's due date a time is, or 0 if it is not."""
        if not (time and self.cached_due_date):
            return 0
        return max(0, int((time - self.cached_due_date).total_seconds()))


class _LatePolicy(Struct, frozen=True):
    """What a course takes from late work, in percent for each interval or part of one."""

    late_submission_deduction_enabled: bool = False
    late_submission_deduction: float = 0
    late_submission_interval: str = "day"


class _Course(Struct):
    time_zone: str = "UTC"


class CanvasApi:
    """One assignment on Canvas. A method that reads a whole class tries again after a failure."""

    def __init__(self, address: Address, connection: Connection) -> None:
        self.address = address
        self.connection = connection
        self._course = f"courses/{address.course}"
        self.assignment = self._get(address.path, CanvasAssignment)

    def students(self) -> list[CanvasUser]:
        """Return the course's current students. The test student is of another type."""
        path = f"{self._course}/users"
        return self._list(path, CanvasUser, enrollment_type=["student"], include=["email"])

    def groups(self) -> dict[int, CanvasGroup]:
        """Return each student's group by their id, or nothing if this is no group assignment."""
        if not (category := self.assignment.group_category_id):
            return {}
        everything = self._list(f"{self._course}/groups", CanvasGroup)
        groups = [group for group in everything if group.group_category_id == category]
        paths = [f"groups/{group.id}/users" for group in groups]
        members = self.connection.map(lambda path: self._list(path, CanvasUser), paths)
        pairs = zip(groups, members, strict=True)
        return {user.id: group for group, users in pairs for user in users}

    def time_zone(self) -> str:
        """Return the name of the course's time zone."""
        return self._get(self._course, _Course).time_zone

    def late_penalty(self) -> SitePenalty | None:
        """Return what the course's late policy takes from this assignment's work, if anything."""
        try:
            answer = self._get(f"{self._course}/late_policy", dict[str, _LatePolicy])
        except NotFound:  # which is how Canvas says that the course has none
            return None
        policy = answer["late_policy"]
        is_on = policy.late_submission_deduction_enabled and policy.late_submission_deduction > 0
        has_points = self.assignment.points_possible and self.assignment.takes_scores
        seconds = 3600 if policy.late_submission_interval == "hour" else 86400
        penalty = SitePenalty(policy.late_submission_deduction, seconds)
        return penalty if is_on and has_points else None

    def submissions(self, *include: str) -> dict[int, CanvasSubmission]:
        """Return the submissions by their student's id, with the lists that `include` names."""
        found = self._list(f"{self.address.path}/submissions", CanvasSubmission, include=include)
        return {submission.user_id: submission for submission in found}

    def submission(self, user: int, *include: str) -> CanvasSubmission:
        """Return one student's submission as it is now."""
        path = self._submission_path(user)
        return self.connection.request("GET", path, CanvasSubmission, include=include)

    def update_submission(self, user: int, **changes: object) -> None:
        """Grade a submission, comment on it, or both."""
        self.connection.request("PUT", self._submission_path(user), CanvasSubmission, **changes)

    def upload_for_comment(self, user: int, name: str, content: bytes) -> int:
        """Upload a file, which nobody sees until a comment names the id that is returned."""
        path = f"{self._submission_path(user)}/comments/files"
        return self.connection.upload(path, name, content)

    def _submission_path(self, user: int) -> str:
        return f"{self.address.path}/submissions/{user}"

    def _get(self, path: str, kind: type[T]) -> T:
        return self.connection.with_retries(partial(self.connection.request, "GET", path, kind))

    def _list(self, path: str, kind: type[T], **parameters: object) -> list[T]:
        request = partial(self.connection.get_list, path, kind, **parameters)
        return self.connection.with_retries(request)


@contextmanager
def connect(address: Address) -> Iterator[CanvasApi]:
    """Open an assignment with the environment's token. A failure that nobody handles ends this."""
    with closing(Connection(address, Token.from_environment())) as connection:
        try:
            api = CanvasApi(address, connection)
            if api.assignment.anonymize_students:
                raise UserError(
                    "this assignment is graded anonymously, and the API would name its students",
                    "Turn off anonymous grading, or use Canvas's anonymous download instead.",
                )
            yield api
        except CanvasFailure as failure:
            remedy = "Check the address and your connection, and run the command again."
            raise UserError(str(failure), remedy, address.url) from None
