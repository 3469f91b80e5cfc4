"""The reference solution, which runs as a student's does, and the rehearsal of checks on it."""

import ast
import hashlib
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec import structs

from grader.errors import UserError
from grader.files import read_files
from grader.grading.cases import Interface, Rehearsal
from grader.grading.catalogue import Mistake, read_catalogue
from grader.grading.check_file import CheckFile
from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.conventions import Conventions
from grader.grading.comparison.objects import holds_objects
from grader.grading.comparison.steps import Step
from grader.grading.course_code import read_source, running_here, use_reference
from grader.grading.faults import Fault, UnsoundChecks, describe_failure
from grader.grading.fitted_limits import LONGEST_NOTEBOOK_SECONDS, FittedLimits
from grader.grading.interface import Function, imported_packages, interface_of
from grader.grading.isolated.check_module import CheckModule
from grader.grading.isolated.rehearsing import rehearse
from grader.grading.isolated.suite import Suite
from grader.grading.notebook_session import open_session
from grader.grading.notebook_suite import rehearse_notebook
from grader.grading.notebook_tests import tests_in
from grader.grading.plain_suite import PlainSuite, rehearse_plainly
from grader.grading.public_tests import public_part
from grader.grading.requirements import always_imported, require_installed
from grader.grading.submission_code import code_of
from grader.model.course import Assignment, Course
from grader.protocol import codec
from grader.protocol.messages import Call, Decorators, Reply
from grader.protocol.services import TURN_TO
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session
from grader.source.import_graph import files_reached

_ARRAY_LIBRARIES = {"numpy", "pandas", "scipy", "sklearn", "statsmodels", "torch", "datascience"}


class FailedLine(UserError):
    """A line of a source notebook's solution does not run."""

    def __init__(self, line: str, reason: str, file: Path) -> None:
        self.line, self.reason = line, reason
        problem = f"a line of the solution fails: {reason}\n    {line}"
        super().__init__(problem, "Mend it; until then, no mark would be right.", file)


def reference_sources(course: Course, assignment: Assignment) -> dict[str, str]:
    """Return a solution's files, and the reference's other modules that they need."""
    files = {name[:-3]: file for name, file in course.solution_files(assignment).items()}
    # A project's imports mean its own files, whatever the course's other assignments are called.
    others = () if assignment.project else course.reference.glob("*.py")
    siblings = {file.stem: file for file in others}
    sources: dict[str, str] = {}
    wanted = [*files, *assignment.config.uses]
    for module in wanted:
        sources[module], tree = read_source((siblings | files)[module])
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
        # A sibling may be named in `from . import name` or in `from reference.name import f`.
        dotted = [getattr(node, "module", None) or "" for node in imports]
        dotted += [alias.name for node in imports for alias in node.names]
        named = dict.fromkeys(part for name in dotted for part in name.split("."))
        wanted += [name for name in named if name in siblings and name not in wanted]
    return sources


class Reference:
    """An assignment's solution and hidden checks, which only the trusted side holds.

    Running it fits the assignment's limits. `for_release` is as for `FittedLimits`.
    """

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        launcher: Launcher,
        *,
        for_release: bool = False,
    ) -> None:
        self.course = course
        self.assignment = assignment
        self.launcher = launcher
        self._require_current()
        self.sources = reference_sources(course, assignment)
        self._require_libraries()
        self.answer_rules = AnswerRules(assignment, Conventions(uses_arrays=self._uses_arrays()))
        self.limits = FittedLimits(course, assignment, self._fingerprint(), for_release=for_release)
        self.session = open_session(launcher, assignment.config, self.code(self.sources))
        if assignment.rules.has_notebook_questions and "seconds" in self.limits.measured:
            self._time_whole_notebook()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.session.close()

    def fix_limits(self) -> None:
        """Keep the limits that the rehearsals so far call for, so that grading can begin."""
        self.limits.fix()
        self._follow_limits()

    @contextmanager
    def _measuring(self, *, lifts_time: bool = True) -> Iterator[None]:
        with self.limits.measuring(lifts_time=lifts_time):
            yield
        self._follow_limits()

    def _follow_limits(self) -> None:
        if self.session.config.limits != self.assignment.config.limits:
            self.session.close()
            self.session.config = self.assignment.config

    def _fingerprint(self) -> str:
        texts = sorted((self.sources | self.hidden_file.tests).items())
        return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]

    def code(self, sources: dict[str, str]) -> Code:
        """Return any solution's sources as code that is ready to run."""
        code = code_of(self.assignment, self.interface, sources, self._data_files)
        # The reference may be given a minute for a call, which is too long to wait out even once.
        code.may_be_endless = sources == self.sources
        return code

    @cached_property
    def _data_files(self) -> dict[str, bytes]:
        """The reference's version of the files that a student writes and that are not Python."""
        folder = self.course.solution_folder(self.assignment.name)
        return {name: (folder / name).read_bytes() for name in self.assignment.data_filenames}

    @cached_property
    def hidden_file(self) -> CheckFile:
        """The checks that give the marks."""
        name = self.assignment.name
        support = self.course.support(name)
        if project := self.assignment.project:
            return CheckFile.of_project(support, project, read_files(support))
        return CheckFile.in_course(self.course.hidden_checks(name), support)

    @cached_property
    def public_file(self) -> CheckFile:
        """The checks that students may see and run."""
        assignment = self.assignment
        if assignment.rules.has_plain_run:
            return public_part(self.hidden_file, assignment)
        return CheckFile.in_course(assignment.public_checks, assignment.public_support)

    @cached_property
    def catalogue(self) -> list[Mistake]:
        """The assignment's known mistakes."""
        use_reference(self.course)
        with running_here(self.course, self.assignment):
            return read_catalogue(self.course.mistakes(self.assignment.name), self.assignment)

    @cached_property
    def trees(self) -> dict[str, ast.Module]:
        """The modules that a student writes or is given."""
        given = self.assignment.given_files
        trees = {name[:-3]: ast.parse(given[name]) for name in self._given_modules()}
        own = (name[:-3] for name in self.assignment.filenames)
        return {key: ast.parse(self.sources[key]) for key in own} | trees

    def _given_modules(self) -> list[str]:
        """Return the given Python files that live in the student's process.

        A project hands out much that no test runs. And where the tests have a copy of their own,
        they use that, so that the student's code cannot change how it judges.
        """
        given, checks = self.assignment.given_files, self.hidden_file
        if not self.assignment.project:
            return [name for name in given if name.endswith(".py")]
        texts = {f"{key}.py": text for key, text in self.sources.items()} | checks.python_files
        files = given | {name: text.encode() for name, text in texts.items()}
        reached = files_reached(texts, files, checks.python_path)
        return [name for name in reached if name in given and name not in checks.support]

    @cached_property
    def functions(self) -> dict[str, tuple[str, Function]]:
        """The module and the tree of each top-level function."""
        return {
            node.name: (key, node)
            for key, tree in reversed(self.trees.items())
            for node in tree.body
            if isinstance(node, Function)
        }

    @cached_property
    def interface(self) -> Interface:
        """What the checks may assume of any solution."""
        return interface_of(self.assignment, self.trees, self.sources, self.hidden_file)

    def other_solution(self, solution: Path) -> Code:
        """Return the reference, with the files of another solution in the place of its own."""
        files = {self.assignment.filename: solution}
        if solution.is_dir():
            files = {name: solution / name for name in self.assignment.filenames}
        own = {name[:-3]: read_source(file)[0] for name, file in files.items() if file.exists()}
        return self.code(self.sources | own)

    def replies(self, calls: list[Call]) -> list[Reply]:
        """Return the reference's reply to each call."""
        seconds = self.assignment.config.limits.seconds
        return self.session.ask(calls, Budget(seconds, seconds * (2 + len(calls))))

    def plain_suite(self, file: CheckFile, watched: frozenset[str] = frozenset()) -> PlainSuite:
        """Take the solution through the plain run of a file. Raises UserError if it fails there.

        `watched` is for a notebook: the cases that the isolated run cannot confirm.
        """
        if self.assignment.rules.has_notebook_run:
            solution = self.code(self.sources)
            with self._measuring():
                return rehearse_notebook(self.launcher, self.assignment, file, solution, watched)
        return rehearse_plainly(self.launcher, self.assignment, file, self.code(self.sources))

    def hidden_suite(self, seed: str) -> Suite:
        """Rehearse the hidden checks for the isolated run. Raises UserError if any is unsound."""
        suite = self._sound_suite(self.hidden_file, seed)
        self.answer_rules.conventions = suite.rehearsal.conventions
        return suite

    def public_suite(self) -> Suite:
        """Rehearse the public checks for the isolated run. Raises UserError if any is unsound."""
        return self._sound_suite(self.public_file, seed="")

    def rehearse_file(
        self, file: CheckFile, seed: str, without: Collection[str] = ()
    ) -> tuple[Suite, list[Fault]]:
        """Rehearse a file of checks in the isolated run, and return it with its unsound cases.

        Those of an imported notebook are left to its plain run, as are the tests in `without`.
        """
        use_reference(self.course)  # another course may have been opened since
        assignment, rehearsal = self.assignment, Rehearsal(self.interface)
        checks = CheckModule(
            file, assignment, rehearsal, self.answer_rules, seed, self.launcher.root
        )
        suite = Suite(checks)
        is_unproved = all(exercise.proved is False for exercise in assignment.config.exercises)
        if is_unproved and assignment.rules.has_plain_run:
            return suite, []  # an imported suite, none of whose tests the isolated run can run
        # An imported notebook's test that is too slow in this run is left to its plain run.
        with (
            self._measuring(lifts_time=not assignment.rules.has_notebook_run),
            open_session(self.launcher, assignment.config, self.session.code) as session,
        ):
            if assignment.rules.has_notebook_run:
                faults = _rehearse_what_can_be(suite, session, without)
            else:
                self._require_loaded(session)
                faults = rehearse(suite, session)
        checks.ask_reference = self._expected_step
        return suite, faults

    def _sound_suite(self, file: CheckFile, seed: str) -> Suite:
        suite, faults = self.rehearse_file(file, seed)
        if self.assignment.rules.has_notebook_run:
            compared = {test.name for test in tests_in(file) if test.is_compared}
            faults = [fault for fault in faults if fault.test in compared]
        if faults:
            raise UnsoundChecks(faults)
        return suite

    def _require_current(self) -> None:
        """Raise UserError if the source notebook has changed since the assignment was made."""
        name, made_from = self.assignment.name, self.assignment.config.source
        file = self.course.source(name)
        if made_from and file.exists() and self.course.source_fingerprint(name) != made_from:
            problem = "this has changed since the assignment was made from it"
            raise UserError(problem, f"Run `statgrade stubs {name}`.", file)

    def _uses_arrays(self) -> bool:
        """Tell whether the solution imports an array library, or students are told they may."""
        trees = (*self.trees.values(), *map(ast.parse, self.sources.values()))
        imported = imported_packages(node for tree in trees for node in ast.walk(tree))
        allowed = self.assignment.config.imports.allow or ()
        return not _ARRAY_LIBRARIES.isdisjoint([*imported, *allowed])

    def _require_libraries(self) -> None:
        trees = [*self.trees.values(), *self.hidden_file.trees]
        checks, given = self.hidden_file, self.assignment.given_files
        files = (*self.sources, *given, *checks.tests, *checks.support, "reference")
        own = {part for file in files for part in file.removesuffix(".py").split("/")}
        own |= {file.stem for file in self.assignment.folder.glob("*.py")}
        own |= set(
            re.findall(r"%%(?:write)?file\b.*?(\w+)\.py", self.sources[self.assignment.main])
        )
        own |= set(self.assignment.config.optional_libraries)
        require_installed(self.assignment.name, set().union(*map(always_imported, trees)) - own)

    def _time_whole_notebook(self) -> None:
        """Run all of a notebook as one call, since a student may do its work in one statement."""
        unloaded = replace(self.code(self.sources), modules=[])
        budget = Budget(LONGEST_NOTEBOOK_SECONDS, LONGEST_NOTEBOOK_SECONDS)
        with self._measuring(), Session(self.launcher, self.assignment.config, unloaded) as session:
            [reply] = session.ask([Call.of(TURN_TO, "")], budget)
        if reply.failure:
            problem = f"the solution does not run to its end: {describe_failure(reply.failure)}"
            raise UserError(problem, "Mend it.", self.course.solution(self.assignment.name))

    def _require_loaded(self, session: Session) -> None:
        session.start()
        code, file = session.code, self.course.main_solution(self.assignment)
        skipped = [
            statement.failure
            for statement in code.skipped or ()
            if statement.failure.cause != "mended"
        ]
        if failure := code.unloadable or next(iter(skipped), None):
            problem = (
                f"the reference does not load as a student's file must: {describe_failure(failure)}"
            )
            if (
                self.assignment.rules.has_notebook_questions
                and failure.file == self.assignment.filename
            ):
                line = self.sources[self.assignment.main].split("\n")[failure.line - 1]
                # A place in the generated module would mean nothing to the author.
                reason = describe_failure(structs.replace(failure, line=0))
                raise FailedLine(line, reason, self.course.source(self.assignment.name))
            raise UserError(problem, "Mend it; until then, no mark would be right.", file)
        is_notebook = self.assignment.rules.has_notebook_questions
        wanted = (
            name
            for exercise in self.assignment.config.exercises
            if not (exercise.written and is_notebook)
            for name in exercise.definitions
        )
        if missing := [name for name in wanted if name not in code.outline.mentions]:
            names = ", ".join(f"`{name}`" for name in missing)
            remedy = "Define each, or take its exercise out of assignment.yaml."
            raise UserError(f"it does not define {names}", remedy, file)

    def _expected_step(self, call: Call) -> Step | None:
        """Ask the reference a call that it did not meet in rehearsal, and return the step.

        Return None if the call involves objects or effects, which only a rehearsal can record.
        """
        if call.function in self.interface.procedures or any(map(holds_objects, call.values())):
            return None
        [reply] = self.replies([call])
        if reply.failure:
            return Step(call, raised=reply.failure.exception or "an error", is_function=True)
        is_optional = self.answer_rules.effects(call.function) == "optional"
        may_count = reply.value == codec.encode(None) or not is_optional
        has_effects = may_count and (reply.changed or reply.output.printed)
        if has_effects or reply.has_objects:
            return None
        changed, is_converted = tuple(reply.changed), not reply.is_whole
        return Step(
            call, reply.value, changed=changed, is_function=True, any_container=is_converted
        )


def _rehearse_what_can_be(suite: Suite, session: Session, without: Collection[str]) -> list[Fault]:
    """Rehearse an imported notebook's checks, and keep in `suite` only those that are sound."""
    try:
        faults = rehearse(suite, session, without)
    except UserError as error:
        suite.live.disconnect()
        suite.rehearsal.is_complete = True
        reason = f"the isolated run cannot import the tests: {error.problem}"
        faults = [Fault(test.name, "", reason) for test in tests_in(suite.checks.file) if test.name]
    unsound = {fault.test for fault in faults}
    suite.rehearsal.cases = [case for case in suite.rehearsal.cases if case.test not in unsound]
    points = {test.id: test.out_of for test in tests_in(suite.checks.file)}
    for case in suite.rehearsal.cases:
        case.decorators = Decorators(weight=points.get(case.id) or None)
    return faults
