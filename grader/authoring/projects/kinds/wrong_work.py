"""Plainly wrong versions of a solution, to learn how a script reports a failure."""

import ast
from collections.abc import Iterable, Iterator

from grader.authoring.projects.kinds.project import Function, Project
from grader.authoring.projects.kinds.statements import is_future_import

_SPOILER = """
def _spoilt(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, (int, float)):
        return value + 1
    return value[:-1] if isinstance(value, (str, list, tuple)) else value
"""


def wrong_projects(project: Project, subjects: Iterable[str]) -> Iterator[dict[str, bytes]]:
    """Yield the project with functions that answer a little wrongly, and then with no answers."""
    subjects = list(filter(project.is_python, subjects))
    for spoil in (_with_wrong_answers, _with_no_answers):
        wrong = {path: ast.unparse(spoil(project.tree(path))).encode() for path in subjects}
        yield {**project.files, **wrong}


def _with_wrong_answers(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        if isinstance(node, ast.Return) and node.value:
            node.value = ast.Call(ast.Name("_spoilt"), [node.value], [])
    first = [node for node in tree.body if is_future_import(node)]
    rest = [node for node in tree.body if not is_future_import(node)]
    tree.body = [*first, *ast.parse(_SPOILER).body, *rest]
    return tree


def _with_no_answers(tree: ast.Module) -> ast.Module:
    functions = [node for node in ast.walk(tree) if isinstance(node, Function)]
    for function in functions:
        function.body = [ast.Pass()]
    return tree if functions else ast.Module([], [])
