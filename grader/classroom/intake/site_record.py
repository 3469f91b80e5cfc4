"""site.json: what a course site's API says of a class, at the top of a fetched folder."""

import math
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

FILENAME = "site.json"

_ZonedTime = Annotated[datetime, Meta(tz=True)]


class SitePenalty(Struct, frozen=True):
    """What the site's own late policy takes, in percent for each interval or part of one."""

    percent_per_interval: float
    interval_seconds: Annotated[int, Meta(gt=0)]

    def percent(self, seconds_late: float) -> float:
        """Return the share of the points that is taken, leaving aside any lowest grade."""
        return min(100, math.ceil(seconds_late / self.interval_seconds) * self.percent_per_interval)


class SiteAttempt(Struct, frozen=True, omit_defaults=True):
    """One attempt of one student, as the site recorded it."""

    # The site's own count, from 1.
    number: int
    submitted_at: _ZonedTime
    # The folder of its files, directly beside site.json. The members of a group may share one.
    folder: str = ""
    # Why its files could not be fetched. The student's score then waits.
    failure: str = ""


class SiteStudent(Struct, frozen=True, omit_defaults=True):
    """One student on the site's roster, whether or not they handed anything in."""

    student: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()
    # As in `Identity.platform`: what the site needs to take a grade back.
    platform: dict[str, str] = {}
    # The team with whom the student handed in, if the assignment is group work.
    group: str = ""
    # With any extension or section's date that the site has for this student.
    due: _ZonedTime | None = None
    excused: bool = False
    attempts: tuple[SiteAttempt, ...] = ()


class SiteRecord(Struct, frozen=True, kw_only=True):
    """The contents of site.json."""

    format: Literal[1]
    site: str
    # Which assignment of which course was fetched. It is copied to class.json.
    source: dict[str, str] = {}
    # The course's time zone, in which times are shown unless a policy names another.
    timezone: str = "UTC"
    # If the site takes a late penalty of its own, statgrade must take none.
    late_penalty: SitePenalty | None = None
    students: list[SiteStudent]
