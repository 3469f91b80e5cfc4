"""A file of checks, with what lies beside it, and what can be read off its text."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grader.errors import UserError
from grader.files import read_files
from grader.grading.course_code import read_source

CONFTEST = "conftest.py"


@dataclass(frozen=True)
class CheckFile:
    path: Path
    source: str
    # Helpers and data that the checks find in their current folder, and student code does not.
    support: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, support: dict[str, bytes]) -> "CheckFile":
        if not path.is_file():
            raise UserError("there is no such file", "Write the checks there.", path)
        return cls(path.resolve(), read_source(path)[0], support)

    @classmethod
    def in_course(cls, path: Path, support: Path) -> "CheckFile":
        """With the files in the folder `support`, and any conftest.py that is beside it."""
        shared = path.with_name(CONFTEST)
        files = {CONFTEST: shared.read_bytes()} if shared.is_file() else {}
        return cls.read(path, files | read_files(support))

    @cached_property
    def sources(self) -> list[str]:
        helpers = (content for name, content in self.support.items() if name.endswith(".py"))
        return [self.source, *(content.decode(errors="replace") for content in helpers)]

    @cached_property
    def trees(self) -> list[ast.Module]:
        try:
            return [ast.parse(source.removeprefix("\ufeff")) for source in self.sources]
        except SyntaxError as error:
            raise UserError(f"a file beside it is not Python: {error}", "", self.path) from None

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for tree in self.trees for node in ast.walk(tree)]

    @cached_property
    def words(self) -> frozenset[str]:
        """The names in its code, and in texts such as "builtins.input", but not in its prose."""
        texts = [
            value
            for node in self.nodes
            for _, value in ast.iter_fields(node)
            if type(value) is str and " " not in value
        ]
        return frozenset(re.findall(r"\w+", " ".join(texts)))

    @cached_property
    def imports(self) -> dict[str, str]:
        """The dotted name that each imported name stands for."""
        found: dict[str, str] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import):
                found |= {each.asname or each.name: each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
        return found

    @cached_property
    def imported_at_once(self) -> set[str]:
        """Modules, and names within them, that are imported before any test runs."""
        pending: list[ast.AST] = list(self.trees)
        found = set()
        for node in pending:
            if isinstance(node, ast.Import):
                found |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                found |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
            elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
                pending += ast.iter_child_nodes(node)
        return found

    @cached_property
    def tests_that_discard_answers(self) -> frozenset[str]:
        """The tests that use `agrees` only in statements like `agrees.f(x)`, by name."""
        discarding = {_callee_owner(node) for node in self.nodes}
        uses = {node for node in self.nodes if _names_agrees(node)} - discarding
        functions = (node for node in self.nodes if isinstance(node, ast.FunctionDef))
        tests = [each for each in functions if each.name.startswith("test")]
        keeping = set()
        for test in tests:
            if own := uses and uses.intersection(ast.walk(test)):
                keeping.add(test.name)
                uses -= own
        # A fixture or a helper that keeps an answer may be part of any test.
        return frozenset(() if uses else {each.name for each in tests} - keeping)


def _callee_owner(node: ast.AST) -> ast.AST | None:
    """The `owner` of a statement like `owner.f(x)`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            return owner
    return None


def _names_agrees(node: ast.AST) -> bool:
    match node:
        case ast.Name("agrees") | ast.Constant("agrees"):
            return True
    return False
