"""Run the public checks on a student's own work, and diagnose it from the answer key."""

from collections.abc import Collection

from grader.diagnosis.numeric.plotting import read_plots
from grader.diagnosis.results import examine
from grader.grading.answer_key import AnswerKey
from grader.grading.examiner import Examiner
from grader.grading.fixtures import Fixtures
from grader.grading.judge import Judge
from grader.grading.marking import Marker
from grader.grading.suite import Suite
from grader.model.result import Result
from grader.practice.workspace import KEY_FILE, Workspace
from grader.sandbox.process import Launcher


class PracticeRunner:
    def __init__(self, workspace: Workspace, launcher: Launcher, *, draws: bool) -> None:
        self._workspace = workspace
        assignment = workspace.assignment
        self._key = _answer_key(workspace)
        judge = Judge(assignment)
        suite = Suite(assignment.public_checks, assignment, Fixtures(judge, self._key.expected, ""))
        for name in assignment.exercises:
            for case in suite.cases(name):
                case.plan = self._key.plans.get(case.item.name, [])
        plots = read_plots(assignment) if draws else {}
        self._examiner = Examiner(
            assignment,
            Marker(assignment, suite),
            judge,
            launcher,
            self._key.exercises.__getitem__,
            plots,
        )

    def check(self, only: Collection[str]) -> Result:
        return examine(self._examiner, "Your work", self._workspace.work(), only)

    def page(self, result: Result) -> str:
        from grader.reports.feedback import FeedbackPages  # jinja2 is slow to import

        return FeedbackPages(self._workspace.assignment, self._key.sheet, practice=True)(result)


def _answer_key(workspace: Workspace) -> AnswerKey:
    if workspace.course is None:
        return AnswerKey.read(workspace.assignment.folder / KEY_FILE)
    from grader.diagnosis.recording import Recorder
    from grader.grading.reference import Reference
    from grader.reports.assets import page_assets

    recorder = Recorder(Reference(workspace.course, workspace.assignment))
    return recorder.whole(page_assets(recorder))
