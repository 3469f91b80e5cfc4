"""Options that all commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def course_option_else(fallback: str) -> Callable[[Command], Command]:
    text = f"The course. [default: the nearest at or above this folder, else {fallback}]"
    return click.option("--course", "course_folder", type=FOLDER, metavar="DIR", help=text)


course_option = course_option_else("the bundled one")
