"""Locate the faults behind an imported suite's failed tests, one function or method at a time.

There each test is an exercise, and one fault fails many. So the search goes by definitions. Each
repair is put into the code and marked again, which shows the tests that it mends, and the next
search starts from that code. The tests may be hidden, so hidden_search.py does the telling.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from msgspec import structs

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.student_code import tree_of
from grader.diagnosis.general.watching import has_loop
from grader.diagnosis.hidden_search import findings_on_hidden_tests, search_on_cases
from grader.diagnosis.repair_findings import places_and_remedies
from grader.diagnosis.repaired_code import with_edit
from grader.diagnosis.state import FailedExercise, SubmissionState
from grader.grading.marks import MarkedExercise
from grader.grading.submission import mark_checked_exercises
from grader.repair.search import FULL_EFFORT, ExampleCases, FoundRepair, RepairTask
from grader.repair.student_side.rows import rows_of
from grader.sandbox.session import Code
from grader.source.outline import Function, computes_nothing

_MAX_SEARCHES = 5
# For the first search. A suite is searched for every student who fails any test, so this is short.
_SECONDS = 3


@dataclass
class _Progress:
    """The student's code with the repairs so far, and how each test was last marked."""

    code: Code
    marked: dict[str, MarkedExercise]
    edits: list[tuple[str, str]] = field(default_factory=list)

    def fails(self, test: str) -> bool:
        return not self.marked[test].marks.all_right


def locate_in_suite(
    submission: SubmissionState, marked: dict[str, MarkedExercise], failed: list[FailedExercise]
) -> Iterator[tuple[FailedExercise, list[Finding]]]:
    """Yield each of the `failed` tests whose fault is found, with the findings to add to it."""
    coverage = _Coverage(submission, marked)
    progress = _Progress(submission.submitted.code, marked)
    waiting, tried = {test.name: test for test in failed}, set[str]()
    for test in failed:
        if not test.result.example and (stub := _left_as_a_stub(test, coverage)):
            del waiting[test.name]
            test.result.findings.clear()  # what they say only follows from that
            yield test, [stub]
    while len(tried) < _MAX_SEARCHES and (name := coverage.likeliest(progress, waiting, tried)):
        # Each search that finds nothing leaves less effort for the next.
        effort = FULL_EFFORT // (1 + len(tried) - len(progress.edits))
        tried.add(name)
        repair, after = _search(submission, coverage, progress, name, effort)
        if not (repair and repair.edit and after):
            continue
        mended = [waiting.pop(test) for test in list(waiting) if not after.fails(test)]
        submission.repairs |= {
            test.name: [edit for edit in after.edits if edit[0] in coverage.reached[test.name]]
            or [repair.edit]
            for test in mended
        }
        if mended:
            shift = coverage.spans[name][1] - progress.code.outline.spans[name][1]
            yield from _told_once(mended, _findings(mended[0], _moved(repair, shift)))
        progress = after


def _left_as_a_stub(test: FailedExercise, coverage: "_Coverage") -> Finding | None:
    """Report the one function that a test calls, if it computes nothing and the solution's does."""
    outline, reference = test.session.code.outline, test.diagnostics.reference
    names = coverage.called.get(test.name, set())
    if not (reference and len(names) == 1 and names <= outline.unwritten):
        return None
    [name] = names
    if any(computes_nothing(ast.parse(text).body[0]) for text in reference.solutions.sources(name)):
        return None
    file, line, _ = outline.spans[name]
    message = f"`{name}` does not compute anything yet."
    return Finding("error", "not-implemented", message, file, line)


def _search(
    submission: SubmissionState, coverage: "_Coverage", progress: _Progress, name: str, effort: int
) -> tuple[FoundRepair | None, _Progress | None]:
    """Search one definition. Return its repair, and how the work stands with that."""
    grading, reference = submission.diagnostics.grading, submission.diagnostics.reference
    own = coverage.tests_of(name, progress)
    hanging = {test for test, marked in progress.marked.items() if "time" in marked.marks.causes}
    if hanging.intersection(own) and not has_loop(name, progress.code):
        return None, None  # it is waiting, and so would each edit of it
    must_pass = {test for test in progress.marked if test in own or not progress.fails(test)}
    outcomes: dict[tuple[str, str], _Progress] = {}

    def proof(edit: tuple[str, str]) -> bool:
        if not (code := with_edit(progress.code, edit)):
            return False
        # Another function's hang would cost its whole time limit again.
        names = must_pass | (progress.marked.keys() - hanging)
        with grading.session(code) as session:
            marked = progress.marked | mark_checked_exercises(grading, session, names)
        outcomes[edit] = _Progress(code, marked, [*progress.edits, edit])
        return not any(map(outcomes[edit].fails, must_pass))

    cases = [case for test in own for case in grading.suite.cases(test)]
    failed_ids = set[str]().union(*(progress.marked[test].marks.failed for test in own))
    solutions = reference.solutions if reference else None
    examples = ExampleCases(grading.suite, cases)
    seconds = _SECONDS * effort / FULL_EFFORT
    task = RepairTask(
        grading, progress.code, own[0], {}, examples, solutions, [name], proof, seconds
    )
    repair = search_on_cases(task, cases, failed_ids, effort)
    return repair, outcomes[repair.edit] if repair and repair.edit else None


def _moved(repair: FoundRepair, shift: int) -> FoundRepair:
    """Return a repair with its lines as in the student's file, before any repair moved them."""
    changes = [structs.replace(change, line=change.line + shift) for change in repair.changes]
    return replace(repair, changes=changes)


def _findings(test: FailedExercise, repair: FoundRepair) -> list[Finding]:
    """Put a repair into words, with its remedy only if no test that was run is a secret."""
    grading = test.diagnostics.grading
    config = grading.assignment.config
    has_secrets = grading.rules.is_final and not all(other.public for other in config.exercises)
    if has_secrets or not config.show_expected:
        return findings_on_hidden_tests(test, repair)
    return places_and_remedies(repair, test.session.code)


def _told_once(
    mended: list[FailedExercise], findings: list[Finding]
) -> Iterator[tuple[FailedExercise, list[Finding]]]:
    """Give the findings to the first test, and only their place to the others."""
    first = ""
    for test in mended if findings else ():
        if first:
            message = f"This test fails for the same reason as `{first}`."
            yield test, [replace(findings[0], id="same-fault", message=message)]
            continue
        yield test, findings
        # A test with a visibility of its own may be shown later than the others, or never.
        first = test.result.label if test.result.visibility in ("", "visible") else ""


def _is_among(name: str, code: Code, versions: list[str]) -> bool:
    """Tell whether a function is one of these, but for its layout, comments and docstring."""

    def statements(tree: ast.AST | None) -> list[tuple[int, str]]:
        rows = rows_of(tree) if isinstance(tree, Function) else ()
        return [(row.depth, row.text) for row in rows if row.text != "pass"]

    return statements(tree_of(name, code)) in (statements(ast.parse(it).body[0]) for it in versions)


class _Coverage:
    """Which of the student's functions and methods each test of the isolated run may use."""

    def __init__(self, submission: SubmissionState, marked: dict[str, MarkedExercise]) -> None:
        grading, self._outline = submission.diagnostics.grading, submission.submitted.code.outline
        self.spans = self._outline.spans
        self._classes = {name.rpartition(".")[0] for name in self.spans}
        self._functions = [
            name
            for name, (file, _, _) in self.spans.items()
            if file not in grading.assignment.given_files and name not in self._classes
        ]
        # An edit of these could only make up for a fault elsewhere.
        reference, code = submission.diagnostics.reference, submission.submitted.code
        self._as_in_the_solution = {
            name
            for name in self._functions
            if reference and _is_among(name, code, reference.solutions.sources(name))
        }
        # What each test uses itself, and that with all that it may lead to.
        self.called = {
            test: self._named_by({use for case in cases for use in case.uses})
            for test in marked
            if (cases := grading.suite.cases(test))
        }
        self.reached = {test: set[str]() for test in marked} | {
            test: names.union(*map(self._outline.reach, names))
            for test, names in self.called.items()
        }

    def _named_by(self, uses: set[str]) -> set[str]:
        """Return the definitions that a test names, and the special methods of their classes."""
        words = {word for use in uses for word in re.findall(r"\w+", use)[-1:]}
        classes = words & self._classes
        special = {
            name for owner in classes for name in self._outline.reach(owner) if ".__" in name
        }
        return {
            name for name in self._functions if name.rpartition(".")[2] in words or name in special
        }

    def tests_of(self, name: str, progress: _Progress) -> list[str]:
        """Return the tests that a repair of this definition must pass.

        Those are the tests that call nothing else. If they all pass, it is all that may reach it.
        """
        own = [test for test, names in self.called.items() if names == {name}]
        if any(map(progress.fails, own)):
            return own
        return [test for test in self.called if name in self.reached[test]]

    def likeliest(
        self, progress: _Progress, waiting: dict[str, FailedExercise], tried: set[str]
    ) -> str | None:
        """Return the untried definition that most likely holds a fault, if any is left."""
        wrong = {
            next(iter(names))
            for test, names in self.called.items()
            if len(names) == 1 and progress.fails(test)
        }
        suspects = [
            name
            for name in self._functions
            if name not in (*tried, *self._outline.unwritten, *self._as_in_the_solution)
            if any(test in waiting for test in self.tests_of(name, progress))
            # An edit would only make up for the fault in its helper.
            if not (wrong & self._outline.reach(name)) - {name}
        ]
        return max(suspects, key=partial(self._suspicion, progress), default=None)

    def _suspicion(self, progress: _Progress, name: str) -> tuple[bool, float]:
        """Rank by the Ochiai measure, after whether a test calls the definition itself."""
        reaching = [test for test in self.called if name in self.reached[test]]
        is_called = any(name in names for names in self.called.values())
        return is_called, sum(map(progress.fails, reaching)) ** 2 / len(reaching)
