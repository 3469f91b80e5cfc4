"""Tell a student which of their top-level statements were skipped, and why."""

from collections.abc import Collection

from grader.diagnosis.general.accidents import explain
from grader.grading.submission_code import SubmittedCode
from grader.model.course import Assignment
from grader.model.result import Note
from grader.protocol.messages import Failure

_MAX_NOTES = 20


def notes_on(
    assignment: Assignment, submitted: SubmittedCode, passed: Collection[str] = ()
) -> list[Note]:
    """An answer that has `passed` may have done so on a value from further up."""
    notes = [Note(problem) for problem in submitted.problems]
    loaded = submitted.code.skipped or []
    scripts = {each.script for each in assignment.config.exercises}
    unseen = (each for each in submitted.code.outline.invalid if each.file not in scripts)
    skipped = [*loaded, *(each for each in unseen if each not in loaded)]
    exercises = assignment.config.exercises
    answers = {name for each in exercises for name in each.definitions}
    answers -= {name for each in exercises if each.name in passed for name in each.answers}
    for each in skipped:
        if each.failure.cause == "mended":
            notes.append(Note(each.failure.message, submitted.place(each.file, each.line)))
        # A broken exercise says so itself, and a line that was left to fill in is no news.
        elif answers.isdisjoint(each.names) and not _is_of_a_stub(each.failure):
            _, what = explain(each.failure, assignment.config)
            line = each.failure.line if each.failure.cause == "syntax" else each.line
            notes.append(
                Note(f"This statement was skipped: it {what}", submitted.place(each.file, line))
            )
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [Note(f"{len(notes) - _MAX_NOTES} more statements were skipped.")]
    return notes


def _is_of_a_stub(failure: Failure) -> bool:
    return "'ellipsis'" in failure.message
