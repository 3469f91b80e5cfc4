"""A file of checks, with the helpers and data that lie beside it."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grader.errors import UserError
from grader.files import read_files
from grader.grading.course_code import read_source

CONFTEST = "conftest.py"


@dataclass(frozen=True)
class CheckFile:
    """The text of a file of checks, and of the files that it finds in its current folder."""

    path: Path
    source: str
    # Helpers and data that the checks find in their current folder, and student code does not.
    support: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, support: dict[str, bytes]) -> "CheckFile":
        """Read a file of checks. Raise UserError if it is missing or is not valid Python."""
        if not path.is_file():
            raise UserError("there is no such file", "Write the checks there.", path)
        return cls(path.resolve(), read_source(path)[0], support)

    @classmethod
    def in_course(cls, path: Path, support: Path) -> "CheckFile":
        """Read a file of checks, with the files in `support` and any conftest.py beside it."""
        shared = path.with_name(CONFTEST)
        files = {CONFTEST: shared.read_bytes()} if shared.is_file() else {}
        return cls.read(path, files | read_files(support))

    @cached_property
    def sources(self) -> list[str]:
        """The text of the file itself, and then of each Python helper."""
        helpers = (content for name, content in self.support.items() if name.endswith(".py"))
        return [self.source, *(content.decode(errors="replace") for content in helpers)]

    @cached_property
    def trees(self) -> list[ast.Module]:
        """The syntax tree of each of `sources`."""
        try:
            return [ast.parse(source.removeprefix("\ufeff")) for source in self.sources]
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
