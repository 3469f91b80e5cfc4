"""Find a course and name the files of each assignment."""

import hashlib
import json
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.errors import UserError
from grader.files import read_files
from grader.model.config import (
    NOTEBOOK_SECONDS,
    AssignmentConfig,
    CourseConfig,
    EffectsRule,
    Exercise,
    Order,
    ProjectLayout,
    SeedFile,
    Tolerance,
)
from grader.model.migrations import migrate_assignment
from grader.model.rules import Rules, rules_for
from grader.model.settings import read_settings
from grader.paths import BUNDLED

_USING_BUNDLED = "Using the bundled course, whose solutions are public. --course DIR names another."


@dataclass(frozen=True)
class Assignment:
    """The public side of an assignment: `exercises/<name>`, or `checks/` in a handout."""

    name: str
    folder: Path

    @cached_property
    def config(self) -> AssignmentConfig:
        """Its settings, in the present format."""
        return migrate_assignment(read_settings(self.folder / "assignment.yaml", AssignmentConfig))

    @cached_property
    def rules(self) -> Rules:
        """How it is marked."""
        return rules_for(self.config)

    def adjust(self, **settings: Any) -> None:
        """Change some settings, for all that runs or describes the assignment from now on."""
        vars(self)["config"] = replace(self.config, **settings)
        for derived in ("exercises", "checked"):
            vars(self).pop(derived, None)

    def allow_seconds(self, seconds: float) -> None:
        """Raise the time limit for one call to this, if it is lower."""
        limits = replace(self.config.limits, seconds=max(self.config.limits.seconds, seconds))
        self.adjust(limits=limits)

    @property
    def earlier(self) -> list["Assignment"]:
        """The earlier assignments that it uses. A handout keeps their settings in `uses/`."""
        home = self.folder / "uses" if (self.folder / "uses").is_dir() else self.folder.parent
        return [Assignment(name, home / name) for name in self.config.uses]

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """Its exercises by name, in the order of assignment.yaml."""
        return {exercise.name: exercise for exercise in self.config.exercises}

    @cached_property
    def checked(self) -> list[str]:
        """The exercises that checks mark, rather than a person."""
        return [name for name, exercise in self.exercises.items() if not exercise.written]

    @property
    def max_score(self) -> float:
        """The points of all its exercises but those of extra credit."""
        required = (exercise for exercise in self.config.exercises if not exercise.extra_credit)
        return round(sum(exercise.points for exercise in required), 2)

    @property
    def highest_total(self) -> float:
        """The most that a person may give as a total: every point, and a bonus of half as many.

        Any more is likelier a slip, such as 95 for 9.5.
        """
        return round(1.5 * sum(exercise.points for exercise in self.config.exercises), 2)

    @cached_property
    def project(self) -> ProjectLayout | None:
        """Its layout, if it is an imported project. One that is still being made is not."""
        return self.config.project if (self.folder / "assignment.yaml").is_file() else None

    @property
    def filename(self) -> str:
        """The path of the main file that the student writes."""
        return self.project.student[0] if self.project else f"{self.name}.py"

    @property
    def main(self) -> str:
        """The main file's path without `.py`, which is its key among a student's sources."""
        return self.filename.removesuffix(".py")

    @property
    def python_path(self) -> tuple[str, ...]:
        """The folders, other than the work's own, that Python imports from."""
        return self.project.python_path if self.project else ()

    @property
    def test_files(self) -> tuple[str, ...]:
        """The files that pytest runs, by their paths from the folder in which it runs them."""
        return self.project.tests if self.project else (f"test_{self.name}.py",)

    @property
    def stub(self) -> Path:
        """The main file as it is handed out."""
        return self.folder / self.filename

    @property
    def notebook(self) -> Path:
        """The notebook as it is handed out."""
        return self.folder / f"{self.name}.ipynb"

    @property
    def statement(self) -> Path:
        return self.folder / "statement.md"

    @property
    def public_checks(self) -> Path:
        return self.folder / f"test_{self.name}.py"

    @property
    def public_support(self) -> Path:
        """Helpers and data that the public checks find in their current folder."""
        return self.folder / "support"

    @property
    def data(self) -> Path:
        """The folder of data that the course's assignments share."""
        return self.folder.parent / "data"

    @property
    def shared_data(self) -> Path | None:
        """What code finds as `data/`. An imported suite may have a folder of that name itself."""
        is_wanted = bool(self.config.data) or self.rules.has_authored_checks
        return self.data if is_wanted and self.data.is_dir() else None

    @cached_property
    def top_level_names(self) -> set[str]:
        """What the main file is expected to define."""
        own = (name for exercise in self.config.exercises for name in exercise.definitions)
        has_own_stub = self.rules.has_plain_run and self.stub.exists()
        stub = self.stub.read_text("utf-8", "replace") if has_own_stub else ""
        stubbed = re.findall(r"^(?:(?:async )?def |class |(?=\w+ *=))(\w+)", stub, re.MULTILINE)
        return {name.partition(".")[0] for name in (*own, *stubbed) if not name.endswith(".py")}

    @property
    def filenames(self) -> list[str]:
        """All the Python files that the student writes."""
        if self.project:
            return [name for name in self.project.student if name.endswith(".py")]
        scripts = (exercise.script for exercise in self.config.exercises if exercise.script)
        return list(dict.fromkeys([self.filename, *self.config.files, *scripts]))

    @property
    def data_filenames(self) -> list[str]:
        """The files that the student writes and that are not Python, such as a query."""
        written = self.project.student if self.project else ()
        return [name for name in written if not name.endswith(".py")]

    @cached_property
    def starter_files(self) -> dict[str, bytes]:
        """The student's files as they are handed out. A handout keeps no second copy of them."""
        files = {name: self.folder / name for name in (*self.filenames, *self.data_filenames)}
        return {name: file.read_bytes() if file.exists() else b"" for name, file in files.items()}

    @cached_property
    def given_files(self) -> dict[str, bytes]:
        """What is handed out beside the stub, and put back beside the work when it is graded."""
        return read_files(self.folder / "given")

    def forbidden_names(self, exercise: str) -> set[str]:
        """Return the names that an exercise may not use, the assignment's own included."""
        return {*self.config.forbid_names, *self.exercises[exercise].forbid_names}

    def tolerance(self, exercise: str) -> Tolerance:
        """Return an exercise's own tolerance, or else the assignment's."""
        own = self.exercises.get(exercise)
        return (own and own.tolerance) or self.config.tolerance

    def effects(self, exercise: str) -> EffectsRule | None:
        """Return whether an exercise's effects count beside its value; None if that is unsaid."""
        own = self.exercises.get(exercise)
        stated = (own and own.effects) or self.config.effects
        # Another tool's tests mean only what they assert.
        return stated or (None if self.rules.has_authored_checks else "optional")

    def order(self, exercise: str) -> Order:
        """Return how the order of rows and items counts in an exercise's answers."""
        own = self.exercises.get(exercise)
        return (own and own.order) or self.config.order or "counts"


@dataclass(frozen=True)
class Course:
    """A folder that holds `exercises/`, which students may see, and `reference/`."""

    root: Path

    @classmethod
    def find(cls, given: Path | None = None) -> "Course":
        """The given course, else the nearest at or above this folder, else the bundled one.

        Using the bundled course is always said: it is easily taken for one's own copy.
        """
        folders = [given.resolve()] if given else [Path.cwd(), *Path.cwd().parents, BUNDLED]
        for folder in folders:
            if (folder / "exercises").is_dir() and (folder / "reference").is_dir():
                if cls(folder).is_bundled:
                    print(_USING_BUNDLED, file=sys.stderr)
                return cls(folder)
        raise UserError(
            "not a course: it needs both exercises/ and reference/",
            "Point --course at a course, or make one with `statgrade init DIR`.",
            folders[0],
        )

    @property
    def is_bundled(self) -> bool:
        """Whether this is the course that comes with statgrade, or a clone's copy of it."""
        own, public = self.reference / "seed.yaml", BUNDLED / "reference" / "seed.yaml"
        return own.is_file() and public.is_file() and own.read_bytes() == public.read_bytes()

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    @property
    def reference(self) -> Path:
        return self.root / "reference"

    @cached_property
    def config(self) -> CourseConfig:
        return read_settings(self.exercises / "course.yaml", CourseConfig)

    @cached_property
    def seed(self) -> str:
        """The secret from which the hidden checks draw their inputs."""
        return read_settings(self.reference / "seed.yaml", SeedFile).seed

    @property
    def names(self) -> list[str]:
        """The names of the assignments, in teaching order."""
        found = sorted(file.parent.name for file in self.exercises.glob("*/assignment.yaml"))
        return [name for name in dict.fromkeys([*self.config.order, *found]) if name in found]

    def assignment(self, name: str) -> Assignment:
        """Return the assignment of this name. Raises UserError if there is none."""
        if name not in self.names and self.source(name).is_file():
            problem = "the assignment has not been made from this notebook yet"
            raise UserError(problem, f"Run `statgrade stubs {name}`.", self.source(name))
        if name not in self.names:
            raise UserError(
                f"there is no assignment `{name}`",
                f"Choose one of: {', '.join(self.names)}.",
                self.exercises,
            )
        return Assignment(name, self.exercises / name)

    def solution(self, name: str) -> Path:
        return self.reference / f"{name}.py"

    def source(self, name: str) -> Path:
        """The notebook, if there is one, from which the assignment's other files are generated."""
        return self.reference / f"{name}.ipynb"

    def source_fingerprint(self, name: str) -> str:
        """Return a digest of the source notebook's cells.

        Outputs are left out, so that merely running the notebook changes nothing.
        """
        texts = [text.splitlines() for text in self._source_cells(name)]
        return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]

    def stated_limits(self, assignment: Assignment) -> set[str]:
        """Return the names of the settings under `limits` that an assignment's author gave."""
        settings = read_settings(assignment.folder / "assignment.yaml", dict[str, Any])
        limits = settings.get("limits", {})
        stated = set(limits)
        is_generated = assignment.config.source and self.source(assignment.name).exists()
        # `stubs` writes this one for every notebook, so only the notebook shows if it is stated.
        if is_generated and float(limits.get("seconds", 0)) == NOTEBOOK_SECONDS:
            heading = re.compile(r"\s*#\s*ASSIGNMENT\b.*\bseconds\s*:", re.DOTALL)
            if not any(map(heading.match, self._source_cells(assignment.name))):
                stated.discard("seconds")
        return stated

    def _source_cells(self, name: str) -> list[str]:
        try:
            cells = json.loads(self.source(name).read_bytes())["cells"]
            return ["".join(cell["source"]) for cell in cells]
        except (ValueError, LookupError, TypeError) as error:
            problem = f"this is not a readable notebook ({error})"
            raise UserError(problem, "Save it again from Jupyter.", self.source(name)) from None

    def solution_folder(self, name: str) -> Path:
        """The folder of a solution's further files, or of all of a project's."""
        return self.reference / "files" / name

    def solution_files(self, assignment: Assignment) -> dict[str, Path]:
        """Where the reference's version of each of the student's Python files is."""
        folder = self.solution_folder(assignment.name)
        files = {name: folder / name for name in assignment.filenames}
        if not assignment.project:
            files[assignment.filename] = self.solution(assignment.name)
        return files

    def main_solution(self, assignment: Assignment) -> Path:
        """Where the reference's version of the student's main file is."""
        return self.solution_files(assignment)[assignment.filename]

    def test_files(self, assignment: Assignment) -> dict[str, Path]:
        """Where each file of hidden checks is. A project's lie among their helpers."""
        folder = self.support(assignment.name)
        home = folder if assignment.project else folder.parent
        return {name: home / name for name in assignment.test_files}

    def support(self, name: str) -> Path:
        """The folder of helpers and data that the hidden checks find in their current folder."""
        return self.reference / "checks" / name

    def hidden_checks(self, name: str) -> Path:
        return self.reference / "checks" / f"test_{name}.py"

    def mistakes(self, name: str) -> Path:
        """Return the file of an assignment's catalogued mistakes."""
        return self.reference / "mistakes" / f"{name}.py"

    def alternatives(self, name: str) -> list[Path]:
        """Return an assignment's other right solutions: each a file, or a folder of several."""
        found = (self.reference / "alternatives" / name).glob("[!_.]*")
        return sorted(path for path in found if path.suffix == ".py" or path.is_dir())

    def released(self, name: str) -> Path:
        """Return the file of the versions and limits that are fixed for an assignment."""
        return self.reference / "released" / f"{name}.yaml"

    def proofs(self, name: str) -> Path:
        """Return the file that says which of an imported notebook's tests are proved."""
        return self.reference / "proved" / f"{name}.yaml"

    def equivalents(self, name: str) -> Path:
        return self.reference / "equivalents" / f"{name}.yaml"
