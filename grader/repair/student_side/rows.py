"""Hold a function as rows of text, one for each statement, which are quick to edit and compile."""

import ast
import copy
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.protocol.messages import ChangeKind

# The globals of a module.
Namespace = dict[str, Any]

# Names the iterator that a bounded function advances at each call and each turn of a loop. When it
# runs out, the function stops with an exception.
STEPS = "__steps__"
_NOT_STATEMENTS = ("else:", "finally:", "except", "pass")
MAX_CHANGES = 3
# A name that is not an attribute.
NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_TARGET = re.compile(r"(\w+) [-+*/]?= ")

_EMPTY_TEST = re.compile(r"(el)?if .*(== ((tuple|list)?\(\)|\[\])|len\(\w+\) (== 0|< 1)|not \w+:)")


class Row(NamedTuple):
    """A simple statement, or the header of a compound one."""

    depth: int
    text: str
    # The line of the student's file that it stands for, or that it was put next to.
    line: int
    # How it has been edited, if at all.
    change: ChangeKind | None = None
    # Its text in the student's file. Empty for a new row.
    original: str = ""
    is_borrowed: bool = False

    @property
    def is_header(self) -> bool:
        """Whether it opens a block."""
        return self.text.endswith(":")

    @property
    def is_loop(self) -> bool:
        """Whether it is the header of a loop."""
        return self.text.startswith(("for ", "while "))

    @property
    def is_clause(self) -> bool:
        """Whether it continues the compound statement above it."""
        return self.text.startswith(("elif ", "else:", "except", "finally:"))

    @property
    def tests_for_empty(self) -> bool:
        """Whether it is an `if` or an `elif` that tests for an empty container."""
        return bool(_EMPTY_TEST.match(self.text))

    @property
    def is_statement(self) -> bool:
        """Whether it counts as a statement: `pass`, `else`, `except` and `finally` do not."""
        return not self.text.startswith(_NOT_STATEMENTS)

    def rewritten(self, text: str, change: ChangeKind) -> "Row":
        """Return the row with a new text. Two different kinds of change make a new "statement"."""
        if self.change:
            change = self.change if self.change == change or not self.original else "statement"
        return Row(self.depth, text, self.line, change, self.original, self.is_borrowed)


# The first row is the `def`, or for a script a header that stands in for one.
Rows = tuple[Row, ...]


def rows_of(tree: ast.FunctionDef | ast.AsyncFunctionDef | ast.Module) -> Rows:
    """Return the rows of a function or a script, without docstrings or annotations of variables."""
    node = tree if isinstance(tree, ast.stmt) else ast.If(ast.Constant(True), tree.body, [])
    node = _OnlyWhatRuns().visit(copy.deepcopy(node))
    text = ast.unparse(node)
    [reparsed] = ast.parse(text).body
    pairs = zip(_statements(reparsed), _statements(node), strict=True)
    lines = {new.lineno: getattr(old, "lineno", 1) for new, old in pairs}
    texts = text.split("\n")
    header = "\n".join(texts[: reparsed.lineno])
    rows = [Row(0, header, lines[reparsed.lineno], None, header)]
    for number, indented in enumerate(texts[reparsed.lineno :], reparsed.lineno + 1):
        if bare := indented.lstrip():
            depth = (len(indented) - len(bare)) // 4
            rows.append(Row(depth, bare, lines.get(number, rows[-1].line), None, bare))
    return tuple(rows)


def source(rows: Sequence[Row], *, bounded: bool = False) -> str:
    """Return the rows as Python text. A block that has lost its statements gets a `pass`.

    If `bounded`, each call and each turn of a loop advances the iterator that `STEPS` names.
    """
    lines = []
    for at, row in enumerate(rows):
        lines.append(" " * row.depth + row.text)
        if row.text[-1] == ":":
            if bounded and (row.is_loop or not at or row.text.startswith("def ")):
                lines.append(f"{' ' * row.depth} {STEPS}.__next__()")
            elif at + 1 == len(rows) or rows[at + 1].depth <= row.depth:
                lines.append(f"{' ' * row.depth} pass")
    return "\n".join(lines)


def block_end(rows: Rows, at: int) -> int:
    """Return the position after the statement at `at`, with its body and its other clauses."""
    end, depth = at + 1, rows[at].depth
    while end < len(rows) and (
        rows[end].depth > depth or (rows[end].depth == depth and rows[end].is_clause)
    ):
        end += 1
    return end


def size(rows: Sequence[Row]) -> int:
    """Count the statements in the function's body."""
    return sum(row.is_statement for row in rows[1:])


def change_count(rows: Rows) -> int:
    """Count the rows that have been edited or added."""
    return sum(bool(row.change) for row in rows)


def texts_of(rows: Rows) -> tuple[tuple[int, str], ...]:
    """Return a key that is equal for two versions with the same code, however each came about."""
    return tuple(row[:2] for row in rows)


def allowed_changes(rows: Rows) -> int:
    """Return how many statements a small repair may change: fewer than half, but at least one."""
    return max(1, min(MAX_CHANGES, (size(rows) - 1) // 2))


def variables(rows: Rows) -> tuple[list[str], list[str]]:
    """Return the parameters, and the other names that are given a value."""
    [tree] = ast.parse(source(rows)).body
    parameters = [parameter.arg for parameter in tree.args.args] if hasattr(tree, "args") else []
    stored = (
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    )
    return parameters, [name for name in dict.fromkeys(stored) if name not in (*parameters, "_")]


def unread(rows: Rows) -> set[str]:
    """Return the variables that an unchanged row sets, and that no row reads."""
    parts = [(row, _TARGET.match(row.text)) for row in rows[1:]]
    read = " ".join(row.text[found.end() :] if found else row.text for row, found in parts)
    assigned = {found[1] for row, found in parts if found and not row.change}
    return assigned.difference(re.findall(r"\w+", read))


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


class _OnlyWhatRuns(ast.NodeTransformer):
    """Removes docstrings and the annotations of variables."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return ast.copy_location(ast.Pass(), node) if isinstance(node.value, ast.Constant) else node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)
