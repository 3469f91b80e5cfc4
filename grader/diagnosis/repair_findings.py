"""Search for a repair of a failed exercise, and put its changes into words."""

from dataclasses import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.watching import has_loop
from grader.diagnosis.repairs.advice import Advice, advice_on
from grader.diagnosis.repairs.comparing import Versions
from grader.diagnosis.repairs.step_values import StepValues
from grader.diagnosis.state import FailedExercise
from grader.grading.answer_key import ExerciseKey
from grader.grading.definitions import definitions_of
from grader.model.result import Kind
from grader.repair.search import FULL_EFFORT, ExampleCases, FoundRepair, RepairTask, find_repair
from grader.sandbox.session import Code

# The id of a line where a change puts one step right, but is not called located.
WRONG_STEP = "wrong-step"
# For all the exercises of one submission.
_MAX_SEARCHES = 6
_COUNTS = {2: "two", 3: "three"}


def findings_of_a_repair(
    failed: FailedExercise, examples: ExerciseKey | ExampleCases, findings: list[Finding]
) -> list[Finding]:
    """Search for a repair, and return a finding for each line that it changes.

    The examples must be ones that may be shown. For secret ones, see `places_and_kinds`.
    Where `findings` give the cause, a repair can add only its line, so the search is shorter.
    """
    submission, code = failed.submission, failed.session.code
    grading, reference = failed.diagnostics.grading, failed.diagnostics.reference
    parts = definitions_of(grading, failed.name, code.outline)
    # Code that hangs without a loop is waiting, and so would each edit of it.
    is_waiting = failed.hangs and not any(has_loop(part, code) for part in parts)
    # An imported suite is searched as a whole, in suite_repairs.py.
    if is_waiting or grading.rules.has_plain_run or submission.searches_made >= _MAX_SEARCHES:
        return []
    submission.searches_made += 1
    solutions = reference.solutions if reference else None
    task = RepairTask(grading, code, failed.name, failed.marked.stand_ins, examples, solutions)
    is_cause_known = any(finding.tells == "cause" for finding in findings)
    effort = FULL_EFFORT // 3 if is_cause_known else FULL_EFFORT
    repair = find_repair(task, effort, [(finding.file, finding.line) for finding in findings])
    if not repair:
        return []
    if repair.edit:
        submission.repairs[failed.name] = [repair.edit]
    return _findings_with_values(failed, examples, repair)


def places_and_kinds(repair: FoundRepair, code: Code) -> list[Finding]:
    """Return a finding for each changed line that tells only the place and the kind of change.

    It runs nothing and quotes only the marked code, so the repair may come from secret inputs.
    """
    versions = Versions.of(repair, code)
    advice = [advice_on(change, versions) for change in repair.changes]
    return _by_line(repair, [(told, told.fault) for told in advice])


def places_and_remedies(repair: FoundRepair, code: Code) -> list[Finding]:
    """Return those findings with what to write instead, for a repair that saw no secret input."""
    versions = Versions.of(repair, code)
    advice = [advice_on(change, versions) for change in repair.changes]
    return _by_line(repair, [(told, told.fault_and_remedy) for told in advice])


def _findings_with_values(
    failed: FailedExercise, examples: ExerciseKey | ExampleCases, repair: FoundRepair
) -> list[Finding]:
    """Return a finding for each changed line, with the remedy and the values on an example."""
    versions = Versions.of(repair, failed.session.code)
    values = StepValues(failed, examples, repair.version[0], versions)
    first_line = min(change.line for change in repair.changes)

    def message(advice: Advice) -> str:
        if not failed.session.config.show_expected:
            return advice.fault
        if failed.hangs or not advice.difference:
            return advice.fault_and_remedy
        contrast = values.sentence(advice.difference, is_first_change=advice.line == first_line)
        return f"{advice.fault_and_remedy} {contrast}".strip()

    advice = [advice_on(change, versions) for change in repair.changes]
    findings = _by_line(repair, [(told, message(told)) for told in advice])
    outcome = _what_it_achieves(repair, len(findings))
    return [*findings[:-1], _followed_by(findings[-1], outcome)]


def _by_line(repair: FoundRepair, messages: list[tuple[Advice, str]]) -> list[Finding]:
    """Return one finding for each line, with the messages of all the changes on it."""
    kind: Kind = "located" if repair.is_located else "pattern"
    id = "one-edit" if len(repair.changes) == 1 else "several-edits"
    findings: dict[int, Finding] = {}
    for advice, message in messages:
        if earlier := findings.get(advice.line):
            is_new = message not in earlier.message
            findings[advice.line] = _followed_by(earlier, message) if is_new else earlier
        else:
            findings[advice.line] = Finding(
                kind,
                id if repair.is_located else WRONG_STEP,
                message,
                repair.file,
                advice.line,
                span=advice.span,
                tells="symptom" if advice.is_only_a_place else "clue",
            )
    return list(findings.values())


def _followed_by(finding: Finding, sentence: str) -> Finding:
    return replace(finding, message=f"{finding.message} {sentence}")


def _what_it_achieves(repair: FoundRepair, line_count: int) -> str:
    if not repair.passes:
        return "This is likely but not certain: the exercise also has a fault that was not found."
    if line_count > 1:
        return f"With these {_COUNTS[line_count]} places put right, this exercise passes."
    return "With that put right, this exercise passes."
