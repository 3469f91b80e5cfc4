"""What one student's result asks of the instructor. It is listed anew on every run."""

from collections.abc import Iterator

from grader.model.class_record import is_final
from grader.model.result import Result

_GIVE_TOTAL = "or give a `total` in the decisions sheet."


def doubts(result: Result) -> Iterator[str]:
    """Why the score waits for a person, and what settles it."""
    if is_final(result):
        return
    if result.status in ("refused", "unreadable"):
        notes = [note.message for note in result.notes]
        cause = " ".join(note for note in notes if note not in result.adjustments.notes)
        yield f"{cause} The score waits: mend the files and grade again, {_GIVE_TOTAL}"
    for exercise in result.exercises:
        if exercise.doubt and exercise.name not in result.adjustments.scored:
            remedy = "Give it a score in the decisions sheet"
            if exercise.answer is None:
                remedy += ", or mend the cause and grade with --regrade"
            yield f"The mark for `{exercise.name}` waits. {exercise.doubt} {remedy}."


def copy_of(solution: str) -> str:
    return (
        f"Apart from names, comments and layout, this work holds most of `{solution}`. The "
        "solutions that come with statgrade are public. Compare the two; the score is unchanged."
    )
