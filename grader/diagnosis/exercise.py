"""Explain the marks that one exercise lost: gather evidence, apply the rules, then repair."""

from dataclasses import replace

from grader.diagnosis.blame import keep_to_own_faults
from grader.diagnosis.examples import gather_evidence
from grader.diagnosis.figures import draw_figures
from grader.diagnosis.finding import MAX_FINDINGS, Finding
from grader.diagnosis.general.accidents import without_guess
from grader.diagnosis.general.evidence import Evidence, fingerprint
from grader.diagnosis.repair_findings import findings_of_a_repair
from grader.diagnosis.rules import findings_on_the_code, findings_on_the_evidence
from grader.diagnosis.shown_example import example_of
from grader.diagnosis.state import FailedExercise


def explain_exercise(failed: FailedExercise) -> None:
    """Give the exercise's result its findings, example and figures."""
    result = failed.result
    with failed.submission.noting_a_crash(failed.name):
        # Use the stand-ins that marking used, so that a wrong helper is not blamed twice.
        stand_ins = failed.diagnostics.grading.stand_ins(failed.marked.stand_ins)
        with failed.session.altered(stand_ins):
            failed.add_findings(findings_on_the_code(failed) or _findings_from_running(failed))
    if result.diagnosis:
        result.behaviour = result.behaviour or fingerprint(result, result.diagnosis.id)


def _findings_from_running(failed: FailedExercise) -> list[Finding]:
    """Run the code on examples, and return what the rules and a repair make of that."""
    result, evidence = failed.result, gather_evidence(failed)
    result.behaviour = fingerprint(result, *evidence.behaviour())
    gives_answers = any(not trial.reply.failure for trial in evidence.trials)
    if gives_answers and not (failed.hangs or failed.marked.marks.all_right):
        result.figures = draw_figures(failed.submission, failed.name)
    findings = keep_to_own_faults(failed, findings_on_the_evidence(failed, evidence))
    result.example = example_of(failed, evidence, findings)
    return _with_repair_step(failed, evidence, findings)


def _with_repair_step(
    failed: FailedExercise, evidence: Evidence, findings: list[Finding]
) -> list[Finding]:
    """Add the lines that a search for a repair finds, and drop what then adds nothing."""
    explained = {trial for finding in findings for trial in finding.trials}
    is_all_said = explained >= set(evidence.wrong) and not any(
        finding.is_repairable for finding in findings
    )
    if is_all_said or not evidence.wrong:
        return findings
    causes = [finding for finding in findings if finding.tells == "cause"]
    lines = findings_of_a_repair(failed, evidence.examples, findings)
    passes = failed.name in failed.submission.repairs
    if causes and not passes:  # a guess adds nothing to a known cause
        return findings
    if passes:
        findings = [replace(old, message=without_guess(old.message)) for old in findings]
    if passes and any(line.tells != "symptom" for line in lines):
        findings = [finding for finding in findings if finding.tells != "symptom"]
    settled = {(finding.file, finding.line) for finding in causes}
    lines = [finding for finding in lines if (finding.file, finding.line) not in settled]
    return keep_to_own_faults(failed, findings[: MAX_FINDINGS - len(lines)] + lines)
