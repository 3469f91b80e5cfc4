"""Moodle's grading worksheet, filled in. Moodle takes back only a sheet that it made itself."""

from collections.abc import Sequence
from pathlib import Path

from grader.classroom.intake import worksheet
from grader.classroom.intake.roster import read_roster
from grader.classroom.sheets import Cell, looks_like_formula, write_sheet
from grader.errors import UserError
from grader.integrations.export.report import Report
from grader.model.class_record import ClassRecord, Member

_REMEDY = "In this assignment's submissions, choose “Download grading worksheet”."


def write_moodle(
    record: ClassRecord, members: Sequence[Member], out: Path, downloaded: Path
) -> Report:
    """Moodle passes over a row whose grade is blank or unchanged."""
    roster = read_roster(downloaded)
    sheet = roster[0].row.sheet
    top = worksheet.maximum_column(sheet)
    if top is None or not worksheet.is_worksheet(sheet):
        raise UserError("not a Moodle grading worksheet with a maximum grade", _REMEDY, downloaded)
    maximum = sheet.rows[0].number(top)
    column = sheet.find("Grade") or top - 1
    report = Report()
    scale = report.scale(record, maximum)
    # Moodle reads a grade by the decimal mark of the language that it wrote the sheet in.
    comma = "," in sheet.rows[0][top]
    rows: dict[int, list[Cell]] = {entry.row.line: list(entry.row.cells) for entry in roster}
    zeros, capped = [], []
    for member, score, entry in report.placed(record, members, roster):
        student, grade = member.identity.student, round(score * scale, 2)
        if entry.row["Grade can be changed"].lower() == "no":
            report.left_out[student] = "the grade is locked in Moodle"
            continue
        if maximum and grade > maximum:
            grade = maximum
            capped.append(student)
        if not grade:
            zeros.append(student)
        rows[entry.row.line][column] = f"{grade:.2f}".replace(".", "," if comma else ".")
        report.exported += 1
    report.require_some(f"Each assignment has a worksheet of its own. {_REMEDY}")
    if zeros:
        report.remarks.append(f"Moodle skips a 0, so enter these by hand: {', '.join(zeros)}")
    if capped:
        report.remarks.append(f"Cut to the maximum, as Moodle takes no more: {', '.join(capped)}")
    # A comment such as "- well done" would go back with an apostrophe. Moodle keeps the text of
    # a column that is left out.
    kept = [
        place
        for place in range(len(sheet.header))
        if place <= top or not any(looks_like_formula(row[place]) for row in sheet.rows)
    ]
    report.remarks += [
        f"“{title}” is left out and stays as it is in Moodle: it has text like a formula."
        for place, title in enumerate(sheet.header)
        if place not in kept
    ]
    header = [sheet.header[place] for place in kept]
    write_sheet(out, header, ([row[place] for place in kept] for row in rows.values()), bom=True)
    return report
