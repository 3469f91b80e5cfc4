"""An assignment's known mistakes: small wrong functions, each with its explanation."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from grader.errors import UserError
from grader.grading.course_code import import_optional
from grader.model.course import Assignment
from grader.protocol import calling
from grader.protocol.messages import Call, Reply

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mistake:
    exercise: str
    id: str
    message: str
    function: Callable[..., Any]

    def reply(self, call: Call) -> Reply:
        return calling.answer(self.function, call)


def mistake(exercise: str, name: str = "") -> Callable[[F], F]:
    """Catalogue a wrong version of `exercise`. Its docstring is what the student is told.

    It is a function, a method or a class, like the exercise. For a variable, it is a function that
    returns the value; for a script, a function that does what the script would.
    """

    def catalogue(function: F) -> F:
        message = " ".join((function.__doc__ or "").split())
        id = name or function.__name__.strip("_").replace("_", "-")
        entry = Mistake(exercise, id, message, function)
        vars(sys.modules[function.__module__]).setdefault("__mistakes__", []).append(entry)
        return function

    return catalogue


def read_catalogue(file: Path, assignment: Assignment) -> list[Mistake]:
    mistakes: list[Mistake] = getattr(import_optional(file), "__mistakes__", [])
    problems = [
        f"{each.id}: `{each.exercise}` is no exercise"
        if each.message
        else f"{each.id} has no explanation"
        for each in mistakes
        if not (each.message and each.exercise in assignment.exercises)
    ]
    if problems:
        raise UserError(
            "; ".join(problems), "Give each its exercise's name, and a docstring.", file
        )
    return mistakes
