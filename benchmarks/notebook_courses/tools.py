"""Make a handout and grade a class with a course's own tool: Otter, nbgrader or nbclient.

The tools run the course's code unconfined, so each runs in a network namespace of its own.
"""

import json
import os
import re
import shutil
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import processor_seconds, run
from benchmarks.notebook_courses.courses import RealAssignment

# By student and question.
Scores = dict[tuple[str, str], float]
# Under nbclient, the question that stands for all of a notebook's assertion cells.
TOTAL = "total"

_ASSERTION = r"(?m)^(assert\b|[\w.]*assert\w*\()"
_OFFLINE = ("unshare", "-rn", "sh", "-c", 'ip link set lo up && exec timeout 900 "$@"', "-")
_OTTER_BATCH = """
import json, pathlib
from otter.api import grade_submission
scores = []
for file in sorted(pathlib.Path("class").glob("*/*.ipynb")):
    results = grade_submission(str(file.resolve()), "bundle.zip", quiet=True)
    for test in results.results.values():
        scores.append((file.parent.name, pathlib.Path(test.path).stem, test.score))
pathlib.Path("scores.json").write_text(json.dumps(scores))
"""
_NBCLIENT_BATCH = """
import nbclient, nbformat, pathlib, re, sys
for file in sorted(pathlib.Path("class").glob("*/*.ipynb")):
    notebook = nbformat.read(file, 4)
    cells = notebook.cells
    while not (cells[-1].cell_type == "code" and re.search(sys.argv[2], cells[-1].source)):
        cells.pop()
    nbclient.execute(notebook, cwd=sys.argv[1], allow_errors=True, kernel_name="python3")
    nbformat.write(notebook, f"ran-{file.parent.name}.ipynb")
"""
_NBGRADER_CONFIG = """
c.ClearSolutions.enforce_metadata = False
c.ExecutePreprocessor.kernel_name = c.Execute.kernel_name = "python3"
"""
_NBGRADER_SCORES = """
SELECT student_id, notebook.name, base_cell.name, auto_score FROM grade
JOIN grade_cells ON grade_cells.id = grade.cell_id JOIN base_cell ON base_cell.id = grade.cell_id
JOIN notebook ON notebook.id = base_cell.notebook_id
JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


@dataclass(frozen=True)
class Workbench:
    """A scratch folder with a copy of the assignment in `source/`, and the class in `class/`."""

    assignment: RealAssignment
    folder: Path

    @property
    def source(self) -> Path:
        """The copy of the assignment's folder, with its notebooks solved."""
        return self.folder / "source" / "assignment"

    def copy_from(self, original: Path) -> None:
        """Copy the assignment without its other notebooks, and any settings that it shares."""
        shutil.copytree(original, self.source, ignore=shutil.ignore_patterns(".*"))
        for file in self.source.glob("*.ipynb"):
            if file.name not in self.assignment.notebooks:
                file.unlink()
            elif shared := re.search(r"config_file: ([\w./-]+)", file.read_text("utf-8")):
                settings = (original / shared[1]).read_text("utf-8")
                settings = re.sub(r"(?m)^requirements:.*", "", settings)  # nothing is installed
                (self.source / Path(shared[1]).name).write_text(settings, encoding="utf-8")
                text = file.read_text("utf-8").replace(shared[1], Path(shared[1]).name)
                file.write_text(text, encoding="utf-8")

    def versions(self) -> tuple[Path, Path | None]:
        """Return the folders of the solved notebooks and of the handout, as the tool has them."""
        assignment = self.assignment
        release = self.folder / "release" / "assignment"
        if assignment.tool == "nbgrader":
            (self.folder / "nbgrader_config.py").write_text(_NBGRADER_CONFIG, encoding="utf-8")
            for file in self.source.glob("*.ipynb"):  # so that a practice cell's verdict shows
                text = re.sub(r'"points": 0(\.0)?\b(?!\.)', '"points": 1', file.read_text("utf-8"))
                file.write_text(text, encoding="utf-8")
            self._run("nbgrader", "update", "source")
            self._run("nbgrader", "generate_assignment", "assignment")
            return self.source, release
        if assignment.tool == "nbclient" or assignment.graded_copy:
            return self.source / assignment.graded_copy, None
        master = self.source / assignment.notebooks[0]
        self._run("otter", "assign", "--no-pdfs", "--no-run-tests", master, self.folder / "dist")
        return self.folder / "dist" / "autograder", self.folder / "dist" / "student"

    def grade(self, solved: Path) -> tuple[Scores, float]:
        """Return the tool's scores for the class, and the seconds that grading took."""
        if self.assignment.tool == "otter":
            return self._by_otter(solved)
        return self._by_nbgrader() if self.assignment.tool == "nbgrader" else self._by_nbclient()

    def _by_otter(self, solved: Path) -> tuple[Scores, float]:
        """The bundle is made anew, so that Otter spends no time on PDFs."""
        notebook = json.loads((solved / self.assignment.notebooks[0]).read_bytes())
        bundle = shutil.copytree(solved, self.folder / "bundle")
        (bundle / "tests").mkdir(exist_ok=True)
        for name, test in notebook["metadata"].get("otter", {}).get("tests", {}).items():
            if not (file := bundle / "tests" / f"{name}.py").exists():
                text = test if isinstance(test, str) else f"OK_FORMAT = True\ntest = {test!r}"
                file.write_text(text, encoding="utf-8")
        for file in (bundle / "tests").glob("*.py"):  # Otter 4 added this line to its format
            if "OK_FORMAT" not in (text := file.read_text(encoding="utf-8")):
                file.write_text(f"OK_FORMAT = True\n{text}", encoding="utf-8")
        if not any((bundle / "tests").iterdir()):
            return {}, 0
        stored = bundle / "otter_config.json"
        config = json.loads(stored.read_bytes()) if stored.exists() else {}
        seeds = {key: value for key, value in config.items() if key.startswith("seed")}
        stored.write_text(json.dumps(seeds), encoding="utf-8")
        # A helper that the master's settings forget is still there when a student works.
        for path in self.source.iterdir():
            if path.is_dir() and any(path.glob("*.py")) and path.name != "tests":
                shutil.copytree(path, bundle / path.name, dirs_exist_ok=True)
        left_out = re.compile(
            r"\..*|tests|otter_config\.json|.*\.(ipynb|zip|pdf)|requirements\.txt"
        )
        files = [path.name for path in bundle.iterdir() if not left_out.fullmatch(path.name)]
        options = "--no-requirements", "--no-environment", "-o", self.folder / "bundle.zip"
        self._run("otter", "generate", *options, *files, folder=bundle)
        seconds = self._run("python", "-c", _OTTER_BATCH)
        rows = json.loads((self.folder / "scores.json").read_bytes())
        return {(student, question): score for student, question, score in rows}, seconds

    def _by_nbgrader(self) -> tuple[Scores, float]:
        for student in (self.folder / "class").iterdir():
            shutil.copytree(student, self.folder / "submitted" / student.name / "assignment")
        self._run("nbgrader", "update", "submitted")
        seconds = self._run("nbgrader", "autograde", "assignment")
        with closing(sqlite3.connect(self.folder / "gradebook.db")) as gradebook:
            rows = gradebook.execute(_NBGRADER_SCORES).fetchall()
        by_hand = set(self._manual_cells())
        checked = [row for row in rows if (row[1], row[2]) not in by_hand]
        homes = {(notebook, cell) for _, notebook, cell, _ in rows}
        scores = {}
        for student, notebook, cell, score in checked:
            is_repeated = sum(cell == other for _, other in homes) > 1
            scores[student, f"{notebook}-{cell}" if is_repeated else cell] = score
        return scores, seconds

    def _manual_cells(self) -> Iterator[tuple[str, str]]:
        for name in self.assignment.notebooks:
            for cell in json.loads((self.source / name).read_bytes())["cells"]:
                noted = cell["metadata"].get("nbgrader", {})
                if noted.get("solution") or cell["cell_type"] != "code":
                    yield Path(name).stem, noted.get("grade_id")

    def _by_nbclient(self) -> tuple[Scores, float]:
        """A test cell earns a point if it runs without an error. Nothing below the last is run."""
        patterns = {name: re.escape(text) for name, text in self.assignment.test_cells.items()}
        patterns = patterns or {TOTAL: _ASSERTION}
        seconds = self._run(
            "python", "-c", _NBCLIENT_BATCH, self.source, "|".join(patterns.values())
        )
        scores = {}
        for file in self.folder.glob("ran-*.ipynb"):
            cells = [cell for cell in json.loads(file.read_bytes())["cells"] if "outputs" in cell]
            for question, pattern in patterns.items():
                scores[file.stem.removeprefix("ran-"), question] = sum(
                    all(output["output_type"] != "error" for output in cell["outputs"])
                    for cell in cells
                    if re.search(pattern, "".join(cell["source"]))
                )
        return {key: float(score) for key, score in scores.items()}, seconds

    def _run(self, *command: str | Path, folder: Path | None = None) -> float:
        home = self.folder / "home"
        startup = home / ".ipython" / "profile_default" / "startup"
        startup.mkdir(parents=True, exist_ok=True)
        # Tests that were saved under NumPy 1 need its way of showing numbers, as in their day.
        texts = (file.read_text("utf-8") for file in self.source.glob("*.ipynb"))
        if not any(re.search(r"np\.(True_|float64\(|int64\()", text) for text in texts):
            code = 'import numpy; numpy.set_printoptions(legacy="1.25"); del numpy'
            (startup / "numpy_1.py").write_text(code, encoding="utf-8")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        variables = {"PATH": path, "HOME": str(home), "PIP_NO_INDEX": "1", "OMP_NUM_THREADS": "1"}
        return timed([*_OFFLINE, *command], folder or self.folder, **variables)[0]


def timed(
    command: Sequence[str | Path], folder: Path, exits: Sequence[int] = (0,), /, **variables: str
) -> tuple[float, str]:
    """Return the processor seconds of a command with all that it starts, and its output."""
    before = processor_seconds()
    _, output = run(command, folder, exits=exits, **variables)
    return processor_seconds() - before, output
