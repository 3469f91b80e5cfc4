"""Describe in full the tests that an exercise failed in marking, with all that they hold secret.

This is for the marker, and reaches a student only where `show_hidden_tests` is set.
"""

import ast
from functools import lru_cache
from textwrap import dedent, indent

from grader.diagnosis.general.plain_failures import shrunk_arguments
from grader.diagnosis.general.replay import Replay, replay_cases
from grader.diagnosis.repaired_code import diff_of
from grader.diagnosis.shown_example import example_of_steps
from grader.diagnosis.state import FailedExercise, SubmissionState
from grader.grading.cases import Case
from grader.grading.check_file import CheckFile
from grader.grading.isolated.rehearsing import reason_for
from grader.grading.notebook_tests import tests_in
from grader.grading.submission_code import SubmittedCode
from grader.model.evidence import ExerciseEvidence
from grader.model.result import FailedTest
from grader.protocol.case_ids import split_file
from grader.protocol.messages import Failure, Tested, clip
from grader.sandbox.session import Session
from grader.source.outline import Function

_MAX_TESTS = 3
_MAX_SOURCE = 4_000


def gather_for_marker(
    submission: SubmissionState, lost: list[FailedExercise]
) -> dict[str, ExerciseEvidence]:
    """Return the failed tests of each exercise that has any, with its repair."""
    code, evidence = submission.submitted.code, {}
    with submission.diagnostics.grading.session(code) as session:
        for failed in lost:
            with submission.noting_a_crash(failed.name):
                diffs = [diff_of(code, edit) for edit in submission.repairs.get(failed.name, ())]
                diffs = diffs or submission.cell_repairs.get(failed.name, [])
                if tests := _failed_tests(failed, session):
                    evidence[failed.name] = ExerciseEvidence(tests, "\n\n".join(diffs))
    return evidence


def show_hidden_tests(lost: list[FailedExercise], evidence: dict[str, ExerciseEvidence]) -> None:
    """Put the failed tests into the result, unless they are public or are never to be shown."""
    for failed in lost:
        is_public = failed.diagnostics.grading.assignment.exercises[failed.name].public
        if failed.name in evidence and not (is_public or failed.result.visibility == "hidden"):
            failed.result.failed_tests = evidence[failed.name].tests


def _failed_tests(failed: FailedExercise, session: Session) -> list[FailedTest]:
    """Describe the first failed case of each of the first few tests that an exercise failed.

    They are run again in `session`, which then has seen hidden input and must explain nothing else.
    """
    grading, first_cases = failed.diagnostics.grading, dict[str, Case]()
    for case in grading.cases(failed.name):
        if case.id in failed.marked.marks.failed:
            first_cases.setdefault(case.test, case)
    cases = list(first_cases.values())[:_MAX_TESTS]
    with session.altered(grading.stand_ins(failed.marked.stand_ins)):
        return [_described(failed, case, _replay(failed, case, session)) for case in cases]


def _replay(failed: FailedExercise, case: Case, session: Session) -> Replay | None:
    """Run a case again in the isolated run, for its values. None unless it fails there."""
    suite, verdict = failed.diagnostics.grading.suite, failed.marked.verdicts.get(case.id)
    failure = verdict.failure if verdict else None
    # A hang or a crash leaves no values to show, and Hypothesis has chosen its own.
    if failure and (failure.cause != "raised" or shrunk_arguments(failure)):
        return None
    same = [isolated for isolated in suite.cases(failed.name) if isolated.id == case.id]
    replays = replay_cases(suite, same, session, failed.budget())
    return next((replay for replay in replays if replay.result.error), None)


def _described(failed: FailedExercise, case: Case, replay: Replay | None) -> FailedTest:
    grading, submitted = failed.diagnostics.grading, failed.submission.submitted
    checks, verdict = grading.suite.checks, failed.marked.verdicts.get(case.id)
    written = next((test.code for test in tests_in(checks.file) if test.id == case.id), "")
    source = written.strip("\n") or _source_of(checks.file, case.test)
    traceback = ""
    if replay and not (verdict and verdict.failure):
        assert replay.result.error
        line = checks.line_that_raised(replay.result.error, case.id)
        ending = _ending(replay.failure) if replay.failure else reason_for(replay.result)
        frames = [_test_frame(checks.file, case, line), *_frames(replay.failure, submitted)]
        traceback = "".join(frames) + ending
    elif verdict:
        in_test = _test_frame(checks.file, case, verdict.test_line, written)
        traceback = "".join([in_test, *_frames(verdict.failure, submitted)]) + _verdict(verdict)
    example = example_of_steps(replay, submitted.code, True) if replay else None
    return FailedTest(
        title=case.title,
        source=clip(source, _MAX_SOURCE),
        traceback=clip(traceback, _MAX_SOURCE),
        steps=example.steps if example else "",
        expected=(example.expected or "") if example else "",
        actual=example.actual if example else "",
    )


def _test_frame(file: CheckFile, case: Case, line: int, written: str = "") -> str:
    """Return the entry of a traceback for the test's own line. `written` is a notebook's test."""
    if not line:
        return ""
    if written:
        return _frame(f"the test, line {line}", written, line)
    name = file.file_of(case.id)
    return _frame(f"{name}, line {line}", file.tests[name], line)


def _frames(failure: Failure | None, submitted: SubmittedCode) -> list[str]:
    """Return the entries of a traceback for the student's files, and for those given with them."""
    places = (*failure.callers, (failure.file, failure.line)) if failure else ()
    return [
        _frame(f"{file}, {submitted.work.place(file, line).label}", source, line)
        for file, line in places
        if line > 0 and (source := submitted.code.sources.get(file.removesuffix(".py")))
    ]


def _frame(place: str, source: str, line: int) -> str:
    code = "".join(source.split("\n")[line - 1 : line]).strip()
    return f"{place}\n{indent(clip(code), '    ')}\n"


def _verdict(verdict: Tested) -> str:
    if verdict.failure:
        return _ending(verdict.failure)
    if verdict.score is not None:
        return f"The test gives a score of {verdict.score:g}."
    return f"The test was {verdict.verdict}."


def _ending(failure: Failure) -> str:
    """Return the last lines of a traceback: the exception, or else what stopped the code."""
    what = failure.exception or f"Stopped ({failure.cause})"
    return "\n".join(filter(None, [f"{what}: {failure.message}".removesuffix(": "), failure.notes]))


def _source_of(file: CheckFile, test: str) -> str:
    """Return the text of a test function, with its decorators."""
    text = file.tests[file.file_of(test)]
    *classes, name = split_file(test)[1].split("::")
    found = _functions_in(text).get(name, [])
    # A class may inherit its test from another.
    first, last = next(
        (lines for owner, lines in found if [owner] == classes[-1:]),
        found[-1][1] if found else (1, 0),
    )
    return dedent("\n".join(text.split("\n")[first - 1 : last]))


@lru_cache(maxsize=32)
def _functions_in(text: str) -> dict[str, list[tuple[str, tuple[int, int]]]]:
    """Return, by name, the class and the first and last line of each function in a file."""
    found: dict[str, list[tuple[str, tuple[int, int]]]] = {}
    for owner in ast.walk(ast.parse(text)):
        for node in ast.iter_child_nodes(owner):
            if isinstance(node, Function):
                first = min(part.lineno for part in (node, *node.decorator_list))
                lines = first, node.end_lineno or first
                found.setdefault(node.name, []).append((getattr(owner, "name", ""), lines))
    return found
