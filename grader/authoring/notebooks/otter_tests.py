"""Read Otter's tests, in the OK format or as functions, and share out their points as it does.

Otter runs a test file to read it. Here it is only parsed, since nothing may run unconfined.
"""

import ast
import re
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Any

from grader.authoring.notebooks.foreign import ForeignQuestion, ForeignTest, Origin

_DECORATOR_PARAMETERS = ("name", "points", "hidden", "success_message", "failure_message")
_EXAMPLE = re.compile(r"^[ \t]*>>> ", re.MULTILINE)
_FILE_SETTINGS = ("name", "points", "all_or_nothing", "OK_FORMAT")


class BadTest(ValueError):
    """A test, or its points, cannot be read."""


@dataclass
class OtterTests:
    """The tests of one question, before its points are shared out."""

    # A number, a list with one for each test, `{each: number}`, or None.
    points: Any = None
    is_all_or_nothing: bool = False
    tests: list[ForeignTest] = field(default_factory=list)
    # The points that each test states for itself.
    stated: list[Any] = field(default_factory=list)

    def add(self, test: ForeignTest, points: object) -> None:
        """Add a test, with the points that it states, or None."""
        self.tests.append(test)
        self.stated.append(points)

    def give_to(self, question: ForeignQuestion) -> None:
        """Set a question's tests and points. Raises BadTest."""
        for test, share in zip(self.tests, self._shares(), strict=True):
            test.points = share
        question.tests, question.points = self.tests, sum(test.points for test in self.tests)
        question.is_all_or_nothing = self.is_all_or_nothing
        for test in self.tests if self.is_all_or_nothing else ():
            test.points = 1  # even a test with no points of its own must then pass

    def _shares(self) -> list[float]:
        total, stated = self.points, self.stated
        if isinstance(total, dict):
            total = as_points(total.get("each", 1)) * len(stated)
        if isinstance(total, list):
            if len(total) != len(stated):
                raise BadTest("it does not list points for each of its tests")
            stated, total = total, None
        fixed = sum(as_points(points) for points in stated if points is not None)
        if total is None:
            rest = 0.0 if fixed else 1.0
        elif (rest := as_points(total) - fixed) < 0:
            raise BadTest("its tests have more points than it has")
        return [rest / stated.count(None) if points is None else points for points in stated]


def as_points(points: object) -> float:
    """Return a number of points. Raises BadTest for anything else."""
    if not isinstance(points, int | float) or points < 0:
        raise BadTest(f"`{points}` is not a number of points")
    return points


def read_tests(origin: Origin, stored: object) -> OtterTests:
    """Read a question's tests from a file's text, or from what a notebook's metadata holds."""
    try:
        if isinstance(stored, dict):
            return _of_ok_format(origin, stored)
        statements = ast.parse(str(stored)).body
        values = {
            target.id: node.value
            for node in statements
            if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
        }
        if "test" in values and not any(map(_decorator_of, statements)):
            return _of_ok_format(origin, ast.literal_eval(values["test"]))
        settings = {key: ast.literal_eval(values[key]) for key in _FILE_SETTINGS if key in values}
        return _of_functions(origin, statements, settings)
    except (SyntaxError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise BadTest(f"its tests are in neither of Otter's formats ({error})") from None


def called(function: ast.FunctionDef) -> str:
    """Return code that runs a test function, whose parameters are the notebook's names."""
    function.decorator_list = []
    function.args.args = [parameter for parameter in function.args.args if parameter.arg != "env"]
    arguments = ", ".join(parameter.arg for parameter in function.args.args)
    return f"{ast.unparse(_WithoutEnv(function).visit(function))}\n_ = {function.name}({arguments})"


class _WithoutEnv(ast.NodeTransformer):
    """Spells `env["x"]` as `x`, which the isolated run can follow."""

    def __init__(self, function: ast.FunctionDef) -> None:
        names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
        self._locals = {name.id for name in names if isinstance(name.ctx, ast.Store)}

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("env"), ast.Constant(str(name)), ast.Load()) if (
                name.isidentifier() and self._locals.isdisjoint({name, "env"})
            ):
                return ast.Name(name, ast.Load())
        return self.generic_visit(node)


def _of_ok_format(origin: Origin, test: dict[str, Any]) -> OtterTests:
    found = OtterTests(test.get("points"), bool(test.get("all_or_nothing")))
    for suite in test["suites"]:
        for case in suite["cases"]:
            texts = suite.get("setup"), case["code"], suite.get("teardown")
            text = "\n".join(dedent(text) for text in texts if text)
            hint = str(case.get("failure_message") or "")
            is_hidden = bool(case.get("hidden", True))
            # Any prose above the first example is no part of the test.
            code = dedent(text[first.start() :]) if (first := _EXAMPLE.search(text)) else ">>> pass"
            found.add(ForeignTest(origin, code, 0, is_hidden, hint), case.get("points"))
    return found


def _of_functions(
    origin: Origin, statements: list[ast.stmt], settings: dict[str, Any]
) -> OtterTests:
    found = OtterTests(settings.get("points"), bool(settings.get("all_or_nothing")))
    helpers = [node for node in statements if not (_decorator_of(node) or _is_for_otter(node))]
    for node in statements:
        if not (isinstance(node, ast.FunctionDef) and (decorator := _decorator_of(node))):
            continue
        arguments = dict(zip(_DECORATOR_PARAMETERS, decorator.args, strict=False))
        arguments |= {str(keyword.arg): keyword.value for keyword in decorator.keywords}
        options = {name: ast.literal_eval(value) for name, value in arguments.items()}
        # The file's own names must not replace the student's, so they go inside the function.
        node.body = [*helpers, *node.body]
        hint = str(options.get("failure_message") or "")
        test = ForeignTest(origin, called(node), 0, bool(options.get("hidden")), hint)
        found.add(test, options.get("points"))
    if not found.tests:
        raise ValueError("there is no `test = {...}`, and no `@test_case`")
    return found


def _decorator_of(node: ast.stmt) -> ast.Call | None:
    for decorator in getattr(node, "decorator_list", ()):
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("test_case"):
            return decorator
    return None


def _is_for_otter(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0]) in _FILE_SETTINGS
    return isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "otter"
