"""The inbox: all that waits for a person, and the forms that settle it."""

from datetime import datetime
from functools import partial

from flask import Blueprint, request
from msgspec.structs import replace
from werkzeug import Response

from grader.classroom.journal import Made
from grader.classroom.sheets import parse_number
from grader.errors import UserError
from grader.model.adjustments import PytestMarks
from grader.model.class_record import is_final
from grader.model.journal import (
    Acknowledgement,
    Action,
    FileChoice,
    Mark,
    RosterMatch,
    Settlement,
    Time,
)
from grader.reports.dashboard import by_message, needs_you, waiting_unlisted
from grader.reports.text import printable
from grader.review.diffs import changed_since, changes_in_rival, code_of, diff
from grader.review.forms import CHANGED, shown_member, store, tied
from grader.review.pages import screen
from grader.review.state import current
from grader.review.teams import by_team, for_team

blueprint = Blueprint("inbox", __name__)


@blueprint.get("/inbox")
def inbox() -> str:
    """Show all that needs a person, each item with what settles it."""
    graded = current().graded
    members = graded.record.members
    problems = needs_you(graded.record, graded.overview)
    return screen(
        "inbox",
        problems=by_message(problems),
        waiting=waiting_unlisted(graded.record, problems),
        without_work=[
            student
            for student, member in members.items()
            if not (member.provenance or member.alternatives)
        ],
        missing=[
            student
            for student, member in members.items()
            if member.status == "missing" and not (is_final(member) or member.adjustments.excused)
        ],
        by_team=by_team,
        diff=diff,
        code_of=code_of,
        changes_in_rival=partial(changes_in_rival, graded),
        changed_since=partial(changed_since, graded),
    )


@blueprint.post("/give-marks")
def give_marks() -> Response:
    """Give the tests' marks in the unconfirmed cases that the form names."""
    return _settle("given")


@blueprint.post("/withhold-marks")
def withhold_marks() -> Response:
    """Keep the tests' marks withheld in the unconfirmed cases that the form names."""
    return _settle("withheld")


@blueprint.post("/choose-file")
def choose_file() -> Response:
    """Choose which file is graded, where several could be the answer."""
    member, path = shown_member(), request.form["path"]
    if path not in member.alternatives:
        raise UserError(CHANGED)
    return store(for_team(tied(FileChoice(path), member), member))


@blueprint.post("/match")
def match() -> Response:
    """Give work to a row of the roster."""
    review, member, row = current(), shown_member(), request.form["row"]
    taken = (each.row for each in review.graded.journal.latest(RosterMatch))
    if review.member(row).provenance or row in taken:
        raise UserError("That row of the roster has work already.")
    return store([tied(RosterMatch(row), member)])


@blueprint.post("/time")
def give_time() -> Response:
    """Store an extension, or the time at which work was handed in."""
    member, text = shown_member(), request.form["time"]
    if not member.adjustments.due:
        raise UserError("This student has no deadline.")
    try:
        moment = datetime.strptime(text, "%Y-%m-%dT%H:%M").isoformat(timespec="minutes")
    except ValueError:
        raise UserError("Give both a date and a time.") from None
    if request.form.get("setting") == "handed_in":
        return store(for_team(tied(Time("handed_in", moment), member), member))
    if moment <= member.adjustments.due[: len(moment)]:
        remedy = "To shorten an extension that was given here, undo it first."
        raise UserError("That is not later than this student's deadline.", remedy)
    return store(for_team(tied(Time("extensions", moment), member), member))


@blueprint.post("/acknowledge")
def acknowledge() -> Response:
    """Dismiss the problems that the form names."""
    graded, wanted = current().graded, set(request.form["problems"].split())
    actions = [
        Acknowledgement(
            fingerprint, problem.subject, printable(problem.in_inbox or problem.message)
        )
        for problem in needs_you(graded.record, graded.overview)
        if (fingerprint := graded.record.fingerprint(problem)) in wanted
        if problem.can_be_acknowledged
    ]
    return store(actions)


@blueprint.post("/keep")
def keep() -> Response:
    """Confirm a decision for the work as it is now."""
    action, member = _rivals()[-1].action, shown_member()
    return store(for_team(tied(action, member), member))


@blueprint.post("/take-back")
def take_back() -> Response:
    """Withdraw a decision: about work that has changed, or in favour of the sheet's."""
    action = replace(_rivals()[-1].action, withdrawn=True)
    return store(for_team(action, shown_member()) if "student" in request.form else [action])


@blueprint.post("/prefer")
def prefer() -> Response:
    """Choose one of several decisions about the same thing, or one over the sheet."""
    chosen = [made.action for made in _rivals() if made.entry.id == request.form["entry"]]
    if not chosen:
        raise UserError("That decision has been changed since. Reload the page.")
    action = chosen[0]
    if isinstance(action, Mark) and "overrules" in request.form:
        action = replace(action, overrules=parse_number(request.form["overrules"]))
    member = current().graded.record.members.get(action.student)
    return store(for_team(action, member) if member else [action], settles=True)


@blueprint.post("/regrade")
def regrade() -> Response:
    """Start a run, in which the code of the students whom the form names is run again."""
    review, students = current(), request.form.getlist("student")
    review.updater.regrade([review.member(each).identity.student for each in students])
    return store([])


def _settle(pytest_marks: PytestMarks) -> Response:
    """Store one entry for all of the cases, so that one step undoes it."""
    record = current().graded.record
    waiting = {
        record.case_digest(problem): problem
        for problem in record.problems
        if problem.kind == "unconfirmed"
    }
    shown = dict.fromkeys(request.form["cases"].split())
    if not shown.keys() <= waiting.keys():
        raise UserError("Some of this work has changed, or has been settled. Reload the page.")
    settlements: list[Action] = []
    for problem in (waiting[case] for case in shown):
        member = record.members[problem.subject]
        for test in problem.about:
            settlements += for_team(tied(Settlement(test, pytest_marks), member), member)
    return store(list(dict.fromkeys(settlements)))


def _rivals() -> list[Made]:
    if rivals := current().graded.journal.current.get(request.form["key"]):
        return rivals
    raise UserError("That decision has been taken back since. Reload the page.")
