"""Write what students start from, where the instructor gives only the solution."""

import ast
from pathlib import Path

from grader.authoring.stubs import StubWriter
from grader.model.config import AssignmentConfig, Exercise

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def starter_for(solution: Path, title: str, *, is_alone: bool) -> bytes:
    """Return the signature of each public function, class and method of a solved file.

    `is_alone` says that students write no other file, so that none can be imported.
    """
    if solution.suffix != ".py":
        return b""
    try:
        tree = ast.parse(solution.read_bytes())
    except SyntaxError:  # the import lists this with all of its other problems
        return b""
    if solution.name == "__init__.py" and all(map(_only_gathers_names, tree.body)):
        return solution.read_bytes()
    nodes = [node for node in tree.body if isinstance(node, _DEFINITIONS)]
    bases = {ast.unparse(base) for node in nodes for base in getattr(node, "bases", ())}
    public = dict.fromkeys(node.name for node in nodes if node.name[0] != "_" or node.name in bases)
    exercises = tuple(Exercise(definition, 1) for definition in public)
    config = AssignmentConfig(2, title, exercises, files=() if is_alone else (solution.name,))
    return StubWriter(solution, solution.name, config, is_bare=True).stub(is_main=True).encode()


def _only_gathers_names(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_about_package = isinstance(node, ast.Assign) and ast.unparse(node).startswith("__")
    return is_docstring or is_about_package or isinstance(node, ast.Import | ast.ImportFrom)
