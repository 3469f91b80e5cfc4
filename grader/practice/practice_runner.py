"""Run the public checks on a student's own work, and diagnose it from the answer key."""

import dataclasses
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from grader.diagnosis.explain import explain_losses
from grader.diagnosis.numeric.plotting import read_plots
from grader.diagnosis.prepared import Diagnostics
from grader.errors import Refusal
from grader.grading.answer_key import AnswerKey
from grader.grading.check_file import CheckFile
from grader.grading.comparison.answers import AnswerRules
from grader.grading.isolated.check_module import CheckModule
from grader.grading.isolated.suite import Suite
from grader.grading.plain_suite import PlainSuite
from grader.grading.prepared import Grading
from grader.grading.requirements import require_installed
from grader.grading.results import result_of
from grader.grading.submission import MarkedSubmission, mark_submission
from grader.model.figure import PageAssets
from grader.model.result import Diagnosis, Note, Result
from grader.model.versions import differences
from grader.model.work import Work
from grader.practice.withholding import note_wrong_helpers, practice_result, with_exercises_they_use
from grader.practice.workspace import KEY_FILE, Workspace
from grader.sandbox.process import Launcher


class PracticeRunner:
    """Marks and explains work as `grade` does, but on the public checks and with no reference."""

    def __init__(self, workspace: Workspace, launcher: Launcher, *, draws: bool) -> None:
        self._workspace = workspace
        assignment = workspace.assignment
        key, file = _public_side(workspace, launcher)
        self.key = key
        answer_rules = AnswerRules(assignment, key.rehearsal.conventions)
        suite = Suite(CheckModule(file, assignment, key.rehearsal, answer_rules, "", launcher.root))
        rules = replace(assignment.rules, is_final=False)
        is_plain = rules.has_plain_run or rules.has_notebook_run
        plain_suite = PlainSuite(file, key.plain_cases) if is_plain else None
        self._grading = Grading(assignment, rules, launcher, suite, plain_suite)
        plots = read_plots(assignment) if draws else {}
        self._diagnostics = Diagnostics(
            self._grading, key.exercises.__getitem__, plots, lambda: suite
        )

    def check(self, only: Collection[str]) -> Result:
        """Check the saved files, as they would be found if they were handed in."""
        try:
            packing = self._workspace.packing()
            work, remarks = packing.read(), [*packing.notes, *packing.doubts]
        except Refusal as refusal:
            work, remarks = Work({}), [str(refusal)]
        result = self.assess(work, only)
        result.notes = [*map(Note, remarks), *(result.notes if work.files else ())]
        found = differences(self.key.versions)
        if others := ", ".join(f"{name} {due} (you have {own})" for name, due, own in found):
            message = (
                f"You will be graded with {others}, so a pass here may not be one there."
                " README.md says how to get the same versions."
            )
            result.notes.insert(0, Note(message))
        return result

    def assess(
        self, work: Work, only: Collection[str], objections: Mapping[str, Diagnosis] | None = None
    ) -> Result:
        """Mark and explain some work. `objections` are a kernel's, to answers that may pass."""
        grading = self._grading
        if not grading.rules.has_authored_checks:
            return self._explained(mark_submission(grading, work, only))
        marked = mark_submission(grading, work, with_exercises_they_use(grading, only))
        asked = [name for name in marked.names if name in only or not only]
        marked = dataclasses.replace(marked, names=asked)
        note_wrong_helpers(grading, marked)
        return practice_result(grading, self.key, marked, self._explained(marked), objections)

    def _explained(self, marked: MarkedSubmission) -> Result:
        result = result_of(self._grading, "Your work", marked)
        explain_losses(self._diagnostics, marked, result)  # it has logged any crash of its own
        return result

    @property
    def assets(self) -> PageAssets:
        return self.key.assets

    def page(self, result: Result) -> str:
        from grader.reports.feedback import FeedbackPages  # jinja2 is slow to import

        return FeedbackPages(self._workspace.assignment, self.key.assets, practice=True)(result)


def _public_side(workspace: Workspace, launcher: Launcher) -> tuple[AnswerKey, CheckFile]:
    assignment = workspace.assignment
    if workspace.course:
        from grader.practice.from_course import public_side  # a handout has no use for it

        return public_side(workspace.course, assignment, launcher)
    key = AnswerKey.read(assignment.folder / KEY_FILE)
    support = {name: (assignment.folder / name).read_bytes() for name in key.support}
    config = assignment.config
    if config.project:
        file = CheckFile.of_project(assignment.folder, config.project, support)
    else:
        file = CheckFile.read(assignment.public_checks, support)
    # What only the hidden checks import is of no use here.
    visible = file.imported_packages.union(config.imports.allow or ())
    needed = [
        module
        for module in key.rehearsal.interface.imports
        if assignment.rules.has_notebook_questions or module in visible
    ]
    require_installed(assignment.name, needed)
    return key, file
