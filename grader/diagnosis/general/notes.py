"""Tell a student which of their top-level statements were skipped, and why."""

import re

from grader.diagnosis.general.accidents import MERGE_CONFLICT, describe_failure
from grader.diagnosis.general.harmless import cost_nothing
from grader.diagnosis.general.student_code import merge_conflicts
from grader.diagnosis.values.earlier import OVERWRITTEN
from grader.diagnosis.values.pair import listed
from grader.grading.submission_code import SubmittedCode
from grader.model.course import Assignment
from grader.model.result import ExerciseResult, Note
from grader.model.work import Place
from grader.protocol.messages import Failure

_MAX_NOTES = 20


def notes_on(
    assignment: Assignment, submitted: SubmittedCode, results: list[ExerciseResult]
) -> list[Note]:
    """Return notes on the submitted files, and on statements that were skipped or mended.

    A skipped statement that sets a passed answer gets a note, since the pass may rest on a value
    from further up. One that failed only for lack of what an earlier one sets gets none.
    """
    notes = [Note(problem) for problem in submitted.problems]
    loaded = submitted.code.skipped or []
    scripts = {exercise.script for exercise in assignment.config.exercises}
    unseen = (
        statement for statement in submitted.code.outline.invalid if statement.file not in scripts
    )
    skipped = [*loaded, *(statement for statement in unseen if statement not in loaded)]
    exercises = assignment.config.exercises
    passed = {result.name for result in results if result.status == "passed"}
    answers = {name for exercise in exercises for name in exercise.definitions}
    answers -= {
        name for exercise in exercises if exercise.name in passed for name in exercise.answers
    }
    # One note stands for all the lines of a merge conflict.
    for module, source in submitted.code.sources.items():
        for lines in merge_conflicts(source):
            notes.append(Note(MERGE_CONFLICT, submitted.place(f"{module}.py", lines.start)))
            skipped = [
                statement
                for statement in skipped
                if statement.file != f"{module}.py" or statement.failure.line not in lines
            ]
    unset: set[str] = set()
    for statement in skipped:
        needs = re.findall(r"^name '(\w+)' is not defined", statement.failure.message)
        is_consequence = not unset.isdisjoint(needs)
        unset.update(statement.names)
        if is_consequence:  # the statement that should have set that name is the one to mend
            continue
        if statement.failure.cause == "mended":
            notes.append(
                Note(statement.failure.message, submitted.place(statement.file, statement.line))
            )
        # A broken exercise says so itself, and a line that was left to fill in is no news.
        elif answers.isdisjoint(statement.names) and not _is_of_a_stub(statement.failure):
            _, what = describe_failure(statement.failure, assignment.config)
            line = statement.failure.line if statement.failure.cause == "syntax" else statement.line
            is_harmless = cost_nothing(statement, assignment, submitted.code, results)
            message = f"This statement was skipped{', which cost you nothing' * is_harmless}"
            place = submitted.place(statement.file, line)
            notes.append(Note(f"{message}: it {what}", place, is_harmless))
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [Note(f"{len(notes) - _MAX_NOTES} more statements were skipped.")]
    return notes


def notes_on_overwriting(exercises: list[ExerciseResult]) -> list[Note]:
    """Return a note for each line that changes a value which later questions need."""
    spoiled: dict[Place | None, list[ExerciseResult]] = {}
    for exercise in exercises:
        if exercise.diagnosis and exercise.diagnosis.id == OVERWRITTEN:
            spoiled.setdefault(exercise.diagnosis.place, []).append(exercise)
    return [
        Note(
            f"Start here. This line changes a value that is needed further down, and so spoils"
            f" {listed(exercise.label for exercise in group)}. Your work is graded by running it"
            " once from the top, so it does not help to run an earlier cell again.",
            place,
        )
        for place, group in spoiled.items()
    ]


def _is_of_a_stub(failure: Failure) -> bool:
    return "'ellipsis'" in failure.message
