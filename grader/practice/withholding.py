"""Withhold a pass on the public checks where practice can see that the grade may not follow it."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from msgspec import structs

from grader.diagnosis.general.accidents import describe_failure
from grader.grading.answer_key import AnswerKey
from grader.grading.prepared import Grading
from grader.grading.submission import MarkedSubmission
from grader.grading.submission_code import SubmittedCode
from grader.grading.used_by_checks import exercises_used_in
from grader.model.practice_result import PracticeResult
from grader.model.result import Diagnosis, ExerciseResult, Result, tally
from grader.practice.untouched import UntouchedAnswers
from grader.reports.explanation import is_unstarted
from grader.source.notebook_text import lines_of_question


def with_exercises_they_use(grading: Grading, names: Collection[str]) -> set[str]:
    """Return these exercises, and those that their checks call."""
    return set(names).union(
        *(exercises_used_in(grading, name, grading.cases(name)) for name in names)
    )


def note_wrong_helpers(grading: Grading, marked: MarkedSubmission) -> None:
    """Note in `marked` each wrong exercise that another's checks call, so that it is blamed once.

    Where the checks of two exercises call each other, practice cannot tell which is at fault.
    """
    used = {name: exercises_used_in(grading, name, grading.cases(name)) for name in marked.checked}
    for name, exercise in marked.checked.items():
        wrong = [
            helper
            for helper in _wrong_ones(used[name], marked)
            if name not in {*used[helper], *marked.checked[helper].broken_helpers}
        ]
        helpers = list(dict.fromkeys([*exercise.broken_helpers, *wrong]))
        marked.checked[name] = replace(exercise, broken_helpers=helpers)


def practice_result(
    grading: Grading,
    key: AnswerKey,
    marked: MarkedSubmission,
    result: Result,
    objections: Mapping[str, Diagnosis] | None,
) -> PracticeResult:
    """Return an explained result, without the passes that would mislead its student.

    `objections` are those that only a notebook's kernel can see, by exercise. They are None for
    saved work.
    """
    if submitted := marked.submitted:
        answers = UntouchedAnswers(grading.assignment, submitted.code, key.handed_out)
        for exercise in result.exercises:
            name = exercise.name
            if name in marked.written:
                continue
            reason = _unwritten(grading, exercise, answers, is_live=objections is not None)
            objection = objections.get(name) if objections else None
            if objection and objection.id == "unanswered":
                reason = reason or objection
            if exercise.status == "passed":
                reason = reason or objection or _fed_a_wrong_answer(grading, name, marked)
                if name in key.form_only:
                    reason = reason or _skipped_statement(grading, name, submitted)
            if reason:
                _fail(exercise, reason)
        result.status, result.score = tally(result.exercises)
    return PracticeResult(**structs.asdict(result), form_only=key.form_only)


def _wrong_ones(names: list[str], marked: MarkedSubmission) -> list[str]:
    checked = marked.checked
    return [name for name in names if name in checked and not checked[name].marks.all_right]


def _unwritten(
    grading: Grading, exercise: ExerciseResult, answers: UntouchedAnswers, *, is_live: bool
) -> Diagnosis | None:
    """Name the answers that are still to do, unless there is more to say about the others."""
    has_passed = exercise.status == "passed"
    unwritten = answers.of(exercise.name)
    # Where a check has missed a name in a saved file, its diagnosis can point to a misspelling.
    if has_passed or is_live:
        unwritten += answers.absent(exercise.name)
    if not unwritten or is_unstarted(exercise):
        return None
    is_whole = len(unwritten) == len(grading.assignment.exercises[exercise.name].definitions)
    if not (is_whole or has_passed):
        return None
    id = "unanswered" if is_whole else "partly-unanswered"
    return Diagnosis("error", id, f"`{unwritten[0]}` is not written yet.")


def _fed_a_wrong_answer(grading: Grading, name: str, marked: MarkedSubmission) -> Diagnosis | None:
    """Object if a check may pass this exercise the answer of a wrong function.

    The answer key has nothing for that input, so the check was made on the right one instead.
    """
    chained = [case for case in grading.cases(name) if case.steps and not case.plan]
    functions = [other for other in exercises_used_in(grading, name, chained) if "." not in other]
    if not (wrong := _wrong_ones(functions, marked)):
        return None
    message = f"Its checks use `{wrong[0]}`, which must be put right first."
    return Diagnosis("error", "broken-helper", message)


def _skipped_statement(grading: Grading, name: str, submitted: SubmittedCode) -> Diagnosis | None:
    """Object if a statement of the answer did not run, which a check of form need not notice."""
    code, assignment = submitted.code, grading.assignment
    lines = lines_of_question(code.sources[code.main], name) or ()
    answers = set(assignment.exercises[name].definitions)
    for skipped in code.skipped or ():
        is_own = skipped.line in lines if lines else not answers.isdisjoint(skipped.names)
        if is_own and skipped.file == assignment.filename and skipped.failure.cause != "mended":
            id, what = describe_failure(skipped.failure, assignment.config)
            message = f"The answer would be graded without this statement, which {what}"
            return Diagnosis("error", id, message, submitted.place(skipped.file, skipped.line))
    return None


def _fail(exercise: ExerciseResult, reason: Diagnosis) -> None:
    exercise.status, exercise.score, exercise.auto_score = "failed", 0, 0
    exercise.diagnosis, exercise.findings = reason, [reason]
    exercise.checks, exercise.example, exercise.figures = [], None, {}
