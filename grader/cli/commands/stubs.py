"""`statgrade stubs`."""

from pathlib import Path

import click

from grader.cli.common import course_option


@click.command()
@click.argument("assignment", required=False)
@course_option
def stubs(assignment: str | None, course_folder: Path | None) -> None:
    """Regenerate stubs from the reference; by default, every one."""
    from grader.authoring.stubs import write_stub
    from grader.model.course import Course

    course = Course.find(course_folder)
    for name in [assignment] if assignment else course.names:
        write_stub(course, course.assignment(name))
        click.echo(f"Wrote {course.assignment(name).stub}")
