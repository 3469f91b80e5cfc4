"""Choose the line to blame for a repair's edit."""

import re

from grader.protocol.messages import ChangeKind, LineChange
from grader.repair.student_side import structure
from grader.repair.student_side.rows import Rows, source


def is_roundabout(changes: list[LineChange]) -> bool:
    """Return whether a repair changes how data are read, when the fault may be in their making."""
    return any(change.kind in ("index", "loop", "step") for change in changes)


def blamed(rows: Rows, at: int, kind: ChangeKind) -> LineChange:
    """Return the line and the kind of change to report for the edited row at `at`."""
    row = rows[at]
    written = source([*rows[:at], row._replace(text="pass")]).count("\n") + 1
    # A new guard does the work of the student's own, unless an item is read before that.
    tests_and_reads = (
        later for later in rows[at + 1 :] if later.is_header or re.search(r"\w\[", later.text)
    )
    if kind == "guard" and (first := next(tests_and_reads, row)).tests_for_empty:
        return LineChange(first.line, "empty case", written)
    # A test in the place of `return True` does the work of the condition that led there.
    is_test = row.text.startswith("return ") and row.text not in ("return True", "return False")
    condition = structure.deciding_condition(rows, at) if is_test else None
    if condition:
        return LineChange(condition.line, "choice", written)
    return LineChange(row.line, kind, written)
