"""Read the class list, and join it to what was handed in."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec

from grader.classroom.intake import worksheet
from grader.classroom.intake.attempts import of_attempts
from grader.classroom.intake.dates import read_time
from grader.classroom.intake.ids import safe_ids
from grader.classroom.intake.match import NUMBERING, labels, merged, pair, squashed
from grader.classroom.intake.submission import Submission
from grader.classroom.sheets import Sheet, SheetRow, code_page_warning, read_sheet
from grader.collecting.choose import listed
from grader.errors import UserError
from grader.model.class_record import STUDENT_NUMBER, Identity, Problem

# Each in order of preference. "Student" holds a name or an id, depending on who made the sheet.
_IDS = (
    *("Canvas user id", "ID", "Student ID", "Student number", "Student no", "ID number", "SID"),
    *("Student", "Username", "Login", "Login ID", "NetID", "User ID", "OrgDefinedId"),
    *("SIS User ID", "SIS Login ID", "GitHub", "GitHub username", "Identifier"),
)
_STUDENT_NUMBERS = (
    *("SIS User ID", "Student number", "Student no", "ID number", "OrgDefinedId", "Student ID"),
    "SID",
)
_CANVAS_DETAILS = (STUDENT_NUMBER, "SIS Login ID", "Section")
_EMAILS = ("Email", "Email address", "Mail")
_NAMES = ("Name", "Full name", "Student name")
_GIVEN = ("First name", "Given name", "First")
_FAMILY = ("Last name", "Surname", "Family name", "Last")
_GROUPS = ("Group", "Group name", "Team", "Team name")
_COLUMNS = (*_IDS, *_EMAILS, *_NAMES, *_GIVEN, *_FAMILY, *_GROUPS, "Section")
_STAFF = {"teacher", "instructor", "ta", "hta", "teachingassistant"}
_NO_GROUP = {"", "nogroup", "none", "na"}


@dataclass(frozen=True)
class Enrolment:
    identity: Identity
    row: SheetRow
    group: str
    # From Moodle's worksheet: when the work was handed in, and a status that says it was not.
    submitted_at: datetime | None = None
    unsubmitted: str = ""


def read_roster(path: Path) -> list[Enrolment]:
    """A site's gradebook, worksheet or class list, or any sheet with a column of ids or names."""
    sheet = read_sheet(path, _COLUMNS)
    identify: Callable[[SheetRow], Identity | None]
    if moodle := worksheet.Columns.of(sheet) if worksheet.is_worksheet(sheet) else None:
        identify = partial(_participant, moodle)
    elif any(sheet.find(name) is not None for name in (*_IDS, *_EMAILS, *_NAMES, *_FAMILY)):
        identify = _canvas_student if _is_canvas(sheet) else _student
    else:
        remedy = "Above the students, put headings such as: id, name, email, group."
        raise UserError(f"no column of ids or names among {listed(sheet.header)}", remedy, path)
    enrolled: dict[str, Enrolment] = {}
    for row in sheet.rows:
        if squashed(row["Role"]) in _STAFF or not (identity := identify(row)):
            continue
        group = row.first(*_GROUPS)
        group = "" if squashed(group) in _NO_GROUP else group
        entry = Enrolment(identity, row, group)
        if moodle:
            time = None if moodle.submitted is None else read_time(row[moodle.submitted])
            entry = replace(entry, submitted_at=time, unsubmitted=moodle.unsubmitted(row))
        first = enrolled.setdefault(identity.student.casefold(), entry)
        # A site lists a student once for each section; a repeated bare name may be two people.
        same = (first.identity.name, first.group) == (identity.name, group)
        if first is not entry and (not same or identity.student == identity.name):
            problem = f"`{identity.student}` is also on line {first.row.line}"
            raise row.error(problem, "Give each student one row, with an id of their own.")
    if not enrolled:
        raise UserError("no student is listed", "Put one on each row, below the headings.", path)
    return list(enrolled.values())


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _id(cell: str) -> str:
    """Brightspace puts # before an id, and pandas .0 after one in a column with gaps."""
    return re.sub(r"^#|(?<=\d)\.0$", "", _tidy(cell))


def _student(row: SheetRow) -> Identity | None:
    named = row["Student"] if re.search(r"[\s,]", row["Student"]) else ""
    parts = f"{row.first(*_GIVEN)} {row.first(*_FAMILY)}".strip()
    name = _tidy(row.first(*_NAMES) or parts or named)
    ids = [_id(row[column]) for column in _IDS if row[column] and row[column] != named]
    email = row.first(*_EMAILS)
    for value in ids:
        if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
            remedy = "Export the roster again, or format the column as text before saving it."
            raise row.error(f"a spreadsheet has rounded the id to `{value}`", remedy)
    student, *aliases = dict.fromkeys([*filter(None, ids)] or [email or name])
    if not student:
        raise row.error("this row has no id, name or email", "Fill one in, or delete the row.")
    who = Identity(student, name, email, tuple(aliases), _student_number(row))
    return who if squashed(student) else None


def _student_number(row: SheetRow) -> dict[str, str]:
    number = _id(row.first(*_STUDENT_NUMBERS))
    return {STUDENT_NUMBER: number} if number else {}


def _is_canvas(sheet: Sheet) -> bool:
    return sheet.find("Canvas user id") is not None or (
        sheet.find("ID") is not None
        and (sheet.find("SIS Login ID") is not None or points_possible(sheet) is not None)
    )


def points_possible(sheet: Sheet) -> SheetRow | None:
    """The row of a Canvas gradebook that holds each assignment's maximum."""
    return next(
        (row for row in sheet.rows[:3] if "pointspossible" in map(squashed, row.cells)), None
    )


def _canvas_student(row: SheetRow) -> Identity | None:
    number = _id(row.first("Canvas user id", "ID"))
    who = _student(row) if number else None
    if not who or who.name in ("Student, Test", "Test Student"):
        return None
    details = {column: row[column] for column in _CANVAS_DETAILS if row[column]}
    # Canvas's list of groups calls the registrar's number `user_id`.
    if row["Canvas user id"] and row["User ID"]:
        details.setdefault(STUDENT_NUMBER, row["User ID"])
    platform = who.platform | {"canvas": number} | details
    return msgspec.structs.replace(who, name=who.name or row["Student"], platform=platform)


def _participant(columns: worksheet.Columns, row: SheetRow) -> Identity | None:
    if not (number := worksheet.participant(row)):
        return None
    name = "" if columns.name is None else _tidy(row[columns.name])
    address = (cell for cell in row.cells[:5] if re.fullmatch(r"\S+@\S+", cell))
    email = row.first(*_EMAILS) or next(address, "")
    aliases = tuple(filter(None, (row["ID number"], row["Username"], worksheet.identifier(row))))
    platform = {"moodle": number} | _student_number(row)
    return Identity(f"participant-{number}", name, email, aliases, platform)


def enrol(
    submissions: list[Submission],
    roster: list[Enrolment],
    problems: list[Problem],
    group_work: bool,
    matches: Mapping[str, str],
) -> list[Submission]:
    """One submission for everyone on the roster, and for whoever else handed something in.

    Work under a group's name goes to its members. A member's own does so only if `group_work`.
    """
    roster = _with_translated_groups(roster, submissions)
    by_group, personal = _set_aside_group_work(submissions, roster)
    these, those = [work.identity for work in personal], [entry.identity for entry in roster]
    chosen = _chosen_pairs(these, those, matches)
    pairing = pair(these, those, chosen=chosen)
    own = {
        there: replace(
            personal[here], identity=merged(personal[here].identity, roster[there].identity)
        )
        for here, there in pairing.pairs.items()
    }
    roster = _named_like(own, roster)
    for here, there in chosen.items():
        own[there] = replace(own[there], identity=_as_row(these[here], roster[there].identity))
    _share(own, by_group, roster, problems, group_work)
    joined = [work for here, work in enumerate(personal) if here not in pairing.pairs]
    warning = code_page_warning(roster[0].row.sheet.path) if joined else ""
    for here, work in enumerate(personal):
        if here in pairing.doubts:
            fitting = listed(
                roster[there].identity.student for there in sorted(pairing.doubts[here])
            )
            doubt = f"Cannot be matched for certain to the roster's {fitting}."
            message, in_inbox = f"{doubt} Add the id to it.{warning}", f"{doubt} Choose its row."
            problems.append(Problem(work.identity.student, message, "roster", in_inbox=in_inbox))
        elif here not in pairing.pairs:
            message = "Not on the roster, or there under an id that other work already matches."
            problems.append(Problem(work.identity.student, message + warning, "roster"))
    in_doubt = set().union(*pairing.doubts.values())
    for there, entry in enumerate(roster):
        refusal = "Work that may be this student's could not be told from another's."
        work = own.get(there) or Submission(entry.identity, None, refusal * (there in in_doubt))
        if work.read and not work.submitted_at and "moodle" in entry.identity.platform:
            work = replace(work, submitted_at=entry.submitted_at)
        if work.read and entry.unsubmitted:
            message = (
                f"Moodle's worksheet says `{entry.unsubmitted}`, but the download holds work, "
                "which was graded. If it should not count, give a `total` score. "
                "If the worksheet is the older of the two, download it again."
            )
            problems.append(Problem(work.identity.student, message))
        joined.append(work)
    return joined


def owners(
    submissions: Sequence[Submission], roster: list[Enrolment], matches: Mapping[str, str]
) -> list[str]:
    """Return a name for the roster's group or row to which each piece of work belongs, or ""."""
    by_group, personal = _set_aside_group_work(list(submissions), roster)
    these, those = [work.identity for work in personal], [entry.identity for entry in roster]
    pairs = pair(these, those, chosen=_chosen_pairs(these, those, matches)).pairs
    found = {these[here].student: f"row {there}" for here, there in pairs.items()}
    for group, pieces in by_group.items():
        found |= {piece.identity.student: f"group {group}" for piece in pieces}
    return [found.get(work.identity.student, "") for work in submissions]


def _as_row(work: Identity, row: Identity) -> Identity:
    """Return the identity of work that a person has matched: the row's, wherever the two differ.

    The work's own id and name stay as aliases, by which earlier decisions and the site know it.
    """
    platform = dict(work.platform)
    number, row_number = platform.get("moodle"), row.platform.get("moodle")
    if number and row_number:
        _, _, plugin = platform["feedback"].rpartition(f"_{number}_")
        platform["feedback"] = f"{row.name or 'Participant'}_{row_number}_{plugin}"
    aliases = (*work.aliases, *safe_ids([work.student]), *filter(None, [work.name]))
    return merged(row, Identity(work.student, row.name or work.name, work.email, aliases, platform))


def _chosen_pairs(
    works: list[Identity], rows: list[Identity], matches: Mapping[str, str]
) -> dict[int, int]:
    """The instructor's matches, by position. They name both sides as the results do."""
    if not matches:
        return {}
    ids = safe_ids([work.student for work in works])
    places = {
        safe_ids([label])[0]: there
        for there, row in enumerate(rows)
        for label in filter(None, (row.name, row.email, *row.aliases))
    }
    places |= {id: there for there, id in enumerate(safe_ids([row.student for row in rows]))}
    # By row first, so that no row is given two pieces of work.
    by_row = {places[matches[id]]: here for here, id in enumerate(ids) if matches.get(id) in places}
    return {here: there for there, here in by_row.items()}


def _with_translated_groups(
    roster: list[Enrolment], submissions: list[Submission]
) -> list[Enrolment]:
    """Find a translated worksheet's column of groups: its cells name the download's folders."""
    if "moodle" not in roster[0].identity.platform or any(entry.group for entry in roster):
        return roster
    names = {squashed(work.identity.name) for work in submissions} - {""}
    for column in worksheet.Columns.of(roster[0].row.sheet).details:
        if any(squashed(entry.row[column]) in names for entry in roster):
            return [replace(entry, group=entry.row[column]) for entry in roster]
    return roster


def _named_like(own: dict[int, Submission], roster: list[Enrolment]) -> list[Enrolment]:
    """Take ids from the column that the download uses, so that handing in late changes no id."""
    columns = Counter(
        column
        for there, work in own.items()
        for column, cell in enumerate(roster[there].row.cells)
        if cell == work.identity.student
    )
    if not columns:
        return roster
    [(column, _)] = columns.most_common(1)
    return [
        replace(entry, identity=merged(Identity(entry.row[column]), entry.identity))
        if entry.row[column]
        else entry
        for entry in roster
    ]


def _set_aside_group_work(
    submissions: list[Submission], roster: list[Enrolment]
) -> tuple[dict[str, list[Submission]], list[Submission]]:
    """What was handed in under a group's name, by group; and the rest."""
    people = {
        squashed(label) for entry in roster if entry.group for label in labels(entry.identity)
    }
    groups = {_group_key(entry.group) for entry in roster if entry.group}
    by_group, personal = defaultdict(list), []
    for work in submissions:
        who = work.identity
        names = [who.name] if who.name else [who.student, *who.aliases]
        keys = (_group_key(name) for name in names if squashed(name) not in people)
        if group := next((key for key in keys if key in groups), ""):
            by_group[group].append(work)
        else:
            personal.append(work)
    return by_group, personal


def _group_key(name: str) -> str:
    """Return what a group is matched by. The roster's `3` is Classroom 50's `group-3`."""
    key = squashed(name)
    return f"group{key}" if key.isdigit() else key


def _count_pieces(submissions: list[Submission]) -> int:
    """Members who share a repository have handed in one piece between them."""
    return len({each.identity.platform.get("repository") or id(each) for each in submissions})


def _share(
    own: dict[int, Submission],
    by_group: dict[str, list[Submission]],
    roster: list[Enrolment],
    problems: list[Problem],
    group_work: bool,
) -> None:
    """Give a group's one piece of work to those members who have none of their own."""
    groups = defaultdict(list)
    for there, entry in enumerate(roster):
        # A roster's groups may be tutorials, where one student's work is no other's.
        if entry.group and (group_work or _group_key(entry.group) in by_group):
            groups[_group_key(entry.group)].append(there)
    senders = {there for there, work in own.items() if work.read or work.refusal}
    for key, members in groups.items():
        group = roster[members[0]].group
        handed_in = [member for member in members if member in senders]
        pieces = by_group.get(key) or [own[member] for member in handed_in]
        without = [member for member in members if member not in handed_in]
        if _count_pieces(pieces) + len(handed_in) * (key in by_group) > 1:
            message = "Several pieces of work came from this group: each member's own is graded."
            problems.append(Problem(group, message))
        if not pieces or not without or (len(pieces) > 1 and key not in by_group):
            continue
        piece = pieces[0]
        if len(pieces) > 1:
            piece = Submission(piece.identity, None, f"Group `{group}` handed in several times.")
        note = f"This is the work of group `{group}`."
        piece = of_attempts(
            [replace(attempt, notes=(*attempt.notes, note)) for attempt in piece.attempts]
        )
        # Where the feedback goes is the group's; the site's number for a student is not.
        personal = (*NUMBERING, *_CANVAS_DETAILS)
        shared = {k: v for k, v in piece.identity.platform.items() if k not in personal}
        shared["group"] = group
        for member in without if key in by_group else members:
            who = own[member].identity if member in own else roster[member].identity
            identity = msgspec.structs.replace(who, platform=who.platform | shared)
            own[member] = replace(piece, identity=identity)
