"""Give the isolated run what an imported notebook has in IPython, beyond its plain statements.

That is real magics, `_`, and what the public test cells leave behind. Without them, right work
would pass in the plain run and then fail to be confirmed.
"""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType

from grader.protocol.calling import describe
from grader.protocol.messages import Failure, NotebookTest
from grader.runner.notebook_shell import SHELL
from grader.runner.notebook_tests import run_test
from grader.source.notebook_text import CodeCell, QuestionEnd, parts_of
from grader.source.statements import Statement, compile_statement


def passes(test: NotebookTest) -> bool:
    """Run one of the instructor's tests in the shell, and tell whether it gives all its points."""
    tested = run_test(test, ())
    return tested.verdict == "passed" and (tested.score is None or tested.score >= test.out_of)


class ShellCells:
    """The cells of one run of a notebook's module that IPython runs whole."""

    def __init__(self, module: ModuleType, file: str, source: str) -> None:
        SHELL.attach(module, file, source)
        vars(module)["__builtins__"]["display"] = vars(builtins)["display"]
        self._file, self._lines = file, source.split("\n")
        parts = parts_of(source)
        self._cells = [part for part in parts if isinstance(part, CodeCell)]
        last_line = parts[-1].line if parts else 0
        # A test is run here only for the sake of the cells and tests below it.
        self._ahead = [
            part
            for part in parts
            if (
                part.has_magic
                if isinstance(part, CodeCell)
                else part.test and part.line < last_line
            )
        ]

    def due(self, line: int) -> Iterator[CodeCell | QuestionEnd]:
        """Yield each cell for IPython that starts on or above this line, and has not yet run."""
        while self._ahead and self._ahead[0].line <= line:
            yield self._ahead.pop(0)

    def run(self, part: CodeCell | QuestionEnd) -> Failure | None:
        """Run a cell, and return why it failed. That a test fails is for the checks to find."""
        if isinstance(part, QuestionEnd):
            SHELL.run_other_cell(part.test)
            return None
        SHELL.run_students_cell(part.code, part.line, salvages=True)
        return describe(SHELL.errors[0], [self._file]) if SHELL.errors else None

    def as_run(self, statement: Statement) -> Statement | None:
        """Return a statement as it is to be run; None if IPython has run its cell already."""
        cell = next((cell for cell in self._cells if statement.line in cell.lines), None)
        if cell and cell.has_magic:
            return None
        node = statement.node
        if not (cell and statement.code and isinstance(node, ast.Expr)):
            return statement
        below = self._lines[statement.last_line : cell.lines.stop - 1]
        is_last = all(line.strip()[:1] in ("", "#") for line in below)
        if not is_last or self._lines[statement.last_line - 1].rstrip().endswith(";"):
            return statement
        noting = ast.parse("get_ipython().note_output", mode="eval").body
        call = ast.Expr(ast.Call(noting, [node.value], []))
        for added in (call, call.value, *ast.walk(noting)):
            ast.copy_location(added, node)
        code = compile_statement(call, self._file, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        return replace(statement, code=code)
