"""A result for the terminal: short, coloured, failures first."""

import shutil
import textwrap
from collections.abc import Iterator

from click import style, unstyle

from grader.model.course import Assignment
from grader.model.result import ExerciseResult, Result
from grader.reports.explanation import (
    FAILED_CHECKS,
    cause,
    explain,
    has_only_right_form,
    is_blocked,
    is_half_done,
    is_unstarted,
    is_wrong,
    noted,
    out_of,
    shows_points,
    standing,
)

_IN_DETAIL = 3
_LABEL_WIDTH = 12
_COLOURS = {"Expected": "green", "Yours": "red"}


def report(result: Result, assignment: Assignment, hints: int, command: str) -> str:
    """Return a result as text for a terminal."""
    return "\n".join(_lines(result, assignment, hints, command))


def _lines(result: Result, assignment: Assignment, hints: int, command: str) -> Iterator[str]:
    for note in result.notes:
        yield _wrapped(style("note", fg="yellow", bold=True), noted(note, result)) + "\n"
    if result.status == "unreadable":
        return
    if not result.exercises:
        yield "This assignment has no public checks, so your file was only loaded."
        return
    wrong = list(filter(is_wrong, result.exercises))
    unstarted = list(filter(is_unstarted, wrong))
    blocked = list(filter(is_blocked, wrong))
    tried = [each for each in wrong if each not in (*unstarted, *blocked)]
    for exercise in tried[:_IN_DETAIL]:
        yield from _details(exercise, result)
        yield from _hints(assignment, exercise, hints)
        yield ""
    if unstarted and not tried and hints:
        yield style(unstarted[0].label, bold=True)
        yield from _hints(assignment, unstarted[0], hints)
        yield ""
    for each in blocked:
        yield _wrapped(style("blocked", fg="yellow", bold=True), f"{each.label}: {cause(each)}")
    for each in filter(is_half_done, unstarted):
        yield _wrapped(style("to do", fg="yellow", bold=True), f"{each.label}: {cause(each)}")
    passed = [each for each in result.exercises if each.status == "passed"]
    of_form = [each for each in passed if has_only_right_form(each, result)]
    groups = {
        ("also wrong", "red"): tried[_IN_DETAIL:],
        ("to do", "yellow"): [each for each in unstarted if not is_half_done(each)],
        ("written", "cyan"): [each for each in result.exercises if each.status == "pending"],
        ("passes", "green"): [each for each in passed if each not in of_form],
        ("form only", "cyan"): of_form,
    }
    for (label, colour), exercises in groups.items():
        if names := ", ".join(each.label for each in exercises):
            yield _wrapped(style(label, fg=colour, bold=True), names)
    if of_form:
        yield _wrapped("", "The form is right. Hidden checks will tell whether the answer is.")
    yield "\n" + style(f"{assignment.name}: {standing(result)}.", bold=True)
    if not shows_points(result):
        yield "Your grade comes from hidden checks."
    if tried or unstarted:
        focus = (tried or unstarted)[0].name
        more = " --hint" * (hints + 1) if hints < len(assignment.exercises[focus].hints) else ""
        yield style(f"Next: {command} {focus}{more}     As a page: {command} --html", dim=True)


def _details(exercise: ExerciseResult, result: Result) -> Iterator[str]:
    name = style(exercise.label, bold=True)
    points = f"  {out_of(exercise)}" if shows_points(result) else ""
    yield f"{style('WRONG', fg='red', bold=True)} {name}{points}"
    for remark in explain(exercise, result):
        # The checks' titles add little to a diagnosis or an example.
        if remark.label == FAILED_CHECKS and (exercise.diagnosis or exercise.example):
            continue
        label = f"  {remark.label}"
        text = remark.text
        yield (
            _row(label, text, _COLOURS.get(remark.label))
            if remark.verbatim
            else _wrapped(label, text)
        )


def _hints(assignment: Assignment, exercise: ExerciseResult, count: int) -> Iterator[str]:
    for number, hint in enumerate(assignment.exercises[exercise.name].hints[:count], start=1):
        yield _wrapped(style(f"  Hint {number}", fg="cyan"), hint)


def _wrapped(label: str, text: str) -> str:
    width = max(min(shutil.get_terminal_size().columns, 100) - _LABEL_WIDTH, 30)
    return _row(label, textwrap.fill(text, width))


def _row(label: str, text: str, colour: str | None = None) -> str:
    body = text.replace("\n", "\n" + " " * _LABEL_WIDTH)
    padding = " " * max(1, _LABEL_WIDTH - len(unstyle(label)))
    return label + padding + (style(body, fg=colour) if colour else body)
