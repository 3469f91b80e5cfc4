"""`statgrade fetch`."""

from datetime import datetime
from pathlib import Path

import click

from grader.cli.common import EXISTING_FILE, FOLDER, course_option
from grader.cli.github_options import class_options


@click.command()
@click.argument("assignment")
@class_options
@click.option("--policy", type=EXISTING_FILE, help="Its extensions outlast --until.")
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="Where the work goes.")
@course_option
def fetch(
    assignment: str,
    roster: Path,
    pattern: str,
    until: datetime | None,
    policy: Path | None,
    out: Path,
    course_folder: Path | None,
) -> None:
    """Copy the students' work from GitHub, for `statgrade grade`.

    The token comes from GH_TOKEN. Fetch into the same folder each time.
    """
    from grader.integrations.github.access import Access
    from grader.integrations.github.fetch import cut_offs, describe, fetch_class
    from grader.integrations.github.repositories import repositories
    from grader.model.course import Course

    chosen = Course.find(course_folder).assignment(assignment)
    wanted = repositories(roster, pattern)
    times = cut_offs(wanted, until, roster, policy)
    click.echo(describe(fetch_class(chosen, wanted, out, Access.from_environment(), times)))
