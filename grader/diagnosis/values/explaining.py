"""Add findings to the questions that variables answer, from one more run of the student's code."""

from contextlib import closing
from dataclasses import replace

from msgspec import structs

from grader.diagnosis.finding import MAX_FINDINGS, Finding
from grader.diagnosis.general import errors
from grader.diagnosis.general.accidents import without_guess
from grader.diagnosis.state import SubmissionState
from grader.diagnosis.values.causes import findings_on
from grader.diagnosis.values.earlier import EARLIER_ANSWER, OVERWRITTEN
from grader.diagnosis.values.question import Module, Question
from grader.diagnosis.values.runs import Solution, WatchedRun
from grader.diagnosis.values.wrong_answer import QuestionPair, WrongAnswer
from grader.grading.marks import MarkedExercise
from grader.grading.notebook_tests import tests_in
from grader.model.result import ExerciseResult
from grader.protocol.messages import NotebookTest, Skipped
from grader.sandbox.session import Budget, Code
from grader.source.notebook_text import lines_of_question

# The trials of one question may take this share of the time that a call gets, and those of a whole
# submission this many times as long. Only a cell that is itself slow comes near that.
_SHARE_FOR_TRIALS = 0.5
_MAX_SEARCHES = 4
# These leave nothing to add.
_FINAL = ("unanswered", "not-implemented", "syntax-error", "missing-package", "missing-file")


def explain_values(
    submission: SubmissionState, marked: dict[str, MarkedExercise], results: list[ExerciseResult]
) -> None:
    """Put what a comparison with the solution's run shows before the findings that there are."""
    if not (reference := submission.diagnostics.reference):
        return
    lost = [result for result in results if _may_be_explained(result, marked)]
    if lost := [result for result in lost if result.name in reference.solution.questions]:
        _explain(submission, reference.solution, marked, lost)


def _may_be_explained(result: ExerciseResult, marked: dict[str, MarkedExercise]) -> bool:
    marks = marked[result.name].marks
    is_explained = any(found.kind == "mistake" or found.id in _FINAL for found in result.findings)
    return not (is_explained or marks.all_right) and marks.causes <= {"raised", "undefined"}


def _explain(
    submission: SubmissionState,
    solution: Solution,
    marked: dict[str, MarkedExercise],
    lost: list[ExerciseResult],
) -> None:
    grading, code = submission.diagnostics.grading, submission.submitted.code
    assignment = grading.assignment
    module = solution.module_of(code)
    questions = {
        result.name: pair
        for result in lost
        if (pair := _question_pair(result.name, module, solution, marked[result.name]))
    }
    if not questions:
        return
    wrong_questions = {
        statement: assignment.exercises[name].label
        for name, exercise in marked.items()
        if not exercise.marks.all_right or exercise.used_stand_ins
        for statement in Question.find(name, module, assignment.exercises[name].definitions).needed
    }
    last_line = max(pair.own.statements[-1].end_lineno or 0 for pair in questions.values())
    with closing(WatchedRun(grading.launcher, assignment, _down_to(last_line, code))) as run:
        watched = run.watch(
            [
                pair.own.watch(resume=(pair.remainders[0] or pair.own.statements)[0])
                for pair in questions.values()
            ]
        )
        per_question = _SHARE_FOR_TRIALS * assignment.config.limits.seconds
        seconds_left = _MAX_SEARCHES * per_question
        for result in (result for result in lost if result.name in watched):
            name, seconds = result.name, min(per_question, seconds_left)
            answer = WrongAnswer(
                questions[name],
                watched[name],
                solution.watched[name],
                run,
                budget := Budget(per_question, seconds, accidents=1),
                _first_error(questions[name].own, code),
                _tests_in_shell(name, solution),
                f"{solution.handed_out}\n{module.source}",
                wrong_questions,
            )
            _store(submission, result, findings_on(answer), answer.error)
            if answer.repair:
                submission.cell_repairs[name] = [answer.diff]
            seconds_left -= seconds - budget.seconds


def _question_pair(
    name: str, module: Module, solution: Solution, marked: MarkedExercise
) -> QuestionPair | None:
    """Find the statements behind those answers to a question that its failed tests read."""
    if name not in solution.watched:
        return None
    answers = solution.questions[name].answers
    checks = (solution.words_of_checks.get(id.partition("[")[0], ()) for id in marked.marks.failed)
    read = set[str]().union(*checks)
    answers = [answer for answer in answers if answer in read] or answers
    values = solution.watched[name].answers
    # Any statement may add to a figure.
    is_whole = any(values[answer].kind == "figure" for answer in answers if answer in values)
    is_whole = is_whole or not Question.find(name, solution.module, answers).needed
    own, right = (
        Question.find(name, side, answers, is_whole=is_whole) for side in (module, solution.module)
    )
    return QuestionPair(own, right) if own.statements else None


def _down_to(last_line: int, code: Code) -> Code:
    """Return code whose main module ends at this line."""
    lines = code.sources[code.main].split("\n")[:last_line]
    return replace(code, sources=code.sources | {code.main: "\n".join([*lines, ""])})


def _first_error(question: Question, code: Code) -> Skipped | None:
    """Return the first failure among the statements that make a question's answers, or might."""
    lines = {statement.lineno for statement in question.needed}
    within = lines_of_question(question.module.source, question.name) or ()
    lines.update(found.line for found in code.outline.invalid if found.line in within)
    lines -= question.module.ignored_lines
    skipped = (found for found in code.skipped or () if found.file == question.module.file)
    return next((found for found in skipped if found.line in lines), None)


def _tests_in_shell(question: str, solution: Solution) -> list[NotebookTest]:
    """Return an imported notebook's tests of a question, after the code that prepares for them."""
    tests = [test for test in tests_in(solution.checks) if test.question in ("", question)]
    return [] if any(test.is_compared for test in tests) else tests


def _store(
    submission: SubmissionState,
    result: ExerciseResult,
    findings: list[Finding],
    error: Skipped | None,
) -> None:
    """Give a result these findings, in place of all but an exception and what its test says."""
    submitted, config, stored = submission.submitted, submission.session.config, submission.stored
    raised = [found for found in result.findings if found.kind == "error" and found.place]
    of_the_test = [found for found in result.findings if found.id in ("objection", "failed-test")]
    if findings and findings[0].id in (EARLIER_ANSWER, OVERWRITTEN):
        raised = of_the_test = []  # they only follow from that
    elif error and not raised:
        raised = [stored(errors.from_failure(error.failure, result.name, submitted.code, config))]
    if findings and findings[0].kind == "located":
        raised = [structs.replace(old, message=without_guess(old.message)) for old in raised]
    # The search for a function's repair may have found what this one has not.
    is_located = any(found.kind == "located" for found in result.findings)
    if (findings and findings[0].kind != "pattern") or ((findings or error) and not is_located):
        result.findings = [*raised, *map(stored, findings), *of_the_test][:MAX_FINDINGS]
        result.diagnosis = result.findings[0]
