"""Run one exercise's authored checks once, and give the marks that this run earns."""

from grader.grading.cases import Case
from grader.grading.marks import Marks, Observed, marks_for, mismatch_message
from grader.grading.prepared import Grading
from grader.sandbox.session import Session


def run_exercise(grading: Grading, session: Session, exercise: str) -> Marks:
    """Mark an exercise on the code in `session`, with whatever stand-ins the session has."""
    suite = grading.suite
    runs = list(suite.run(suite.cases(exercise), session, suite.budget(exercise)))
    results = {case: result for case, result, _ in runs}
    failed: dict[Case, Observed] = {
        case: replies or mismatch_message(result.error)
        for case, result, replies in runs
        if result.error
    }
    credits = grading.method_marks.credits(exercise, failed) if grading.method_marks else ()
    # Code may change only the arguments that the reference changes. Checks that were written for
    # another tool carry no such deduction, since they mean only what they assert.
    changes_arguments = grading.rules.has_authored_checks and any(
        result.changed - suite.rehearsal.changes for result in results.values()
    )
    points = grading.assignment.exercises[exercise].points
    return marks_for(points, results, credits, changes_arguments=changes_arguments)
