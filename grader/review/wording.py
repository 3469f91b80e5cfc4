"""Say in a line what a marker did."""

from grader.classroom.all_decisions import describe
from grader.classroom.decisions import EVERYONE
from grader.classroom.graded_class import GradedClass
from grader.model.journal import (
    Acknowledgement,
    Action,
    Entry,
    Flag,
    LineComment,
    Mark,
    RubricItem,
    RubricOrder,
    RubricScoring,
    Settlement,
    Time,
)
from grader.reports.text import points


def what(graded: GradedClass, action: Action) -> str:
    """Say what an action decides. It names no student, since names may be hidden."""
    label_of = graded.record.label_of
    if action.withdrawn:
        item = f": {action.text}" if isinstance(action, RubricItem) else ""
        return f"Took back the {describe(action)}{item}"
    match action:
        case Mark():
            return _mark_in_words(graded, action)
        case Flag():
            return f"Flagged `{label_of(action.exercise)}` for later"
        case RubricScoring():
            way = "add up from 0" if action.scoring == "add" else "come off full marks"
            return f"The items of `{label_of(action.exercise)}` {way}"
        case RubricOrder():
            return f"Reordered the rubric of `{label_of(action.exercise)}`"
        case Settlement():
            return _settled(graded, [action])
        case RubricItem():
            return f"Rubric item for `{label_of(action.exercise)}`: {action.text}"
        case LineComment():
            return f"Commented on {action.label} of `{action.file}`: {action.comment}"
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


def group_in_words(graded: GradedClass, entry: Entry) -> str:
    """Say whom an entry is for, if that is a group and not students by name."""
    mark = entry.actions[0]
    if not (isinstance(mark, Mark) and mark.group):
        return ""
    if mark.group == EVERYONE:
        return "For everyone"
    if finding := graded.overview.findings.get(mark.group):
        return f"For the {len(finding.students)} who were told: {finding.diagnosis.message}"
    if students := graded.overview.groups.get((mark.exercise, mark.group)):
        return f"For the {len(students)} whose wrong answers behave alike"
    return "For a group that is no longer on the dashboard"


def _mark_in_words(graded: GradedClass, mark: Mark) -> str:
    decisions, member = graded.decisions, graded.record.members.get(mark.student)
    shared = decisions.shared_score(member.adjustments, mark.exercise) if member else None
    score = decisions.score(mark, shared)
    most = decisions.rubric(mark.exercise).most if mark.exercise else graded.record.max_score
    about = f"`{graded.record.label_of(mark.exercise)}`" if mark.exercise else "the whole work"
    if score is None:
        deed = f"Commented on {about}"
    else:
        deed = f"Gave {points(score)} of {points(most)} for {about}"
    comment = decisions.comment(mark).replace("\n", " · ")
    return f"{deed}: {comment}" if comment else deed


def _settled(graded: GradedClass, settlements: list[Settlement]) -> str:
    tests = {settlement.exercise for settlement in settlements}
    first = graded.record.label_of(settlements[0].exercise)
    named = f"{len(tests)} tests" if len(tests) > 1 else f"`{first}`"
    return f"The tests' marks {settlements[0].pytest_marks} for {named}"


def subjects(entry: Entry) -> list[str]:
    """The students, groups or files that an entry is about."""
    return list(dict.fromkeys(filter(None, (action.subject for action in entry.actions))))
