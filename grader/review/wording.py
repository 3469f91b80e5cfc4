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
    Settlement,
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
            about = graded.record.label_of(action.exercise) or "total"
            return f"`{about}`: {' · '.join(filter(None, parts))}"
        case Settlement():
            return _settled(graded, [action])
        case RubricItem():
            return f"Rubric of `{graded.record.label_of(action.exercise)}`: {action.text}"
        case LineComment():
            return f"`{action.file}`, {action.label}: {action.comment}"
        case Time():
            return f"The {describe(action)}: {action.time.replace('T', ' ')}"
        case Acknowledgement():
            return f"Acknowledged: {action.message[:200]}"
        case _:
            return f"The {describe(action)}"


def summary_of(graded: GradedClass, entry: Entry) -> str:
    """Say what a whole entry did. Only settlements are about several exercises at once."""
    first = entry.actions[0]
    settlements = [action for action in entry.actions if isinstance(action, Settlement)]
    if settlements and not first.withdrawn:
        return _settled(graded, settlements)
    return what(graded, first)


def _settled(graded: GradedClass, settlements: list[Settlement]) -> str:
    tests = {settlement.exercise for settlement in settlements}
    first = graded.record.label_of(settlements[0].exercise)
    named = f"{len(tests)} tests" if len(tests) > 1 else f"`{first}`"
    return f"the tests' marks {settlements[0].pytest_marks} for {named}"


def subjects(entry: Entry) -> list[str]:
    """The students, groups or files that an entry is about."""
    return list(dict.fromkeys(filter(None, (action.subject for action in entry.actions))))
