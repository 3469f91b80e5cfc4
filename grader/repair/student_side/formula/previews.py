"""Try the rewrites of one row on the variables as they stood, which is far quicker than a run."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import log, log1p
from types import CodeType
from typing import Any

from grader.repair.student_side.formula import substitutes
from grader.repair.student_side.formula.expressions import evaluated, expression_in
from grader.repair.student_side.formula.odds import Signs
from grader.repair.student_side.formula.right_values import NEARLY, set_of
from grader.repair.student_side.formula.substitutes import Substitute
from grader.repair.student_side.formula.survey import Survey
from grader.repair.student_side.formula.tools import Tools
from grader.repair.student_side.formula.values import FAILED, fingerprint, kind_of, shape_of
from grader.repair.student_side.noting import numbers_in
from grader.repair.student_side.rewrites import TIERS, Rewrite, rewrites
from grader.repair.student_side.rows import Row

# After the tiers of rewrites come substitutes in the place of a part, and then beside the whole.
_REPLACEMENTS, _TERMS, ALL_TIERS = range(TIERS, TIERS + 3)
_WORK_PER_REWRITE = 2


class Previews:
    """A rewrite that gives the row a right value, which the function lacked, is a hit."""

    def __init__(self, survey: Survey, row: Row, tools: Tools) -> None:
        self._survey = survey
        self._row = row
        self._tools = tools
        self._watcher = watcher = tools.watcher
        self._moments = moments = survey.moments(row)
        self._expression = expression = expression_in(row.text) if moments else None
        self._examples = tuple(it for it in survey.focus if it in moments) or tuple(moments)[:1]
        # Most rewrites are told apart on the first example. The others settle the rest.
        self._first = [each for it in self._examples[:1] for each in moments[it]]
        telling = {*watcher.special, *survey.focus}.difference(self._examples[:1])
        self._others = [turns[-1] for it, turns in moments.items() if it in telling]
        # By their values on the first: the earliest rewrite, and what each gives on the others.
        self._earliest: dict[object, CodeType] = {}
        self._afterwards: dict[object, set[object]] = {}
        if expression:
            turns = [each for it in self._examples for each in moments[it]]
            self._calls = expression.calls_made([*turns, *self._others])
            self._old = [each[expression.whole.name] for each in self._first]
            self._crashes = [it for it in self._others if it[expression.whole.name] is FAILED]
            self._unchanged = tuple(map(fingerprint, self._old))
            self._earliest[self._unchanged] = expression.code

    def of_tier(self, tier: int) -> Iterator[tuple[Row, Signs]]:
        """Left out are those that raise an exception, or only do what an earlier one does."""
        found = []
        for rewrite, substitute in self._rewrites(tier):
            self._watcher.work += _WORK_PER_REWRITE
            is_borrowed = bool(substitute and substitute.origin == "borrowed" and tier != _TERMS)
            if self._goes_round(rewrite, substitute):
                continue
            if signs := self._of_value(rewrite, tier, is_borrowed):
                signs |= self._of_text(rewrite, substitute, tier)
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
            yield from ((each, None) for each in rewrites(self._row.text, self._tools.scope, tier))
        elif expression and tier == _REPLACEMENTS:
            yield from substitutes.replacements(expression, self._first[-1], self._substitutes)
        elif expression:
            yield from substitutes.terms(expression, self._substitutes)

    @cached_property
    def _substitutes(self) -> list[Substitute]:
        names, borrowed = self._tools.scope.names, self._tools.borrower.texts
        own = (row.text for row in self._survey.rows[1:])
        moments = [*self._first[::-1], *self._others]
        found, work = substitutes.substitutes(names, own, borrowed, moments)
        self._watcher.work += work
        return [each for each in found if not self._is_a_whole_solution(each)]

    def _is_a_whole_solution(self, substitute: Substitute) -> bool:
        """Whether it works out the answer from the arguments alone."""
        if substitute.origin != "borrowed" or self._survey.flow.reads_a_variable(substitute.text):
            return False
        return self._watcher.right.is_the_answer(self._examples[0], numbers_in(substitute.value))

    def _goes_round(self, rewrite: Rewrite, substitute: Substitute | None) -> bool:
        """Whether it leaves rows idle, where the fault may be, rather than mends this one."""
        # A new value for a variable belongs on the row that sets it.
        is_new = substitute and not substitute.text.isidentifier() and self._is_at_a_name(rewrite)
        return self._survey.flow.discarded(self._row, rewrite.text) > (0 if is_new else 1)

    def _is_at_a_name(self, rewrite: Rewrite) -> bool:
        return self._row.text.encode()[rewrite.start : rewrite.end].decode().isidentifier()

    def _of_text(self, rewrite: Rewrite, substitute: Substitute | None, tier: int) -> Signs:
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

    def _of_value(self, rewrite: Rewrite, tier: int, is_borrowed: bool) -> Signs | None:
        expression = self._expression
        if not (expression and expression.holds(rewrite)):
            return {"unseen": 1}
        try:
            code, names = expression.rewritten(rewrite, self._calls)
        except SyntaxError:
            return None
        if not (first := self._on_example(code, names, self._examples[0])):
            return None
        values, numbers = first
        key = tuple(map(fingerprint, values))
        is_repeat = self._is_repeat(code, key)
        # Few turns of a loop are kept, and `<` for `<=` may show on none of them.
        if is_repeat and not (key == self._unchanged and self._first[1:] and tier == 0):
            return None
        hits = self._hits(code, names, numbers)
        # That a borrowed value is a right one says nothing about its place.
        hits[-1] *= not is_borrowed
        new, old = values[-1], self._old[-1]
        is_real, was_sound = kind_of(new) == "f", old is not FAILED
        is_reshaped = was_sound and shape_of(new) != shape_of(old)
        return {
            "hit": hits[0] == 1,
            "near hit" if is_real else "whole number hit": hits[0] == NEARLY,
            "hit within": hits[0] < 1 == max(hits),
            "near hit within": hits[0] < NEARLY == max(hits),
            "runs now": not was_sound,
            "runs elsewhere": any(evaluated(code, it) is not FAILED for it in self._crashes[:1]),
            "other shape, wanted" if self._survey.has_wrong_form else "other shape": is_reshaped,
            "turned": is_reshaped and shape_of(new) == shape_of(old)[::-1],
            "other type": was_sound and is_real != (kind_of(old) == "f"),
            "whole": expression.whole[:2] == (rewrite.start, rewrite.end),
            "no change": is_repeat,
        }

    def _on_example(
        self, code: CodeType, names: list[str], example: int
    ) -> tuple[list[Any], list[bytes]] | None:
        """Its value on each turn, and the numbers of each named part. None if it fails."""
        values, turns = [], []
        for moment in self._moments[example]:
            self._watcher.work += 1
            if (value := evaluated(code, moment)) is FAILED:
                return None
            values.append(value)
            turns.append([numbers_in(moment.pop(name, None)) for name in names])
        return values, list(map(b"".join, zip(*turns, strict=True)))

    def _is_repeat(self, code: CodeType, key: object) -> bool:
        def afterwards(code: CodeType) -> object:
            self._watcher.work += len(self._others)
            return tuple(fingerprint(evaluated(code, each)) for each in self._others)

        if (earliest := self._earliest.setdefault(key, code)) is code:
            return False
        if key not in self._afterwards:
            self._afterwards[key] = {afterwards(earliest)}
        is_known = (values := afterwards(code)) in self._afterwards[key]
        self._afterwards[key].add(values)
        return is_known

    def _hits(self, code: CodeType, names: list[str], first: list[bytes]) -> list[float]:
        """How far each named part is a right value that the function did not have before."""
        right, examples, none = self._watcher.right, self._examples, [0.0] * len(names)
        if not any(right.may_be_right(examples[0], each) for each in first):
            return none
        others = [self._on_example(code, names, it) for it in examples[1:]]
        if not all(others):
            return none
        parts = zip(first, *(it[1] for it in others if it), strict=True)
        return [
            (it := right.rightness(examples, each)) and it * self._is_new(each) for each in parts
        ]

    def _is_new(self, values: tuple[bytes, ...]) -> bool:
        """Whether it is more than a selection from a right value that the function has."""
        sets = list(map(set_of, values))
        return not any(all(map(set.issubset, sets, known)) for known in self._known)

    @cached_property
    def _known(self) -> list[list[set[float]]]:
        runs = [self._survey.runs[at].values for at in self._examples]
        parts = (it for row in runs[0] for it in zip(*(run[row] for run in runs), strict=True))
        rightness = self._watcher.right.rightness
        return [list(map(set_of, each)) for each in parts if rightness(self._examples, each)]
