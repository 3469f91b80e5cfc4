"""`statgrade import`."""

from pathlib import Path

import click

from grader.cli.common import EXISTING, EXISTING_FILE, course_option_else

course_option = course_option_else("a new one here")


@click.group("import")
def import_() -> None:
    """Make an assignment from one that was written for another tool."""


@import_.command("pytest")
@click.argument("name")
@click.option("--solution", type=EXISTING_FILE, required=True, help="A right answer.")
@click.option("--tests", type=EXISTING_FILE, required=True, help="A pytest or unittest file.")
@click.option("--starter", type=EXISTING_FILE, help="What students start from. [default: a stub]")
@click.option(
    "--support", type=EXISTING, multiple=True, help="A helper, or data. Repeat it for more."
)
@click.option("--public", is_flag=True, help="Let students see and run every test.")
@click.option(
    "--leave-out-refused", is_flag=True, help="Import the other tests, if some cannot be."
)
@course_option
def from_pytest(
    name: str,
    solution: Path,
    tests: Path,
    starter: Path | None,
    support: tuple[Path, ...],
    public: bool,
    leave_out_refused: bool,
    course_folder: Path | None,
) -> None:
    """Grade with an existing test file, as it is. NAME is the module that the tests import.

    It goes into the nearest course. Where there is none, this folder becomes one.
    """
    from grader.authoring.import_pytest import Sources, import_pytest

    sources = Sources(solution, tests, starter, support)
    report = import_pytest(course_folder, name, sources, public=public, leave_out=leave_out_refused)
    click.echo("\n".join(report))


notebooks_argument = click.argument(
    "notebooks", type=EXISTING, nargs=-1, required=True, metavar="NOTEBOOK..."
)
starters_option = click.option(
    "--starter",
    "starters",
    type=EXISTING,
    multiple=True,
    metavar="NOTEBOOK",
    help="What students start from, if no markers say. Give one for each notebook, in order.",
)


@import_.command("notebook")
@click.argument("name")
@notebooks_argument
@starters_option
@course_option
def from_notebook(
    name: str, notebooks: tuple[Path, ...], starters: tuple[Path, ...], course_folder: Path | None
) -> None:
    """Make the assignment NAME from solved notebooks, or from a folder of them.

    Their tests may be Otter's, OK's, nbgrader's, plain assertions, or a module beside them. It
    goes into the nearest course. Where there is none, this folder becomes one.
    """
    from grader.authoring.notebooks.importing import import_notebook

    click.echo("\n".join(import_notebook(course_folder, name, notebooks, starters=starters)))


@import_.command("otter")
@click.argument("name")
@notebooks_argument
@starters_option
@course_option
def from_otter(
    name: str, notebooks: tuple[Path, ...], starters: tuple[Path, ...], course_folder: Path | None
) -> None:
    """Do as `import notebook` does, for a notebook that must be Otter's."""
    from grader.authoring.notebooks.from_otter import read_otter
    from grader.authoring.notebooks.importing import import_notebook

    click.echo("\n".join(import_notebook(course_folder, name, notebooks, read_otter, starters)))


@import_.command("nbgrader")
@click.argument("name")
@notebooks_argument
@starters_option
@course_option
def from_nbgrader(
    name: str, notebooks: tuple[Path, ...], starters: tuple[Path, ...], course_folder: Path | None
) -> None:
    """Do as `import notebook` does, for a notebook that must be nbgrader's."""
    from grader.authoring.notebooks.from_nbgrader import read_nbgrader
    from grader.authoring.notebooks.importing import import_notebook

    click.echo("\n".join(import_notebook(course_folder, name, notebooks, read_nbgrader, starters)))
