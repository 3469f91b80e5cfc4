"""The objects that every part of one search shares."""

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
    """The names that edits may use, the lender of statements, and the runner of versions."""

    scope: Scope
    borrower: Borrower
    watcher: Watcher

    def survey(self, rows: Rows, goal: Sequence[int]) -> Survey | None:
        """Run a version on every example. Return None if it cannot be run, or is right on all."""
        runs = self.watcher.runs(rows, self.watcher.examples, with_snapshots=True)
        if all(run.score == 1 for run in runs.values()):
            return None
        return Survey(rows, Flow(rows, self.scope.names), runs, self.watcher, goal)
