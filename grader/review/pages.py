"""The marking page's screens. They change nothing."""

import base64
import hashlib
from functools import cache, partial
from urllib.parse import quote

from flask import Blueprint, Response, abort, request
from markupsafe import Markup

from grader.classroom.decisions import EVERYONE
from grader.errors import UserError
from grader.model.class_record import why_not_final
from grader.model.journal import Entry, FileChoice, LineComment, Mark
from grader.model.work import Work
from grader.paths import TEMPLATES
from grader.reports.dashboard import Overview, by_message, needs_you, own_code, render_dashboard
from grader.reports.highlight import highlight
from grader.reports.pages import render
from grader.reports.text import printable
from grader.review.answers import answers_to, next_unmarked, position
from grader.review.questions import question
from grader.review.state import current
from grader.review.wording import subjects, summary_of, what

blueprint = Blueprint("pages", __name__)
# These wait for the files to be written, so they must not hold the class's mutex.
FROM_FILES = ("pages.grades",)
HISTORY_SHOWN = 200


class _Links:
    """Each student's screen. A large class's links are made only as they are shown."""

    def __init__(self) -> None:
        self._members = current().graded.record.members

    def __contains__(self, student: str) -> bool:
        return student in self._members

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, student: str) -> str:
        return f"student?id={quote(student, safe='')}"


@blueprint.get("/")
@blueprint.get("/index.html")
def dashboard() -> str:
    graded = current().graded
    record, store = graded.record, graded.store
    overview = Overview(graded.results.values(), record.catalogued)
    compared = record.compared if store.similarity.exists() else ""
    page = partial(render_dashboard, record, overview, graded.result, store.root, compared)
    return printable(page("review/dashboard.html.j2", _shared() | {"live": True}))


@blueprint.get("/questions")
def questions() -> str:
    graded = current().graded
    exercises = sorted(graded.assignment.exercises.values(), key=lambda each: not each.written)
    rows = [(each, answers_to(graded, each.name)) for each in exercises]
    return screen("questions", rows=[row for row in rows if row[1]])


@blueprint.get("/mark")
def mark() -> str:
    """One answer: that `at` an address, the next unmarked one `after` it, or the first unmarked."""
    review = current()
    graded, exercise = review.graded, review.exercise(request.args["exercise"])
    answers = answers_to(graded, exercise.name)
    if at := request.args.get("at"):
        index: int | None = position(answers, at)
    else:
        after = request.args.get("after")
        index = next_unmarked(answers, position(answers, after) + 1 if after else 0)
    if index is None:
        return questions()
    answer = answers[index]
    result = graded.result(answer.students[0])
    shown = next(each for each in result.exercises if each.name == exercise.name)
    rubric = [each for each in graded.decisions.rubric.values() if each.exercise == exercise.name]
    given = [id for each in answers if each.mark for id in each.mark.items * len(each.students)]
    return screen(
        "mark",
        exercise=exercise,
        question=question(graded.course, graded.assignment, exercise),
        answers=answers,
        index=index,
        answer=answer,
        result=result,
        shown=shown,
        code=own_code(result, shown) or result.sources.get(graded.assignment.filename, ""),
        rubric=rubric,
        uses={item.id: given.count(item.id) for item in rubric},
        made=graded.journal.current.get(answer.mark.key, []) if answer.mark else [],
        in_sheet=graded.decisions.sheet_score(Mark(student=result.student, exercise=exercise.name)),
    )


@blueprint.get("/group")
def group() -> str:
    review = current()
    graded, name = review.graded, request.args["name"]
    exercise = review.exercise(request.args["exercise"])
    shared = graded.overview.findings.get(name)
    students = shared.students if shared else graded.overview.groups.get((exercise.name, name))
    if name == EVERYONE:
        students = [who for who, each in graded.record.members.items() if each.scores]
    if not students:
        raise UserError("Nobody is in this group now.")
    result = graded.result(students[0])
    shown = next(each for each in result.exercises if each.name == exercise.name)
    return screen(
        "group",
        name=name,
        exercise=exercise,
        students=students,
        finding=shared.diagnosis if shared else None,
        shown=shown,
        code=own_code(result, shown) if name != EVERYONE else "",
        made=graded.journal.current.get(Mark(group=name, exercise=exercise.name).key, []),
    )


@blueprint.get("/student")
def student() -> str:
    review = current()
    graded, student = review.graded, request.args["id"]
    member, result = review.member(student), graded.result(student)
    own = graded.decisions.own.get(student, [])
    return screen(
        "student",
        student=student,
        member=member,
        result=result,
        waits=why_not_final(member),
        chosen=next((each.path for each in own if isinstance(each, FileChoice)), ""),
        comments={(each.file, each.line): each for each in own if isinstance(each, LineComment)},
        place=Work({}, result.cells).place,
        entries=[each for each in _decisions() if student in subjects(each)],
    )


@blueprint.get("/history")
def history() -> str:
    entries, start = _decisions(), max(request.args.get("from", 0, type=int), 0)
    end = start + HISTORY_SHOWN
    return screen("history", entries=entries[start:end], older=end if entries[end:] else 0)


@blueprint.get("/status")
def status() -> dict[str, object]:
    updater = current().updater
    return {"grading": updater.is_grading, "trouble": updater.save_trouble}


@blueprint.get("/students/<student>/feedback.html")
def feedback(student: str) -> Response:
    review = current()
    review.member(student)
    return _inert(review.graded.render_page(review.graded.result(student)))


@blueprint.get("/similarity.html")
def similarity() -> Response:
    file = current().graded.store.similarity
    return _inert(file.read_text(encoding="utf-8")) if file.exists() else abort(404)


@blueprint.get("/grades.csv")
def grades() -> Response:
    graded = current().graded
    graded.save()
    return Response(graded.store.grades.read_bytes(), mimetype="text/csv")


def _inert(page: str) -> Response:
    """A page that was made for a file: here it runs no script, and shares no origin with ours."""
    return Response(page, headers={"Content-Security-Policy": "sandbox"})


def _decisions() -> list[Entry]:
    """Newest first. An undoing is shown with what it undid."""
    entries = reversed(current().graded.journal.entries.values())
    return [entry for entry in entries if entry.actions]


def screen(name: str, /, **values: object) -> str:
    script, script_hash = _script()
    record = current().graded.record
    values |= _shared() | {"script": script, "script_hash": script_hash, "record": record}
    return printable(render(f"review/{name}.html.j2", **values))


def _shared() -> dict[str, object]:
    review = current()
    graded, journal = review.graded, review.graded.journal
    own = (each for each in _decisions() if each.by == review.marker)
    return {
        "graded": graded,
        "journal": journal,
        "updater": review.updater,
        "marker": review.marker,
        "links": _Links(),
        "open_count": len(by_message(needs_you(graded.record, graded.overview))),
        "last": next((each for each in own if each.id not in journal.undone), None),
        "saved": journal.entries.get(request.args.get("saved", "")),
        "what": partial(what, graded),
        "summary_of": partial(summary_of, graded),
        "subjects": subjects,
        "highlight": lambda source: map(Markup, highlight(source)),
    }


@cache
def _script() -> tuple[Markup, str]:
    script = (TEMPLATES / "review" / "page.js").read_text(encoding="utf-8")
    return Markup(script), base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
