"""The instructor's files, all made from the stored results."""

from grader.classroom.decisions import COLUMNS
from grader.classroom.sheets import Cell, write_sheet
from grader.classroom.store import Store, replacing, write_whole
from grader.model.class_record import ClassRecord, Member, why_not_final
from grader.reports.dashboard import Overview, render_dashboard


def write_reports(store: Store, record: ClassRecord, overview: Overview) -> None:
    write_dashboard(store, record, overview)
    if store.similarity.exists():
        _date_similarity(store, is_stale=record.compared != record.submissions)
    columns = {
        name: (record.label_of(name), exercise.max_score)
        for name, exercise in overview.exercises.items()
    }
    write_grades(store, record.members, record.max_score, columns)
    if not (store.decisions.exists() or store.decisions.with_suffix(".xlsx").exists()):
        _start_decisions(store, record, overview)


def write_dashboard(store: Store, record: ClassRecord, overview: Overview) -> None:
    compared = record.compared if store.similarity.exists() else ""
    page = render_dashboard(record, overview, store.result, store.root, compared)
    write_whole(store.dashboard, page.encode())


def _date_similarity(store: Store, *, is_stale: bool) -> None:
    """Show or hide the page's own notice that the submissions have changed."""
    hidden, shown = b'id="stale" hidden>', b'id="stale">'
    page = store.similarity.read_bytes()
    dated = page.replace(hidden, shown) if is_stale else page.replace(shown, hidden)
    if dated != page:
        write_whole(store.similarity, dated)


def write_grades(
    store: Store,
    members: dict[str, Member],
    max_score: float,
    columns: dict[str, tuple[str, float]],
) -> None:
    """Write grades.csv. `columns` holds each exercise's label and points, by its name."""
    header = ["student", "name", "score", "max_score", "status", "days_late", "penalty"]
    header += [f"{label} (of {worth:g})" for label, worth in columns.values()]
    header.append("not_final")
    rows: list[list[Cell]] = [
        [
            student,
            member.identity.name,
            member.score,
            max_score,
            member.status,
            member.adjustments.days_late or ("unknown" if member.adjustments.late else None),
            member.adjustments.deducted or None,
            *map(member.scores.get, columns),
            why_not_final(member),
        ]
        for student, member in members.items()
    ]
    with replacing(store.grades) as draft:
        write_sheet(draft, header, rows)


def _start_decisions(store: Store, record: ClassRecord, overview: Overview) -> None:
    # The answers are not copied here, where they would outlive a new submission.
    rows: list[list[Cell]] = [
        [
            student,
            record.label_of(name),
            None,
            "",
            "",
            record.members[student].identity.name,
            exercise.max_score,
        ]
        for name, exercise in overview.exercises.items()
        for student in exercise.answers
        if record.members[student].scores[name] is None
    ]
    with replacing(store.decisions) as draft:
        write_sheet(draft, COLUMNS, rows, bom=True)
