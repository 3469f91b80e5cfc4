"""`statgrade new`."""

from pathlib import Path

import click

from grader.cli.common import course_option


@click.command()
@click.argument("name")
@course_option
def new(name: str, course_folder: Path | None) -> None:
    """Add a small working assignment to the course, for you to edit."""
    from grader.authoring.scaffold import new_assignment
    from grader.model.course import Course

    course = Course.find(course_folder)
    for file in new_assignment(course, name):
        click.echo(f"Wrote {file.relative_to(course.root)}")
    click.echo(f"After editing: statgrade stubs {name} && statgrade verify {name}")
