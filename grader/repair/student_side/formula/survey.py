"""Survey one version's runs on every example: which examples to mend first, and which rows."""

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
    """What is known of a version after one run on every example.

    The `runs` hold snapshots. A repair must be right on the examples of `goal`.
    """

    def __init__(
        self, rows: Rows, flow: Flow, runs: dict[int, Run], watcher: Watcher, goal: Sequence[int]
    ) -> None:
        self.rows = rows
        self.flow = flow
        self.runs = runs
        self.goal = goal
        # Prefer an example that runs far. They grow in size, and in a larger one less is chance.
        order = sorted(runs, key=lambda at: (-len(runs[at].snapshots), -at))
        wrong = [at for at in order if runs[at].score < 1]
        guides = [at for at in wrong if at in watcher.guides]
        plain = [at for at in wrong if at not in watcher.special]
        # The examples to mend first. On a special one, further faults would hide the progress.
        self.focus = (guides if guides[1:] else plain or wrong)[:_EXAMPLES_IN_FOCUS]
        # An edit that does well on the focus is next tried on an example that the goal needs and
        # this version misses, and on two that it passes.
        self.missed = [at for at in wrong if at in goal][:1]
        self.passed = [at for at in order if at not in wrong][:2]
        self.progress = Progress.of({at: runs[at] for at in self.focus}, watcher.right)
        self.first = Progress.of({at: runs[at] for at in self.focus[:1]}, watcher.right)
        self.has_wrong_form = any(CRASH < runs[at].score <= WRONG_FORM for at in self.focus)

    def snapshots(self, row: Row) -> dict[int, list[Variables]]:
        """Return the variables as the row found them, on each example that reaches it."""
        return {at: run.snapshots[row] for at, run in self.runs.items() if row in run.snapshots}

    def fault_evidence(self, row: Row) -> Signs:
        """Return the signs that this row holds a fault."""
        whole, sources, expression = self.progress.whole, self.flow.sources, expression_in(row.text)
        own, is_return = whole.get(row, 0), row.text.startswith("return")
        inputs = [source for source in sources[row] if source in whole and not source.is_header]
        return {
            "rows": log(size(self.rows)),
            "parts": log(len(expression.parts)) if expression else 0,
            "right": own > NEARLY and not is_return,
            "nearly right": 0 < own <= NEARLY and not is_return,
            "sometimes right": own not in (0, NEARLY, 1),
            "returns a step": own > 0 and is_return,
            "feeds a right value": row in self._feeding,
            "right inputs": all(
                source in self._feeding or whole[source] >= NEARLY for source in inputs
            ),
            "nearly right input": any(whole[source] == NEARLY for source in inputs),
            "right parts": log1p(self.progress.parts.get(row, 0) - own),
            "crashes": row in self._crashing,
            "feeds a crash": any(row in sources[crashing] for crashing in self._crashing),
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
        """The rows at which a run ended without an answer."""
        return {run.last_row for run in self.runs.values() if run.score <= CRASH and run.last_row}
