"""A result as GitHub's Markdown: a job summary, a release's text or an issue."""

import re
from collections.abc import Iterator
from itertools import chain

from grader.model.result import ExerciseResult, Result
from grader.reports.explanation import (
    explain,
    has_only_right_form,
    is_blocked,
    is_passed,
    is_unstarted,
    noted,
    out_of,
    shows_points,
    standing,
    titled,
    without_hidden_tests,
)
from grader.reports.text import points, printable

# An issue holds 65,536 characters, and a job summary 1 MiB.
MAX_BYTES = 60_000
_CUT = "The rest is left out for length."
_STATUSES = {
    "passed": "✅ right",
    "failed": "❌ wrong",
    "stopped": "⏱️ too slow",
    "pending": "✍️ to be marked by a person",
    "marked": "✍️ marked by a person",
    "fault": "⚠️ the check is broken",
}


def summary(result: Result, title: str, remark: str) -> str:
    """`remark` is trusted Markdown. Blocks are left out whole, so that no fence stays open."""
    kept, room = [], MAX_BYTES - len(_CUT) - 1
    blocks = _blocks(without_hidden_tests(result))
    total = out_of(result) if shows_points(result) else standing(result)
    for block in chain([f"## {_prose(title)}: {total}", remark], blocks):
        room -= len(block.encode()) + 2
        if room < 0:
            kept.append(_CUT)
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def _blocks(result: Result) -> Iterator[str]:
    if result.exercises and not shows_points(result):
        rows = (
            f"| `{each.label}` | {_practice_status(each, result)} |" for each in result.exercises
        )
        yield "\n".join(["| Exercise | Result |", "|---|---|", *rows])
    elif result.exercises:
        rows = (
            f"| `{each.label}` | {out_of(each)} | {_status(each)} |" for each in result.exercises
        )
        yield "\n".join(["| Exercise | Score | Result |", "|---|--:|---|", *rows])
    adjustments = result.adjustments
    if adjustments.late:
        yield (
            f"**Late.** Handed in {adjustments.submitted_at}, due {adjustments.due}. "
            f"Points deducted: {points(adjustments.deducted)}."
        )
    for decision in adjustments.decisions:
        about = f"`{result.label_of(decision.exercise)}`" if decision.exercise else "the whole"
        score = "" if decision.score is None else f"The score is {points(decision.score)}. "
        yield f"**From your instructor, on {about}:** {score}{_prose(decision.comment)}"
    yield from (f"**Note:** {_prose(noted(note, result))}" for note in result.notes[:20])
    for exercise in result.exercises:
        if not is_unstarted(exercise) and (remarks := explain(exercise, result)):
            yield "### " + titled(f"`{exercise.label}`", exercise, result)
            for each in remarks:
                text = f"\n{_fenced(each.text)}" if each.verbatim else f" {_prose(each.text)}"
                yield f"**{_prose(each.label)}:**{text}"


def _practice_status(exercise: ExerciseResult, result: Result) -> str:
    if has_only_right_form(exercise, result):
        return "🔹 checked only for form"
    if is_blocked(exercise):
        return "⏸️ blocked"
    return "✅ passes" if exercise.status == "passed" else _status(exercise)


def _status(exercise: ExerciseResult) -> str:
    if exercise.plain_score is not None:
        return _STATUSES["passed" if is_passed(exercise) else "marked"]
    return "⬜ to do" if is_unstarted(exercise) else _STATUSES[exercise.status]


def _prose(text: str) -> str:
    """One line in which nothing is markup but `code`, and nobody is mentioned."""
    pieces = re.split(r"((?<!`)`[^`]+`(?!`))", " ".join(printable(text).split()))
    pieces[::2] = (
        re.sub(r"[\\`*_\[\]<>&|~$#]", r"\\\g<0>", piece).replace("@", "@\u200b")
        for piece in pieces[::2]
    )
    return "".join(pieces)


def _fenced(text: str) -> str:
    # GitHub's parser counts a fence only up to 255, so long runs are broken up, not outdone.
    inert = re.sub("``(?=`)", "``\u200b", text)
    return f"```text\n{inert}\n```"
