"""Write what is live in a kernel as a module that the engine can grade.

A function goes as the code that defined it, so that feedback can name its lines. Any other value
goes as a pickle, which only a process of the student's own opens.
"""

import ast
import io
import pickle
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

from grader.collecting.notebook import as_python
from grader.grading.check_file import CheckFile
from grader.grading.notebook_tests import tests_in
from grader.model.course import Assignment
from grader.model.work import NotebookNames, Work
from grader.source.notebook_text import HEADER
from grader.source.statements import bound_by

# The text of each cell that the kernel has run. Its position is the number shown beside the cell.
History = list[str]

_VALUES = "kernel values"
_RESTORE = f"""
def __restored__(name):
    import pickle
    with open(f"{_VALUES}/{{name}}", "rb") as file:
        unpickler = type("", (pickle.Unpickler,), {{"persistent_load": globals().get}})
        return unpickler(file).load()
"""


@dataclass(frozen=True)
class CellRun:
    """How a cell's run in the kernel went."""

    has_finished: bool
    seconds: float


@dataclass(frozen=True)
class _Statement:
    cell: int
    first_line: int
    text: str
    node: ast.stmt


def live_work(
    assignment: Assignment, exercises: list[str], namespace: dict[str, Any], history: History
) -> Work:
    """The answers to these exercises, what their checks name, and all that those use."""
    wanted = {name for each in exercises for name in assignment.exercises[each].definitions}
    wanted = {name.partition(".")[0] for name in wanted}
    files_of_checks = (assignment.folder / name for name in assignment.test_files)
    checks = "\n".join(file.read_text("utf-8-sig") for file in files_of_checks)
    pattern = r"(\w+)" if assignment.rules.has_plain_run else r"(?:student_?|agrees)\.(\w+)"
    if assignment.rules.has_notebook_run:  # its tests run among the notebook's names
        tests = tests_in(CheckFile.read(assignment.public_checks, {}))
        codes = (test.code for test in tests if test.question in exercises)
        wanted.update(re.findall(r"\w+", "\n".join(codes)))
    writer = _ModuleWriter(namespace, history)
    for name in sorted(wanted.union(re.findall(pattern, checks))):
        writer.add(name)
    files = writer.files | {assignment.filename: "\n".join([*writer.lines, ""]).encode()}
    names = NotebookNames(cells={count: f"cell [{count}]" for _, count in writer.cells})
    return Work(files, {assignment.filename: writer.cells}, notebooks={assignment.filename: names})


@lru_cache(maxsize=2000)
def statements_of(cell: str) -> list[tuple[int, str, ast.stmt]]:
    """The first line, the text and the tree of each. A cell that is not Python has none."""
    code = as_python(cell)
    try:
        nodes = ast.parse(code).body
    except (SyntaxError, ValueError):
        return []
    lines = code.split("\n")
    firsts = (min(n.lineno for n in (node, *getattr(node, "decorator_list", ()))) for node in nodes)
    return [
        (first, "\n".join(lines[first - 1 : node.end_lineno]), node)
        for first, node in zip(firsts, nodes, strict=True)
    ]


def names_read(node: ast.AST) -> set[str]:
    """Without a function's parameters and its own variables."""
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    own = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        shared = {n for each in ast.walk(node) if isinstance(each, ast.Global) for n in each.names}
        own |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
        defaults = (*node.args.defaults, *filter(None, node.args.kw_defaults))
        shared = shared.union(*map(names_read, defaults))
        return ({each.id for each in names} - own) | shared
    own = set() if isinstance(node, ast.ClassDef) else own
    return {each.id for each in names if isinstance(each.ctx, ast.Load)} - own


class _ModuleWriter:
    def __init__(self, namespace: dict[str, Any], history: History) -> None:
        self.lines = [HEADER, *_RESTORE.split("\n")]
        self.cells: list[tuple[int, int]] = []
        self.files: dict[str, bytes] = {}
        self._namespace = namespace
        self._seen: set[object] = set()
        self._statements: dict[str, list[_Statement]] = {}
        for number, cell in enumerate(history):
            for first, text, node in statements_of(cell):
                for name in bound_by(node):
                    self._statements.setdefault(name, []).append(
                        _Statement(number, first, text, node)
                    )

    def add(self, name: str) -> None:
        """Write a name's definition, below those of the names that it needs."""
        if name in self._seen or name not in self._namespace:
            return
        self._seen.add(name)
        value, statement = self._namespace[name], self._statement_of(name)
        if isinstance(value, ModuleType):
            # `import scipy.stats` defines `scipy`, and makes more of it usable.
            imports = (each for each in self._statements.get(name, ()) if "." in each.text)
            self.lines += [each.text for each in imports if isinstance(each.node, ast.Import)]
            self.lines.append(f"import {value.__name__} as {name}")
        elif value is ...:
            self.lines.append(f"{name} = ...")
        elif statement and (_is_code(value) or not self._add_value(name, value)):
            self._add_statement(statement)
        elif not statement and "*" in self._statements and name not in ("display", "get_ipython"):
            self._add_value(name, value)

    def _statement_of(self, name: str) -> _Statement | None:
        """The last that sets a name; but a `def` that an error kept from running does not count."""
        value, statements = self._namespace[name], self._statements.get(name, [])
        if isinstance(value, FunctionType):
            import linecache

            code = value.__code__
            cell = "".join(linecache.getlines(code.co_filename))
            ran = [
                it for it in statements if it.first_line <= code.co_firstlineno and it.text in cell
            ]
            statements = ran or statements
        return statements[-1] if statements else None

    def _add_statement(self, statement: _Statement) -> None:
        if statement in self._seen:
            return
        self._seen.add(statement)
        # What a function uses need only be there when it is called.
        for name in sorted(names_read(statement.node)):
            self.add(name)
        self.cells.append((len(self.lines) + 1, statement.cell))
        self.lines += [*[""] * (statement.first_line - 1), *statement.text.split("\n")]

    def _add_value(self, name: str, value: object) -> bool:
        """False if it cannot be pickled."""
        pickler = _Pickler(file := io.BytesIO(), self._namespace)
        try:
            pickler.dump(value)
        except Exception:  # a generator, say, is made again by the statement that made it
            return False
        for needed in pickler.needed:
            self.add(needed)
        self.files[f"{_VALUES}/{name}"] = file.getvalue()
        self.lines.append(f"{name} = __restored__({name!r})")
        return True


class _Pickler(pickle.Pickler):
    """Refers by name to the notebook's own classes and functions."""

    def __init__(self, file: io.BytesIO, names: Collection[str]) -> None:
        super().__init__(file)
        self.needed: list[str] = []
        self._names = names

    def persistent_id(self, value: Any) -> str | None:
        is_own = isinstance(value, type | FunctionType) and value.__module__ == "__main__"
        if not (is_own and value.__name__ in self._names):
            return None
        self.needed.append(value.__name__)
        return str(value.__name__)


def _is_code(value: object) -> bool:
    """Whether it is a function or a class, perhaps under a decorator."""
    return isinstance(value, type | FunctionType) or hasattr(value, "__wrapped__")
