"""Small edits of one function: mutants that test the checks, and repairs that locate a fault."""

import ast
import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

# Repairs call NumPy under a name that no student's variable can shadow.
NUMPY = "__numpy__"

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
_CONFUSED = [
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
_KEYWORDS: list[tuple[str, int | str]] = [
    ("axis", 0),
    ("axis", 1),
    ("ddof", 1),
    ("keepdims", True),
    ("dtype", "float"),
]
_WRAPPERS = [
    *("-_", "_ / 2", "_ * 2", "_ - 1", "_ + 1", "1 - _", "1 / _", "_ ** 2", "_.T", "_[:, None]"),
    *(
        f"{NUMPY}.{name}(_)"
        for name in ("sqrt", "log", "exp", "abs", "sum", "linalg.inv", "unique")
    ),
]
_OUTER_WRAPPERS = [
    *("_[1:]", "_[::-1]", "_[0]", "_ - _.mean(axis=0)"),
    *(f"{NUMPY}.{name}(_)" for name in ("diag", "mean")),
]
_OPERANDS = ast.BinOp | ast.Call | ast.Name | ast.Subscript
_NEW_TERMS = [
    *("_ * {}", "_ / {}", "_ - {}", "_ + {}", "_ * (1 - {})", "_ * len({})", "_ / len({})"),
    *(f"_ + {NUMPY}.log({{}})", f"{NUMPY}.unique({{}})[_]"),
]
_NEW_DIVISORS = ["_ - {}", "_ - len({})", f"_ - len({NUMPY}.unique({{}}))"]


@dataclass(frozen=True)
class Edit:
    """Put `new` where `old` is, in `parent.field`. A template is text in which _ means `old`."""

    parent: ast.AST
    field: str
    old: ast.expr | ast.stmt
    new: ast.AST | str

    @contextmanager
    def applied(self) -> Iterator[None]:
        new = _fill(self.new, self.old) if isinstance(self.new, str) else self.new
        ast.fix_missing_locations(ast.copy_location(new, self.old))
        before = getattr(self.parent, self.field)
        if isinstance(before, list):
            setattr(self.parent, self.field, [new if item is self.old else item for item in before])
        else:
            setattr(self.parent, self.field, new)
        try:
            yield
        finally:
            setattr(self.parent, self.field, before)


@dataclass(frozen=True)
class _Move(Edit):
    """The statement `old` also goes into another block."""

    block: list[ast.stmt]
    position: int

    @contextmanager
    def applied(self) -> Iterator[None]:
        assert isinstance(self.old, ast.stmt)
        with super().applied():
            self.block.insert(self.position, self.old)
            try:
                yield
            finally:
                del self.block[self.position]


def mutations(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[Edit]:
    """One slip each: an operator, a constant, an axis, a dropped term or a swapped name."""
    groups = _variables(function)
    return [
        Edit(parent, field, node, new)
        for parent, field, node in _sites(function)
        for new in (*_operator_swaps(node)[:1], *_name_swaps(node, groups)[:1], *_slips(node))
    ]


def repairs(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[Edit]:
    """The mutations, under the same numbers, then what else may mend it, the likeliest first."""
    variables = [name for group in _variables(function) for name in group]
    changes, outer, names, inner, terms = [], [], [], [], []
    for site in sorted(_sites(function), key=lambda site: -site[2].lineno):
        parent, field, node = site
        changes += [Edit(*site, new) for new in (*_operator_swaps(node)[1:], *_additions(node))]
        changes += _moves(*site)
        names += [Edit(*site, new) for new in _name_swaps(node, [variables])]
        if field == "value" and isinstance(parent, ast.stmt):
            outer += [Edit(*site, new) for new in (*_WRAPPERS, *_OUTER_WRAPPERS)]
            terms += [Edit(*site, new.format(name)) for new in _NEW_TERMS for name in variables]
        elif isinstance(node, _OPERANDS) and field not in ("func", "iter"):
            inner += [Edit(*site, new) for new in _WRAPPERS]
        if field == "right" and isinstance(getattr(parent, "op", None), ast.Div):
            names += [Edit(*site, new.format(name)) for new in _NEW_DIVISORS for name in variables]
    return mutations(function) + changes + outer + names + inner + terms


def _moves(parent: ast.AST, field: str, loop: ast.expr | ast.stmt) -> list[Edit]:
    """A statement on the wrong side of a loop's start or end: as a rule, its indentation."""
    if not isinstance(loop, ast.For | ast.While):
        return []
    block, body = getattr(parent, field), loop.body
    at = block.index(loop)
    return [
        _Move(loop, "body", body[-1], ast.Pass(), block, at + 1),
        _Move(loop, "body", body[0], ast.Pass(), block, at),
        *(_Move(parent, field, before, ast.Pass(), body, 0) for before in block[:at][-2:]),
        *(
            _Move(parent, field, after, ast.Pass(), body, len(body))
            for after in block[at + 1 :][:1]
        ),
    ]


def _variables(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[list[str]]:
    """The parameters, and the local variables."""
    parameters = [argument.arg for argument in function.args.args]
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    stored = dict.fromkeys(name.id for name in names if isinstance(name.ctx, ast.Store))
    return [parameters, [name for name in stored if name not in (*parameters, "_")]]


def _sites(parent: ast.AST) -> Iterator[tuple[ast.AST, str, ast.expr | ast.stmt]]:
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
            yield from _sites(node)


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def _operator_swaps(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            return [_changed(node, op=other()) for other in _OPERATORS.get(type(op), [])]
        case ast.Compare(ops=[test]):
            return [_changed(node, ops=[other()]) for other in _OPERATORS.get(type(test), [])]
        case ast.Attribute(attr=name):
            return [_changed(node, attr=other) for other in _others(name, _CONFUSED)]
        case ast.Call(func=ast.Name(id=name)):
            others = _others(name, _CONFUSED)
            return [_changed(node, func=ast.Name(other, ast.Load())) for other in others]
    return []


def _name_swaps(node: ast.AST, groups: list[list[str]]) -> list[ast.AST]:
    if not isinstance(node, ast.Name):
        return []
    return [_changed(node, id=other) for other in _others(node.id, groups)]


def _others(name: str, groups: list[list[str]] | list[tuple[str, ...]]) -> list[str]:
    return [other for group in groups if name in group for other in group if other != name]


def _slips(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Constant(value=bool(flag)):
            return [ast.Constant(not flag)]
        case ast.Constant(value=int(number) | float(number)):
            return [ast.Constant(number + 1), ast.Constant(number - 1)]
        case ast.BinOp(left=left, op=ast.Sub() | ast.Div(), right=right):
            return [copy.copy(left), copy.copy(right), _changed(node, left=right, right=left)]
        case ast.BinOp(left=left, right=right):
            return [copy.copy(left), copy.copy(right)]
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            return [copy.copy(inner)]
        case ast.Call(keywords=keywords):
            return [
                _changed(node, keywords=[other for other in keywords if other is not dropped])
                for dropped in keywords
                if dropped.arg in ("axis", "ddof", "keepdims")
            ]
    return []


def _additions(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.BinOp(left=left, op=ast.MatMult(), right=right):
            outer = ast.Attribute(ast.Name(NUMPY, ast.Load()), "outer", ast.Load())
            return [ast.Call(outer, [left, right], []), ast.BinOp(right, ast.MatMult(), left)]
        case ast.UnaryOp(op=ast.Invert(), operand=inner):
            return [ast.BinOp(ast.Constant(1), ast.Sub(), inner)]
        case ast.Call(func=func, args=args, keywords=keywords):
            given = {keyword.arg for keyword in keywords}
            added = [ast.keyword(k, ast.Constant(v)) for k, v in _KEYWORDS if k not in given]
            unwrapped = args[:1] or ([func.value] if isinstance(func, ast.Attribute) else [])
            swapped = [_changed(node, args=[args[1], args[0], *args[2:]])] if args[1:] else []
            with_keyword = [_changed(node, keywords=[*keywords, extra]) for extra in added]
            without = [_changed(node, keywords=[])] if keywords else []
            per_row = [
                ast.keyword("axis", ast.Constant(1)),
                ast.keyword("keepdims", ast.Constant(True)),
            ]
            with_keyword.append(_changed(node, keywords=per_row))
            return [*with_keyword, *without, *map(copy.copy, unwrapped), *swapped]
        case ast.BinOp(left=ast.BinOp(left=a, op=inner, right=b), op=outer, right=c):
            # Brackets left out, as in a / 2 * b.
            return [ast.BinOp(a, inner, ast.BinOp(b, outer, c))]
        case ast.BinOp(left=a, op=outer, right=ast.BinOp(left=b, op=inner, right=c)):
            return [ast.BinOp(ast.BinOp(a, outer, b), inner, c)]
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            return [ast.AugAssign(target, ast.Add(), value), ast.Pass()]
        case ast.AugAssign() | ast.Break():
            return [ast.Pass()]
        case ast.Tuple(elts=[first, second]) | ast.List(elts=[first, second]):
            return [_changed(node, elts=[second, first])]
        case ast.Constant(value=int(number) | float(number)):
            return [
                ast.Constant(other) for other in (0, 0.5, 1, 2) if abs(other - number) not in (0, 1)
            ]
    return []


def _fill(template: str, old: ast.AST) -> ast.AST:
    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return old if node.id == "_" else node

    filled: ast.AST = Filler().visit(ast.parse(template, mode="eval").body)
    return filled
