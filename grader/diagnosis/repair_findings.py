"""Search for a repair of a failed exercise, and put its changes into words."""

from grader.diagnosis.finding import MAX_FINDINGS, Finding
from grader.diagnosis.general.changes import CHANGES
from grader.diagnosis.general.watching import has_loop
from grader.diagnosis.state import FailedExercise
from grader.grading.answer_key import ExerciseKey
from grader.grading.definitions import definitions_of
from grader.model.work import Work
from grader.repair.search import FULL_EFFORT, ExampleCases, FoundRepair, RepairTask, find_repair

# The id of a line that no smaller change than a new statement was found to mend.
REWRITTEN = "wrong-statement"
# The id of a line where a change puts one step right, but is not called located.
WRONG_STEP = "wrong-step"
# For all the exercises of one submission. Each test of an imported suite would repeat the search.
_MAX_SEARCHES, _MAX_SEARCHES_IF_IMPORTED = 6, 1
_COUNTS = {2: "two", 3: "three"}


def with_repair(
    failed: FailedExercise,
    examples: ExerciseKey | ExampleCases,
    findings: list[Finding],
    *,
    is_cause_known: bool = False,
) -> list[Finding]:
    """Return the findings, followed by the lines of a repair if one is found.

    Where the cause is known, a repair can add only its line, so the search is shorter.
    """
    submission, code = failed.submission, failed.session.code
    grading, reference = failed.diagnostics.grading, failed.diagnostics.reference
    parts = definitions_of(grading, failed.name, code.outline)
    # Code that hangs without a loop is waiting, and so would each edit of it.
    is_waiting = failed.hangs and not any(has_loop(part, code) for part in parts)
    allowed = _MAX_SEARCHES_IF_IMPORTED if grading.rules.has_plain_run else _MAX_SEARCHES
    if is_waiting or submission.searches_made >= allowed:
        return findings
    submission.searches_made += 1
    solutions = reference.solutions if reference else None
    task = RepairTask(grading, code, failed.name, failed.marked.stand_ins, examples, solutions)
    effort = FULL_EFFORT // 3 if is_cause_known else FULL_EFFORT
    repair = find_repair(task, effort, [(finding.file, finding.line) for finding in findings])
    if not repair:
        return findings
    if repair.edit:
        submission.repairs[failed.name] = [repair.edit]
    kept = findings[: MAX_FINDINGS - 1]
    return kept + _findings_of(repair, MAX_FINDINGS - len(kept), submission.submitted.work)


def _findings_of(repair: FoundRepair, room: int, work: Work) -> list[Finding]:
    """Return a finding for each changed line. The last also tells of any lines beyond `room`."""
    lines = list(dict.fromkeys(change.line for change in repair.changes))
    shown = lines[:room]
    findings = []
    for line in shown:
        advice = message = _advice(repair, line, work)
        if line == shown[-1]:
            for other in lines[room:]:
                label = work.place(repair.file, other).label
                message += f" And at {label}: {_advice(repair, other, work)}"
        if line == shown[0]:
            message += f" {_what_it_achieves(repair, len(lines))}"
        if not repair.is_located:
            findings.append(Finding("pattern", WRONG_STEP, message, repair.file, line))
        elif advice == CHANGES["statement"]:
            findings.append(Finding("located", REWRITTEN, message, repair.file, line))
        else:
            id = "one-edit" if len(repair.changes) == 1 else "several-edits"
            findings.append(Finding("located", id, message, repair.file, line))
    return findings


def _advice(repair: FoundRepair, line: int, work: Work) -> str:
    """Say what to check on a line, and name any other line where a change does as well."""
    changes = [change for change in repair.changes if change.line == line]
    kinds = dict.fromkeys(change.kind for change in changes)
    # Where the repair puts two statements in the place of one, another way may need only one.
    if "statement" in kinds:
        advice = CHANGES["statement"]
    else:
        advice = " ".join(CHANGES[kind] for kind in kinds)
    if other := changes[0].other_line:
        label = work.place(repair.file, other).label
        advice += f" Or the fault is at {label}, where a change does as well."
    return advice


def _what_it_achieves(repair: FoundRepair, line_count: int) -> str:
    if not repair.is_located:
        return "A small change here puts one step right, though more is needed."
    if line_count > 1:
        return f"Changes in {_COUNTS[line_count]} places make this exercise pass."
    return "With that put right, this exercise passes."
