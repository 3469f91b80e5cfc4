"""Which parts of a student's code an exercise is about, and whether they keep its rules."""

from grader.grading.prepared import Grading
from grader.protocol.messages import Failure, Outline


def definitions_of(grading: Grading, exercise: str, outline: Outline) -> list[str]:
    """Return the definitions that answer an exercise. For an imported test, those that it calls."""
    if own := grading.assignment.exercises[exercise].definitions:
        return list(own)
    uses = {use for case in grading.suite.cases(exercise) for use in case.uses}
    called = {use.removesuffix("()") for use in uses if use.endswith("()")}
    named = (name for name in outline.spans if name.rpartition(".")[2] in called)
    return sorted(named) or [grading.assignment.filename]


def forbidden_use(grading: Grading, exercise: str, outline: Outline) -> Failure | None:
    """Return the first use of a forbidden name by an exercise, or by a helper that it reaches.

    Another exercise answers for its own code, but a helper of the student's own does not.
    """
    if not outline.forbidden:
        return None
    assignment = grading.assignment
    forbidden = assignment.forbidden_names(exercise)
    parts = definitions_of(grading, exercise, outline)
    for part in parts:  # it grows as helpers turn up
        for name, file, line in outline.forbidden.get(part, ()):
            if name in forbidden and file not in assignment.given_files:
                return Failure("forbidden", message=name, file=file, line=line)
        reached = outline.mentions.get(part, set()) - {*parts, *assignment.exercises}
        parts += sorted(reached - set(assignment.config.given))
    return None
