"""Move an edit between the row that sets a variable and a row that uses it.

`n = len(x) - 1` and a later `total / (n - 1)` mend one fault equally well, and a student should
hear of both lines.
"""

import ast
from collections.abc import Iterator
from copy import deepcopy
from itertools import product

from grader.repair.student_side.formula.expressions import expression_in
from grader.repair.student_side.formula.flow import names_set_in
from grader.repair.student_side.rows import Row, Rows
from grader.repair.student_side.structure import replaced

_MARK = "__inner__"


def mirrored(rows: Rows, at: int, edited: Row) -> Iterator[Rows]:
    """Yield versions that edit another row, and may do the same as `edited` would at `at`."""
    old, new = expression_in(rows[at].text), expression_in(edited.text)
    if not (old and new):
        return
    before, after = _smallest_difference(old.whole.node, new.whole.node)
    # Of an edit that puts nothing round a value, only a change of sign can be moved.
    wrappers = [wrapper] if (wrapper := _wrapper(before, after)) else ["(-({0}))"]
    read = {node.id for node in ast.walk(before) if isinstance(node, ast.Name)}
    for other, row in enumerate(rows[1:], 1):
        if other == at or not (expression := expression_in(row.text)):
            continue
        if other < at:
            parts = [expression.whole] if names_set_in(row.text) & read else []
        else:
            parts = [
                part
                for part in expression.parts
                if expression.text(part) in names_set_in(edited.text)
            ]
        for part, template in product(parts, wrappers):
            text = expression.replaced(part, template.format(expression.text(part)))
            yield replaced(rows, other, row.rewritten(text, "step" if wrapper else "sign"))


def _smallest_difference(old: ast.AST, new: ast.AST) -> tuple[ast.AST, ast.AST]:
    """Return the one part of each tree outside which the two are alike."""
    old_children, new_children = list(ast.iter_child_nodes(old)), list(ast.iter_child_nodes(new))
    if type(old) is type(new) and len(old_children) == len(new_children) and not _wrapper(old, new):
        children = zip(old_children, new_children, strict=True)
        pairs = [
            (old_child, new_child)
            for old_child, new_child in children
            if ast.dump(old_child) != ast.dump(new_child)
        ]
        if len(pairs) == 1 and isinstance(pairs[0][0], ast.expr):
            return _smallest_difference(*pairs[0])
    return old, new


def _wrapper(inner: ast.AST, outer: ast.AST) -> str:
    """Return the text of `outer` with {0} for `inner`, or no text if `inner` is not within it."""
    marked = _Marking(ast.dump(inner)).visit(deepcopy(outer))
    text = ast.unparse(marked).replace("{", "{{").replace("}", "}}")
    return f"({text.replace(_MARK, '({0})')})" if _MARK in text else ""


class _Marking(ast.NodeTransformer):
    def __init__(self, dumped: str) -> None:
        self._dumped = dumped

    def visit(self, node: ast.AST) -> ast.AST:
        return ast.Name(_MARK) if ast.dump(node) == self._dumped else self.generic_visit(node)
