"""fetched.json: what `statgrade fetch` records at the top of a folder of clones."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

FILENAME = "fetched.json"


class Clone(Struct, frozen=True, omit_defaults=True):
    """One student's repository. Members of a group may share a `folder`."""

    student: str
    name: str = ""
    repository: str = ""
    # "missing": there is no repository, or nothing was pushed. "unreachable": nobody can tell.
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
