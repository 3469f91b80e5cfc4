"""The term's gradebook: a row for each student, and a column for each assignment."""

from collections.abc import Sequence
from pathlib import Path

from grader.classroom.intake.match import merged, pair
from grader.classroom.sheets import Cell, write_sheet
from grader.errors import UserError
from grader.integrations.export.report import Report
from grader.model.class_record import ClassRecord, Identity, Member, is_final


def write_gradebook(classes: Sequence[ClassRecord], out: Path) -> Report:
    """A cell without a final score holds the reason, and then the row has no percentage."""
    names = [record.assignment for record in classes]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise UserError(f"`{min(repeated)}` is given twice", "Give one folder for each assignment.")
    report = Report()
    students, enrolments = _join(classes, report)
    rows = []
    for who, enrolment in zip(students, enrolments, strict=True):
        cells: list[Cell] = []
        total = possible = 0.0
        for record in classes:
            member = enrolment.get(record.assignment)
            score = member.score if member and is_final(member) else None
            cells.append(score if score is not None else _reason(member))
            if score is not None:
                total, possible = total + score, possible + record.max_score
        complete = not any(isinstance(cell, str) for cell in cells)
        percent = round(100 * total / possible, 2) if complete and possible else None
        sums: list[Cell] = [round(total, 2), round(possible, 2)] if possible else [None, None]
        rows.append([who.student, who.name, who.email, *cells, *sums, percent])
    titles = [f"{record.assignment} ({record.max_score:g})" for record in classes]
    write_sheet(out, ["student", "name", "email", *titles, "total", "out_of", "percent"], rows)
    report.exported = len(rows)
    return report


def _reason(member: Member | None) -> str:
    if member is None:
        return "not listed"
    return "held" if member.adjustments.open_doubts else member.status


def _join(
    classes: Sequence[ClassRecord], report: Report
) -> tuple[list[Identity], list[dict[str, Member]]]:
    students: list[Identity] = []
    records: list[dict[str, Member]] = []
    for record in classes:
        members = list(record.members.values())
        # Moodle numbers its participants anew for each assignment.
        pairing = pair([member.identity for member in members], students, ("canvas", "brightspace"))
        for here, member in enumerate(members):
            there = pairing.pairs.get(here, len(students))
            if there == len(students):
                students.append(member.identity)
                records.append({})
            students[there] = merged(students[there], member.identity)
            records[there][record.assignment] = member
            if here in pairing.doubts:
                report.remarks.append(
                    f"{member.identity.student} of {record.assignment} has a row of their own, as "
                    "several students fit. Grade with a --roster that has ids or addresses."
                )
    return students, records
