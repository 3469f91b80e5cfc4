"""Tell a repair that mends a fault from one that only masks it, and choose the line to blame."""

import re
from itertools import pairwise

from grader.protocol.messages import ChangeKind, LineChange
from grader.repair.student_side import structure
from grader.repair.student_side.rows import Row, Rows, block_end


def is_a_detour(rows: Rows) -> bool:
    """Return whether the edits probably only make up for a fault that they leave in place."""
    if any(re.fullmatch(r"\w+\.\w+", row.text) for row in rows):  # such as `seq.sort`
        return True
    changed = [row for row in rows if row.change]
    # Two more edits, or another such, can fit nearly any function round a borrowed statement.
    new = {
        row.line
        for row in changed
        if row.change == "statement" or (row.is_borrowed and row.is_loop)
    }
    if new and len(new) + len({row.line for row in changed}) > 3:
        return True
    # One statement is switched off, and a borrowed one does its work.
    added = {_first_word(row.text) for row in changed if row.change == "missing"}
    if any(_first_word(row.original) in added for row in changed if row.original):
        return True
    # A `continue` only lends its place to a statement that belongs to another method.
    if any(row.is_borrowed and row.original == "continue" for row in changed):
        return True
    # `true` is a fault of its own, which a new statement in its place would hide.
    if any(
        re.search(r"\b(true|false)\b", row.original) and row.change != "constant" for row in changed
    ):
        return True
    # A borrowed test does the work of the statement that it governs.
    for test, governed in pairwise(rows):
        value = governed.text.partition(" = ")[2]
        if test.is_borrowed and "(" in value and value in test.text and value not in test.original:
            return True
    # A test that is turned round, with a change in what it governs, is another method too.
    for at in (at for at, row in enumerate(rows) if _is_turned_round(row)):
        if any(row.change for row in rows[at + 1 : block_end(rows, at)]):
            return True
    # One edit lets a loop run on, and a borrowed `return` cuts its result down again.
    return any(row.is_loop and row.change == "empty test" for row in changed) and any(
        row.is_borrowed and row.text.startswith("return") for row in changed
    )


def is_roundabout(changes: list[LineChange]) -> bool:
    """Return whether a repair changes how data are read, when the fault may be in their making."""
    return any(change.kind in ("index", "loop", "step") for change in changes)


def blamed(rows: Rows, at: int, kind: ChangeKind) -> LineChange:
    """Return the line and the kind of change to report for the edited row at `at`."""
    row = rows[at]
    # A new guard does the work of the student's own, unless an item is read before that.
    tests_and_reads = (
        later for later in rows[at + 1 :] if later.is_header or re.search(r"\w\[", later.text)
    )
    if kind == "guard" and (first := next(tests_and_reads, row)).tests_for_empty:
        return LineChange(first.line, "empty case")
    # A test in the place of `return True` does the work of the condition that led there.
    is_test = row.text.startswith("return ") and row.text not in ("return True", "return False")
    condition = structure.deciding_condition(rows, at) if is_test else None
    return LineChange(condition.line, "condition") if condition else LineChange(row.line, kind)


def _is_turned_round(row: Row) -> bool:
    """Return whether an edit has negated a comparison, or reversed its direction."""
    if not (row.change and row.original and row.text.startswith(("if ", "elif "))):
        return False
    old, new = (re.findall("[<>]", text) for text in (row.original, row.text))
    is_negated = bool(old) and row.text.count("not ") > row.original.count("not ")
    return is_negated or (len(old) == len(new) and old != new)


def _first_word(text: str) -> str:
    return re.split(r"\W", text)[0]
