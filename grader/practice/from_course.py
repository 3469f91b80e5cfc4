"""Record from a course's reference what a handout needs in order to check work without it."""

from grader.diagnosis.recording import Recorder
from grader.grading.answer_key import AnswerKey
from grader.grading.check_file import CheckFile
from grader.grading.reference import Reference
from grader.model.course import Assignment, Course
from grader.model.versions import versions_for
from grader.reports.assets import page_assets
from grader.sandbox.process import Launcher


def record_key(
    course: Course, assignment: Assignment, launcher: Launcher
) -> tuple[AnswerKey, CheckFile]:
    """The answer key, and the public checks that it is for."""
    with Reference(course, assignment, launcher) as reference:
        recorder = Recorder(reference)
        public = recorder.public.rehearsal
        # What the reference shows on hidden input must hold at home too.
        hidden = reference.hidden_suite(course.seed).rehearsal
        public.changes |= hidden.changes
        public.plainly_ordered = hidden.plainly_ordered
        modules = {*reference.interface.imports, *(assignment.config.imports.allow or ())}
        key = recorder.whole(page_assets(recorder), versions_for(modules))
        _withhold_answers(key, assignment)
        return key, reference.public_file


def _withhold_answers(key: AnswerKey, assignment: Assignment) -> None:
    """A variable's value is its solution. Only a public use of `agrees` gives it out."""
    for case in key.rehearsal.cases:
        if assignment.exercises[case.exercise].answers and not (case.steps or case.is_plain):
            case.lines = []
