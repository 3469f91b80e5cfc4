"""`statgrade package`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import course_option
from grader.errors import UserError
from grader.reports.progress_line import showing_progress

if TYPE_CHECKING:
    from grader.integrations.gradescope import Visibility


@click.command()
@click.argument("assignment")
@click.option("--for", "platform", type=click.Choice(["classroom50", "gradescope"]), required=True)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    help="A folder for Classroom 50, or a .zip file for Gradescope.",
)
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published"]),
    help="Gradescope: when students see the hidden checks' results. [default: after_published]",
)
@click.option(
    "--feedback-limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Gradescope: give feedback on at most N submissions in 24 hours.",
)
@course_option
def package(
    assignment: str,
    platform: str,
    out: Path,
    visibility: "Visibility | None",
    feedback_limit: int | None,
    course_folder: Path | None,
) -> None:
    """Write an autograder for Classroom 50 or Gradescope."""
    from grader.authoring.vendor import PYTHON
    from grader.integrations import bundles
    from grader.integrations.gradescope import Options
    from grader.model.course import Course

    course = Course.find(course_folder)
    chosen = course.assignment(assignment)
    if platform == "gradescope":
        options = Options(1, assignment, visibility or "after_published", feedback_limit)
        with showing_progress(f"Packaging {assignment}"):
            bundles.for_gradescope(course, options, out)
        checked = (chosen.exercises[name] for name in chosen.checked)
        total = sum(exercise.points for exercise in checked if not exercise.extra_credit)
        click.echo(f"Wrote {out}, worth {total:g} points. It holds the solutions: keep it private.")
    elif visibility or feedback_limit:
        raise UserError("--visibility and --feedback-limit are for Gradescope", "Leave them out.")
    else:
        with showing_progress(f"Packaging {assignment}"):
            bundles.for_classroom50(course, chosen, out)
        click.echo(f"Wrote {out}. It holds only the public checks, since anyone can download it.")
        click.echo(f'Give the assignment the runtime {{"python": "{PYTHON}"}}, as you grade with.')
