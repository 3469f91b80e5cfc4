"""What intake hands to the rest of the grader."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from grader.model.class_record import Identity, Problem
from grader.model.work import Work


@dataclass(frozen=True)
class Fetching:
    """What is uncertain about work that was fetched from a repository."""

    is_earlier_copy: bool = False
    # The work was there by its time, and may be older.
    is_time_inexact: bool = False
    # The time after which pushes were left out, if any were.
    cut_off: datetime | None = None


@dataclass(frozen=True)
class SiteTerms:
    """What a course site's API says of one student's deadline, whichever attempt counts."""

    due: datetime | None = None
    timezone: str = ""
    is_excused: bool = False
    takes_penalty: bool = False


@dataclass(frozen=True)
class Submission:
    """With neither `read` nor `refusal`, the student is on the roster and handed nothing in."""

    identity: Identity
    # Called when the student's turn comes, so that a large class is never all in memory.
    # It may raise Refusal.
    read: Callable[[], Work] | None = None
    refusal: str = ""
    # The platform's own record. It is naive where the platform names no time zone.
    submitted_at: datetime | None = None
    # Canvas records that work was late, but not by how much.
    marked_late: bool = False
    # For the student's page, such as which renamed file was graded.
    notes: tuple[str, ...] = ()
    # For the instructor.
    remarks: tuple[str, ...] = ()
    # It came with an earlier download, and this one has nothing from the student.
    is_earlier: bool = False
    fetching: Fetching = field(default_factory=Fetching)
    # Where several files could be the answer: the work that each makes, by its path.
    alternatives: dict[str, Work] = field(default_factory=dict)
    terms: SiteTerms = field(default_factory=SiteTerms)
    # The site's own number for this attempt, and the share that its own late policy takes.
    site_attempt: int | None = None
    site_penalty_percent: float = 0

    @property
    def is_handed_in(self) -> bool:
        """Whether there is work, even if it is refused."""
        return bool(self.read or self.refusal)


@dataclass(frozen=True)
class Intake:
    platform: str
    submissions: list[Submission]
    problems: list[Problem] = field(default_factory=list)
    # The work as it was handed in, before the roster named it or gave it to a group.
    received: list[Submission] = field(default_factory=list)
    # Which assignment of which course the work was fetched from, if by a site's API.
    source: dict[str, str] = field(default_factory=dict)
