"""Object to a live answer for the way in which the kernel made it.

A live check sees only values. The grader runs the cells, and so also meets their forbidden imports,
forbidden names, errors and time limits.
"""

import ast
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from grader.grading.answer_key import AnswerKey
from grader.model.course import Assignment
from grader.model.result import Diagnosis
from grader.practice.notebook.live_work import CellRun, History, names_read, statements_of
from grader.protocol.messages import NOT_ALLOWED
from grader.source.forbidden_names import ForbiddenNames
from grader.source.notebook_text import without_blank_lines
from grader.source.statements import Statement, bound_by

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class _Ran:
    """A statement that the kernel has run, and the number of its cell."""

    cell: int
    node: ast.stmt


class Origins:
    """All the statements that a kernel has run, from which to find those that made an answer.

    `own_modules` are the names of the Python files and folders beside the notebook.
    """

    def __init__(
        self,
        assignment: Assignment,
        key: AnswerKey,
        history: History,
        runs: dict[int, CellRun],
        own_modules: Collection[str],
    ) -> None:
        self._assignment, self._key, self._history = assignment, key, history
        self._runs, self._own_modules = runs, own_modules
        self._ran = [
            _Ran(number, node)
            for number, cell in enumerate(history)
            for _, _, node in statements_of(cell)
        ]
        # By name: the positions in `_ran` of the statements that set it.
        self._setters: dict[str, list[int]] = {}
        for position, statement in enumerate(self._ran):
            for name in bound_by(statement.node):
                self._setters.setdefault(name, []).append(position)

    def objection(self, exercise: str) -> Diagnosis | None:
        """Return the first reason why the grader may fail an answer that passes in the kernel."""
        return next(self._objections(exercise), None)

    def _objections(self, exercise: str) -> Iterator[Diagnosis]:
        answers = {
            name.partition(".")[0] for name in self._assignment.exercises[exercise].definitions
        }
        starts = sorted(self._setters[name][-1] for name in answers & self._setters.keys())
        cells = sorted({self._ran[position].cell for position in starts})
        if cells and all(self._is_as_handed_out(exercise, cell) for cell in cells):
            yield Diagnosis("error", "unanswered", f"`{exercise}` is not written yet.")
        if exercise in self._key.form_only:
            # Any statement of such a cell may add what only the hidden checks look at.
            starts = [position for position, ran in enumerate(self._ran) if ran.cell in cells]
            for cell in cells:
                yield from self._unfinished(cell)
        statements = self._with_all_they_use(starts, answers)
        yield from self._broken_rules(exercise, statements)
        computing = (ran.cell for ran in statements if not isinstance(ran.node, _DEFINITIONS))
        for cell in dict.fromkeys(computing):
            yield from self._too_slow(cell)

    def _with_all_they_use(self, starts: list[int], answers: set[str]) -> list[_Ran]:
        """Return these statements, and those that set what they read, but for other answers."""
        exercises = self._assignment.config.exercises
        left_out = {name for other in exercises for name in other.definitions} - answers
        left_out |= set(self._assignment.config.given)
        positions = list(starts)
        for position in positions:  # it grows as further statements turn up
            node = self._ran[position].node
            # A function looks its names up when it is called.
            before = len(self._ran) if isinstance(node, _DEFINITIONS) else position
            for name in sorted(names_read(node) - left_out):
                earlier = [setter for setter in self._setters.get(name, ()) if setter < before]
                if earlier and earlier[-1] not in positions:
                    positions.append(earlier[-1])
        return [self._ran[position] for position in positions]

    def _is_as_handed_out(self, exercise: str, cell: int) -> bool:
        """Tell whether a cell is unchanged, and no later one has gone on with what it set."""
        text = without_blank_lines(self._history[cell])
        if "..." not in text or f"\n{text}\n" not in f"\n{self._key.handed_out.get(exercise)}\n":
            return False
        names = {name for ran in self._ran if ran.cell == cell for name in bound_by(ran.node)}
        for node in (ran.node for ran in self._ran if ran.cell > cell):
            if names & names_read(node):
                return False
            names -= set(bound_by(node))
        return True

    def _unfinished(self, cell: int) -> Iterator[Diagnosis]:
        """Object if an answer's cell did not run to its end."""
        if cell in self._runs and not self._runs[cell].has_finished:
            message = (
                f"The cell that you ran as [{cell}] failed or was interrupted, so this answer is"
                " incomplete. Mend that cell, and run it again."
            )
            yield Diagnosis("error", "unfinished-cell", message)

    def _broken_rules(self, exercise: str, statements: list[_Ran]) -> Iterator[Diagnosis]:
        rules = frozenset(self._assignment.forbidden_names(exercise))
        forbidden = ForbiddenNames(rules, [Statement(0, 0, (), ran.node) for ran in self._ran])
        for ran in statements:
            start = f"It relies on the cell that you ran as [{ran.cell}]. That"
            for package in filter(self._is_refused, _packages_needed_by(ran.node)):
                message = f"{start} imports `{package}`, which {NOT_ALLOWED}."
                yield Diagnosis("error", "forbidden-import", message)
            for name, _ in forbidden.uses(ran.node):
                message = f"{start} uses `{name}`, which {NOT_ALLOWED}."
                yield Diagnosis("error", "forbidden-name", message)

    def _is_refused(self, package: str) -> bool:
        imports = self._assignment.config.imports
        if package in imports.forbid:
            return True
        always = {"numpy", *sys.stdlib_module_names, *self._own_modules}
        return imports.allow is not None and package not in {*always, *imports.allow}

    def _too_slow(self, cell: int) -> Iterator[Diagnosis]:
        limit = self._assignment.config.limits.seconds
        nodes = (ran.node for ran in self._ran if ran.cell == cell)
        # The grader does not count the time that a library takes to load.
        has_imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in nodes)
        if cell in self._runs and self._runs[cell].seconds > limit and not has_imports:
            message = (
                f"The cell that you ran as [{cell}] took {self._runs[cell].seconds:.1f} s, and the"
                f" grader stops a statement after {limit:g} s. Make it faster, or see whether"
                " `check_saved()` accepts it."
            )
            yield Diagnosis("error", "slow-cell", message)


def _packages_needed_by(node: ast.AST) -> Iterator[str]:
    """Yield the packages that a statement imports, unless it is ready for the import to fail."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0]
    elif not isinstance(node, ast.Try):
        for child in ast.iter_child_nodes(node):
            yield from _packages_needed_by(child)
