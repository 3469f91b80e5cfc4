"""A file for Import in the Canvas gradebook."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.intake.match import squashed, words
from grader.classroom.intake.roster import points_possible, read_roster
from grader.classroom.sheets import Cell, Sheet, write_sheet
from grader.collecting.choose import listed
from grader.errors import UserError
from grader.integrations.export.report import Report
from grader.model.class_record import ClassRecord, Identity, Member

_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
# Canvas takes a column for one of its totals, and passes over it, if the heading holds these words.
_RESERVED = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")


def write_canvas(
    record: ClassRecord, members: Sequence[Member], out: Path, gradebook: Path | None, title: str
) -> Report:
    """Students without a score get no row, since importing a blank would erase their grade."""
    report = Report()
    maximum = record.max_score
    rows: list[list[Cell]] = []
    if gradebook:
        roster = read_roster(gradebook)
        sheet = roster[0].row.sheet
        if not (possible := points_possible(sheet)):
            remedy = "In Canvas, use Grades > Export, and give that file as it comes."
            raise UserError("not a Canvas gradebook: no `Points Possible` row", remedy, gradebook)
        column = _column(sheet, record, title)
        # The id in the heading finds the assignment, so the letter case of its title is free.
        title = _RESERVED.sub(lambda words: words[0].lower(), sheet.header[column])
        maximum = possible.number(column) or maximum
        scale = report.scale(record, maximum)
        for member, score, entry in report.placed(record, members, roster):
            if entry.row[column].upper() == "EX":
                report.left_out[member.identity.student] = "excused in Canvas"
            else:
                rows.append(_row(entry.identity, round(score * scale, 2)))
    else:
        title = title or record.title
        if reserved := _RESERVED.search(title):
            problem = f"Canvas passes over a column with “{reserved[0]}” in its title"
            raise UserError(
                problem, "Give Canvas's own export as --gradebook, for the column's id."
            )
        report.remarks.append(f"Canvas creates a new assignment unless one is titled “{title}”.")
        for member, score in report.scored(members):
            if "canvas" in member.identity.platform:
                rows.append(_row(member.identity, score))
            else:
                report.left_out[member.identity.student] = "their Canvas id is not known"
    report.exported = len(rows)
    report.require_some("To match by login or name, give Canvas's own export as --gradebook.")
    points: list[Cell] = ["    Points Possible", "", "", "", "", maximum]
    write_sheet(out, [*_IDENTITY, title], [points, *rows])
    return report


def _row(who: Identity, score: float) -> list[Cell]:
    return [who.name, *(who.platform.get(key, "") for key in ("canvas", *_IDENTITY[2:])), score]


def _column(sheet: Sheet, record: ClassRecord, title: str) -> int:
    """Canvas heads an assignment's column `Title (id)`."""
    titles = {
        column: found[1]
        for column, heading in enumerate(sheet.header)
        if (found := re.fullmatch(r"(.*) \(\d+\)", heading))
    }
    wanted = [squashed(name) for name in ([title] if title else [record.assignment, record.title])]
    fitting = [
        column
        for column, name in titles.items()
        if squashed(name) in wanted or squashed(sheet.header[column]) in wanted
    ]
    if len(fitting) == 1:
        return fitting[0]
    # A title that merely mentions the assignment may be its quiz: suggest it, but do not take it.
    likely = sorted(titles, key=lambda column: record.assignment not in words(titles[column]))
    raise UserError(
        f"{'several columns are' if fitting else 'no column is'} titled "
        f"`{title or record.assignment}`",
        f"Name one with --column: {listed(sheet.header[column] for column in fitting or likely)}.",
        sheet.path,
    )
