"""Say in a line what a marker did."""

from grader.classroom.all_decisions import describe
from grader.classroom.graded_class import GradedClass
from grader.model.journal import (
    Acknowledgement,
    Action,
    Entry,
    LineComment,
    Mark,
    RubricItem,
    Time,
)
from grader.reports.text import points


def what(graded: GradedClass, action: Action) -> str:
    """It names no student, since names may be hidden."""
    if action.withdrawn:
        return f"Took back the {describe(action)}"
    match action:
        case Mark():
            parts = (
                points(graded.decisions.score(action)),
                *graded.decisions.comment(action).split("\n"),
            )
            return f"`{action.exercise or 'total'}`: {' · '.join(filter(None, parts))}"
        case RubricItem():
            return f"Rubric of `{action.exercise}`: {action.text}"
        case LineComment():
            return f"`{action.file}`, {action.label}: {action.comment}"
        case Time():
            return f"The {describe(action)}: {action.time.replace('T', ' ')}"
        case Acknowledgement():
            return f"Acknowledged: {action.message[:200]}"
        case _:
            return f"The {describe(action)}"


def subjects(entry: Entry) -> list[str]:
    """The students, groups or files that an entry is about."""
    return list(dict.fromkeys(filter(None, (action.subject for action in entry.actions))))
