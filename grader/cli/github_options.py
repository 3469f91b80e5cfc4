"""The options by which `fetch` and `workflow` find a class's repositories."""

from collections.abc import Callable
from datetime import datetime

import click

from grader.cli.common import EXISTING_FILE


def _moment(context: click.Context, option: click.Parameter, text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text) if text else None
    except ValueError:
        moment = datetime.min
    if moment and not moment.tzinfo:
        raise click.BadParameter("write a time with its offset from UTC: 2026-10-16T23:59-04:00")
    return moment


def class_options(command: Callable[..., None], required: bool = True) -> Callable[..., None]:
    roster = click.option("--roster", type=EXISTING_FILE, required=required, help="The class list.")
    repositories = click.option(
        "--repositories",
        "pattern",
        required=required,
        metavar="PATTERN",
        help="OWNER/NAME, with a column of the roster in braces: 'my-course/lda-{github}'.",
    )
    until = click.option(
        "--until",
        metavar="TIME",
        callback=_moment,
        help="Ignore pushes after this, such as 2026-10-16T23:59-04:00.",
    )
    return roster(repositories(until(command)))
