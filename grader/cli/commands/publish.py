"""`statgrade publish`."""

import sys
from pathlib import Path

import click

from grader.cli.common import FOLDER


@click.command()
@click.argument("graded", type=FOLDER, metavar="DIR")
def publish(graded: Path) -> None:
    """Give each student their feedback, as an issue on GitHub.

    DIR is the --out of `statgrade grade`. The token comes from GH_TOKEN. Publishing again
    edits the same issue. It exits 1 if any issue could not be written, or nobody was reached.
    """
    from grader.classroom.store import Store
    from grader.integrations.github.access import Access
    from grader.integrations.github.publish import describe, publish_class

    deliveries = list(publish_class(Store(graded), Access.from_environment()))
    click.echo(describe(deliveries))
    fates = {each.fate for each in deliveries}
    sys.exit(1 if "failed" in fates or fates <= {"held back"} else 0)
