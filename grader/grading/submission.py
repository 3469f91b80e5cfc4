"""Mark one student's work."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from grader.grading.authored_checks import mark_with_authored_checks
from grader.grading.definitions import definitions_of
from grader.grading.doubts import doubt_about
from grader.grading.marks import MarkedExercise
from grader.grading.notebook_marks import mark_notebook
from grader.grading.prepared import Grading
from grader.grading.submission_code import SubmittedCode, Unreadable, read_work
from grader.grading.two_runs import mark_with_both_runs
from grader.grading.written_answers import FoundAnswer, find_written_answer
from grader.model.work import Work
from grader.sandbox.session import Session

# Code that takes more than this share of a call's time may be put off until the others are marked.
_SHARE_OF_LIMIT_BEFORE_DEFERRING = 1 / 8


@dataclass(frozen=True)
class MarkedSubmission:
    """The marks of one submission, with the failures behind them.

    It can be pickled, so that another process can explain it.
    """

    # The exercises that were marked, in the assignment's order.
    names: list[str]
    # None for work that cannot be read, and then `unreadable` says why.
    submitted: SubmittedCode | None
    unreadable: str = ""
    # By exercise: those that checks mark, and those that a person marks.
    checked: dict[str, MarkedExercise] = field(default_factory=dict)
    written: dict[str, FoundAnswer] = field(default_factory=dict)

    @property
    def has_lost_marks(self) -> bool:
        """Whether any checked exercise got less than all of its points."""
        return not all(marked.marks.perfect for marked in self.checked.values())


def mark_submission(
    grading: Grading, work: Work, only: Collection[str] = (), *, defer_slow_code: bool = False
) -> MarkedSubmission:
    """Mark all of the exercises, or `only` some.

    With `defer_slow_code`, it raises TooSlowForNow well before the time limit, so that the caller
    can mark other students first and come back to code that may be in an endless loop.
    """
    assignment = grading.assignment
    names = [
        name
        for name, exercise in assignment.exercises.items()
        if (name in only or not only) and (exercise.written or grading.cases(name))
    ]
    try:
        submitted = read_work(assignment, grading.suite.rehearsal.interface, work)
    except Unreadable as problem:
        return MarkedSubmission(names, None, str(problem))
    with grading.session(submitted.code) as session:
        # A notebook's cells may rightly take much of the limit.
        if defer_slow_code and not grading.rules.has_notebook_questions:
            session.seconds_for_now = _seconds_before_deferring(grading)
        written = {
            name: find_written_answer(grading, submitted, session, name)
            for name in names
            if assignment.exercises[name].written
        }
        checked = mark_checked_exercises(grading, session, names)
    return MarkedSubmission(names, submitted, checked=checked, written=written)


def mark_checked_exercises(
    grading: Grading, session: Session, names: Collection[str]
) -> dict[str, MarkedExercise]:
    """Mark those of the named exercises that have checks, and hold any mark that is in doubt."""
    session.start()
    if grading.rules.has_plain_run:
        exercises = mark_with_both_runs(grading, session, names)
    elif grading.rules.has_notebook_run:
        exercises = mark_notebook(grading, session, names)
    else:
        exercises = mark_with_authored_checks(grading, session, names)
    for name, marked in exercises.items():
        is_at_stake = grading.rules.is_final and grading.assignment.exercises[name].points
        if is_at_stake and not (marked.marks.all_right or marked.doubt):
            parts = definitions_of(grading, name, session.code.outline)
            doubt = marked.marks.undecided or doubt_about(
                marked.marks.failures, parts, session.code
            )
            exercises[name] = replace(marked, doubt=doubt)
    return exercises


def _seconds_before_deferring(grading: Grading) -> float:
    """Return how long one call may take before its submission is put off until later."""
    slowest = grading.suite.rehearsal.slowest
    if grading.plain_suite:
        slowest = max(slowest, grading.plain_suite.slowest)
    return max(
        grading.assignment.config.limits.seconds * _SHARE_OF_LIMIT_BEFORE_DEFERRING, 4 * slowest
    )
