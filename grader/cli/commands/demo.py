"""`statgrade demo`."""

import shlex
import sys
from pathlib import Path

import click

from grader.cli.common import FOLDER, course_option
from grader.paths import BUNDLED
from grader.reports.progress_line import showing_progress


@click.command()
@click.option("--out", type=FOLDER, default="demo-out", show_default=True, metavar="DIR")
@course_option
def demo(out: Path, course_folder: Path | None) -> None:
    """Grade a synthetic class, and say how to see the results."""
    from grader.authoring.synthetic import write_demo_classes
    from grader.classroom.batch.jobs import Setup
    from grader.classroom.batch.run import grade_class
    from grader.cli.summary import summarise
    from grader.model.course import Course

    course = Course.find(course_folder)
    if not (course_folder or (course.reference / "demo.yaml").exists()):
        course = Course(BUNDLED)
    outcomes = {}
    for assignment, folder in write_demo_classes(course, out).items():
        with showing_progress(f"Grading {assignment}"):
            setup = Setup(course.root, assignment, "optional")
            # The synthetic students are all made from the course's own solutions.
            outcomes[folder] = grade_class(
                setup,
                folder / "submissions",
                folder,
                drop_absent=True,
                find_copies=False,
            )
    click.echo(summarise(outcomes[out], out))
    click.echo(f"\nOpen {(out / 'index.html').resolve()}, and click on a student.")
    for folder, outcome in outcomes.items():
        task = "mark written answers" if outcome.record.unmarked else "comment on code"
        click.echo(f"To {task} in the browser: statgrade review {shlex.quote(str(folder))}")
    sys.exit(1 if any(outcome.faulty for outcome in outcomes.values()) else 0)
