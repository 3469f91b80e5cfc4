"""The IPython shell in which both runs execute an imported notebook.

Importing this module makes the shell, so a fork server does that once for all of its children.
"""

# IPython's own methods have few annotations.
# mypy: allow-untyped-calls

import ast
import linecache
import re
import sys
import tempfile
from types import CodeType, ModuleType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from grader.source.statements import split

# Left to itself, %timeit repeats a statement for several seconds, at the cost of the time limit.
_FEW_TIMINGS = {"n": 1, "r": 3}


class _Compiler(CachingCompiler):
    """A compiler that gives a student's cell the file and the lines that it has in their module."""

    def __init__(self) -> None:
        super().__init__()
        self.file = ""
        # The module's line on which the present cell starts; 0 for a cell that is not in it.
        self.first_line = 0
        # The first lines of the statements to leave out.
        self.avoided: set[int] = set()
        self.is_salvaging = False
        self._lines_above = 0

    def cache(self, transformed_code: str, number: int = 0, raw_code: str | None = None) -> str:
        """Return the name of the file under which a cell is compiled."""
        if not self.first_line:
            return str(super().cache(transformed_code, number, raw_code))
        # IPython has dropped the blank lines at the top.
        raw = raw_code or ""
        self._lines_above = self.first_line - 1 + raw[: len(raw) - len(raw.lstrip())].count("\n")
        return self.file

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> Any:
        """Parse a cell. In salvage, only its statements that are not valid are lost."""
        if filename != self.file:
            return super().ast_parse(source, filename, symbol)
        try:
            tree = super().ast_parse(source, filename, symbol)
        except SyntaxError:
            if not self.is_salvaging:
                raise
            statements = split(source, filename)
            tree = ast.Module([statement.node for statement in statements if statement.node], [])
        assert isinstance(tree, ast.Module)
        ast.increment_lineno(tree, self._lines_above)
        tree.body = [node for node in tree.body if node.lineno not in self.avoided]
        return tree


class _NoDisplay(DisplayPublisher):
    """Where `display` sends things. In Jupyter they are no part of what a cell prints."""

    def publish(self, *args: Any, **kwargs: Any) -> None:
        """Show nothing."""

    def clear_output(self, wait: bool = False) -> None:
        """Clear nothing."""


class NotebookShell(InteractiveShell):
    """IPython as a notebook's kernel has it, but with no screen and no other programs."""

    compile: _Compiler
    # What the present cell has raised. A magic may report an error and let the cell go on.
    errors: list[BaseException]

    def attach(self, module: ModuleType, file: str, source: str) -> None:
        """Make `module` the notebook's namespace. `source` has the cells, as the module `file`."""
        module.__name__ = "__main__"
        self.init_create_namespaces(module)
        self.init_sys_modules()
        self.init_user_ns()
        self.errors = []
        self.compile.file = file
        # `inspect` looks here, as it does for a cell in Jupyter.
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)

    def run_students_cell(self, code: str, first_line: int, *, salvages: bool) -> None:
        """Run a cell of the student's. If it `salvages`, an error costs only one statement."""
        # The body of a cell magic is compiled on its own, and starts a line further down.
        self.compile.first_line = first_line + code.startswith("%%")
        self.compile.is_salvaging = salvages
        try:
            self.run_other_cell(code)
        finally:
            self.compile.first_line, self.compile.is_salvaging = 0, False

    def run_other_cell(self, code: str, *, is_numbered: bool = True) -> object:
        """Run any cell, and return the value that it shows. What it raises is left in `errors`."""
        self.errors = []
        result = self.run_cell(code, store_history=is_numbered)
        error = result.error_before_exec or result.error_in_exec
        if error is not None and not self.errors:
            self.errors.append(error)
        return result.result

    def note_output(self, value: object) -> None:
        """Make `_` this value, as the end of a cell does."""
        if value is not None:
            self.displayhook.update_user_ns(value)

    # The rest takes the place of IPython's own methods.

    async def run_code(
        self, code_obj: CodeType, result: ExecutionResult | None = None, *, async_: bool = False
    ) -> bool:
        """Run one statement, and return whether the cell must stop."""
        has_raised = await super().run_code(code_obj, result, async_=async_)
        return bool(has_raised) and not self.compile.is_salvaging

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Note the present exception. Nobody would read its traceback, which is slow to format."""
        if (error := sys.exception()) is not None:
            self.errors.append(error)

    showsyntaxerror = showindentationerror = showtraceback

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {}

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        """Run a line magic, in the scope of its caller."""
        return super().run_line_magic(magic_name, _hurried(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        """Run a cell magic."""
        return super().run_cell_magic(magic_name, _hurried(magic_name, line), cell)

    def system(self, cmd: str) -> None:
        """Pass over a line such as `!pip install`, since no program can be started."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        """Pass over a line such as `files = !ls`."""
        return SList() if split else ""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Keep the backend that draws without a screen."""
        return None, "agg"

    def enable_gui(self, gui: str | None = None) -> None:
        """Start no event loop."""

    def ask_exit(self) -> None:
        """Go on after `exit()`, so that the cells below it still count."""


def _hurried(magic: str, line: str) -> str:
    """Return a magic's line, with a small number of timings where it states none."""
    if magic != "timeit":
        return line
    unstated = (name for name in _FEW_TIMINGS if not re.search(rf"(^|\s)-\w*{name} *\d", line))
    return " ".join([*(f"-{name}{_FEW_TIMINGS[name]}" for name in unstated), line])


def _new_shell() -> NotebookShell:
    config = Config()
    config.HistoryManager.enabled = False
    config.HistoryManager.hist_file = ":memory:"
    # IPython insists on a folder of settings, of which it needs nothing later.
    with tempfile.TemporaryDirectory(dir=".") as folder:
        shell: NotebookShell = NotebookShell.instance(
            config=config,
            ipython_dir=folder,
            compiler_class=_Compiler,
            display_pub_class=_NoDisplay,
        )
    shell.db = {}
    assert shell.display_formatter
    shell.display_formatter.active_types = ["text/plain"]
    # A first cell imports much that a later one finds ready.
    shell.run_cell("pass", silent=True)
    return shell


SHELL = _new_shell()
