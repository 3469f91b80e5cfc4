"""Tell from a test's code how it gives its verdict: by failing, or only by printing."""

import ast
import re
from collections.abc import Iterable, Iterator

from grader.authoring.projects.kinds.project import Function
from grader.authoring.projects.kinds.statements import called_name, names_in

_FAILING_CALL = re.compile(r"_?assert.*|fail.*|raises|warns|deprecated_call|set_score|set_leader.*")
_EXITS = ("exit", "_exit", "quit")
_BROAD_EXCEPTIONS = {"AssertionError", "Exception", "BaseException"}


def is_print(node: ast.AST) -> bool:
    """Tell whether a node is a call that prints."""
    if not isinstance(node, ast.Call):
        return False
    is_write = re.search(r"\bstd(out|err)\.write$", ast.unparse(node.func))
    return called_name(node) in ("print", "pprint", "cprint") or bool(is_write)


def is_exit(node: ast.AST) -> bool:
    """Tell whether a node is a call that ends the program."""
    return isinstance(node, ast.Call) and called_name(node) in (*_EXITS, "SystemExit")


class OwnCode:
    """The tests' own modules. A call is followed into every function there that has its name."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self._functions: dict[str, list[ast.AST]] = {}
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, Function):
                self._functions.setdefault(node.name, []).append(node)

    def can_fail(self, test: ast.AST) -> bool:
        """Tell whether a test asserts, raises or exits, other than to catch that itself."""
        return any(map(_fails, self._reached(test, skips_caught=True)))

    def prints(self, test: ast.AST) -> bool:
        """Tell whether a test prints anything."""
        return any(map(is_print, self._reached(test)))

    def shows_a_verdict(self, test: ast.AST) -> bool:
        """Tell whether what a test prints or returns can differ from one work to another."""
        for statement in getattr(test, "body", ()):
            returns = (
                node for node in _outside_functions(statement) if isinstance(node, ast.Return)
            )
            if any(node.value and ast.unparse(node.value) != "None" for node in returns):
                return True
        nodes = list(self._reached(test))
        printing = [node for node in nodes if isinstance(node, ast.Call) and is_print(node)]
        has_values = any(names_in(argument) for call in printing for argument in call.args)
        has_choices = any(isinstance(node, ast.If | ast.Try | ast.Match) for node in nodes)
        return has_values or bool(printing and has_choices)

    def _reached(self, test: ast.AST, *, skips_caught: bool = False) -> Iterator[ast.AST]:
        followed = [test]
        for function in followed:
            for node in _uncaught(function) if skips_caught else ast.walk(function):
                yield node
                name = getattr(node, "id", None) or getattr(node, "attr", "")
                followed += [new for new in self._functions.get(name, ()) if new not in followed]


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, Function):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _outside_functions(child)


def _uncaught(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes under this one, but for those in a `try` that catches failed assertions."""
    yield node
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Try) and any(
        handler.type is None or names_in(handler.type) & _BROAD_EXCEPTIONS
        for handler in node.handlers
    ):
        children = [*node.handlers, *node.orelse, *node.finalbody]
    for child in children:
        yield from _uncaught(child)


def _fails(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return isinstance(node, ast.Assert | ast.Raise)
    if is_exit(node):
        return any(ast.unparse(code) not in ("0", "None") for code in node.args)
    is_runner = ast.unparse(node.func) == "unittest.main"
    return is_runner or bool(_FAILING_CALL.fullmatch(called_name(node)))
