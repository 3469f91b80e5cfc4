"""statgrade export"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from grader.cli.common import EXISTING_FILE, FOLDER
from grader.errors import UserError
from grader.progress import counted
from grader.reports.progress_line import showing_progress
from grader.reports.text import printable

if TYPE_CHECKING:
    from grader.integrations.export.report import Report
    from grader.model.class_record import ClassRecord, Member

F = TypeVar("F", bound=Callable[..., None])

_graded = click.argument("folder", metavar="DIR", type=FOLDER)
_students = click.option(
    "--student", "students", multiple=True, metavar="ID", help="Only this student. Repeatable."
)


def _out(*suffixes: str) -> Callable[[F], F]:
    kinds = " or ".join(suffixes)

    def check(_: click.Context, __: click.Parameter, out: Path) -> Path:
        if out.suffix.lower() not in suffixes:
            raise click.BadParameter(f"give a file name that ends in {kinds}")
        if out.name in ("decisions.csv", "grades.csv") and out.with_name("class.json").exists():
            raise click.BadParameter(f"that would overwrite the class's {out.name}")
        return out

    path = click.Path(dir_okay=False, path_type=Path)
    text = f"The {kinds} file to write."
    return click.option("--out", required=True, type=path, callback=check, help=text)


@click.group()
def export() -> None:
    """Write grades and feedback for the course site.

    DIR is a folder that `statgrade grade` wrote. Work without a final score is listed and left
    out, and never exported as zero.
    """


@export.command()
@_graded
@_out(".csv")
@click.option("--gradebook", type=EXISTING_FILE, help="Canvas's own export, for ids and points.")
@click.option("--column", default="", metavar="TITLE", help="The assignment's title in Canvas.")
@_students
def canvas(
    folder: Path, out: Path, gradebook: Path | None, column: str, students: tuple[str, ...]
) -> None:
    """A file to import into the Canvas gradebook."""
    from grader.integrations.export.canvas import write_canvas

    _spare(gradebook, out)
    with showing_progress("Exporting"):
        report = write_canvas(*_read(folder, students), out, gradebook, column)
    _tell(report, out)


@export.command()
@_graded
@_out(".csv")
@click.option("--worksheet", type=EXISTING_FILE, help="[default: the --roster it was graded with]")
@_students
def moodle(folder: Path, out: Path, worksheet: Path | None, students: tuple[str, ...]) -> None:
    """Moodle's grading worksheet, filled in."""
    from grader.integrations.export.moodle import write_moodle

    with showing_progress("Exporting"):
        record, members = _read(folder, students)
    if not (given := worksheet or record.roster):
        raise click.UsageError("Give the assignment's grading worksheet with --worksheet.")
    _spare(Path(given), out)
    _tell(write_moodle(record, members, out, Path(given)), out)


@export.command()
@_graded
@_out(".zip")
@_students
def feedback(folder: Path, out: Path, students: tuple[str, ...]) -> None:
    """Each student's page, zipped under the download's own names."""
    from grader.classroom.store import Store
    from grader.integrations.export.feedback import write_feedback

    with showing_progress("Exporting"):
        report = write_feedback(Store(folder), *_read(folder, students), out)
    _tell(report, out)


@export.command()
@click.argument("folders", metavar="DIR...", type=FOLDER, nargs=-1, required=True)
@_out(".csv", ".xlsx")
@click.option("--rules", type=EXISTING_FILE, help="The term's weights, drops and late days.")
def gradebook(folders: tuple[Path, ...], out: Path, rules: Path | None) -> None:
    """One row per student, across one or more assignments."""
    from grader.classroom.graded_class import current_class
    from grader.classroom.store import Store
    from grader.integrations.export.gradebook import write_gradebook

    with showing_progress("Exporting"):
        classes = [current_class(Store(folder)) for folder in counted("assignment", folders)]
        report = write_gradebook(classes, out, rules)
    _tell(report, out)


def _read(folder: Path, students: tuple[str, ...]) -> "tuple[ClassRecord, list[Member]]":
    from grader.classroom.graded_class import current_class
    from grader.classroom.store import Store
    from grader.integrations.export.report import only

    record = current_class(Store(folder))
    return record, only(record, students)


def _spare(source: Path | None, out: Path) -> None:
    if source and source.resolve() == out.resolve():
        raise UserError("this is the site's own sheet", "Give --out another name.", out)


def _tell(report: "Report", out: Path) -> None:
    by_reason = defaultdict(list)
    for student, reason in report.left_out.items():
        by_reason[reason].append(student)
    lines = [f"Wrote {out}: {report.exported} student{'s' * (report.exported != 1)}."]
    lines += [f"Left out, as {reason}: {', '.join(names)}" for reason, names in by_reason.items()]
    click.echo(printable("\n".join(lines + report.remarks)))
