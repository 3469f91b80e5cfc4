"""Write a submission's marks into a Result. Diagnosis adds its findings to that afterwards."""

from grader.grading.marks import MarkedExercise
from grader.grading.prepared import Grading
from grader.grading.submission import MarkedSubmission
from grader.grading.submission_code import SubmittedCode
from grader.grading.written_answers import FoundAnswer
from grader.model.result import Diagnosis, ExerciseResult, Note, Result, tally
from grader.model.work import Place
from grader.protocol.messages import Decorators


def result_of(grading: Grading, student: str, marked: MarkedSubmission) -> Result:
    """Return the record of a student's scores, which has nothing in it from a hidden input."""
    assignment, submitted = grading.assignment, marked.submitted
    exercises = [_unmarked(grading, name) for name in marked.names]
    required = (exercise for exercise in exercises if not exercise.extra_credit)
    result = Result(
        assignment=assignment.name,
        student=student,
        status="unreadable",
        score=0,
        max_score=round(sum(exercise.max_score for exercise in required), 2),
        exercises=exercises,
    )
    if not submitted:
        result.notes = [Note(marked.unreadable)]
        return result
    for exercise in exercises:
        exercise.place = _place_of(exercise.name, submitted)
        if exercise.name in marked.written:
            _fill_in_answer(exercise, marked.written[exercise.name])
        else:
            _fill_in_marks(exercise, marked.checked[exercise.name])
            _hide_errors(exercise, _decorators(grading, exercise.name).hide_errors)
    result.status, result.score = tally(exercises)
    result.sources, result.cells = submitted.sources(assignment), submitted.work.cells
    result.notebooks = submitted.work.notebooks
    return result


def order_notices(grading: Grading, marked: MarkedSubmission) -> list[str]:
    """Tell the instructor of each exercise in which only the order of an answer was in question."""
    disputed = set().union(
        *(exercise.marks.disputed_orders for exercise in marked.checked.values())
    )
    notices = []
    for name in sorted(disputed):
        is_strict = name in grading.suite.answer_rules.conventions.plainly_ordered
        outcome = "lost marks, as the reference's are sorted" if is_strict else "kept their marks"
        notices.append(
            f"Answers to `{name}` that are right but for the order of their rows or columns"
            f" {outcome}. Settle it in assignment.yaml, with `order: counts` or `order: by label`."
        )
    return notices


def _decorators(grading: Grading, name: str) -> Decorators:
    return next((case.decorators for case in grading.cases(name)), Decorators())


def _unmarked(grading: Grading, name: str) -> ExerciseResult:
    decorators = _decorators(grading, name)
    return ExerciseResult(
        name=name,
        title=grading.assignment.exercises[name].title,
        status="failed",
        score=0,
        auto_score=0,
        max_score=grading.assignment.exercises[name].points,
        extra_credit=grading.assignment.exercises[name].extra_credit,
        visibility=decorators.visibility,
        number=decorators.number,
        tags=decorators.tags,
    )


def _hide_errors(exercise: ExerciseResult, message: str) -> None:
    """Give a failed test the instructor's message, if it has one, in place of any diagnosis."""
    if message and exercise.status != "passed" and exercise.plain_score is None:
        exercise.diagnosis = Diagnosis("error", "hidden-error", message)
        exercise.findings = [exercise.diagnosis]


def _place_of(name: str, submitted: SubmittedCode) -> Place | None:
    file, line, _ = submitted.code.outline.spans.get(name, ("", 0, 0))
    return submitted.place(file, line)


def _fill_in_answer(exercise: ExerciseResult, answer: FoundAnswer) -> None:
    if answer.text or answer.images:
        exercise.status, exercise.score, exercise.auto_score = "pending", None, None
        exercise.answer, exercise.images = answer.text, answer.images
        exercise.answer_markdown, exercise.over_limit = answer.markdown, answer.over_limit


def _fill_in_marks(exercise: ExerciseResult, marked: MarkedExercise) -> None:
    marks = marked.marks
    if marks.perfect:
        exercise.status = "passed"
    elif marks.causes & {"time", "total time"}:
        exercise.status = "stopped"
    exercise.score = exercise.auto_score = marks.score
    exercise.checks, exercise.method_marks = marks.checks, marks.method_marks
    exercise.stand_ins, exercise.changes_arguments = marked.used_stand_ins, marks.changes_arguments
    exercise.doubt, exercise.proved = marked.doubt, marked.proved
    exercise.plain_score = marked.plain_score
