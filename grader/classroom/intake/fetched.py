"""fetched.json: what `statgrade fetch` records at the top of a folder of clones."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.model.class_record import ClassRecord, Member

FILENAME = "fetched.json"

# The sources of a time. Only the first is exact: by the others, the work may be older.
PUSHED, LATER_PUSH, FIRST_SEEN = "push record", "later push", "first seen"

# A clone's `reason` is stored among the class's problems, where these words are looked for again.
# Stored classes hold them, so they must not change.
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


class Fetched(Struct, frozen=True):
    format: Literal[1]
    students: list[Clone]


def time_remark(source: str, time: datetime, obstacle: str) -> str:
    """What the instructor is told of a time that is not exact; nothing of one that is."""
    if source not in _INEXACT:
        return ""
    cause = f" ({obstacle})" if obstacle else ""
    return f"{_INEXACT[source]}{cause}. It was there by {time.astimezone(UTC):{_TIME_FORMAT}}."


def doubt(record: ClassRecord, member: Member) -> str:
    """Why the way in which this work was fetched keeps its score from being final, if it does."""
    if EARLIER_COPY in _remarks(record, member):
        return "the last fetch failed, so there may be newer work. Fetch and grade again"
    if is_lateness_unproven(record, member):
        return (
            "the work may be older than the time by which it is late. Fetch and grade again, "
            "or give the time under `handed_in` in the policy"
        )
    return ""


def is_lateness_unproven(record: ClassRecord, member: Member) -> bool:
    """Whether the student is late only by a time at which the work was already there."""
    remarks = _remarks(record, member)
    if not (member.adjustments.late and any(words in remarks for words in _INEXACT.values())):
        return False
    # Any other time is the instructor's own, from `handed_in` in the policy.
    counted = datetime.fromisoformat(member.adjustments.submitted_at).astimezone(UTC)
    inexact = re.findall(r"It was there by ([\d :-]+UTC)", remarks)
    return not inexact or f"{counted:{_TIME_FORMAT}}" in inexact


def _remarks(record: ClassRecord, member: Member) -> str:
    names = {member.identity.student, *member.identity.aliases}
    return " ".join(problem.message for problem in record.problems if problem.subject in names)
