"""Name each student's repository, from a pattern such as `my-course/lda-{github}`."""

import re
from pathlib import Path

from grader.classroom.intake.fetched import Clone
from grader.classroom.intake.roster import Enrolment, read_roster
from grader.classroom.sheets import heading
from grader.errors import UserError

_COLUMN = re.compile(r"\{([^{}]+)\}")
_REPOSITORY = re.compile(r"\w[\w-]*/\w[\w.-]*", re.ASCII)
# Only by these columns may students share a repository. By any other, it is a slip.
_SHARED = {"group", "groupname", "team", "teamname", "repository"}


def repositories(roster: Path, pattern: str) -> list[Clone]:
    """A clone with no `repository` is final already, and says why."""
    columns = _COLUMN.findall(pattern)
    if not columns or not (
        _COLUMN.fullmatch(pattern) or _REPOSITORY.fullmatch(_COLUMN.sub("x", pattern))
    ):
        remedy = "Write OWNER/NAME with a column of the roster in braces: my-course/lda-{github}"
        raise UserError(f"`{pattern}` cannot name each student's repository", remedy)
    enrolled = read_roster(roster)
    sheet = enrolled[0].row.sheet
    if absent := [column for column in columns if sheet.find(column) is None]:
        remedy = f"Add it, or put one of these in the braces: {', '.join(sheet.header)}."
        raise UserError(f"there is no column `{absent[0]}`", remedy, roster)
    clones = [_clone(entry, pattern) for entry in enrolled]
    owners: dict[str, Enrolment] = {}
    for entry, clone in zip(enrolled, clones, strict=True):
        first = owners.setdefault(clone.folder, entry)
        if clone.folder and first is not entry and not _SHARED & set(map(heading, columns)):
            problem = f"`{clone.repository}` is also the repository of line {first.row.line}"
            raise entry.row.error(problem, "Correct one, or name repositories by {group}.")
    return clones


def _clone(entry: Enrolment, pattern: str) -> Clone:
    who = entry.identity.student, entry.identity.name
    cells = {column: _tidy(entry.row[column]) for column in _COLUMN.findall(pattern)}
    if blank := [column for column, cell in cells.items() if not cell]:
        return Clone(*who, status="unreachable", reason=f"the roster gives no `{blank[0]}`")
    name = _COLUMN.sub(lambda found: cells[found[1]], pattern)
    if not _REPOSITORY.fullmatch(name):
        return Clone(*who, status="unreachable", reason=f"`{name}` cannot be a repository's name")
    return Clone(*who, repository=name, folder=name.lower().replace("/", "--") + ".work")


def _tidy(cell: str) -> str:
    """People paste addresses and @names, and GitHub turns a team's spaces into hyphens."""
    bare = re.sub(r"^(https?://[^/]+/|(www\.)?github\.com/|git@[^:]+:|@)|(\.git)?/?$", "", cell)
    return "-".join(bare.split())
