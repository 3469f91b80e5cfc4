"""`statgrade init`."""

from pathlib import Path

import click

from grader.cli.common import FOLDER, course_option


@click.command()
@click.argument("folder", type=FOLDER, metavar="DIR")
@course_option
def init(folder: Path, course_folder: Path | None) -> None:
    """Make a private copy of the course, with a new seed."""
    from grader.authoring.scaffold import copy_course
    from grader.model.course import Course

    copy_course(Course.find(course_folder), folder)
    click.echo(f"Your course is in {folder}. Keep it private: reference/ holds the solutions.")
    click.echo(
        "The solutions that come with statgrade are public, and stay so until you change the "
        "exercises.\n`grade` lists work that copies them. Give students a handout from `release`, "
        "never statgrade itself."
    )
    click.echo("Next, from inside it: statgrade verify")
