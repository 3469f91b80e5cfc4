"""Find where code uses a name that its assignment forbids.

A rule is a built-in (`sorted`), any object's attribute (`.sort`), or a library's (`numpy.sort`).
"""

import ast
import re
from collections.abc import Iterator

from grader.source.statements import Statement

# Functions that reach a name which is given as a string.
_BY_TEXT = ("getattr", "eval", "exec", "attrgetter", "methodcaller")


class ForbiddenNames:
    """Finds uses of forbidden names in one module, under whatever names it imports them."""

    def __init__(self, rules: frozenset[str], statements: list[Statement]) -> None:
        self._rules = rules
        # What each global stands for: a library's dotted name, or "" for the student's own.
        self._meanings: dict[str, str] = {}
        # The prefix, such as `numpy.`, of each library that is imported with `*`.
        self._starred: list[str] = []
        for statement in statements if rules else ():
            if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
                self._meanings[statement.node.name] = ""
            for node in ast.walk(statement.node) if statement.node else ():
                self._note_import(node)

    def uses(self, tree: ast.AST) -> Iterator[tuple[str, int]]:
        """Yield each rule that `tree` breaks, with the line."""
        if not self._rules:
            return
        nodes = list(ast.walk(tree))
        variables = _variables(nodes)
        for node in nodes:
            if isinstance(node, ast.expr):
                found = self._rules.intersection(self._spellings(node, variables))
                yield from ((rule, node.lineno) for rule in sorted(found))

    def _note_import(self, node: ast.AST) -> None:
        if isinstance(node, ast.Import):
            self._meanings |= {alias.asname: alias.name for alias in node.names if alias.asname}
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                self._meanings[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                if alias.name == "*":
                    self._starred.append(f"{node.module}.")

    def _spellings(self, node: ast.expr, variables: set[str]) -> list[str]:
        """Return the rules that would forbid this expression."""
        match node:
            case ast.Name(id=name, ctx=ast.Load()) if name not in variables:
                meaning = self._meanings.get(name, name)
                attribute = ["." + meaning.rpartition(".")[2]] if "." in meaning else []
                starred = [library + name for library in self._starred if meaning == name]
                return [meaning.removeprefix("builtins."), *attribute, *starred]
            case ast.Attribute(attr=name, ctx=ast.Load()):
                first, _, rest = ast.unparse(node).partition(".")
                dotted = f"{self._meanings.get(first, first)}.{rest}"
                return [f".{name}", re.sub(r"^(builtins|__builtins__)\.", "", dotted)]
            case ast.Call(func=function, args=args) if ast.unparse(function).endswith(_BY_TEXT):
                texts = (argument.value for argument in args if isinstance(argument, ast.Constant))
                words = [word for text in texts for word in re.findall(r"\w+", str(text))]
                return [*words, *(f".{word}" for word in words)]
        return []


def _variables(nodes: list[ast.AST]) -> set[str]:
    """Return a function's own variables, which may have any name. A module's are not exempt."""
    if not isinstance(nodes[0], ast.FunctionDef | ast.AsyncFunctionDef):
        return set()
    stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    nested = (n.name for n in nodes if isinstance(n, ast.FunctionDef))
    return {*stored, *nested, *(n.arg for n in nodes if isinstance(n, ast.arg))}
