"""Count the scores that an imported test sets for itself, with gradescope-utils' `set_score`."""

from dataclasses import replace

from msgspec import structs

from grader.grading.cases import Case, CaseResult
from grader.grading.comparison.expected_output import PartScore
from grader.grading.marks import Marks, marks_for


def marks_of_test(points: float, results: dict[Case, CaseResult]) -> Marks:
    """Return the marks of an imported test, whose cases count equally.

    As on Gradescope, a score that was set stands even if the case then fails, and it may be above
    the weight or below zero.
    """
    marks = marks_for(points, results)
    weight = next(iter(results)).decorators.out_of
    if weight is None or all(result.score is None for result in results.values()):
        return marks
    mean = sum(score_of(case, result) for case, result in results.items()) / len(results)
    # The points in assignment.yaml may have been changed since the import.
    score = round(mean * points / weight if weight else marks.score + mean, 2)
    checks = [structs.replace(check, score=score) for check in marks.checks]
    return replace(marks, score=score, checks=checks)


def score_of(case: Case, result: CaseResult) -> float:
    """Return what a case scored, out of its test's weight."""
    if result.score is not None:
        return result.score
    if type(result.error) is PartScore:
        return result.error.score
    return 0 if result.error else case.decorators.out_of or 0
