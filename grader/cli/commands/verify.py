"""`statgrade verify`."""

import sys
import textwrap
from pathlib import Path

import click

from grader.cli.common import course_option


@click.command()
@click.argument("assignment", required=False)
@click.option(
    "--seeds",
    type=click.IntRange(min=0),
    default=2,
    show_default=True,
    help="How many other seeds to try.",
)
@course_option
def verify(assignment: str | None, seeds: int, course_folder: Path | None) -> None:
    """Prove that an assignment is sound; by default, every one."""
    from grader.authoring import verify as proofs
    from grader.grading.requirements import MissingLibraries
    from grader.model.course import Course

    course = Course.find(course_folder)
    sound = True
    for name in [assignment] if assignment else course.names:
        click.secho(name, bold=True)
        try:
            for proof in proofs.verify(course, course.assignment(name), seeds):
                sound &= not proof.objections
                verdict = (
                    click.style("FAIL", fg="red")
                    if proof.objections
                    else click.style("ok  ", fg="green")
                )
                click.echo(f"  {verdict} {proof.claim}")
                for objection in dict.fromkeys(proof.objections):
                    click.echo(textwrap.indent(objection, " " * 7))
        except MissingLibraries as missing:
            if assignment:
                raise
            click.echo(textwrap.indent(f"Not verified: {missing}", "  "))
    sys.exit(0 if sound else 1)
