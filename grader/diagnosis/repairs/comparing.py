"""Compare a student's definition with its repaired version, to find just what each change edits."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from grader.protocol.messages import LineChange
from grader.repair.search import FoundRepair
from grader.sandbox.session import Code
from grader.source.edits import NUMPY

# An edit with more differences than this is told as one new expression.
_MAX_DIFFERENCES = 2
_MAX_CHARACTERS = 20_000
# On a line with more than these, code that is written for the purpose could signal much by the part
# that it is told of.
_MAX_STATEMENTS, _MAX_PARTS = 4, 100
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")


class Difference(NamedTuple):
    """An expression of the student's, and the one that the repair has in its place."""

    old: ast.expr
    new: ast.expr
    # They differ in their operator or function. What differs in their operands is told apart.
    is_of_operation: bool = False


@dataclass(frozen=True)
class Versions:
    """The trees of one definition, as the student wrote it and as it is repaired."""

    # The student's whole file. The positions in `own` are those of this text.
    source: str
    own: ast.Module
    # It may hold borrowed code and secrets, and may have been forged.
    repaired: ast.Module

    @classmethod
    def of(cls, repair: FoundRepair, code: Code) -> "Versions":
        """Parse both versions. One that is not valid Python is left empty."""
        name, text = repair.version
        source = code.sources[repair.file.removesuffix(".py")]
        # The rest of the file may not be valid, so parse only the definition, on its own lines.
        _, first, last = code.outline.spans.get(name, (name, 1, None))
        lines = source.split("\n")[first - 1 : last]
        above = "if True:" if lines[0][:1].isspace() and first > 1 else ""
        own = parsed(above + "\n" * (first - 1) + "\n".join(lines))
        return cls(source, own, _Simplifying().visit(parsed(text)))

    def statements(self, change: LineChange) -> tuple[ast.stmt | None, ast.stmt | None]:
        """Return the student's statement that a change is about, and the one that it writes."""
        repaired = statements_in(self.repaired)
        new = next((node for node in repaired if node.lineno == change.repaired_line), None)
        kept = {first_line(node) for node in repaired if node is not new}
        # Where a line has several statements, it is the one that the repair has not kept.
        on_line = [node for node in statements_in(self.own) if node.lineno == change.line]
        del on_line[_MAX_STATEMENTS:]
        return min(on_line, key=lambda node: first_line(node) in kept, default=None), new

    def parent(self, node: ast.AST) -> ast.AST | None:
        """Return the node, of either version, that holds this one."""
        nodes = chain(ast.walk(self.own), ast.walk(self.repaired))
        return next((outer for outer in nodes if node in ast.iter_child_nodes(outer)), None)

    def around(self, parts: Sequence[ast.AST]) -> ast.expr | ast.stmt | None:
        """Return the smallest expression or statement that holds all of these nodes."""
        node = parts[0] if parts else None
        while node:
            if isinstance(node, ast.expr | ast.stmt) and {*parts} <= {*ast.walk(node)}:
                return node
            node = self.parent(node)
        return None


def differences(old: ast.stmt, new: ast.stmt) -> list[Difference]:
    """Return the smallest expressions in which two statements differ, leaving their bodies aside.

    There are none unless the statements are of one kind.
    """
    if isinstance(old, ast.AnnAssign) and old.value:  # the search drops annotations
        old = ast.Assign([old.target], old.value)
    if type(old) is not type(new) or len(operands(old)) != len(operands(new)):
        return []
    parts = (inner for operand in operands(old) for inner in ast.walk(operand))
    if sum(isinstance(part, ast.expr) for part in parts) > _MAX_PARTS:
        return []
    pairs = [pair for pair in zip(operands(old), operands(new), strict=True) if not _same(*pair)]
    found = [difference for pair in pairs for difference in _differences(*pair)]
    return found if len(found) <= _MAX_DIFFERENCES else [Difference(*pairs[-1])]


def _differences(old: ast.expr, new: ast.expr) -> list[Difference]:
    """Descend into two expressions for as long as they are built alike."""
    before, after = operands(old), operands(new)
    whole = [Difference(old, new)]
    if not (before and _form(old) == _form(new)) or holds(old, new) or holds(new, old):
        return whole
    pairs = [pair for pair in zip(before, after, strict=True) if not _same(*pair)]
    if len(pairs) > 1 and sorted(tokens(old)) == sorted(tokens(new)):
        return whole  # its parts are only rearranged
    found = [difference for pair in pairs for difference in _differences(*pair)]
    replaced = [a for a, b, _ in found if a in before and not (holds(a, b) or holds(b, a))]
    if len(replaced) == len(before) > 1:
        return whole  # no part of it is kept
    if operation(old) != operation(new):
        if len(pairs) == len(before):
            return whole
        found.insert(0, Difference(old, new, is_of_operation=True))
    return found if 0 < len(found) <= _MAX_DIFFERENCES else whole


def operands(node: ast.AST) -> list[ast.expr]:
    """Return the expressions directly within a node. Of a method, only its owner is one."""
    if isinstance(node, ast.Call):
        owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        return [*(part for part in owner if not _is_library(part)), *given]
    if isinstance(node, ast.Attribute) and text_of(node.value) == "self":
        return []  # `self.size` is one name
    return list(_expressions_in(node))


def _expressions_in(node: ast.AST) -> Iterator[ast.expr]:
    for field, value in ast.iter_fields(node):
        if isinstance(node, ast.stmt) and field in _BLOCKS:
            continue
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, ast.expr):
                yield part
            elif isinstance(part, ast.AST):  # such as the `for` of a comprehension
                yield from _expressions_in(part)


def operation(node: ast.AST) -> str:
    """Return the name of a node's function or attribute, or of its operator's class."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) | ast.Attribute(attr=name):
            return name
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op) | ast.AugAssign(op=op):
            return type(op).__name__
        case ast.Compare(ops=tests):
            return " ".join(type(test).__name__ for test in tests)
    return ""


def text_of(node: ast.AST) -> str:
    """Return a text that is the same for nodes that differ only in layout."""
    return ast.unparse(node).replace(NUMPY, "np")


def tokens(node: ast.AST) -> list[str]:
    """Return a node's names, numbers and operators in order, without any brackets."""
    return re.findall(r"\w+|\*\*|//|[<>=!]=|[^\w\s()[\],]", text_of(node))


def holds(outer: ast.AST, inner: ast.expr) -> bool:
    """Return whether `outer` has a copy of `inner` among its operands, or deeper within them."""
    return any(_same(part, inner) or holds(part, inner) for part in operands(outer))


def _form(node: ast.expr) -> object:
    """Return a key that is equal for two nodes whose operands can be compared one by one."""
    keywords = [keyword.arg for keyword in getattr(node, "keywords", ())]
    bounds = [getattr(node, bound, None) is None for bound in ("lower", "upper", "step")]
    return type(node), len(operands(node)), keywords, bounds


def _same(old: ast.AST, new: ast.AST) -> bool:
    return text_of(old) == text_of(new)


def _is_library(node: ast.expr) -> bool:
    return text_of(node) in ("np", "numpy", "math", "pd", "np.linalg", "numpy.linalg")


def statements_in(tree: ast.AST) -> list[ast.stmt]:
    """Return all the statements of a tree, the outer ones first."""
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def first_line(statement: ast.stmt) -> str:
    """Return the text of a statement without its body."""
    return text_of(statement).partition("\n")[0]


def parsed(text: str) -> ast.Module:
    """Return the tree of some text, or an empty one if it is invalid or too large to work with."""
    if len(text.replace("\n", "")) > _MAX_CHARACTERS:
        return ast.Module([], [])
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of an odd escape in a string
            tree = ast.parse(text)
        ast.unparse(tree)  # it may be nested too deeply to be walked
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])
    return tree


class _Simplifying(ast.NodeTransformer):
    """Drops an operation that does nothing. The search may mend `n + 1` by writing `n * 1`."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(kept, ast.Mult() | ast.Div() | ast.Pow(), ast.Constant(1)):
                return kept
            case ast.BinOp(kept, ast.Add() | ast.Sub(), ast.Constant(0)):
                return kept
            case ast.BinOp(ast.Constant(1), ast.Mult(), kept):
                return kept
        return node
