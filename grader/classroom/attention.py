"""What one student's result asks of the instructor. It is listed anew on every run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from grader.classroom.unconfirmed import unconfirmed_problems
from grader.model.class_record import Member, Problem, is_final
from grader.model.result import Result

_GIVE_TOTAL = "or give a `total` score."
# For each doubt: what it is, what settles it outside the inbox, and what does so there.
_DOUBTS = {
    "earlier copy": (
        "The last fetch failed, so there may be newer work.",
        "Fetch and grade again,",
        "It is settled by the next fetch that succeeds, or by a total.",
    ),
    "inexact time": (
        "The work may be older than the time by which it is late.",
        "Fetch and grade again, give the time under `handed_in` in the policy,",
        "Say when it was handed in, extend the deadline, or give a total.",
    ),
    "no time": (
        "The course site marks this work late, but the download has no time.",
        "Copy the time from the site to `handed_in` in the policy, set `marked_late_days`,",
        "Say when it was handed in, extend the deadline, or give a total.",
    ),
    "cut off": (
        "`--until` left out pushes that this student's extension may allow.",
        "Fetch again with a `--policy` that holds the extension,",
        "It is settled by a fetch that knows of the extension, or by a total.",
    ),
    "best attempt": (
        "Another attempt may be the best, by marks that only a person can give.",
        "Choose the attempt on the marking page,",
        "Choose the one that counts.",
    ),
}
_CUT_OFF_IN_INBOX = "The fetch left out pushes that this student's extension may allow."


def doubts(result: Result, evidence: Mapping[str, str]) -> Iterator[Problem]:
    """Why the score waits for a person, and what settles it."""
    if is_final(result) or result.adjustments.excused:
        return
    student = result.student
    for open_doubt in filter(_DOUBTS.__contains__, result.adjustments.open_doubts):
        cause, remedy, button = _DOUBTS[open_doubt]
        message = f"The score waits. {cause} {remedy} {_GIVE_TOTAL}"
        cause = _CUT_OFF_IN_INBOX if open_doubt == "cut off" else cause
        yield Problem(student, message, "score", in_inbox=f"The score waits. {cause} {button}")
    if result.status in ("refused", "unreadable") and "" not in result.adjustments.scored:
        notes = [note.message for note in result.notes]
        cause = " ".join(note for note in notes if note not in result.adjustments.notes)
        message = f"{cause} The score waits: mend the files and grade again, {_GIVE_TOTAL}"
        yield Problem(student, message, "score", in_inbox=f"{cause} The score waits for you.")
    yield from unconfirmed_problems(result, evidence)
    held = defaultdict(list)
    for exercise in result.exercises:
        is_decided = exercise.name in result.adjustments.scored
        if exercise.doubt and exercise.plain_score is None and not is_decided:
            held[exercise.doubt, exercise.answer is None].append(exercise.name)
    for (doubt, is_code), names in held.items():
        listed = ", ".join(f"`{result.label_of(name)}`" for name in names)
        start = f"The mark for {listed} waits. {doubt} Give it a score"
        message = in_inbox = f"{start}."
        if is_code:
            message = f"{start}, or mend the cause and grade with `--regrade`."
            in_inbox = f"{start}, or mend the cause and run it again."
        yield Problem(student, message, "score", tuple(names), in_inbox=in_inbox)


def stale_time(member: Member) -> Iterator[Problem]:
    """Moodle's times come from the worksheet, which may be older than the zip."""
    is_timed = "moodle" in member.identity.platform and member.adjustments.due
    if is_timed and member.adjustments.submitted_at and member.timed_work != member.submission:
        message = (
            "The work has changed, but its time in Moodle's worksheet has not, so it may be later "
            "than it seems. Download the worksheet again."
        )
        yield Problem(member.identity.student, message, "time")


def copy_of(solution: str) -> str:
    return (
        f"Apart from names, comments and layout, this work holds most of `{solution}`. The "
        "solutions that come with statgrade are public. Compare the two; the score is unchanged."
    )
