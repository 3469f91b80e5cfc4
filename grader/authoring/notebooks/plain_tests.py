"""Recognise the tests in a plain notebook's code, and in the modules beside it. None is run."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.notebooks.foreign import Foreign, ForeignQuestion, ForeignTest, Origin
from grader.authoring.notebooks.starter import statements_in
from grader.source.imports import modules_named_by
from grader.source.statements import bound_by

NAMED_AS_A_TEST = re.compile(r"(?:^|[_.])(?:tests?|check(?:s|er)?|grader?)(?:$|[_.\d])", re.I)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class KnownFunctions:
    """The functions that a notebook has defined or imported so far, and which of them are tests.

    A function is a test if it asserts something, and it or its module is named as a test.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._asserting: set[str] = set()
        # Those of a module that are named as tests, but assert nothing.
        self._silent: set[str] = set()
        # The modules that are named as tests, but are not valid Python.
        self.broken: list[str] = []

    def note(self, statements: list[ast.stmt]) -> None:
        """Take note of the functions that a cell defines or imports."""
        self._asserting |= set(filter(NAMED_AS_A_TEST.search, _asserting_functions(statements)))
        for node in statements:
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            for module in modules_named_by(node):
                file = self._folder / f"{module.replace('.', '/')}.py"
                if file.is_file():
                    self._note_module(module, file)
            renamed = (alias for alias in node.names if alias.name in self._asserting)
            self._asserting |= {alias.asname for alias in renamed if alias.asname}

    def is_test(self, statement: ast.stmt) -> bool:
        """Return whether running a top-level statement asserts something."""
        if isinstance(statement, _Function | ast.ClassDef):
            return False
        return _asserts(statement, self._asserting)

    def called_without_assertions(self, statements: list[ast.stmt]) -> list[str]:
        """Return the functions that a cell calls which are named as tests, but assert nothing."""
        calls = (node for statement in statements for node in ast.walk(statement))
        return sorted(self._silent.intersection(map(_called_name, calls)))

    def _note_module(self, module: str, file: Path) -> None:
        if (statements := statements_in(file.read_text("utf-8-sig", "replace"))) is None:
            self.broken += [file.name] if NAMED_AS_A_TEST.search(module) else []
            return
        functions = (node.name for node in statements if isinstance(node, _Function))
        named = {name for name in functions if NAMED_AS_A_TEST.search(f"{module}.{name}")}
        asserting = _asserting_functions(statements)
        self._asserting |= named & asserting
        self._silent |= {name for name in named - asserting if NAMED_AS_A_TEST.search(name)}


def questions_of_test_files(foreign: Foreign) -> list[ForeignQuestion]:
    """Return a hidden question for each test function of the files that import the notebook."""
    folder, stem = foreign.file.parent, foreign.file.stem
    paths = sorted({*folder.glob("*test*.py"), *folder.glob("tests/*.py")})
    questions = []
    for path in paths:
        statements = statements_in(path.read_text("utf-8-sig", "replace")) or []
        imports = [node for node in statements if _imports_notebook(node, stem)]
        tests = [
            node for node in statements if getattr(node, "name", "").lower().startswith("test")
        ]
        if not imports:
            continue
        helpers = [node for node in statements if node not in (*imports, *tests)]
        for test in tests:
            name = getattr(test, "name", "")
            if not isinstance(test, ast.FunctionDef) or test.args.args or test.decorator_list:
                foreign.problems.append(
                    f"{path.name}: `{name}` needs pytest to run it. Beside a notebook, a test must"
                    " be a function with no parameter and no decorator"
                )
                continue
            lines = [*_aliases(imports), *map(ast.unparse, _needed_by(test, helpers))]
            code = "\n".join([*lines, ast.unparse(test), f"_ = {name}()"])
            only_test = ForeignTest(Origin(path), code, 1, True)
            questions.append(ForeignQuestion(Origin(path), name, 1, [], [only_test]))
    return questions


def _imports_notebook(node: ast.stmt, stem: str) -> bool:
    """As `from hw import f` or `from ipynb.fs.full.hw import f` does."""
    return isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[-1] == stem


def _aliases(imports: list[ast.stmt]) -> Iterator[str]:
    for alias in (alias for node in imports for alias in getattr(node, "names", ())):
        if alias.asname:
            yield f"{alias.asname} = {alias.name}"


def _needed_by(test: ast.stmt, helpers: list[ast.stmt]) -> list[ast.stmt]:
    """The statements of its file that a test uses, directly or not, in their order."""
    needed = [test]
    for user in needed:
        used = {"*", *(node.id for node in ast.walk(user) if isinstance(node, ast.Name))}
        needed += [node for node in helpers if node not in needed and used & set(bound_by(node))]
    return [node for node in helpers if node in needed]


def _asserting_functions(statements: list[ast.stmt]) -> set[str]:
    """The top-level functions that assert something, or call one that does."""
    functions = [node for node in statements if isinstance(node, _Function)]
    found: set[str] = set()
    while more := {node.name for node in functions if _asserts(node, found)} - found:
        found |= more
    return found


def _asserts(statement: ast.stmt, asserting: set[str]) -> bool:
    for node in ast.walk(statement):
        name = _called_name(node)
        is_raised = isinstance(node, ast.Raise) and "AssertionError" in ast.unparse(node)
        if isinstance(node, ast.Assert) or is_raised or name in asserting:
            return True
        if name.startswith("assert"):  # as NumPy, pandas and unittest name theirs
            return True
    return False


def _called_name(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""
