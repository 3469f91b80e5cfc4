"""The forms that make and change an exercise's rubric."""

import secrets
import time

from flask import Blueprint, request
from werkzeug import Response

from grader.errors import UserError
from grader.model.journal import Action, RubricItem, RubricOrder, RubricScoring
from grader.reports.text import points
from grader.review.forms import posted_number, posted_text, store
from grader.review.state import current

blueprint = Blueprint("rubrics", __name__)


@blueprint.post("/rubric")
def edit_item() -> Response:
    """Add an item, or change, move or delete the one that the form names."""
    review = current()
    exercise = review.exercise(request.form["exercise"])
    value = posted_number("points", -exercise.points, exercise.points)
    comment = posted_text("comment")
    if value is None or not comment:
        raise UserError("A rubric item needs points and a comment.")
    # Items that nobody has moved are listed by id, and so in the order in which they were made.
    id = request.form["item"] or f"{time.time_ns():x}{secrets.token_hex(2)}"
    item = RubricItem(id, exercise.name, value, comment, withdrawn="delete" in request.form)
    actions: list[Action] = []
    if item.withdrawn or request.form.get("shown") != f"{points(value)} {comment}":
        actions.append(item)
    order = list(review.graded.decisions.rubric(exercise.name).items)
    if (step := request.form.get("move", 0, type=int)) and id in order:
        index = order.index(id)
        order.insert(max(index + step, 0), order.pop(index))
        actions.append(RubricOrder(exercise.name, tuple(order)))
    return store(actions)


@blueprint.post("/rubric-scoring")
def choose_scoring() -> Response:
    """Choose whether a written answer's items add up or are deducted, for all of its marks."""
    exercise = current().exercise(request.form["exercise"])
    return store([RubricScoring(exercise.name, "add" if "add" in request.form else "deduct")])
