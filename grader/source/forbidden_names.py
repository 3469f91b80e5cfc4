"""Find where code uses a name that its assignment forbids.

A rule is a built-in (`sorted`), any object's attribute (`.sort`), or a library's (`numpy.sort`).
"""

import ast
import re
from collections.abc import Iterator

from grader.source.statements import Statement

_BY_TEXT = ("getattr", "eval", "exec", "attrgetter", "methodcaller")


class ForbiddenNames:
    def __init__(self, rules: frozenset[str], statements: list[Statement]) -> None:
        self._rules = rules
        # What each global stands for: a library's dotted name, or "" for the student's own.
        self._meanings: dict[str, str] = {}
        self._starred: list[str] = []
        for statement in statements if rules else ():
            if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
                self._meanings[statement.node.name] = ""
            for node in ast.walk(statement.node) if statement.node else ():
                self._note_import(node)

    def uses(self, tree: ast.AST) -> Iterator[tuple[str, int]]:
        """Each rule that `tree` breaks, with the line."""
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
            self._meanings |= {each.asname: each.name for each in node.names if each.asname}
        elif isinstance(node, ast.ImportFrom):
            for each in node.names:
                self._meanings[each.asname or each.name] = f"{node.module}.{each.name}"
                self._starred += [f"{node.module}."] * (each.name == "*")

    def _spellings(self, node: ast.expr, variables: set[str]) -> list[str]:
        match node:
            case ast.Name(id=name, ctx=ast.Load()) if name not in variables:
                meaning = self._meanings.get(name, name)
                attribute = ["." + meaning.rpartition(".")[2]] * ("." in meaning)
                starred = [library + name for library in self._starred if meaning == name]
                return [meaning.removeprefix("builtins."), *attribute, *starred]
            case ast.Attribute(attr=name, ctx=ast.Load()):
                first, _, rest = ast.unparse(node).partition(".")
                dotted = f"{self._meanings.get(first, first)}.{rest}"
                return [f".{name}", re.sub(r"^(builtins|__builtins__)\.", "", dotted)]
            case ast.Call(func=function, args=args) if ast.unparse(function).endswith(_BY_TEXT):
                texts = (each.value for each in args if isinstance(each, ast.Constant))
                words = [word for text in texts for word in re.findall(r"\w+", str(text))]
                return [*words, *(f".{word}" for word in words)]
        return []


def _variables(nodes: list[ast.AST]) -> set[str]:
    """A function's own variables, which may be called anything. A module's may not."""
    if not isinstance(nodes[0], ast.FunctionDef | ast.AsyncFunctionDef):
        return set()
    stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    nested = (n.name for n in nodes if isinstance(n, ast.FunctionDef))
    return {*stored, *nested, *(n.arg for n in nodes if isinstance(n, ast.arg))}
