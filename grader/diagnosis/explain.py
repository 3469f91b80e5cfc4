"""Add findings, examples and notes to a Result whose marks are settled.

The student's code runs here in a fresh process that has seen no hidden input, so that its answers
and output may be shown to the student. The steps that need hidden tests start other processes.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from grader.diagnosis.blame import tell_shared_faults_once
from grader.diagnosis.exercise import explain_exercise
from grader.diagnosis.failed_tests import gather_for_marker, show_hidden_tests
from grader.diagnosis.finding import Finding, can_be_repaired
from grader.diagnosis.general import errors
from grader.diagnosis.general.notes import notes_on, notes_on_overwriting
from grader.diagnosis.general.plain_failures import add_what_the_test_says
from grader.diagnosis.hidden_search import locate_on_hidden_checks
from grader.diagnosis.prepared import Diagnostics
from grader.diagnosis.state import FailedExercise, SubmissionState
from grader.diagnosis.suite_repairs import locate_in_suite
from grader.grading.submission import MarkedSubmission
from grader.grading.submission_code import SubmittedCode
from grader.grading.written_answers import FoundAnswer
from grader.model.course import Assignment
from grader.model.evidence import ExerciseEvidence
from grader.model.result import Diagnosis, ExerciseResult, Note, Result
from grader.progress import step
from grader.sandbox.session import Code
from grader.source.notebook_text import code_of_question, lines_of_question


@dataclass(frozen=True)
class ForInstructor:
    """What explaining has found that no student may see."""

    # Of exceptions in diagnosis, in a judge or in a plot.
    notices: list[str]
    # By exercise, if it was asked for.
    evidence: dict[str, ExerciseEvidence]


def explain_losses(
    diagnostics: Diagnostics, marked: MarkedSubmission, result: Result, *, for_marker: bool = False
) -> ForInstructor:
    """Explain in `result` the marks that were lost. No score changes.

    With `for_marker`, also gather the failed tests and the repairs for the marking page.
    """
    if not (submitted := marked.submitted):
        return ForInstructor([], {})
    lost, explained = [], []
    grading, code = diagnostics.grading, submitted.code
    assignment = grading.assignment
    # Not the process that was marked, which has seen hidden input.
    with step("explaining"), grading.session(code) as session:
        wrong = {name for name, checked in marked.checked.items() if not checked.marks.all_right}
        submission = SubmissionState(diagnostics, submitted, session, wrong)
        for exercise in result.exercises:
            name = session.question = exercise.name
            if name in marked.written:
                _explain_unanswered(exercise, marked.written[name], assignment, submitted)
                continue
            if exercise.status == "passed":
                continue
            lost.append(failed := FailedExercise(submission, marked.checked[name], exercise))
            # Where the two runs disagree, no mark is lost until a person says so. A diagnosis that
            # is there already is the instructor's message, and all that may be said.
            if exercise.plain_score is not None or exercise.diagnosis:
                continue
            if not exercise.score and (blank := _name_left_blank(name, assignment, code)):
                message = f"`{blank}` is not written yet."
                exercise.diagnosis = Diagnosis("error", "unanswered", message)
            else:
                explained.append(failed)
                with _only_own_failures(name, assignment, code):
                    explain_exercise(failed)
        if explained and diagnostics.reference:
            from grader.diagnosis.values.explaining import explain_values  # not in a handout

            with submission.noting_a_crash(explained[0].name):
                explain_values(submission, marked.checked, [failed.result for failed in explained])
        _locate_on_marking_tests(submission, marked, explained)
        for failed in explained:
            with submission.noting_a_crash(failed.name):
                add_what_the_test_says(failed)
    if grading.rules.has_authored_checks:
        tell_shared_faults_once(result.exercises)
    result.notes += _notes(diagnostics, submitted, result.exercises)
    shows_hidden = assignment.config.show_hidden_tests and grading.rules.is_final
    evidence = gather_for_marker(submission, lost) if for_marker or shows_hidden else {}
    if shows_hidden:
        show_hidden_tests(explained, evidence)
    return ForInstructor(submission.notices, evidence)


def _locate_on_marking_tests(
    submission: SubmissionState, marked: MarkedSubmission, explained: list[FailedExercise]
) -> None:
    """Add the place of each fault that only a search on the tests that gave the marks can find."""
    rules = submission.diagnostics.grading.rules
    unlocated = [
        failed
        for failed in explained
        if not failed.marked.marks.all_right and all(map(can_be_repaired, failed.result.findings))
    ]
    if rules.has_plain_run and unlocated:
        with submission.noting_a_crash(unlocated[0].name):
            for failed, findings in locate_in_suite(submission, marked.checked, unlocated):
                failed.add_findings(findings)
    elif rules.is_final:
        for failed in unlocated:
            result = failed.result
            if not (result.example or any(finding.place for finding in result.findings)):
                with submission.noting_a_crash(failed.name):
                    failed.add_findings(locate_on_hidden_checks(failed))


def _notes(
    diagnostics: Diagnostics, submitted: SubmittedCode, exercises: list[ExerciseResult]
) -> list[Note]:
    """Return the remarks that are about the submission as a whole."""
    grading = diagnostics.grading
    notes = notes_on_overwriting(exercises) + notes_on(grading.assignment, submitted, exercises)
    for exercise in exercises:
        if exercise.over_limit:
            notes.append(
                Note(f"Your answer to `{exercise.name}` is too long. {exercise.over_limit}")
            )
    earlier_assignments = grading.assignment.config.uses
    answers_wrongly = any(
        exercise.example and exercise.example.difference for exercise in exercises
    )
    if earlier_assignments and answers_wrongly and not grading.rules.is_final:
        modules = ", ".join(f"`{module}.py`" for module in earlier_assignments)
        notes.append(Note(f"A mistake in {modules} would show here too. Check those first."))
    return notes


def _explain_unanswered(
    exercise: ExerciseResult, answer: FoundAnswer, assignment: Assignment, submitted: SubmittedCode
) -> None:
    """Say why no written answer was found, unless one awaits marking."""
    if exercise.status == "pending":
        return
    name, code, config = exercise.name, submitted.code, assignment.config
    if answer.is_in_cells:
        message = "Write your answer in the cell below the question, and save the notebook."
        finding = Finding("error", "unanswered", message)
    elif absent := errors.broken_definition(name, [name], code, config):
        finding = absent
    elif answer.failure:
        finding = errors.from_failure(answer.failure, name, code, config)
    else:
        finding = Finding("error", "unanswered", "Return your answer as text.")
    place = submitted.place(finding.file, finding.line)
    exercise.diagnosis = Diagnosis("error", finding.id, finding.message, place)


@contextmanager
def _only_own_failures(name: str, assignment: Assignment, code: Code) -> Iterator[None]:
    """Set aside the failed statements of other questions that use the same name."""
    answers = set(assignment.exercises[name].answers)
    skipped, invalid = code.skipped, list(code.outline.invalid)
    if answers and (lines := lines_of_question(code.sources[code.main], name)):
        others = [
            statement
            for statement in skipped or ()
            if statement.line not in lines and answers & set(statement.names)
        ]
        code.skipped = [statement for statement in skipped or () if statement not in others]
        code.outline.invalid[:] = [statement for statement in invalid if statement not in others]
    try:
        yield
    finally:
        code.skipped, code.outline.invalid[:] = skipped, invalid


def _name_left_blank(name: str, assignment: Assignment, code: Code) -> str:
    """Return the name of an answer that is still `...` or a stub, or "" if there is none."""
    exercise = assignment.exercises[name]
    source = code.sources[code.main]
    if (own := code_of_question(source, name)) and re.search(r"^ *\.\.\.$", own, re.MULTILINE):
        # A student may write the answer beside the dots, and leave those standing.
        first = exercise.definitions[0]
        setting = re.findall(rf"(?m)^{re.escape(first)}\b[^#\n]*= *[^.\s].*", own)
        # A line that the stub gives, such as one that makes an empty figure, is no answer.
        stub = assignment.stub.read_text("utf-8-sig") if assignment.stub.exists() else ""
        if set(setting) <= set(stub.split("\n")):
            return first
    source = own or source
    for answer in exercise.definitions:
        values = re.findall(rf"^{re.escape(answer)} *=(.*)", source, re.MULTILINE)
        is_dots = values and values[-1].partition("#")[0].strip() == "..."
        if is_dots or (
            assignment.rules.has_notebook_questions and answer in code.outline.unwritten
        ):
            return answer
    return ""
