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

from grader.protocol import messages
from grader.protocol.optional_numpy import np
from grader.repair.student_side.formula.expressions import Variables, expression_in
from grader.repair.student_side.formula.right_values import RightValues
from grader.repair.student_side.noting import numbers_in
from grader.repair.student_side.rows import Namespace, Row, Rows, block_end, source
from grader.repair.student_side.trials import Ask, CallTrials, TooSlow

# The most that an example scores with no answer at all, and with one of the wrong form.
CRASH, WRONG_FORM = 0.05, 0.25
# The student's module may have its own `eval`, `globals` and `locals`, or be forbidden them.
_EVALUATE, _VARIABLES, _ARGUMENTS = "__evaluate__", "__variables__", "__arguments__"
_CALL = "__watched__"
# The turns of a loop whose values are kept, besides the last.
_TURNS_KEPT = (1, 3)
_WORD = re.compile(r"\b[^\W\d]\w*")


class Run(NamedTuple):
    """One call of a version, on one example."""

    score: float
    # The numbers of each computed part of each row, the whole first.
    values: dict[Row, list[bytes]]
    # The variables as each row found them, if they were asked for.
    snapshots: dict[Row, list[Variables]]
    last_row: Row | None


@dataclass(frozen=True)
class Progress:
    """How far a version's intermediate values are right, on some examples."""

    runs: dict[int, Run]
    # From 0 to 1, how far the value of each row is right.
    whole: dict[Row, float]
    # For each row, the sum of that over all its parts. A value counts only where it first arises.
    parts: dict[Row, float]

    @classmethod
    def of(cls, runs: dict[int, Run], right: RightValues) -> "Progress":
        """Rate the values of these runs against those of the right solutions."""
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
        """One rating for the version, in which a row's whole value counts twice."""
        return sum(self.parts.values()) + sum(self.whole.values())


class _WatchedRow(NamedTuple):
    """A row whose expression is compiled apart, and replaced in its text by a call."""

    text: str
    code: CodeType
    # The variables that it leaves its values in: one for each computed part, and for a running
    # total one more, since it is the sum that a formula would give.
    parts: list[str]
    total: str


class Watcher(CallTrials):
    """Runs versions on the examples, and records the value of each expression in them.

    A repair must be right on the `required` examples.
    """

    def __init__(self, ask: Ask, request: messages.FindRepair, namespace: Namespace) -> None:
        super().__init__(ask, request, namespace)
        given = [b"".join(map(numbers_in, call.values())) for call in request.calls]
        self.right = RightValues(request.right_values, given)
        self.examples = range(len(request.calls))
        self.special, self.guides = request.special, request.guides
        self.required = [at for at in self.examples if at not in self.guides]
        self._code = cache(self._compiled)

    def runs(
        self, rows: Rows, examples: Sequence[int], *, with_snapshots: bool = False
    ) -> dict[int, Run]:
        """Run a version on these examples. There are no runs if it is not valid, or too slow."""
        try:
            watched = dict(_watched_rows(rows))
            body = self._body(rows, watched)
            runs = {at: self._run(rows, body, watched, at, with_snapshots) for at in examples}
        except (Exception, TooSlow):
            return {}
        self._settle_steps()
        return runs

    def _body(self, rows: Rows, watched: dict[int, _WatchedRow]) -> CodeType:
        """Compile the function's body, with all its variables global and its rows watched."""
        texts = (watched[at].text if at in watched else row.text for at, row in enumerate(rows))
        text = _with_global_variables(tuple(zip((row.depth for row in rows), texts, strict=True)))
        self._length = text.count("\n") + 1
        [body] = (
            constant
            for constant in self._code(text, len(rows)).co_consts
            if isinstance(constant, CodeType)
        )
        return body

    def _run(
        self,
        rows: Rows,
        body: CodeType,
        watched: dict[int, _WatchedRow],
        at: int,
        with_snapshots: bool,
    ) -> Run:
        turns = {position: _Turns(row, with_snapshots) for position, row in watched.items()}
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
        values_noted = (len(watched[key].parts) * (len(turns[key].noted) + 1) for key in turns)
        self.work += sum(values_noted) // 6
        return Run(
            score,
            {rows[position]: seen.numbers() for position, seen in turns.items()},
            {rows[position]: seen.snapshots for position, seen in turns.items() if seen.snapshots},
            rows[latest] if latest else None,
        )


class _Turns:
    """Records one row's snapshots and values, on a few turns of its loop and on the last."""

    def __init__(self, row: _WatchedRow, with_snapshots: bool) -> None:
        _, self._code, self._parts, self._total = row
        self.noted: list[list[Any]] = []
        self.snapshots: list[Variables] = []
        self._with_snapshots = with_snapshots
        self._count = 0
        self._variables: Variables = {}

    def evaluate(self, variables: Variables) -> Any:
        """Evaluate the row's expression for one more turn."""
        if self._count in _TURNS_KEPT:
            self.noted.append(list(map(self._variables.get, self._parts)))
        self._count += 1
        self._variables = variables
        if self._with_snapshots:
            self.snapshots[len(self.noted) :] = [dict(variables)]
            if self._count in _TURNS_KEPT:
                self.snapshots[-1] = _copied(variables)
        return eval(self._code, variables)

    def numbers(self) -> list[bytes]:
        """Return the numbers of each part over the turns kept, after those of any running total."""
        turns = *self.noted, map(self._variables.get, self._parts)
        parts = [b"".join(map(numbers_in, values)) for values in zip(*turns, strict=True)]
        return [numbers_in(self._variables.get(self._total)), *parts] if self._total else parts


def _copied(variables: Variables) -> Variables:
    """Copy the variables and their containers, which later rows may fill."""
    return {
        name: value.copy() if type(value) in (list, dict, np.ndarray) and name[0] != "_" else value
        for name, value in variables.items()
    }


def _watched_rows(rows: Rows) -> Iterator[tuple[int, _WatchedRow]]:
    """Yield the rows to watch, by position. A nested function or class has its own variables."""
    end = 1
    for at, row in enumerate(rows):
        if at >= end and row.text.startswith(("def ", "class ")):
            end = block_end(rows, at)
        elif at >= end and (watched := _watched_row(row.text, at)):
            yield at, watched


@cache
def _watched_row(text: str, at: int) -> _WatchedRow | None:
    if not (expression := expression_in(text)):
        return None
    watched = expression.replaced(expression.whole, f"{_EVALUATE}({at}, {_VARIABLES}())")
    total = ""
    if isinstance(expression.statement, ast.AugAssign):
        total = f"__total{at}__"
        watched += f"; {total} = {_WORD.findall(text)[0]}"
    return _WatchedRow(watched, expression.code, [part.name for part in expression.computed], total)


@cache
def _with_global_variables(rows: tuple[tuple[int, str], ...]) -> str:
    """Return the source of `body()`, which runs these (depth, text) rows with no locals."""
    body = [(depth, re.sub("^nonlocal ", "global ", text)) for depth, text in rows[1:]]
    words = dict.fromkeys(_WORD.findall(" ".join(text for _, text in body)))
    names = ", ".join(word for word in (_CALL, *words) if not iskeyword(word))
    lines = (0, "def body():"), (1, f"global {names}"), *body
    return source([Row(depth, text, 0) for depth, text in lines], bounded=True)
