"""Other versions of an expression, each of which undoes a slip in a formula or with arrays."""

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import combinations

from grader.protocol.messages import ChangeKind
from grader.source.edits import NUMPY, copy_with, others_in_group

# A node, or text in which ~ stands for what is replaced.
New = tuple[ChangeKind, ast.AST | str]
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
_FOR_A_NUMBER = (
    *("{}", "len({})", "{}[0]"),
    *(f"len({NUMPY}.unique({{}}))", f"{NUMPY}.mean({{}})", f"{NUMPY}.argmax({{}})"),
)


def formula_slips(
    parent: ast.AST, field: str, node: ast.AST, names: Sequence[str]
) -> Iterator[New]:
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
                ("function", copy_with(node, attr=it)) for it in others_in_group(name, _CONFUSED)
            )
        case ast.Call():
            yield from _of_call(node)
        case ast.Constant(int() | float()) if field == "slice" or isinstance(parent, ast.Tuple):
            yield from (("index", name) for name in names)
        case ast.Assign([ast.Tuple(targets)]):
            for one, other in combinations(targets, 2):
                order = [{one: other, other: one}.get(each, each) for each in targets]
                yield "order", copy_with(node, targets=[ast.Tuple(order, ast.Store())])
        case ast.AugAssign(ast.Name(name)):
            yield from (
                ("index", copy_with(node, target=ast.parse(f"{name}[{it}]", mode="eval").body))
                for it in names
                if it != name
            )


def rarer_formula_slips(
    parent: ast.AST, field: str, node: ast.AST, names: Sequence[str], entries: Sequence[str]
) -> Iterator[New]:
    """`entries` are those that a loop could use, such as `priors[k]`."""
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
            yield from (("label", f"{NUMPY}.unique({it})[{ast.unparse(left)}]") for it in names)
        case ast.Subscript(inner, index):
            yield from (("variable", name) for name in names)
            if isinstance(parent, ast.Assign | ast.BinOp) and not isinstance(
                index, ast.Slice | ast.Tuple
            ):
                neighbours = (f"{ast.unparse(inner)}[{ast.unparse(index)} {it} 1]" for it in "+-")
                yield from (("missing term", f"(~ + {each}) / 2") for each in neighbours)
        case ast.Constant(1) if field == "args":
            yield "constant", "1 - 1e-15"
        case ast.Constant(int() | float()) if isinstance(parent, ast.BinOp | ast.Assign):
            forms = _FOR_A_NUMBER[: 3 if isinstance(parent, ast.BinOp) else None]
            yield from (("fixed number", form.format(name)) for form in forms for name in names)


def _exchanges(node: ast.AST, names: Sequence[str]) -> Iterator[New]:
    """Two variables, or the numbers 0 and 1, in each other's places throughout."""
    leaves = [each for each in ast.walk(node) if isinstance(each, ast.Name | ast.Constant)]
    used = dict.fromkeys(
        text for each in leaves if (text := ast.unparse(each)) in (*names, "0", "1")
    )
    for one, other in combinations(used, 2):
        if one.isdigit() == other.isdigit():
            yield "order", _Exchange({one: other, other: one}).visit(copy.deepcopy(node))


class _Exchange(ast.NodeTransformer):
    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def visit_Name(self, node: ast.expr) -> ast.expr:
        text = self._texts.get(ast.unparse(node))
        return ast.Name(text, ast.Load()) if text else node

    visit_Constant = visit_Name


def _regroupings(node: ast.BinOp) -> Iterator[New]:
    left, op, right = node.left, node.op, node.right
    match left, right:
        case ast.Call(args=[one]), ast.Call(args=[other]):  # log(a) / log(b) for log(a / b)
            yield "brackets", copy_with(left, args=[ast.BinOp(one, op, other)])
    if (
        isinstance(left, ast.Call) and left.args and ast.unparse(left.func) != "len"
    ):  # sum(a) ** 2 for sum(a ** 2)
        yield "brackets", copy_with(left, args=[ast.BinOp(left.args[0], op, right), *left.args[1:]])
    if isinstance(right, ast.Call) and right.args:  # 1 - log(p) for log(1 - p)
        yield (
            "brackets",
            copy_with(right, args=[ast.BinOp(left, op, right.args[0]), *right.args[1:]]),
        )
    if isinstance(left, ast.BinOp):  # (a + b) @ c for a @ c + b
        yield "brackets", ast.BinOp(ast.BinOp(left.left, op, right), left.op, left.right)
    if isinstance(left, ast.BinOp) and isinstance(op, ast.Pow):  # (a - b) ** 2 for a ** 2 - b ** 2
        yield (
            "brackets",
            copy_with(
                left, left=copy_with(node, left=left.left), right=copy_with(node, left=left.right)
            ),
        )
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


def _of_call(node: ast.Call) -> Iterator[New]:
    match node:
        case ast.Call(ast.Name("len"), [counted]):
            yield "size", f"{NUMPY}.shape({ast.unparse(counted)})[-1]"
        case ast.Call(ast.Attribute(attr="log"), [ast.BinOp(ast.Constant(1), _, ast.Call(_, [x]))]):
            yield "overflow", f"{NUMPY}.logaddexp(0, {ast.unparse(x)})"
    match node:
        case ast.Call(ast.Name("len")):
            pass
        case ast.Call(args=[ast.BinOp(left, op, right), *rest]):  # sqrt(a / n) for sqrt(a) / n
            yield (
                "brackets",
                ast.BinOp(ast.Call(node.func, [left, *rest], node.keywords), op, right),
            )
            yield (
                "brackets",
                ast.BinOp(left, op, ast.Call(node.func, [right, *rest], node.keywords)),
            )
        case ast.Call(args=[ast.Call(ast.Attribute(owner) as method) as inner]):  # log(sum(a))
            if inner.args:
                yield (
                    "order",
                    copy_with(inner, args=[copy_with(node, args=inner.args[:1]), *inner.args[1:]]),
                )
            else:
                yield (
                    "order",
                    copy_with(inner, func=copy_with(method, value=copy_with(node, args=[owner]))),
                )
    if isinstance(node.func, ast.Attribute) and node.func.attr in ("sum", "mean") and node.args:
        yield "function", f"{NUMPY}.diag({ast.unparse(node.args[0])})"
    if any(each.arg == "axis" for each in node.keywords):
        kept = [each for each in node.keywords if each.arg not in ("axis", "keepdims")]
        by_row = [ast.keyword("axis", ast.Constant(1)), ast.keyword("keepdims", ast.Constant(True))]
        yield "axis", copy_with(node, keywords=[*kept, *by_row])
