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
    help="Repeat the tests with this many other random seeds.",
)
@course_option
def verify(assignment: str | None, seeds: int, course_folder: Path | None) -> None:
    """Test an assignment: right work must pass, and wrong work fail.

    It grades your solution, your other solutions, the mistakes that you listed, and mutants: copies
    of your solution with one bug put in. Without ASSIGNMENT, it tests the whole course.
    """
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
