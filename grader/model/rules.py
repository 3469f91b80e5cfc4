"""The rules by which an assignment is marked, worked out once from its settings."""

from msgspec import Struct

from grader.model.config import AssignmentConfig


class Rules(Struct, frozen=True, kw_only=True):
    """All the ways in which the marking of one assignment differs from another's."""

    # Each exercise is a test of an imported suite. Real pytest runs it beside the student's code,
    # and the isolated run only confirms its passes.
    has_plain_run: bool
    # The same for an imported notebook, whose tests run in IPython among the student's cells.
    has_notebook_run: bool
    # The assignment was written as a notebook, so an answer is read where its question ends.
    has_notebook_questions: bool
    # The checks were written for statgrade. Those of another tool mean only what they assert.
    has_authored_checks: bool
    # False in a student's practice, where no reference can stand in and no mark waits for a person.
    is_final: bool = True


def rules_for(config: AssignmentConfig) -> Rules:
    """Return the rules for grading an assignment that has these settings."""
    is_test_suite = any(exercise.test for exercise in config.exercises)
    return Rules(
        has_plain_run=is_test_suite,
        has_notebook_run=config.in_ipython,
        has_notebook_questions=bool(config.source),
        has_authored_checks=not (is_test_suite or config.imported_from or config.in_ipython),
    )
