"""`statgrade grade`."""

import sys
from pathlib import Path

import click

from grader.cli.common import EXISTING, EXISTING_FILE, FOLDER, course_option


@click.command()
@click.argument("assignment")
@click.argument("path", type=EXISTING)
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
    "--forget",
    type=click.Choice(["roster", "policy"]),
    multiple=True,
    help="Stop using the one that DIR remembers.",
)
@click.option("--unconfined", is_flag=True, help="Run student code with all of your own rights.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@course_option
def grade(
    assignment: str,
    path: Path,
    out: Path,
    jobs: int | None,
    roster: Path | None,
    policy: Path | None,
    forget: tuple[str, ...],
    unconfined: bool,
    scheduler: str | None,
    course_folder: Path | None,
) -> None:
    """Grade one file, or a folder or zip of submissions.

    Run it again after any change or interruption: it redoes only what is affected.
    """
    from grader.classroom.batch.jobs import Setup
    from grader.classroom.batch.run import grade_class
    from grader.cli.summary import progress_bar, summarise
    from grader.model.course import Course

    setup = Setup(Course.find(course_folder).root, assignment, "off" if unconfined else "required")
    with progress_bar() as progress:
        outcome = grade_class(
            setup,
            path,
            out,
            jobs=jobs,
            roster=roster,
            policy=policy,
            forget=forget,
            scheduler=scheduler,
            progress=progress,
        )
    click.echo(summarise(outcome, out))
    sys.exit(1 if outcome.faulty else 0)
