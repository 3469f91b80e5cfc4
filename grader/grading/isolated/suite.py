"""Run the cases of one file of checks, on anybody's code."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from operator import is_
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest

from grader.grading.cases import Case, Check, ModuleNames, Rehearsal, checks_of
from grader.grading.check_file import CONFTEST, CheckFile
from grader.grading.comparison.answers import Judge
from grader.grading.comparison.step_comparison import Comparison
from grader.grading.comparison.steps import Step
from grader.grading.course_code import without_bytecode
from grader.grading.isolated import scripts
from grader.grading.isolated.fixtures import Fixtures, derive_seed
from grader.grading.isolated.guard import Audit, CannotCross
from grader.grading.isolated.local import local_pyplot
from grader.grading.isolated.planned_run import PlannedCalls, Unusable
from grader.grading.isolated.pytest_session import PytestSession
from grader.grading.isolated.student_imports import PYPLOT, StudentImports
from grader.grading.isolated.surroundings import CheckSurroundings
from grader.grading.isolated.work_folder import WorkFolder
from grader.model.course import Assignment
from grader.protocol import codec
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.messages import ALL_MODULES, Call, Failure, Reply, module_name
from grader.sandbox import modules
from grader.sandbox.check_run import CheckRun, Observer
from grader.sandbox.comparisons import GuardedConnection
from grader.sandbox.connection import Connection
from grader.sandbox.link import Ended
from grader.sandbox.session import Budget, Session


@dataclass(frozen=True)
class CaseResult:
    # What made the case fail or skip, if anything did.
    error: BaseException | None = None
    # The last thing that went wrong in the student's code, if the case failed.
    failure: Failure | None = None
    # (function or method, position) of each argument that was changed.
    changed: frozenset[tuple[str, int]] = frozenset()
    # Exercises in which only the order of an answer was in question.
    disputed_orders: frozenset[str] = frozenset()
    run: CheckRun | None = field(default=None, repr=False)


class Suite:
    def __init__(
        self,
        file: CheckFile,
        assignment: Assignment,
        rehearsal: Rehearsal,
        judge: Judge,
        seed: str,
        root: Path,
    ) -> None:
        self.file = file
        self.assignment = assignment
        self.rehearsal = rehearsal
        self.judge = judge
        # Answers a call that the reference did not meet in rehearsal. A handout has none.
        self.ask_reference: Callable[[Call], Step | None] | None = None
        self.is_rehearsing = False
        self.items: dict[str, pytest.Function] = {}
        self.module = ModuleType(file.path.stem)
        self._seed = seed
        self._connection: Connection | None = None
        # The session, stand-ins and edit that the checks last ran on.
        self._subject: tuple[object, ...] = (None, None, None)
        self._is_collected = False
        # Why the file could not be imported.
        self._obstacle: CaseResult | None = None
        self._already_run: set[str] = set()
        # Student code has held some of the file's own objects since it was imported.
        self._has_lent = False
        self._is_rough = False

        config, names = assignment.config, dict(rehearsal.interface.modules)
        names |= {PYPLOT: ModuleNames([], {})} if "pyplot" in file.words else {}
        packages = {path.partition(".")[0] for path in file.imports.values()}
        # The student's objects then sit in the file's globals, and must outlast each check.
        self.imports_student = (
            config.is_imported or PYPLOT in names or not packages.isdisjoint(names)
        )
        helpers = [module_name(name[:-3]) for name in file.support if name.endswith(".py")]
        self._imports = StudentImports(names, helpers)
        given = {name: it for name, it in assignment.given_files.items() if name[-3:] != ".py"}
        work = WorkFolder(root, given, file.support, assignment.shared_data, config.limits.disk_mb)
        runs_scripts = not file.words.isdisjoint({"subprocess", "runpy"})
        self.surroundings = CheckSurroundings(
            file,
            work,
            names,
            scripts.redirections(self._run_script, assignment.filenames) if runs_scripts else [],
            is_imported=config.has_foreign_checks,
            has_dates=rehearsal.interface.reads_clock,
        )
        self.fixtures = Fixtures(seed, work.path)

    def cases(self, exercise: str) -> list[Case]:
        return [case for case in self.rehearsal.cases if case.exercise == exercise]

    def checks(self, exercise: str) -> list[Check]:
        return checks_of(self.cases(exercise))

    def run(
        self, case: Case, session: Session, budget: Budget, observer: Observer | None = None
    ) -> CaseResult:
        """Run a case live, on the code in `session`."""
        if failure := budget.exhaustion:
            return CaseResult(NoAnswer(failure), failure)
        session.question = case.exercise
        if obstacle := self.prepare(session, case.id):
            return obstacle
        connection = self._connection
        assert connection
        allowed = None if self.is_rehearsing else case.uses | self.rehearsal.uses
        connection.run = run = CheckRun(budget, allowed, observer)
        try:
            error = self._run_item(case, self._solution(connection), self._pyplot)
        finally:
            connection.run = None
            self._has_lent |= run.lends
            if not self.imports_student:
                connection.new_scope()
        if run.breakdown:
            raise run.breakdown
        if connection.is_alive:
            try:
                connection.link.inspect_resources()
            except Ended as ended:
                run.accident = session.lose(ended.failure, budget)
        if run.accident and not isinstance(error, CannotCross):
            error = NoAnswer(run.accident)
        failure = (run.accident or run.last_failure) if error else None
        if failure and failure.builtin == "StopIteration" and not isinstance(error, StopIteration):
            failure = run.accident  # that is only how a loop ends
        return CaseResult(error, failure, frozenset(run.changed), self._disputed(), run)

    def run_on_replies(self, case: Case, replies: list[Reply]) -> CaseResult | None:
        """Run a case on the replies to its plan. None if the check asks for more than that."""
        limit = self.assignment.config.limits.answer_mb << 20
        failures: list[tuple[BaseException, Failure | None]] = []

        def answer(number: int) -> Any:
            __tracebackhide__ = True
            reply = replies[number]
            self.surroundings.incoming(reply.output, {})
            try:
                return outcome(reply, limit, case.uses, self.surroundings.received)
            except BaseException as error:
                failures.append((error, reply.failure))
                raise

        if self._has_lent:  # these replies may be another student's
            self.close()
        if case.only_compares and all(reply.is_only_a_value for reply in replies):
            if all(
                self.judge.is_plainly_right(step.call, reply.value, step.value, case.exercise)
                for step, reply in zip(case.steps, replies, strict=True)
            ):
                return CaseResult()
            error = self._compare(case, answer)
        elif obstacle := self._collect_once():
            return obstacle
        else:
            planned = PlannedCalls(case.plan, answer)
            error = self._run_item(case, planned, None)
            if planned.has_strayed:
                return None
        error = next((each for each, _ in failures if isinstance(each, NoAnswer)), error)
        failure = failures[-1][1] if failures and error else None
        return CaseResult(error, failure, frozenset(), self._disputed())

    def makes_its_calls_unanswered(self, case: Case) -> bool:
        """Whether a check makes every call of its plan before it has used any answer."""
        planned = PlannedCalls(case.plan, lambda _: Unusable())
        self._collect_once()
        self._run_item(case, planned, None, compares=False)
        return planned.made == len(case.plan) and not planned.has_strayed

    def run_here(self, case: Case, solution: Any, modules: dict[str, Any]) -> CaseResult:
        """Run a case on trusted code in this process. The checks import it as `modules`."""
        if self._has_state:
            self.close()
        obstacle = self._collect_once(modules)
        return obstacle or CaseResult(self._run_item(case, solution, local_pyplot))

    def prepare(self, session: Session, case_id: str = "") -> CaseResult | None:
        """Connect to the session's process, and import the checks. Returns what prevents that."""
        subject = session, session.stand_ins, session.edit
        is_same = all(map(is_, subject, self._subject))
        if is_same and self._obstacle:
            return self._obstacle
        if not (link := session.start()):
            assert session.code.unloadable
            return CaseResult(NoAnswer(session.code.unloadable), session.code.unloadable)
        connection = self._connection
        is_connected = connection and connection.is_alive and connection.session is session
        # What was merely lent matters only to another student, who has another connection.
        keeps_traces = (self.imports_student or self.rehearsal.has_state) and not self._is_rough
        is_spent = keeps_traces and (case_id in self._already_run or not is_same)
        if is_spent or not is_connected:
            self.close()
            self._connection = GuardedConnection(session, link, self.surroundings)
        self._subject = subject
        self._already_run.add(case_id)
        return self._collect_once()

    def close(self) -> None:
        """End the fixtures that hold a student's objects, and undo the student's changes."""
        if self._has_state and self._is_collected:
            with self._active(""):
                self._pytest.tear_down()
            self._is_collected, self._obstacle, self._has_lent = False, None, False
        if self._connection:
            self._connection.new_scope()
        self.surroundings.reset()
        self._connection, self._already_run = None, set()

    @contextmanager
    def roughly(self) -> Iterator[None]:
        """Within it, a run sees the traces of earlier ones. That is quick, but gives no marks."""
        self._is_rough = True
        try:
            yield
        finally:
            self._is_rough = False

    def locate(self, error: BaseException) -> str:
        """The file of checks, and the line of it that raised `error`."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self.file.path)]
        return f"{self.file.path.name}, line {lines[-1]}" if lines else self.file.path.name

    @property
    def _has_state(self) -> bool:
        """Whether a run leaves traces in the file's objects, so that it must be imported anew."""
        return self.imports_student or self.rehearsal.has_state or self._has_lent

    @cached_property
    def _pytest(self) -> PytestSession:
        strict = not self.assignment.config.is_imported
        folder = self.surroundings.work.path if not strict else self.file.path.parent
        return PytestSession(folder, self.file.words, self.fixtures, strict=strict)

    @contextmanager
    def _active(self, name: str) -> Iterator[Audit]:
        self._pytest  # noqa: B018  (it must start among the real streams and folder)
        seed = derive_seed(self._seed, name)
        with without_bytecode(), self._imports.active(), self.surroundings.active(seed) as audit:
            yield audit

    def _collect_once(self, local: dict[str, Any] | None = None) -> CaseResult | None:
        if not self._is_collected:
            self._is_collected = True
            self._obstacle = self._collect(self._connection, local or {})
        return self._obstacle

    def _collect(self, connection: Connection | None, local: dict[str, Any]) -> CaseResult | None:
        name = self.file.path.stem
        self._imports.start(connection, name, local)
        allowed = None if self.is_rehearsing else self.rehearsal.uses
        run = CheckRun(Budget.of(self.assignment.config), allowed)
        # An imported suite finds its data beside itself.
        is_imported = self.assignment.config.is_imported
        file = self.surroundings.work.path / self.file.path.name if is_imported else self.file.path
        self.items, self.fixtures.comparison = {}, None
        if connection:
            connection.run = run
        try:
            with self._active(""):
                helper = self.file.support.get(CONFTEST)
                conftest = (
                    _executed("conftest", helper, file.with_name(CONFTEST)) if helper else None
                )
                self.module = _executed(name, self.file.source, file, str(self.file.path))
                self.items = self._pytest.collect(self.module, conftest)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's `skip` and `exit` among them
            return CaseResult(error, run.accident or run.last_failure, run=run)
        finally:
            self._imports.finish_importing()
            if connection:
                connection.run = None
            if run.breakdown:
                raise run.breakdown
        if self.is_rehearsing:
            self.rehearsal.uses |= run.uses
        return None

    def _run_item(
        self, case: Case, solution: Any, pyplot: Callable[[], Any] | None, *, compares: bool = True
    ) -> BaseException | None:
        if not (item := self.items.get(case.id)):
            return LookupError("this check is no longer in its file")
        comparison = self._new_comparison(case)
        comparison.pyplot = pyplot if self.rehearsal.interface.draws else None
        self.fixtures.solution, self.fixtures.comparison = (
            solution,
            comparison if compares else None,
        )
        with self._active(case.id) as audit:
            try:
                if self.imports_student:
                    parameters = item.callspec.params if hasattr(item, "callspec") else {}
                    modules.require_defined(item.function, parameters.values())
                error = self._pytest.run(item)
            except NoAnswer as undefined:
                error = undefined
            except pytest.exit.Exception:
                error = CannotCross("it calls pytest.exit")
        return audit.refusal or error or comparison.mismatch

    def _compare(self, case: Case, answer: Callable[[int], Any]) -> BaseException | None:
        """Do all that a case which only compares would do. pytest would take five times as long."""
        comparison, folder = self._new_comparison(case), self.surroundings.folder
        with self._active(case.id):
            try:
                for number, step in enumerate(case.steps):
                    comparison.require(step.call, answer(number), codec.decode(step.value, folder))
            except (Exception, NoAnswer, CannotCross, pytest.fail.Exception) as error:
                return error
        return None

    def _new_comparison(self, case: Case) -> Comparison:
        self.judge.disputed_orders.clear()
        return Comparison(
            self.judge,
            case.exercise,
            self.surroundings.folder,
            None if self.is_rehearsing else case.steps,
            self.ask_reference,
            self.rehearsal.interface.procedures,
        )

    def _disputed(self) -> frozenset[str]:
        return frozenset(self.judge.disputed_orders)

    def _solution(self, connection: Connection) -> Any:
        config = self.assignment.config
        if config.is_imported:
            return None
        proxy = modules.ModuleProxy(
            ALL_MODULES if config.files else self.assignment.name, connection
        )
        modules.know_functions(proxy, connection.session.functions)
        for each in config.exercises:
            if each.script:
                modules.provide(
                    proxy, each.name, partial(scripts.run_script, self._run_script, each.script)
                )
        return proxy

    def _run_script(self, file: str, arguments: list[str] | None, typed: str | None) -> None:
        assert self._connection
        self._connection.perform("script", file, arguments, typed)

    def _pyplot(self) -> Any:
        assert self._connection
        return modules.ModuleProxy(PYPLOT, self._connection)


@cache
def _compiled(source: str | bytes, shown_as: str) -> CodeType:
    return compile(source, shown_as, "exec", dont_inherit=True)


def _executed(name: str, source: str | bytes, file: Path, shown_as: str = "") -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    exec(_compiled(source, shown_as or file.name), vars(module))
    return module
