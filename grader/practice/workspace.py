"""Find a student's own work, and the assignment that it answers."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.collecting.pack import Packer, Packing
from grader.collecting.tree import Node, on_disk
from grader.errors import Refusal, UserError
from grader.model.course import Assignment, Course
from grader.model.work import Work

# In a handout, the assignment's public files and its answer key are in this folder.
CHECKS_FOLDER = "checks"
KEY_FILE = "answers.msgpack"
NAME_FILE = "name.txt"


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
        """The work in the current folder if there is any, else the stub where it lies."""
        assignment = course.assignment(name)
        return cls(assignment, Path.cwd() if _is_here(name) else assignment.folder, course)

    def files(self) -> list[Path]:
        """All that may be part of the work."""
        walk, assignment = self._packer.walk(self._nodes()), self.assignment
        paths = list(walk.files)
        if assignment.rules.has_notebook_run and not assignment.shared_data:
            with suppress(Refusal):  # `packing` tells the student of it
                paths += walk.data_in(PurePosixPath())
        return [self.folder / path for path in paths]

    def packing(self) -> Packing:
        """The work as intake would find it. Raises Refusal."""
        if not (packing := self._packer.pack(self._nodes())):
            raise Refusal(f"There is no `{self.assignment.filename}`, and no notebook.")
        return packing

    def work(self) -> Work:
        return self.packing().read()

    @cached_property
    def _packer(self) -> Packer:
        return Packer(self.assignment)

    def _nodes(self) -> list[Node]:
        course = self.course
        own = [course.exercises, course.reference] if course else []
        own += [self.folder / f"{self.assignment.name}.zip"]  # the handout, where it was unpacked
        children = on_disk(self.folder, {str(path.resolve()) for path in own}).children
        assert children
        if course and self.folder == self.assignment.folder:
            return [*children(), *(on_disk(each.stub) for each in self.assignment.earlier)]
        return children()


def _is_here(name: str) -> bool:
    return Path(f"{name}.py").exists() or Path(f"{name}.ipynb").exists()


def find_workspaces(
    names: list[str], course_folder: Path | None, handout: Path | None
) -> list[Workspace]:
    if handout:
        return [Workspace.in_handout(handout)]
    course = Course.find(course_folder)
    named = [name for name in course.names if name in names]
    here = [name for name in course.names if _is_here(name)]
    return [Workspace.in_course(course, name) for name in named or here or course.names]
