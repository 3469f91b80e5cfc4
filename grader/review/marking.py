"""Marking by question: the list of exercises, the list of answers, and one answer with its mark."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlencode

from flask import Blueprint, redirect, request
from werkzeug import Response

from grader.classroom.journal import Made, disagree, own_rival
from grader.errors import UserError
from grader.model.config import Exercise
from grader.model.journal import Flag, Mark, Scoring
from grader.reports.dashboard import own_code
from grader.reports.student_markdown import markdown_html
from grader.review.answers import AnswerGroup, answers_to, going_round, position
from grader.review.claims import Claim
from grader.review.forms import CHANGED, for_student, store, with_typed_fields
from grader.review.pages import ROWS_SHOWN, screen
from grader.review.questions import question
from grader.review.state import current, current_tab

blueprint = Blueprint("marking", __name__)


@blueprint.get("/questions")
def questions() -> str:
    """List the exercises, with how far the marking of each has come."""
    review = current()
    review.claims.release(current_tab())
    rows = []
    for exercise in review.graded.assignment.exercises.values():
        if answers := answers_to(review.graded, exercise.name):
            own = list(filter(review.share.holds, answers))
            rows.append((exercise, answers, own, _open_elsewhere(exercise)))
    rows.sort(key=lambda row: not row[0].written)
    return screen("questions", rows=rows)


@blueprint.get("/answers")
def list_answers() -> str:
    """List the answers to an exercise that pass the filter `only`."""
    review = current()
    graded, exercise = review.graded, review.exercise(request.args["exercise"])
    answers, only = answers_to(graded, exercise.name), request.args.get("only", "")
    own = [row for row in enumerate(answers, 1) if review.share.holds(row[1])]
    found = [row for row in own if row[1].matches(only)]
    start = max(request.args.get("from", 0, type=int), 0)
    end = start + ROWS_SHOWN
    return screen(
        "answers",
        exercise=exercise,
        rubric=graded.decisions.rubric(exercise.name),
        answers=[answer for _, answer in own],
        uses=_uses(answer for _, answer in own),
        only=only,
        rows=found[start:end],
        more=end if found[end:] else 0,
        open_elsewhere=_open_elsewhere(exercise),
    )


@blueprint.get("/mark")
def mark() -> str | Response:
    """Show one answer beside the rubric, and claim it for this tab."""
    review = current()
    graded, exercise = review.graded, review.exercise(request.args["exercise"])
    answers, only = answers_to(graded, exercise.name), request.args.get("only", "")
    answer = _wanted_answer(exercise, answers, only)
    if answer is None:
        the_list = {"exercise": exercise.name, "only": only} if only else {}
        query = urlencode(the_list | {"saved": request.args.get("saved", "")})
        return redirect(f"{'answers' if only else 'questions'}?{query}", 303)
    _claim(exercise, answer)
    result = graded.result(answer.students[0])
    shown = next(marked for marked in result.exercises if marked.name == exercise.name)
    rubric, rivals = graded.decisions.rubric(exercise.name), _rivals(answer)
    # In a dispute, this marker goes on with their own mark, beside the other's.
    made = (own_rival(rivals, review.marker, current_tab()) or rivals[-1]) if rivals else None
    marks = [group.mark for group in answers if group.mark and rubric.given(group.mark)]
    return screen(
        "mark",
        exercise=exercise,
        question=question(graded.course, graded.assignment, exercise),
        answers=list(filter(review.share.holds, answers)),
        answer=answer,
        number=answers.index(answer) + 1,
        only=only,
        result=result,
        shown=shown,
        code=own_code(result, shown) or result.sources.get(graded.assignment.filename, ""),
        rubric=rubric,
        scoring=rubric.scoring(marks),
        is_mixed={"add", "deduct"} <= set(map(rubric.scoring_of, marks)),
        uses=_uses(answers),
        made=made,
        rivals=rivals if disagree(rivals) else [],
        shared=graded.decisions.shared_score(result.adjustments, exercise.name),
        in_sheet=graded.decisions.sheet_score(Mark(student=result.student, exercise=exercise.name)),
        render_markdown=markdown_html if graded.assignment.rules.has_notebook_questions else None,
        companion=_open_elsewhere(exercise).get(answer.likeness),
    )


@blueprint.post("/mark-answer")
def mark_answer() -> Response:
    """Mark all who gave one answer, by changing the mark that the page showed."""
    exercise, answers, answer = _posted_answer()
    rubric = current().graded.decisions.rubric(exercise.name)
    shown = _posted_mark(exercise)
    mark = with_typed_fields(shown)
    if item := request.form.get("item"):
        if item not in rubric.items:
            raise UserError("That rubric item has been deleted since. Reload the page.")
        mark = rubric.toggled(mark, item, _scoring_for(exercise, answers, answer))
    if mark == shown and "keep" not in request.form:
        return store([])  # merely moving on decides nothing
    return store([for_student(mark, student) for student in answer.students])


@blueprint.post("/prefer-mark")
def prefer_mark() -> Response:
    """Choose one of the rival marks of an answer, for all who gave it."""
    exercise, _, answer = _posted_answer()
    chosen = _posted_mark(exercise)
    return store([for_student(chosen, student) for student in answer.students], settles=True)


@blueprint.post("/flag")
def flag() -> Response:
    """Flag an answer for later, or take its flag away."""
    exercise, _, answer = _posted_answer()
    withdrawn = "clear" in request.form
    return store([Flag(exercise.name, student=who, withdrawn=withdrawn) for who in answer.students])


@blueprint.post("/leave")
def leave() -> Response:
    """Free the answer of a tab that is closing."""
    current().claims.release(current_tab())
    return Response(status=204)


def _wanted_answer(exercise: Exercise, answers: list[AnswerGroup], only: str) -> AnswerGroup | None:
    """Return the answer `at` an address, or the one to which `go` leads from there.

    `go` is "next", "previous" or "unmarked". Without an address, it is the first unmarked answer.
    """
    at, share = request.args.get("at"), current().share
    index, go = (position(answers, at), request.args.get("go")) if at else (-1, "unmarked")
    if not go:
        return answers[index]
    onward = going_round(answers, index, -1 if go == "previous" else 1)
    candidates = (answer for answer in onward if share.holds(answer) and answer.matches(only))
    if go != "unmarked":
        return next(candidates, None)
    for answer in candidates:
        if not (answer.is_marked or answer.is_flagged) and _claim_if_free(exercise, answer):
            return answer
    return None


def _claim_if_free(exercise: Exercise, answer: AnswerGroup) -> bool:
    """Claim an answer, and tell whether no other tab has it open or has just marked it."""
    # Claiming comes before looking, so two servers cannot both find an answer free.
    _claim(exercise, answer)
    if answer.likeness in _open_elsewhere(exercise):
        return False
    # Another server may have marked it and moved on since this request began.
    graded = current().graded
    graded.refresh()
    return graded.decisions.mark(answer.students[0], exercise.name) == answer.mark


def _claim(exercise: Exercise, answer: AnswerGroup) -> None:
    review = current()
    review.claims.take(current_tab(), Claim(review.marker, exercise.name, answer.likeness))


def _open_elsewhere(exercise: Exercise) -> dict[str, str]:
    """Return who has each answer to an exercise open in another tab, by its likeness."""
    return {
        claim.likeness: claim.marker
        for tab, claim in current().claims.held().items()
        if tab != current_tab() and claim.exercise == exercise.name
    }


def _uses(answers: Iterable[AnswerGroup]) -> Counter[str]:
    """Count the answers that have each rubric item."""
    return Counter(item for answer in answers if answer.mark for item in answer.mark.items)


def _rivals(answer: AnswerGroup) -> list[Made]:
    return current().graded.journal.current[answer.mark.key] if answer.mark else []


def _scoring_for(exercise: Exercise, answers: list[AnswerGroup], answer: AnswerGroup) -> Scoring:
    """Return how this answer's items count. A blank one already has a 0 for them to adjust."""
    graded = current().graded
    checked = graded.results[answer.students[0]].exercises
    if any(one.name == exercise.name and one.auto_score is not None for one in checked):
        return "adjust"
    rubric = graded.decisions.rubric(exercise.name)
    return rubric.scoring(group.mark for group in answers if group.mark)


def _posted_answer() -> tuple[Exercise, list[AnswerGroup], AnswerGroup]:
    """Return the form's exercise, all of its answers, and the one that the page showed."""
    review = current()
    exercise = review.exercise(request.form["exercise"])
    answers = answers_to(review.graded, exercise.name)
    answer = answers[position(answers, request.form["at"])]
    if answer.likeness != request.form["likeness"]:
        raise UserError(CHANGED)
    return exercise, answers, answer


def _posted_mark(exercise: Exercise) -> Mark:
    """Return the mark in the entry that the form names, which may have been replaced since."""
    entry = current().graded.journal.entries.get(request.form["entry"])
    # An entry gives the same to all of its students.
    marks = [action for action in (entry.actions if entry else ()) if isinstance(action, Mark)]
    return marks[0] if marks else Mark(exercise=exercise.name)
