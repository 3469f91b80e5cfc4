"""Find the other exercises that an exercise's checks call, as the check of `pop` calls `push`."""

from collections.abc import Iterable

from grader.grading.cases import Case
from grader.grading.prepared import Grading


def names_used_in(cases: Iterable[Case]) -> set[str]:
    """Return the functions, classes, variables and methods that these cases asked the code for."""
    return {use.rpartition(":")[2].removesuffix("()") for case in cases for use in case.uses}


def exercises_used_in(grading: Grading, exercise: str, cases: Iterable[Case]) -> list[str]:
    """Return the other exercises that these cases of `exercise` ask for by name."""
    names = names_used_in(cases) | {exercise.partition(".")[0]}
    return [
        other
        for other in grading.assignment.checked
        if other != exercise and names.issuperset(other.split("."))
    ]
