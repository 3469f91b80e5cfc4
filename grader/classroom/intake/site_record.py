"""site.json: what a course site's API says of a class, at the top of a fetched folder."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

FILENAME = "site.json"

_ZonedTime = Annotated[datetime, Meta(tz=True)]


class SiteAttempt(Struct, frozen=True, omit_defaults=True):
    """One attempt of one student, as the site recorded it."""

    # The site's own count, from 1.
    number: int
    submitted_at: _ZonedTime
    # The folder of its files, directly beside site.json. The members of a group may share one.
    folder: str = ""
    # Why its files could not be fetched. The student's score then waits.
    failure: str = ""
    # The share of the maximum that the site's own late policy takes from this attempt.
    penalty_percent: float = 0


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
    # Whether the site takes a late penalty of its own, so that statgrade must take none.
    takes_penalty: bool = False
    students: list[SiteStudent]
