"""Run the checks on mutants, to find those that get full marks."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from grader.authoring.mutants.making import is_asked_for
from grader.authoring.mutants.mutant import Mutant
from grader.authoring.mutants.sharing import is_new_container
from grader.grading.cases import Case
from grader.grading.isolated.suite import Suite
from grader.grading.prepared import Grading
from grader.grading.reference import Reference
from grader.protocol.messages import EditId, Outline
from grader.sandbox.session import Session
from grader.source.import_graph import files_reached

# A mutant that runs this long, where the reference takes milliseconds, is taken to be endless.
_MUTANT_SECONDS = 0.5

Verdict = Literal["caught", "survives", "not wrong"]


def effects_are_optional(suite: Suite, exercise: str) -> bool:
    """Tell whether work may leave out the effects of an exercise's functions that give a value."""
    return suite.answer_rules.effects(exercise) == "optional"


class Trial:
    """A runner of one assignment's checks on its mutants, each on the checks that can reach it."""

    def __init__(self, reference: Reference, grading: Grading, session: Session) -> None:
        """`session` holds the reference's code, in which each edit is made and then undone."""
        self._reference = reference
        self._grading = grading
        self._suite = grading.suite
        self._session = session
        self._cases: dict[str, list[Case]] = defaultdict(list)
        for case in self._suite.rehearsal.cases:
            self._cases[case.exercise].append(case)
        self._remembers = any(map(_may_remember, reference.trees.values()))
        self._has_traces = False
        self._unneeded_files: dict[frozenset[str], frozenset[str]] = {}
        session.start()
        outline = session.code.outline
        is_imported = not grading.rules.has_authored_checks
        # The exercises whose checks should catch a mutant, by the function or class that it is in.
        self._users = self._tests_by_name(outline) if is_imported else self._by_name(outline)

    def covers(self, mutant: Mutant) -> bool:
        """Tell whether a mutant is in code that counts for the marks."""
        return mutant.function in self._users

    def verdict(self, mutant: Mutant) -> Verdict:
        """Run the checks on a mutant, until one of them takes marks from it."""
        exercises = self._users[mutant.function]
        if mutant.is_in_an_effect and self._are_effects_free(mutant.function, exercises):
            return "not wrong"
        if mutant.edit is None:
            code = self._reference.code(self._reference.sources | mutant.sources)
            with self._grading.session(code) as session:
                survives = self._gets_full_marks(session, self._sharers(mutant))
            return "survives" if survives else "caught"
        if not self._edit_survives((mutant.function, mutant.edit), exercises):
            return "caught"
        if mutant.probe and self._edit_survives((mutant.function, mutant.probe), exercises):
            return "not wrong"
        return "survives"

    def _are_effects_free(self, function: str, exercises: list[str]) -> bool:
        """Tell whether the rules accept work without a function's effects."""
        rehearsal = self._suite.rehearsal
        if not self._grading.rules.has_authored_checks:
            return False
        # A helper's effects are those of its callers.
        called = [function] if is_asked_for(self._grading.assignment, function) else exercises
        names = {name.rpartition(".")[2] for name in called} - {"__init__"}
        return names.isdisjoint(rehearsal.interface.procedures) and all(
            effects_are_optional(self._suite, exercise) for exercise in exercises
        )

    def _sharers(self, mutant: Mutant) -> list[str]:
        """Return the exercises that shared state may reach, in the order of marking."""
        users = {*self._users[mutant.function], *self._users.get(mutant.function.split(".")[0], ())}
        return [exercise for exercise in self._grading.assignment.checked if exercise in users]

    def _edit_survives(self, edit: EditId, exercises: list[str]) -> bool:
        cases = [case for exercise in exercises for case in self._cases[exercise]]
        has_state = self._remembers or not all(case.is_plain for case in cases)
        if has_state or self._has_traces:
            self._session.close()  # an earlier mutant may have left its mark on the module's state
        self._has_traces = has_state
        with self._session.altered(None, edit), self._collecting_only(cases):
            return self._gets_full_marks(self._session, exercises)

    @contextmanager
    def _collecting_only(self, cases: list[Case]) -> Iterator[None]:
        """Have pytest pass over all other tests, if their file is imported for each mutant."""
        checks = self._suite.checks
        if not (checks.imports_student or checks.rehearsal.has_state):
            yield
            return
        names = {name for case in cases for name in case.test.split("::")}
        checks.pytest_session.wanted_names = names
        checks.unneeded_files = self._files_unneeded_by(cases)
        try:
            yield
        finally:
            checks.pytest_session.wanted_names, checks.unneeded_files = None, frozenset()
            self._suite.live.disconnect()  # so that the next run imports the file again

    def _files_unneeded_by(self, cases: list[Case]) -> frozenset[str]:
        """Return the files of tests that hold none of these cases, and that those do not import."""
        file = self._suite.checks.file
        holders = frozenset(file.file_of(case.id) for case in cases)
        if holders not in self._unneeded_files:
            contents = {name: text.encode() for name, text in file.python_files.items()}
            needed = files_reached([*holders, *file.conftests], contents, file.python_path)
            self._unneeded_files[holders] = frozenset(file.tests.keys() - {*holders, *needed})
        return self._unneeded_files[holders]

    def _gets_full_marks(self, session: Session, exercises: Iterable[str]) -> bool:
        suite, rehearsal = self._suite, self._suite.rehearsal
        has_deduction = self._grading.rules.has_authored_checks
        for exercise in exercises:
            budget = suite.budget(exercise)
            budget.per_call = min(budget.per_call, _MUTANT_SECONDS + 10 * rehearsal.slowest)
            budget.accidents = 1
            for case in self._cases[exercise]:
                [(_, result, _)] = suite.run([case], session, budget)
                if result.error or (has_deduction and result.changed - rehearsal.changes):
                    return False
        return True

    def _by_name(self, outline: Outline) -> dict[str, list[str]]:
        """Give an exercise's mutants to its own checks, and a helper's to those of any caller."""
        checked = self._grading.assignment.checked
        users: dict[str, list[str]] = {}
        for name in checked:
            owner, reach = name.partition(".")[0], outline.reach(name)
            for helper in reach | outline.reach(owner) | {owner}:
                # A method that calls the helper is likelier to catch its mutants than its siblings.
                at = 0 if "." in name and helper in reach else len(checked)
                users.setdefault(helper, []).insert(at, name)
        return users | {name: [name] for name in checked}

    def _tests_by_name(self, outline: Outline) -> dict[str, list[str]]:
        """Give a function's mutants to each imported test that may reach it."""
        rehearsal = self._suite.rehearsal
        if not (rehearsal.interface.loaded and self._cases):
            return {}
        users: dict[str, list[str]] = {name: [] for name in outline.spans}
        calls_at_import = {use for use in rehearsal.uses if use.endswith("()")}
        for exercise, cases in self._cases.items():
            uses = calls_at_import.union(*(case.uses for case in cases))
            named = {use.rpartition(":")[2].removesuffix("()") for use in uses}
            named &= outline.mentions.keys()
            # A test that names nothing has its objects from elsewhere, so they may be anything.
            reached = named.union(*map(outline.reach, named)) if named else set(users)
            for name in reached & users.keys():
                users[name].append(exercise)
        return users


def _may_remember(tree: ast.Module) -> bool:
    """Tell whether a module seems to have state, in which one mutant's answers would stay."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    lasting = {"cls", "type(self)", "self.__class__", *(node.name for node in classes)}
    statements = [*tree.body, *(member for node in classes for member in node.body)]
    values = [node.value for node in statements if isinstance(node, ast.Assign | ast.AnnAssign)]
    for node in ast.walk(tree):
        match node:
            case ast.Global():
                return True
            case ast.Attribute(value=owner, ctx=ast.Store()) if ast.unparse(owner) in lasting:
                return True
            case ast.FunctionDef(args=arguments, decorator_list=decorators):
                if any("cache" in ast.unparse(decorator) for decorator in decorators):
                    return True
                values += arguments.defaults
    return any(value and is_new_container(value) for value in values)
