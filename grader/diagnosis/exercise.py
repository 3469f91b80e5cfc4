"""Explain the marks that one exercise lost, by running it on inputs that are not secret."""

import logging
from functools import partial

from grader.diagnosis.figures import draw_figures
from grader.diagnosis.finding import MAX_FINDINGS, Finding
from grader.diagnosis.general import errors
from grader.diagnosis.general.evidence import Evidence, SampleTrial, fingerprint
from grader.diagnosis.general.plain_failures import failure_in_public_test
from grader.diagnosis.general.replay import findings_from_replays, objections, replay_cases
from grader.diagnosis.general.snippets import snippet
from grader.diagnosis.repair_findings import with_repair
from grader.diagnosis.state import FailedExercise
from grader.diagnosis.wrong_calls import findings_from_wrong_calls
from grader.errors import GraderFault, UserError
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.definitions import definitions_of
from grader.grading.isolated.suite import Suite
from grader.model.result import Diagnosis
from grader.protocol.messages import Call, Failure, Reply
from grader.repair.search import ExampleCases
from grader.sandbox.session import Budget

_log = logging.getLogger(__name__)


def explain_exercise(failed: FailedExercise) -> None:
    """Give the exercise's result its findings, example and figures.

    This is where each Finding becomes a Diagnosis, the form in which a Result stores it.
    """
    submission, result = failed.submission, failed.result
    try:
        # Use the stand-ins that marking used, so that a wrong helper is not blamed twice.
        stand_ins = failed.diagnostics.grading.stand_ins(failed.marked.stand_ins)
        with failed.session.altered(stand_ins):
            obvious = _finding_without_running(failed)
            findings = [obvious] if obvious else _findings_from_examples(failed)
    except (GraderFault, UserError, OSError):
        raise
    except Exception as error:  # an answer too strange to explain must not cost the marks
        _log.exception("The diagnosis of `%s` failed.", failed.name)
        submission.crashes[failed.name] = type(error).__name__
        failed.session.close()
        return
    for finding in findings[:MAX_FINDINGS]:
        place = submission.submitted.place(finding.file, finding.line, finding.span)
        result.findings.append(Diagnosis(finding.kind, finding.id, finding.message, place))
    if findings:
        result.diagnosis = result.findings[0]
        result.behaviour = result.behaviour or fingerprint(result, result.diagnosis.id)


def _finding_without_running(failed: FailedExercise) -> Finding | None:
    """Report code that is missing, broken or forbidden, which needs no example."""
    grading, name = failed.diagnostics.grading, failed.name
    code, config = failed.session.code, failed.session.config
    if not grading.rules.is_final and (message := _unusable_helper(failed)):
        return Finding("error", "broken-helper", message)
    parts = definitions_of(grading, name, code.outline)
    if finding := errors.broken_definition(name, parts, code, config) or errors.stray_line(
        parts, code
    ):
        return finding
    if failed.marked.forbidden_use:
        return errors.from_failure(failed.marked.forbidden_use, name, code, config)
    modules = grading.suite.rehearsal.interface.modules.values()
    # The outline says that these are missing too, so naming one gives away no hidden input.
    missing = {
        wanted for module in modules for wanted in module.defined
    } - code.outline.mentions.keys()
    for failure in failed.marked.marks.failures:
        if failure.cause == "undefined" and failure.message in missing:
            return errors.from_failure(
                Failure("undefined", message=failure.message), name, code, config
            )
    return None


def _unusable_helper(failed: FailedExercise) -> str:
    """Say which helper is wrong or absent. In practice, no reference can stand in for it."""
    code = failed.session.code
    if helpers := " and ".join(f"`{helper}`" for helper in failed.marked.broken_helpers):
        return f"It relies on {helpers}, which must be put right first."
    reached = code.outline.reach(failed.name).intersection(failed.session.config.uses)
    if absent := sorted(module for module in reached if not code.sources[module]):
        return f"It relies on your own `{absent[0]}.py`: copy that into this folder."
    return ""


def _findings_from_examples(failed: FailedExercise) -> list[Finding]:
    """Explain the first thing that fails: a sample call, a public check, or a fresh input."""
    name, result, marks = failed.name, failed.result, failed.marked.marks
    grading, key = failed.diagnostics.grading, failed.diagnostics.exercise_key(name)
    with failed.noting_judge_errors():
        evidence = _run_samples(failed, key)
    result.behaviour = fingerprint(result, *evidence.behaviour())
    gives_answers = any(not trial.reply.failure for trial in evidence.trials)
    if gives_answers and not (failed.hangs or marks.all_right):
        result.figures = draw_figures(failed.submission, name)
    if evidence.wrong:
        return _explain_wrong_calls(failed, evidence)
    if marks.all_right:  # so the deduction was for changing an argument
        finding = errors.changed_arguments(evidence)
        if finding.trials:
            _show_example(failed, evidence, finding.trials[0])
        return [finding]

    suite = failed.diagnostics.public_suite()
    cases = [case for case in suite.cases(name) if not (key.samples and case.is_plain)]
    findings = _explain_failing_cases(failed, suite, cases)
    # A notebook's test may say more in its own words than the isolated run has made of it.
    is_in_notebook = grading.rules.has_notebook_run and not (findings or failed.hangs)
    if is_in_notebook or (findings is None and grading.assignment.exercises[name].public):
        in_plain_run = failure_in_public_test(grading, suite.checks.file, failed.session.code, name)
        findings = [in_plain_run] if in_plain_run else findings
    if findings is None:
        findings = _explain_fresh_inputs(failed)
    if findings is None:
        findings = errors.on_hidden_inputs(name, marks, failed.session.config)
    return findings


def _run_samples(failed: FailedExercise, key: ExerciseKey) -> Evidence:
    """Call the student's function on each of the key's samples, and compare the answers."""
    replies = failed.session.ask([sample.call for sample in key.samples], failed.budget())
    return Evidence.gather(failed.name, key, failed.diagnostics.grading.suite.answer_rules, replies)


def _explain_wrong_calls(failed: FailedExercise, evidence: Evidence) -> list[Finding]:
    findings = findings_from_wrong_calls(failed, evidence)
    trials = next((finding.trials for finding in findings if finding.trials), evidence.wrong)
    # An example adds nothing when there is no function to try it on.
    if not (findings and findings[0].id in ("syntax-error", "undefined")):
        _show_example(failed, evidence, trials[0])
    return findings


def _show_example(failed: FailedExercise, evidence: Evidence, trial: SampleTrial) -> None:
    show_expected, program = failed.session.config.show_expected, ""
    # Nobody should be asked to paste code that hangs or crashes.
    if not trial.reply.failure or trial.reply.failure.cause == "raised":
        program = snippet(trial.sample.call, evidence.names(trial), failed.session, show_expected)
    failed.result.example = evidence.example(trial, program, show_expected)


def _explain_failing_cases(
    failed: FailedExercise, suite: Suite, cases: list[Case]
) -> list[Finding] | None:
    """Run whole cases step by step, and explain those that fail. Return None if all pass."""
    session, result = failed.session, failed.result
    with failed.noting_judge_errors():
        replays = replay_cases(suite, cases, session, failed.budget())
    if not any(replay.result.error for replay in replays):
        return None
    key = failed.diagnostics.exercise_key(failed.name)
    findings, shown = findings_from_replays(failed.name, replays, key, session.code, session.config)
    result.example = shown.example(session.config.show_expected)
    seen = objections({replay.case: replay.result for replay in replays})
    result.behaviour = fingerprint(result, (seen, result.example and result.example.actual))
    if findings and not any(finding.is_repairable for finding in findings):
        return findings
    return with_repair(failed, ExampleCases(suite, cases), findings)


def _explain_fresh_inputs(failed: FailedExercise) -> list[Finding] | None:
    """Have the failed hidden checks draw other inputs, and explain a failure on those, if any."""
    name, diagnostics = failed.name, failed.diagnostics
    if not (reference := diagnostics.reference):
        return None
    budget, has_samples = failed.budget(), bool(diagnostics.exercise_key(name).samples)
    hidden = diagnostics.grading.suite.cases(name)
    lost = [case for case in hidden if case.id in failed.marked.marks.failed]
    for suite, cases in reference.fresh_cases(lost):
        lines = [line for case in cases if case.is_plain and has_samples for line in case.lines]
        for line in lines:
            if line.call.function != name:
                continue
            with failed.noting_judge_errors():
                how = _how_it_fails(failed, budget, line.call, line.reply)
            if how:
                key = reference.key_with_smallest(
                    line.call, partial(_fails_the_same_way, failed, budget, how)
                )
                if (evidence := _run_samples(failed, key)).wrong:
                    return _explain_wrong_calls(failed, evidence)
        if (findings := _explain_failing_cases(failed, suite, cases)) is not None:
            return findings
    return None


def _how_it_fails(failed: FailedExercise, budget: Budget, call: Call, expected: Reply) -> str:
    """Name the exception or the kind of mismatch that a call gives, or "" if it is right."""
    [reply] = failed.session.ask([call], budget)
    objection = failed.diagnostics.grading.suite.answer_rules.objection(call, reply, expected)
    if not objection:
        return ""
    if reply.failure:
        return reply.failure.exception or reply.failure.cause
    return type(objection).__name__


def _fails_the_same_way(
    failed: FailedExercise, budget: Budget, how: str, call: Call, expected: Reply
) -> bool:
    return _how_it_fails(failed, budget, call, expected) == how
