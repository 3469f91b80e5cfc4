"""Run one of an imported notebook's tests in the student's shell, as the course's tool does.

Kind       As in      Runs
cell       nbgrader   as a cell like any other, so the cells below it see what it did
doctest    Otter      under `doctest`, on a copy of the notebook's names
script     Otter      on such a copy too. It states no output, and is often a function's call
"""

import ast
import builtins
import doctest
import traceback
from collections.abc import Container
from typing import Any

from grader.protocol.calling import describe
from grader.protocol.messages import MAX_SCORE, NotebookTest, Tested
from grader.protocol.optional_numpy import np
from grader.protocol.shown_values import number_shown_by, without_numpy_types
from grader.runner.notebook_shell import SHELL

_TEST_FILE = "<test>"


def run_test(test: NotebookTest, student_files: Container[str]) -> Tested:
    """Run a test and return its verdict, with any number that a scored cell shows."""
    score, line = None, 0
    try:
        if test.kind == "doctest":
            runner = _DoctestRunner(test)
            error, line = runner.first_error()
        elif test.kind == "script":
            error = _objection_to(_run_on_a_copy(test))
        else:
            error, score = _run_in_place(test)
    except BaseException as raised:  # whatever the student's code raises fails only this test
        error = raised
    if error is None:
        return Tested("", "passed", score=score)
    return Tested("", "failed", describe(error, student_files), line or _line_of_test(error))


def _run_in_place(test: NotebookTest) -> tuple[BaseException | None, float | None]:
    value = SHELL.run_other_cell(test.code, is_numbered=bool(test.question))
    if SHELL.errors:
        return SHELL.errors[0], None
    if not test.is_scored:
        return _objection_to(value), None
    number = number_shown_by(value)
    # What cannot be sent is no score either way.
    return None, number if number is None or abs(number) <= MAX_SCORE else -1


def _objection_to(value: object) -> AssertionError | None:
    is_false = isinstance(value, bool | np.bool_) and not value
    return AssertionError("the test gives False") if is_false else None


def _run_on_a_copy(test: NotebookTest) -> object:
    """Run a test on a copy of the notebook's names, and return the value that it ends in."""
    tree, notebook = ast.parse(test.code), SHELL.user_ns
    names = dict(notebook)
    if tree.body and isinstance(function := tree.body[0], ast.FunctionDef):
        # In Otter it has a file of its own, where no built-in is hidden. It gets the notebook's
        # values by the names of its parameters, and None for one that is not defined.
        names = {name: value for name, value in names.items() if name not in vars(builtins)}
        names |= {parameter.arg: notebook.get(parameter.arg) for parameter in function.args.args}
        names.setdefault("env", notebook)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, _TEST_FILE, "exec"), names)
    if not isinstance(last, ast.Expr):
        return None
    return eval(compile(ast.Expression(last.value), _TEST_FILE, "eval"), names)


def _line_of_test(error: BaseException) -> int:
    frames = traceback.walk_tb(error.__traceback__)
    own = (_TEST_FILE, "<ipython-input-")
    return next((line for frame, line in frames if frame.f_code.co_filename.startswith(own)), 0)


class _Checker(doctest.OutputChecker):
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        """Compare as `doctest` does, but take `np.True_` for `True`, and likewise numbers."""
        return super().check_output(
            without_numpy_types(want), without_numpy_types(got), optionflags
        )


class _DoctestRunner(doctest.DocTestRunner):
    """A runner of one test, which keeps the first thing that goes wrong instead of printing it."""

    def __init__(self, test: NotebookTest) -> None:
        super().__init__(_Checker(), verbose=False)
        examples = doctest.DocTestParser().get_examples(test.code)
        self._doctest = doctest.DocTest(examples, SHELL.user_ns, "test", None, None, test.code)
        self._errors: list[tuple[BaseException | None, int]] = []

    def first_error(self) -> tuple[BaseException | None, int]:
        """Run the test. Return its first error, if it has one, and that example's line."""
        # doctest leaves its last value there, and IPython would then stop setting `_`.
        try:
            self.run(self._doctest, clear_globs=False)
        finally:
            vars(builtins).pop("_", None)
        return self._errors[0] if self._errors else (None, 0)

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        """Keep a difference in output."""
        message = f"it should show {example.want.strip() or 'nothing'}, but shows {got.strip()}"
        self._errors.append((AssertionError(" ".join(message.split())), example.lineno + 1))

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        """Keep an exception."""
        self._errors.append((exc_info[1], example.lineno + 1))
