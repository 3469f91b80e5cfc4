"""What one run on every example shows of a version: where to look, and which rows to suspect."""

import re
from collections.abc import Sequence
from functools import cached_property
from math import log, log1p

from grader.repair.student_side.formula.expressions import Variables, expression_in
from grader.repair.student_side.formula.flow import Flow
from grader.repair.student_side.formula.odds import Signs
from grader.repair.student_side.formula.right_values import NEARLY
from grader.repair.student_side.formula.watching import CRASH, WRONG_FORM, Progress, Run, Watcher
from grader.repair.student_side.rows import Row, Rows, size

_EXAMPLES_IN_FOCUS = 3


class Survey:
    """`runs` have their moments. A repair must be right on the examples of `goal`."""

    def __init__(
        self, rows: Rows, flow: Flow, runs: dict[int, Run], watcher: Watcher, goal: Sequence[int]
    ) -> None:
        self.rows = rows
        self.flow = flow
        self.runs = runs
        self.goal = goal
        # Prefer an example that runs far. They grow in size, and in a larger one less is chance.
        order = sorted(runs, key=lambda at: (-len(runs[at].moments), -at))
        wrong = [at for at in order if runs[at].score < 1]
        guides = [at for at in wrong if at in watcher.guides]
        plain = [at for at in wrong if at not in watcher.special]
        # The examples to mend first. On a special one, further faults would hide the progress.
        self.focus = (guides if guides[1:] else plain or wrong)[:_EXAMPLES_IN_FOCUS]
        # Those that tell whether an edit that does well there may be all right, or does harm.
        self.missed = [at for at in wrong if at in goal][:1]
        self.passed = [at for at in order if at not in wrong][:2]
        self.progress = Progress.of({at: runs[at] for at in self.focus}, watcher.right)
        self.first = Progress.of({at: runs[at] for at in self.focus[:1]}, watcher.right)
        self.has_wrong_form = any(CRASH < runs[at].score <= WRONG_FORM for at in self.focus)

    def moments(self, row: Row) -> dict[int, list[Variables]]:
        """The variables as the row found them, on each example that reaches it."""
        return {at: run.moments[row] for at, run in self.runs.items() if row in run.moments}

    def signs(self, row: Row) -> Signs:
        """Of whether it holds a fault."""
        whole, sources, expression = self.progress.whole, self.flow.sources, expression_in(row.text)
        own, is_return = whole.get(row, 0), row.text.startswith("return")
        inputs = [it for it in sources[row] if it in whole and not it.is_header]
        return {
            "rows": log(size(self.rows)),
            "parts": log(len(expression.parts)) if expression else 0,
            "right": own > NEARLY and not is_return,
            "nearly right": 0 < own <= NEARLY and not is_return,
            "sometimes right": own not in (0, NEARLY, 1),
            "returns a step": own > 0 and is_return,
            "feeds a right value": row in self._feeding,
            "right inputs": all(it in self._feeding or whole[it] >= NEARLY for it in inputs),
            "nearly right input": any(whole[it] == NEARLY for it in inputs),
            "right parts": log1p(self.progress.parts.get(row, 0) - own),
            "crashes": row in self._crashing,
            "feeds a crash": any(row in sources[it] for it in self._crashing),
            "changed": bool(row.change),
            "returns": is_return,
            "loops": row.is_loop,
            "tests": row.is_header and not row.is_loop,
            "one call": bool(re.fullmatch(r"[\w, ]+ = [\w.]+\([\w, ]*\)", row.text)),
            "no value": not expression,
        }

    @cached_property
    def _feeding(self) -> set[Row]:
        """The rows from which a right value is worked out."""
        feeding: set[Row] = set()
        for row in reversed(self.rows):
            if row in feeding or self.progress.whole.get(row) == 1:
                feeding.update(self.flow.sources[row])
        return feeding

    @cached_property
    def _crashing(self) -> set[Row]:
        return {it.last_row for it in self.runs.values() if it.score <= CRASH and it.last_row}
