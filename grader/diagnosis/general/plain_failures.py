"""Explain a public test that only the plain run can run, by what pytest says of it."""

from grader.diagnosis.finding import Finding
from grader.diagnosis.general import errors
from grader.grading.check_file import CheckFile
from grader.grading.plain_run import PlainRun
from grader.grading.prepared import Grading
from grader.grading.two_runs import names_to_salvage
from grader.protocol.messages import clip
from grader.sandbox.session import Code


def failure_in_public_test(
    grading: Grading, public_tests: CheckFile, code: Code, exercise: str
) -> Finding | None:
    """Run a test again, in a process that holds no hidden one, and say how it fails there."""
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
    if not (tested and (failure := tested.failure)):
        return None
    if not tested.is_failed_assertion:
        return errors.from_failure(failure, exercise, code, grading.assignment.config)
    line = public_tests.line(tested.id, tested.test_line)
    where = f" at `{clip(line, 200)}`" if line else ""
    said = failure.message.strip().partition("\n")[0].replace("`", "'")
    why = f": `{said}`" if said else ""
    return Finding("error", "failed-test", f"The test fails{where}{why}.")
