"""Rewrite one statement in many ways, each of which undoes a common slip."""

import ast
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from grader.protocol.messages import ChangeKind
from grader.repair.student_side.formula_slips import Replacement, formula_slips, rarer_formula_slips
from grader.repair.student_side.rows import Rows, source, variables
from grader.source import edits
from grader.source.edits import NUMPY, copy_with

_KEYWORDS = (
    *("axis=0", "axis=1", "keepdims=True", "axis=1, keepdims=True"),
    *("ddof=1", "dtype=float", "rowvar=False"),
)
_CONFUSED = [
    ("append", "extend"),
    ("pop", "remove"),
    ("index", "count"),
    ("keys", "values", "items"),
]
_COMPARISONS: dict[type[ast.cmpop], list[type[ast.cmpop]]] = {
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE, ast.NotEq],
    ast.LtE: [ast.Lt, ast.GtE, ast.Gt, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE, ast.NotEq],
    ast.GtE: [ast.Gt, ast.LtE, ast.Lt, ast.Eq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE, ast.Gt, ast.Lt],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.Eq, ast.IsNot],
    ast.IsNot: [ast.NotEq, ast.Is],
}
# What to write for a method that works in place, where its result is used.
_RETURNING = {
    "append": "{0} + [{1}]",
    "extend": "{0} + list({1})",
    "sort": "sorted({0}, {1})",
    "reverse": "{0}[::-1]",
}
# In these templates, ~ stands for the old expression and {} for a variable.
_PLAIN_WRAPPERS = ("~ - 1", "~ + 1", "list(~)", "~[::-1]", "len(~)", "tuple(~)", "not ~", "-~")
_NUMERIC_WRAPPERS = (
    *("-~", "~ / 2", "~ * 2", "~ - 1", "~ + 1", "1 - ~", "1 / ~", "~ ** 2", "~.T", "~[:, None]"),
    *(
        f"{NUMPY}.{name}(~)"
        for name in ("sqrt", "log", "exp", "abs", "sum", "linalg.inv", "unique")
    ),
)
_OUTER_WRAPPERS = (
    *("~[1:]", "~[::-1]", "~[0]", "~ - ~.mean(axis=0)", "~.copy()", "~.sort_index()"),
    *("~ * -2", "~ * 2 - 1"),
    *(f"{NUMPY}.{name}(~)" for name in ("diag", "mean", "atleast_2d")),
)
_NEW_TERMS = (
    *("~ * {}", "~ / {}", "~ - {}", "~ + {}"),
    *("~ * (1 - {})", "~ * ({} - 1)", "~ * len({})", "~ / len({})"),
    *(f"~ + {NUMPY}.log({{}})", f"{NUMPY}.unique({{}})[~]"),
)
_NEW_DIVISORS = ("~ - {}", "~ - len({})", f"~ - len({NUMPY}.unique({{}}))")
_OPERANDS = ast.BinOp | ast.Call | ast.Name | ast.Subscript | ast.Attribute


@dataclass(frozen=True)
class Scope:
    """The names that a rewrite of one function's statements may use."""

    # Its parameters and variables.
    names: tuple[str, ...]
    # The attributes of `self` that the class uses.
    attributes: tuple[str, ...]
    # Names that it reads, and that nothing defines.
    undefined: tuple[str, ...]
    is_numeric: bool
    # Entries that a loop could use, such as `priors[k]`.
    entries: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, rows: Rows, attributes: tuple[str, ...], unknown: Set[str], *, is_numeric: bool
    ) -> "Scope":
        """Find a function's scope. It mentions `unknown`, which nothing outside it defines."""
        parameters, others = variables(rows)
        names = (*parameters, *others)
        undefined = tuple(sorted(filter(str.isidentifier, unknown - {*names})))
        indexes = dict.fromkeys(re.findall(r"\[(?::, )?([^\W\d]\w*)[],]", source(rows)))
        pairs = (
            (name, index) for index in indexes if is_numeric and index in others for name in names
        )
        entries = tuple(f"{name}[{index}]" for name, index in pairs if name != index)
        return cls(names, attributes, undefined, is_numeric, entries)


class Rewrite(NamedTuple):
    """One other version of a row's text."""

    kind: ChangeKind
    # The new text of the row.
    text: str
    # The span that it replaces, in bytes of the old text.
    start: int
    end: int


@cache
def statement_in(text: str) -> ast.stmt | None:
    """Parse a row, keeping the offsets of its text. Return None for a clause such as `else:`."""
    text = re.sub("^elif ", "if   ", text)
    try:
        return ast.parse(f"{text} pass" if text.endswith(":") else text).body[0]
    except SyntaxError:
        return None


@cache
def rewrites(text: str, scope: Scope, tier: int) -> list[Rewrite]:
    """Return the other versions of a row's text. Those of a lower `tier` are fewer and likelier."""
    if not (statement := statement_in(text)):
        return []
    code, tree = text.encode(), ast.Module([statement], [])
    found: dict[str, Rewrite] = {}
    for parent, field, node in edits.sites(tree):
        if isinstance(node, ast.Pass) or (parent is tree and text.endswith(":")):
            continue
        start, end = node.col_offset, node.end_col_offset or 0
        before, old, after = code[:start].decode(), code[start:end].decode(), code[end:].decode()
        for kind, new in _TIERS[tier](parent, field, node, scope):
            shown = new.replace("~", f"({old})") if isinstance(new, str) else ast.unparse(new)
            is_bare = parent is tree or isinstance(node, ast.Slice) or shown.isidentifier()
            kind = "off by one" if new in ("~ + 1", "~ - 1") and kind == "step" else kind
            row = before + (shown if is_bare else f"({shown})") + after
            found.setdefault(row, Rewrite(kind, row, start, end))
    if not scope.is_numeric:
        return list(found.values())
    # Many edits of a formula give the same values, and the first of them is told. To take something
    # out, such as a stray `abs`, is simpler than any other edit that happens to do as well.
    return sorted(found.values(), key=lambda rewrite: _length(rewrite.text) >= _length(text))


def _length(text: str) -> int:
    """Count the names, numbers and operators in a row's text."""
    return len(re.findall(r"\w+|[^\w\s()]+", text))


def _slips(parent: ast.AST, field: str, node: ast.AST, scope: Scope) -> Iterator[Replacement]:
    """Yield the first tier: small changes to what is already written."""
    if scope.is_numeric:
        yield from formula_slips(parent, field, node, scope.names)
    if isinstance(node, ast.stmt):
        yield from _statement_slips(node, scope)
    elif not isinstance(parent, ast.Expr):
        yield from _in_place_slips(field, node)
    if not isinstance(node, ast.Compare) and (scope.is_numeric or not isinstance(node, ast.BinOp)):
        kind: ChangeKind = "function" if isinstance(node, ast.Attribute | ast.Call) else "operator"
        yield from ((kind, new) for new in edits.operator_swaps(node))
    match node:
        case ast.Compare():
            yield from _comparison_slips(node, scope)
        case ast.BinOp():
            yield from _arithmetic_slips(node, scope)
        case ast.Call():
            yield from _call_slips(node, scope)
        case ast.Name(id="true" | "false" | "none" as name) if name not in scope.names:
            yield "constant", name.capitalize()
        case ast.Name(id=name) if field == "test" and name in scope.names:
            pass  # to test another variable is to write another condition
        case ast.Name(id=name) if field != "func":
            if scope.is_numeric and isinstance(parent, ast.BinOp | ast.Call):
                yield "sign", "-~"
            yield from (("variable", other) for other in scope.names if other != name)
        case ast.Constant(value=bool(flag)):
            yield "constant", str(not flag)
        case ast.Constant(value=int(number) | float(number)):
            yield from _number_slips(parent, field, number, scope)
        case ast.UnaryOp(op=op, operand=inner):
            yield "operator", inner
            if isinstance(op, ast.Invert):
                yield "operator", ast.BinOp(ast.Constant(1), ast.Sub(), inner)
        case ast.BoolOp(values=values):
            yield from (("condition", operand) for operand in values)
        case ast.Attribute(value=ast.Name(id="self")):
            yield from (("variable", f"self.{other}") for other in scope.attributes)
        case ast.Attribute(value=inner, attr="T"):
            yield "shape", inner
        case ast.Attribute(attr=name):
            yield from (
                ("function", copy_with(node, attr=similar))
                for similar in edits.others_in_group(name, _CONFUSED)
            )
            if field not in ("func", "value") or _is_statement(parent):
                yield "brackets", "~()"
        case ast.Subscript(value=inner, slice=index):
            yield "index", inner
            if not isinstance(index, ast.Slice):
                yield "brackets", ast.Call(inner, [index], [])
        case ast.Tuple(elts=items) | ast.List(elts=items) if field != "slice":
            other = ast.List if isinstance(node, ast.Tuple) else ast.Tuple
            yield "container", other(items, ast.Load())
            if len(items) == 2:
                yield "order", copy_with(node, elts=items[::-1])
            yield from (("container", only) for only in items if len(items) == 1)
        case ast.Dict(keys=[]):
            yield "container", "[]"
    if _is_position(parent, field) and not isinstance(node, ast.Constant | ast.Slice | ast.Tuple):
        # One turn past the end of a sequence can stand in for a missing case.
        is_end = not scope.is_numeric and re.fullmatch(r"len\(\w+\)", ast.unparse(node))
        yield from (("off by one", new) for new in (("~ - 1",) if is_end else ("~ + 1", "~ - 1")))
    if field == "iter":
        yield from (("loop", new) for new in ("range(len(~))", "list(~)", "range(~)", "~[::-1]"))


def _statement_slips(node: ast.stmt, scope: Scope) -> Iterator[Replacement]:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield "print", ast.Return(value)
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield "operator", f"{ast.unparse(left)} = {ast.unparse(right)}"
        case ast.Expr(value):
            yield "return", ast.Return(value)
            yield from (("unused result", f"{name} = ~") for name in scope.names)
        case ast.AugAssign(target, op, value):
            misspelt = ast.unparse(target)
            for name in get_close_matches(misspelt, {*scope.names} - {misspelt}, 1, 0.75):
                yield "variable", copy_with(node, target=ast.Name(name, ast.Store()))
            yield "operator", f"{ast.unparse(target)} = {ast.unparse(value)}"
            if isinstance(op, ast.Add):
                yield "append", f"{ast.unparse(target)}.append({ast.unparse(value)})"
        case ast.Assign([target], value):
            yield "operator", ast.AugAssign(target, ast.Add(), value)  # type: ignore[arg-type]
            if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
                yield "in place", ast.Expr(value)
            # In a formula this would switch a step off, far more often than mend a misspelling.
            if isinstance(target, ast.Name):
                meant = scope.undefined if scope.is_numeric else scope.names
                yield from (("variable", f"{name} = {ast.unparse(value)}") for name in meant)
        case ast.Return(ast.Constant(bool()) | ast.Name("true" | "false")):
            return  # the condition that leads here is the likelier fault
        case ast.Return():
            names = (form.format(name) for form in ("{}", "len({})") for name in scope.names)
            answers = (
                (*names, 0, "float('nan')") if scope.is_numeric else (*names, 0, [], True, False)
            )
            yield from (("returned value", f"return {answer}") for answer in answers)
        case ast.Break():
            yield "statement", "continue"
        case ast.Continue():
            yield "statement", "break"


def _in_place_slips(field: str, node: ast.AST) -> Iterator[Replacement]:
    """Yield replacements for an in-place method, called or not, whose result is used."""
    match node:
        case ast.Call(ast.Attribute(owner, name), arguments, keywords) if name in _RETURNING:
            given = ", ".join(map(ast.unparse, (*arguments, *keywords)))
            yield "in place", _RETURNING[name].format(ast.unparse(owner), given)
        case ast.Attribute(owner, "sort" | "reverse" as name) if field != "func":
            yield "in place", _RETURNING[name].format(ast.unparse(owner), "")


def _number_slips(
    parent: ast.AST, field: str, number: float, scope: Scope
) -> Iterator[Replacement]:
    is_count = field == "args" and _is_position(parent, field)
    is_limit = is_count or isinstance(parent, ast.Compare | ast.Assign)
    if scope.is_numeric and is_limit and number > 0 and number != 1:
        yield "stops early", "1e-10" if number < 1 else "100"
    others = [number + 1, number - 1, 0, 1]
    if scope.is_numeric:
        others += [0.5, 2]
    yield from (("constant", str(other)) for other in others if other != number)
    if isinstance(parent, ast.Assign):  # it may be meant as more, or less, than anything
        yield "constant", "float('inf')" if number > 1 else "float('-inf')"


def _comparison_slips(node: ast.Compare, scope: Scope) -> Iterator[Replacement]:
    if len(node.ops) > 1:  # as in `x in seq == True`, which Python reads as a chain
        first = ast.Compare(node.left, node.ops[:1], node.comparators[:1])
        yield "brackets", ast.Compare(first, node.ops[1:], node.comparators[1:])
    for at, op in enumerate(node.ops):
        for other in _COMPARISONS[type(op)]:
            yield "comparison", copy_with(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])
    if len(node.ops) > 1:
        return
    left, right = node.left, node.comparators[0]
    if ast.unparse(right) in ("[]", "()", "0", "None", "False", "''"):
        yield from (("empty test", f"len({ast.unparse(left)}) {test} 0") for test in ("==", "!="))
    for index in (0, 1) if not scope.is_numeric else ():
        left_item, right_item = (
            ast.Subscript(side, ast.Constant(index), ast.Load()) for side in (left, right)
        )
        for pair in ((left_item, right_item), (left_item, right), (left, right_item)):
            yield "index", copy_with(node, left=pair[0], comparators=[pair[1]])


def _arithmetic_slips(node: ast.BinOp, scope: Scope) -> Iterator[Replacement]:
    left, op, right = node.left, node.op, node.right
    is_by_one = isinstance(op, ast.Add | ast.Sub) and ast.unparse(right) == "1"
    yield "off by one" if is_by_one else "term", left
    yield "term", right
    if not scope.is_numeric:
        yield from (("operator", new) for new in edits.operator_swaps(node)[:1])
        if isinstance(op, ast.Div):
            yield "operator", copy_with(node, op=ast.FloorDiv())
        for container in (ast.List, ast.Tuple):
            yield "append", copy_with(node, right=container([right], ast.Load()))
    if not (scope.is_numeric and isinstance(op, ast.Add | ast.Mult)):
        yield "order", copy_with(node, left=right, right=left)
    if isinstance(op, ast.MatMult):
        yield "operator", f"{NUMPY}.outer({ast.unparse(left)}, {ast.unparse(right)})"
    if isinstance(left, ast.BinOp):  # as in a / 2 * b
        yield "brackets", ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
    if isinstance(right, ast.BinOp):
        yield "brackets", ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)


def _call_slips(node: ast.Call, scope: Scope) -> Iterator[Replacement]:
    function, arguments, keywords = node.func, node.args, node.keywords
    given = ", ".join(map(ast.unparse, (*arguments, *keywords)))
    name = ast.unparse(function).rpartition(".")[2]
    if scope.is_numeric and name == "len":  # of a mask, where its true entries were meant
        yield "function", f"{NUMPY}.sum({given})"
    if name == "insert" and arguments[1:]:
        yield "function", ast.Call(copy_with(function, attr="append"), arguments[1:], [])  # type: ignore[arg-type]
    for dropped in keywords:
        yield (
            "argument",
            copy_with(node, keywords=[keyword for keyword in keywords if keyword is not dropped]),
        )
    added = ["reverse=True"] if name in ("sort", "sorted") else []
    if scope.is_numeric:
        added += _KEYWORDS
    for extra in added if name not in ("len", "range", "enumerate", "zip", "append") else ():
        if f"{extra.partition('=')[0]}=" not in given:
            extended = f"{given}, {extra}" if given else extra
            yield "argument", f"{ast.unparse(function)}({extended})"
    inner = arguments[:1] or ([function.value] if isinstance(function, ast.Attribute) else [])
    yield from (("function", operand) for operand in inner)
    if name in ("abs", "sqrt") and arguments:
        yield "function", ast.BinOp(arguments[0], ast.Pow(), ast.Constant(2))
    if len(arguments) == 1 and isinstance(function, ast.Name):
        yield "brackets", ast.Subscript(function, arguments[0], ast.Load())
    if arguments[1:]:
        yield "order", copy_with(node, args=[arguments[1], arguments[0], *arguments[2:]])
        yield "argument", copy_with(node, args=arguments[1:])


def _wrapped_values(
    parent: ast.AST, field: str, node: ast.AST, scope: Scope
) -> Iterator[Replacement]:
    """Yield the second tier: one more step round a whole value, a divisor, a name or a test."""
    if field == "value" and _is_statement(parent) and not _is_true_or_false(node):
        wrappers = _NUMERIC_WRAPPERS + _OUTER_WRAPPERS if scope.is_numeric else _PLAIN_WRAPPERS
        yield from (("step", wrapper) for wrapper in wrappers)
    if scope.is_numeric:
        yield from rarer_formula_slips(parent, field, node, scope.names, scope.entries)
    if field == "right" and isinstance(getattr(parent, "op", None), ast.Div):
        yield from (("divisor", new) for new in ("~ - 1", "~ + 1", "~ * 2"))
        # In `n - 1`, it is the number that stands for what should be taken away.
        whole = re.sub(r" - \d+$", "", ast.unparse(node))
        divisors = (new.format(name) for new in _NEW_DIVISORS for name in scope.names)
        yield from (("divisor", new.replace("~", f"({whole})")) for new in divisors)
    may_be_position = isinstance(parent, ast.Compare) or not scope.is_numeric
    if isinstance(node, ast.Name) and may_be_position and field not in ("func", "iter"):
        yield from (("index", new) for new in ("~[0]", "~[1]", "len(~)"))
        yield from (("index", f"{name}[~]") for name in scope.names)
    if field == "test" and not scope.is_numeric:
        for name in scope.names[:2]:
            forms = ("len({}) == 0 or ~", "len({}) > 0 and ~")
            yield from (("condition", form.format(name)) for form in forms)
        yield "condition", "not ~"


def _new_terms(parent: ast.AST, field: str, node: ast.AST, scope: Scope) -> Iterator[Replacement]:
    """Yield the third tier: one more term in a whole value, or one more step round an operand."""
    is_appended = field == "args" and getattr(getattr(parent, "func", None), "attr", "") == "append"
    is_whole = field == "value" and _is_statement(parent) and not _is_true_or_false(node)
    if is_whole or ((is_appended or field == "elt") and scope.is_numeric):
        terms = _NEW_TERMS if scope.is_numeric else _NEW_TERMS[:4]
        names = (*scope.names, *scope.entries)
        yield from (("missing term", new.format(name)) for new in terms for name in names)
    if isinstance(node, _OPERANDS) and field not in ("func", "iter") and not is_whole:
        wrappers = _NUMERIC_WRAPPERS if scope.is_numeric else _PLAIN_WRAPPERS[:2]
        is_end = not scope.is_numeric and _is_position(parent, field)
        yield from (("step", wrapper) for wrapper in wrappers if not is_end)


def _is_statement(parent: ast.AST) -> bool:
    return isinstance(parent, ast.stmt)


def _is_true_or_false(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bool)


def _is_position(parent: ast.AST, field: str) -> bool:
    """Return whether `parent.field` is an index, a slice's bound or an argument of `range`."""
    is_range = isinstance(parent, ast.Call) and ast.unparse(parent.func) == "range"
    return field in ("slice", "lower", "upper") or (is_range and field == "args")


# The makers of rewrites, the likeliest first.
_TIERS = (_slips, _wrapped_values, _new_terms)
TIERS = len(_TIERS)
