"""Run the public checks on a student's own work, and diagnose it from the answer key."""

from collections.abc import Collection

from grader.diagnosis.numeric.plotting import read_plots
from grader.diagnosis.results import Assessor
from grader.errors import Refusal
from grader.grading.answer_key import AnswerKey
from grader.grading.check_file import CheckFile
from grader.grading.comparison.answers import Judge
from grader.grading.examiner import Examiner
from grader.grading.isolated.suite import Suite
from grader.grading.marking import Marker
from grader.grading.requirements import require_installed
from grader.model.figure import PageAssets
from grader.model.result import Note, Result
from grader.model.versions import differences
from grader.model.work import Work
from grader.practice.workspace import KEY_FILE, Workspace
from grader.sandbox.process import Launcher


class PracticeRunner:
    def __init__(self, workspace: Workspace, launcher: Launcher, *, draws: bool) -> None:
        self._workspace = workspace
        assignment = workspace.assignment
        self._key, file = _public_side(workspace, launcher)
        judge = Judge(assignment)
        judge.plainly_ordered = self._key.rehearsal.plainly_ordered
        suite = Suite(file, assignment, self._key.rehearsal, judge, "", launcher.root)
        plots = read_plots(assignment) if draws else {}
        examiner = Examiner(Marker(suite), launcher)
        self._assessor = Assessor(examiner, self._key.exercises.__getitem__, plots, lambda: suite)

    def check(self, only: Collection[str]) -> Result:
        """Check the saved files, as they would be found if they were handed in."""
        try:
            packing = self._workspace.packing()
            work, remarks = packing.read(), [*packing.notes, *packing.doubts]
        except Refusal as refusal:
            work, remarks = Work({}), [str(refusal)]
        result = self.assess(work, only)
        result.notes = [*map(Note, remarks), *(result.notes if work.files else ())]
        found = differences(self._key.versions)
        if others := ", ".join(f"{name} {due} (you have {own})" for name, due, own in found):
            message = (
                f"You will be graded with {others}, so a pass here may not be one there."
                " README.md says how to get the same versions."
            )
            result.notes.insert(0, Note(message))
        return result

    def assess(self, work: Work, only: Collection[str]) -> Result:
        return self._assessor.assess("Your work", work, only).result

    @property
    def assets(self) -> PageAssets:
        return self._key.assets

    def page(self, result: Result) -> str:
        from grader.reports.feedback import FeedbackPages  # jinja2 is slow to import

        return FeedbackPages(self._workspace.assignment, self._key.assets, practice=True)(result)


def _public_side(workspace: Workspace, launcher: Launcher) -> tuple[AnswerKey, CheckFile]:
    assignment = workspace.assignment
    if workspace.course:
        from grader.practice.from_course import record_key  # a handout has no use for it

        return record_key(workspace.course, assignment, launcher)
    key = AnswerKey.read(assignment.folder / KEY_FILE)
    support = {name: (assignment.folder / name).read_bytes() for name in key.support}
    file, config = CheckFile.read(assignment.public_checks, support), assignment.config
    # What only the hidden checks import is of no use here.
    visible = file.words.union(config.imports.allow or ())
    modules = key.rehearsal.interface.imports
    require_installed(assignment.name, (m for m in modules if config.source or m in visible))
    return key, file
