"""The value that a row works out, compiled so that the values of its parts can be read after."""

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

# A function's variables, and the module's, at one moment.
Variables = dict[str, Any]
_LEAVES = (ast.Name, ast.Constant, ast.Attribute, ast.List, ast.Tuple)
_FILE = "<expression>"
_numbers = count()


class Part(NamedTuple):
    """Its offsets count the bytes of the row's text."""

    start: int
    end: int
    # The variable in which its latest value is left.
    name: str
    node: ast.expr
    parent: ast.AST


@dataclass(frozen=True, eq=False)
class Expression:
    row: bytes
    statement: ast.stmt
    # The whole comes first, and each part before those within it.
    parts: list[Part]

    @property
    def whole(self) -> Part:
        return self.parts[0]

    @cached_property
    def computed(self) -> list[Part]:
        return [self.whole, *(it for it in self.parts[1:] if isinstance(it.node, COMPUTED))]

    @cached_property
    def code(self) -> CodeType:
        """It notes the computed parts."""
        return _compiled(self._noting(self.computed))

    @cached_property
    def code_of_all_parts(self) -> CodeType:
        return _compiled(self._noting(self.parts))

    def text(self, part: Part) -> str:
        return self.row[part.start : part.end].decode()

    def replaced(self, part: Part, text: str) -> str:
        return f"{self.row[: part.start].decode()}{text}{self.row[part.end :].decode()}"

    def holds(self, rewrite: Rewrite) -> bool:
        return self.whole.start <= rewrite.start and rewrite.end <= self.whole.end

    def calls_made(self, moments: Sequence[Variables]) -> tuple[Part, ...]:
        """Work it out at each moment, and give the calls whose values all of them now hold."""
        for moment in moments:
            for part in self.computed:
                moment.pop(part.name, None)
            moment[self.whole.name] = evaluated(self.code, moment)
        # In a comprehension a call has a value for each item.
        lists = [it for it in ast.walk(self.whole.node) if hasattr(it, "generators")]
        inner = {node for each in lists for node in ast.walk(each)}
        calls = (
            it for it in self.computed if isinstance(it.node, ast.Call) and it.node not in inner
        )
        return tuple(
            it for it in calls if all(m.get(it.name, FAILED) is not FAILED for m in moments)
        )

    @cache  # noqa: B019 (expressions are themselves kept for as long as the process)
    def rewritten(self, rewrite: Rewrite, made: tuple[Part, ...]) -> tuple[CodeType, list[str]]:
        """Its code after a rewrite, and the names of the parts that change, the whole first.

        The calls that are already `made` are not made again.
        """
        start, end = rewrite.start, rewrite.end
        around = [it for it in self.computed if it.start <= start and end <= it.end]
        around += [it for it in self.parts if it[:2] == (start, end) and it not in around]
        row = rewrite.text.encode()
        longer = len(row) - len(self.row)
        moved = [it._replace(end=it.end + longer, name=f"_{it.name}") for it in around]
        text = self._noting(moved, row).decode()
        for call in made:
            text = re.sub(rf"(?<![\w.]){re.escape(self.text(call))}", call.name, text)
        return _compiled(text), [it.name for it in moved]

    def _noting(self, parts: Sequence[Part], row: bytes = b"") -> bytes:
        row = row or self.row
        openings = [(it.start, 1, f"({it.name} := (".encode()) for it in parts]
        marks = sorted([*openings, *((it.end, 0, b"))") for it in parts)], key=lambda it: it[:2])
        pieces, done = [], parts[0].start
        for offset, _, mark in marks:
            pieces += [row[done:offset], mark]
            done = offset
        return b"".join(pieces)


@cache
def expression_in(text: str) -> Expression | None:
    """What a row assigns, returns, appends, tests or loops over."""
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
    if any(isinstance(it, ast.Yield | ast.YieldFrom | ast.Await) for it in ast.walk(value)):
        return None
    parts = [
        Part(node.col_offset, node.end_col_offset or 0, f"__{next(_numbers)}__", node, parent)
        for node, parent in ((value, statement), *_within(value))
    ]
    return Expression(text.encode(), statement, parts)


def evaluated(code: CodeType, moment: Variables) -> Any:
    try:
        with time_limit():
            return eval(code, moment)
    except (Exception, SystemExit, TooSlow):  # most of what is tried makes no sense
        return FAILED


def _within(parent: ast.AST) -> Iterator[tuple[ast.expr, ast.AST]]:
    """The parts that `:=` can be put round."""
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
