"""The process that runs a kernel's checks, and answers with what the notebook is to show."""

import os
import pickle
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from click import unstyle
from markupsafe import Markup

from grader.collecting.cells import read_notebook
from grader.collecting.choose import read_source
from grader.errors import Refusal, UserError
from grader.model.result import Diagnosis, Note, Result
from grader.model.work import Work
from grader.practice.notebook.differences import differences
from grader.practice.notebook.live_work import CellRun, History
from grader.practice.notebook.origins import Origins
from grader.practice.practice_runner import PracticeRunner
from grader.practice.workspace import Workspace
from grader.reports import explanation
from grader.reports.pages import render
from grader.reports.plots import figure_html
from grader.reports.terminal import report
from grader.reports.text import printable
from grader.sandbox.spawned import Spawner

# By MIME type.
Display = dict[str, str]


class Checker:
    def __init__(self, workspace: Workspace, spawner: Spawner) -> None:
        self._workspace, self._assignment = workspace, workspace.assignment
        self._runner = PracticeRunner(workspace, spawner, draws=True)
        # Whether each exercise passed when it was last checked in the kernel.
        self._passed_live: dict[str, bool] = {}

    def live(
        self, names: list[str], work: Work, history: History, runs: dict[int, CellRun]
    ) -> Display:
        """Check these exercises as the kernel holds them."""
        others = self._files_beside()
        own_modules = {Path(file).parts[0].removesuffix(".py") for file in others}
        objections: dict[str, Diagnosis] = {}
        if self._assignment.rules.has_authored_checks:
            origins = Origins(self._assignment, self._runner.key, history, runs, own_modules)
            objections = {name: found for name in names if (found := origins.objection(name))}
        with_others = Work(others | work.files, work.cells, notebooks=work.notebooks)
        result = self._runner.assess(with_others, names, objections)
        self._passed_live |= {each.name: each.status == "passed" for each in result.exercises}
        hidden = [name for name in names if name not in (e.name for e in result.exercises)]
        result.notes += [Note(f"`{name}` has only hidden checks.") for name in hidden]
        return self._display(result, is_saved=False)

    def saved(self, history: History) -> Display:
        result = self._runner.check(())
        changed = []
        for exercise in result.exercises:
            passes = exercise.status == "passed"
            if self._passed_live.get(exercise.name, passes) != passes:
                now, before = ("passes", "did not") if passes else ("does not pass", "did")
                changed.append(
                    f"`{exercise.label}` {now} in the saved file,"
                    f" but {before} when you checked it in the kernel."
                )
        if result.status != "unreadable":
            node = self._workspace.packing().modules[self._assignment.filename]
            if self._assignment.filename in result.cells:
                cells = read_notebook(node.name, read_source(node)).cells
                seen_as = result.notebooks[self._assignment.filename]
                changed += differences(cells, seen_as, history, self._assignment)
        result.notes[:0] = map(Note, changed)
        return self._display(result, is_saved=True)

    def _files_beside(self) -> dict[str, bytes]:
        """The kernel can use any module or data in its folder, saved notebook or not."""
        files = (file for file in self._workspace.files() if file.is_file())
        return {
            file.relative_to(self._workspace.folder).as_posix(): file.read_bytes()
            for file in files
            if file.suffix != ".ipynb" and file.stat().st_size < 1 << 24
        }

    def _display(self, result: Result, *, is_saved: bool) -> Display:
        assets = self._runner.assets
        known = assets.pictures if self._assignment.config.show_expected else {}
        pictures = {
            each.name: [
                figure_html(known[name].expected, figure)
                for name, figure in each.figures.items()
                if name in known and figure != known[name].expected
            ]
            for each in result.exercises
        }
        html = render(
            "notebook/inline.html.j2",
            result=result,
            is_saved=is_saved,
            explanation=explanation,
            pictures=pictures,
            formulas={name: Markup(formula) for name, formula in assets.formulas.items()},
            exercises=self._assignment.exercises,
        )
        text = unstyle(report(result, self._assignment, 0, "python check.py"))
        return {"text/html": printable(html), "text/plain": text.partition("\nNext: ")[0]}


def main() -> None:
    signal.signal(signal.SIGTERM, _interrupt)
    # Nothing that a check prints may get among the answers.
    requests, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    workspace = Workspace.in_handout(Path.cwd())
    checker = None
    with closing(Spawner(workspace.assignment.shared_data)) as spawner:
        while requests.peek(1):
            kind, *arguments = pickle.load(requests)
            try:
                checker = checker or Checker(workspace, spawner)
                shown = (checker.live if kind == "live" else checker.saved)(*arguments)
            except (UserError, Refusal) as error:
                shown = {"text/plain": str(error).replace("python -m pip", "%pip")}
            answers.write(pickle.dumps(shown))
            answers.flush()
            spawner.prepare()


def _interrupt(*signalled: Any) -> None:
    """Unwind, so that the student's process and the temporary folders go too."""
    raise KeyboardInterrupt


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(1)
