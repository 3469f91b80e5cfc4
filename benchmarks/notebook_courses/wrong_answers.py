"""Import real notebook courses, and fill in their handouts with a few answers wrong."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import msgspec

from benchmarks.notebook_courses.courses import FOUND_LATER, KNOWN, RealAssignment
from benchmarks.notebook_courses.tools import Workbench, timed

_SETS = Path(__file__).parents[1] / "mistakes" / "notebooks"
_LISTED = {assignment.name: assignment for assignment in (*KNOWN, *FOUND_LATER)}
_INTRO_PY = _LISTED["basics"].folder
_DATA_100 = "BaiRuic/data100_sp22/lab"
_MARKER_LINE = re.compile(r"(?m)^ *# *(BEGIN |END )?SOLUTION.*\n?")
_MARKER_AT_END = re.compile(r" *# *SOLUTION.*")


@dataclass(frozen=True)
class Course:
    """One solved notebook of a public course."""

    assignment: RealAssignment
    # Code cells that match are dropped. They download data or need what was downloaded, draw a
    # slow picture that no test looks at, or solve a question for a second time.
    without: str = ""


def _unlisted(folder: str, notebook: str, without: str = "") -> Course:
    return Course(RealAssignment(notebook, folder, (notebook,), "nbclient"), without)


COURSES = {
    "tables": Course(_LISTED["lab02"]),
    "arrays": Course(_LISTED["lab03"]),
    "homework": Course(_LISTED["hw02"]),
    "basics": Course(_LISTED["basics"]),
    "ndarrays": Course(_LISTED["ndarrays"]),
    "regression": Course(_LISTED["regression"]),
    "frames": _unlisted(_INTRO_PY, "3_pandas.ipynb"),
    "figures": _unlisted(_INTRO_PY, "2_matplotlib.ipynb", r"ncols=3|savefig"),
    "elections": _unlisted(
        f"{_DATA_100}/lab02",
        "lab02.ipynb",
        r'YouTube|fetch_and_cache|baby_name|presidential_|counts_agg|"q[458]"|mean\b'
        r"|x\.iloc\[0\]|idxmax",
    ),
    "calls": _unlisted(
        f"{_DATA_100}/lab03",
        "lab03.ipynb",
        r"YouTube|pathlib|dest_path|os\.walk|plt\.show|seaborn|folium|barh|dow_df",
    ),
}


class WrongAnswer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An edit that makes the solution of one question wrong, and what is then wrong with it."""

    # Its title, or else its name.
    question: str
    # Text that stands exactly once in the solution's answers, and what replaces it.
    find: str
    put: str
    cause: str


def load_wrong_answers(name: str) -> dict[str, list[list[WrongAnswer]]]:
    """Return a set by course. The answers of one inner list can share a notebook."""
    text = (_SETS / f"{name}.yaml").read_bytes()
    return msgspec.yaml.decode(text, type=dict[str, list[list[WrongAnswer]]])


def import_course(name: str, checkouts: Path, folder: Path, statgrade: Sequence[str]) -> None:
    """Import a course as `folder`/course, unless that has been done."""
    if (folder / "course").exists():
        return
    course = COURSES[name]
    bench = Workbench(course.assignment, folder)
    if not bench.source.exists():
        bench.copy_from(checkouts / course.assignment.folder)
    file = bench.source / course.assignment.notebooks[0]
    if course.without:
        notebook = _read(file)
        notebook["cells"] = [
            cell
            for cell in notebook["cells"]
            if cell["cell_type"] != "code" or not re.search(course.without, cell_text(cell))
        ]
        file.write_text(json.dumps(notebook), encoding="utf-8")
    timed([*statgrade, "import", "notebook", name, file, "--course", "course"], folder)


def cell_text(cell: dict[str, Any]) -> str:
    """Return a cell's source as one string."""
    return "".join(cell["source"])


def code_cells(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a notebook's code cells."""
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def filled_in(name: str, folder: Path, wrong_answers: Sequence[WrongAnswer]) -> dict[str, Any]:
    """Return a student's notebook for an imported course, which is right but for these answers."""
    assignment = COURSES[name].assignment
    notebook = _read(Workbench(assignment, folder).source / assignment.notebooks[0])
    # Without markers there is no handout of ours, and students work in the course's own notebook.
    if any("SOLUTION" in cell_text(cell) for cell in code_cells(notebook)):
        notebook = _solved_handout(name, folder / "course")
    cells = code_cells(notebook)
    for count, cell in enumerate(cells, 1):
        cell.update(source=cell_text(cell), execution_count=count, outputs=[])
    editable = [cell for cell in cells if _role(cell) in ("answer", None)]
    for wrong in wrong_answers:
        holders = [cell for cell in editable for _ in range(cell["source"].count(wrong.find))]
        if len(holders) != 1:
            raise click.ClickException(f"{name} has `{wrong.find}` {len(holders)} times, not once")
        holders[0]["source"] = holders[0]["source"].replace(wrong.find, wrong.put)
    return notebook


def _solved_handout(name: str, course: Path) -> dict[str, Any]:
    handout = _read(course / "exercises" / name / f"{name}.ipynb")
    code = map(cell_text, code_cells(_read(course / "reference" / f"{name}.ipynb")))
    solutions = [text for text in code if _MARKER_AT_END.search(text) or _MARKER_LINE.search(text)]
    answers = [cell for cell in code_cells(handout) if _role(cell) == "answer"]
    for cell, solution in zip(answers, solutions, strict=True):
        cell["source"] = _MARKER_AT_END.sub("", _MARKER_LINE.sub("", solution))
    return handout


def _role(cell: dict[str, Any]) -> str | None:
    role: str | None = cell["metadata"].get("statgrade", {}).get("role")
    return role


def _read(file: Path) -> dict[str, Any]:
    notebook: dict[str, Any] = json.loads(file.read_bytes())
    return notebook
