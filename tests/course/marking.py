"""Mark a solution without explaining it, which takes much longer."""


def imperfect(grader, source):
    """The exercises in which `source` loses marks."""
    return {name for name, marks in grader.marks(source).items() if not marks.perfect}
