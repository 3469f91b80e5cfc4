"""Replacements for an expression, each of which undoes a slip in a formula or with arrays."""

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import combinations

from grader.protocol.messages import ChangeKind
from grader.source.edits import NUMPY, copy_with, others_in_group

# A kind of change, and the new node; or its text, in which ~ stands for the node that it replaces.
Replacement = tuple[ChangeKind, ast.AST | str]
_CONFUSED = [
    ("eye", "zeros"),
    ("vstack", "column_stack", "hstack"),
    ("exp", "sqrt"),
    ("cumsum", "sum"),
    ("det", "inv"),
    ("cov", "corr", "corrcoef"),
    ("eig", "eigh"),
    ("sort", "argsort"),
    ("full_like", "full"),
    ("round", "abs"),
    ("intersect1d", "union1d"),
]
# What a fixed number may have been meant to be. {} stands for a variable.
_FOR_A_NUMBER = (
    *("{}", "len({})", "{}[0]"),
    *(f"len({NUMPY}.unique({{}}))", f"{NUMPY}.mean({{}})", f"{NUMPY}.argmax({{}})"),
)


def formula_slips(
    parent: ast.AST, field: str, node: ast.AST, names: Sequence[str]
) -> Iterator[Replacement]:
    """Yield the likelier replacements for `node`, which stands in `parent.field`.

    `names` are the function's parameters and variables.
    """
    if field in ("value", "test") and isinstance(parent, ast.stmt):
        yield from _exchanges(node, names)
    if field == "iter":
        yield "order of items", "sorted(~)"
    match node:
        case ast.BinOp(ast.List([ast.BinOp(ast.List()) | ast.List() as row]), ast.Mult(), times):
            yield "shared", f"[{ast.unparse(row)} for _ in range({ast.unparse(times)})]"
        case ast.BinOp():
            yield from _regroupings(node)
        case ast.Subscript(inner, index) if not isinstance(index, ast.Tuple):
            yield "axis", f"{ast.unparse(inner)}[:, {ast.unparse(index)}]"
        case ast.BoolOp(op, [left, right]):
            bitwise = ast.BitAnd() if isinstance(op, ast.And) else ast.BitOr()
            yield "operator", ast.BinOp(left, bitwise, right)
        case ast.Attribute(attr=name):
            yield from (
                ("function", copy_with(node, attr=similar))
                for similar in others_in_group(name, _CONFUSED)
            )
        case ast.Call():
            yield from _call_slips(node)
        case ast.Constant(int() | float()) if field == "slice" or isinstance(parent, ast.Tuple):
            yield from (("index", name) for name in names)
        case ast.Assign([ast.Tuple(targets)]):
            for target_a, target_b in combinations(targets, 2):
                order = [
                    {target_a: target_b, target_b: target_a}.get(target, target)
                    for target in targets
                ]
                yield "order", copy_with(node, targets=[ast.Tuple(order, ast.Store())])
        case ast.AugAssign(ast.Name(name)):
            yield from (
                (
                    "index",
                    copy_with(node, target=ast.parse(f"{name}[{subscript}]", mode="eval").body),
                )
                for subscript in names
                if subscript != name
            )


def rarer_formula_slips(
    parent: ast.AST, field: str, node: ast.AST, names: Sequence[str], entries: Sequence[str]
) -> Iterator[Replacement]:
    """Yield the less likely replacements for `node`, which stands in `parent.field`.

    `entries` are the array entries that a loop could use, such as `priors[k]`.
    """
    if field == "args" and ast.unparse(getattr(parent, "func", parent)).endswith("exp"):
        yield "overflow", f"~ - {NUMPY}.max(~, axis=-1, keepdims=True)"
        yield "overflow", f"{NUMPY}.clip(~, -500, 500)"
    if field == "value" and isinstance(parent, ast.Assign | ast.Return):
        yield from (("missing term", f"~ + {name}[0]") for name in names)
    if field == "slice" and isinstance(node, ast.Name):
        yield "index", "~ == 1"
        yield from (("label", f"{NUMPY}.unique({name}).tolist().index(~)") for name in names)
    if isinstance(parent, ast.Return) and isinstance(node, ast.BinOp):
        yield "zero divisor", f"~ if ({ast.unparse(node.right)}) else {NUMPY}.nan"
    match node:
        case ast.Name(name) if field != "func":
            yield from (("index", entry) for entry in entries if entry.startswith(f"{name}["))
        case ast.BinOp(left, ast.Add(), ast.Constant(1)) if isinstance(parent, ast.Return):
            yield from (
                ("label", f"{NUMPY}.unique({labels})[{ast.unparse(left)}]") for labels in names
            )
        case ast.Subscript(inner, index):
            yield from (("variable", name) for name in names)
            if isinstance(parent, ast.Assign | ast.BinOp) and not isinstance(
                index, ast.Slice | ast.Tuple
            ):
                neighbours = (
                    f"{ast.unparse(inner)}[{ast.unparse(index)} {sign} 1]" for sign in "+-"
                )
                yield from (("missing term", f"(~ + {neighbour}) / 2") for neighbour in neighbours)
        case ast.Constant(1) if field == "args":
            yield "constant", "1 - 1e-15"
        case ast.Constant(int() | float()) if isinstance(parent, ast.BinOp | ast.Assign):
            forms = _FOR_A_NUMBER[: 3 if isinstance(parent, ast.BinOp) else None]
            yield from (("fixed number", form.format(name)) for form in forms for name in names)


def _exchanges(node: ast.AST, names: Sequence[str]) -> Iterator[Replacement]:
    """Yield copies with two variables, or the numbers 0 and 1, swapped throughout."""
    leaves = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name | ast.Constant)]
    used = dict.fromkeys(
        text for leaf in leaves if (text := ast.unparse(leaf)) in (*names, "0", "1")
    )
    for first, second in combinations(used, 2):
        if first.isdigit() == second.isdigit():
            yield "order", _Exchange({first: second, second: first}).visit(copy.deepcopy(node))


class _Exchange(ast.NodeTransformer):
    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def visit_Name(self, node: ast.expr) -> ast.expr:
        text = self._texts.get(ast.unparse(node))
        return ast.Name(text, ast.Load()) if text else node

    visit_Constant = visit_Name


def _regroupings(node: ast.BinOp) -> Iterator[Replacement]:
    """Yield versions of an operation with its brackets moved, or a shape or an inverse mended."""
    left, op, right = node.left, node.op, node.right
    match left, right:
        case ast.Call(args=[left_arg]), ast.Call(args=[right_arg]):
            # log(a) / log(b) for log(a / b)
            yield "brackets", copy_with(left, args=[ast.BinOp(left_arg, op, right_arg)])
    # sum(a) ** 2 for sum(a ** 2)
    if isinstance(left, ast.Call) and left.args and ast.unparse(left.func) != "len":
        yield "brackets", copy_with(left, args=[ast.BinOp(left.args[0], op, right), *left.args[1:]])
    if isinstance(right, ast.Call) and right.args:  # 1 - log(p) for log(1 - p)
        moved_in = ast.BinOp(left, op, right.args[0])
        yield "brackets", copy_with(right, args=[moved_in, *right.args[1:]])
    if isinstance(left, ast.BinOp):  # (a + b) @ c for a @ c + b
        yield "brackets", ast.BinOp(ast.BinOp(left.left, op, right), left.op, left.right)
    if isinstance(left, ast.BinOp) and isinstance(op, ast.Pow):  # (a - b) ** 2 for a ** 2 - b ** 2
        powers = copy_with(node, left=left.left), copy_with(node, left=left.right)
        yield "brackets", copy_with(left, left=powers[0], right=powers[1])
    first, second = ast.unparse(left), ast.unparse(right)
    if isinstance(op, ast.Div | ast.Mult | ast.Sub) and not isinstance(right, ast.Constant):
        yield "shape", ast.BinOp(left, op, ast.parse(f"({second})[:, None]", mode="eval").body)
    if isinstance(op, ast.Div) and isinstance(right, ast.BinOp) and first in second:
        yield "overflow", f"1 / (1 + ({second.replace(first, '0')}) / ({first}))"  # e / (1 + e)
    if isinstance(op, ast.Div) and first in ("1", "1.0"):
        matrix = right.args[0] if isinstance(right, ast.Call) and right.args else right
        inverse = f"{NUMPY}.linalg.inv({ast.unparse(matrix)})"
        yield "inverse", second.replace(ast.unparse(matrix), inverse)
    elif isinstance(op, ast.Pow) and second in ("-1", "-1.0"):
        yield "inverse", f"{NUMPY}.linalg.inv({first})"
    elif isinstance(op, ast.MatMult):
        yield "shape", f"({first}).T @ ({second}).T"
        yield "inverse", f"{NUMPY}.linalg.inv({first}) @ ({second})"


def _call_slips(node: ast.Call) -> Iterator[Replacement]:
    match node:
        case ast.Call(ast.Name("len"), [counted]):
            yield "size", f"{NUMPY}.shape({ast.unparse(counted)})[-1]"
        case ast.Call(ast.Attribute(attr="log"), [ast.BinOp(ast.Constant(1), _, ast.Call(_, [x]))]):
            yield "overflow", f"{NUMPY}.logaddexp(0, {ast.unparse(x)})"
    match node:
        case ast.Call(ast.Name("len")):
            pass
        case ast.Call(args=[ast.BinOp(left, op, right), *rest]):  # sqrt(a / n) for sqrt(a) / n
            of_left = ast.Call(node.func, [left, *rest], node.keywords)
            of_right = ast.Call(node.func, [right, *rest], node.keywords)
            yield "brackets", ast.BinOp(of_left, op, right)
            yield "brackets", ast.BinOp(left, op, of_right)
        case ast.Call(args=[ast.Call(ast.Attribute(owner) as method) as inner]):  # log(sum(a))
            if inner.args:
                applied_first = copy_with(node, args=inner.args[:1])
                yield "order", copy_with(inner, args=[applied_first, *inner.args[1:]])
            else:
                applied_first = copy_with(node, args=[owner])
                yield "order", copy_with(inner, func=copy_with(method, value=applied_first))
    if isinstance(node.func, ast.Attribute) and node.func.attr in ("sum", "mean") and node.args:
        yield "function", f"{NUMPY}.diag({ast.unparse(node.args[0])})"
    if any(keyword.arg == "axis" for keyword in node.keywords):
        kept = [keyword for keyword in node.keywords if keyword.arg not in ("axis", "keepdims")]
        by_row = [ast.keyword("axis", ast.Constant(1)), ast.keyword("keepdims", ast.Constant(True))]
        yield "axis", copy_with(node, keywords=[*kept, *by_row])
