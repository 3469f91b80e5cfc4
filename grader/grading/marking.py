"""Mark one exercise: make its independent calls in one round trip, and run the rest live."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, islice

import msgspec

from grader.grading.cases import Case, Check
from grader.grading.comparison.values import Mismatch
from grader.grading.isolated.suite import CaseResult, Suite
from grader.model.result import CheckResult, MethodCredit
from grader.protocol.calling import NoAnswer
from grader.protocol.messages import Failure, Reply
from grader.sandbox.session import Budget, Session

# A function that overwrites its arguments keeps this share of what its answers earn.
SHARE_IF_ARGUMENTS_CHANGE = 0.9
# Times as many operations and callbacks as the reference needed, beyond the usual budget.
_ROOM = 10
_MAX_VERDICTS = 200_000
_MAX_TOTALS = 2000
_pack = msgspec.msgpack.Encoder().encode
_FAILED = AssertionError("the check failed")

# What work did in a case: its replies to the case's plan, or else the check's `objection`.
Observed = list[Reply] | str


@dataclass(frozen=True)
class Credit:
    """A catalogued mistake's share of the points, and the failed cases that it accounts for."""

    mistake: str
    share: float
    cases: set[Case]


@dataclass(frozen=True)
class Marks:
    score: float
    checks: list[CheckResult]
    changes_arguments: bool = False
    # What went wrong in the failed cases. On hidden input, only their causes may reach a student.
    failures: tuple[Failure, ...] = ()
    disputed_orders: frozenset[str] = frozenset()
    # It is part of `score`.
    method_marks: MethodCredit | None = None
    # The ids of the failed cases.
    failed: frozenset[str] = frozenset()

    @property
    def causes(self) -> set[str]:
        return {failure.cause for failure in self.failures}

    @property
    def all_right(self) -> bool:
        return all(check.passed == check.cases for check in self.checks)

    @property
    def perfect(self) -> bool:
        return self.all_right and not self.changes_arguments


def share(points: float, outcomes: Sequence[tuple[float, int, int]]) -> list[float]:
    """What each (weight, cases passed, cases) earns of `points`."""
    total = sum(weight for weight, _, _ in outcomes)
    return [points * weight / total * passed / cases for weight, passed, cases in outcomes]


def objection(error: BaseException | None) -> str:
    """What a check found wrong with an answer. Empty if it had none, or found it right."""
    return str(error) if isinstance(error, Mismatch) else ""


class Marker:
    """`credits` is given an exercise's failed cases, and finds the mistakes that earn credit."""

    def __init__(
        self,
        suite: Suite,
        credits: Callable[[str, dict[Case, Observed]], Iterable[Credit]] = lambda *_: (),
    ) -> None:
        self.suite = suite
        self._credits = credits
        self._assignment = assignment = suite.assignment
        self._checks = {name: suite.checks(name) for name in assignment.exercises}
        self._cases = {name: suite.cases(name) for name in assignment.exercises}
        # A planned case sees nothing of a student but the replies, so equal ones need one run.
        self._verdicts: dict[tuple[Case, bytes], CaseResult] = {}
        # Most students fail the same few sets of cases, or none.
        self._worth = lru_cache(_MAX_TOTALS)(self._add_up)

    def budget(self, exercise: str) -> Budget:
        budget = Budget.of(self._assignment.config)
        budget.operations += _ROOM * sum(case.operations for case in self._cases[exercise])
        budget.callbacks += _ROOM * sum(case.callbacks for case in self._cases[exercise])
        return budget

    def clears(self, exercise: str, session: Session, budget: Budget) -> bool:
        """Whether every case passes. It stops at the first that does not."""
        each_alone = ([case] for case in self._cases[exercise])
        results = (row for cases in each_alone for row in self._results(cases, session, budget))
        return not any(result.error for _, result, _ in results)

    def mark(self, exercise: str, session: Session) -> Marks:
        rows = list(self._results(self._cases[exercise], session, self.budget(exercise)))
        failed: dict[Case, Observed] = {
            case: replies or objection(result.error)
            for case, result, replies in rows
            if result.error
        }
        credits = self._credits(exercise, failed) if failed else ()
        return self.marks(exercise, {case: result for case, result, _ in rows}, credits)

    def refuse(self, exercise: str, failure: Failure) -> Marks:
        """No marks, without running anything."""
        result = CaseResult(NoAnswer(failure), failure)
        return self.marks(exercise, dict.fromkeys(self._cases[exercise], result))

    def marks(
        self, exercise: str, results: dict[Case, CaseResult], credits: Iterable[Credit] = ()
    ) -> Marks:
        failed = frozenset(case for case, result in results.items() if result.error)
        points = self._assignment.exercises[exercise].points
        earned, checks = self._worth(exercise, failed)
        # Cases that fail for some other reason as well earn nothing.
        totals = [(it.share * self._worth(exercise, failed - it.cases)[0], it) for it in credits]
        total, credit = max([(earned, None), *totals], key=lambda pair: pair[0])
        added = round(round(total, 2) - round(earned, 2), 2)
        # The reference shows what may be changed. An imported suite says so in its assertions.
        changes = not self._assignment.config.has_foreign_checks and any(
            result.changed - self.suite.rehearsal.changes for result in results.values()
        )
        return Marks(
            min(points, round(total * (SHARE_IF_ARGUMENTS_CHANGE if changes else 1), 2)),
            list(checks),
            changes,
            tuple(result.failure for result in results.values() if result.failure),
            frozenset().union(*(result.disputed_orders for result in results.values())),
            MethodCredit(credit.mistake, credit.share, added) if credit and added else None,
            frozenset(case.id for case in failed),
        )

    def _add_up(self, exercise: str, failed: frozenset[Case]) -> tuple[float, list[CheckResult]]:
        """The points that the other cases earn, and each check's part in them."""
        checks, points = self._checks[exercise], self._assignment.exercises[exercise].points
        counts = [(each.weight, len(set(each.cases) - failed), len(each.cases)) for each in checks]
        earned = share(points, counts)
        maxima = share(points, [(weight, cases, cases) for weight, _, cases in counts])
        rows = zip(checks, earned, maxima, strict=True)
        return sum(earned), [_result(*row, failed) for row in rows]

    def _results(
        self, cases: list[Case], session: Session, budget: Budget
    ) -> Iterator[tuple[Case, CaseResult, list[Reply]]]:
        """In the order of the file, since the student's module may have state."""
        for is_planned, group in groupby(cases, lambda case: bool(case.plan)):
            batch = list(group)
            session.question = batch[0].exercise
            calls = [call for case in batch for call in case.plan]
            replies = iter(session.ask(calls, budget))
            for case in batch:
                own = list(islice(replies, len(case.plan)))
                result = is_planned and self._from_replies(case, own)
                yield case, result or self.suite.run(case, session, budget), own

    def _from_replies(self, case: Case, replies: list[Reply]) -> CaseResult | None:
        """None if they are not enough to go on."""
        key = case, hashlib.blake2b(_pack(replies), digest_size=20).digest()
        if result := self._verdicts.get(key):
            return result
        if accident := next((each.failure for each in replies if not each.value), None):
            return CaseResult(NoAnswer(accident), accident)
        is_whole = all(reply.is_whole for reply in replies)
        if result := self.suite.run_on_replies(case, replies) if is_whole else None:
            # The exception itself would keep every frame of the run alive.
            result = replace(result, error=result.error and _FAILED)
            if len(self._verdicts) < _MAX_VERDICTS:
                self._verdicts[key] = result
        return result


def _result(check: Check, score: float, maximum: float, failed: frozenset[Case]) -> CheckResult:
    count = len(set(check.cases) - failed)
    hint = "" if count == len(check.cases) else check.hint
    return CheckResult(
        check.title, round(score, 2), round(maximum, 2), count, len(check.cases), hint
    )
