"""One of a student's attempts, and the choice of which counts."""

from flask import Blueprint, request
from werkzeug import Response

from grader.errors import UserError
from grader.model.journal import AttemptChoice
from grader.review.diffs import code_of, diff, result_of, texts_of
from grader.review.forms import CHANGED, shown_member, store, tied
from grader.review.pages import screen
from grader.review.state import current
from grader.review.teams import for_team

blueprint = Blueprint("attempts", __name__)


@blueprint.get("/attempt")
def attempt() -> str:
    """Show an attempt's marks and code, and how it differs from the one that counts."""
    review = current()
    graded, student = review.graded, request.args["id"]
    attempts = review.member(student).attempts
    shown = next((one for one in attempts if one.key == request.args["key"]), None)
    if shown is None:
        raise UserError("There is no such attempt now.")
    result = result_of(graded, student, shown)
    return screen(
        "attempt",
        student=student,
        shown=shown,
        number=attempts.index(shown) + 1,
        result=result,
        code=code_of(result) if result else "",
        changes=diff(texts_of(graded.result(student)), texts_of(result)),
    )


@blueprint.post("/choose-attempt")
def choose_attempt() -> Response:
    """Make an attempt count. Without one, leave that to the policy again."""
    member, key = shown_member(), request.form["attempt"]
    if key and key not in (attempt.key for attempt in member.attempts):
        raise UserError(CHANGED)
    return store(for_team(tied(AttemptChoice(key, withdrawn=not key), member), member))
