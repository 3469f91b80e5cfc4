"""The term's gradebook: a row for each student, and a column for each assignment."""

from collections.abc import Sequence
from pathlib import Path

from grader.classroom.intake.match import merged, pair
from grader.classroom.names import Names
from grader.classroom.sheets import Cell, write_sheet
from grader.classroom.term_rules import StudentRules, TermRules, read_term_rules
from grader.classroom.term_total import Term, TermTotal
from grader.errors import UserError
from grader.integrations.export.report import Report
from grader.model.class_record import ClassRecord, Identity, Member


def write_gradebook(
    classes: Sequence[ClassRecord], out: Path, rules_file: Path | None = None
) -> Report:
    """Write each student's scores, their total, and the steps from the one to the other.

    A cell without a final score holds the reason, and then the row has no percentage.
    """
    names = [record.assignment for record in classes]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise UserError(f"`{min(repeated)}` is given twice", "Give one folder for each assignment.")
    report = Report()
    students, enrolments = _join(classes, report)
    rules = read_term_rules(rules_file, names) if rules_file else TermRules()
    own_rules = _rules_by_student(rules, students, rules_file) if rules_file else {}
    has_late_days = bool(rules.late_days) or any(own.extra_late_days for own in own_rules.values())
    if has_late_days:
        _require_penalties_by_day(classes)
    term = Term(classes, rules)
    totals = [
        term.total(members, own_rules.get(who.student, StudentRules()))
        for who, members in zip(students, enrolments, strict=True)
    ]

    percent = "percent"
    if ungraded := [name for name in rules.assignments if name not in names]:
        percent = "percent_so_far"
        report.remarks.append(f"These are totals so far: no folder is {' or '.join(ungraded)}.")
    columns: list[tuple[str, Sequence[Cell]]] = [
        ("student", [who.student for who in students]),
        ("name", [who.name for who in students]),
        ("email", [who.email for who in students]),
        *(
            (f"{name} ({record.max_score:g})", [total.scores[name] for total in totals])
            for name, record in zip(names, classes, strict=True)
        ),
        *(_category_columns(rules, totals) or _sum_columns(totals)),
        (percent, [total.percent for total in totals]),
        *([("late_days_used", [t.late_days_used for t in totals])] if has_late_days else []),
        ("student_number", [who.student_number for who in students]),
        ("working", [" ".join(total.working) for total in totals]),
    ]
    header, cells = zip(*columns, strict=True)
    write_sheet(out, header, zip(*cells, strict=True))
    report.exported = len(students)
    if without := [w.student for w, t in zip(students, totals, strict=True) if t.percent is None]:
        report.remarks.append(f"No percent yet, and `working` says why: {', '.join(without)}")
    return report


def _category_columns(rules: TermRules, totals: list[TermTotal]) -> list[tuple[str, list[Cell]]]:
    columns = []
    for name, category in rules.categories.items():
        percents = (total.category_percents.get(name) for total in totals)
        cells: list[Cell] = [percent and round(percent, 2) for percent in percents]
        columns.append((f"{name} % (weight {category.weight:g})", cells))
    return columns


def _sum_columns(totals: list[TermTotal]) -> list[tuple[str, list[Cell]]]:
    earned: list[Cell] = []
    possible: list[Cell] = []
    for total in totals:
        out_of = sum(score.out_of for score in total.counted)
        earned.append(round(sum(score.points for score in total.counted), 2) if out_of else None)
        possible.append(round(out_of, 2) or None)
    return [("total", earned), ("out_of", possible)]


def _rules_by_student(
    rules: TermRules, students: list[Identity], file: Path
) -> dict[str, StudentRules]:
    """Return the rules for single students, by their ids in the gradebook."""
    names, by_student = Names(students), {}
    for name, own in rules.students.items():
        place = f"students.{name}"
        if not (found := names.find(name, file, place)):
            remedy = "Write their id, login, email or full name."
            raise UserError(f"`{name}` is nobody in these classes", remedy, file, place)
        for student in found:
            if student in by_student:
                raise UserError(f"{student} is listed twice", "Keep one.", file, place)
            by_student[student] = own
    return by_student


def _require_penalties_by_day(classes: Sequence[ClassRecord]) -> None:
    """Refuse a class whose record does not say what one late day gives back."""
    for record in classes:
        for member in record.members.values():
            if member.adjustments.deducted and not member.adjustments.penalty_percent_per_day:
                raise UserError(
                    f"`{record.assignment}` was graded by a release that had no late days",
                    f"Run `statgrade grade {record.assignment} --out` with its folder.",
                )


def _join(
    classes: Sequence[ClassRecord], report: Report
) -> tuple[list[Identity], list[dict[str, Member]]]:
    """Return every student once, and for each their records in the classes, by assignment."""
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
