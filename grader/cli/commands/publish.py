"""`statgrade publish`."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click

from grader.cli.common import FOLDER
from grader.reports.progress_line import showing_progress


@click.command()
@click.argument("graded", type=FOLDER, metavar="DIR")
@click.argument("url", required=False, metavar="[CANVAS_URL]")
@click.option("--dry-run", is_flag=True, help="Show what would change in Canvas, and stop.")
@click.option("--yes", is_flag=True, help="Write to Canvas without asking.")
@click.option(
    "--student", "students", multiple=True, metavar="ID", help="Only this student. Repeatable."
)
@click.option(
    "--overwrite",
    multiple=True,
    metavar="ID",
    help="Replace this student's grade, though someone gave it in Canvas. Repeatable.",
)
def publish(
    graded: Path,
    url: str | None,
    dry_run: bool,
    yes: bool,
    students: tuple[str, ...],
    overwrite: tuple[str, ...],
) -> None:
    """Return scores and feedback to students, on Canvas or GitHub.

    DIR is the --out of `statgrade grade`.

    For Canvas, give the assignment's address, and a token in CANVAS_TOKEN. It shows what will
    change, and asks before it writes. The options are for Canvas only.

    For GitHub, the token comes from GH_TOKEN. Feedback is an issue, which publishing again edits.

    It exits 1 if anything could not be written, or nobody was reached.
    """
    if url:
        sys.exit(_to_canvas(graded, url, students, overwrite, dry_run=dry_run, yes=yes))
    from grader.classroom.store import Store

    store = Store(graded)
    # The token goes only to a host that its owner typed, never to one that a folder names.
    if dry_run or yes or students or overwrite or store.read_class().source:
        raise click.UsageError("To publish to Canvas, give the assignment's address after DIR.")

    from grader.integrations.github.access import Access
    from grader.integrations.github.publish import describe, publish_class

    with showing_progress("Publishing"):
        deliveries = list(publish_class(store, Access.from_environment()))
    click.echo(describe(deliveries))
    fates = {each.fate for each in deliveries}
    sys.exit(1 if "failed" in fates or fates <= {"held back"} else 0)


def _to_canvas(
    graded: Path,
    url: str,
    students: tuple[str, ...],
    overwrite: tuple[str, ...],
    *,
    dry_run: bool,
    yes: bool,
) -> int:
    """Show the changes, make them once they are agreed to, and return the exit code."""
    from grader.classroom.store import Store
    from grader.integrations.canvas.address import Address
    from grader.integrations.canvas.preview import describe_outcomes, describe_plan
    from grader.integrations.canvas.publish import prepare

    with ExitStack() as stack:
        with showing_progress("Comparing with Canvas"):
            address = Address.from_url(url)
            publication = stack.enter_context(prepare(Store(graded), address, students, overwrite))
        click.echo(describe_plan(publication))
        if dry_run:
            return 0
        if not yes and any(plan.is_change for plan in publication.plans):
            click.confirm("Write these to Canvas?", abort=True)
        with showing_progress("Publishing"):
            outcomes = publication.write()
    if outcomes:
        click.echo(describe_outcomes(outcomes))
    has_failed = any(reason for _, reason in outcomes)
    return int(has_failed or all(plan.obstacle for plan in publication.plans))
