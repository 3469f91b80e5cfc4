"""`statgrade stubs`."""

from pathlib import Path

import click

from grader.cli.common import course_option


@click.command()
@click.argument("assignment", required=False)
@course_option
def stubs(assignment: str | None, course_folder: Path | None) -> None:
    """Regenerate stubs from the reference; by default, every one."""
    from grader.authoring.stubs import write_stubs
    from grader.model.course import Course

    course = Course.find(course_folder)
    for name in [assignment] if assignment else course.names:
        chosen = course.assignment(name)
        for file in write_stubs(course, chosen):
            click.echo(f"Wrote {file}")
        if chosen.config.is_imported:
            click.echo(f"Kept {chosen.stub}: an imported assignment's stub is yours to edit.")
