"""`statgrade init`."""

from pathlib import Path

import click

from grader.cli.common import FOLDER, course_option


@click.command()
@click.argument("folder", type=FOLDER, metavar="DIR")
@course_option
def init(folder: Path, course_folder: Path | None) -> None:
    """Start a private course in DIR, as a copy of the bundled one.

    Inside another course, or with --course, it copies that course instead. The copy gets a new
    secret seed, from which hidden checks draw their random inputs.
    """
    from grader.authoring.scaffold import copy_course
    from grader.model.course import Course

    copy_course(Course.find(course_folder), folder)
    click.echo(f"Your course is in {folder}. Keep it private: reference/ holds the solutions.")
    click.echo(
        "The solutions that come with statgrade are public, and stay so until you change the "
        "exercises.\n`grade` lists work that copies them. Give students a handout from `release`, "
        "never statgrade itself."
    )
    click.echo(
        "Next, from inside it: `statgrade release NAME --out DIR` hands out an assignment, and\n"
        "`statgrade new NAME` starts one of your own."
    )
