"""Turn the marking page's forms into decisions. Each is on disk before the page hears of it."""

import secrets
import time
from collections.abc import Sequence
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import Blueprint, redirect, request
from msgspec.structs import replace
from werkzeug import Response

from grader.classroom.all_decisions import basis_of
from grader.classroom.decisions import EVERYONE
from grader.classroom.sheets import parse_number
from grader.errors import UserError
from grader.model.class_record import Member
from grader.model.journal import (
    Action,
    LineComment,
    Mark,
    RubricItem,
)
from grader.model.work import Work
from grader.reports.text import points, printable
from grader.review.answers import address_of, answers_to, position
from grader.review.state import current

blueprint = Blueprint("forms", __name__)
A = TypeVar("A", bound=Action)
CHANGED = "This work has changed since the page showed it. Reload the page."


@blueprint.post("/mark-answer")
def mark_answer() -> Response:
    """Mark all who gave one answer."""
    review = current()
    graded, exercise = review.graded, review.exercise(request.form["exercise"])
    answers = answers_to(graded, exercise.name)
    answer = answers[position(answers, request.form["at"])]
    if answer.likeness != request.form["likeness"]:
        raise UserError(CHANGED)
    ticked = request.form.getlist("item")
    items = tuple(id for id in graded.decisions.rubric if id in ticked)
    mark = _read_mark(exercise.name, items)
    if request.form["shown"] == _as_shown(mark):
        return store([])
    return store([_for_student(mark, student) for student in answer.students])


@blueprint.post("/mark-student")
def mark_student() -> Response:
    student, exercise = shown_member().identity.student, request.form["exercise"]
    before = current().graded.decisions.mark(student, exercise)
    return store([_for_student(_read_mark(exercise, before.items if before else ()), student)])


@blueprint.post("/mark-group")
def mark_group() -> Response:
    review = current()
    overview, group = review.graded.overview, request.form["group"]
    exercise = review.exercise(request.form["exercise"]).name
    if not (
        group == EVERYONE or group in overview.findings or (exercise, group) in overview.groups
    ):
        raise UserError("Nobody is in this group now.")
    return store([replace(_read_mark(exercise, ()), group=group)])


@blueprint.post("/rubric")
def rubric() -> Response:
    exercise = current().exercise(request.form["exercise"])
    value, comment = _number("points", -exercise.points, exercise.points), _text("comment")
    if value is None or not comment:
        raise UserError("A rubric item needs points and a comment.")
    # Items are listed by id, and so in the order in which they were made.
    id = request.form["id"] or f"{time.time_ns():x}{secrets.token_hex(2)}"
    item = RubricItem(id, exercise.name, value, comment, withdrawn="delete" in request.form)
    return store([item])


@blueprint.post("/comment-line")
def comment_line() -> Response:
    member, file = shown_member(), request.form["file"]
    result = current().graded.result(member.identity.student)
    lines, line = result.sources.get(file, "").split("\n"), request.form.get("line", 0, type=int)
    if file not in result.sources or not 1 <= line <= len(lines):
        raise UserError("There is no such line.")
    label, comment = Work({}, result.cells).place(file, line).label, _text("comment")
    code = printable(lines[line - 1].strip()[:200])
    action = LineComment(file, line, label, code, comment, withdrawn=not comment)
    return store([tied(action, member)])


@blueprint.post("/undo")
def undo() -> Response:
    """Undo an entry. To undo an undoing makes the decision again."""
    review = current()
    entry = review.graded.journal.entries.get(request.form["entry"])
    if entry is None:
        raise UserError("There is no such decision.")
    back = request.form["next"]
    marks = [each for each in entry.actions if isinstance(each, Mark) and each.student]
    if back.startswith("mark?") and marks and marks[0].exercise:
        back = "mark?" + urlencode(
            {"exercise": marks[0].exercise, "at": address_of(marks[0].student)}
        )
    return store([], undoes=entry.id, back=back)


def store(actions: Sequence[Action], undoes: str = "", back: str = "") -> Response:
    """Save, and go to the screen that the form names."""
    review, target = current(), urlsplit(back or request.form["next"])
    if not target.path.isalpha():
        raise UserError("There is no such screen.")
    query = {name: value for name, value in parse_qsl(target.query) if name != "saved"}
    if actions or undoes:
        seen = request.form.get("seen", 0, type=int)
        entry = review.graded.journal.add(review.marker, actions, seen=seen, undoes=undoes)
        query["saved"] = entry.id
        review.updater.wake()
    return redirect(f"{target.path}?{urlencode(query)}", 303)


def shown_member() -> Member:
    """The student whom the form is about, if their work is still what the page showed."""
    member = current().member(request.form["student"])
    if request.form["work"] != member.submission + member.files:
        raise UserError(CHANGED)
    return member


def tied(action: A, member: Member) -> A:
    """The action, about this student's work as it is now."""
    basis, student = basis_of(action, member), member.identity.student
    if isinstance(action, Mark):
        action = replace(action, checks_gave=member.basis(action.exercise)[1])
    return replace(action, student=student, basis=basis)


def _for_student(mark: Mark, student: str) -> Mark:
    review = current()
    before = review.graded.decisions.mark(student, mark.exercise)
    mark = tied(mark, review.member(student))
    return replace(mark, student=before.student, overrules=before.overrules) if before else mark


def _read_mark(name: str, items: tuple[str, ...]) -> Mark:
    review = current()
    exercise = review.exercise(name) if name else None
    most = exercise.points if exercise else review.graded.assignment.highest_total
    score, comment = _number("score", 0, most), _text("comment")
    if score is not None and not (comment or items or (exercise and exercise.written)):
        raise UserError("An override needs a reason. The student will read it.")
    is_blank = score is None and not (comment or items)
    return Mark(exercise=name, items=items, score=score, comment=comment, withdrawn=is_blank)


def _as_shown(mark: Mark) -> str:
    """The form's own record of what it began with, so that merely moving on decides nothing."""
    return "|".join([" ".join(mark.items), points(mark.score), " ".join(mark.comment.split())])


def _text(name: str) -> str:
    return printable(request.form[name].replace("\r\n", "\n").strip())


def _number(name: str, least: float, most: float) -> float | None:
    if not (text := _text(name)):
        return None
    remedy = f"Write a number from {points(least)} to {points(most)}."
    try:
        number = round(parse_number(text), 2)
    except ValueError as error:
        raise UserError(f"{error}.", remedy) from None
    if not least <= number <= most:
        raise UserError(f"{text} is out of range.", remedy)
    return number or 0.0  # never −0
