"""Grade test functions that only print their verdict, by what they print on the solution."""

import ast
import posixpath
from pathlib import PurePosixPath

from grader.authoring.projects.kinds.expected_prints import (
    PrintingCode,
    decorator_source,
    objection_to,
    refusal,
    text_of,
)
from grader.authoring.projects.kinds.hand_run_tests import arrange_for_pytest, tests_in
from grader.authoring.projects.kinds.project import Function, Project
from grader.authoring.projects.kinds.recording import SURROUNDINGS, record
from grader.authoring.projects.kinds.reporting_style import OwnCode
from grader.authoring.projects.kinds.scripts import script_tests
from grader.authoring.projects.kinds.statements import is_future_import
from grader.authoring.projects.kinds.writing import file_source, helper_source
from grader.authoring.projects.kinds.written import WrittenTests


def printing_tests(project: Project, path: str) -> WrittenTests | None:
    """Return a copy of a file of tests in which those that print can fail. None if none need it."""
    tree = project.tree(path)
    code = PrintingCode(project, path)
    fixtures = (file for file in project.python_files if file.endswith("conftest.py"))
    own = OwnCode([tree, *map(project.tree, (*code.helpers, *filter(project.is_python, fixtures)))])
    if not _tests_that_cannot_fail(tree, own):
        return None
    if not arrange_for_pytest(tree, own, code.printed_values("", tree)[""].from_work):
        return script_tests(project, path)
    tests = _tests_that_cannot_fail(tree, own)
    stem = PurePosixPath(path).stem.removeprefix("test_")
    new_path = project.free_path(f"{stem}_printed", posixpath.dirname(path))
    graded = [test for test in tests if own.shows_a_verdict(test)]
    for test in tests:
        if test not in graded:
            _refuse(test, "it prints the same whatever the work gives")
    draft = _source(tree, {test: decorator_source(n, code) for n, test in enumerate(graded)})
    first, second = (record(project.files, new_path, draft, where) for where in SURROUNDINGS)
    values = code.printed_values("", ast.parse(draft))
    decorators = {}
    for number, test in enumerate(graded):
        cases, again = first.printed.get(number, {}), second.printed.get(number, {})
        reasons = [objection_to(cases[id], again.get(id, []), values) for id in cases]
        if reason := next(filter(None, reasons), ""):
            _refuse(test, reason)
        else:
            # With nothing recorded, it fails on the solution, and the import will say how.
            expected = {id: text_of(pieces) for id, pieces in cases.items()}
            decorators[test] = decorator_source(expected, code)
    names = ", ".join(test.name for test in decorators)
    note = f"{path}: these only print, so they must print what they do on the solution: {names}"
    return WrittenTests(
        origins=(path,),
        path=new_path,
        source=_source(tree, decorators),
        points={},
        subjects=code.subjects,
        notes=(note,) if names else (),
    )


def _tests_that_cannot_fail(tree: ast.Module, own: OwnCode) -> list[Function]:
    """Return the tests that report only by printing.

    Beside tests that assert, one that shows no verdict is taken to check that nothing crashes.
    """
    tests = tests_in(tree)
    silent = [test for test in tests if not own.can_fail(test)]
    if silent == tests and any(map(own.prints, tests)):
        return tests
    return [test for test in silent if own.shows_a_verdict(test)]


def _refuse(test: Function, reason: str) -> None:
    test.body = ast.parse(refusal(reason)).body
    test.args.args = [argument for argument in test.args.args if argument.arg == "self"]
    test.args.defaults, test.decorator_list = [], []


def _source(tree: ast.Module, decorators: dict[Function, str]) -> str:
    """Return the file's text, with the helpers, and with each decorator next to its test."""
    for number, test in enumerate(decorators):
        test.decorator_list.append(ast.Name(f"_DECORATOR_{number}_"))
    first = [ast.unparse(node) for node in tree.body if is_future_import(node)]
    rest = [ast.unparse(node) for node in tree.body if not is_future_import(node)]
    source = file_source([*first, helper_source("printing"), *rest])
    # Python's own writer would put an expected text on one long line.
    for number, (test, decorator) in enumerate(decorators.items()):
        test.decorator_list.pop()
        source = source.replace(f"_DECORATOR_{number}_", decorator)
    return source
