"""An assignment's known mistakes: small wrong functions, each with its explanation."""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from grader.errors import UserError
from grader.grading.course_code import import_optional
from grader.grading.line_limit import at_most
from grader.model.course import Assignment
from grader.protocol import calling
from grader.protocol.messages import MAX_RECORDS, Call, Output, Reply, clip

F = TypeVar("F", bound=Callable[..., Any])
_MAX_LINES = 200_000


@dataclass(frozen=True)
class Mistake:
    """A catalogued wrong version of an exercise, with its explanation and any partial credit."""

    exercise: str
    id: str
    message: str
    function: Callable[..., Any]
    credit: float = 0

    def bounded_reply(self, call: Call) -> Reply:
        """Return the reply to a call, but stop the function if it runs too many lines.

        Use it for an input that `verify` has not tried, on which a wrong function may never end.
        """
        code = getattr(self.function, "__code__", None)
        with at_most(_MAX_LINES, code.co_filename if code else ""):
            return self.reply(call)

    def reply(self, call: Call) -> Reply:
        """Call the wrong function in this process, and return its reply with any warnings."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            reply = calling.answer(self.function, call)
        texts = dict.fromkeys(clip(str(warning.message)) for warning in caught or ())
        warned = tuple(("builtins", "RuntimeWarning", text) for text in texts)[:MAX_RECORDS]
        return replace(reply, output=Output(warnings=warned)) if warned else reply


def mistake(exercise: str, name: str = "", *, credit: float = 0) -> Callable[[F], F]:
    """Catalogue a wrong version of `exercise`. Its docstring is what the student is told.

    It is a function, a method or a class, like the exercise. For a variable, it is a function that
    returns the value; for a script, a function that does what the script would.

    Work that behaves as this mistake on the hidden checks earns at least the share `credit` of the
    exercise's points.
    """

    def catalogue(function: F) -> F:
        message = " ".join((function.__doc__ or "").split())
        id = name or function.__name__.strip("_").replace("_", "-")
        entry = Mistake(exercise, id, message, function, credit)
        vars(sys.modules[function.__module__]).setdefault("__mistakes__", []).append(entry)
        return function

    return catalogue


def read_catalogue(file: Path, assignment: Assignment) -> list[Mistake]:
    """Import a file of mistakes and return them. Raise UserError for an invalid entry."""
    mistakes: list[Mistake] = getattr(import_optional(file), "__mistakes__", [])
    problems = [
        f"{entry.id}: `{entry.exercise}` is no exercise"
        if entry.message
        else f"{entry.id} has no explanation"
        for entry in mistakes
        if not (entry.message and entry.exercise in assignment.exercises)
    ]
    if problems:
        remedy = "Give each its exercise's name and a docstring, or delete it."
        raise UserError("\n".join(problems), remedy, file)
    for entry in mistakes:
        if not (isinstance(entry.credit, int | float) and 0 <= entry.credit < 1):
            remedy = "Give a share of the points that is less than 1, such as credit=0.5."
            raise UserError(f"{entry.id} has credit={entry.credit!r}", remedy, file)
    return mistakes
