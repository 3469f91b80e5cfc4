"""`statgrade stubs`."""

from pathlib import Path

import click

from grader.cli.common import course_option
from grader.reports.progress_line import showing_progress


@click.command()
@click.argument("assignment", required=False)
@course_option
def stubs(assignment: str | None, course_folder: Path | None) -> None:
    """Regenerate the files that students fill in, after an edit.

    They are made from your solution. For an assignment that is written as a notebook, all of its
    other files are made from that notebook. Without ASSIGNMENT, it does the whole course.
    """
    from grader.authoring.stubs import write_stubs
    from grader.model.course import Assignment, Course

    course = Course.find(course_folder)
    sources = sorted(file.stem for file in course.reference.glob("*.ipynb"))
    for name in [assignment] if assignment else dict.fromkeys([*course.names, *sources]):
        is_new = name in sources and name not in course.names
        chosen = Assignment(name, course.exercises / name) if is_new else course.assignment(name)
        for file in write_stubs(course, chosen):
            click.echo(f"Wrote {file}")
        if name in sources and course.assignment(name).rules.has_notebook_run:
            from grader.authoring.notebooks.trial import settle_again

            with showing_progress(f"Settling which tests of {name} are proved"):
                proofs = settle_again(course, name)
            click.echo(f"Wrote {proofs}")
        if chosen.rules.has_plain_run:
            click.echo(f"Kept {chosen.stub}: an imported assignment's stub is yours to edit.")
