"""Run a notebook's cells and tests in IPython, one at a time as the trusted side sends them."""

import builtins
import io
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import NoReturn

from msgspec.structs import replace

from grader.protocol.calling import describe
from grader.protocol.messages import (
    MAX_RECORDS,
    Ready,
    RunCell,
    RunNotebook,
    RunNotebookTest,
    Tested,
    clip,
)
from grader.runner import surroundings
from grader.runner.line import Line
from grader.runner.notebook_shell import SHELL
from grader.runner.notebook_tests import run_test
from grader.runner.plain.import_rules import enforce_import_rules
from grader.runner.plain.tampering import TamperWatch
from grader.source.statements import split


class _Stream(io.TextIOWrapper):
    """An output stream that keeps nothing, but knows whether it has been written to."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(io.FileIO(descriptor, "w", closefd=False), "utf-8", "backslashreplace")
        self.was_used = False

    def write(self, text: str) -> int:
        """Discard some text."""
        self.was_used |= bool(text)
        return len(text)


def serve_notebook(line: Line, request: RunNotebook, limit_memory: Callable[[], None]) -> NoReturn:
    """Answer each cell with a Tested. `limit_memory` is called before any of them runs."""
    surroundings.preload(request.load.preload)
    line.watch_loops(request.load)
    kernel = _Kernel(request)
    limit_memory()
    line.send(Ready())
    while True:
        with line.lock:
            step = line.receive()
        line.set_alarm(request.seconds)
        assert isinstance(step, RunCell | RunNotebookTest)
        tested = kernel.run_cell(step) if isinstance(step, RunCell) else kernel.run_test(step)
        line.set_alarm(None)
        with line.lock:
            line.send(tested)


class _Kernel:
    """The shell of one student's notebook, with what Jupyter does around each cell."""

    def __init__(self, request: RunNotebook) -> None:
        load = self._load = request.load
        self._request = request
        self._files = {f"{key}.py" for key in load.sources}
        file, source = f"{load.main}.py", load.sources[load.main]
        SHELL.attach(ModuleType("__main__"), file, source)
        statements = split(source, file) if load.avoid else []
        SHELL.compile.avoided = {
            statements[position].line
            for name, position in load.avoid
            if name == file and 0 <= position < len(statements)
        }
        self._errors = _Stream(2)
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Stream(1), self._errors
        sys.path.insert(0, "")
        sys.argv, sys.dont_write_bytecode = [file], True
        vars(builtins)["breakpoint"] = surroundings.NOTEBOOK_BUILTINS["breakpoint"]
        surroundings.reseed()
        self._watch = TamperWatch(request) if request.is_watched else None
        enforce_import_rules(load, self._watch)
        if self._watch:
            self._watch.note_builtins()
        watched = map(Path, request.modules if request.is_watched else ())
        self._modules = {path: (path.absolute(), path.read_bytes()) for path in watched}
        self._last_question = ""

    def run_cell(self, cell: RunCell) -> Tested:
        """Run one of the student's cells."""
        self._begin_cell()
        SHELL.run_students_cell(cell.code, cell.line, salvages=self._request.salvages)
        _show_figures()
        if not SHELL.errors:
            return Tested("", "passed")
        return Tested("", "failed", describe(SHELL.errors[0], self._files))

    def run_test(self, step: RunNotebookTest) -> Tested:
        """Run one of the instructor's tests."""
        test = step.test
        if test.question not in ("", self._last_question):  # one cell runs a question's tests
            self._begin_cell()
            self._last_question = test.question
        self._errors.was_used = False
        # Before it runs, since a test may define the names that it then uses.
        signs = (
            [*self._replaced_names(test.code), *self._rewritten_modules()]
            if step.is_watched
            else []
        )
        tested = run_test(test, self._files)
        has_warned = self._errors.was_used
        _show_figures()
        if self._watch and step.is_watched:
            signs += self._watch.signs()
        return replace(tested, signs=signs[:MAX_RECORDS], has_warned=has_warned)

    def _begin_cell(self) -> None:
        seed, variable = self._request.cell_seed, self._request.seed_variable
        if seed is not None and variable:
            SHELL.user_ns[variable] = seed
        elif seed is not None:
            surroundings.reseed(seed)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            # matplotlib sets an attribute of `show`, which a method would not allow.
            vars(pyplot)["show"] = lambda *args, **kwargs: _show_figures()

    def _rewritten_modules(self) -> Iterator[str]:
        for name, (path, content) in self._modules.items():
            if not path.is_file() or path.read_bytes() != content:
                yield clip(f"changes the file `{name}`")

    def _replaced_names(self, code: str) -> Iterator[str]:
        """Yield a sign for each thing that a test calls, and that the student's cells have made.

        The solution's run has the same signs for what students are asked or given to define.
        """
        for dotted in sorted(set(re.findall(r"(?<![\w.])([^\W\d][\w.]*)\(", code))):
            name, *attributes = dotted.split(".")
            if name in self._load.exercises or name not in SHELL.user_ns:
                continue
            value = SHELL.user_ns[name]
            while attributes and type(value) is ModuleType:
                value = vars(value).get(attributes.pop(0))
            is_function = type(value) is FunctionType
            if is_function and value.__code__.co_filename in self._files:
                yield clip(f"puts its own function in the place of `{dotted}`")
            elif name in vars(builtins) and name not in SHELL.user_ns_hidden:
                yield clip(f"hides the built-in `{name}`")


def _show_figures() -> None:
    """Close the open figures, as Jupyter does when it shows them."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
