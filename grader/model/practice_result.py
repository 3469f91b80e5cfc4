"""The outcome of a student's own run of an authored assignment's public checks."""

from grader.model.result import Result


class PracticeResult(Result, kw_only=True):
    """A Result whose points are not shown, since the grade comes from other checks.

    It is never stored.
    """

    # The exercises whose public checks would also pass a wrong answer of the right form.
    form_only: frozenset[str] = frozenset()
