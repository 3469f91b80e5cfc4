"""An instructor's project, with each of its files given a role."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from grader.authoring.projects.kinds import WrittenTests
from grader.files import write_files
from grader.model.config import ProjectLayout
from grader.model.course import Course
from grader.source.import_graph import files_reached

# The contents of files, by their paths from the project's folder.
Files = dict[str, bytes]

_GRADESCOPE_FOLDER = re.compile(rb"/autograder/(submission|source)\b")


@dataclass
class Project:
    """What an import has made of the instructor's files, before any of them has been run."""

    # The files that students write, solved. The first is the main one.
    solution: Files
    # Those files as they are handed out.
    starter: Files
    # The files that pytest runs.
    tests: Files
    # What else is handed out, and what else only the tests get.
    given: Files = field(default_factory=dict)
    hidden: Files = field(default_factory=dict)
    python_path: tuple[str, ...] = ()
    pytest_settings: str | None = None
    # The files of tests that students may see.
    public: set[str] = field(default_factory=set)
    # By `file::function`, where the course's own tool gave a test points.
    points: dict[str, float] = field(default_factory=dict)
    # The tests that the course's own tool hides from students, named in the same way.
    secret: set[str] = field(default_factory=set)
    statement: str = ""
    # Whether the instructor gave a starter, and so has said what students get.
    has_starter: bool = False
    # Where the instructor keeps a file, if that is not at its path in the project.
    originals: dict[str, str] = field(default_factory=dict)
    # Each thing that is not carried over as it was.
    notes: list[str] = field(default_factory=list)

    def add_written_tests(self, made: WrittenTests) -> None:
        """Take a pytest file that was written from tests of another kind."""
        self.tests[made.path] = made.source.encode()
        self.points |= {f"{made.path}::{test}": points for test, points in made.points.items()}
        self.secret |= {f"{made.path}::{test}" for test in made.secret}
        self.notes += made.notes

    def leave_gradescope_folders(self) -> None:
        """Make the tests look in the project for what Gradescope keeps in folders of its own."""
        for files in (self.tests, self.hidden):
            for name, content in files.items():
                if name.endswith(".py") and _GRADESCOPE_FOLDER.search(content):
                    files[name] = _GRADESCOPE_FOLDER.sub(b".", content)
                    self.notes.append(f"In {name}, Gradescope's folders are now the project's own.")

    @cached_property
    def never_public(self) -> list[str]:
        """The files of tests that import a copy of the solution, which would go out with them."""
        files = self.hidden | self.tests
        copies = {name for name in self.hidden if self.hidden[name] in self.solution.values()}
        copies = {name for name in copies if not name.endswith("__init__.py")}
        reached = {name: files_reached([name], files, self.python_path) for name in self.tests}
        return [name for name in self.tests if copies.intersection(reached[name])]

    def layout(self, name: str) -> ProjectLayout | None:
        """Return the `project` setting; None for one file and its tests, which need no layout."""
        has_usual_names = [*self.solution, *self.tests] == [f"{name}.py", f"test_{name}.py"]
        if has_usual_names and not (self.python_path or self.pytest_settings):
            return None
        return ProjectLayout(
            tuple(self.solution), tuple(self.tests), self.python_path, self.pytest_settings
        )

    def write(self, course: Course, name: str) -> None:
        """Write all of the assignment's files into a course, but for assignment.yaml."""
        names = ", ".join(f"`{file}`" for file in self.solution)
        statement = self.statement or f"Fill in {names}.\n"
        folder, support = course.exercises / name, course.support(name)
        write_files(folder, self.starter | {"statement.md": statement.encode()})
        write_files(folder / "given", self.given)
        write_files(support, self.hidden)
        has_layout = bool(self.layout(name))
        write_files(course.solution_folder(name) if has_layout else course.reference, self.solution)
        write_files(support if has_layout else support.parent, self.tests)
