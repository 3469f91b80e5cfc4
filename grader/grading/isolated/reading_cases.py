"""Read a pytest item's exercise, title and marks."""

import inspect
from pathlib import Path
from typing import TypeVar

import pytest

from grader.errors import UserError
from grader.grading.cases import Case
from grader.model.course import Assignment
from grader.protocol.case_ids import function_of, title_of
from grader.protocol.decorators import decorators_of
from grader.protocol.messages import Decorators

T = TypeVar("T", str, float)


def read_case(assignment: Assignment, file: Path, id: str, item: pytest.Function) -> Case | None:
    """Describe a pytest item as a case. Return None for one that the isolated run leaves out."""
    test = function_of(id)
    # An imported suite's marks are other people's, and may mean anything.
    if assignment.rules.has_plain_run:
        for exercise in assignment.config.exercises:
            if exercise.test == test and exercise.proved is not False:
                decorators = decorators_of(item.function) or Decorators()
                return Case(id, exercise.name, title_of(item), decorators=decorators)
        return None
    weight = _mark(file, item, "weight", 1.0)
    if not 0 < weight < 1e6:
        raise _misuse(file, item, f"its weight is {weight!r}", "Give a positive number.")
    hint, feature = _mark(file, item, "hint", ""), _mark(file, item, "feature", "")
    exercise_name = _mark(file, item, "exercise", _exercise_named_by(assignment, test))
    if exercise_name not in assignment.exercises:
        remedy = (
            'Name it test_<exercise>_..., mark it @pytest.mark.exercise("<exercise>"),'
            " or delete it."
        )
        raise _misuse(file, item, "it belongs to no exercise of assignment.yaml", remedy)
    return Case(id, exercise_name, title_of(item), hint, weight, feature)


def _exercise_named_by(assignment: Assignment, test: str) -> str:
    """Return the exercise that a test's name refers to.

    `Stack.push` is checked by `test_stack_push...`, or by `TestStack.test_push...`.
    """
    owner, _, function = test.rpartition("::")
    owner = owner.removeprefix("Test").removesuffix("Test")
    own = function.removeprefix("test_")

    def closeness(name: str) -> tuple[int, bool]:
        return len(name), own.startswith(_flat(name))

    named = [
        name
        for spelling in (own, f"{owner}_{own}", own.lower(), f"{owner}_{own}".lower())
        for name in sorted(assignment.exercises, key=len, reverse=True)
        if f"{spelling}_".startswith((f"{_flat(name)}_", f"{_flat(name).lower()}_"))
    ]
    return max(named, key=closeness, default="")


def _flat(name: str) -> str:
    """Spell an exercise as a check's name does: `Stack.__len__` is `Stack_len`."""
    owner, _, method = name.partition(".")
    return f"{owner}_{method.strip('_')}" if method else name


def _mark(file: Path, item: pytest.Function, name: str, default: T) -> T:
    mark = item.get_closest_marker(name)
    kinds, example = ((str,), '"text"') if isinstance(default, str) else ((int, float), "2")
    if mark and (mark.kwargs or len(mark.args) != 1 or not isinstance(mark.args[0], kinds)):
        raise _misuse(file, item, f"its `{name}` mark is malformed", f"Write {name}({example}).")
    value: T = mark.args[0] if mark else default
    return value


def _misuse(file: Path, item: pytest.Function, problem: str, remedy: str) -> UserError:
    line = inspect.unwrap(item.function).__code__.co_firstlineno
    return UserError(f"{item.originalname}: {problem}", remedy, file, f"line {line}")
