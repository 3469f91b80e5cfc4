"""Say what a failed public test says itself: where it fails, and what its author wrote there.

The test runs again for this, in a process that holds no hidden one.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from msgspec import structs

from grader.diagnosis.finding import Finding
from grader.diagnosis.general import errors
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.replay import replay_cases
from grader.diagnosis.state import FailedExercise
from grader.grading.check_file import CheckFile
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import Mismatch
from grader.grading.notebook_run import NotebookRun
from grader.grading.notebook_tests import tests_in
from grader.grading.plain_run import PlainRun
from grader.grading.two_runs import names_to_salvage
from grader.model.result import Diagnosis
from grader.protocol.calling import is_deliberate
from grader.protocol.messages import Failure, NotebookTest, Tested, clip

_MAX_QUOTED = 400
# With these findings there is no answer yet, so a test's message about a wrong one would mislead.
_NOTHING_TO_TEST = ("not-implemented", "syntax-error", "broken-helper")
_COMMENT = re.compile(r"\s*(?:>>> |\.\.\. )?#+(.*)")


@dataclass(frozen=True)
class _FailedTest:
    """A public test's verdict in the plain run, with the text that it was run from."""

    tested: Tested
    lines: list[str]
    # What the test's author has it say whenever it fails, as with Otter's `failure_message`.
    hint: str = ""

    @property
    def line(self) -> str:
        """The test's own line on which it failed; empty if that is not known."""
        at = self.tested.test_line
        return "".join(self.lines[at - 1 : at]).strip().removeprefix(">>> ")

    @property
    def comment(self) -> str:
        """The comment that stands right above that line."""
        above = map(_COMMENT.match, reversed(self.lines[: max(self.tested.test_line - 1, 0)]))
        return " ".join(found[1] for found in [*takewhile(bool, above)][::-1] if found)


def failure_in_public_test(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Say how a public test fails in the plain run, where the isolated run may say less."""
    grading = failed.diagnostics.grading
    is_in_notebook = grading.rules.has_notebook_run and not failed.hangs
    has_expected = any(trial.expected is not NOTHING for trial in evidence.wrong)
    is_wanted = is_in_notebook or (_is_public(failed) and not (has_expected or failed.hangs))
    if not (is_wanted and (test := _failed_test(failed))):
        return
    failure, code = test.tested.failure, failed.session.code
    if not failure:
        message = f"The test gives only part of its points: {test.tested.score:g}."
    elif _is_the_tests_verdict(failure, failed):
        if _own_words(failure, test.line):
            return  # `add_what_the_test_says` gives those
        where = f" at `{clip(test.line, 200)}`" if test.line else ""
        said = _in_one_line(failure.message)
        message = f"The test fails{where}{f': `{said}`' if said else ''}."
    else:
        finding = errors.from_failure(failure, failed.name, code, failed.session.config)
        yield replace(finding, tells="symptom")
        return
    yield Finding("error", "failed-test", message, tells="symptom")


def add_what_the_test_says(failed: FailedExercise) -> None:
    """Add a failed public test's own example and message, beyond the usual number of findings."""
    result = failed.result
    if any(finding.id in _NOTHING_TO_TEST for finding in result.findings):
        return
    if arguments := _smallest_example(failed):
        message = f"The test tries many inputs. The simplest on which it fails is `{arguments}`."
        result.findings.append(Diagnosis("error", "smallest-example", message))
        result.example = None  # its steps are the random tries
    said = _what_the_test_says(failed)
    if said and not any(f": {said}`" in finding.message for finding in result.findings):
        result.findings.append(Diagnosis("error", "test-message", f"The test says: “{said}”"))
        result.checks = [
            structs.replace(check, hint="") if check.hint in said else check
            for check in result.checks
        ]
    result.diagnosis = next(iter(result.findings), None)


def _what_the_test_says(failed: FailedExercise) -> str:
    """Return what the author of a failed public test wrote for that failure, if anything."""
    rules = failed.diagnostics.grading.rules
    if failed.hangs:
        return ""
    if not (rules.has_plain_run or rules.has_notebook_run):
        return _in_one_line(_message_of_check(failed))
    if not (_may_say_more(failed) and (test := _failed_test(failed))):
        return ""
    failure = test.tested.failure
    is_verdict = failure and _is_the_tests_verdict(failure, failed)
    own = _own_words(failure, test.line) if failure and is_verdict else ""
    return _in_one_line(" ".join(dict.fromkeys([own or test.comment, test.hint])))


def _smallest_example(failed: FailedExercise) -> str:
    """Return the arguments to which Hypothesis has shrunk a public test's failure, if it has."""
    verdicts = failed.marked.verdicts.values()
    is_noted = any(tested.failure and tested.failure.notes for tested in verdicts)
    test = _failed_test(failed) if is_noted and _is_public(failed) else None
    return shrunk_arguments(test.tested.failure) if test and test.tested.failure else ""


def shrunk_arguments(failure: Failure) -> str:
    """Read the arguments from Hypothesis's note, as in `Failing test case: test_f(x=0)`."""
    found = re.match(r"(?:Fal|Fail)[\w ]+: \w+\(\n(.*?),?\n\)", failure.notes, re.DOTALL)
    lines = (line.strip() for line in found[1].split("\n")) if found else ()
    kept = (line.partition("  # or any other")[0] for line in lines if not line.startswith("self="))
    return _in_one_line(" ".join(kept)).removesuffix(",")


def _is_public(failed: FailedExercise) -> bool:
    return failed.diagnostics.grading.assignment.exercises[failed.name].public


def _may_say_more(failed: FailedExercise) -> bool:
    """Tell whether it is worth running an imported test again, for its author's words."""
    file = failed.diagnostics.public_suite().checks.file
    tests = _notebook_tests(file, failed.name)
    if any(test.hint or "#" in test.code for test in tests):
        return True
    failures = (tested.failure for tested in failed.marked.verdicts.values())
    has_message = any(failure and failure.message for failure in failures)
    return has_message and bool(tests or _is_public(failed))


def _is_the_tests_verdict(failure: Failure, failed: FailedExercise) -> bool:
    """Tell whether the test objects, as by `raise ValueError("Too few rows")`, to what it got."""
    if errors.at_own_line(failure, failed.session.code).line:
        return False
    is_assertion = failure.builtin == "AssertionError" or failure.exception == "Failed"
    return is_assertion or failure.is_deliberate


def _own_words(failure: Failure, line: str) -> str:
    """Return the part of an exception's message that a person wrote, and no library."""
    if failure.is_deliberate or re.search(r"\bfail\(", line):
        return failure.message
    return failure.message.partition(" : ")[2]  # unittest puts it after its own


def _in_one_line(text: str) -> str:
    return clip(" ".join(text.replace("`", "'").split()), _MAX_QUOTED)


def _message_of_check(failed: FailedExercise) -> str:
    """Return the message of the first `assert` or `raise` that fails an authored public check."""
    suite = failed.diagnostics.public_suite()
    nodes = suite.checks.file.nodes
    if not any(isinstance(node, ast.Raise) or getattr(node, "msg", None) for node in nodes):
        return ""
    with failed.session.altered(failed.diagnostics.grading.stand_ins(failed.marked.stand_ins)):
        replays = replay_cases(suite, suite.cases(failed.name), failed.session, failed.budget())
    # An example shows a Mismatch already.
    for error in (replay.result.error for replay in replays):
        if error and error.args and is_deliberate(error) and not isinstance(error, Mismatch):
            return error.args[0] if type(error.args[0]) is str else ""
    return ""


def _failed_test(failed: FailedExercise) -> _FailedTest | None:
    """Return the exercise's first public test that fails in the plain run."""
    outcomes = failed.submission.public_verdicts
    file = failed.diagnostics.public_suite().checks.file
    tests = {test.id: test for test in _notebook_tests(file, failed.name)}
    if failed.name not in outcomes:
        outcomes[failed.name] = _run_again(failed, file, list(tests))
    if not (tested := outcomes[failed.name]):
        return None
    if test := tests.get(tested.id):
        return _FailedTest(tested, test.code.strip("\n").split("\n"), test.hint)
    return _FailedTest(tested, file.tests[file.file_of(tested.id)].split("\n"))


def _notebook_tests(file: CheckFile, question: str) -> list[NotebookTest]:
    return [test for test in tests_in(file) if test.question == question]


def _run_again(failed: FailedExercise, file: CheckFile, notebook_ids: list[str]) -> Tested | None:
    """Return the verdict of the first of the exercise's public cases that loses marks."""
    grading, code = failed.diagnostics.grading, failed.session.code
    given, cases = (grading.launcher, grading.assignment, file, code), grading.cases(failed.name)
    if grading.rules.has_notebook_run:
        ids = notebook_ids
        silent = frozenset(ids if any(case.must_be_silent for case in cases) else ())
        verdicts = NotebookRun(*given, silent=silent, stops_at_an_accident=True).run(ids).verdicts
    else:
        ids = [case.id for case in cases]
        needs_salvage = code.loads_in_part or code.loads_only_by_salvage
        salvage = names_to_salvage(grading) if needs_salvage else None
        verdicts = PlainRun(*given, salvage=salvage, stops_at_an_accident=True).run(ids).verdicts
    for tested in (verdicts[id] for id in ids if id in verdicts):
        has_part_score = tested.verdict == "failed" and tested.score is not None
        if has_part_score or (tested.failure and tested.failure.cause != "not run"):
            return tested
    return None
