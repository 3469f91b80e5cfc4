"""What all of the marking page's screens share, and those that need no module of their own."""

import base64
import hashlib
from collections import Counter
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import quote

from flask import Blueprint, Response, abort, request
from markupsafe import Markup

from grader.classroom.decisions import EVERYONE
from grader.errors import UserError
from grader.model.class_record import digest
from grader.model.journal import Mark
from grader.paths import TEMPLATES
from grader.reports.dashboard import Overview, open_count, own_code, render_dashboard
from grader.reports.highlight import highlight
from grader.reports.pages import render
from grader.reports.text import printable
from grader.review.evidence import evidence_on
from grader.review.history import history_rows
from grader.review.state import current, current_tab
from grader.review.teams import is_set_apart
from grader.review.wording import group_in_words, subjects, summary_of, what

blueprint = Blueprint("pages", __name__)
# These wait for the files to be written, so they must not hold the class's mutex.
FROM_FILES = ("pages.grades",)
ROWS_SHOWN = 200


class _Script(NamedTuple):
    """A page's script, and the hash by which its policy lets that alone run."""

    text: Markup
    hash: str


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
    """Show the class's dashboard, with the decisions as they are now."""
    graded = current().graded
    record, store = graded.record, graded.store
    overview = Overview(graded.results.values(), record.catalogued)
    compared = record.compared if store.similarity.exists() else ""
    page = partial(render_dashboard, record, overview, graded.result, store.root, compared)
    values = _shared() | {"live": True, "page_script": _script("dashboard.js")}
    return printable(page("review/dashboard.html.j2", values))


@blueprint.get("/group")
def group() -> str:
    """Show a group from the dashboard, or everyone, with one form for all of them."""
    review = current()
    graded, members, name = review.graded, review.graded.record.members, request.args["name"]
    exercise = review.exercise(request.args["exercise"])
    shared = graded.overview.findings.get(name)
    students = shared.students if shared else graded.overview.groups.get((exercise.name, name))
    if name == EVERYONE:
        students = [student for student, member in members.items() if member.scores]
    if not students:
        raise UserError("Nobody is in this group now.")
    result = graded.result(students[0])
    shown = next(each for each in result.exercises if each.name == exercise.name)
    return screen(
        "group",
        name=name,
        exercise=exercise,
        students=students,
        checks_gave=Counter(members[student].basis(exercise.name)[1] for student in students),
        finding=shared.diagnosis if shared else None,
        shown=shown,
        code=own_code(result, shown) if name != EVERYONE else "",
        made=graded.journal.current.get(Mark(group=name, exercise=exercise.name).key, []),
    )


@blueprint.get("/history")
def history() -> str:
    """List the decisions, newest first."""
    journal, start = current().graded.journal, max(request.args.get("from", 0, type=int), 0)
    rows, end = history_rows(journal, journal.entries.values()), start + ROWS_SHOWN
    return screen("history", rows=rows[start:end], older=end if rows[end:] else 0)


@blueprint.get("/status")
def status() -> dict[str, str]:
    """Tell an open page whether it is out of date. Asking keeps its claim on an answer."""
    current().claims.renew(current_tab())
    return _status()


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


def screen(name: str, /, **values: object) -> str:
    """Render one of the screens in `templates/review/`."""
    values |= _shared() | {"record": current().graded.record, "page_script": _script("page.js")}
    return printable(render(f"review/{name}.html.j2", **values))


def _status() -> dict[str, str]:
    """Return two digests: of the notices that any screen may show, and of the whole class."""
    review = current()
    updater, claims = review.updater, review.claims.held()
    own = claims.pop(current_tab(), None)
    companions = sorted(claim.marker for claim in claims.values() if claim.is_rival_of(own))
    notices = updater.is_grading, updater.save_trouble, companions
    everything = notices, review.graded.revision, sorted(claims)
    return {"notices": digest(notices), "everything": digest(everything)}


def _shared() -> dict[str, object]:
    review, tab = current(), current_tab()
    graded, journal = review.graded, review.graded.journal
    own = (entry for entry in reversed(journal.entries.values()) if entry.tab == tab)
    return {
        "graded": graded,
        "journal": journal,
        "updater": review.updater,
        "marker": review.marker,
        "share": review.share,
        "tab": tab,
        "status": _status(),
        "links": _Links(),
        "open_count": open_count(graded.record, graded.overview),
        "is_set_apart": is_set_apart,
        "last": next((one for one in own if one.actions and one.id not in journal.undone), None),
        "saved": journal.entries.get(request.args.get("saved", "")),
        "what": partial(what, graded),
        "summary_of": partial(summary_of, graded),
        "subjects": subjects,
        "evidence_on": partial(evidence_on, graded),
        "group_in_words": partial(group_in_words, graded),
        "highlight": lambda source: map(Markup, highlight(source)),
    }


@cache
def _script(name: str) -> _Script:
    text = (TEMPLATES / "review" / name).read_text(encoding="utf-8")
    return _Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())
