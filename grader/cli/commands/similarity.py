"""`statgrade similarity`."""

from importlib.util import find_spec
from pathlib import Path

import click

from grader.cli.common import FOLDER, course_option
from grader.errors import UserError
from grader.reports.progress_line import showing_progress
from grader.reports.text import printable


@click.command()
@click.argument("out", metavar="DIR", type=FOLDER)
@course_option
def similarity(out: Path, course_folder: Path | None) -> None:
    """Show submissions that share unusual code.

    DIR is a graded class. The report is evidence for a person, and changes no score.
    """
    if not find_spec("copydetect"):
        raise UserError(
            "comparing submissions needs the copydetect library",
            "Install statgrade with its `similarity` extra, or run `pip install copydetect`.",
        )
    from grader.classroom.batch.remembered import course_of
    from grader.classroom.similarity import compare_class
    from grader.classroom.store import Store

    with showing_progress("Comparing"):
        comparison = compare_class(course_of(out, course_folder), out)
    pairs = comparison.pairs
    for names in comparison.identical:
        click.echo(printable(f"Identical files: {', '.join(names)}"))
    for pair in pairs[:10]:
        click.echo(printable(f"{pair.score:4.0%}  {pair.first} and {pair.second}"))
    click.echo(printable(f"Pairs to look at: {len(pairs)}. Open {Store(out).similarity}"))
