"""`statgrade fetch`."""

import sys
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from grader.cli.common import EXISTING_FILE, FOLDER, course_option
from grader.cli.github_options import class_options
from grader.reports.progress_line import showing_progress


@click.command()
@click.argument("assignment", metavar="CANVAS_URL|ASSIGNMENT")
@partial(class_options, required=False)
@click.option(
    "--policy",
    type=EXISTING_FILE,
    help="A deadline policy. A student with a later extension may push after --until.",
)
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="Where the work goes.")
@course_option
def fetch(
    assignment: str,
    roster: Path | None,
    pattern: str | None,
    until: datetime | None,
    policy: Path | None,
    out: Path,
    course_folder: Path | None,
) -> None:
    """Copy the students' work from Canvas or GitHub, to grade it.

    For Canvas, give the assignment's address and --out, and a token in CANVAS_TOKEN. It exits 1
    if any files could not be downloaded.

    For GitHub, give the assignment's name, --roster and --repositories, and a token in GH_TOKEN.

    Fetch into the same folder each time.
    """
    if "/" in assignment:
        if roster or pattern or until or policy:
            raise click.UsageError(
                "Canvas takes only --out. Give a roster or a policy to `statgrade grade`."
            )
        sys.exit(_from_canvas(assignment, out))
    if not (roster and pattern):
        raise click.UsageError(
            "For GitHub, give --roster and --repositories. For Canvas, give the assignment's "
            "address in place of its name."
        )
    from grader.integrations.github.access import Access
    from grader.integrations.github.fetch import cut_offs, describe, fetch_class
    from grader.integrations.github.repositories import repositories
    from grader.model.course import Course

    chosen = Course.find(course_folder).assignment(assignment)
    wanted = repositories(roster, pattern)
    times = cut_offs(wanted, until, roster, policy)
    with showing_progress("Fetching"):
        clones = fetch_class(chosen, wanted, out, Access.from_environment(), times)
    click.echo(describe(clones))


def _from_canvas(url: str, out: Path) -> int:
    """Fetch the class, say what came, and return the exit code."""
    from grader.integrations.canvas.address import Address
    from grader.integrations.canvas.api import connect
    from grader.integrations.canvas.fetch import fetch_class

    with showing_progress("Fetching"), connect(Address.from_url(url)) as api:
        report = fetch_class(api, out)
    click.echo(report.describe())
    return int(bool(report.failures))
