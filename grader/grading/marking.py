"""Mark one exercise: fetch the student's answers in one round trip, then run the checks on them."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Protocol

from grader.errors import GraderFault
from grader.grading.suite import Case, Check, Suite
from grader.model.course import Assignment
from grader.model.result import CheckResult
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Reply
from grader.sandbox.session import Budget

# A function that overwrites its arguments keeps this share of what its answers earn.
SHARE_IF_ARGUMENTS_CHANGE = 0.9
_MAX_VERDICTS = 200_000


class Source(Protocol):
    """Where answers come from: as a rule, `Session.ask`."""

    def __call__(self, calls: Sequence[Call], budget: Budget) -> list[Reply]: ...


@dataclass(frozen=True)
class Marks:
    """Only numbers and the author's own words: nothing that student code said on hidden input."""

    score: float
    checks: list[CheckResult]
    changes_arguments: bool
    # The causes, such as "time", for which failed cases had no answer.
    causes: frozenset[str]

    @property
    def all_right(self) -> bool:
        return all(check.passed == check.cases for check in self.checks)

    @property
    def perfect(self) -> bool:
        return self.all_right and not self.changes_arguments

    @property
    def fault(self) -> bool:
        return any(check.fault for check in self.checks)


def share(points: float, outcomes: Sequence[tuple[float, int, int]]) -> list[float]:
    """What each (weight, cases passed, cases) earns of `points`."""
    total = sum(weight for weight, _, _ in outcomes)
    return [points * weight / total * passed / cases for weight, passed, cases in outcomes]


class Marker:
    def __init__(self, assignment: Assignment, suite: Suite) -> None:
        self.suite = suite
        self._assignment = assignment
        # A check sees nothing of a student but the answers, so equal answers need one run.
        self._verdicts: dict[tuple[Case, bytes], bool] = {}

    def clears(self, exercise: str, source: Source, budget: Budget) -> bool:
        """Whether every case passes. It stops at the first that does not."""
        ask = partial(source, budget=budget)
        return all(self._passes(case, ask(case.plan), ask) for case in self.suite.cases(exercise))

    def mark(self, exercise: str, source: Source) -> Marks:
        ask = partial(source, budget=Budget.of(self._assignment.config))
        cases = [case for case in self.suite.cases(exercise) if not case.fault]
        fetched = iter(ask([call for case in cases for call in case.plan]))
        replies = {case: list(islice(fetched, len(case.plan))) for case in cases}
        passed = {case for case in cases if self._passes(case, replies[case], ask)}

        checks = self.suite.checks[exercise]
        counts = [(c.weight, len(passed.intersection(c.cases)), len(c.cases)) for c in checks]
        points = self._assignment.exercises[exercise].points
        earned = share(points, counts)
        maxima = share(points, [(weight, 1, 1) for weight, _, _ in counts])
        changes = any(reply.changed for each in replies.values() for reply in each)
        failed = (reply for case in cases if case not in passed for reply in replies[case])
        return Marks(
            score=min(
                points, round(sum(earned) * (SHARE_IF_ARGUMENTS_CHANGE if changes else 1), 2)
            ),
            checks=[_result(*row, passed) for row in zip(checks, earned, maxima, strict=True)],
            changes_arguments=changes,
            causes=frozenset(reply.failure.cause for reply in failed if reply.failure),
        )

    def _passes(
        self, case: Case, replies: list[Reply], ask: Callable[[list[Call]], list[Reply]]
    ) -> bool:
        """`replies` holds the answers to the case's plan, and gains those to any other calls."""
        key = case, _fingerprint(replies)
        if key in self._verdicts:
            return self._verdicts[key]
        planned = list(zip(case.plan, replies, strict=True))
        breakdowns: list[Exception] = []

        def answer(call: Call) -> Any:
            if planned and planned[0][0] == call:
                return outcome(planned.pop(0)[1])
            try:
                replies.extend(ask([call]))
            except (GraderFault, OSError) as breakdown:
                breakdowns.append(breakdown)
                raise
            return outcome(replies[-1])

        verdict = self.suite.run(case, answer) is None
        if breakdowns:  # pytest took it for a failed check
            raise breakdowns[0]
        if len(replies) == len(case.plan) and len(self._verdicts) < _MAX_VERDICTS:
            self._verdicts[key] = verdict
        return verdict


def _fingerprint(replies: list[Reply]) -> bytes:
    digest = hashlib.blake2b(digest_size=20)
    for reply in replies:
        failure = reply.failure
        seen = (
            b"!" + repr((failure.builtin, failure.message)).encode()
            if failure
            else b"=" + reply.value
        )
        digest.update(len(seen).to_bytes(4) + seen)
    return digest.digest()


def _result(check: Check, score: float, maximum: float, passed: set[Case]) -> CheckResult:
    count = len(passed.intersection(check.cases))
    fault = any(case.fault for case in check.cases)
    hint = "" if fault or count == len(check.cases) else check.hint
    return CheckResult(
        check.title, round(score, 2), round(maximum, 2), count, len(check.cases), hint, fault
    )
