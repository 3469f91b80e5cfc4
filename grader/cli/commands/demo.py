"""`statgrade demo`."""

import sys
from pathlib import Path

import click

from grader.cli.common import FOLDER, course_option
from grader.paths import BUNDLED


@click.command()
@click.option("--out", type=FOLDER, default="demo-out", show_default=True, metavar="DIR")
@course_option
def demo(out: Path, course_folder: Path | None) -> None:
    """Grade a synthetic class, and say which page to open."""
    from grader.authoring.synthetic import write_demo_class
    from grader.classroom.batch.jobs import Setup
    from grader.classroom.batch.run import grade_class
    from grader.cli.summary import progress_bar, summarise
    from grader.model.course import Course

    course = Course.find(course_folder)
    if not (course_folder or (course.reference / "demo.yaml").exists()):
        course = Course(BUNDLED)
    assignment, submissions = write_demo_class(course, out)
    with progress_bar() as progress:
        setup = Setup(course.root, assignment, "optional")
        # The synthetic students are all made from the course's own solutions.
        outcome = grade_class(
            setup, submissions, out, drop_absent=True, find_copies=False, progress=progress
        )
    click.echo(summarise(outcome, out))
    click.echo(f"\nOpen {(out / 'index.html').resolve()}, and click on a student.")
    sys.exit(1 if outcome.faulty else 0)
