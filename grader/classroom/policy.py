"""The deadline, and what missing it costs. Times come from the course site, never from files."""

import math
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta
from msgspec.structs import replace

from grader.classroom.intake.submission import SiteTerms, Submission
from grader.classroom.names import Names
from grader.errors import UserError
from grader.model.adjustments import Adjustments
from grader.model.class_record import Problem
from grader.model.config import Settings
from grader.model.journal import Time
from grader.model.settings import read_settings

Percent = Annotated[float, Meta(ge=0, le=100)]

_LATE_UNTIMED_IN_INBOX = (
    "The course site marks this work late, but the download has no time, so nothing was deducted."
)
_LATE_UNTIMED = (
    f"{_LATE_UNTIMED_IN_INBOX} Copy the time from the site to `handed_in` in the policy, or set "
    "`marked_late_days`."
)
_OTHER_DUE = (
    "The policy's `due` is not the course site's, and each student's due time on the site holds. "
    "To move the deadline, move it there and fetch again."
)


class PolicyFile(Settings, frozen=True, kw_only=True):
    """The contents of a policy file."""

    format: Literal[1] = 1
    # A student's own due time from the course site takes its place.
    due: str | None = None
    timezone: str | None = None
    grace_minutes: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    penalty_percent_per_day: Percent = 0
    max_penalty_percent: Percent = 100
    extensions: dict[str, str] | None = None
    # The zone of the times in a download that names none, if it is not `timezone`.
    site_timezone: str | None = None
    # For a download without times: times copied from the site, and what its bare "late" counts as.
    handed_in: dict[str, str] | None = None
    marked_late_days: Annotated[int, Meta(ge=1)] | None = None
    # Which of a student's attempts counts. The best is found after any late penalty.
    attempt: Literal["last", "best"] = "last"


class Policy:
    """A policy file, or the lack of one, applied to one class."""

    def __init__(
        self,
        file: Path | None,
        names: Names,
        decided: Iterable[Time] = (),
        site: Collection[SiteTerms] = (),
    ) -> None:
        """Read the file. `decided` holds the times that were given on the marking page.

        `site` holds the terms that the course site has for each student.
        """
        self._file = file or Path()
        self._rules = rules = read_settings(file, PolicyFile) if file else PolicyFile()
        self._problems: list[Problem] = []
        zone = rules.timezone or max((terms.timezone for terms in site), default="")
        site_dues = {terms.due for terms in site if terms.due}
        self._require_deadline(has_due=bool(rules.due or site_dues), has_zone=bool(zone))
        self._zone = self._read_zone(zone or "UTC", "timezone")
        self._site_zone = self._read_zone(rules.site_timezone or zone or "UTC", "site_timezone")
        self._due = self._read_time(rules.due, "due") if rules.due else None
        if self._due and site_dues and _minute(self._due) not in map(_minute, site_dues):
            self._problems.append(Problem(self._file.name, _OTHER_DUE))
        self._extensions = self._read_times(rules.extensions or {}, "extensions", names)
        self._handed_in = self._read_times(rules.handed_in or {}, "handed_in", names)
        # By student, the `Member.files` for which a time was given on the marking page.
        self.timed_work: dict[str, str] = {}
        self.attempt_rule = rules.attempt
        for given in decided:
            student, moment = names.only(given.student), self._read_time(given.time, given.setting)
            if given.setting == "handed_in":
                self._handed_in[student], self.timed_work[student] = moment, given.basis
            else:
                self._extensions[student] = max(moment, self._extensions.get(student, moment))

    def adjustments(self, submission: Submission, *, takes_given_time: bool = True) -> Adjustments:
        """Return when this work was handed in and was due, and what that costs.

        A time that the instructor has given for a student is that of only one of their attempts.
        """
        student, rules, terms = submission.identity.student, self._rules, submission.terms
        adjustments = _as_recorded(submission)
        if not (usual_due := terms.due.astimezone(self._zone) if terms.due else self._due):
            return adjustments
        # An extension never shortens: one that the deadline has since passed has no effect.
        due = max(usual_due, self._extensions.get(student, usual_due))
        adjustments = replace(adjustments, due=due.isoformat())
        if not submission.is_handed_in:
            return adjustments
        given_time = self._handed_in.get(student) if takes_given_time else None
        if moment := given_time or submission.submitted_at:
            moment = moment if moment.tzinfo else moment.replace(tzinfo=self._site_zone)
            moment = moment.astimezone(self._zone)
            days = self._days_late(moment, due)
            submitted_at = moment.isoformat(timespec="seconds")
            adjustments = replace(adjustments, submitted_at=submitted_at, late=days is not None)
        else:
            # The site's "late" says nothing of an extension that only we know of.
            adjustments = replace(adjustments, late=submission.marked_late and due == usual_due)
            days = rules.marked_late_days if adjustments.late else None
        per_day = 0 if terms.late_penalty else rules.penalty_percent_per_day
        percent = min((days or 0) * per_day, rules.max_penalty_percent)
        doubts, fetching = list(adjustments.doubts), submission.fetching
        if adjustments.late and days is None and per_day and rules.max_penalty_percent:
            doubts.append("no time")
        if adjustments.late and fetching.is_time_inexact and not given_time:
            doubts.append("inexact time")
        if fetching.cut_off and self.cut_off(student, fetching.cut_off) > fetching.cut_off:
            doubts.append("cut off")
        if percent:
            adjustments = replace(adjustments, penalty_percent_per_day=per_day)
        return replace(adjustments, days_late=days, penalty_percent=percent, doubts=tuple(doubts))

    def cut_off(self, student: str, until: datetime) -> datetime:
        """The last minute whose pushes count: `until`, or the end of a later extension."""
        extension = self._extensions.get(student)
        if not extension or (self._due and extension <= self._due):
            return until
        return max(until, extension + timedelta(minutes=self._rules.grace_minutes))

    def problems(self, handed_in: Mapping[str, Adjustments]) -> list[Problem]:
        """Return what the instructor should hear, given the adjustments of all who have work."""
        untimed = {
            student: adjustments
            for student, adjustments in handed_in.items()
            if adjustments.due and not adjustments.submitted_at
        }
        # Where lateness costs marks, the score waits, and that is listed instead.
        problems = self._problems + [
            Problem(student, _LATE_UNTIMED, "time", in_inbox=_LATE_UNTIMED_IN_INBOX)
            for student, adjustments in untimed.items()
            if adjustments.late and not (adjustments.days_late or adjustments.doubts)
        ]
        on_time = {student for student, adjustments in untimed.items() if not adjustments.late}
        if count := len(on_time - self._extensions.keys()):
            message = (
                f"The download has no time for {count} of the submissions, so they "
                "count as on time. File and commit dates are never used: students can set them."
            )
            problems.append(Problem(self._file.name or "Deadlines", message, topic="no times"))
        return problems

    def _require_deadline(self, *, has_due: bool, has_zone: bool) -> None:
        """Refuse rules about lateness that could not be applied."""
        rules = self._rules
        if not has_due and (rules.penalty_percent_per_day or rules.extensions or rules.handed_in):
            raise UserError("`due` is missing", "Add it, as in: due: 2026-10-09 23:59", self._file)
        if has_due and not has_zone:
            remedy = "Add it, as in: timezone: America/New_York"
            raise UserError("`timezone` is missing", remedy, self._file)

    def _days_late(self, moment: datetime, due: datetime) -> int | None:
        # Work due at 23:59 is on time until that minute ends.
        moment, due = _minute(moment), _minute(due)
        grace = timedelta(minutes=self._rules.grace_minutes)
        if moment.astimezone(UTC) - due.astimezone(UTC) <= grace:
            return None
        # Within one zone this is the difference on the wall clock, so summer time adds no day.
        return max(1, math.ceil((moment - due) / timedelta(days=1)))

    def _read_zone(self, name: str, place: str) -> ZoneInfo:
        # A zone such as EST exists, but is an hour out all summer.
        if name == "UTC" or "/" in name:
            try:
                return ZoneInfo(name)
            except (KeyError, ValueError, OSError):
                pass
        city = "/" + name.rpartition("/")[2].replace(" ", "_").casefold()
        like = [zone for zone in available_timezones() if zone.casefold().endswith(city)]
        raise UserError(
            f"`{name}` is not the name of a place's time zone",
            f"Write UTC, or a name such as {min(like, default='America/New_York')}.",
            self._file,
            place,
        )

    def _read_time(self, text: str, place: str) -> datetime:
        iso = text.replace("/", "-")
        try:
            if len(iso) <= len("2026-10-09"):
                return datetime.combine(date.fromisoformat(iso), time(23, 59), self._zone)
            moment = datetime.fromisoformat(iso)
        except ValueError:
            raise UserError(
                f"`{text}` is not a date and time in the expected form",
                "Write the year first and use the 24-hour clock: 2026-10-09 17:00.",
                self._file,
                place,
            ) from None
        return moment.astimezone(self._zone) if moment.tzinfo else moment.replace(tzinfo=self._zone)

    def _read_times(self, texts: dict[str, str], setting: str, names: Names) -> dict[str, datetime]:
        times: dict[str, datetime] = {}
        for name, text in texts.items():
            place = f"{setting}.{name}"
            moment = self._read_time(text, place)
            students = names.find(name, self._file, place)
            if not students:
                message = f"`{name}`, under `{setting}`, is nobody in this class."
                self._problems.append(Problem(self._file.name, message))
            for student in students:
                if times.setdefault(student, moment) != moment:
                    raise UserError(f"{student} is listed twice", "Keep one.", self._file, place)
        return times


def _minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def _as_recorded(submission: Submission) -> Adjustments:
    """Return what the course site says of the work, before any deadline is applied."""
    moment = submission.submitted_at
    return Adjustments(
        name=submission.identity.name,
        submitted_at=moment.isoformat(timespec="seconds") if moment else "",
        late=submission.marked_late,
        notes=submission.notes,
        doubts=("earlier copy",) if submission.fetching.is_earlier_copy else (),
        site_attempt=submission.site_attempt,
        excused=submission.terms.is_excused,
        site_takes_penalty=submission.terms.late_penalty is not None,
    )
