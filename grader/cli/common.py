"""Options that all commands share."""

from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

course_option = click.option(
    "--course",
    "course_folder",
    type=FOLDER,
    metavar="DIR",
    help="The course. [default: the nearest at or above this folder, else the bundled one]",
)
