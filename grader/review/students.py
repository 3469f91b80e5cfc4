"""One student's screen, and the search that leads to it."""

import unicodedata
from urllib.parse import urlencode

from flask import Blueprint, redirect, request
from werkzeug import Response

from grader.errors import UserError
from grader.model.class_record import Identity, why_not_final
from grader.model.journal import FileChoice, LineComment
from grader.review.answers import address_of
from grader.review.history import history_rows
from grader.review.pages import ROWS_SHOWN, screen
from grader.review.state import current
from grader.review.wording import subjects

blueprint = Blueprint("students", __name__)


@blueprint.get("/student")
def student() -> str:
    """Show a student's marks beside their code."""
    review = current()
    graded, student = review.graded, request.args["id"]
    member, result = review.member(student), graded.result(student)
    own = graded.decisions.own.get(student, [])
    everyone = list(graded.record.members)
    index = everyone.index(student)
    entries = (entry for entry in graded.journal.entries.values() if student in subjects(entry))
    return screen(
        "student",
        student=student,
        address=address_of(student),
        previous=everyone[index - 1],
        following=everyone[(index + 1) % len(everyone)],
        member=member,
        result=result,
        waits=why_not_final(member),
        chosen=next((action.path for action in own if isinstance(action, FileChoice)), ""),
        comments={(made.file, made.line): made for made in own if isinstance(made, LineComment)},
        place=result.place,
        rows=history_rows(graded.journal, entries),
    )


@blueprint.get("/find")
def find() -> str | Response:
    """Go to the student whom `name` fits, or to their answer to `exercise`; or list all it fits."""
    graded, typed = current().graded, request.args["name"].strip()
    members, exercise = graded.record.members, request.args.get("exercise", "")

    def address(student: str) -> str:
        if (student, exercise) in graded.likeness:
            return "mark?" + urlencode({"exercise": exercise, "at": address_of(student)})
        return "student?" + urlencode({"id": student})

    words = _searchable(typed).replace(",", " ").split()
    found = [student for student, member in members.items() if _fits(member.identity, words)]
    if not found:
        raise UserError(f"No name, id or email has `{typed}` in it.")
    if typed in members or len(found) == 1:
        return redirect(address(typed if typed in members else found[0]), 303)
    rows = [(members[student], address(student)) for student in found[:ROWS_SHOWN]]
    return screen("find", typed=typed, count=len(found), rows=rows)


def _fits(identity: Identity, words: list[str]) -> bool:
    names = " ".join((identity.student, identity.name, identity.email, *identity.aliases))
    return all(word in _searchable(names) for word in words)


def _searchable(text: str) -> str:
    """Return text without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
