"""A file of checks, imported in the trusted process, whose cases pytest runs on demand."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest

from grader.grading.cases import Case, CaseResult, ModuleNames, Rehearsal
from grader.grading.check_file import CheckFile
from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.expected_output import NoScore
from grader.grading.comparison.figures.fetching import close_figures
from grader.grading.comparison.step_comparison import Comparison
from grader.grading.comparison.steps import Step
from grader.grading.course_code import forget_reference_modules, is_of_reference, without_bytecode
from grader.grading.isolated import scripts
from grader.grading.isolated.fixtures import Fixtures, derive_seed
from grader.grading.isolated.guard import CannotCross
from grader.grading.isolated.pytest_session import PytestSession
from grader.grading.isolated.student_imports import PYPLOT, StudentImports
from grader.grading.isolated.surroundings import CheckSurroundings
from grader.grading.isolated.work_folder import WorkFolder
from grader.model.course import Assignment
from grader.protocol.calling import NoAnswer
from grader.protocol.decorators import take_score
from grader.protocol.messages import Call
from grader.protocol.undefined import require_defined
from grader.sandbox.check_run import CheckRun
from grader.sandbox.connection import Connection
from grader.sandbox.session import Budget
from grader.source.import_graph import place_on_path

_IMPORT_ERRORS = (Exception, SystemExit, NoAnswer, CannotCross, pytest.skip.Exception)


class CheckModule:
    """An imported file of checks, whose cases can be run on whatever stands for the solution."""

    def __init__(
        self,
        file: CheckFile,
        assignment: Assignment,
        rehearsal: Rehearsal,
        answer_rules: AnswerRules,
        seed: str,
        root: Path,
    ) -> None:
        self.file = file
        self.assignment = assignment
        self.rehearsal = rehearsal
        self.answer_rules = answer_rules
        # Answers a call that the reference did not meet in rehearsal. It is set by
        # `Reference.rehearse_file`, so a handout has none.
        self.ask_reference: Callable[[Call], Step | None] | None = None
        # The line to the student's process, during live runs.
        self.connection: Connection | None = None
        # pytest's items by case id, and the modules of the checks and their helpers.
        self.items: dict[str, pytest.Function] = {}
        self.modules: list[ModuleType] = []
        # Why the file could not be imported, if it could not.
        self.import_failure: CaseResult | None = None
        # In a project, why single files of tests could not be imported.
        self.broken_files: dict[str, BaseException] = {}
        # What the last case gave to `set_score`, if anything.
        self.score: float | None = None
        # The files of tests not to import, which saves time where their cases are not to be run.
        self.unneeded_files: frozenset[str] = frozenset()
        self._is_imported = False
        self._seed = seed

        remote = dict(rehearsal.interface.modules)
        if any(dotted.startswith(PYPLOT) for dotted in file.imports.values()):
            remote[PYPLOT] = ModuleNames([], {})
        # The student's objects then sit in the file's globals, and must outlast each check.
        self.imports_student = (
            assignment.rules.has_plain_run
            or PYPLOT in remote
            or not file.imported_packages.isdisjoint(remote)
        )
        own = (self._module_name(name) for name in (*file.tests, *file.conftests))
        self._imports = StudentImports(remote, {*own, *file.helper_modules})
        given = {name: data for name, data in assignment.given_files.items() if name[-3:] != ".py"}
        self.surroundings = CheckSurroundings(
            file,
            WorkFolder(root, given, file.support, assignment),
            assignment.rules,
            remote,
            scripts.redirections(self.run_script, assignment.filenames),
            has_dates=rehearsal.interface.reads_clock,
        )
        self.fixtures = Fixtures(seed, self.surroundings.work.path)

    @cached_property
    def pytest_session(self) -> PytestSession:
        """The pytest that runs these checks. It is started when it is first needed."""
        is_imported_suite = self.assignment.rules.has_plain_run
        folder = self.surroundings.work.path if is_imported_suite else self.file.path.parent
        return PytestSession(folder, self.fixtures, strict_markers=not is_imported_suite)

    def import_once(self, local: dict[str, Any] | None = None) -> CaseResult | None:
        """Import the file unless that is done, and return what prevents it, if anything does.

        Without a connection, the checks' own imports find the modules in `local`.
        """
        if not self._is_imported:
            self._is_imported = True
            self.import_failure = self._import(local or {}, may_lack_names=False)
            if self.import_failure and self.connection and self.rehearsal.is_complete:
                self.import_failure = self._import({}, may_lack_names=True)
        return self.import_failure

    def forget(self) -> None:
        """End the fixtures, so that the file is imported anew before the next case."""
        if self._is_imported:
            with self._active(""):
                self.pytest_session.tear_down()
            if self.rehearsal.has_state:
                forget_reference_modules()
        self._is_imported, self.import_failure = False, None

    def run(
        self,
        case: Case,
        solution: Any,
        pyplot: Callable[[], Any] | None = None,
        *,
        compares: bool = True,
    ) -> BaseException | None:
        """Run a case with `solution` as its `student`, and return what made it fail, if anything.

        pytest calls the check, and takes its `student` and `agrees` from fixtures.py. Each call
        through `agrees` goes to the Comparison that is made here. `pyplot` gives the module that
        the solution draws with.
        """
        self.score = None
        if not (item := self.items.get(case.id)):
            missing = LookupError("this check is no longer in its file")
            return self.broken_files.get(self.file.file_of(case.id), missing)
        self.answer_rules.disputed_orders.clear()
        comparison = Comparison(
            self.answer_rules,
            case.exercise,
            self.surroundings.folder,
            case.steps if self.rehearsal.is_complete else None,
            self._ask_reference,
            self.rehearsal.interface.procedures,
        )
        comparison.pyplot = pyplot if self.rehearsal.interface.draws else None
        if self.connection and self.connection.run:
            comparison.callbacks_made = self.connection.run.callbacks_made
        self.fixtures.solution = solution
        self.fixtures.comparison = comparison if compares else None
        with self._active(case.id):
            function = item.function
            try:
                if self._may_lack_names:
                    parameters = item.callspec.params if hasattr(item, "callspec") else {}
                    require_defined(function, parameters.values())
                if comparison.pyplot and self.assignment.rules.has_authored_checks:
                    close_figures(comparison.pyplot())  # or a case would draw on an earlier one's
                error = self.pytest_session.run(item)
            except NoAnswer as undefined:
                error = undefined
            except pytest.exit.Exception:
                error = CannotCross("it calls pytest.exit")
            self.score, shortfall = take_score(function)
        if type(error) is NoScore:
            case.has_no_score |= not self.rehearsal.is_complete
            error = None if case.has_no_score else error
        error = self.surroundings.guard.refusal or error or comparison.mismatch
        return error or shortfall or comparison.undecided

    def run_script(self, file: str, arguments: list[str] | None, typed: str | None) -> None:
        """Run one of the student's files as a program, in the student's process."""
        if not self.connection:
            raise CannotCross("it runs a script while no student's process is at hand")
        self.connection.perform("script", file, arguments, typed)

    def line_that_raised(self, error: BaseException, case_id: str = "") -> int:
        """Return the innermost line of a case's file that `error` came through; 0 if none."""
        frames = traceback.walk_tb(error.__traceback__)
        file = str(self.file.on_disk(self.file.file_of(case_id)))
        lines = [line for frame, line in frames if frame.f_code.co_filename == file]
        return lines[-1] if lines else 0

    def _ask_reference(self, call: Call) -> Step | None:
        with self.surroundings.patches_toggled():  # this is the grader's work, and not the check's
            return self.ask_reference(call) if self.ask_reference else None

    @contextmanager
    def _active(self, case_id: str) -> Iterator[None]:
        self.pytest_session  # noqa: B018  (it must start among the real streams and folder)
        seed = derive_seed(self._seed, case_id)
        with without_bytecode(), self._imports.active(), self.surroundings.active(seed):
            yield

    def _import(self, local: dict[str, Any], *, may_lack_names: bool) -> CaseResult | None:
        connection, rehearsal = self.connection, self.rehearsal
        self._may_lack_names = may_lack_names
        self._imports.start(connection, local, may_lack=may_lack_names)
        allowed = rehearsal.uses if rehearsal.is_complete else None
        run = CheckRun(Budget.of(self.assignment.config), allowed)
        self.items, self.fixtures.comparison = {}, None
        if connection:
            connection.run = run
        try:
            with self._active(""):
                self._collect()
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
        if not rehearsal.is_complete:
            rehearsal.uses |= run.uses
        return None

    def _collect(self) -> None:
        file, session = self.file, self.pytest_session
        project = self.surroundings.work.path if file.project else None
        session.start_collecting()
        self.modules, self.broken_files = [], {}
        for name in file.conftests:
            session.add_conftest(self._execute(name, file.support[name], name))
        for name, source in file.tests.items():
            if name in self.unneeded_files:
                continue
            try:
                module = self._execute(name, source, str(file.on_disk(name)))
                self.items |= session.collect(module, project)
            except _IMPORT_ERRORS as error:
                # The first try on a student's code gives up, since a second may lack names.
                if not project or (self.rehearsal.is_complete and not self._may_lack_names):
                    raise
                self.broken_files[name] = error
        own = (name for name in sys.modules if name in file.helper_modules or is_of_reference(name))
        self.modules += [sys.modules[name] for name in own]

    def _execute(self, name: str, source: str | bytes, shown_as: str) -> ModuleType:
        """Run a file of checks, or a conftest.py, as the module that pytest would make of it."""
        # An imported suite finds its data beside itself.
        is_imported_suite = self.assignment.rules.has_plain_run
        folder = self.surroundings.work.path if is_imported_suite else self.file.path.parent
        dotted = self._module_name(name)
        module = sys.modules[dotted] = ModuleType(dotted)
        module.__file__, module.__package__ = str(folder / name), dotted.rpartition(".")[0]
        self.modules.append(module)
        exec(_compiled(source, shown_as), vars(module))
        return module

    def _module_name(self, file: str) -> str:
        _, name = place_on_path(file, {*self.file.support, *self.assignment.given_files})
        # A file of tests must not take the place of the engine that runs it.
        return f"test_{name}" if name.partition(".")[0] in ("grader", "reference") else name


@cache
def _compiled(source: str | bytes, shown_as: str) -> CodeType:
    return compile(source, shown_as, "exec", dont_inherit=True)
