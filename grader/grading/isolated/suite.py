"""Run cases in the isolated run: in a batch where that is safe, and otherwise live."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

import msgspec

from grader.grading.cases import Case, CaseResult
from grader.grading.comparison.values import Undecided
from grader.grading.isolated.check_module import CheckModule
from grader.grading.isolated.live_run import LiveRun
from grader.grading.isolated.planned_run import run_on_replies
from grader.protocol.calling import NoAnswer
from grader.protocol.messages import Reply
from grader.sandbox.session import Budget, Session

# Beyond the usual budget, code may use this many times the reference's operations and callbacks.
_BUDGET_MULTIPLE = 10
_MAX_KEPT_RESULTS = 200_000
_FAILED = AssertionError("the check failed")
_pack = msgspec.msgpack.Encoder().encode


class Suite:
    """One file of checks, with what the reference did in it, ready to run on anybody's code."""

    def __init__(self, checks: CheckModule) -> None:
        self.checks = checks
        self.live = LiveRun(checks)
        self.rehearsal = checks.rehearsal
        self.answer_rules = checks.answer_rules
        # A planned case sees nothing of a student but the replies, so equal ones need one run.
        self._results_by_replies: dict[tuple[Case, bytes], CaseResult] = {}

    def cases(self, exercise: str) -> list[Case]:
        """Return an exercise's cases, in the order of the file."""
        return [case for case in self.rehearsal.cases if case.exercise == exercise]

    def budget(self, exercise: str) -> Budget:
        """Return what a student's code may use in all the cases of an exercise."""
        budget, cases = Budget.of(self.checks.assignment.config), self.cases(exercise)
        budget.operations += _BUDGET_MULTIPLE * sum(case.operations for case in cases)
        budget.callbacks += _BUDGET_MULTIPLE * sum(case.callbacks for case in cases)
        return budget

    def run(
        self, cases: list[Case], session: Session, budget: Budget
    ) -> Iterator[tuple[Case, CaseResult, list[Reply]]]:
        """Yield each case with its result, and with the replies to its plan if it has one.

        The calls of neighbouring planned cases are sent in one batch, and each check then runs on
        the replies. Any other case runs live. Cases keep the order of the file, since the student's
        module may have state.
        """
        for is_planned, group in groupby(cases, lambda case: bool(case.plan)):
            batch = list(group)
            session.question = batch[0].exercise
            replies = iter(session.ask([call for case in batch for call in case.plan], budget))
            for case in batch:
                case_replies = list(islice(replies, len(case.plan)))
                result = self._run_planned(case, case_replies) if is_planned else None
                yield case, result or self.live.run(case, session, budget), case_replies

    def passes(self, exercise: str, session: Session, budget: Budget) -> bool:
        """Tell whether every case of an exercise passes. It stops at the first that does not."""
        return not any(
            result.error
            for case in self.cases(exercise)
            for _, result, _ in self.run([case], session, budget)
        )

    def _run_planned(self, case: Case, replies: list[Reply]) -> CaseResult | None:
        """Run a case on the replies to its plan, or reuse the result of identical replies.

        Return None if the replies are not enough to go on, so that the case must be run live.
        """
        key = case, hashlib.blake2b(_pack(replies), digest_size=20).digest()
        if result := self._results_by_replies.get(key):
            return result
        if accident := next((reply.failure for reply in replies if not reply.value), None):
            # A value that holds itself has no copy, but can cross a live connection.
            return None if accident.cause == "size" else CaseResult(NoAnswer(accident), accident)
        if not all(reply.is_whole and not reply.output.is_cut for reply in replies):
            return None
        # An earlier student may have changed the checks' objects, so import the file anew.
        if self.live.has_lent:
            self.live.disconnect()
        result = run_on_replies(self.checks, case, replies)
        if result is None:
            return None
        # The exception itself would keep every frame of the run alive.
        is_undecided = isinstance(result.error, Undecided)
        error = Undecided(str(result.error)) if is_undecided else result.error and _FAILED
        result = replace(result, error=error)
        if len(self._results_by_replies) < _MAX_KEPT_RESULTS:
            self._results_by_replies[key] = result
        return result
