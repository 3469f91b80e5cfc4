"""Read the list of courses, and lay out each one's solved project and its submissions."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

LIST = Path(__file__).with_name("courses.yaml")

Work = dict[str, bytes]
"""The files that one student hands in, by their paths in the project."""


class Course(msgspec.Struct, forbid_unknown_fields=True):
    """One entry of courses.yaml, whose first lines say what each field means."""

    name: str
    shape: str
    solved: list[str]
    student: list[str]
    tool: str
    without: list[str] = []
    arguments: list[str] = []
    options: list[str] = []
    starter: str | None = None
    libraries: list[str] = []
    copies: list[str] = []
    by_chance: list[str] = []


def read_courses(file: Path = LIST) -> list[Course]:
    """Return the courses that a file lists."""
    return msgspec.yaml.decode(file.read_bytes(), type=list[Course])


@dataclass(frozen=True)
class Sources:
    """The folders in which the paths of courses.yaml lie."""

    checkouts: Path
    solutions: Path | None = None

    def find(self, path: str) -> Path:
        """Return the place of a path. Raises FileNotFoundError if nothing is there."""
        is_private = path.startswith("solutions:")
        root = self.solutions if is_private else self.checkouts
        if root is None or not (root / path.removeprefix("solutions:")).exists():
            raise FileNotFoundError(path)
        return root / path.removeprefix("solutions:")


def lay_out_solved(course: Course, sources: Sources, folder: Path) -> None:
    """Make `folder` the project as its instructor has it: solved, and with its tests."""
    for layer in course.solved:
        origin, _, destination = layer.partition(" -> ")
        source = sources.find(origin)
        if source.is_dir():
            clutter = shutil.ignore_patterns(".git", "__pycache__")
            shutil.copytree(source, folder / destination, ignore=clutter, dirs_exist_ok=True)
        else:
            shutil.copy(source, folder / destination)
    for path in course.without:
        (folder / path).unlink()


def read_work(folder: Path, names: Iterable[str]) -> Work:
    """Return those of the named files that a folder has."""
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def write_work(work: Work, names: Iterable[str], folder: Path) -> None:
    """Put one student's files in the place of the named ones, which keep their permissions."""
    for name in names:
        file = folder / name
        if name in work:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(work[name])
        else:
            file.unlink(missing_ok=True)
