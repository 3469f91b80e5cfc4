"""Tell a student which of their top-level statements were skipped, and why."""

from collections.abc import Collection

from grader.diagnosis.general.accidents import describe_failure
from grader.diagnosis.general.harmless import cost_nothing
from grader.grading.submission_code import SubmittedCode
from grader.model.course import Assignment
from grader.model.result import Note
from grader.protocol.messages import Failure

_MAX_NOTES = 20


def notes_on(
    assignment: Assignment, submitted: SubmittedCode, passed: Collection[str] = ()
) -> list[Note]:
    """Return notes on the submitted files, and on statements that were skipped or mended.

    A skipped statement that sets a `passed` answer gets a note, since the pass may rest on a value
    from further up.
    """
    notes = [Note(problem) for problem in submitted.problems]
    loaded = submitted.code.skipped or []
    scripts = {exercise.script for exercise in assignment.config.exercises}
    unseen = (
        statement for statement in submitted.code.outline.invalid if statement.file not in scripts
    )
    skipped = [*loaded, *(statement for statement in unseen if statement not in loaded)]
    exercises = assignment.config.exercises
    answers = {name for exercise in exercises for name in exercise.definitions}
    answers -= {
        name for exercise in exercises if exercise.name in passed for name in exercise.answers
    }
    for statement in skipped:
        if statement.failure.cause == "mended":
            notes.append(
                Note(statement.failure.message, submitted.place(statement.file, statement.line))
            )
        # A broken exercise says so itself, and a line that was left to fill in is no news.
        elif answers.isdisjoint(statement.names) and not _is_of_a_stub(statement.failure):
            _, what = describe_failure(statement.failure, assignment.config)
            line = statement.failure.line if statement.failure.cause == "syntax" else statement.line
            is_harmless = cost_nothing(statement, assignment, submitted.code, passed)
            message = f"This statement was skipped{', which cost you nothing' * is_harmless}"
            place = submitted.place(statement.file, line)
            notes.append(Note(f"{message}: it {what}", place, is_harmless))
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [Note(f"{len(notes) - _MAX_NOTES} more statements were skipped.")]
    return notes


def _is_of_a_stub(failure: Failure) -> bool:
    return "'ellipsis'" in failure.message
