"""Find the top-level statements on which some variables depend, from their text alone."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Sequence

from grader.source.statements import bound_by

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
# What is passed to these is shown, and not changed.
_ONLY_SHOW = frozenset({"print", "display", "plt", "sns"})


def read_by(node: ast.AST) -> set[str]:
    """Return the global names that a statement may read."""
    names = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    if not isinstance(node, Definition):
        return read | set(bound_by(node) if isinstance(node, ast.AugAssign) else ())
    parameters = {inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)}
    return read - parameters - {name.id for name in names if isinstance(name.ctx, ast.Store)}


def changed_by(statement: ast.stmt) -> set[str]:
    """Return the names that a statement sets, or whose values it may change in place.

    A statement that only works out a value, such as `table.dropna()`, counts: it may be meant to.
    """
    names = set(bound_by(statement))
    for node in () if isinstance(statement, Definition) else ast.walk(statement):
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            names.update(_root(node) if not isinstance(node, ast.Name) else ())
        elif isinstance(node, ast.Expr) and not isinstance(node.value, ast.Name):
            owner = set(_root(node.value))
            names.update(owner - vars(builtins).keys())
            if isinstance(node.value, ast.Call) and owner.isdisjoint(_ONLY_SHOW):
                names.update(name for argument in node.value.args for name in _root(argument))
    return names


def _root(node: ast.AST) -> Iterator[str]:
    """Yield the name at which a chain such as `table.loc[0].sum()` starts, if there is one."""
    match node:
        case ast.Name(name):
            yield name
        case (
            ast.Attribute(inner)
            | ast.Subscript(inner)
            | ast.Call(inner)
            | ast.BinOp(inner)
            | ast.Compare(inner)
        ):
            yield from _root(inner)


def needed_for(
    names: Iterable[str], statements: Sequence[ast.stmt]
) -> tuple[list[ast.stmt], set[str]]:
    """Return the statements that give these names their values, and the names they start from."""
    wanted, needed = set(names), []
    # A function may use what is defined below it.
    for function in (node for node in statements if isinstance(node, Definition)):
        wanted |= read_by(function) if function.name in wanted else set()
    for statement in reversed(statements):
        if wanted & changed_by(statement):
            needed.append(statement)
            if isinstance(statement, ast.Assign | ast.Import | ast.ImportFrom | Definition):
                wanted -= set(bound_by(statement))
            wanted |= read_by(statement)
    return needed[::-1], wanted
