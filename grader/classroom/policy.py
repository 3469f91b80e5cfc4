"""The deadline, and what missing it costs. Times come from the course site, never from files."""

import math
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta
from msgspec.structs import replace

from grader.classroom.intake.submission import Submission
from grader.classroom.names import Names
from grader.errors import UserError
from grader.model.adjustments import Adjustments
from grader.model.class_record import Problem
from grader.model.config import Settings
from grader.model.journal import Time
from grader.model.settings import read_settings

Percent = Annotated[float, Meta(ge=0, le=100)]


class PolicyFile(Settings, frozen=True, kw_only=True):
    format: Literal[1] = 1
    due: str
    timezone: str
    grace_minutes: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    penalty_percent_per_day: Percent = 0
    max_penalty_percent: Percent = 100
    extensions: dict[str, str] | None = None
    # The zone of the times in a download that names none, if it is not `timezone`.
    site_timezone: str | None = None
    # For a download without times: times copied from the site, and what its bare "late" counts as.
    handed_in: dict[str, str] | None = None
    marked_late_days: Annotated[int, Meta(ge=1)] | None = None


def without_policy(submission: Submission) -> Adjustments:
    moment = submission.submitted_at
    return Adjustments(
        name=submission.identity.name,
        submitted_at=moment.isoformat(timespec="seconds") if moment else "",
        late=submission.marked_late,
        notes=submission.notes,
        doubts=("earlier copy",) if submission.fetching.is_earlier_copy else (),
    )


class Policy:
    """A policy file, applied to one class. `problems` is complete once all have been adjusted."""

    def __init__(self, file: Path, names: Names, decided: Iterable[Time] = ()) -> None:
        """`decided` holds the times that were given on the marking page."""
        self._file = file
        self._rules = rules = read_settings(file, PolicyFile)
        self._strangers: list[Problem] = []
        self._untimed: list[str] = []
        self._late_untimed: list[str] = []
        self._zone = self._read_zone(rules.timezone, "timezone")
        self._site_zone = self._read_zone(rules.site_timezone or rules.timezone, "site_timezone")
        self._due = self._read_time(rules.due, "due")
        extensions = self._read_times(rules.extensions or {}, "extensions", names)
        # An extension never shortens: one that `due` has since passed has no effect.
        self._extensions = {who: time for who, time in extensions.items() if time > self._due}
        self._handed_in = self._read_times(rules.handed_in or {}, "handed_in", names)
        for each in decided:
            student, moment = names.only(each.student), self._read_time(each.time, each.setting)
            if each.setting == "handed_in":
                self._handed_in[student] = moment
            elif moment > self._extensions.get(student, self._due):
                self._extensions[student] = moment

    def adjustments(self, submission: Submission) -> Adjustments:
        student, rules = submission.identity.student, self._rules
        due = self._extensions.get(student, self._due)
        adjustments = replace(without_policy(submission), due=due.isoformat())
        if not (submission.read or submission.refusal):
            return adjustments
        if moment := self._handed_in.get(student, submission.submitted_at):
            moment = moment if moment.tzinfo else moment.replace(tzinfo=self._site_zone)
            moment = moment.astimezone(self._zone)
            days = self._days_late(moment, due)
            submitted_at = moment.isoformat(timespec="seconds")
            adjustments = replace(adjustments, submitted_at=submitted_at, late=days is not None)
        else:
            # The site's "late" says nothing of an extension that only this file knows.
            counts = submission.marked_late and student not in self._extensions
            days = rules.marked_late_days if counts else None
            if days is None:
                (self._late_untimed if submission.marked_late else self._untimed).append(student)
            adjustments = replace(adjustments, late=counts)
        percent = min((days or 0) * rules.penalty_percent_per_day, rules.max_penalty_percent)
        doubts, fetching = list(adjustments.doubts), submission.fetching
        if adjustments.late and fetching.is_time_inexact and student not in self._handed_in:
            doubts.append("inexact time")
        if fetching.cut_off and self.cut_off(student, fetching.cut_off) > fetching.cut_off:
            doubts.append("cut off")
        return replace(adjustments, days_late=days, penalty_percent=percent, doubts=tuple(doubts))

    def cut_off(self, student: str, until: datetime) -> datetime:
        """The last minute whose pushes count: `until`, or the end of a later extension."""
        if student not in self._extensions:
            return until
        return max(until, self._extensions[student] + timedelta(minutes=self._rules.grace_minutes))

    @property
    def problems(self) -> list[Problem]:
        problems = self._strangers + [
            Problem(
                student,
                "The course site marks this work late, but the download has no time, so nothing "
                "was deducted. Copy the time from the site to `handed_in` in the policy"
                + ("." if student in self._extensions else ", or set `marked_late_days`."),
                "time",
            )
            for student in self._late_untimed
        ]
        if self._untimed:
            message = (
                f"The download has no time for {len(self._untimed)} of the submissions, so they "
                "count as on time. File and commit dates are never used: students can set them."
            )
            problems.append(Problem(self._file.name, message))
        return problems

    def _days_late(self, moment: datetime, due: datetime) -> int | None:
        # Work due at 23:59 is on time until that minute ends.
        moment = moment.replace(second=0, microsecond=0)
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
                self._strangers.append(Problem(self._file.name, message))
            for student in students:
                if times.setdefault(student, moment) != moment:
                    raise UserError(f"{student} is listed twice", "Keep one.", self._file, place)
        return times
