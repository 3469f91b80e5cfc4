"""Find which of a test's prints may show a value from the work, or one that nobody specifies.

It follows names, whatever their scope or order. So it finds too many, and a test is refused.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from grader.authoring.projects.kinds.hand_run_tests import tests_in
from grader.authoring.projects.kinds.project import Function
from grader.authoring.projects.kinds.statements import called_name, names_in, strings_in
from grader.source.statements import bound_by

# Through these, a test may reach the work without importing it.
_LOADERS = frozenset({"importlib", "imp", "runpy", "subprocess", "__import__", "eval", "exec"})
_UNSPECIFIED = frozenset({"time", "timeit", "datetime", "traceback", "tracemalloc"})
_TRUTH_VALUED = (
    "isinstance",
    "bool",
    "all",
    "any",
    "isclose",
    "allclose",
    "array_equal",
    "hasattr",
)


@dataclass(frozen=True)
class PrintedValues:
    """What the calls on each line of one module may be given."""

    tree: ast.Module
    # The names that may hold a value from the work.
    from_work: set[str]
    # The names that may hold a time, or an exception.
    unspecified: set[str]

    @classmethod
    def of(cls, tree: ast.Module, work_names: set[str] | None) -> "PrintedValues":
        """Follow the names that a module imports from the work. With None, any name may be one."""
        loaders = _imported_from(tree, _LOADERS) | _LOADERS
        first = names_in(tree) if work_names is None else work_names | loaders | _fixtures(tree)
        handlers = (node for node in ast.walk(tree) if isinstance(node, ast.ExceptHandler))
        caught = {handler.name for handler in handlers if handler.name}
        unspecified = _spread(tree, _imported_from(tree, _UNSPECIFIED) | caught)
        return cls(tree, _spread(tree, first), unspecified)

    def shows_work(self, line: int) -> bool:
        """Tell whether a line may print a value from the work."""
        return any(_carries(call, self.from_work) for call in self._calls_on(line))

    def shows_unspecified(self, line: int) -> bool:
        """Tell whether a line may print a time, or an exception's message."""
        return any(_carries(call, self.unspecified) for call in self._calls_on(line))

    def own_words(self, line: int) -> list[str]:
        """Return the string constants on a line."""
        return [text for call in self._calls_on(line) for text in strings_in(call)]

    def _calls_on(self, line: int) -> Iterator[ast.Call]:
        for node in ast.walk(self.tree):
            match node:
                case ast.Expr(ast.Call() as call) if call.lineno <= line <= (call.end_lineno or 0):
                    yield call


def _imported_from(tree: ast.Module, packages: frozenset[str]) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom | ast.alias):
            module = node.name if isinstance(node, ast.alias) else node.module or ""
            names.update(bound_by(node) if module.partition(".")[0] in packages else ())
    return names


def _fixtures(tree: ast.Module) -> set[str]:
    """Return the parameters that pytest fills from fixtures, which may hold anything."""
    names = set()
    for test in tests_in(tree):
        marks = " ".join(text for mark in test.decorator_list for text in strings_in(mark))
        stated = {"self", *marks.replace(",", " ").split()}
        names |= {parameter.arg for parameter in test.args.args} - stated
    return names


def _carries(node: ast.AST, names: set[str]) -> bool:
    """Tell whether an expression may hold a value of one of the names. A truth value does not."""
    match node:
        case ast.Name():
            return node.id in names
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return False
        case ast.Call() if called_name(node) in _TRUTH_VALUED:
            return False
        case ast.Call(func=ast.Name(id="print")):
            return any(_carries(argument, names) for argument in node.args)
        case ast.IfExp():
            return _carries(node.body, names) or _carries(node.orelse, names)
    return any(_carries(child, names) for child in ast.iter_child_nodes(node))


def _spread(tree: ast.Module, first: set[str]) -> set[str]:
    """Return these names, and every name that may be given a value from one of them."""
    flows = list(_flows(tree))
    names = set(first)
    while more := {name for to, value in flows if _carries(value, names) for name in to} - names:
        names |= more
    return names


def _flows(tree: ast.Module) -> Iterator[tuple[set[str], ast.AST]]:
    """Yield each expression whose value is kept, with the names that then hold it."""
    functions = [node for node in ast.walk(tree) if isinstance(node, Function)]
    for function in functions:
        for node in ast.walk(function):
            if isinstance(node, ast.Return | ast.Yield) and node.value:
                yield {function.name}, node.value
    for node in ast.walk(tree):
        match node:
            case ast.Assign():
                yield set().union(*map(names_in, node.targets)), node.value
            case ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
                yield names_in(node.target), node.value
            case ast.For() | ast.comprehension():
                yield names_in(node.target), node.iter
            case ast.withitem() if node.optional_vars:
                yield names_in(node.optional_vars), node.context_expr
            case ast.Expr(value=ast.Call() as call):
                # A call whose answer is dropped may change its arguments, or its object.
                yield {arg.id for arg in call.args if isinstance(arg, ast.Name)}, call.func
                if isinstance(call.func, ast.Attribute):
                    yield names_in(call.func), call
            case ast.Call():
                for function in functions:
                    if function.name == called_name(node):
                        yield from _passed(node, function)


def _passed(call: ast.Call, function: Function) -> Iterator[tuple[set[str], ast.AST]]:
    parameters = [node.arg for node in function.args.args if node.arg not in ("self", "cls")]
    for position, argument in enumerate(call.args):
        if position < len(parameters) and not isinstance(argument, ast.Starred):
            yield {parameters[position]}, argument
        else:
            yield {n.arg for n in ast.walk(function.args) if isinstance(n, ast.arg)}, argument
    for keyword in call.keywords:
        yield {keyword.arg} if keyword.arg else set(parameters), keyword.value
