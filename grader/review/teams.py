"""A decision about a team's work goes to all of its members, unless the marker says otherwise."""

from collections import defaultdict

from flask import request
from msgspec.structs import replace

from grader.model.class_record import Member, Problem
from grader.model.journal import Action, Mark, Time
from grader.review.state import current


def for_team(action: Action, member: Member) -> list[Action]:
    """Return an action about this member, and a copy for each teammate whom it concerns.

    A teammate who was given a decision of their own keeps it, unless the form's `whom` asks for
    the whole team.
    """
    whom = request.form.get("whom")
    if whom == "student":
        return [action]
    copies = _copies(action, member)
    if whom != "team":
        copies = [copy for copy in copies if _in_force(copy) == _in_force(action)]
    return [action, *copies]


def is_set_apart(member: Member, exercise: str | None) -> bool:
    """Tell whether a member has a mark, or for None an extension, that no teammate shares."""
    student = member.identity.student
    action: Action = (
        Time("extensions", "", student=student)
        if exercise is None
        else Mark(exercise=exercise, student=student)
    )
    own = _in_force(action)
    return own is not None and own not in map(_in_force, _copies(action, member))


def by_team(problems: list[Problem]) -> list[list[Problem]]:
    """Put together the alike problems of teammates, where one form settles them all."""
    members = current().graded.record.members
    teams = defaultdict(list)
    for index, problem in enumerate(problems):
        member = members.get(problem.subject)
        if member and member.identity.team and problem.kind in ("score", "time", "fault"):
            teams[member.identity.team, member.files].append(problem)
        else:
            teams["", str(index)].append(problem)
    return list(teams.values())


def _copies(action: Action, member: Member) -> list[Action]:
    teammates = current().graded.record.teammates(member.identity.student)
    return [replace(action, student=teammate) for teammate in teammates]


def _in_force(action: Action) -> Action | None:
    """Return what is now decided about the same thing, without the student's id."""
    graded = current().graded
    rivals = graded.journal.current.get(graded.decisions.under_stored_id(action).key)
    return replace(rivals[-1].action, student="") if rivals else None
