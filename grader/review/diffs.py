"""The code, or the difference between two pieces of work, that a decision needs."""

import difflib
from collections.abc import Mapping
from itertools import islice

from grader.classroom.graded_class import GradedClass
from grader.model.class_record import Attempt, answer_digests
from grader.model.journal import Action, Mark
from grader.model.result import Result
from grader.reports.dashboard import own_code

_MOST_LINES = 300
_STYLES = {"+": "added", "-": "removed", "@": "soft"}

# The lines of a diff, each with the name of its style.
Diff = list[tuple[str, str]]


def diff(old: Mapping[str, str], new: Mapping[str, str]) -> Diff:
    """Return the unified diff of two sets of texts, each under its name."""
    lines: Diff = []
    for name in {**old, **new}:
        before, after = (texts.get(name, "").splitlines() for texts in (old, new))
        # The first two lines only name the files.
        changed = list(islice(difflib.unified_diff(before, after, lineterm="", n=2), 2, None))
        if changed and name:
            lines.append(("file", name))
        lines += [(_STYLES.get(line[:1], ""), line) for line in changed]
    if rest := len(lines[_MOST_LINES:]):
        lines[_MOST_LINES:] = [("soft", f"… and {rest} more lines")]
    return lines


def texts_of(result: Result | None, exercise: str = "") -> dict[str, str]:
    """Return the written answer to this exercise, or else all the code and the written answers."""
    if result is None:
        return {}
    answers = {one.name: one for one in result.exercises if one.answer is not None}
    if exercise in answers:
        return {"": answers[exercise].answer or ""}
    # A notebook's written answers are not in its code.
    written = {one.label: one.answer or "" for one in answers.values()} if result.cells else {}
    return result.sources | written


def result_of(graded: GradedClass, student: str, attempt: Attempt) -> Result | None:
    """Return an attempt's result, unless it was refused or the grader broke on it."""
    if attempt.counts:
        return graded.result(student)
    return graded.store.attempt_marks(attempt.submission) if attempt.submission else None


def changed_since(graded: GradedClass, student: str, action: Action) -> Diff:
    """Return how the work that counts differs from the attempt for which a decision was made."""
    exercise = action.exercise if isinstance(action, Mark) else ""
    for attempt in graded.record.members[student].attempts:
        if not attempt.counts and (earlier := result_of(graded, student, attempt)):
            bases = (attempt.submission, attempt.files, answer_digests(earlier).get(exercise))
            if action.basis in bases:
                return diff(texts_of(earlier, exercise), texts_of(graded.result(student), exercise))
    return []


def changes_in_rival(graded: GradedClass, student: str) -> tuple[int, Diff]:
    """Return the number of the latest other attempt, and how it differs from the counting one."""
    for number, attempt in reversed(list(enumerate(graded.record.members[student].attempts, 1))):
        if not attempt.counts and (other := result_of(graded, student, attempt)):
            return number, diff(texts_of(graded.result(student)), texts_of(other))
    return 0, []


def code_of(result: Result, exercises: tuple[str, ...] = ()) -> str:
    """Return the student's code for these exercises, or all of it if that cannot be told apart."""
    parts = [own_code(result, one) for one in result.exercises if one.name in exercises]
    return "\n\n".join(dict.fromkeys(parts) if parts and all(parts) else result.sources.values())
