"""What every part of one search works with."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.runner.repair.borrowing import Borrower
from grader.runner.repair.formula.flow import Flow
from grader.runner.repair.formula.survey import Survey
from grader.runner.repair.formula.watching import Watcher
from grader.runner.repair.rewrites import Scope
from grader.runner.repair.rows import Rows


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
