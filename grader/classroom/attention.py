"""What one student's result asks of the instructor. It is listed anew on every run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from grader.classroom.unconfirmed import unconfirmed_problems
from grader.model.class_record import Member, Problem, is_final
from grader.model.result import Result

_GIVE_TOTAL = "or give a `total` score."
_ABOUT_FETCHING = {
    "earlier copy": "The last fetch failed, so there may be newer work. Fetch and grade again,",
    "inexact time": (
        "The work may be older than the time by which it is late. Fetch and grade again, "
        "give the time under `handed_in` in the policy,"
    ),
    "no time": (
        "The course site marks this work late, but the download has no time. Copy the time from "
        "the site to `handed_in` in the policy, set `marked_late_days`,"
    ),
    "cut off": (
        "`--until` left out pushes that this student's extension may allow. Fetch again with a "
        "`--policy` that holds the extension,"
    ),
}


def doubts(result: Result, evidence: Mapping[str, str]) -> Iterator[Problem]:
    """Why the score waits for a person, and what settles it."""
    if is_final(result) or result.adjustments.excused:
        return
    for open_doubt in result.adjustments.open_doubts:
        if open_doubt in _ABOUT_FETCHING:
            message = f"The score waits. {_ABOUT_FETCHING[open_doubt]} {_GIVE_TOTAL}"
            yield Problem(result.student, message, "score")
    if result.status in ("refused", "unreadable") and "" not in result.adjustments.scored:
        notes = [note.message for note in result.notes]
        cause = " ".join(note for note in notes if note not in result.adjustments.notes)
        message = f"{cause} The score waits: mend the files and grade again, {_GIVE_TOTAL}"
        yield Problem(result.student, message, "score")
    yield from unconfirmed_problems(result, evidence)
    held = defaultdict(list)
    for each in result.exercises:
        if each.doubt and each.plain_score is None and each.name not in result.adjustments.scored:
            held[each.doubt, each.answer is None].append(each.name)
    for (doubt, is_code), names in held.items():
        remedy = ", or mend the cause and grade with `--regrade`" if is_code else ""
        listed = ", ".join(f"`{result.label_of(name)}`" for name in names)
        message = f"The mark for {listed} waits. {doubt} Give it a score{remedy}."
        yield Problem(result.student, message, "score", tuple(names))


def stale_time(member: Member) -> Iterator[str]:
    """Moodle's times come from the worksheet, which may be older than the zip."""
    is_timed = "moodle" in member.identity.platform and member.adjustments.due
    if is_timed and member.adjustments.submitted_at and member.timed_work != member.submission:
        yield (
            "The work has changed, but its time in Moodle's worksheet has not, so it may be later "
            "than it seems. Download the worksheet again."
        )


def copy_of(solution: str) -> str:
    return (
        f"Apart from names, comments and layout, this work holds most of `{solution}`. The "
        "solutions that come with statgrade are public. Compare the two; the score is unchanged."
    )
