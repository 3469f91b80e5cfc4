"""Let plain `pytest` run a handout's checks in one process, where a debugger can follow."""

import runpy
import sys
from collections.abc import Generator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from grader.errors import Refusal
from grader.grading.answer_key import AnswerKey
from grader.grading.cases import Case
from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.step_comparison import Comparison
from grader.grading.isolated.fixtures import Fixtures
from grader.grading.isolated.local import LocalSolution, local_pyplot
from grader.grading.isolated.scripts import run_here
from grader.grading.isolated.work_folder import WorkFolder
from grader.paths import PACKAGE
from grader.practice.time_limit import TimeLimit
from grader.practice.workspace import KEY_FILE, Workspace
from grader.protocol.case_ids import by_case_id
from grader.protocol.messages import module_name
from grader.sandbox.process import new_scratch, remove_scratch
from grader.source.imports import forget_package


def register(config: pytest.Config, handout: Path) -> None:
    """Give pytest the time limit and the fixtures of the handout in this folder."""
    workspace = Workspace.in_handout(handout)
    config.pluginmanager.register(TimeLimit(workspace.assignment.config.limits.exercise_seconds))
    if workspace.assignment.rules.has_plain_run:
        # Such a suite needs nothing more of ours, and may have a module of the same name.
        forget_package("grader")
        sys.path.remove(str(PACKAGE.parent))
    else:
        root = new_scratch()
        config.add_cleanup(partial(remove_scratch, root))
        config.pluginmanager.register(_PlainFixtures(workspace, root))


class _PlainFixtures(Fixtures):
    def __init__(self, workspace: Workspace, root: Path) -> None:
        assignment = workspace.assignment
        key = AnswerKey.read(assignment.folder / KEY_FILE)
        files = {name: (assignment.folder / name).read_bytes() for name in key.support}
        try:
            work = workspace.work()
        except Refusal as refusal:
            raise pytest.UsageError(str(refusal)) from None
        if work.cells:
            raise pytest.UsageError("pytest cannot run a notebook. Use `python check.py`.")
        files |= work.files | assignment.given_files
        data = {name: content for name, content in files.items() if not name.endswith(".py")}
        self._work = WorkFolder(root, data, {}, assignment)
        super().__init__("", self._work.path)
        self._rehearsal = key.rehearsal
        self._answer_rules = AnswerRules(assignment, key.rehearsal.conventions)
        names = list(map(module_name, key.rehearsal.interface.loaded))

        def modules() -> list[Any]:
            __tracebackhide__ = True
            # Unlike importlib, this keeps the import system out of a traceback.
            return [__import__(name, fromlist=["*"]) for name in names]

        def program(file: str) -> object:
            return runpy.run_path(str(workspace.folder / file), run_name="__main__")

        self.solution = LocalSolution(assignment, modules, partial(run_here, program))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        cases = {case.id: case for case in self._rehearsal.cases}
        self._cases: dict[pytest.Item, Case | None] = {
            item: cases.get(id) for id, item in by_case_id(items).items()
        }

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        """Fail a check that ran to its end, but that `check.py` would not pass."""
        __tracebackhide__ = True
        yield
        if self.comparison and self.comparison.mismatch:
            raise self.comparison.mismatch
        if self.comparison and self.comparison.undecided:
            pytest.fail(self.comparison.undecided.for_student(), pytrace=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        case, folder = self._cases.get(item), str(self._work.path)
        exercise, steps = (case.exercise, case.steps) if case else ("", [])
        self.comparison = Comparison(self._answer_rules, exercise, folder, steps)
        if self._rehearsal.interface.draws:
            self.comparison.pyplot = local_pyplot
        if pyplot := local_pyplot():
            pyplot.close("all")
        with chdir(folder):
            return (yield)
