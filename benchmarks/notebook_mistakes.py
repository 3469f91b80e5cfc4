"""Grade wrong answers to real notebook courses, and list what each student is told.

    python -m benchmarks.notebook_mistakes CHECKOUTS [--held-out] [--keep DIR]

CHECKOUTS holds each repository of notebook_courses/wrong_answers.py as OWNER/REPOSITORY. This
Python needs datascience and plotly. A reader labels each entry of the list: the page gives the true
cause, gives only a place or nothing, or misleads.
"""

import json
import shutil
import sys
from pathlib import Path
from textwrap import indent

import click

from benchmarks.measure import scratch, stored_results
from benchmarks.notebook_courses.tools import timed
from benchmarks.notebook_courses.wrong_answers import (
    COURSES,
    WrongAnswer,
    filled_in,
    import_course,
    load_wrong_answers,
)
from benchmarks.page_text import page_text

_STATGRADE = (sys.executable, "-m", "grader")


def grade_notebooks(name: str, folder: Path, notebooks: list[list[WrongAnswer]]) -> float:
    """Grade one student for each list into `folder`/results, and return the processor seconds."""
    for earlier in (folder / "class", folder / "results"):
        if earlier.exists():
            shutil.rmtree(earlier)
    for number, wrong_answers in enumerate(notebooks):
        file = folder / "class" / f"student{number}" / f"{name}.ipynb"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(filled_in(name, folder, wrong_answers)), encoding="utf-8")
    options = "--out", "results", "--jobs", "1", "--course", "course"
    seconds, _ = timed([*_STATGRADE, "grade", name, "class", *options], folder, (0, 1))
    return seconds


def list_feedback(name: str, results: Path, notebooks: list[list[WrongAnswer]]) -> int:
    """Print each wrong answer with its part of the page. Return how many have failed no test."""
    stored, unnoticed = stored_results(results), 0
    for number, wrong_answers in enumerate(notebooks):
        student = f"student{number}"
        page = (results / "students" / student / "feedback.html").read_text("utf-8")
        exercises = {
            exercise["title"] or exercise["name"]: exercise
            for exercise in stored[student]["exercises"]
        }
        for wrong in wrong_answers:
            exercise = exercises[wrong.question]
            unnoticed += exercise["status"] == "passed"
            click.echo(f"## {name}, {student}, {wrong.question}: {exercise['status']}")
            click.echo(f"Right code: {wrong.find.strip()}\nWrong code: {wrong.put.strip()}")
            click.echo(f"True cause: {wrong.cause}")
            click.echo(indent(page_text(page, exercise["name"]), "  | ") + "\n")
    return unnoticed


_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("checkouts", type=_FOLDER)
@click.option("--held-out", is_flag=True, help="Run the set that is only to report on.")
@click.option("--keep", type=_FOLDER, help="Work here, and reuse the imports that are here.")
@click.option("--only", multiple=True, type=click.Choice(list(COURSES)))
def main(checkouts: Path, held_out: bool, keep: Path | None, only: tuple[str, ...]) -> None:
    """List the feedback on each wrong answer."""
    answers, unnoticed, seconds = 0, 0, 0.0
    for name, notebooks in load_wrong_answers("held-out" if held_out else "tuning").items():
        if only and name not in only:
            continue
        with scratch() as temporary:
            folder = (keep or temporary) / name
            import_course(name, checkouts, folder, _STATGRADE)
            seconds += grade_notebooks(name, folder, notebooks)
            unnoticed += list_feedback(name, folder / "results", notebooks)
        answers += sum(map(len, notebooks))
    click.echo(f"{answers} wrong answers, graded in {seconds:.0f} processor seconds.")
    if unnoticed:
        raise click.ClickException(f"{unnoticed} of them failed no test")


if __name__ == "__main__":
    main()
