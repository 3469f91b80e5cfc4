"""The statements of one question, in a student's module or in the solution's."""

import ast
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from grader.model.config import AssignmentConfig
from grader.model.work import Span
from grader.protocol.watched import Watch
from grader.source.dependencies import changed_by, needed_for
from grader.source.notebook_text import lines_of_question, parts_of
from grader.source.statements import bound_by, split


class Module:
    """The valid top-level statements of a notebook or a script, but for `ignored_lines`."""

    def __init__(
        self, source: str, file: str, config: AssignmentConfig, ignored_lines: Collection[int] = ()
    ) -> None:
        self.source, self.file = source, file
        self.ignored_lines = set(ignored_lines)
        self._exercises = {exercise.name: exercise for exercise in config.exercises}
        with warnings.catch_warnings(action="ignore"):  # those are for the code's author
            statements = split(source, file)
        # Each has the number by which the process that runs it knows it.
        self.numbers = {
            statement.node: number
            for number, statement in enumerate(statements)
            if statement.node and statement.code and statement.line not in self.ignored_lines
        }

    @cached_property
    def texts(self) -> set[str]:
        """The statements, each written in one standard way."""
        return set(map(ast.unparse, self.numbers))

    @cached_property
    def _parents(self) -> dict[ast.AST, ast.AST]:
        nodes = (node for statement in self.numbers for node in ast.walk(statement))
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that hold one of its nodes, the nearest first."""
        while node in self._parents:
            yield (node := self._parents[node])

    def span(self, node: ast.expr | ast.stmt) -> Span:
        """Return where one of its nodes is."""
        return Span.of_node(node, self.source)

    def start_of_cell(self, statement: ast.stmt) -> int:
        """Return the first line of the cell that has a statement. A script is one cell."""
        return max(part.line for part in parts_of(self.source) if part.line <= statement.lineno)

    def statements_of(self, question: str) -> list[ast.stmt]:
        """Return the statements of a question.

        Where no marks enclose any, they run from the answer before to the last that sets its own.
        """
        lines = lines_of_question(self.source, question)
        if marked := [node for node in self.numbers if node.lineno in (lines or ())]:
            return marked
        above = [node for node in self.numbers if lines is None or node.lineno < lines.stop]
        own = set(self._exercises[question].definitions)
        others = {name for other in self._exercises.values() for name in other.definitions} - own
        while above and own.isdisjoint(changed_by(above[-1])):
            above.pop()
        setting = (at for at, node in enumerate(above) if own.intersection(bound_by(node)))
        earlier = enumerate(above[: next(setting, len(above))])
        ends = [at for at, node in earlier if others.intersection(bound_by(node))]
        return above[max(ends, default=-1) + 1 :]


@dataclass(frozen=True)
class Question:
    """One question's statements in one module, and those of them that make some of its answers."""

    name: str
    module: Module
    answers: list[str]
    statements: list[ast.stmt]
    needed: list[ast.stmt]
    # The names that those take from further up.
    inputs: set[str]
    is_whole: bool

    @classmethod
    def find(
        cls, name: str, module: Module, answers: Collection[str], *, is_whole: bool = False
    ) -> "Question":
        """Find a question in a module. With `is_whole`, all that its statements do is needed."""
        statements = module.statements_of(name)
        wanted = set(answers).union(*map(changed_by, statements if is_whole else ()))
        needed, inputs = needed_for(wanted, statements)
        return cls(name, module, list(answers), statements, needed, inputs, is_whole)

    @property
    def above(self) -> list[ast.stmt]:
        """The statements of the module that come before the question."""
        first = self.module.numbers[self.statements[0]]
        return [node for node, number in self.module.numbers.items() if number < first]

    def last_to_change(self, answer: str) -> ast.stmt | None:
        """Return the last of its statements that assigns to an answer, or else may change it."""
        latest = self.needed[::-1]
        found = (node for of in (bound_by, changed_by) for node in latest if answer in of(node))
        return next(found, None)

    def watch(self, resume: ast.stmt | None = None) -> Watch:
        """Return the request to watch it, and to be ready to run it again from a statement."""
        numbers = self.module.numbers
        return Watch(
            self.name,
            numbers[self.statements[0]],
            numbers[self.statements[-1]],
            {numbers[node]: sorted(changed_by(node)) for node in self.needed},
            numbers[resume] if resume else None,
            sorted(self.inputs),
            self.answers,
        )
