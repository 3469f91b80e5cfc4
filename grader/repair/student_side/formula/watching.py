"""Run versions of a numeric function, and see how far the value of each expression is right.

A watched function keeps its variables in a dict, and evaluates each row's expression from code of
its own. So a new version costs the compiling of one expression, and an edit can be tried on the
variables as they stood, without running the function again.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from keyword import iskeyword
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from grader.protocol import messages
from grader.repair.student_side.formula.expressions import Variables, expression_in
from grader.repair.student_side.formula.right_values import RightValues
from grader.repair.student_side.noting import numbers_in
from grader.repair.student_side.rows import Namespace, Row, Rows, block_end, source
from grader.repair.student_side.trials import Ask, CallTrials, TooSlow, time_limit

# The most that an example scores with no answer at all, and with one of the wrong form.
CRASH, WRONG_FORM = 0.05, 0.25
# The student's module may have its own `eval`, `globals` and `locals`, or be forbidden them.
_EVALUATE, _VARIABLES, _ARGUMENTS = "__evaluate__", "__variables__", "__arguments__"
_CALL = "__watched__"
_SECONDS_FOR_ALL_EXAMPLES = 1
_TURNS_KEPT = (1, 3)
_WORD = re.compile(r"\b[^\W\d]\w*")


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
        examples, counted = tuple(runs), set()
        whole: dict[Row, float] = {}
        parts: dict[Row, float] = {}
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


class _Outlined(NamedTuple):
    """A row with its expression taken out."""

    text: str
    code: CodeType
    # The variables that it leaves its values in: one for each computed part, and for a running
    # total one more, since it is the sum that a formula would give.
    parts: list[str]
    total: str


class Watcher(CallTrials):
    """A repair must be right on the `required` examples."""

    def __init__(self, ask: Ask, request: messages.FindRepair, namespace: Namespace) -> None:
        super().__init__(ask, request, namespace)
        given = [b"".join(map(numbers_in, call.values())) for call in request.calls]
        self.right = RightValues(request.right_values, given)
        self.examples = range(len(request.calls))
        self.special, self.guides = request.special, request.guides
        self.required = [at for at in self.examples if at not in self.guides]
        self._code = cache(self._compiled)

    def runs(
        self, rows: Rows, examples: Sequence[int], *, with_moments: bool = False
    ) -> dict[int, Run]:
        """None at all for a version that is not valid Python, or is too slow to be right."""
        try:
            with time_limit(_SECONDS_FOR_ALL_EXAMPLES) if with_moments else time_limit():
                outlined = dict(_outlined_rows(rows))
                body = self._body(rows, outlined)
                runs = {at: self._run(rows, body, outlined, at, with_moments) for at in examples}
        except (Exception, TooSlow):
            return {}
        self._settle_steps()
        return runs

    def _body(self, rows: Rows, outlined: dict[int, _Outlined]) -> CodeType:
        texts = (outlined[at].text if at in outlined else it.text for at, it in enumerate(rows))
        text = _with_global_variables(tuple(zip((it.depth for it in rows), texts, strict=True)))
        self._length = text.count("\n") + 1
        [body] = (it for it in self._code(text, len(rows)).co_consts if isinstance(it, CodeType))
        return body

    def _run(
        self,
        rows: Rows,
        body: CodeType,
        outlined: dict[int, _Outlined],
        at: int,
        with_moments: bool,
    ) -> Run:
        turns = {position: _Turns(each, with_moments) for position, each in outlined.items()}
        latest = 0

        def evaluate(position: int, variables: Variables) -> Any:
            nonlocal latest
            latest = position
            return turns[position].evaluate(variables)

        def call(arguments: Variables) -> Any:
            own = {_EVALUATE: evaluate, _VARIABLES: globals}
            return FunctionType(body, self._namespace | arguments | own)()

        self._namespace |= {_CALL: call, _ARGUMENTS: locals}
        exec(self._code(f"{rows[0].text} return {_CALL}({_ARGUMENTS}())", 1), self._namespace)
        score = self._score(at)
        self.work += sum(len(outlined[it].parts) * (len(turns[it].noted) + 1) for it in turns) // 6
        return Run(
            score,
            {rows[position]: each.numbers() for position, each in turns.items()},
            {rows[position]: each.moments for position, each in turns.items() if each.moments},
            rows[latest] if latest else None,
        )


class _Turns:
    """What one row's expression met and gave, on a few turns of its loop and on the last."""

    def __init__(self, row: _Outlined, with_moments: bool) -> None:
        _, self._code, self._parts, self._total = row
        self.noted: list[list[Any]] = []
        self.moments: list[Variables] = []
        self._with_moments = with_moments
        self._count = 0
        self._variables: Variables = {}

    def evaluate(self, variables: Variables) -> Any:
        if self._count in _TURNS_KEPT:
            self.noted.append(list(map(self._variables.get, self._parts)))
        self._count += 1
        self._variables = variables
        if self._with_moments:
            self.moments[len(self.noted) :] = [dict(variables)]
            if self._count in _TURNS_KEPT:
                self.moments[-1] = _copied(variables)
        return eval(self._code, variables)

    def numbers(self) -> list[bytes]:
        turns = *self.noted, map(self._variables.get, self._parts)
        parts = [b"".join(map(numbers_in, values)) for values in zip(*turns, strict=True)]
        return [numbers_in(self._variables.get(self._total)), *parts] if self._total else parts


def _copied(variables: Variables) -> Variables:
    """Later rows may fill these containers."""
    return {
        name: value.copy() if type(value) in (list, dict, np.ndarray) and name[0] != "_" else value
        for name, value in variables.items()
    }


def _outlined_rows(rows: Rows) -> Iterator[tuple[int, _Outlined]]:
    """By position. Those of a function or class within this one have variables of their own."""
    end = 1
    for at, row in enumerate(rows):
        if at >= end and row.text.startswith(("def ", "class ")):
            end = block_end(rows, at)
        elif at >= end and (outlined := _outlined(row.text, at)):
            yield at, outlined


@cache
def _outlined(text: str, at: int) -> _Outlined | None:
    if not (expression := expression_in(text)):
        return None
    outlined = expression.replaced(expression.whole, f"{_EVALUATE}({at}, {_VARIABLES}())")
    total = f"__total{at}__" * isinstance(expression.statement, ast.AugAssign)
    outlined += f"; {total} = {_WORD.findall(text)[0]}" if total else ""
    return _Outlined(outlined, expression.code, [it.name for it in expression.computed], total)


@cache
def _with_global_variables(rows: tuple[tuple[int, str], ...]) -> str:
    body = [(depth, re.sub("^nonlocal ", "global ", text)) for depth, text in rows[1:]]
    words = dict.fromkeys(_WORD.findall(" ".join(text for _, text in body)))
    names = ", ".join(word for word in (_CALL, *words) if not iskeyword(word))
    lines = (0, "def body():"), (1, f"global {names}"), *body
    return source([Row(depth, text, 0) for depth, text in lines], bounded=True)
