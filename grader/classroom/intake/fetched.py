"""fetched.json: what `statgrade fetch` records at the top of a folder of clones."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.classroom.intake.submission import Fetching

FILENAME = "fetched.json"

# The sources of a time. Only the first is exact: by the others, the work may be older.
PUSHED, LATER_PUSH, FIRST_SEEN = "push record", "later push", "first seen"

# How a `reason` begins after a failed fetch. Stored records hold these words: do not change them.
EARLIER_COPY = "The copy fetched earlier is graded"
_INEXACT = {
    FIRST_SEEN: "GitHub gave no record of this push, so its time is when statgrade first saw it",
    LATER_PUSH: "An earlier push may hold the same work",
}
_TIME_FORMAT = "%Y-%m-%d %H:%M:%S UTC"


class Clone(Struct, frozen=True, omit_defaults=True):
    """One student's repository. Members of a group may share a `folder`."""

    student: str
    name: str = ""
    repository: str = ""
    # "missing": there is no repository, or no work in it. "unreachable": nobody can tell.
    status: Literal["fetched", "missing", "unreachable"] = "fetched"
    # The clone's name, directly beside fetched.json.
    folder: str = ""
    commit: str = ""
    # When GitHub recorded the push, and which of its records says so. Never the commit's date.
    submitted_at: Annotated[datetime, Meta(tz=True)] | None = None
    time_source: str = ""
    # Why there is no clone, or no time.
    reason: str = ""
    # The cut-off, if there are later pushes that it left out.
    cut_off: Annotated[datetime, Meta(tz=True)] | None = None

    @property
    def fetching(self) -> Fetching:
        is_earlier_copy = self.reason.startswith(EARLIER_COPY)
        return Fetching(is_earlier_copy, self.time_source in _INEXACT, self.cut_off)


class Fetched(Struct, frozen=True):
    format: Literal[1]
    students: list[Clone]


def time_remark(source: str, time: datetime, obstacle: str) -> str:
    """What the instructor is told of a time that is not exact; nothing of one that is."""
    if source not in _INEXACT:
        return ""
    cause = f" ({obstacle})" if obstacle else ""
    return f"{_INEXACT[source]}{cause}. It was there by {time.astimezone(UTC):{_TIME_FORMAT}}."
