"""An imported notebook's cases, as the plain run of the solution shows them."""

from msgspec.structs import replace

from grader.grading.cases import Case
from grader.grading.check_file import CheckFile
from grader.grading.faults import Fault, UnsoundChecks, describe_failure, limit_exceeded
from grader.grading.notebook_run import NotebookOutcome, NotebookRun
from grader.grading.notebook_tests import tests_in
from grader.grading.plain_suite import PlainSuite
from grader.model.course import Assignment
from grader.protocol.messages import Decorators, Failure, NotebookTest
from grader.sandbox.process import Launcher
from grader.sandbox.session import Code


def rehearse_notebook(
    launcher: Launcher,
    assignment: Assignment,
    file: CheckFile,
    solution: Code,
    watched: frozenset[str] = frozenset(),
) -> PlainSuite:
    """Take the solution through a file's tests. Raises UnsoundChecks unless it passes them."""
    tests = [test for test in tests_in(file) if test.id]
    run = NotebookRun(launcher, assignment, file, solution, watched)
    outcome = run.run([test.id for test in tests])
    if faults := [_fault(test, outcome, file) for test in tests if not outcome.passed(test.id)]:
        raise UnsoundChecks(faults)
    cases = [
        Case(
            test.id,
            test.question,
            test.title,
            test.hint,
            test.weight,
            decorators=Decorators(weight=test.out_of or None),
            # A warning that the solution causes too is no student's fault.
            must_be_silent=test.is_scored and not outcome.verdicts[test.id].has_warned,
        )
        for test in tests
    ]
    scores = {test.id: test.out_of for test in tests if test.id not in outcome.without_score}
    return PlainSuite(file, cases, watched, frozenset(outcome.signs), outcome.slowest, scores)


def _fault(test: NotebookTest, outcome: NotebookOutcome, file: CheckFile) -> Fault:
    tested = outcome.verdicts[test.id]
    if tested.failure:
        why = _in_one_line(tested.failure)
    else:
        why = f"it scores {tested.score or 0:g} of {test.out_of:g}"
    # A limit that a cell has run into is the likeliest cause, and the import can raise it.
    failures = sorted(
        outcome.failed_cells.values(), key=lambda failure: not limit_exceeded(failure)
    )
    if failures:
        why += f" (a cell of the notebook fails too: {_in_one_line(failures[0])})"
    return Fault(test.name, file.path.name, f"fails on the reference: {why}", tested.failure)


def _in_one_line(failure: Failure) -> str:
    """Describe a failure without its place, since the module's lines mean nothing to an author."""
    message = failure.message.strip().partition("\n")[0]
    return describe_failure(replace(failure, message=message, line=0)).removesuffix(": ")
