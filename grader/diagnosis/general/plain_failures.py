"""Explain a public test that only the plain run can run, by what that run says of it."""

from collections.abc import Iterator
from dataclasses import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general import errors
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.state import FailedExercise
from grader.grading.check_file import CheckFile
from grader.grading.notebook_run import NotebookRun
from grader.grading.notebook_tests import tests_in
from grader.grading.plain_run import PlainRun
from grader.grading.prepared import Grading
from grader.grading.two_runs import names_to_salvage
from grader.protocol.messages import Tested, clip
from grader.sandbox.session import Code


def failure_in_public_test(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Run a test again, in a process that holds no hidden one, and say how it fails there."""
    grading = failed.diagnostics.grading
    # A notebook's test may say more in its own words than the isolated run has made of it.
    is_in_notebook = grading.rules.has_notebook_run and not failed.hangs
    if is_in_notebook or (grading.assignment.exercises[failed.name].public and not evidence.wrong):
        run = _failure_in_notebook if grading.rules.has_notebook_run else _failure_in_suite
        public_tests = failed.diagnostics.public_suite().checks.file
        if finding := run(grading, public_tests, failed.session.code, failed.name):
            yield replace(finding, tells="symptom")


def _failure_in_suite(
    grading: Grading, public_tests: CheckFile, code: Code, exercise: str
) -> Finding | None:
    needs_salvage = code.loads_in_part or code.loads_only_by_salvage
    run = PlainRun(
        grading.launcher,
        grading.assignment,
        public_tests,
        code,
        salvage=names_to_salvage(grading) if needs_salvage else None,
        stops_at_an_accident=True,
    )
    outcome = run.run([case.id for case in grading.cases(exercise)])
    tested = next((tested for tested in outcome.verdicts.values() if tested.failure), None)
    if not tested:
        return None
    return _finding(grading, code, exercise, tested, public_tests.line(tested.id, tested.test_line))


def _failure_in_notebook(
    grading: Grading, public_tests: CheckFile, code: Code, exercise: str
) -> Finding | None:
    tests = {test.id: test for test in tests_in(public_tests) if test.question == exercise}
    is_silent = any(case.must_be_silent for case in grading.cases(exercise))
    silent = frozenset(tests if is_silent else ())
    run = NotebookRun(
        grading.launcher,
        grading.assignment,
        public_tests,
        code,
        silent=silent,
        stops_at_an_accident=True,
    )
    outcome = run.run(list(tests))
    for id, test in tests.items():
        tested = outcome.verdicts[id]
        if tested.failure and tested.failure.cause != "not run":
            line = "".join(
                test.code.strip("\n").split("\n")[tested.test_line - 1 : tested.test_line]
            )
            return _finding(grading, code, exercise, tested, line.strip().removeprefix(">>> "))
        if tested.score is not None:
            message = f"The test gives {tested.score:g} of its {test.out_of:g} points."
            return Finding("error", "failed-test", message)
    return None


def _finding(grading: Grading, code: Code, exercise: str, tested: Tested, line: str) -> Finding:
    """Say why a test has failed, which it did on this line of its own."""
    failure = tested.failure
    assert failure
    # An error that the test raises itself, as in `raise ValueError("Too few rows")`, is a verdict.
    if not (tested.is_failed_assertion or (line.startswith("raise ") and not failure.line)):
        return errors.from_failure(failure, exercise, code, grading.assignment.config)
    where = f" at `{clip(line, 200)}`" if line and not line.startswith("raise ") else ""
    said = failure.message.strip().partition("\n")[0].replace("`", "'")
    why = f": `{said}`" if said else ""
    return Finding("error", "failed-test", f"The test fails{where}{why}.")
