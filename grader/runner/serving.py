"""Choose what a student process does: the plain run, or the student's side of the isolated run."""

from collections.abc import Callable
from functools import partial
from typing import NoReturn

from grader.runner.line import Line
from grader.runner.student_runner import StudentRunner


def server_for(
    line: Line, limit_memory: Callable[[], None], *, is_plain: bool
) -> Callable[[], NoReturn]:
    """Return the function that answers the trusted side until the process is ended."""
    if not is_plain:
        return StudentRunner(line, limit_memory).serve
    from grader.runner.plain.pytest_run import serve_plain_run  # only this run needs pytest

    return partial(serve_plain_run, line, limit_memory)
