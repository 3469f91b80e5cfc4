"""Rearrange a file that calls its own test functions, so that pytest can call each by itself."""

import ast

from grader.authoring.projects.kinds.project import Function
from grader.authoring.projects.kinds.reporting_style import OwnCode, is_exit, is_print
from grader.authoring.projects.kinds.statements import (
    names_in,
    rename,
    without_docstring,
)
from grader.source.outline import is_main_block

_DEFINITIONS = Function | ast.ClassDef | ast.Import | ast.ImportFrom


def tests_in(owner: ast.Module | ast.ClassDef) -> list[Function]:
    """Return the functions and methods that pytest or unittest would take for tests."""
    found = []
    for node in owner.body:
        if isinstance(node, ast.ClassDef) and (node.name.startswith("Test") or node.bases):
            found += tests_in(node)
        elif isinstance(node, Function) and node.name.startswith("test"):
            is_fixture = any("fixture" in ast.unparse(mark) for mark in node.decorator_list)
            if not is_fixture:
                found.append(node)
    return found


def arrange_for_pytest(tree: ast.Module, code: OwnCode, work_names: set[str]) -> bool:
    """Take out the statements that run the tests, and give each test its arguments from there.

    Return False if that would lose a check. The tree is then of no use.
    """
    script = _script_of(tree)
    tests = {test.name: test for test in tests_in(tree) if test in tree.body}
    # One that is called by another function is a helper, whatever its name.
    for name, test in list(tests.items()):
        callers = (node for node in script if isinstance(node, Function) and node is not test)
        if _needs_arguments(test) and any(name in names_in(caller) for caller in callers):
            del tests[name]
            for node in script:
                rename(node, {name: f"helper_{name}"})
    calls: dict[str, list[ast.stmt]] = {name: [] for name in tests}
    tree.body = []
    for statement in script:
        mentioned = names_in(statement) & tests.keys()
        if isinstance(statement, _DEFINITIONS) or not (mentioned or _reports(statement, code)):
            tree.body.append(statement)
        elif not mentioned and names_in(statement) & work_names:
            return False  # it checks the work outside any test
        elif any(_needs_arguments(tests[name]) for name in mentioned):
            if len(mentioned) > 1:
                return False
            calls[mentioned.pop()].append(statement)
    for name, statements in calls.items():
        if statements:
            tree.body[tree.body.index(tests[name])] = _with_its_calls(tests[name], statements)
    return bool(tests_in(tree))


def _script_of(tree: ast.Module) -> list[ast.stmt]:
    """Return the statements that `python FILE` runs, with the bodies of runners such as `main`."""
    tests = {test.name for test in tests_in(tree)}
    script = [
        statement
        for node in without_docstring(tree.body)
        for statement in (node.body if isinstance(node, ast.If) and is_main_block(node) else [node])
    ]
    for runner in [node for node in script if isinstance(node, ast.FunctionDef)]:
        if runner.name in tests or runner.args.args or tests.isdisjoint(names_in(runner)):
            continue
        script.remove(runner)
        script = [
            node
            for node in script
            if isinstance(node, _DEFINITIONS) or runner.name not in names_in(node)
        ]
        for statement in without_docstring(runner.body):
            if not any(isinstance(node, ast.Return | ast.Global) for node in ast.walk(statement)):
                script.append(statement)
            elif isinstance(statement, ast.Return) and statement.value:
                script.append(ast.Expr(statement.value))
    return script


def _needs_arguments(test: Function) -> bool:
    return len(test.args.args) > len(test.args.defaults)


def _reports(statement: ast.stmt, code: OwnCode) -> bool:
    """Tell whether a statement prints, exits or starts a test runner."""
    for node in ast.walk(statement):
        is_runner = isinstance(node, ast.Attribute) and node.attr in ("main", "TextTestRunner")
        if is_print(node) or is_exit(node) or is_runner or isinstance(node, ast.Assert):
            return True
    return isinstance(statement, ast.Expr | ast.For) and code.prints(statement)


def _with_its_calls(test: Function, calls: list[ast.stmt]) -> ast.stmt:
    """Return a test without parameters, which defines this one and calls it as the file did."""
    outer = ast.parse(f"def {test.name}(): {ast.get_docstring(test) or test.name!r}").body[0]
    assert isinstance(outer, ast.FunctionDef)
    test.body = without_docstring(test.body) or [ast.Pass()]
    outer.body.append(test)
    for statement in calls:
        match statement:
            case ast.Expr(value=value) | ast.Assign(value=value) | ast.AugAssign(value=value):
                # What the file did with the answer is gone, so it is printed.
                outer.body += ast.parse(f"_show_verdict({ast.unparse(value)})").body
            case _:
                outer.body.append(statement)
    return outer
