"""Work out whose object an expression stands for: the caller's, `self`'s or the module's."""

import ast
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from grader.source.outline import Function

# These give out the very objects that their receiver, or their first argument, holds.
_METHODS_THAT_GIVE_PARTS = frozenset({"get", "setdefault", "values", "items"})
_FUNCTIONS_THAT_GIVE_PARTS = frozenset({"enumerate", "reversed", "zip"})


@dataclass(frozen=True)
class Owner:
    """Where an object that outlasts the call comes from."""

    kind: Literal["argument", "self", "module"]
    # The parameter, the attribute of `self` or the module's variable. Empty for `self` itself.
    name: str


class Ownership(ast.NodeVisitor):
    """The owner of each name in one function, found by reading it from top to bottom."""

    def __init__(self, function: Function, variables: Collection[str], *, has_self: bool) -> None:
        self._function = function
        self._owners_by_node: dict[ast.Name, Owner | None] = {}
        self._owners: dict[str, Owner | None] = {name: Owner("module", name) for name in variables}
        names = parameters_of(function)
        self._owners |= {name: Owner("argument", name) for name in names}
        if has_self and names:
            self._owners[names[0]] = Owner("self", "")
        for statement in function.body:
            self.visit(statement)

    def of(self, node: ast.expr) -> Owner | None:
        """Return the owner of an expression's object, or None if the function made it itself."""
        match node:
            case ast.Name():
                return self._owners_by_node.get(node)
            case ast.Attribute(value=whole, attr=attribute):
                owner = self.of(whole)
                return Owner("self", attribute) if owner == Owner("self", "") else owner
            case ast.Subscript(value=whole, slice=index):
                is_copy = isinstance(index, ast.Slice) and isinstance(node.ctx, ast.Load)
                return None if is_copy else self.of(whole)
            case ast.BoolOp(op=ast.Or(), values=[first, *_]):
                return self.of(first)
            case ast.Call(func=ast.Attribute(value=whole, attr=method)):
                return self.of(whole) if method in _METHODS_THAT_GIVE_PARTS else None
            case ast.Call(func=ast.Name(id=name), args=[first, *_]):
                return self.of(first) if name in _FUNCTIONS_THAT_GIVE_PARTS else None
        return None

    def visit_Name(self, node: ast.Name) -> None:
        """Note whose object the name stands for at this point."""
        self._owners_by_node[node] = self._owners.get(node.id)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> None:
        """Give the assigned names the owner of the value."""
        if node.value:
            self.visit(node.value)
            for target in targets_of(node):
                self._bind(target, self.of(node.value), is_certain=node in self._function.body)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        """Do as for a plain assignment."""
        self.visit_Assign(node)

    def visit_For(self, node: ast.For) -> None:
        """Give the loop's variables the owner of what it goes through."""
        self.visit(node.iter)
        self._bind(node.target, self.of(node.iter), is_certain=True)
        for statement in (*node.body, *node.orelse):
            self.visit(statement)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        """Read an inner function, whose parameters hide the outer names."""
        outer = self._owners
        self._owners = outer | dict.fromkeys(parameters_of(node))
        self.generic_visit(node)
        self._owners = outer

    def _bind(self, target: ast.expr, owner: Owner | None, *, is_certain: bool) -> None:
        self.visit(target)
        # After `if items is None: items = []`, the list may still be the caller's.
        if isinstance(target, ast.Name) and (owner or is_certain):
            self._owners[target.id] = owner
        elif isinstance(target, ast.Tuple):
            for part in target.elts:
                self._bind(part, owner, is_certain=is_certain)


def parameters_of(function: Function) -> list[str]:
    """Return a function's parameters. `*args` and `**kwargs` are left out, being its own."""
    arguments = function.args
    return [one.arg for one in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]


def targets_of(statement: ast.AST) -> list[ast.expr]:
    """Return what a statement assigns to or deletes, with tuples taken apart."""
    match statement:
        case ast.Assign(targets=targets) | ast.Delete(targets=targets):
            return [
                part
                for target in targets
                for part in (target.elts if isinstance(target, ast.Tuple) else [target])
            ]
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target, value=ast.expr()):
            return [target]
    return []
