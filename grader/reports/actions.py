"""Workflow commands for GitHub Actions' log."""

import secrets
from collections.abc import Iterator

from grader.model.result import Result
from grader.model.work import Place
from grader.reports.explanation import cause, is_unstarted, is_wrong, noted, titled
from grader.reports.text import printable

# GitHub shows no more of each level in one step.
_PER_LEVEL = 10
_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def inert(text: str) -> str:
    """A prefix would not do: the runner obeys `##[command]` anywhere in a line."""
    token = secrets.token_hex(16)
    return f"::stop-commands::{token}\n{text}\n::{token}::"


def annotations(result: Result) -> Iterator[str]:
    """Yield the commands that make GitHub Actions mark notes and wrong exercises in the code."""
    for note in result.notes[:_PER_LEVEL]:
        yield _command("warning", "Note", noted(note, result), note.place)
    tried = [each for each in result.exercises if is_wrong(each) and not is_unstarted(each)]
    for exercise in tried[:_PER_LEVEL] if result.status != "unreadable" else ():
        place = (exercise.diagnosis and exercise.diagnosis.place) or exercise.place
        yield _command("error", titled(exercise.label, exercise, result), cause(exercise), place)


def _command(level: str, title: str, message: str, place: Place | None) -> str:
    properties = {"file": place.file, "line": str(place.line)} if place else {}
    listed = ",".join(
        f"{name}={printable(value).translate(_PROPERTY)}"
        for name, value in (properties | {"title": title}).items()
    )
    return f"::{level} {listed}::{message.translate(_MESSAGE)}".replace("##[", "## [")
