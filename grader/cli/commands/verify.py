"""`statgrade verify`."""

import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import course_option
from grader.reports.progress_line import showing_progress

if TYPE_CHECKING:
    from grader.authoring.verify import Proof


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
            with showing_progress(f"Verifying {name}") as line:
                for proof in proofs.verify(course, course.assignment(name), seeds):
                    with line.out_of_the_way():
                        _print_proof(proof)
                    sound &= not proof.objections
        except MissingLibraries as missing:
            if assignment:
                raise
            click.echo(textwrap.indent(f"Not verified: {missing}", "  "))
    sys.exit(0 if sound else 1)


def _print_proof(proof: "Proof") -> None:
    verdict = click.style("FAIL", fg="red") if proof.objections else click.style("ok  ", fg="green")
    click.echo(f"  {verdict} {proof.claim}")
    for objection in dict.fromkeys(proof.objections):
        click.echo(textwrap.indent(objection, " " * 7))
    for advice in proof.advice:
        click.echo(f"       Advice: {advice}")
