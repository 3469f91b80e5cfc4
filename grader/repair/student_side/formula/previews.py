"""Preview the rewrites of one row on snapshots, which is far quicker than running the function."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import log, log1p
from types import CodeType
from typing import Any

from grader.repair.student_side.formula import substitutes
from grader.repair.student_side.formula.expressions import evaluated, expression_in
from grader.repair.student_side.formula.odds import Signs
from grader.repair.student_side.formula.right_values import NEARLY, number_set
from grader.repair.student_side.formula.substitutes import Substitute
from grader.repair.student_side.formula.survey import Survey
from grader.repair.student_side.formula.tools import Tools
from grader.repair.student_side.formula.values import FAILED, fingerprint, kind_of, shape_of
from grader.repair.student_side.noting import numbers_in
from grader.repair.student_side.rewrites import TIERS, Rewrite, rewrites
from grader.repair.student_side.rows import Row

# Two tiers follow those of `rewrites`: substitutes in the place of a part, and as a further term.
_REPLACEMENTS, _TERMS, ALL_TIERS = range(TIERS, TIERS + 3)
_WORK_PER_REWRITE = 2


class Previews:
    """Evaluates the rewrites of one row, and gathers the signs that each mends a fault.

    The strongest sign is a hit: the row now gives a right value that the function lacked.
    """

    def __init__(self, survey: Survey, row: Row, tools: Tools) -> None:
        self._survey = survey
        self._row = row
        self._tools = tools
        self._watcher = watcher = tools.watcher
        self._snapshots = snapshots = survey.snapshots(row)
        self._expression = expression = expression_in(row.text) if snapshots else None
        self._examples = tuple(at for at in survey.focus if at in snapshots) or tuple(snapshots)[:1]
        # Most rewrites are told apart on the first example. The others settle the rest.
        self._first = [snapshot for at in self._examples[:1] for snapshot in snapshots[at]]
        telling = {*watcher.special, *survey.focus}.difference(self._examples[:1])
        self._others = [turns[-1] for at, turns in snapshots.items() if at in telling]
        # Rewrites are grouped by their values on the first example. For each group, these hold its
        # earliest rewrite, and what its rewrites give on the other examples.
        self._earliest: dict[object, CodeType] = {}
        self._afterwards: dict[object, set[object]] = {}
        if expression:
            turns = [snapshot for at in self._examples for snapshot in snapshots[at]]
            self._calls = expression.calls_made([*turns, *self._others])
            self._old = [snapshot[expression.whole.name] for snapshot in self._first]
            self._crashes = [
                snapshot for snapshot in self._others if snapshot[expression.whole.name] is FAILED
            ]
            self._unchanged = tuple(map(fingerprint, self._old))
            self._earliest[self._unchanged] = expression.code

    def in_tier(self, tier: int) -> Iterator[tuple[Row, Signs]]:
        """Yield each rewritten row of a tier, with its signs.

        Left out are those that raise an exception, or only do what an earlier one does.
        """
        found = []
        for rewrite, substitute in self._rewrites(tier):
            self._watcher.work += _WORK_PER_REWRITE
            is_borrowed = bool(substitute and substitute.origin == "borrowed" and tier != _TERMS)
            if self._bypasses_rows(rewrite, substitute):
                continue
            if signs := self._value_signs(rewrite, tier, is_borrowed):
                signs |= self._text_signs(rewrite, substitute, tier)
                row = self._row.rewritten(rewrite.text, rewrite.kind)
                is_replaced = is_borrowed and signs.get("whole")
                found.append((row._replace(is_borrowed=True) if is_replaced else row, signs))
        rivals = Counter("hit" if signs.get("hit") else row.change for row, signs in found)
        was_right = self._survey.progress.whole.get(self._row) == 1
        for row, signs in found:
            if signs.get("hit"):
                signs |= {"rival hits": log(rivals["hit"]), "hit again": was_right}
            else:
                signs["rivals"] = log(rivals[row.change])
            yield row, signs

    def _rewrites(self, tier: int) -> Iterator[tuple[Rewrite, Substitute | None]]:
        expression = self._expression
        if tier < TIERS:
            yield from (
                (rewrite, None) for rewrite in rewrites(self._row.text, self._tools.scope, tier)
            )
        elif expression and tier == _REPLACEMENTS:
            yield from substitutes.replacements(expression, self._first[-1], self._substitutes)
        elif expression:
            yield from substitutes.terms(expression, self._substitutes)

    @cached_property
    def _substitutes(self) -> list[Substitute]:
        names, borrowed = self._tools.scope.names, self._tools.borrower.texts
        own = (row.text for row in self._survey.rows[1:])
        snapshots = [*self._first[::-1], *self._others]
        found, work = substitutes.substitutes(names, own, borrowed, snapshots)
        self._watcher.work += work
        return [substitute for substitute in found if not self._is_a_whole_solution(substitute)]

    def _is_a_whole_solution(self, substitute: Substitute) -> bool:
        """Return whether a borrowed value is the answer, computed from the arguments alone."""
        if substitute.origin != "borrowed" or self._survey.flow.reads_a_variable(substitute.text):
            return False
        return self._watcher.right.is_the_answer(self._examples[0], numbers_in(substitute.value))

    def _bypasses_rows(self, rewrite: Rewrite, substitute: Substitute | None) -> bool:
        """Return whether a rewrite leaves other rows unused, where the fault may really be."""
        # A new value for a variable belongs on the row that sets it.
        is_new = substitute and not substitute.text.isidentifier() and self._is_at_a_name(rewrite)
        return self._survey.flow.discarded(self._row, rewrite.text) > (0 if is_new else 1)

    def _is_at_a_name(self, rewrite: Rewrite) -> bool:
        return self._row.text.encode()[rewrite.start : rewrite.end].decode().isidentifier()

    def _text_signs(self, rewrite: Rewrite, substitute: Substitute | None, tier: int) -> Signs:
        """Return the signs that can be read from a rewrite's text."""
        flow, row = self._survey.flow, self._row
        old, new = flow.names_in(row.text), flow.names_in(rewrite.text)
        signs = {
            f"tier {tier}": 1,
            f"{rewrite.kind} {tier}": 1,
            "at a name": self._is_at_a_name(rewrite),
            "fewer names": max(len(old) - len(new), 0),
            "more names": max(len(new) - len(old), 0),
            "orphans": flow.orphans(row, rewrite.text),
            "discards": log1p(flow.discarded(row, rewrite.text)),
            "adopts": any(map(flow.is_unread, new)),
        }
        if substitute:
            signs |= {substitute.origin: 1, "length": log(len(substitute.text))}
        return signs

    def _value_signs(self, rewrite: Rewrite, tier: int, is_borrowed: bool) -> Signs | None:
        """Return the signs from a rewrite's value, or None if it fails or repeats another's."""
        expression = self._expression
        if not (expression and expression.holds(rewrite)):
            return {"unseen": 1}
        try:
            code, names = expression.rewritten(rewrite, self._calls)
        except SyntaxError:
            return None
        if not (first := self._evaluate_on(code, names, self._examples[0])):
            return None
        values, numbers = first
        key = tuple(map(fingerprint, values))
        is_repeat = self._is_repeat(code, key)
        # Few turns of a loop are kept, and `<` for `<=` may show on none of them.
        if is_repeat and not (key == self._unchanged and self._first[1:] and tier == 0):
            return None
        hits = self._hits(code, names, numbers)
        # That a borrowed value is a right one says nothing about its place.
        if is_borrowed:
            hits[-1] = 0
        new, old = values[-1], self._old[-1]
        is_real, was_sound = kind_of(new) == "f", old is not FAILED
        is_reshaped = was_sound and shape_of(new) != shape_of(old)
        return {
            "hit": hits[0] == 1,
            "near hit" if is_real else "whole number hit": hits[0] == NEARLY,
            "hit within": hits[0] < 1 == max(hits),
            "near hit within": hits[0] < NEARLY == max(hits),
            "runs now": not was_sound,
            "runs elsewhere": any(
                evaluated(code, snapshot) is not FAILED for snapshot in self._crashes[:1]
            ),
            "other shape, wanted" if self._survey.has_wrong_form else "other shape": is_reshaped,
            "turned": is_reshaped and shape_of(new) == shape_of(old)[::-1],
            "other type": was_sound and is_real != (kind_of(old) == "f"),
            "whole": expression.whole[:2] == (rewrite.start, rewrite.end),
            "no change": is_repeat,
        }

    def _evaluate_on(
        self, code: CodeType, names: list[str], example: int
    ) -> tuple[list[Any], list[bytes]] | None:
        """Return the value on each turn and the numbers of each named part, or None on failure."""
        values, turns = [], []
        for snapshot in self._snapshots[example]:
            self._watcher.work += 1
            if (value := evaluated(code, snapshot)) is FAILED:
                return None
            values.append(value)
            turns.append([numbers_in(snapshot.pop(name, None)) for name in names])
        return values, list(map(b"".join, zip(*turns, strict=True)))

    def _is_repeat(self, code: CodeType, key: object) -> bool:
        """Return whether an earlier rewrite gives the same values, on every example tried."""

        def afterwards(code: CodeType) -> object:
            self._watcher.work += len(self._others)
            return tuple(fingerprint(evaluated(code, snapshot)) for snapshot in self._others)

        if (earliest := self._earliest.setdefault(key, code)) is code:
            return False
        if key not in self._afterwards:
            self._afterwards[key] = {afterwards(earliest)}
        is_known = (values := afterwards(code)) in self._afterwards[key]
        self._afterwards[key].add(values)
        return is_known

    def _hits(self, code: CodeType, names: list[str], first: list[bytes]) -> list[float]:
        """Rate from 0 to 1 how far each named part is a right value that the function lacked."""
        right, examples, none = self._watcher.right, self._examples, [0.0] * len(names)
        if not any(right.may_be_right(examples[0], numbers) for numbers in first):
            return none
        others = [self._evaluate_on(code, names, at) for at in examples[1:]]
        if not all(others):
            return none
        parts = zip(first, *(result[1] for result in others if result), strict=True)
        rated = ((right.rightness(examples, values), values) for values in parts)
        return [rating if rating and self._is_new(values) else 0 for rating, values in rated]

    def _is_new(self, values: tuple[bytes, ...]) -> bool:
        """Return whether values are more than a selection from a right value the function has."""
        sets = list(map(number_set, values))
        return not any(all(map(set.issubset, sets, known)) for known in self._right_values_held)

    @cached_property
    def _right_values_held(self) -> list[list[set[float]]]:
        """The right values that the function already computes, as numbers for each example."""
        runs = [self._survey.runs[at].values for at in self._examples]
        parts = (part for row in runs[0] for part in zip(*(run[row] for run in runs), strict=True))
        rightness = self._watcher.right.rightness
        return [
            list(map(number_set, values)) for values in parts if rightness(self._examples, values)
        ]
