"""`statgrade import`."""

from functools import partial
from pathlib import Path

import click

from grader.cli.common import EXISTING, EXISTING_FILE, course_option_else
from grader.reports.progress_line import showing_progress

course_option = course_option_else("a new one here")


@click.group("import")
def import_() -> None:
    """Make an assignment from one that was written for another tool."""


_public_option = click.option("--public", is_flag=True, help="Let students see and run every test.")
_leave_out_option = click.option(
    "--leave-out-refused",
    is_flag=True,
    help="If some tests cannot be graded, as when the solution fails them, import the others.",
)
_refactoring_option = click.option(
    "--refactoring", is_flag=True, help="The starter is meant to pass the tests already."
)
_EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@import_.command("project")
@click.argument("name")
@click.argument("folder", type=_EXISTING_FOLDER)
@click.option(
    "--student",
    metavar="PATH",
    multiple=True,
    help="A file or folder that students write. Repeat it for more."
    " [default: what differs from the starter, or else all that the tests import]",
)
@click.option(
    "--tests",
    metavar="PATH",
    multiple=True,
    help="A file or folder of tests. Repeat it for more. [default: all that are found]",
)
@click.option(
    "--starter",
    type=_EXISTING_FOLDER,
    help="The project as students get it. [default: the solution's signatures]",
)
@_public_option
@_leave_out_option
@_refactoring_option
@course_option
def from_project(
    name: str,
    folder: Path,
    student: tuple[str, ...],
    tests: tuple[str, ...],
    starter: Path | None,
    public: bool,
    leave_out_refused: bool,
    refactoring: bool,
    course_folder: Path | None,
) -> None:
    """Make the assignment NAME from FOLDER, a solved project in which the tests pass.

    Each PATH is relative to FOLDER. The tests may be pytest's, unittest's or check50's, doctests,
    an autograding.json, or a script that reports by its exit code.

    It goes into the nearest course. Where there is none, this folder becomes one.
    """
    from grader.authoring.projects.from_folder import Folders, project_in
    from grader.authoring.projects.importing import import_project
    from grader.authoring.projects.trial import Choices

    read = partial(project_in, Folders(folder, student, tests, starter), name)
    choices = Choices(public, leave_out_refused, refactoring)
    with showing_progress(f"Importing {name}"):
        report = import_project(course_folder, name, read, choices)
    click.echo("\n".join(report))


@import_.command("pytest")
@click.argument("name")
@click.option(
    "--solution",
    type=EXISTING,
    required=True,
    multiple=True,
    help="A right answer: a file or a package. Repeat it for each file that students write.",
)
@click.option(
    "--tests",
    type=EXISTING_FILE,
    required=True,
    multiple=True,
    help="A pytest or unittest file. Repeat it for more.",
)
@click.option(
    "--starter",
    type=EXISTING_FILE,
    help="What students start from. [default: the solution's signatures]",
)
@click.option(
    "--support",
    type=EXISTING,
    multiple=True,
    help="A helper that students do not write, or data. Repeat it for more.",
)
@_public_option
@_leave_out_option
@_refactoring_option
@course_option
def from_pytest(
    name: str,
    solution: tuple[Path, ...],
    tests: tuple[Path, ...],
    starter: Path | None,
    support: tuple[Path, ...],
    public: bool,
    leave_out_refused: bool,
    refactoring: bool,
    course_folder: Path | None,
) -> None:
    """Grade with existing test files, as they are. NAME is the module that the tests import.

    It goes into the nearest course. Where there is none, this folder becomes one.
    """
    from grader.authoring.projects.from_files import Sources, project_of
    from grader.authoring.projects.importing import import_project
    from grader.authoring.projects.trial import Choices

    project = project_of(Sources(solution, tests, starter, support), name)
    choices = Choices(public, leave_out_refused, refactoring)
    with showing_progress(f"Importing {name}"):
        report = import_project(course_folder, name, lambda _: project, choices)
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
    help="The blank notebook that students start from, if yours has no solution markers."
    " Give one for each notebook, in order.",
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

    with showing_progress(f"Importing {name}"):
        report = import_notebook(course_folder, name, notebooks, starters=starters)
    click.echo("\n".join(report))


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

    with showing_progress(f"Importing {name}"):
        report = import_notebook(course_folder, name, notebooks, read_otter, starters)
    click.echo("\n".join(report))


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

    with showing_progress(f"Importing {name}"):
        report = import_notebook(course_folder, name, notebooks, read_nbgrader, starters)
    click.echo("\n".join(report))
