"""`statgrade release`."""

from pathlib import Path

import click

from grader.cli.common import course_option
from grader.reports.progress_line import showing_progress


@click.command()
@click.argument("assignment")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    metavar="DIR",
    help="A folder, or a file whose name ends in .zip.",
)
@click.option("--notebook", is_flag=True, help="Students work in a notebook, not in a .py file.")
@click.option(
    "--force",
    is_flag=True,
    help="Write over an earlier handout, even if the file to fill in has changed there.",
)
@course_option
def release(
    assignment: str, out: Path, notebook: bool, force: bool, course_folder: Path | None
) -> None:
    """Write the handout that students get."""
    from grader.authoring.handout import make_handout, record_release, write_handout
    from grader.model.course import Course

    course = Course.find(course_folder)
    chosen = course.assignment(assignment)
    with showing_progress(f"Releasing {assignment}"):
        handout = make_handout(course, chosen, as_notebook=notebook, for_release=True)
    write_handout(handout.files, chosen, out, force)
    record_release(course, chosen, handout)
    click.echo(f"Wrote the handout of {assignment} to {out}")
    pins = ", ".join(f"{name} {version}" for name, version in handout.versions.items())
    click.echo(f"It asks students for {pins}.")
    if handout.left_behind:
        click.echo(
            f"Left out: {', '.join(handout.left_behind)}. To hand a file out, move it to given/."
        )
