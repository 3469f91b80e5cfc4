"""Small edits of one function, which make the mutants that test the checks."""

import ast
import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

# Repairs call NumPy under a name that no student's variable can shadow.
NUMPY = "__numpy__"

# What each operator is mistaken for, the likeliest first.
_OPERATORS: dict[type[ast.AST], list[type[Any]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult, ast.Pow, ast.Sub],
    ast.Div: [ast.Mult, ast.Sub],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.Pow],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE],
    ast.LtE: [ast.Lt, ast.GtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE],
    ast.GtE: [ast.Gt, ast.LtE, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
_CONFUSED_NAMES = [
    ("max", "min", "argmax"),
    ("argmax", "argmin"),
    ("maximum", "minimum"),
    ("sum", "mean", "prod"),
    ("mean", "median"),
    ("var", "std"),
    ("log", "exp", "log10", "log2", "log1p"),
    ("zeros", "ones", "empty"),
    ("any", "all"),
    ("dot", "outer", "multiply"),
    ("det", "trace"),
]


@dataclass(frozen=True)
class Edit:
    """The replacement of the node `old` by `new`, in `parent.field`."""

    parent: ast.AST
    field: str
    old: ast.expr | ast.stmt
    new: ast.AST

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Make the edit in the tree, and undo it on leaving."""
        new = ast.fix_missing_locations(ast.copy_location(self.new, self.old))
        before = getattr(self.parent, self.field)
        if isinstance(before, list):
            setattr(self.parent, self.field, [new if item is self.old else item for item in before])
        else:
            setattr(self.parent, self.field, new)
        try:
            yield
        finally:
            setattr(self.parent, self.field, before)


def mutations(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[Edit]:
    """Return edits that each make one slip: an operator, a constant, an axis, a term or a name."""
    groups = _variables(function)
    return [
        Edit(parent, field, node, new)
        for parent, field, node in sites(function)
        for new in (*operator_swaps(node)[:1], *_name_swaps(node, groups)[:1], *_slips(node))
    ]


def _variables(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[list[str]]:
    """Return the parameters and the local variables, as two groups."""
    parameters = [argument.arg for argument in function.args.args]
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    stored = dict.fromkeys(name.id for name in names if isinstance(name.ctx, ast.Store))
    return [parameters, [name for name in stored if name not in (*parameters, "_")]]


def sites(parent: ast.AST) -> Iterator[tuple[ast.AST, str, ast.expr | ast.stmt]]:
    """Yield the (parent, field, node) of each expression and statement that is worth editing.

    Left out are annotations, decorators, `raise`, f-strings, the targets of assignments, and the
    names of libraries.
    """
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "decorator_list"):
            continue
        for node in value if isinstance(value, list) else [value]:
            if not isinstance(node, ast.AST) or isinstance(node, ast.Raise | ast.JoinedStr):
                continue
            is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
            is_prefix = isinstance(node, ast.Name) and node.id in ("np", "pd", "numpy", "math")
            if isinstance(node, ast.expr | ast.stmt) and not (is_target or is_prefix):
                yield parent, field, node
            yield from sites(node)


def copy_with(node: ast.AST, **fields: object) -> ast.AST:
    """Return a shallow copy of a node, with these fields replaced."""
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def operator_swaps(node: ast.AST) -> list[ast.AST]:
    """Return copies of a node with its operator or function swapped for an easily confused one."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            return [copy_with(node, op=other()) for other in _OPERATORS.get(type(op), [])]
        case ast.Compare(ops=[test]):
            return [copy_with(node, ops=[other()]) for other in _OPERATORS.get(type(test), [])]
        case ast.Attribute(attr=name):
            return [copy_with(node, attr=other) for other in others_in_group(name, _CONFUSED_NAMES)]
        case ast.Call(func=ast.Name(id=name)):
            return [
                copy_with(node, func=ast.Name(other, ast.Load()))
                for other in others_in_group(name, _CONFUSED_NAMES)
            ]
    return []


def _name_swaps(node: ast.AST, groups: list[list[str]]) -> list[ast.AST]:
    if not isinstance(node, ast.Name):
        return []
    return [copy_with(node, id=other) for other in others_in_group(node.id, groups)]


def others_in_group(name: str, groups: list[list[str]] | list[tuple[str, ...]]) -> list[str]:
    """Return the names that share a group with `name`."""
    return [other for group in groups if name in group for other in group if other != name]


def _slips(node: ast.AST) -> list[ast.AST]:
    """Return copies of a node with a constant changed, operands swapped, or a part dropped."""
    match node:
        case ast.Constant(value=bool(flag)):
            return [ast.Constant(not flag)]
        case ast.Constant(value=int(number) | float(number)):
            return [ast.Constant(number + 1), ast.Constant(number - 1)]
        case ast.BinOp(left=left, op=ast.Sub() | ast.Div(), right=right):
            return [copy.copy(left), copy.copy(right), copy_with(node, left=right, right=left)]
        case ast.BinOp(left=left, right=right):
            return [copy.copy(left), copy.copy(right)]
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            return [copy.copy(inner)]
        case ast.Call(keywords=keywords):
            return [
                copy_with(node, keywords=[other for other in keywords if other is not dropped])
                for dropped in keywords
                if dropped.arg in ("axis", "ddof", "keepdims")
            ]
    return []
