"""Run versions of a numeric function, and see how far the value of each expression is right.

A watched function keeps its variables in a dict, and evaluates each row's expression from code of
its own. So a new version costs the compiling of one expression, and an edit can be tried on the
variables as they stood, without running the function again.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from keyword import iskeyword
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from grader.protocol import messages
from grader.runner.noting import numbers_in
from grader.runner.program import Namespace
from grader.runner.repair.formula.expressions import Variables, expression_in
from grader.runner.repair.formula.right_values import RightValues
from grader.runner.repair.rows import Row, Rows, source
from grader.runner.repair.trials import Ask, CallTrials, TooSlow, time_limit

# What is no answer at all scores at most this.
CRASH = 0.05
# The student's module may have its own `eval`, `globals` and `locals`, or be forbidden them.
_EVALUATE, _VARIABLES, _ARGUMENTS = "__evaluate__", "__variables__", "__arguments__"
_CALL = "__watched__"
_SECONDS_FOR_ALL_EXAMPLES = 1
_TURNS_KEPT = (1, 3)


class Run(NamedTuple):
    score: float
    # The numbers of each computed part of each row, the whole first.
    values: dict[Row, list[bytes]]
    # The variables as each row found them, if they were asked for.
    moments: dict[Row, list[Variables]]
    last_row: Row | None


@dataclass(frozen=True)
class Progress:
    """How a version does on some examples."""

    runs: dict[int, Run]
    # From 0 to 1, how far the value of each row is right.
    whole: dict[Row, float]
    # The sum of the same for all its parts. A value counts only where it first arises.
    parts: dict[Row, float]

    @classmethod
    def of(cls, runs: dict[int, Run], right: RightValues) -> "Progress":
        examples, whole, parts, counted = tuple(runs), {}, {}, set()
        for row in next(iter(runs.values())).values:
            total = 0.0
            for values in zip(*(run.values[row] for run in runs.values()), strict=True):
                rightness = 0 if values in counted else right.rightness(examples, values)
                counted.add(values)
                whole.setdefault(row, rightness)
                total += rightness
            parts[row] = total
        return cls(runs, whole, parts)

    @property
    def total(self) -> float:
        return sum(self.parts.values()) + sum(self.whole.values())


class _Watched(NamedTuple):
    body: CodeType
    rows: dict[int, tuple[Row, CodeType, tuple[str, list[str]]]]


class Watcher(CallTrials):
    def __init__(self, ask: Ask, request: messages.FindRepair, namespace: Namespace) -> None:
        super().__init__(ask, request, namespace)
        given = [b"".join(map(numbers_in, call.values())) for call in request.calls]
        self.right = RightValues(request.right_values, given)
        self.examples = range(len(request.calls))
        self.special, self.guides = request.special, request.guides
        self.required = [at for at in self.examples if at not in self.guides]
        self._outline = cache(self._compiled)

    def runs(
        self, rows: Rows, examples: Sequence[int], *, with_moments: bool = False
    ) -> dict[int, Run]:
        """None at all for a version that is not valid Python, or that takes too long to be right."""
        try:
            with time_limit(_SECONDS_FOR_ALL_EXAMPLES) if with_moments else time_limit():
                watched = self._watched(rows)
                runs = {at: self._run(rows[0], watched, at, with_moments) for at in examples}
        except (Exception, TooSlow):
            return {}
        self._settle_steps()
        return runs

    def _watched(self, rows: Rows) -> _Watched:
        outline, by_position = [], {}
        inner = 0  # the depth below which rows belong to a function or class within this one
        for at, row in enumerate(rows[1:], 1):
            inner *= row.depth > inner
            if not inner and (expression := expression_in(row.text)):
                text, names = _outlined(row.text, at)
                by_position[at] = row, expression.code, names
                outline.append(Row(row.depth, text, row.line))
            else:
                outline.append(row._replace(text=re.sub("^nonlocal ", "global ", row.text)))
            inner = inner or row.depth * row.text.startswith(("def ", "class "))
        text = _with_global_variables(tuple(row[:2] for row in outline))
        self._length = text.count("\n") + 1
        if not (module := self._outline(text, len(rows))):
            raise SyntaxError
        body = next(each for each in module.co_consts if isinstance(each, CodeType))
        return _Watched(body, by_position)

    def _run(self, header: Row, watched: _Watched, at: int, with_moments: bool) -> Run:
        turns = {at: _Turns(*each[1:], with_moments) for at, each in watched.rows.items()}
        latest = None

        def evaluate(position: int, variables: Variables) -> Any:
            nonlocal latest
            latest = position
            return turns[position].evaluate(variables)

        def call(arguments: Variables) -> Any:
            own = {_EVALUATE: evaluate, _VARIABLES: globals}
            return FunctionType(watched.body, self._namespace | arguments | own)()

        self._namespace |= {_CALL: call, _ARGUMENTS: locals}
        exec(self._outline(f"{header.text} return {_CALL}({_ARGUMENTS}())", 1), self._namespace)
        score = self._score(at)
        by_row = {watched.rows[position][0]: each for position, each in turns.items()}
        self.work += sum(len(it.names) * (len(it.noted) + 1) for it in turns.values()) // 6
        return Run(
            score,
            {row: each.numbers() for row, each in by_row.items()},
            {row: each.moments for row, each in by_row.items() if each.moments},
            latest and watched.rows[latest][0],
        )


class _Turns:
    """What one row's expression met and gave, on a few turns of its loop and on the last."""

    def __init__(self, code: CodeType, names: tuple[str, list[str]], with_moments: bool) -> None:
        self._code = code
        self._total, self.names = names
        self.noted: list[list[Any]] = []
        self.moments: list[Variables] = []
        self._with_moments = with_moments
        self._count = 0
        self._variables: Variables = {}

    def evaluate(self, variables: Variables) -> Any:
        if self._count in _TURNS_KEPT:
            self.noted.append(list(map(self._variables.get, self.names)))
        self._count += 1
        self._variables = variables
        if self._with_moments:
            self.moments[len(self.noted) :] = [dict(variables)]
            if self._count in _TURNS_KEPT:
                self.moments[-1] = _copied(variables)
        return eval(self._code, variables)

    def numbers(self) -> list[bytes]:
        turns = *self.noted, map(self._variables.get, self.names)
        parts = [b"".join(map(numbers_in, values)) for values in zip(*turns, strict=True)]
        return [numbers_in(self._variables.get(self._total)), *parts] if self._total else parts


def _copied(variables: Variables) -> Variables:
    """Later rows may fill these containers."""
    return {
        name: value.copy() if type(value) in (list, dict, np.ndarray) and name[0] != "_" else value
        for name, value in variables.items()
    }


@cache
def _outlined(text: str, at: int) -> tuple[str, tuple[str, list[str]]]:
    """A row's text with its expression taken out, and the names of the values that it leaves."""
    expression = expression_in(text)
    assert expression
    outlined = expression.replaced(expression.whole, f"{_EVALUATE}({at}, {_VARIABLES}())")
    names = [part.name for part in expression.computed]
    # Of a running total, it is the sum that a formula would give.
    if isinstance(expression.statement, ast.AugAssign) and (total := re.match(r"\w+", text)):
        return f"{outlined}; __total{at}__ = {total[0]}", (f"__total{at}__", names)
    return outlined, ("", names)


@cache
def _with_global_variables(outline: tuple[tuple[int, str], ...]) -> str:
    words = dict.fromkeys(re.findall(r"\b[^\W\d]\w*", " ".join(text for _, text in outline)))
    names = ", ".join(word for word in (_CALL, *words) if not iskeyword(word))
    lines = (0, "def body():"), (1, f"global {names}"), *outline
    return source([Row(depth, text, 0) for depth, text in lines], bounded=True)
