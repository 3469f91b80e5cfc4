"""Small questions about Python statements, and the renaming of what they define."""

import ast
from collections.abc import Mapping

from grader.authoring.projects.kinds.project import Function


def names_in(node: ast.AST) -> set[str]:
    """Return the plain names that are used or set under a node."""
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def strings_in(node: ast.AST) -> list[str]:
    """Return the string constants under a node."""
    constants = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def called_name(call: ast.Call) -> str:
    """Return the last part of the name that a call uses, as `exit` for `sys.exit()`."""
    return getattr(call.func, "attr", "") or getattr(call.func, "id", "")


def without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements of a body, but for a docstring."""
    has_docstring = ast.get_docstring(ast.Module(body, [])) is not None
    return body[1:] if has_docstring else body


def is_future_import(node: ast.AST) -> bool:
    """Tell whether a statement is one that must come first in its file."""
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def rename(node: ast.AST, new_names: Mapping[str, str]) -> None:
    """Give other names to some globals, wherever they are defined or used under `node`."""
    if isinstance(node, Function | ast.ClassDef):
        node.name = new_names.get(node.name, node.name)
    if isinstance(node, Function | ast.Lambda):
        own = {inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg)}
        new_names = {old: new for old, new in new_names.items() if old not in own}
    elif isinstance(node, ast.Name):
        node.id = new_names.get(node.id, node.id)
    elif isinstance(node, ast.Global):
        node.names = [new_names.get(name, name) for name in node.names]
    elif isinstance(node, ast.alias):
        node.asname = new_names.get(node.asname or node.name, node.asname)
    for child in ast.iter_child_nodes(node):
        is_method = isinstance(node, ast.ClassDef) and isinstance(child, Function)
        name = getattr(child, "name", "")
        rename(child, new_names)
        if is_method:  # it is reached as an attribute, and those keep their names
            vars(child)["name"] = name
