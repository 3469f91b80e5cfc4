"""Make synthetic wrong versions of a solution, each by one small change."""

import ast
import random
from collections.abc import Iterator

from benchmarks.real_projects.courses import Work

_OTHER_OPERATOR: dict[type[ast.AST], type[ast.AST]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}


def mutated_versions(solution: Work) -> Iterator[Work]:
    """Yield every version with one change, in an order that is mixed but always the same."""
    places = [
        (name, number)
        for name, source in solution.items()
        for number, node in enumerate(ast.walk(ast.parse(source)))
        if _change(node)
    ]
    random.Random(0).shuffle(places)
    for name, number in places:
        tree = ast.parse(solution[name])
        _change(list(ast.walk(tree))[number])
        # Tests may start the file as a program.
        first_line = solution[name].partition(b"\n")[0]
        header = first_line + b"\n" if first_line.startswith(b"#!") else b""
        yield solution | {name: header + ast.unparse(tree).encode() + b"\n"}


def with_failing_last_line(solution: Work) -> Work:
    """Return a version whose first file raises once all of it has run, which calls for salvage."""
    name, source = next(iter(solution.items()))
    return solution | {name: source + b"\n\nprint(name_that_is_not_defined)\n"}


def _change(node: ast.AST) -> bool:
    """Change a node in place, and tell whether it is of a kind that can be changed."""
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(node.op) in _OTHER_OPERATOR:
            vars(node)["op"] = _OTHER_OPERATOR[type(node.op)]()
        case ast.Compare(ops=[operator]) if type(operator) in _OTHER_OPERATOR:
            vars(node)["ops"] = [_OTHER_OPERATOR[type(operator)]()]
        case ast.Constant(value=bool(value)):
            node.value = not value
        case ast.Constant(value=int(value) | float(value)):
            node.value = value + 1
        case ast.Return(value=ast.expr()):
            node.value = None
        case ast.Call(args=[ast.Constant(value=str(text)) as argument, *_]):
            argument.value = f"x{text[1:]}"
        case _:
            return False
    return True
