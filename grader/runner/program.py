"""A student's modules, run one top-level statement at a time."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from grader.protocol.calling import describe
from grader.protocol.messages import Failure, Load, Reply, Running, Skipped
from grader.runner import edits, salvage
from grader.runner.importing import Importer
from grader.runner.outline import imports_within, survey
from grader.runner.surroundings import STUDENT_BUILTINS

Namespace = dict[str, Any]


class Program:
    def __init__(self, request: Load, announce: Callable[[Running | Reply], None]) -> None:
        self.files = {f"{name}.py" for name in request.sources}
        self.skipped: list[Skipped] = []
        self._request = request
        self._announce = announce
        self._loading = True
        self._statements: dict[str, list[salvage.Statement]] = {}
        self._edits: dict[str, list[edits.Edit]] = {}
        self._importer = Importer(request, self._execute)
        self._builtins = vars(builtins) | STUDENT_BUILTINS | {"__import__": self._importer}
        self.outline, self._definitions = survey(request.main, request.sources, self._parsed)

    def load(self) -> None:
        sys.meta_path.insert(0, self._importer)
        self._importer.own(self._request.main)
        self._loading = False

    def function(self, name: str) -> Callable[..., Any] | None:
        found = vars(self._importer.own(self._request.main)).get(name)
        return found if callable(found) else None

    def edits(self, name: str) -> list[edits.Edit]:
        if name not in self._edits:
            definition = self._definitions.get(name)
            self._edits[name] = edits.repairs(definition[1]) if definition else []
        return self._edits[name]

    def edited(self, name: str, number: int) -> AbstractContextManager[None]:
        module, node = self._definitions[name]
        with self.edits(name)[number].applied():
            code = salvage.compile_statement(node, f"{module}.py", annotations=False)
        namespace = vars(self._importer.modules[module])
        namespace[edits.NUMPY] = np
        defined: Namespace = {}
        exec(code, namespace, defined)
        return _rebound([(*place, defined[name]) for place in self._places(module, name)])

    def helped(self, stand_ins: dict[str, Namespace]) -> AbstractContextManager[None]:
        return _rebound(
            [
                (*place, stand_in)
                for module, functions in stand_ins.items()
                for name, stand_in in functions.items()
                for place in self._places(module, name)
            ]
        )

    def _places(self, owner: str, name: str) -> Iterator[tuple[Namespace, str]]:
        """Each global that holds a function, or would if its definition or import had worked."""
        modules = self._importer.modules
        original = vars(modules[owner]).get(name) if owner in modules else None
        for key, module in modules.items():
            namespace = vars(module)
            if original is not None:
                yield from (
                    (namespace, each) for each, held in namespace.items() if held is original
                )
                continue
            statements = self._statements[key]
            if key == owner or any(name in each.names and not each.code for each in statements):
                yield namespace, name
            for source, alias in (
                found for each in statements for found in imports_within(each.node)
            ):
                if source == owner and alias.name in (name, "*"):
                    yield namespace, alias.asname or name

    def _parsed(self, key: str) -> list[salvage.Statement]:
        if key not in self._statements:
            self._statements[key] = salvage.split(self._request.sources[key], f"{key}.py")
        return self._statements[key]

    def _execute(self, key: str, module: ModuleType) -> None:
        file, namespace = f"{key}.py", vars(module)
        namespace["__builtins__"] = self._builtins
        lost: dict[str, tuple[Any, int]] = {}
        for position, statement in enumerate(self._parsed(key)):
            at_risk = {
                name: namespace[name]
                for name in statement.names
                if name in self._request.exercises and callable(namespace.get(name))
            }
            if failure := self._run(statement, file, position, namespace):
                self.skipped.append(Skipped(file, statement.line, statement.names, failure))
            lost |= {name: (function, statement.line) for name, function in at_risk.items()}
        # A notebook's `posterior = posterior(scores)` should not cost the function.
        for name, (function, line) in lost.items():
            if not callable(namespace.get(name)):
                namespace[name] = function
                message = (
                    f"This uses the name `{name}` for a value. Your function was graded instead."
                )
                self.skipped.append(Skipped(file, line, (), Failure("mended", message=message)))

    def _run(
        self, statement: salvage.Statement, file: str, position: int, namespace: Namespace
    ) -> Failure | None:
        node = statement.node
        if statement.code is None or node is None:
            return statement.failure
        if failure := self._request.avoid.get((file, position)):
            return failure
        is_watched = self._loading and not _runs_nothing(node)
        if is_watched:
            needed = self._request.needed
            if (
                needed is not None
                and needed.isdisjoint(statement.names)
                and "*" not in statement.names
            ):
                return Failure("not run")
            self._announce(Running(file, position, statement.line))
        try:
            try:
                exec(statement.code, namespace)
            except Exception:
                if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                    raise
                # An annotation that names something undefined should not cost its function.
                exec(salvage.compile_statement(node, file, annotations=False), namespace)
        except BaseException as error:
            failure = describe(error, self.files)
            if is_watched and isinstance(error, MemoryError):
                self._announce(Reply(failure=failure))  # what it holds would starve the rest
            return failure
        return None


@contextmanager
def _rebound(bindings: list[tuple[Namespace, str, Any]]) -> Iterator[None]:
    before = [(namespace, name, namespace.get(name)) for namespace, name, _ in bindings]
    for namespace, name, value in bindings:
        namespace[name] = value
    try:
        yield
    finally:
        for namespace, name, value in before:
            if value is None:
                namespace.pop(name, None)
            else:
                namespace[name] = value


def _runs_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return not (node.decorator_list or node.args.defaults or node.args.kw_defaults)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
