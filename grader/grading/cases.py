"""The cases of a file of checks, and what the reference did in each."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pytest
from msgspec import Struct

from grader.errors import UserError
from grader.grading.comparison.steps import Step
from grader.grading.transcript import Line
from grader.model.course import Assignment
from grader.protocol.messages import Call

T = TypeVar("T", str, float)

# As an exercise's `test`: every test that no other exercise names.
ANY_TEST = "*"


class Case(Struct, eq=False):
    """One pytest item: a check, or one of its parametrised cases."""

    id: str
    exercise: str
    title: str
    hint: str
    weight: float
    feature: str
    # The rest is from the reference's run.
    steps: list[Step] = []
    lines: list[Line] = []
    uses: frozenset[str] = frozenset()
    operations: int = 0
    callbacks: int = 0
    # All its calls, if none depends on an answer, so that they can be made ahead of the check.
    plan: list[Call] = []
    # Its calls can be made again on their own, to the same effect.
    is_plain: bool = False
    # It makes its planned calls through `agrees`, and looks at nothing that comes of them.
    only_compares: bool = False

    @property
    def test(self) -> str:
        return self.id.rpartition("[")[0]


class ModuleNames(Struct, frozen=True):
    """What one of the reference's modules has at its top level."""

    defined: list[str]
    # The libraries that it imports, by the names that it gives them.
    libraries: dict[str, str]
    is_package: bool = False


class Interface(Struct, frozen=True):
    """What the checks may assume of any solution, read off the reference."""

    modules: dict[str, ModuleNames]
    # The modules to load at the start, as paths without `.py`.
    loaded: list[str]
    # The functions, methods and scripts that return nothing, so that their effects are the answer.
    procedures: frozenset[str]
    imports: frozenset[str]
    reads_clock: bool

    @property
    def draws(self) -> bool:
        return any(name.startswith(("matplotlib", "seaborn")) for name in self.imports)


class Rehearsal(Struct):
    """All that the reference's run through a file of checks has shown."""

    interface: Interface
    cases: list[Case] = []
    # What the file used while it was imported.
    uses: frozenset[str] = frozenset()
    # (function or method, position) of each argument that the reference changes.
    changes: frozenset[tuple[str, int]] = frozenset()
    plainly_ordered: frozenset[str] = frozenset()
    # A run may leave a trace in the file's own objects, so it is imported anew for each student.
    has_state: bool = False
    # The seconds that its longest operation took.
    slowest: float = 0


@dataclass(frozen=True)
class Check:
    title: str
    hint: str
    weight: float
    cases: list[Case]


def checks_of(cases: list[Case]) -> list[Check]:
    checks: dict[tuple[str, float], Check] = {}
    for case in cases:
        new = Check(case.title, case.hint, case.weight, [])
        checks.setdefault((case.test, case.weight), new).cases.append(case)
    return list(checks.values())


class CaseReader:
    """Reads an item's exercise, title and marks."""

    def __init__(self, assignment: Assignment, file: Path) -> None:
        self._assignment = assignment
        self._file = file
        self._by_test = {each.test: each.name for each in assignment.config.exercises}

    def read(self, id: str, item: pytest.Function) -> Case | None:
        """None for a test that is left out."""
        test, config = id.rpartition("[")[0], self._assignment.config
        docstring = inspect.cleandoc(item.function.__doc__ or "").partition("\n")[0]
        title = docstring or item.originalname.removeprefix("test").replace("_", " ").strip()
        if config.is_imported:  # its marks are other people's, and may mean anything
            name = self._by_test.get(test) or self._by_test.get(ANY_TEST)
            if not (name or test in config.left_out):
                remedy = "Add it to `exercises` in assignment.yaml, or to `left_out`."
                raise self.misuse(item, "no exercise has it as its `test`", remedy)
            return Case(id, name, title, "", 1, "") if name else None
        weight = self._mark(item, "weight", 1.0)
        if not 0 < weight < 1e6:
            raise self.misuse(item, f"its weight is {weight!r}", "Give a positive number.")
        hint, feature = (self._mark(item, name, "") for name in ("hint", "feature"))
        return Case(id, self._exercise_of(item, test), title, hint, weight, feature)

    def misuse(self, item: pytest.Function, problem: str, remedy: str) -> UserError:
        line = inspect.unwrap(item.function).__code__.co_firstlineno
        return UserError(f"{item.originalname}: {problem}", remedy, self._file, f"line {line}")

    def _exercise_of(self, item: pytest.Function, test: str) -> str:
        """`Stack.push` is checked by `test_stack_push...`, or by `TestStack.test_push...`."""
        owner = test.rpartition("::")[0].removeprefix("Test").removesuffix("Test")
        own = item.originalname.removeprefix("test_")

        def closeness(name: str) -> tuple[int, bool]:
            return len(name), own.startswith(_flat(name))

        named = [
            name
            for spelling in (own, f"{owner}_{own}", own.lower(), f"{owner}_{own}".lower())
            for name in sorted(self._assignment.exercises, key=len, reverse=True)
            if f"{spelling}_".startswith((f"{_flat(name)}_", f"{_flat(name).lower()}_"))
        ]
        exercise = self._mark(item, "exercise", max(named, key=closeness, default=""))
        if exercise not in self._assignment.exercises:
            remedy = 'Name it test_<exercise>_..., mark it @pytest.mark.exercise("<exercise>"),'
            remedy += " or delete it."
            raise self.misuse(item, "it belongs to no exercise of assignment.yaml", remedy)
        return exercise

    def _mark(self, item: pytest.Function, name: str, default: T) -> T:
        mark = item.get_closest_marker(name)
        kinds, example = ((str,), '"text"') if isinstance(default, str) else ((int, float), "2")
        if mark and (mark.kwargs or len(mark.args) != 1 or not isinstance(mark.args[0], kinds)):
            raise self.misuse(item, f"its `{name}` mark is malformed", f"Write {name}({example}).")
        value: T = mark.args[0] if mark else default
        return value


def _flat(name: str) -> str:
    """As a check's name spells it: `Stack.__len__` is `Stack_len`."""
    owner, _, method = name.partition(".")
    return f"{owner}_{method.strip('_')}" if method else name
