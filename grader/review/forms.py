"""Turn the marking page's forms into decisions. Each is on disk before the page hears of it."""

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
from grader.model.journal import Action, Flag, LineComment, Mark
from grader.reports.text import points, printable
from grader.review.answers import address_of
from grader.review.state import current, current_tab
from grader.review.teams import for_team

blueprint = Blueprint("forms", __name__)
A = TypeVar("A", bound=Action)
CHANGED = "This work has changed since the page showed it. Reload the page."


@blueprint.post("/mark-student")
def mark_student() -> Response:
    """Store a student's score or comment, for an exercise or for the total."""
    review, member = current(), shown_member()
    student = member.identity.student
    exercise = request.form["exercise"] and review.exercise(request.form["exercise"]).name
    before = review.graded.decisions.mark(student, exercise) or Mark(exercise=exercise)
    return store(for_team(for_student(with_typed_fields(before), student), member))


@blueprint.post("/mark-group")
def mark_group() -> Response:
    """Store a score or a comment for a group, or for everyone."""
    review = current()
    overview, group = review.graded.overview, request.form["group"]
    exercise = review.exercise(request.form["exercise"]).name
    if not (
        group == EVERYONE or group in overview.findings or (exercise, group) in overview.groups
    ):
        raise UserError("Nobody is in this group now.")
    return store([_completed(with_typed_fields(Mark(group=group, exercise=exercise)))])


@blueprint.post("/comment-line")
def comment_line() -> Response:
    """Store a comment on a line of code. An empty one takes the last back."""
    member, file = shown_member(), request.form["file"]
    result = current().graded.result(member.identity.student)
    lines, line = result.sources.get(file, "").split("\n"), request.form.get("line", 0, type=int)
    if file not in result.sources or not 1 <= line <= len(lines):
        raise UserError("There is no such line.")
    label, comment = result.place(file, line).label, posted_text("comment")
    code = printable(lines[line - 1].strip()[:200])
    action = LineComment(file, line, label, code, comment, withdrawn=not comment)
    return store(for_team(tied(action, member), member))


@blueprint.post("/undo")
def undo() -> Response:
    """Undo the entries that the form names. To undo an undoing makes the decision again."""
    review = current()
    journal, ids = review.graded.journal, request.form["entries"].split()
    if not ids or not journal.entries.keys() >= set(ids):
        raise UserError("There is no such decision.")
    for id in ids:
        saved = journal.add(review.marker, seen=0, tab=current_tab(), undoes=id)
    review.updater.wake()
    first = next(iter(journal.entries[ids[-1]].actions), None)
    is_marking = request.form["next"].startswith(("mark?", "questions"))
    if is_marking and isinstance(first, Mark | Flag) and first.student and first.exercise:
        # The marker may have moved on, and should see the answer that changes.
        at = address_of(first.student)
        return _go_on("mark", saved=saved.id, exercise=first.exercise, at=at)
    return _go_on(saved=saved.id)


def store(actions: Sequence[Action], *, settles: bool = False) -> Response:
    """Save, and go to the screen that the form names. See `Journal.add` for `settles`."""
    if not actions:
        return _go_on(saved="")
    review, seen = current(), request.form.get("seen", 0, type=int)
    journal = review.graded.journal
    actions = list(map(review.graded.decisions.under_stored_id, actions))
    entry = journal.add(review.marker, actions, seen=seen, tab=current_tab(), settles=settles)
    review.updater.wake()
    return _go_on(saved=entry.id)


def _go_on(screen: str = "", /, **arguments: str) -> Response:
    """Redirect to the address that the form names, with its screen or arguments changed."""
    target = urlsplit(request.form["next"])
    path = screen or (target.path if target.path.isalpha() else "./")
    query = urlencode(dict(parse_qsl(target.query)) | arguments)
    return redirect(f"{path}?{query}", 303)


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


def for_student(mark: Mark, student: str) -> Mark:
    """Return the mark as this student's own, ready to be stored."""
    review = current()
    before = review.graded.decisions.mark(student, mark.exercise)
    mark = tied(_completed(mark), review.member(student))
    return replace(mark, overrules=before.overrules) if before else mark


def with_typed_fields(mark: Mark) -> Mark:
    """Return the mark with the form's score and comment. A button may `set` the score instead."""
    rubric = current().graded.decisions.rubric(mark.exercise)
    score = posted_number("set" if "set" in request.form else "score", 0, rubric.most)
    if score != mark.score or "set" in request.form:
        mark = rubric.with_score(mark, score)
    return replace(mark, comment=posted_text("comment"))


def _completed(mark: Mark) -> Mark:
    """Return the mark, as a withdrawal if it is blank. An override without a reason is refused."""
    rubric = current().graded.decisions.rubric(mark.exercise)
    has_score = mark.score is not None or mark.start is not None
    has_reason = bool(mark.comment or rubric.given(mark))
    if has_score and not (has_reason or rubric.is_written):
        raise UserError("An override needs a reason. The student will read it.")
    return replace(mark, withdrawn=not (has_score or has_reason))


def posted_text(name: str) -> str:
    """Return a field of the form, trimmed and printable."""
    return printable(request.form[name].replace("\r\n", "\n").strip())


def posted_number(name: str, least: float, most: float) -> float | None:
    """Return a field of the form as a number within a range, or None if it is empty."""
    if not (text := posted_text(name)):
        return None
    remedy = f"Write a number from {points(least)} to {points(most)}."
    try:
        number = round(parse_number(text), 2)
    except ValueError as error:
        raise UserError(f"{error}.", remedy) from None
    if not least <= number <= most:
        raise UserError(f"{text} is out of range.", remedy)
    return number or 0.0  # never −0
