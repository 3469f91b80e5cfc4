"""What every part of one search works with."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.repair.student_side.borrowing import Borrower
from grader.repair.student_side.formula.flow import Flow
from grader.repair.student_side.formula.survey import Survey
from grader.repair.student_side.formula.watching import Watcher
from grader.repair.student_side.rewrites import Scope
from grader.repair.student_side.rows import Rows


@dataclass(frozen=True)
class Tools:
    scope: Scope
    borrower: Borrower
    watcher: Watcher

    def survey(self, rows: Rows, goal: Sequence[int]) -> Survey | None:
        """None for a version that cannot be run, or is right on every example."""
        runs = self.watcher.runs(rows, self.watcher.examples, with_moments=True)
        if all(run.score == 1 for run in runs.values()):
            return None
        return Survey(rows, Flow(rows, self.scope.names), runs, self.watcher, goal)
