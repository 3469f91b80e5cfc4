"""Run a case live: each thing that the check does is sent to the student's process in turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from operator import is_
from typing import Any

from grader.grading.cases import Case, CaseResult
from grader.grading.isolated import scripts
from grader.grading.isolated.check_module import CheckModule
from grader.grading.isolated.guard import REFUSED, CannotCross
from grader.grading.isolated.own_marks import share_kept
from grader.grading.isolated.student_imports import PYPLOT
from grader.protocol.calling import NoAnswer
from grader.protocol.messages import ALL_MODULES
from grader.sandbox import modules
from grader.sandbox.check_run import CheckRun, Observer
from grader.sandbox.comparisons import GuardedConnection
from grader.sandbox.connection import Connection
from grader.sandbox.link import Ended
from grader.sandbox.session import Budget, Session


class LiveRun:
    """A runner of a file of checks on each student's process in turn, with no trace of the last."""

    def __init__(self, checks: CheckModule) -> None:
        # Student code was handed some of the file's own objects, and may have changed them.
        self.has_lent = False
        self._checks = checks
        # The session, stand-ins and edit that the checks last ran on, and the cases run on them.
        self._subject: tuple[object, ...] = (None, None, None)
        self._already_run: set[str] = set()
        self._reuses_state = False

    def run(
        self, case: Case, session: Session, budget: Budget, observer: Observer | None = None
    ) -> CaseResult:
        """Run a case on the code in `session`."""
        checks, rehearsal = self._checks, self._checks.rehearsal
        if failure := budget.exhaustion:
            return CaseResult(NoAnswer(failure), failure)
        session.question = case.exercise
        if obstacle := self.connect(session, case.id):
            return obstacle
        connection = checks.connection
        assert connection
        allowed = case.uses | rehearsal.uses if rehearsal.is_complete else None
        connection.run = run = CheckRun(budget, allowed, observer)
        try:
            pyplot = partial(modules.ModuleProxy, PYPLOT, connection)
            error = checks.run(case, self._student_fixture(connection), pyplot)
        finally:
            connection.run = None
            self.has_lent |= run.lends
            if not checks.imports_student:
                connection.new_scope()
        if run.breakdown:
            raise run.breakdown
        if connection.is_alive:
            try:
                connection.link.inspect_resources()
            except Ended as ended:
                run.accident = session.lose(ended.failure, budget)
        if isinstance(error, CannotCross):
            return CaseResult(error, REFUSED, run=run)
        if run.accident:
            error = NoAnswer(run.accident)
        failure = (run.accident or run.last_failure) if error else None
        if failure and failure.builtin == "StopIteration" and not isinstance(error, StopIteration):
            failure = run.accident  # that is only how a loop ends
        disputed = frozenset(checks.answer_rules.disputed_orders)
        score = None if run.accident else checks.score
        changed = frozenset(run.changed)
        return CaseResult(error, failure, changed, disputed, run, score, share_kept(error))

    def connect(self, session: Session, case_id: str = "") -> CaseResult | None:
        """Connect to the session's process, and import the checks. Return what prevents that."""
        checks = self._checks
        subject = session, session.stand_ins, session.edit
        is_same_subject = all(map(is_, subject, self._subject))
        if is_same_subject and checks.import_failure:
            return checks.import_failure
        if not (link := session.start()):
            assert session.code.unloadable
            return CaseResult(NoAnswer(session.code.unloadable), session.code.unloadable)
        connection = checks.connection
        is_connected = connection and connection.is_alive and connection.session is session
        # What was merely lent matters only to another student, who has another connection.
        keeps_traces = checks.imports_student or checks.rehearsal.has_state
        is_another_run = case_id in self._already_run or not is_same_subject
        if not is_connected or (keeps_traces and is_another_run and not self._reuses_state):
            self.disconnect()
            checks.connection = GuardedConnection(session, link, checks.surroundings)
        self._subject = subject
        self._already_run.add(case_id)
        return checks.import_once()

    def disconnect(self) -> None:
        """End the fixtures that hold a student's objects, and undo the student's changes."""
        checks = self._checks
        if self.has_traces:
            checks.forget()
            self.has_lent = False
        if checks.connection:
            checks.connection.new_scope()
        checks.surroundings.reset()
        checks.connection, self._already_run = None, set()

    @property
    def has_traces(self) -> bool:
        """Whether a run leaves traces in the file's objects, so that it must be imported anew."""
        return self._checks.imports_student or self._checks.rehearsal.has_state or self.has_lent

    @contextmanager
    def reusing_state(self) -> Iterator[None]:
        """Run checks without importing their file anew. It is faster, and not used for marks."""
        self._reuses_state = True
        try:
            yield
        finally:
            self._reuses_state = False

    def _student_fixture(self, connection: Connection) -> Any:
        assignment = self._checks.assignment
        if assignment.rules.has_plain_run:
            return None
        name = ALL_MODULES if assignment.config.files else assignment.name
        proxy = modules.ModuleProxy(name, connection)
        modules.know_functions(proxy, connection.session.functions)
        for exercise in assignment.config.exercises:
            if exercise.script:
                script = partial(scripts.run_script, self._checks.run_script, exercise.script)
                modules.provide(proxy, exercise.name, script)
        return proxy
