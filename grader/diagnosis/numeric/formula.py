"""Take the reference's formula apart into its terms and factors."""

import ast
import copy
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import count

from grader.source.edits import Edit, sites

Function = ast.FunctionDef | ast.AsyncFunctionDef
_MAX_PARTS = 24
_NOTABLE = {
    "slogdet": "log determinant",
    "det": "determinant",
    "log": "logarithm",
    "log1p": "logarithm",
    "logaddexp": "logarithm",
    "exp": "exponential",
    "sqrt": "square root",
}
_OWN_SCOPES = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_SIZES = ("len", "shape", "size")


@dataclass(frozen=True)
class Part:
    description: str
    is_factor: bool
    function: Function
    # Where it is: its parent, the parent's field, and itself.
    site: tuple[ast.AST, str, ast.expr]

    def weighted(self, weight: float) -> tuple[str, str]:
        """The name and the new source of its function."""
        operator = ast.Pow() if self.is_factor else ast.Mult()
        with Edit(*self.site, ast.BinOp(self.site[2], operator, ast.Constant(weight))).applied():
            return self.function.name, ast.unparse(self.function)


def parts_of(exercise: str, functions: dict[str, Function], others: Container[str]) -> list[Part]:
    """Those of the exercise's function, and of its helpers that are not among `others`."""
    if exercise not in functions:
        return []
    parameters = {each.arg: {each.arg} for each in functions[exercise].args.args}
    return list(_parts(exercise, parameters, functions, others, depth=2))[:_MAX_PARTS]


def _parts(
    name: str,
    given: dict[str, set[str]],
    functions: dict[str, Function],
    others: Container[str],
    depth: int,
) -> Iterator[Part]:
    function = functions[name]
    flow = _Flow(function, given)
    for parent, field, node in list(sites(function)):
        is_operand = (
            isinstance(parent, ast.BinOp) and _level(parent) and _level(node) != _level(parent)
        )
        if is_operand and not isinstance(node, ast.Constant) and (words := flow.describe(node)):
            assert isinstance(node, ast.expr)
            is_factor = _level(parent) == "product"
            description = f"the {'factor' if is_factor else 'term'} {words}"
            yield Part(description, is_factor, function, (parent, field, node))
        helper = getattr(getattr(node, "func", None), "id", "")
        if isinstance(node, ast.Call) and helper in functions and helper not in others and depth:
            pairs = zip(functions[helper].args.args, node.args, strict=False)
            passed = {parameter.arg: flow.sources(value) for parameter, value in pairs}
            yield from _parts(helper, passed, functions, others, depth - 1)


def with_named_steps(function: Function) -> str:
    """The function's source, with the value of each operation also kept in a variable."""
    numbers = count()

    class Namer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if isinstance(node, _OWN_SCOPES):
                return node
            self.generic_visit(node)
            if not isinstance(node, ast.BinOp | ast.Call):
                return node
            return ast.NamedExpr(ast.Name(f"step_{next(numbers)}", ast.Store()), node)

    named = copy.deepcopy(function)
    named.body = list(map(Namer().visit, named.body))  # type: ignore[arg-type]
    return ast.unparse(named)


def _level(node: ast.AST) -> str:
    op = getattr(node, "op", None) if isinstance(node, ast.BinOp) else None
    if isinstance(op, ast.Add | ast.Sub):
        return "sum"
    return "product" if isinstance(op, ast.Mult | ast.Div) else ""


class _Flow:
    """Which of the exercise's parameters each value of a function is made from."""

    def __init__(self, function: Function, given: dict[str, set[str]]) -> None:
        self._sources = dict(given)
        self._values: dict[str, ast.AST] = {}
        for node in ast.walk(function):
            if isinstance(node, ast.Assign | ast.For | ast.comprehension):
                value = node.value if isinstance(node, ast.Assign) else node.iter
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                names = [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
                self._values |= {name: value for name in names if name not in given}

    def sources(self, node: ast.AST) -> set[str]:
        names = (each.id for each in self._within(node, set()) if isinstance(each, ast.Name))
        return {source for name in names for source in self._sources.get(name, ())}

    def describe(self, node: ast.AST) -> str:
        called = {getattr(each, "attr", "") for each in self._within(node, set())}
        *most, last = [f"`{name}`" for name in sorted(self.sources(node))] or [
            "π" * ("pi" in called)
        ]
        named = f"{', '.join(most)} and {last}" if most else last
        notable = next((words for name, words in _NOTABLE.items() if name in called), "")
        if "det" in called and "log" in called:
            notable = _NOTABLE["slogdet"]
        return named and (f"with the {notable} that involves {named}" if notable else f"in {named}")

    def _within(self, node: ast.AST, seen: set[str]) -> Iterator[ast.AST]:
        """Through variables, but not into what only gives a size or a position."""
        if (
            getattr(node, "attr", "") in _SIZES
            or getattr(getattr(node, "func", None), "id", "") in _SIZES
        ):
            return
        yield node
        if isinstance(node, ast.Name) and node.id in self._values.keys() - seen:
            yield from self._within(self._values[node.id], seen | {node.id})
        for child in (
            [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
        ):
            yield from self._within(child, seen)
