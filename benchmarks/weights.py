"""Fit the weights by which the search for a numeric repair ranks its edits, and write them.

Each function of the tuning set is taken with all its faults, and with some of them corrected. An
edit counts as true if it is on a faulty line, and mends the function once the other faults are
corrected. Four logistic regressions then weigh the signs of a row, a preview, a run and a repair.
The functions run in this process, unconfined. It needs the `lab` extra.
"""

import ast
import io
import random
import resource
import warnings
from collections.abc import Container, Iterable, Iterator
from contextlib import redirect_stdout
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import click
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.diagnosis import Bench, bench_for
from benchmarks.several_faults import Function, functions_in
from grader.protocol import messages
from grader.repair.closeness import ExpectedAnswers
from grader.repair.search import repair_request
from grader.repair.student_side import structure
from grader.repair.student_side.borrowing import Borrower
from grader.repair.student_side.formula import weights
from grader.repair.student_side.formula.effects import effect_of
from grader.repair.student_side.formula.expressions import Expression, expression_in
from grader.repair.student_side.formula.odds import Signs, odds
from grader.repair.student_side.formula.previews import ALL_TIERS, Previews
from grader.repair.student_side.formula.survey import Survey
from grader.repair.student_side.formula.tools import Tools
from grader.repair.student_side.formula.watching import Watcher
from grader.repair.student_side.rewrites import Scope, rewrites, statement_in
from grader.repair.student_side.rows import Row, Rows, rows_of

# False edits are so many that only a share is kept: (odds by the present weights, share above).
_SHARES = ((-4, 1), (-5.5, 0.4), (-7, 0.12))
_LEAST_SHARE = 0.025
_SMALLEST_WEIGHT = 0.15
_MAX_BYTES = 4 << 30
# These tell how far an edit gets, and so are no help in choosing among those that get all the way.
_ANSWER_SIGNS = ("all right", "closer", "closer on each", "right in focus", "mends a crash")


class Sample(NamedTuple):
    """One row or edit to fit to: its signs, and whether it truly holds or mends a fault."""

    signs: Signs
    is_true: bool
    # How many samples it stands for.
    times: float = 1
    # The signs that a run adds. None if the search drops the edit there.
    effect: Signs | None = None


class FaultyFunction:
    """A function whose faults and corrections are known, from which samples are drawn."""

    def __init__(self, function: Function, bench: Bench, rng: random.Random) -> None:
        entry = function.holding(*function.faults)
        self._rows = rows_of(ast.parse(entry.code).body[0])  # type: ignore[arg-type]
        self._tools = _tools(bench, entry.exercise, self._rows)
        self._rng = rng
        texts = [row.text for row in self._rows]
        # A fault on one line of a longer statement has no row of its own.
        self._corrections = {
            texts.index(_unparsed(old)): _unparsed(new)
            for old, new in function.corrections.items()
            if _unparsed(old) in texts
        }
        self._right = self._corrected(self._corrections)
        self._misses = cache(self._examples_missed)

    def samples(self) -> Iterator[tuple[Sample, list[Sample]]]:
        """Yield a sample of each row with those of its edits, as more faults are corrected."""
        faults = list(self._corrections)
        if not self._tools.survey(self._rows, ()) or self._misses(self._right):
            return
        for mended in (self._rng.sample(faults, count) for count in range(len(faults))):
            rows = self._corrected(mended)
            if survey := self._tools.survey(rows, self._tools.watcher.required):
                left = [at for at in faults if at not in mended and self._examples_showing(at)]
                for at in structure.statements(rows):
                    row = Sample(survey.fault_evidence(rows[at]), at in left)
                    yield row, list(self._edits(survey, at, row, is_last=len(left) == 1))

    def _edits(
        self, survey: Survey, at: int, row_sample: Sample, *, is_last: bool
    ) -> Iterator[Sample]:
        watcher, count, is_found = self._tools.watcher, 1, False
        previews = Previews(survey, survey.rows[at], self._tools)
        for tier in range(ALL_TIERS):
            # On a sound row the later tiers are only sampled too.
            if tier > (3 if is_last else 1) and not row_sample.is_true:
                count *= 2
            if (tier > 1 and is_found) or (count > 1 and self._rng.random() < 0.5):
                return
            for row, signs in previews.in_tier(tier):
                rows, signs = structure.replaced(survey.rows, at, row), signs | row_sample.signs
                known = odds(weights.OF_PREVIEW, signs)
                is_true = row_sample.is_true and self._mends(at, row)
                is_found |= is_true
                is_rival = is_last and known > -7 and self._is_right(rows, survey.focus[:1])
                share = next((kept for least, kept in _SHARES if known > least), _LEAST_SHARE)
                if self._rng.random() < (share := 1 if is_true or is_rival else share):
                    effect = effect_of(rows, survey, watcher, signs, known)
                    added = effect and _without(effect.signs, signs)
                    yield Sample(signs, is_true, count / share, added)

    def _mends(self, at: int, row: Row) -> bool:
        """Return whether this row mends its fault, once the other faults are corrected.

        It is enough to mend the ordinary examples, if the fault shows on them.
        """
        watcher, rows = self._tools.watcher, structure.replaced(self._right, at, row)
        plain = [
            example for example in self._examples_showing(at) if example not in watcher.special
        ]
        if not self._is_right(rows, (plain or self._examples_showing(at))[-1:]):
            return False
        missed = self._misses(rows)
        is_mostly_right = watcher.special >= {*missed} and 2 * len(missed) <= len(watcher.examples)
        return not missed or (len(plain) > 1 and is_mostly_right)

    def _examples_showing(self, at: int) -> list[int]:
        """Return the examples that go wrong when the fault at `at` is the only one."""
        return self._misses(structure.replaced(self._right, at, self._rows[at]))

    def _examples_missed(self, rows: Rows) -> list[int]:
        watcher = self._tools.watcher
        runs = watcher.runs(rows, watcher.examples)
        return [at for at in watcher.examples if at not in runs or runs[at].score < 1]

    def _is_right(self, rows: Rows, examples: list[int]) -> bool:
        return [run.score for run in self._tools.watcher.runs(rows, examples).values()] == [1]

    def _corrected(self, faults: Iterable[int]) -> Rows:
        rows = self._rows
        for at in faults:
            row = rows[at].rewritten(self._corrections[at], "statement")
            rows = structure.replaced(rows, at, row)
        return rows


def _tools(bench: Bench, name: str, rows: Rows) -> Tools:
    diagnostics, source = bench.diagnostics, bench.solution
    assert diagnostics.reference
    solutions = diagnostics.reference.solutions
    request, key = repair_request(name, source, diagnostics.exercise_key(name), solutions)
    assert key
    expected = ExpectedAnswers(key, diagnostics.grading.suite.answer_rules)

    def ask(question: messages.Message) -> list[float]:
        assert isinstance(question, messages.Answered)
        return [expected.closeness(question.example, question.reply)]

    exec(source, namespace := {"__name__": "solution"})
    scope = Scope.of(rows, (), set(), is_numeric=True)
    return Tools(scope, Borrower(rows, request.solutions), Watcher(ask, request, namespace))


def _without(signs: Signs, names: Container[str]) -> Signs:
    return {name: amount for name, amount in signs.items() if name not in names}


def _unparsed(line: str) -> str:
    """Return a line of source as a row would have it."""
    statement = statement_in(line)
    text = ast.unparse(statement).partition("\n")[0] if statement else line
    return f"el{text}" if line.startswith("elif ") else text


def _fitted(samples: list[Sample], looseness: float) -> dict[str, float]:
    """Fit a logistic regression, and return its intercept and the weights that are not small."""
    vectorizer = DictVectorizer(sparse=False)
    table = vectorizer.fit_transform(
        {name: float(amount) for name, amount in sample.signs.items()} for sample in samples
    )
    model = LogisticRegression(C=looseness, solver="newton-cholesky")
    model.fit(table, [sample.is_true for sample in samples], [sample.times for sample in samples])
    pairs = zip(["", *vectorizer.feature_names_], [*model.intercept_, *model.coef_[0]], strict=True)
    return {
        name: round(float(weight), 2)
        for name, weight in pairs
        if abs(weight) > _SMALLEST_WEIGHT or not name
    }


def _tables(rows: list[Sample], edits: list[Sample]) -> dict[str, dict[str, float]]:
    of_preview = _fitted(edits, 0.5)
    runs, repairs = [], []
    for edit in edits:
        if not edit.effect:
            continue
        signs = edit.effect | {"preview": odds(of_preview, edit.signs)}
        runs.append(edit._replace(signs=signs))
        if signs.get("all right"):
            # The kinds of edit are too many for so few repairs.
            both = _without(edit.signs | signs, _ANSWER_SIGNS)
            telling = {name: amount for name, amount in both.items() if not name[-1].isdigit()}
            repairs.append(Sample(telling, edit.is_true, min(edit.times, 7)))
    return {
        "OF_ROW": _fitted(rows, 1),
        "OF_PREVIEW": of_preview,
        "OF_RUN": _fitted(runs, 1),
        "OF_REPAIR": _fitted(repairs, 0.3),
    }


@click.command(help=__doc__)
def main() -> None:
    """Fit the four tables of weights, and write them over the present ones."""
    rng, rows, edits = random.Random(0), [], []
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_AS, (_MAX_BYTES, resource.RLIM_INFINITY))
    for name, functions in groupby(functions_in("tuning"), lambda function: function.assignment):
        with bench_for(name) as bench, redirect_stdout(io.StringIO()):
            for function in functions:
                for row, its_edits in FaultyFunction(function, bench, rng).samples():
                    rows.append(row)
                    edits += its_edits
                # These are made for a process that searches once.
                for cached in (rewrites, statement_in, expression_in, Expression.rewritten):
                    cached.cache_clear()
    lines = [
        '"""The weights of signs, as `python -m benchmarks.weights` fits and writes them."""\n'
    ]
    for name, table in _tables(rows, edits).items():
        lines += [
            f"{name} = {{",
            *(f'    "{sign}": {weight},' for sign, weight in table.items()),
            "}",
        ]
    Path(weights.__file__).write_text("\n".join(lines) + "\n", encoding="utf-8")
    true = sum(edit.is_true for edit in edits)
    click.echo(f"Fitted to {len(rows)} rows and {len(edits)} edits, of which {true} are true.")


if __name__ == "__main__":
    main()
