"""Take the reference's formula apart into its terms and factors."""

import ast
import copy
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import count

from grader.protocol.messages import Reply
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
class FormulaPart:
    """One term of a sum, or one factor of a product, in the reference's source."""

    description: str
    is_factor: bool
    function: Function
    # Where it is: its parent, the parent's field, and itself.
    site: tuple[ast.AST, str, ast.expr]

    def weighted(self, weight: float) -> tuple[str, str]:
        """Return its function's name and source, with this part times or to the power `weight`."""
        operator = ast.Pow() if self.is_factor else ast.Mult()
        with Edit(*self.site, ast.BinOp(self.site[2], operator, ast.Constant(weight))).applied():
            return self.function.name, ast.unparse(self.function)


@dataclass(frozen=True)
class Term:
    """A term of a sum in the right formula, or a factor of a product."""

    # In words that give away no code.
    description: str
    is_factor: bool
    # The reference's replies to the samples with this multiplied by a number, or if it is a
    # factor, raised to that power.
    weighted: Callable[[float], list[Reply]]


def parts_of(
    exercise: str, functions: dict[str, Function], others: Container[str]
) -> list[FormulaPart]:
    """Return the parts of an exercise's function, and of its helpers that are not in `others`."""
    if exercise not in functions:
        return []
    parameters = {parameter.arg: {parameter.arg} for parameter in functions[exercise].args.args}
    return list(_parts(exercise, parameters, functions, others, depth=2))[:_MAX_PARTS]


def _parts(
    name: str,
    given: dict[str, set[str]],
    functions: dict[str, Function],
    others: Container[str],
    depth: int,
) -> Iterator[FormulaPart]:
    function = functions[name]
    flow = _DataFlow(function, given)
    for parent, field, node in list(sites(function)):
        is_operand = (
            isinstance(parent, ast.BinOp)
            and _operation(parent)
            and _operation(node) != _operation(parent)
        )
        if is_operand and not isinstance(node, ast.Constant) and (words := flow.describe(node)):
            assert isinstance(node, ast.expr)
            is_factor = _operation(parent) == "product"
            description = f"the {'factor' if is_factor else 'term'} {words}"
            yield FormulaPart(description, is_factor, function, (parent, field, node))
        helper = getattr(getattr(node, "func", None), "id", "")
        if isinstance(node, ast.Call) and helper in functions and helper not in others and depth:
            pairs = zip(functions[helper].args.args, node.args, strict=False)
            passed = {parameter.arg: flow.sources(value) for parameter, value in pairs}
            yield from _parts(helper, passed, functions, others, depth - 1)


def with_named_steps(function: Function) -> str:
    """Return a function's source, with each operation's value also kept in a variable."""
    numbers = count()

    class NameEachStep(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if isinstance(node, _OWN_SCOPES):
                return node
            self.generic_visit(node)
            if not isinstance(node, ast.BinOp | ast.Call):
                return node
            return ast.NamedExpr(ast.Name(f"step_{next(numbers)}", ast.Store()), node)

    named = copy.deepcopy(function)
    named.body = list(map(NameEachStep().visit, named.body))  # type: ignore[arg-type]
    return ast.unparse(named)


def _operation(node: ast.AST) -> str:
    """Return "sum" or "product" for such an operation, and "" for any other node."""
    op = getattr(node, "op", None) if isinstance(node, ast.BinOp) else None
    if isinstance(op, ast.Add | ast.Sub):
        return "sum"
    return "product" if isinstance(op, ast.Mult | ast.Div) else ""


class _DataFlow:
    """Which of the exercise's parameters each value of a function is made from."""

    def __init__(self, function: Function, given: dict[str, set[str]]) -> None:
        self._sources = dict(given)
        self._values: dict[str, ast.AST] = {}
        for node in ast.walk(function):
            if isinstance(node, ast.Assign | ast.For | ast.comprehension):
                value = node.value if isinstance(node, ast.Assign) else node.iter
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                names = [child.id for child in ast.walk(target) if isinstance(child, ast.Name)]
                self._values |= {name: value for name in names if name not in given}

    def sources(self, node: ast.AST) -> set[str]:
        """Return the parameters that an expression is made from."""
        names = (child.id for child in self._within(node, set()) if isinstance(child, ast.Name))
        return {source for name in names for source in self._sources.get(name, ())}

    def describe(self, node: ast.AST) -> str:
        """Describe an expression by what it is made from, in words that give away no code."""
        called = {getattr(child, "attr", "") for child in self._within(node, set())}
        names = [f"`{name}`" for name in sorted(self.sources(node))]
        if not (names or "pi" in called):
            return ""
        *most, last = names or ["π"]
        named = f"{', '.join(most)} and {last}" if most else last
        notable = next((words for name, words in _NOTABLE.items() if name in called), "")
        if "det" in called and "log" in called:
            notable = _NOTABLE["slogdet"]
        return f"with the {notable} that involves {named}" if notable else f"in {named}"

    def _within(self, node: ast.AST, seen: set[str]) -> Iterator[ast.AST]:
        """Yield an expression's nodes, following variables, but not those that give only a size."""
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
