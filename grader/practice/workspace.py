"""Find a student's own work, and the assignment that it answers."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.model.course import Assignment, Course
from grader.model.work import Work

# In a handout, the assignment's public files and its answer key are in this folder.
CHECKS_FOLDER = "checks"
KEY_FILE = "answers.msgpack"
NAME_FILE = "name.txt"
_NOT_THE_STUDENTS = (
    "check.py",
    "conftest.py",
    "judges.py",
    "plots.py",
    "checks",
    "grader",
    "reference",
)
_MAX_DATA_BYTES = 2_000_000


@dataclass(frozen=True)
class Workspace:
    assignment: Assignment
    folder: Path
    # None in a handout, which has a recorded answer key instead of a reference.
    course: Course | None = None

    @classmethod
    def in_handout(cls, folder: Path) -> "Workspace":
        checks = folder / CHECKS_FOLDER
        if not (checks / NAME_FILE).is_file():
            raise UserError("the public checks are gone", "Restore them from the handout.", checks)
        return cls(Assignment((checks / NAME_FILE).read_text("utf-8").strip(), checks), folder)

    @classmethod
    def in_course(cls, course: Course, name: str) -> "Workspace":
        """The module in the current folder if there is one, else the stub where it lies."""
        assignment = course.assignment(name)
        here = Path.cwd() if Path(assignment.filename).exists() else assignment.folder
        return cls(assignment, here, course)

    def files(self) -> dict[str, Path]:
        """By the name that the student's code knows each under."""
        found = [
            file
            for file in (*self.folder.glob("*.py"), *self.folder.glob("*.csv"), *self._packages())
            if file.name not in _NOT_THE_STUDENTS and not file.name.startswith("test_")
            # An editor's lock file may be a link to nowhere.
            if file.is_file() and (file.suffix == ".py" or file.stat().st_size < _MAX_DATA_BYTES)
        ]
        found += filter(Path.is_file, map(self.folder.joinpath, self.assignment.filenames))
        files = {file.relative_to(self.folder).as_posix(): file for file in found}
        if self.course and self.folder == self.assignment.folder:
            earlier = map(self.course.assignment, self.assignment.config.uses)
            files |= {each.filename: each.stub for each in earlier}
        return files

    def _packages(self) -> list[Path]:
        """The modules in those folders that the student's module names."""
        module = self.folder / self.assignment.filename
        words = set(re.findall(rb"\w+", module.read_bytes())) if module.is_file() else set()
        return [
            file
            for folder in self.folder.glob("*/")
            if os.fsencode(folder.name) in words and folder.name not in _NOT_THE_STUDENTS
            if not (folder / "pyvenv.cfg").exists()
            for file in folder.rglob("*.py")
        ]

    def work(self) -> Work:
        return Work({name: file.read_bytes() for name, file in self.files().items()})


def find_workspaces(
    names: list[str], course_folder: Path | None, handout: Path | None
) -> list[Workspace]:
    if handout:
        return [Workspace.in_handout(handout)]
    course = Course.find(course_folder)
    named = [name for name in course.names if name in names]
    here = [name for name in course.names if Path(f"{name}.py").exists()]
    return [Workspace.in_course(course, name) for name in named or here or course.names]
