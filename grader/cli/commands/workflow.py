"""`statgrade workflow`."""

from datetime import datetime
from pathlib import Path

import click

from grader.cli.common import EXISTING_FILE, course_option
from grader.cli.github_options import class_options


@click.command()
@click.argument("assignment")
@class_options
@click.option("--policy", type=EXISTING_FILE, help="Deadline and penalties.")
@click.option(
    "--schedule", default="17 6 * * *", show_default=True, metavar="CRON", help="When, in UTC."
)
@course_option
def workflow(
    assignment: str,
    roster: Path,
    pattern: str,
    until: datetime | None,
    policy: Path | None,
    schedule: str,
    course_folder: Path | None,
) -> None:
    """Write a GitHub workflow that grades in your private course."""
    from grader.integrations.github.workflow import write_workflow
    from grader.model.course import Course

    course = Course.find(course_folder)
    file = write_workflow(
        course,
        course.assignment(assignment),
        pattern=pattern,
        roster=roster,
        policy=policy,
        until=until,
        schedule=schedule,
    )
    click.echo(
        f"Wrote {file}, and the engine in .github/statgrade.\n"
        "Push them to a private repository that has these secrets. Each is a fine-grained token\n"
        'with the organisation as its resource owner, and access to "All repositories":\n'
        "  STATGRADE_FETCH_TOKEN    Contents: read\n"
        "  STATGRADE_PUBLISH_TOKEN  Issues: read and write"
    )
