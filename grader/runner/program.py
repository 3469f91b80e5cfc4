"""Load a student's modules one top-level statement at a time, so that a failure spoils only one."""

import ast
import builtins
import copy
import os
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from inspect import CO_COROUTINE
from itertools import islice
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

import msgspec

from grader.protocol.calling import describe
from grader.protocol.messages import Failure, Load, Reply, Running, Skipped, module_name
from grader.protocol.services import (
    ITEMS,
    METHOD,
    NOTES,
    NUMBERS,
    PICTURES,
    RUN,
    RUN_AGAIN,
    TRY,
    TURN_TO,
    VALUES,
    WATCH,
)
from grader.protocol.watched import Trial, Watch
from grader.repair.student_side.noting import noted_numbers, noted_values
from grader.runner import questions
from grader.runner.capture import standard_input
from grader.runner.importing import Importer
from grader.runner.method_stand_ins import call_on_attributes
from grader.runner.questions import Questions
from grader.runner.surroundings import STUDENT_BUILTINS, reseed
from grader.runner.watching_questions import QuestionWatcher
from grader.source import notebook_text
from grader.source import statements as source_statements
from grader.source.outline import Function, build_outline, computes_nothing
from grader.source.statements import LAZY_ANNOTATIONS, Statement

if TYPE_CHECKING:  # it brings IPython, which only an imported notebook needs
    from grader.runner.shell_cells import ShellCells

Namespace = dict[str, Any]

_MAX_ITEMS = 10_000
# After this many accidents in cells that IPython runs, test cells are left out of the loading.
_ACCIDENTS_BEFORE_TESTS_ARE_LEFT_OUT = 2

# The name by which a class body reports a member that failed.
_REPORT = "__statgrade_skipped__"
_UNSET = object()


class _AllModules:
    """One object whose attributes are the globals of all the student's modules."""

    def __init__(self, find: Callable[[str, Any], Any]) -> None:
        self.__find = find

    def __getattr__(self, name: str) -> Any:
        if (value := self.__find(name, _UNSET)) is _UNSET:
            raise AttributeError(f"your files define no `{name}`", name=name)
        return value


class Program:
    """A student's modules: their outline, their loading, and access to what they define.

    Making one runs no student code. `announce` is told of each statement before it runs, so that
    the trusted side knows which to blame if the process dies.
    """

    def __init__(self, request: Load, announce: Callable[[Running | Reply], None]) -> None:
        self.files = {f"{name}.py" for name in request.sources}
        self.folder = os.getcwd()  # noqa: PTH109
        self.skipped: list[Skipped] = []
        self.statements: dict[str, list[Statement]] = {}
        self.importer = Importer(request, self._execute)
        self.builtins = STUDENT_BUILTINS
        self.builtins["__import__"] = self.importer
        self.everything = _AllModules(self.find)
        self._names = [
            module_name(key, request.python_path) for key in request.modules or [request.main]
        ]
        self._request = request
        self._announce = announce
        self._loading = True
        self._questions: Questions | None = None
        self._watcher: QuestionWatcher | None = None
        self._event_loop: Any = None
        # What the trusted side may call by name, as if the student had defined it.
        self._services = {
            TURN_TO: self._turn_to,
            RUN_AGAIN: self._run_again,
            VALUES: self._values,
            PICTURES: self._pictures,
            WATCH: self._watch,
            TRY: self._try,
            ITEMS: self._items,
            METHOD: self._method,
            NUMBERS: noted_numbers,
            NOTES: noted_values,
            RUN: self._run_lines,
        }
        self.outline, self.definitions = build_outline(request, self._statements_of)

    def load(self) -> None:
        """Run the requested modules. Statements that fail are listed in `skipped`."""
        sys.meta_path.insert(0, self.importer)
        sys.argv = [f"{self._request.main}.py"]
        python_path = self._request.python_path
        sys.path[:0] = [f"{self.folder}{os.sep}{folder}" for folder in python_path]
        for key in self._request.modules:
            self.importer.own(module_name(key, python_path))
        self._loading = False

    def find(self, name: str, default: Any = None) -> Any:
        """Return the service of this name, or the name's value in the first module that has it."""
        if name in self._services:
            return self._services[name]
        for module in self._names:
            if name in (namespace := vars(self.importer.own(module))):
                return namespace[name]
        return default

    def definition(self, name: str) -> tuple[str, Function]:
        """Return the module and the tree of a function or a method."""
        module, statement = self.definitions[name]
        assert isinstance(statement.node, Function)
        return module, statement.node

    def functions(self) -> frozenset[str]:
        """Return the names of the top-level functions that are callable after loading."""
        named = (name for name in self.definitions if self._request.modules and "." not in name)
        return frozenset(name for name in named if callable(self.find(name)))

    def run_script(self, file: str, arguments: list[str] | None, typed: str | None) -> None:
        """Run a file as `python file` would. With None, the arguments or input stay as they are."""
        if (key := file.removesuffix(".py")) not in self._request.sources:
            raise FileNotFoundError(f"there is no `{file}`")
        module = ModuleType("__main__")
        vars(module).update(__file__=str(Path(self.folder, file)), __builtins__=self.builtins)
        bindings: list[tuple[Any, str, Any]] = [(sys.modules, "__main__", module)]
        if arguments is not None:
            bindings.append((vars(sys), "argv", [file, *arguments]))
        if typed is not None:
            bindings.append((vars(sys), "stdin", standard_input(typed)))
        code = compile(self._request.sources[key], file, "exec", dont_inherit=True)
        with rebound(bindings), self.importer.afresh():
            exec(code, vars(module))

    def _statements_of(self, key: str) -> list[Statement]:
        if key not in self.statements:
            self.statements[key] = source_statements.split(self._request.sources[key], f"{key}.py")
        return self.statements[key]

    def _turn_to(self, question: str) -> None:
        """Set the main module's names to what they were at the end of a question."""
        statements = self._statements_of(self._request.main)
        stubs = {statement.line for statement in statements if computes_nothing(statement.node)}

        def is_unwritten(value: object) -> bool:
            is_stub = isinstance(value, FunctionType) and value.__code__.co_firstlineno in stubs
            return is_stub or value is ...

        self.importer.own(self._request.main)
        if self._questions:
            self._questions.turn_to(question, is_unwritten)

    def _values(self, names: list[str]) -> dict[str, bytes]:
        """Return these globals of the main module, pickled."""
        return questions.pickled(vars(self.importer.own(self._request.main)), names)

    def _items(self, name: str, /, *args: Any, **kwargs: Any) -> list[Any] | None:
        """Call a function and list what it yields. None unless it is an iterator that soon ends."""
        result = getattr(self.everything, name)(*args, **kwargs)
        items = list(islice(result, _MAX_ITEMS)) if isinstance(result, Iterator) else None
        return items if items is not None and len(items) < _MAX_ITEMS else None

    def _method(self, name: str, /, *args: Any, **kwargs: Any) -> object:
        """Call `Class.method` on an object whose attributes are the first of `args`."""
        owner, _, method = name.partition(".")
        return call_on_attributes(self.find(owner), method, *args, **kwargs)

    def _run_lines(self, text: str, module: str) -> Any:
        """Run lines among a copy of a module's names, or none, and return the last one's value."""
        namespace = {"__name__": "__main__", "__builtins__": self.builtins}
        if module:
            namespace |= vars(self.importer.own(module_name(module, self._request.python_path)))
        tree = ast.parse(text)
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, "<lines>", "exec", dont_inherit=True), namespace)
        return eval(ast.unparse(last), namespace) if last else None

    def _pictures(self, question: str) -> list[bytes]:
        return self._questions.pictures(question) if self._questions else []

    def _watch(self, request: bytes) -> bytes:
        """Run the main module, which has not been loaded, and watch some of its questions."""
        self._watcher = QuestionWatcher(msgspec.msgpack.decode(request, type=list[Watch]))
        self.importer.own(self._request.main)
        return msgspec.msgpack.encode(self._watcher.watched)

    def _try(self, request: bytes) -> bytes:
        assert self._watcher
        trial = msgspec.msgpack.decode(request, type=Trial)
        names = vars(self.importer.own(self._request.main))
        return msgspec.msgpack.encode(self._watcher.run(trial, names))

    def _run_again(self, corrections: dict[str, dict[str, bytes | None]]) -> None:
        """Run the main module anew, with these answers put right at the end of their questions.

        An answer is pickled, or is None to keep the stand-in that now holds its name.
        """
        module = self.importer.own(self._request.main)
        namespace = vars(module)
        right = {
            question: {
                name: namespace.get(name) if value is None else pickle.loads(value)
                for name, value in answers.items()
            }
            for question, answers in corrections.items()
        }
        for name in [name for name in namespace if not name.startswith("__")]:
            del namespace[name]
        reseed()
        self._execute(self._request.main, module, right)

    def _execute(
        self, key: str, module: ModuleType, corrections: dict[str, Namespace] | None = None
    ) -> None:
        """Run a module's statements in order. `corrections` replace wrong answers, by question."""
        file, namespace, source = f"{key}.py", vars(module), self._request.sources[key]
        namespace["__builtins__"] = self.builtins
        is_notebook, statements = notebook_text.is_notebook(source), self._statements_of(key)
        run = None
        if key == self._request.main and (is_notebook or notebook_text.has_questions(source)):
            run = self._questions = Questions(source, namespace, reseed)
            run.corrections = corrections or {}
        cells = None
        if key == self._request.main and self._request.has_shell:
            from grader.runner.shell_cells import ShellCells

            cells = ShellCells(module, file, source)
        # Where no end of a question is marked, an answer is put right wherever it is set.
        unmarked = {
            name: value
            for question, answers in (corrections or {}).items()
            if notebook_text.code_of_question(source, question) is None
            for name, value in answers.items()
        }
        watching = ((key == self._request.main and self._watcher) or QuestionWatcher()).around
        # The graded functions whose names were set again, each with the line that did so.
        overwritten: dict[str, tuple[Any, int]] = {}
        for position, written in enumerate(statements):
            self._advance(written.line, file, run, cells)
            if not (statement := cells.as_run(written) if cells else written):
                continue
            at_risk = {
                name: namespace[name]
                for name in statement.names
                if name in self._request.exercises and callable(namespace.get(name))
                if name in self.definitions
            }
            with watching(position, statement, file, namespace) as to_run:
                failure = self._run(to_run, file, position, namespace)
            if failure:
                self.skipped.append(Skipped(file, statement.line, statement.names, failure))
            overwritten |= {name: (function, statement.line) for name, function in at_risk.items()}
            if unmarked:
                namespace |= {name: unmarked[name] for name in statement.names if name in unmarked}
        self._advance(sys.maxsize, file, run, cells)
        for name in _shadowed_builtins(statements, namespace) if is_notebook else ():
            del namespace[name]
        self._restore_functions(overwritten, file, namespace)
        if run:
            run.finish()

    def _advance(
        self, line: int, file: str, run: Questions | None, cells: "ShellCells | None"
    ) -> None:
        """Pass the marks above a line of a notebook, and let IPython run the cells that it must."""
        avoid = self._request.avoid
        accidents = sum(position < 0 for _, position in avoid)
        for part in cells.due(line) if cells else ():
            assert cells
            if run:
                run.advance(part.line)
            is_test = isinstance(part, notebook_text.QuestionEnd)
            if is_test and accidents >= _ACCIDENTS_BEFORE_TESTS_ARE_LEFT_OUT:
                continue
            # Such a cell is no statement, so the negative of its line serves as its position.
            if not (failure := avoid.get((file, -part.line))):
                if self._loading:
                    self._announce(Running(file, -part.line, part.line))
                failure = cells.run(part)
            if failure and not is_test:
                self.skipped.append(Skipped(file, failure.line or part.line, (), failure))
        if run:
            run.advance(line)

    def _restore_functions(
        self, overwritten: dict[str, tuple[Any, int]], file: str, namespace: Namespace
    ) -> None:
        """Put back each graded function that a line like `posterior = posterior(s)` replaced."""
        for name, (function, line) in overwritten.items():
            if not callable(namespace.get(name)):
                namespace[name] = function
                message = (
                    f"This uses the name `{name}` for a value. Your function was graded instead."
                )
                self.skipped.append(Skipped(file, line, (), Failure("mended", message=message)))

    def _run(
        self, statement: Statement, file: str, position: int, namespace: Namespace
    ) -> Failure | None:
        """Run one statement, and return why it failed or was left out, or None if it ran."""
        if statement.code is None:
            return statement.failure
        if failure := self._request.avoid.get((file, position)):
            return failure
        node = statement.node
        if position and _is_bare_constant(node):
            return None  # on its own it would be taken for the module's docstring
        is_watched = self._loading and not _runs_nothing(node)
        if is_watched:
            needed = self._request.needed
            if needed is not None and (needed | {"*"}).isdisjoint(
                self._names_affected_by(statement)
            ):
                return Failure("not run")
            self._announce(Running(file, position, statement.line))
        try:
            try:
                self._exec(statement.code, namespace)
            except Exception:
                if not isinstance(node, Function | ast.ClassDef):
                    raise
                self._define_leniently(node, file, namespace)
            if isinstance(node, ast.Try):
                self._finish_imports(node, file, namespace)
        except BaseException as error:
            failure = describe(error, self.files)
            if is_watched and isinstance(error, MemoryError):
                self._announce(Reply(failure=failure))  # what it holds would starve the rest
            return failure
        return None

    def _names_affected_by(self, statement: Statement) -> list[str]:
        """Return the names that a statement sets. With questions, `model.fit()` affects `model`."""
        has_questions = notebook_text.has_questions(self._request.sources[self._request.main])
        text = ast.unparse(statement.node) if has_questions and statement.node else ""
        return [*statement.names, *re.findall(r"^(\w+)[.\[]", text)]

    def _exec(self, code: CodeType, namespace: Namespace) -> None:
        if not code.co_flags & CO_COROUTINE:
            exec(code, namespace)
            return
        import asyncio  # only a notebook's top-level `await` needs it

        self._event_loop = self._event_loop or asyncio.new_event_loop()
        self._event_loop.run_until_complete(eval(code, namespace))

    def _define_leniently(self, node: ast.stmt, file: str, namespace: Namespace) -> None:
        """Run a failed definition again, with lazy annotations and without its failing members."""

        def report(line: int, *names: str) -> None:
            error = sys.exception()
            assert error
            self.skipped.append(Skipped(file, line, names, describe(error, self.files)))

        if isinstance(node, ast.ClassDef):
            node = copy.copy(node)
            node.body = [_in_try_block(member, node.name) for member in node.body]
        with rebound([(namespace, _REPORT, report)]):
            exec(source_statements.compile_statement(node, file, LAZY_ANNOTATIONS), namespace)

    def _finish_imports(self, node: ast.Try, file: str, namespace: Namespace) -> None:
        """Define what a `try` left undefined because an import that works at home failed here."""
        if not any(isinstance(inner, ast.Import | ast.ImportFrom) for inner in node.body):
            return
        for statement in source_statements.compile_statements(node.body, file, LAZY_ANNOTATIONS):
            if statement.code and statement.names and namespace.keys().isdisjoint(statement.names):
                with suppress(Exception):  # the student's own `except` has said what that means
                    exec(statement.code, namespace)


@contextmanager
def rebound(bindings: list[tuple[Any, str, Any]]) -> Iterator[None]:
    """Set each (namespace, name, value) until the block ends."""
    before = [(namespace, name, namespace.get(name, _UNSET)) for namespace, name, _ in bindings]
    for namespace, name, value in bindings:
        namespace[name] = value
    try:
        yield
    finally:
        for namespace, name, value in reversed(before):
            if value is _UNSET:
                namespace.pop(name, None)
            else:
                namespace[name] = value


def _shadowed_builtins(statements: list[Statement], namespace: Namespace) -> set[str]:
    """Return the built-ins that a cell like `len = 3` hides, and that functions only ever call."""
    hidden = {name for name in namespace.keys() & vars(builtins) if name[0] != "_"}
    if not (hidden := {name for name in hidden if not callable(namespace[name])}):
        return hidden
    trees = (statement.node for statement in statements)
    definitions = (tree for tree in trees if isinstance(tree, ast.FunctionDef | ast.ClassDef))
    nodes = [node for definition in definitions for node in ast.walk(definition)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id in hidden]
    return {node.id for node in names} - {node.id for node in names if node not in called}


def _in_try_block(member: ast.stmt, owner: str) -> ast.stmt:
    """Wrap a member of a class so that its failure is reported, and the class is still defined."""
    if _is_bare_constant(member):
        return member
    details = (member.lineno, *(f"{owner}.{name}" for name in source_statements.bound_by(member)))
    [attempt] = ast.parse(f"try: pass\nexcept Exception: {_REPORT}(*{details!r})").body
    assert isinstance(attempt, ast.Try)
    attempt.body = [member]
    return attempt


def _runs_nothing(node: ast.stmt | None) -> bool:
    """Return whether it is a docstring, or a function with no decorator or default to evaluate."""
    if isinstance(node, ast.FunctionDef):
        return not (node.decorator_list or node.args.defaults or any(node.args.kw_defaults))
    return _is_bare_constant(node)


def _is_bare_constant(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
