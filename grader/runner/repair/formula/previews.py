"""Try the rewrites of one row on the variables as they stood, which is far quicker than a run."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import log
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from grader.runner.noting import numbers_in
from grader.runner.repair.borrowing import Borrower
from grader.runner.repair.formula import substitutes
from grader.runner.repair.formula.expressions import FAILED, evaluated, expression_in, fingerprint, kind_of, shape_of
from grader.runner.repair.formula.right_values import NEARLY, set_of
from grader.runner.repair.formula.signs import Signs, Survey
from grader.runner.repair.formula.substitutes import Substitute
from grader.runner.repair.formula.watching import Watcher
from grader.runner.repair.rewrites import TIERS, Rewrite, Scope, rewrites
from grader.runner.repair.rows import Row

# After the tiers of rewrites come substitutes in the place of a part, and then beside the whole.
ALL_TIERS = TIERS + 2
# An edit that makes more rows idle replaces the function, rather than mends it.
_MAX_DISCARDED = 1
_WORK_PER_REWRITE = 2


class Preview(NamedTuple):
    row: Row
    signs: Signs


class Previews:
    def __init__(
        self, survey: Survey, at: int, scope: Scope, borrower: Borrower, watcher: Watcher
    ) -> None:
        self._survey = survey
        self._row = row = survey.rows[at]
        self._scope = scope
        self._borrower = borrower
        self._watcher = watcher
        self._moments = moments = survey.moments(row)
        self._expression = expression = expression_in(row.text) if moments else None
        self._examples = tuple(it for it in survey.focus if it in moments) or tuple(moments)[:1]
        # Most rewrites are told apart on the first example. The others settle the rest.
        self._first = [each for it in self._examples[:1] for each in moments[it]]
        others = (it for it in moments if it not in self._examples[:1])
        self._others = [moments[it][-1] for it in others if it in watcher.special or it in survey.focus]
        # The code of the first rewrite that gave some values there, and what each such gave after.
        self._firsts: dict[object, CodeType] = {}
        self._afterwards: dict[object, set[object]] = {}
        if expression:
            self._old = [evaluated(expression.code, each) for each in self._first]
            self._crashes = [it for it in self._others if evaluated(expression.code, it) is FAILED]
            self._unchanged = tuple(map(fingerprint, self._old))
            self._firsts[self._unchanged] = expression.code

    def of_tier(self, tier: int) -> list[Preview]:
        """Left out are those that raise an exception, or only do what an earlier one does."""
        found = []
        for rewrite, substitute in self._rewrites(tier):
            self._watcher.work += _WORK_PER_REWRITE
            if not self._goes_round(rewrite, substitute) and (signs := self._previewed(rewrite, substitute, tier)):
                found.append((rewrite, substitute, signs))
        rivals = Counter(rewrite.kind for rewrite, _, _ in found)
        hits = sum(bool(signs.get("hit")) for _, _, signs in found)
        was_right = self._survey.progress.whole.get(self._row, 0) == 1
        previews = []
        for rewrite, substitute, signs in found:
            row = self._row.rewritten(rewrite.text, rewrite.kind)
            signs |= self._survey.of_names(self._row, rewrite.text)
            signs |= {f"{rewrite.kind} {tier}": 1, f"tier {tier}": 1}
            if signs.get("hit"):
                signs |= {"rival hits": log(hits), "hit, late": tier > 1, "hit again": was_right}
            else:
                signs["rivals"] = log(rivals[rewrite.kind])
            if substitute:
                signs |= {substitute.origin: 1, "length": log(len(substitute.text))}
                if substitute.origin == "borrowed" and signs["whole"] and tier == TIERS:
                    row = row._replace(is_borrowed=True)
            previews.append(Preview(row, signs))
        return previews

    def _goes_round(self, rewrite: Rewrite, substitute: Substitute | None) -> bool:
        """Whether it leaves rows idle, where the fault may be, rather than mends this one."""
        discarded = self._survey.discarded(self._row, rewrite.text)
        is_new_value = bool(substitute and not substitute.text.isidentifier())
        return discarded > (0 if is_new_value and self._is_at_a_name(rewrite) else _MAX_DISCARDED)

    def _is_at_a_name(self, rewrite: Rewrite) -> bool:
        return self._row.text.encode()[rewrite.start : rewrite.end].decode().isidentifier()

    def _rewrites(self, tier: int) -> Iterator[tuple[Rewrite, Substitute | None]]:
        if tier < TIERS:
            yield from ((each, None) for each in rewrites(self._row.text, self._scope, tier))
        elif self._expression and tier == TIERS:
            yield from substitutes.replacements(self._expression, self._first[-1], self._substitutes)
        elif self._expression:
            yield from substitutes.terms(self._expression, self._substitutes)

    @cached_property
    def _substitutes(self) -> list[Substitute]:
        own = (row.text for row in self._survey.rows[1:])
        moments = [*self._first[::-1], *self._others]
        found, work = substitutes.substitutes(self._scope.names, own, self._borrower.texts, moments)
        self._watcher.work += work
        return [each for each in found if not self._is_a_whole_solution(each)]

    def _is_a_whole_solution(self, substitute: Substitute) -> bool:
        """Whether it works out the answer from the arguments alone."""
        if substitute.origin != "borrowed" or self._survey.reads_a_variable(substitute.text):
            return False
        return self._watcher.right.is_the_answer(self._examples[0], numbers_in(substitute.value))

    def _previewed(self, rewrite: Rewrite, substitute: Substitute | None, tier: int) -> Signs | None:
        expression = self._expression
        if not (expression and expression.holds(rewrite)):
            return {"unseen": 1, "whole": 0}
        try:
            code, names = expression.rewritten(rewrite)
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
        if substitute and substitute.origin == "borrowed" and tier == TIERS:
            hits[-1] = 0
        new, old = values[-1], self._old[-1]
        was_sound = old is not FAILED
        return {
            "hit": hits[0] == 1,
            "near hit": hits[0] == NEARLY and _is_real(new),
            "whole number hit": hits[0] == NEARLY and not _is_real(new),
            "hit within": hits[0] < 1 == max(hits),
            "near hit within": hits[0] < NEARLY == max(hits),
            "runs now": not was_sound,
            "runs elsewhere": any(evaluated(code, it) is not FAILED for it in self._crashes[:1]),
            "other shape": was_sound and shape_of(new) != shape_of(old),
            "other type": was_sound and _is_real(new) != _is_real(old),
            "not finite": not np.isfinite(np.frombuffer(numbers[0], np.float32)).all(),
            "zeros": bool(numbers[0]) and not numbers[0].strip(b"\x00\x80"),
            "at a name": self._is_at_a_name(rewrite),
            "arithmetic on labels": rewrite.kind in ("sign", "step") and not (_is_real(old) or _is_real(new)),
            "whole": expression.whole[:2] == (rewrite.start, rewrite.end),
            "same at first": key == self._unchanged,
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

        if (earlier := self._firsts.setdefault(key, code)) is code:
            return False
        if key not in self._afterwards:
            self._afterwards[key] = {afterwards(earlier)}
        known, count = self._afterwards[key], len(self._afterwards[key])
        known.add(afterwards(code))
        return len(known) == count

    def _hits(self, code: CodeType, names: list[str], first: list[bytes]) -> list[float]:
        """How far each named part is a right value that the function did not have before."""
        rightness, examples = self._watcher.right.rightness, self._examples
        if not any(self._watcher.right.may_be_right(examples[0], each) for each in first):
            return [0] * len(names)
        others = (self._on_example(code, names, it) for it in examples[1:])
        parts = zip(first, *(it[1] if it else [b"\0" * 4] * len(names) for it in others), strict=True)
        return [(it := rightness(examples, each)) and it * self._is_new(each) for each in parts]

    def _is_new(self, values: tuple[bytes, ...]) -> bool:
        """Whether it is more than a selection from one of the right values that the function has."""
        sets = list(map(set_of, values))
        return not any(all(map(set.issubset, sets, known)) for known in self._known)

    @cached_property
    def _known(self) -> list[list[set[float]]]:
        runs = [self._survey.runs[at].values for at in self._examples]
        parts = (it for row in runs[0] for it in zip(*(run[row] for run in runs), strict=True))
        rightness = self._watcher.right.rightness
        return [list(map(set_of, each)) for each in parts if rightness(self._examples, each)]


def _is_real(value: Any) -> bool:
    return kind_of(value) == "f"
