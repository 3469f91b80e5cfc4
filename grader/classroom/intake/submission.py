"""What intake hands to the rest of the grader."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from msgspec.structs import replace as replace_fields

from grader.classroom.intake.site_record import SitePenalty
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
    late_penalty: SitePenalty | None = None


@dataclass(frozen=True)
class Submission:
    """A student's last attempt that holds code, with any other attempts of theirs.

    With neither `read` nor `refusal`, the student is on the roster and handed nothing in.
    """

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
    # It came with an earlier download, and is not in this one.
    is_earlier: bool = False
    # It was set aside, as by --drop-absent. It is kept in case the student returns.
    is_dropped: bool = False
    fetching: Fetching = field(default_factory=Fetching)
    # Where several files could be the answer: the work that each makes, by its path.
    alternatives: dict[str, Work] = field(default_factory=dict)
    terms: SiteTerms = field(default_factory=SiteTerms)
    # The site's own number for this attempt.
    site_attempt: int | None = None
    # False for an attempt that holds only a report, say.
    has_code: bool = True
    # The commit, if the attempt was fetched from a repository.
    commit: str = ""
    # A digest of the files, and the name by which a marker chooses this attempt. They are worked
    # out only where there are attempts to compare.
    digest: str = ""
    key: str = ""
    # The student's other attempts, oldest first. The later ones hold no code.
    earlier: tuple["Submission", ...] = ()
    later: tuple["Submission", ...] = ()

    @property
    def attempts(self) -> list["Submission"]:
        """Every attempt by itself, oldest first, each with what is now known of the student."""
        if not (self.earlier or self.later):
            return [self]
        return [self._alone(attempt) for attempt in (*self.earlier, self, *self.later)]

    @property
    def is_absent(self) -> bool:
        """Whether the student has work, and none of it is in this download."""
        attempts = (*self.earlier, self, *self.later)
        return self.is_handed_in and all(attempt.is_earlier for attempt in attempts)

    @property
    def is_past_cut_off(self) -> bool:
        """Whether this is a push that the last fetch was told to leave out."""
        cut_off, time = self.fetching.cut_off, self.submitted_at
        return bool(cut_off and time and time.replace(second=0, microsecond=0) > cut_off)

    @property
    def is_handed_in(self) -> bool:
        """Whether there is work, even if it is refused."""
        return bool(self.read or self.refusal)

    def _alone(self, attempt: "Submission") -> "Submission":
        platform = self.identity.platform | ({"commit": attempt.commit} if attempt.commit else {})
        return replace(
            attempt,
            identity=replace_fields(self.identity, platform=platform),
            terms=self.terms,
            fetching=replace(self.fetching, is_time_inexact=attempt.fetching.is_time_inexact),
            earlier=(),
            later=(),
        )


@dataclass(frozen=True)
class Intake:
    platform: str
    submissions: list[Submission]
    problems: list[Problem] = field(default_factory=list)
    # The work as it was handed in, before the roster named it or gave it to a group.
    received: list[Submission] = field(default_factory=list)
    # Which assignment of which course the work was fetched from, if by a site's API.
    source: dict[str, str] = field(default_factory=dict)
