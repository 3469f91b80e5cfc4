"""The reference solution, which runs as a student's does, and the rehearsal of checks on it."""

import ast
import math
import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec import structs

from grader.errors import UserError
from grader.grading.cases import Interface, ModuleNames, Rehearsal
from grader.grading.catalogue import Mistake, read_catalogue
from grader.grading.check_file import CheckFile
from grader.grading.comparison.answers import Judge
from grader.grading.comparison.steps import Step
from grader.grading.course_code import read_source, running_here, use_reference
from grader.grading.isolated.rehearsing import Fault, Rehearser, describe_failure
from grader.grading.isolated.suite import Suite
from grader.grading.notebook_session import open_session
from grader.grading.public_tests import public_part
from grader.grading.requirements import always_imported, require_installed
from grader.grading.submission_code import code_of
from grader.model.course import Assignment, Course
from grader.protocol import codec
from grader.protocol.messages import Call, Reply, module_name
from grader.protocol.services import TURN_TO
from grader.sandbox import libraries
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session
from grader.source.statements import bound_by

Function = ast.FunctionDef | ast.AsyncFunctionDef

# A statement of a student's notebook may take this many times as long as all of the reference.
_TIME_ROOM = 4
_LONGEST_NOTEBOOK_SECONDS = 1800


class UnsoundChecks(UserError):
    """The reference does not pass its own checks."""

    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults
        problems = "".join(f"\n  {fault}" for fault in dict.fromkeys(faults))
        super().__init__(
            f"the reference does not get full marks on this machine:{problems}",
            "Mend the check or the reference; until then, no mark would be right.",
        )


class FailedLine(UserError):
    """A line of a source notebook's solution does not run."""

    def __init__(self, line: str, reason: str, file: Path) -> None:
        self.line, self.reason = line, reason
        problem = f"a line of the solution fails: {reason}\n    {line}"
        super().__init__(problem, "Mend it; until then, no mark would be right.", file)


def reference_sources(course: Course, assignment: Assignment) -> dict[str, str]:
    """A solution's files, and the reference's other modules that they import, directly or not."""
    files = {name[:-3]: file for name, file in course.solution_files(assignment).items()}
    siblings = {file.stem: file for file in course.reference.glob("*.py")}
    sources: dict[str, str] = {}
    wanted = [*files, *assignment.config.uses]
    for module in wanted:
        sources[module] = text = read_source((siblings | files)[module])[0]
        imports = " ".join(re.findall(r"^\s*(?:from|import) .*", text, re.MULTILINE))
        named = dict.fromkeys(re.findall(r"\w+", imports))
        wanted += [name for name in named if name in siblings and name not in wanted]
    return sources


class Reference:
    def __init__(self, course: Course, assignment: Assignment, launcher: Launcher) -> None:
        self.course = course
        self.assignment = assignment
        self.launcher = launcher
        self.judge = Judge(assignment)
        self._require_current()
        self.sources = reference_sources(course, assignment)
        self._require_libraries()
        if assignment.config.source:
            assignment.allow_seconds(self._notebook_seconds())
        self.session = open_session(launcher, assignment.config, self.code(self.sources))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.session.close()

    def code(self, sources: dict[str, str]) -> Code:
        """Any solution's sources, ready to run."""
        return code_of(self.assignment, self.interface, sources, {})

    @cached_property
    def hidden_file(self) -> CheckFile:
        name = self.assignment.name
        return CheckFile.in_course(self.course.hidden_checks(name), self.course.support(name))

    @cached_property
    def public_file(self) -> CheckFile:
        assignment = self.assignment
        if assignment.config.is_imported:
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
        given = self.assignment.given_files.items()
        trees = {name[:-3]: ast.parse(text) for name, text in given if name.endswith(".py")}
        own = (name[:-3] for name in self.assignment.filenames)
        return {key: ast.parse(self.sources[key]) for key in own} | trees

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
        config, trees = self.assignment.config, self.trees
        modules = {module_name(key): _names_in(tree, key) for key, tree in trees.items()}
        for name in list(modules):  # a package needs no __init__.py
            while name := name.rpartition(".")[0]:
                modules.setdefault(name, ModuleNames([], {}, is_package=True))
        scripts = {each.script[:-3] for each in config.exercises if each.script}
        loaded = [name[:-3] for name in self.assignment.filenames]
        if config.is_imported:
            at_once = self.hidden_file.imported_at_once
            loaded = [key for key in trees if module_name(key) in at_once]
        elif scripts:
            loaded = [key for key in loaded if key not in scripts or self._has_exercises(key)]
        nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        functions = [node for node in nodes if isinstance(node, Function)]
        answering = {node.name for node in functions if _gives_a_value(node)}
        procedures = {node.name for node in functions} - answering
        texts = [*self.sources.values(), *map(ast.unparse, trees.values())]
        own = {key.partition("/")[0] for key in (*self.sources, *trees)}
        imports = libraries.imported_by([*texts, *self.hidden_file.sources])
        return Interface(
            modules,
            loaded,
            frozenset(procedures | {each.name for each in config.exercises if each.script}),
            frozenset(name for name in imports if name.partition(".")[0] not in own),
            any(re.search(r"^\s*(from|import) (date)?time\b", text, re.M) for text in texts),
        )

    def _has_exercises(self, key: str) -> bool:
        names = {
            each.name.partition(".")[0]
            for each in self.assignment.config.exercises
            if not each.script
        }
        return not names.isdisjoint(_names_in(self.trees[key], key).defined)

    def replies(self, calls: list[Call]) -> list[Reply]:
        seconds = self.assignment.config.limits.seconds
        return self.session.ask(calls, Budget(seconds, seconds * (2 + len(calls))))

    def hidden_suite(self, seed: str) -> Suite:
        suite = self.rehearsed(self.hidden_file, seed)
        for name in self.assignment.checked:
            if not suite.cases(name):
                test = self.assignment.exercises[name].test
                remedy = (
                    "Take it out of assignment.yaml." if test else f"Add a function test_{name}."
                )
                raise UserError(f"no check covers `{name}`", remedy, self.hidden_file.path)
        self.judge.plainly_ordered = suite.rehearsal.plainly_ordered
        return suite

    def public_suite(self) -> Suite:
        return self.rehearsed(self.public_file, seed="")

    def rehearsed(self, file: CheckFile, seed: str) -> Suite:
        """Run every case once, to learn what it does and to catch a broken check."""
        suite, rehearser = self.try_out(file, seed)
        if rehearser.faults:
            raise UnsoundChecks(rehearser.faults)
        return suite

    def try_out(self, file: CheckFile, seed: str) -> tuple[Suite, Rehearser]:
        use_reference(self.course)  # another course may have been opened since
        suite = Suite(
            file, self.assignment, Rehearsal(self.interface), self.judge, seed, self.launcher.root
        )
        with open_session(self.launcher, self.assignment.config, self.session.code) as session:
            self._require_loaded(session)
            rehearser = Rehearser(suite, session)
            rehearser.rehearse()
            suite.close()
        suite.ask_reference = self._step
        return suite, rehearser

    def _require_current(self) -> None:
        name, made_from = self.assignment.name, self.assignment.config.source
        file = self.course.source(name)
        if made_from and file.exists() and self.course.source_fingerprint(name) != made_from:
            problem = "this has changed since the assignment was made from it"
            raise UserError(problem, f"Run `statgrade stubs {name}`.", file)

    def _require_libraries(self) -> None:
        trees = [*self.trees.values(), *self.hidden_file.trees]
        files = (*self.sources, *self.trees, *self.hidden_file.support, "reference")
        own = {re.split(r"[/.]", file)[0] for file in files}
        own |= {file.stem for file in self.assignment.folder.glob("*.py")}
        require_installed(self.assignment.name, set().union(*map(always_imported, trees)) - own)

    def _notebook_seconds(self) -> float:
        """The time limit that the reference's own run calls for, as a power of two."""
        unloaded = replace(self.code(self.sources), modules=[])
        budget = Budget(_LONGEST_NOTEBOOK_SECONDS, _LONGEST_NOTEBOOK_SECONDS)
        with Session(self.launcher, self.assignment.config, unloaded) as session:
            [reply] = session.ask([Call.of(TURN_TO, "")], budget)
        if reply.failure:
            problem = f"the solution does not run to its end: {describe_failure(reply.failure)}"
            raise UserError(problem, "Mend it.", self.course.solution(self.assignment.name))
        spent = _LONGEST_NOTEBOOK_SECONDS - budget.seconds
        return float(2 ** math.ceil(math.log2(max(_TIME_ROOM * spent, 1))))

    def _require_loaded(self, session: Session) -> None:
        session.start()
        code, file = session.code, self.course.solution(self.assignment.name)
        skipped = [each.failure for each in code.skipped or () if each.failure.cause != "mended"]
        if failure := code.unloadable or next(iter(skipped), None):
            problem = (
                f"the reference does not load as a student's file must: {describe_failure(failure)}"
            )
            if self.assignment.config.source and failure.file == self.assignment.filename:
                line = self.sources[self.assignment.name].split("\n")[failure.line - 1]
                # A place in the generated module would mean nothing to the author.
                reason = describe_failure(structs.replace(failure, line=0))
                raise FailedLine(line, reason, self.course.source(self.assignment.name))
            raise UserError(problem, "Mend it; until then, no mark would be right.", file)
        config = self.assignment.config
        in_code = (each for each in config.exercises if not (each.written and config.source))
        wanted = (name for each in in_code for name in each.definitions)
        if missing := [name for name in wanted if name not in code.outline.mentions]:
            names = ", ".join(f"`{name}`" for name in missing)
            remedy = "Define each, or take its exercise out of assignment.yaml."
            raise UserError(f"it does not define {names}", remedy, file)

    def _step(self, call: Call) -> Step | None:
        """What the reference makes of a call. None unless that is a matter of data alone."""
        if call.function in self.interface.procedures or any(
            b"opaque" in a for a in call.arguments
        ):
            return None
        [reply] = self.replies([call])
        if reply.failure:
            return Step(call, raised=reply.failure.exception or "an error", is_function=True)
        has_effects = reply.value == codec.encode(None) and (reply.changed or reply.output.printed)
        if has_effects or b"opaque" in reply.value:
            return None
        return Step(call, reply.value, changed=tuple(reply.changed), is_function=True)


def _names_in(tree: ast.Module, key: str) -> ModuleNames:
    statements = [each for each in tree.body if not isinstance(each, ast.Import | ast.ImportFrom)]
    defined = [name for each in statements for name in bound_by(each)]
    relative = (each for each in tree.body if isinstance(each, ast.ImportFrom) and each.level)
    defined += [name for each in relative for name in bound_by(each) if name != "*"]
    aliases = (alias for each in tree.body if isinstance(each, ast.Import) for alias in each.names)
    libraries = {a.asname or a.name: a.name for a in aliases if a.asname or "." not in a.name}
    return ModuleNames(list(dict.fromkeys(defined)), libraries, key.endswith("/__init__"))


def _gives_a_value(function: Function) -> bool:
    pending: list[ast.AST] = list(function.body)
    for node in pending:
        is_none = (
            isinstance(value := getattr(node, "value", None), ast.Constant) and value.value is None
        )
        if isinstance(node, ast.Yield | ast.YieldFrom) or (
            isinstance(node, ast.Return) and value and not is_none
        ):
            return True
        if not isinstance(node, Function | ast.Lambda | ast.ClassDef):
            pending += ast.iter_child_nodes(node)
    return isinstance(function, ast.AsyncFunctionDef)
