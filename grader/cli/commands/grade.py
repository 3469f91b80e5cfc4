"""The `statgrade grade` command: it reads the options, and leaves the work to `grade_class`."""

import sys
from pathlib import Path

import click

from grader.cli.common import EXISTING, EXISTING_FILE, FOLDER, course_option
from grader.reports.progress_line import showing_progress


@click.command()
@click.argument("assignment")
@click.argument("path", type=EXISTING, required=False)
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="Where the results go.")
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many submissions to grade at once. [default: up to one per processor]",
)
@click.option("--roster", type=EXISTING_FILE, help="The class list. Remembered for DIR.")
@click.option("--policy", type=EXISTING_FILE, help="Deadline and penalties. Remembered for DIR.")
@click.option(
    "--group-work",
    is_flag=True,
    help="One member's work counts for their group on the roster. Remembered for DIR.",
)
@click.option(
    "--forget",
    type=click.Choice(["roster", "policy", "group-work"]),
    multiple=True,
    help="Stop using the one that DIR remembers.",
)
@click.option(
    "--regrade",
    is_flag=False,
    flag_value="everyone",
    multiple=True,
    metavar="[STUDENT]",
    help="Run everyone's code again, or this student's, though nothing changed. Repeatable.",
)
@click.option(
    "--drop-absent", is_flag=True, help="Set aside the earlier work of those who are not in PATH."
)
@click.option(
    "--unconfined", is_flag=True, help="Run student code without the sandbox, with all your rights."
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@course_option
def grade(
    assignment: str,
    path: Path | None,
    out: Path,
    jobs: int | None,
    roster: Path | None,
    policy: Path | None,
    group_work: bool,
    forget: tuple[str, ...],
    regrade: tuple[str, ...],
    drop_absent: bool,
    unconfined: bool,
    scheduler: str | None,
    course_folder: Path | None,
) -> None:
    """Grade one file, or a folder or zip of submissions.

    Run it again after any change or interruption: it redoes only what is affected. DIR
    remembers its course, and the work of students who are not in a later download. Without
    PATH, it grades the work that DIR has kept.
    """
    from grader.classroom.batch.jobs import Setup
    from grader.classroom.batch.remembered import course_of
    from grader.classroom.batch.run import grade_class
    from grader.cli.summary import announce_grades, summarise

    course = course_of(out, course_folder)
    setup = Setup(course.root, assignment, "off" if unconfined else "required")
    with showing_progress(f"Grading {assignment}") as line:
        outcome = grade_class(
            setup,
            path,
            out,
            jobs=jobs,
            roster=roster,
            policy=policy,
            group_work=group_work,
            forget=forget,
            regrade=regrade,
            drop_absent=drop_absent,
            scheduler=scheduler,
            on_grades=lambda: announce_grades(out, line),
        )
    click.echo(summarise(outcome, out))
    sys.exit(1 if outcome.faulty else 0)
