"""A solution that runs in this process: a catalogued mistake, or a student's own under pytest."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from grader.grading.cases import Case, CaseResult
from grader.grading.isolated.scripts import Runner, run_script
from grader.grading.isolated.student_imports import PYPLOT
from grader.grading.isolated.suite import Suite
from grader.model.course import Assignment


class LocalSolution:
    """A solution in this process, which finds a name among its scripts and then its modules."""

    def __init__(
        self,
        assignment: Assignment,
        modules: Callable[[], Iterable[Any]],
        runner: Runner,
    ) -> None:
        for exercise in assignment.config.exercises:
            if exercise.script:
                vars(self)[exercise.name] = partial(run_script, runner, exercise.script)
        vars(self)["__modules__"] = modules

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        for module in vars(self)["__modules__"]():
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(f"your code defines no `{name}`")

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(next(iter(vars(self)["__modules__"]())), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(next(iter(vars(self)["__modules__"]())), name)


def run_locally(suite: Suite, case: Case, solution: Any, modules: dict[str, Any]) -> CaseResult:
    """Run a case on trusted code in this process. The checks import that code as `modules`."""
    if suite.live.has_traces:
        suite.live.disconnect()
    with suite.checks.surroundings.guard.trusting(learns=False):
        obstacle = suite.checks.import_once(modules)
        return obstacle or CaseResult(suite.checks.run(case, solution, local_pyplot))


def local_pyplot() -> Any:
    """Return this process's `matplotlib.pyplot`, if it has been imported."""
    return sys.modules.get(PYPLOT)
