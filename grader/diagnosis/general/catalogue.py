"""An assignment's known mistakes: small wrong functions, each with its explanation."""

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
        return calling.answer_quietly(self.function, call)


def mistake(exercise: str, name: str = "") -> Callable[[F], F]:
    """Catalogue a wrong version of `exercise`. Its docstring is what the student is told."""

    def catalogue(function: F) -> F:
        message = " ".join((function.__doc__ or "").split())
        id = name or function.__name__.strip("_").replace("_", "-")
        entry = Mistake(exercise, id, message, function)
        function.__globals__.setdefault("__mistakes__", []).append(entry)
        return function

    return catalogue


def read_catalogue(file: Path, assignment: Assignment) -> list[Mistake]:
    mistakes: list[Mistake] = getattr(import_optional(file), "__mistakes__", [])
    for each in mistakes:
        line = f"line {each.function.__code__.co_firstlineno}"
        if each.exercise not in assignment.exercises:
            raise UserError(f"`{each.exercise}` is no exercise", "Correct the name.", file, line)
        if not each.message:
            raise UserError(f"{each.id} has no explanation", "Give it a docstring.", file, line)
    return mistakes
