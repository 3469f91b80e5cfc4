"""The files of an assignment's checks, with the helpers and data that lie beside them."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.errors import UserError
from grader.files import read_files
from grader.grading.course_code import read_source
from grader.model.config import ProjectLayout
from grader.protocol.case_ids import split_file
from grader.source.import_graph import files_reached, place_on_path

CONFTEST = "conftest.py"


@dataclass(frozen=True)
class CheckFile:
    """The text of the checks, and of the files that they find in their current folder."""

    # The file of checks. For a project, which may have several, it is the folder that holds them.
    path: Path
    # The text of each file of checks, by its path from the checks' current folder.
    tests: dict[str, str]
    # Helpers and data that the checks find in their current folder, and student code does not.
    support: dict[str, bytes] = field(default_factory=dict)
    project: ProjectLayout | None = None

    @classmethod
    def read(cls, path: Path, support: dict[str, bytes]) -> "CheckFile":
        """Read a file of checks. Raise UserError if it is missing or is not valid Python."""
        return cls(path.resolve(), {path.name: _text_of(path)}, support)

    @classmethod
    def in_course(cls, path: Path, support: Path) -> "CheckFile":
        """Read a file of checks, with the files in `support` and any conftest.py beside it."""
        shared = path.with_name(CONFTEST)
        files = {CONFTEST: shared.read_bytes()} if shared.is_file() else {}
        return cls.read(path, files | read_files(support))

    @classmethod
    def of_project(
        cls, folder: Path, project: ProjectLayout, files: dict[str, bytes]
    ) -> "CheckFile":
        """Read a project's tests from a folder. The rest of `files` are their helpers and data."""
        tests = {name: _text_of(folder / name) for name in project.tests}
        support = {name: content for name, content in files.items() if name not in tests}
        return cls(folder.resolve(), tests, support, project)

    @property
    def python_path(self) -> tuple[str, ...]:
        """The folders, other than the current one, that Python imports from."""
        return self.project.python_path if self.project else ()

    def file_of(self, test: str) -> str:
        """Return the key in `tests` of the file that holds a test, or a case."""
        return split_file(test)[0] or next(iter(self.tests))

    def on_disk(self, name: str) -> Path:
        """Return where the instructor keeps one of `tests`."""
        return self.path / name if self.project else self.path

    def line(self, test: str, number: int) -> str:
        """Return a line of the file that holds a test, stripped; empty if there is no such line."""
        lines = self.tests.get(self.file_of(test), "").split("\n")
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""

    @cached_property
    def import_folders(self) -> list[str]:
        """The folders that pytest would have on Python's path. The current one is ""."""
        homes = (place_on_path(name, self.support)[0] for name in (*self.tests, *self.conftests))
        return list(dict.fromkeys([*homes, *self.python_path, ""]))

    @cached_property
    def helper_modules(self) -> set[str]:
        """Every name under which a Python file of `support`, or its package, can be imported."""
        names = set()
        for file in map(PurePosixPath, self.support):
            for folder in filter(file.is_relative_to, self.import_folders):
                parts = file.relative_to(folder).with_suffix("").parts
                if file.suffix == ".py":
                    names |= {".".join(parts[:length]) for length in range(1, len(parts) + 1)}
        return names

    @cached_property
    def conftests(self) -> list[str]:
        """Each conftest.py that pytest reads for these tests, the outermost first."""
        folders = (folder for name in self.tests for folder in PurePosixPath(name).parents[::-1])
        names = dict.fromkeys(str(folder / CONFTEST) for folder in folders)
        return [name for name in names if name in self.support]

    @cached_property
    def python_files(self) -> dict[str, str]:
        """The text of each file of checks, and then of each helper that those import."""
        files = self.support | {name: text.encode() for name, text in self.tests.items()}
        reached = files_reached([*self.tests, *self.conftests], files, self.python_path)
        return {name: files[name].decode("utf-8-sig", "replace") for name in reached}

    @cached_property
    def sources(self) -> list[str]:
        """The texts of `python_files`."""
        return list(self.python_files.values())

    @cached_property
    def trees(self) -> list[ast.Module]:
        """The syntax tree of each of `sources`."""
        try:
            return [ast.parse(text, name) for name, text in self.python_files.items()]
        except SyntaxError as error:
            raise UserError(f"a file beside it is not Python: {error}", "", self.path) from None

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node of every one of `trees`."""
        return [node for tree in self.trees for node in ast.walk(tree)]

    @cached_property
    def imports(self) -> dict[str, str]:
        """The dotted name that each imported name stands for."""
        found: dict[str, str] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import):
                found |= {alias.asname or alias.name: alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
        return found

    @cached_property
    def imported_packages(self) -> set[str]:
        """The top-level packages and modules that it imports."""
        return {dotted.partition(".")[0] for dotted in self.imports.values()}

    @cached_property
    def imported_at_once(self) -> set[str]:
        """Modules, and names within them, that are imported before any test runs."""
        pending: list[ast.AST] = list(self.trees)
        found = set()
        for node in pending:
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
            elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
                pending += ast.iter_child_nodes(node)
        return found


def _text_of(file: Path) -> str:
    if not file.is_file():
        raise UserError("there is no such file", "Write the checks there.", file)
    return read_source(file)[0]
