"""Import Otter's and nbgrader's own examples, and compare each question's score with theirs.

    python -m benchmarks.notebooks OTTER_CHECKOUT NBGRADER_CHECKOUT TOOLS

TOOLS is a virtual environment with otter-grader, nbgrader, pandas, matplotlib and statsmodels.
statgrade's own environment needs ipywidgets too.
Besides any sample submissions, each tool's own blank handout and its solutions are graded.
"""

import json
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.measure import print_table, run, scratch, stored_results

# By student and question.
Scores = dict[tuple[str, str], float]

_OTTER_EXAMPLES = {
    "demo": "docs/tutorial/demo.ipynb",
    "env_validation": "examples/env-validation/env-validation.ipynb",
    "proj03": "examples/data-88e-proj03/proj03.ipynb",
    "proj03_exception": "examples/data-88e-proj03-exception/proj03.ipynb",
}
_NBGRADER_EXAMPLES = {
    "problem1": "ps1/problem1.ipynb",
    "problem2": "ps1/problem2.ipynb",
    "autotest1": "ps1_autotest/problem1.ipynb",
    "autotest2": "ps1_autotest/problem2.ipynb",
}
_OTTER_BATCH = """
import json, pathlib
from otter.api import grade_submission
[bundle] = pathlib.Path("dist/autograder").glob("*.zip")
scores = []
for file in sorted(pathlib.Path("class").glob("*/*.ipynb")):
    results = grade_submission(str(file.resolve()), str(bundle.resolve()), quiet=True)
    scores += [(file.parent.name, name, test.score) for name, test in results.results.items()]
pathlib.Path("scores.json").write_text(json.dumps(scores))
"""
_NBGRADER_SCORES = """
SELECT student_id, base_cell.name, auto_score FROM grade
JOIN grade_cells ON grade_cells.id = grade.cell_id JOIN base_cell ON base_cell.id = grade.cell_id
JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


@dataclass(frozen=True)
class Tools:
    root: Path

    def run(self, folder: Path, *command: str | Path) -> float:
        path = f"{self.root / 'bin'}{os.pathsep}{os.defpath}"
        return run(command, folder, PATH=path, HOME=str(self.root))[0].seconds


def by_otter(tools: Tools, source: Path, folder: Path) -> tuple[Scores, float]:
    """Also leaves the submissions in `folder`/class."""
    master = shutil.copytree(source.parent, folder / "master") / source.name
    tools.run(folder, "otter", "assign", "--no-pdfs", "--no-run-tests", master, folder / "dist")
    files = {file.stem: file for file in source.parent.glob("submissions/ipynbs/*.ipynb")}
    files["blank"] = folder / "dist/student" / source.name
    files["solved"] = folder / "dist/autograder" / source.name
    for student, file in files.items():
        _copy(file, folder / "class" / student / source.name)
    seconds = tools.run(folder, "python", "-c", _OTTER_BATCH)
    rows = json.loads((folder / "scores.json").read_bytes())
    return {(student, question): score for student, question, score in rows}, seconds


def by_nbgrader(tools: Tools, source: Path, folder: Path) -> tuple[Scores, float]:
    guide, problem_set = source.parents[2], source.parent.name
    _copy(source, folder / "source" / problem_set / source.name)
    _copy(guide / "autotests.yml", folder / "autotests.yml")
    tools.run(folder, "nbgrader", "generate_assignment", problem_set)
    samples = guide.glob(f"submitted/*/{problem_set}/{source.name}")
    files = {file.parents[1].name: file for file in samples}
    files |= {"blank": folder / "release" / problem_set / source.name, "solved": source}
    for student, file in files.items():
        _copy(file, folder / "submitted" / student / problem_set / source.name)
        _copy(file, folder / "class" / student / source.name)
    seconds = tools.run(folder, "nbgrader", "autograde", problem_set)
    with closing(sqlite3.connect(folder / "gradebook.db")) as gradebook:
        rows = gradebook.execute(_NBGRADER_SCORES).fetchall()
    return {(student, question): score for student, question, score in rows}, seconds


def by_statgrade(tool: str, name: str, source: Path, folder: Path) -> tuple[Scores, float, Scores]:
    """The scores, the seconds that grading took, and the scores that follow-through raised."""
    command = [sys.executable, "-m", "grader"]
    run([*command, "import", tool, name, source, "--course", "course"], folder)
    grade = ["grade", name, "class", "--out", "results", "--course", "course", "--jobs", "1"]
    cost, _ = run([*command, *grade], folder, exits=(0, 1))
    results = stored_results(folder / "results").values()
    marked = {(it["student"], each["name"]): each for it in results for each in it["exercises"]}
    scores = {key: each["score"] for key, each in marked.items()}
    return scores, cost.seconds, {key: scores[key] for key in marked if marked[key]["stand_ins"]}


def differences(theirs: Scores, ours: Scores, helped: Scores) -> Iterator[str]:
    """A score of None waits for a person."""
    for key, score in sorted(theirs.items()):
        own = ours.get(key, 0)
        if (own is None) != (score is None) or abs((own or 0) - (score or 0)) > 0.011:
            note = ", with follow-through" * (key in helped)
            yield f"{key[0]}, {key[1]}: theirs {score and round(score, 2)}, ours {own}{note}"


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)


_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("otter", type=_FOLDER)
@click.argument("nbgrader", type=_FOLDER)
@click.argument("tools", type=_FOLDER)
@click.option("--only", multiple=True, type=click.Choice([*_OTTER_EXAMPLES, *_NBGRADER_EXAMPLES]))
def main(otter: Path, nbgrader: Path, tools: Path, only: tuple[str, ...]) -> None:
    sources = nbgrader / "nbgrader/docs/source/user_guide/source"
    examples = [("otter", name, otter / path) for name, path in _OTTER_EXAMPLES.items()]
    examples += [("nbgrader", name, sources / path) for name, path in _NBGRADER_EXAMPLES.items()]
    rows = []
    for tool, name, source in (each for each in examples if not only or each[1] in only):
        with scratch() as folder:
            peer = by_otter if tool == "otter" else by_nbgrader
            theirs, their_seconds = peer(Tools(tools), source, folder)
            ours, seconds, helped = by_statgrade(tool, name, source, folder)
        found = list(differences(theirs, ours, helped))
        click.echo("".join(f"{name}, {each}\n" for each in found), nl=False)
        counts = len({student for student, _ in theirs}), len(theirs), len(theirs) - len(found)
        rows.append([f"{tool} {name}", *map(str, counts), f"{their_seconds:.1f}", f"{seconds:.1f}"])
    header = ["Assignment", "Notebooks", "Scores", "The same", "Theirs, s", "statgrade, s"]
    print_table("\nGrading only, by the wall clock, with one job each.", header, rows)


if __name__ == "__main__":
    main()
