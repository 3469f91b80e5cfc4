"""Compile the expression in a row so that the values of its parts can be read afterwards."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from types import CodeType
from typing import Any, NamedTuple

from grader.repair.student_side.formula.values import FAILED
from grader.repair.student_side.noting import COMPUTED
from grader.repair.student_side.rewrites import Rewrite, statement_in
from grader.repair.student_side.trials import TooSlow, time_limit

# A function's variables, and the module's, at one point of a run.
Variables = dict[str, Any]
_LEAVES = (ast.Name, ast.Constant, ast.Attribute, ast.List, ast.Tuple)
_FILE = "<expression>"
_numbers = count()


class Part(NamedTuple):
    """An expression within a row. Its offsets count the bytes of the row's text."""

    start: int
    end: int
    # The variable in which its latest value is left.
    name: str
    node: ast.expr
    parent: ast.AST


@dataclass(frozen=True, eq=False)
class Expression:
    """The expression that a row evaluates, divided into parts."""

    # The row's text, encoded, since the offsets of a tree count bytes.
    row: bytes
    statement: ast.stmt
    # The whole comes first, and each part before those within it.
    parts: list[Part]

    @property
    def whole(self) -> Part:
        """The part that is the whole expression."""
        return self.parts[0]

    @cached_property
    def computed(self) -> list[Part]:
        """The whole, and the parts that compute something, unlike a name or a constant."""
        return [self.whole, *(part for part in self.parts[1:] if isinstance(part.node, COMPUTED))]

    @cached_property
    def code(self) -> CodeType:
        """Code that evaluates it, and leaves each computed part's value in that part's variable."""
        return _compiled(self._noting(self.computed))

    @cached_property
    def code_of_all_parts(self) -> CodeType:
        """The same as `code`, but for every part."""
        return _compiled(self._noting(self.parts))

    def text(self, part: Part) -> str:
        """Return the text of a part."""
        return self.row[part.start : part.end].decode()

    def replaced(self, part: Part, text: str) -> str:
        """Return the row's text with `text` in the place of a part."""
        return f"{self.row[: part.start].decode()}{text}{self.row[part.end :].decode()}"

    def holds(self, rewrite: Rewrite) -> bool:
        """Return whether a rewrite of the row lies within this expression."""
        return self.whole.start <= rewrite.start and rewrite.end <= self.whole.end

    def calls_made(self, snapshots: Sequence[Variables]) -> tuple[Part, ...]:
        """Evaluate it on each snapshot, and return the calls whose values all of them now hold."""
        for snapshot in snapshots:
            for part in self.computed:
                snapshot.pop(part.name, None)
            snapshot[self.whole.name] = evaluated(self.code, snapshot)
        # In a comprehension a call has a value for each item.
        loops = [node for node in ast.walk(self.whole.node) if hasattr(node, "generators")]
        inner = {node for loop in loops for node in ast.walk(loop)}
        return tuple(
            part
            for part in self.computed
            if isinstance(part.node, ast.Call) and part.node not in inner
            if all(snapshot.get(part.name, FAILED) is not FAILED for snapshot in snapshots)
        )

    @cache  # noqa: B019 (expressions are themselves kept for as long as the process)
    def rewritten(self, rewrite: Rewrite, made: tuple[Part, ...]) -> tuple[CodeType, list[str]]:
        """Return the code after a rewrite, and the names of the changed parts, the whole first.

        The calls that are already `made` are not made again.
        """
        start, end = rewrite.start, rewrite.end
        around = [part for part in self.computed if part.start <= start and end <= part.end]
        around += [part for part in self.parts if part[:2] == (start, end) and part not in around]
        row = rewrite.text.encode()
        growth = len(row) - len(self.row)
        moved = [part._replace(end=part.end + growth, name=f"_{part.name}") for part in around]
        text = self._noting(moved, row).decode()
        for call in made:
            text = re.sub(rf"(?<![\w.]){re.escape(self.text(call))}", call.name, text)
        return _compiled(text), [part.name for part in moved]

    def _noting(self, parts: Sequence[Part], row: bytes = b"") -> bytes:
        """Return the text of the first of the parts, with `(name := ...)` round each of them."""
        row = row or self.row
        openings = [(part.start, 1, f"({part.name} := (".encode()) for part in parts]
        marks = sorted(
            [*openings, *((part.end, 0, b"))") for part in parts)], key=lambda mark: mark[:2]
        )
        pieces, done = [], parts[0].start
        for offset, _, mark in marks:
            pieces += [row[done:offset], mark]
            done = offset
        return b"".join(pieces)


@cache
def expression_in(text: str) -> Expression | None:
    """Return what a row assigns, returns, appends, tests or loops over, or None."""
    match statement := statement_in(text):
        case ast.Expr(ast.Call(ast.Attribute(attr="append"), [value])):
            pass
        case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.For(iter=value):
            pass
        case ast.If(value) | ast.While(value) | ast.Return(ast.expr() as value):
            pass
        case _:
            return None
    # These suspend the function, which they can only do where they stand.
    if any(isinstance(inner, ast.Yield | ast.YieldFrom | ast.Await) for inner in ast.walk(value)):
        return None
    parts = [
        Part(node.col_offset, node.end_col_offset or 0, f"__{next(_numbers)}__", node, parent)
        for node, parent in ((value, statement), *_within(value))
    ]
    return Expression(text.encode(), statement, parts)


def evaluated(code: CodeType, snapshot: Variables) -> Any:
    """Evaluate code on a snapshot. Return FAILED if it raises an exception or takes too long."""
    try:
        with time_limit():
            return eval(code, snapshot)
    except (Exception, SystemExit, TooSlow):  # most of what is tried makes no sense
        return FAILED


def _within(parent: ast.AST) -> Iterator[tuple[ast.expr, ast.AST]]:
    """Yield each expression within `parent` that `:=` can be put round, with its own parent."""
    if isinstance(parent, ast.Lambda | ast.JoinedStr):
        return
    for node in ast.iter_child_nodes(parent):
        if isinstance(parent, ast.comprehension) and node not in parent.ifs:
            continue
        is_index = isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript)
        is_called = node is getattr(parent, "func", None)
        is_value = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, COMPUTED + _LEAVES) and is_value and not (is_index or is_called):
            yield node, parent
        yield from _within(node)


def _compiled(text: bytes | str) -> CodeType:
    return compile(text, _FILE, "eval", dont_inherit=True)
