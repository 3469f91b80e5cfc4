"""Find what is wrong with a function's answers to the examples.

Each step says nothing unless its evidence is strong, since a false lead is worse than none.
"""

from dataclasses import replace
from functools import cache

from grader.diagnosis.finding import MAX_FINDINGS, Finding, costliest_first
from grader.diagnosis.general import errors, matching, watching
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.numeric import patterns, probing
from grader.diagnosis.numeric.symptoms import symptom
from grader.diagnosis.numeric.terms import wrong_terms
from grader.diagnosis.repair_findings import WRONG_STEP, with_repair
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.replies import is_real
from grader.repair.answer_traits import is_choice
from grader.sandbox.session import Budget, Session

# Errors that a wrong formula can cause on an extreme input.
_SIDE_EFFECTS = ("not-finite", "overflow", "should-raise")


def findings_from_wrong_calls(failed: FailedExercise, evidence: Evidence) -> list[Finding]:
    """Explain the wrong examples by errors, known mistakes, patterns and lastly a repair."""
    session = failed.session
    with_irregular_inputs = cache(lambda: _with_irregular_inputs(failed, evidence))
    error_of = {
        trial: error
        for trial in evidence.wrong
        if (error := errors.error_in(trial, evidence, session.code, session.config))
    }
    # These got an answer of the right form, with the wrong values.
    answered = [trial for trial in evidence.wrong if trial not in error_of]

    known = matching.match(evidence, evidence.key.mistakes)
    # An answer chosen from a few labels can match by chance, so confirm it on more inputs.
    if known and all(is_choice(trial.expected, trial.args) for trial in evidence.wrong):
        known = matching.match(with_irregular_inputs(), with_irregular_inputs().key.mistakes)
    if known and known.complete:
        if answered:
            return [known.finding(answered)]
        # A mistake that gives only errors is still one fault, so it gets one finding.
        error = _distinct_errors(error_of, evidence, session)[0]
        return [
            replace(error, kind="mistake", id=known.id, message=f"{error.message} {known.message}")
        ]
    mistakes = [known] if known else matching.match_pair(evidence, evidence.key.mistakes)

    if not mistakes:
        if patterns.two_classes_only(evidence) and (
            two_classes := patterns.two_classes_only(with_irregular_inputs())
        ):
            return with_repair(failed, evidence.key, [two_classes.accounting_for(evidence.wrong)])
        if any(not trial.sample.feature for trial in answered):  # so the formula itself is wrong
            error_of = _without_side_effects(error_of)
    error_free = replace(
        evidence, trials=[trial for trial in evidence.trials if trial not in error_of]
    )

    if answered and not mistakes:
        causes, explains_all_answers = _relations(failed, error_free, answered)
    else:
        causes = [mistake.finding(answered) for mistake in mistakes]
        # A pair fits every answer, whereas `known` is by now a match on only some of them.
        explains_all_answers = bool(mistakes) and not known

    findings = costliest_first([*_distinct_errors(error_of, evidence, session), *causes])
    if known and (others := patterns.special_cases(known.unexplained - error_of.keys())):
        findings.append(others)
    if answered and not causes:
        return _with_hints_and_repair(failed, error_free, findings)
    if (explains_all_answers and not error_of) or not any(
        finding.is_repairable for finding in findings
    ):
        return findings
    is_cause_known = bool(causes) and not any(map(patterns.is_partial, findings))
    return with_repair(failed, evidence.key, findings, is_cause_known=is_cause_known)


def _without_side_effects(error_of: dict[SampleTrial, Finding]) -> dict[SampleTrial, Finding]:
    """Drop the errors that a wrong formula may cause on a special input, as they would mislead."""
    return {
        trial: error
        for trial, error in error_of.items()
        if not (trial.sample.feature and error.id in _SIDE_EFFECTS)
    }


def _relations(
    failed: FailedExercise, evidence: Evidence, answered: list[SampleTrial]
) -> tuple[list[Finding], bool]:
    """Return how the wrong answers relate to the right ones, and whether that is the only fault."""
    if exact := _exact_relations(failed, evidence):
        # A relation between real numbers leaves no room for another fault. One of integers may.
        is_only_fault = is_real(answered[0].expected) and not any(map(patterns.is_partial, exact))
        return [relation.accounting_for(answered) for relation in exact], is_only_fault
    fitted = patterns.relation(evidence, failed.session.config.show_expected, fitted=True)
    return [fitted.accounting_for(answered)] if fitted else [], False


def _with_irregular_inputs(failed: FailedExercise, evidence: Evidence) -> Evidence:
    """Return the evidence with irregular inputs added, if there is a reference to answer them."""
    if not (reference := failed.diagnostics.reference):
        return evidence
    key, first = reference.solutions.key_with_guides(evidence.key), len(evidence.key.samples)
    calls = [sample.call for sample in key.samples[first:]]
    replies = failed.session.ask(calls, Budget.of(failed.session.config))
    more = Evidence.gather(evidence.exercise, key, evidence.answer_rules, replies, first)
    return replace(more, trials=evidence.trials + more.trials)


def _distinct_errors(
    error_of: dict[SampleTrial, Finding], evidence: Evidence, session: Session
) -> list[Finding]:
    """Return one finding for each different error, as its easiest example shows it."""
    groups: dict[tuple[str, str], list[SampleTrial]] = {}
    for trial in sorted(error_of, key=lambda trial: bool(trial.sample.feature)):
        groups.setdefault(_error_group(error_of[trial].id, trial), []).append(trial)
    findings = []
    for trials in groups.values():
        first = trials[0]
        finding = watching.with_traced_cause(error_of[first], first, evidence.names(first), session)
        findings.append(finding.accounting_for(trials))
    return costliest_first(findings)


def _error_group(id: str, trial: SampleTrial) -> tuple[str, str]:
    """Return a key that is the same for errors that one finding can stand for."""
    failure = trial.reply.failure
    if id == "overflow":
        return "not-finite", ""
    if failure and id == "exception":
        return id, failure.exception
    if failure or id in (*_SIDE_EFFECTS, "no-return"):
        return id, ""
    return "wrong form", ""


def _exact_relations(failed: FailedExercise, evidence: Evidence) -> list[Finding]:
    """Return findings that account for the wrong answers with no constant fitted to an example."""
    show_numbers = failed.session.config.show_expected
    if exact := patterns.swapped_parts(evidence) or patterns.relation(
        evidence, show_numbers, fitted=False
    ):
        return [exact]
    # Yes and no agree too easily by chance.
    is_yes_or_no = all(isinstance(trial.expected, bool) for trial in evidence.trials)
    if not is_yes_or_no and (lookalike := matching.match(evidence, evidence.key.lookalikes)):
        return [Finding("pattern", lookalike.id, lookalike.message)]
    reference = failed.diagnostics.reference
    return wrong_terms(evidence, reference.terms(evidence.exercise)) if reference else []


def _with_hints_and_repair(
    failed: FailedExercise, evidence: Evidence, findings: list[Finding]
) -> list[Finding]:
    """Add what can be said of wrong answers that no mistake or relation explains.

    `findings` are about the errors on other examples, which `evidence` leaves out.
    """
    session, reference = failed.session, failed.diagnostics.reference
    budget = Budget(per_call=0.15, seconds=0.5, accidents=2)
    passes_plainest_check = all(check.passed == check.cases for check in failed.result.checks[:1])
    hint = (
        probing.stopped_early(evidence, session, budget)
        or patterns.wrong_on_special_inputs(evidence, passes_plainest_check)
        or patterns.broken_rule(evidence)
        or probing.unused_argument(evidence, session, budget)
    )
    if hint and hint.id == "right-except" and reference:
        # This would say why those examples are different.
        hint = probing.broken_invariance(evidence, session, budget, reference.reply) or hint
    if hint:
        findings = costliest_first([*findings, hint.accounting_for(evidence.wrong)])

    findings = with_repair(failed, evidence.key, findings)
    repaired = [
        finding for finding in findings if finding.kind == "located" or finding.id == WRONG_STEP
    ]
    if any(finding.id != WRONG_STEP for finding in repaired):
        return findings

    # A rewritten statement or a single step says little, so say what else can be seen.
    findings = [finding for finding in findings if finding not in repaired]
    if not hint:
        hint = (
            probing.misread_argument(evidence, session, budget)
            or patterns.wrong_parts(evidence)
            or symptom(evidence)
        )
        if not hint and reference:
            hint = probing.broken_invariance(evidence, session, budget, reference.reply)
        if hint:
            findings = costliest_first([*findings, hint.accounting_for(evidence.wrong)])
        elif (
            findings and not repaired and any(not trial.sample.feature for trial in evidence.wrong)
        ):
            message = "Some of the answers that it does give are wrong too."
            findings.append(Finding("pattern", "wrong-answers", message))
    if repaired:
        return findings[: MAX_FINDINGS - len(repaired)] + repaired
    if reference and (last_right := watching.right_so_far(evidence, session, reference.trace)):
        findings.append(last_right)
    return findings
