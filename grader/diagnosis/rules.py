"""The ordered table of rules. Each goes from evidence to a finding, or says nothing.

A rule is silent unless its evidence is strong, since a false lead is worse than none.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress

from grader.diagnosis import blame
from grader.diagnosis.finding import Finding, costliest_first
from grader.diagnosis.general import errors, matching, slips, special_inputs, unrunnable, watching
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.plain_failures import failure_in_public_test
from grader.diagnosis.numeric import patterns, probing, symptoms, terms
from grader.diagnosis.state import FailedExercise
from grader.protocol.optional_numpy import NeedsNumPy

Rule = Callable[[FailedExercise, Evidence], Iterable[Finding]]


def _always(evidence: Evidence) -> bool:
    return True


def _wrong_example(evidence: Evidence) -> bool:
    """Tell whether an example is wrong: a plain call, or a check's steps, as on a class."""
    return bool(evidence.wrong)


def _wrong_call(evidence: Evidence) -> bool:
    """Tell whether a plain call is wrong. A rule can make such a call again, or vary it."""
    return bool(evidence.wrong) and not evidence.has_steps


def _no_wrong_example(evidence: Evidence) -> bool:
    return not evidence.wrong


# These need no example. The first that finds anything is all that is said.
RULES_ON_THE_CODE: tuple[Callable[[FailedExercise], Finding | None], ...] = (
    unrunnable.merge_conflict,
    unrunnable.unusable_helper,
    unrunnable.failed_definition,
    unrunnable.unindented_line,
    unrunnable.forbidden_name,
    unrunnable.undefined_name,
)

# (when it applies, the rule). The surest and most exact come first.
RULES_ON_THE_EVIDENCE: tuple[tuple[Callable[[Evidence], bool], Rule], ...] = (
    (_no_wrong_example, errors.changed_arguments),
    # Slips of Python itself.
    (_wrong_example, slips.missing_property),
    (_wrong_example, slips.return_for_yield),
    (_wrong_example, slips.keeps_state),
    # The course's catalogue.
    (_wrong_example, matching.known_mistake),
    (_wrong_call, matching.two_known_mistakes),
    # The code gives no answer, or one of the wrong form.
    (_wrong_call, special_inputs.right_for_one_size),
    (_wrong_example, errors.errors_on_examples),
    # The cause is elsewhere, or is proved by a change that mends it.
    (_wrong_example, blame.wrong_method),
    (_wrong_example, probing.stopped_early),
    # The wrong values are related to the right ones.
    (_wrong_example, patterns.swapped_parts),
    (_wrong_example, patterns.exact_relation),
    (_wrong_call, matching.lookalike),
    (_wrong_call, terms.wrong_terms),
    (_wrong_example, symptoms.unfilled_piece),
    (_wrong_example, patterns.fitted_relation),
    (_wrong_example, patterns.difference_in_table),
    (_wrong_example, patterns.other_order),
    # Something else is true of the code's behaviour.
    (_wrong_example, special_inputs.wrong_on_special_inputs),
    (_wrong_example, patterns.broken_rule),
    (_wrong_call, probing.unused_argument),
    (_wrong_example, probing.unused_setting),
    (_wrong_call, probing.misread_argument),
    # Symptoms, which are dropped if the repair step finds a repair.
    (_wrong_example, symptoms.wrong_parts),
    (_wrong_example, symptoms.right_piece_or_missing_property),
    (_wrong_call, watching.right_so_far),
    (_wrong_call, probing.broken_invariance),
    # What the tests themselves say.
    (_always, failure_in_public_test),
    (_no_wrong_example, errors.on_hidden_inputs),
)


def findings_on_the_code(failed: FailedExercise) -> list[Finding]:
    """Report code that is missing, broken or forbidden."""
    finding = next(filter(None, (rule(failed) for rule in RULES_ON_THE_CODE)), None)
    return [finding] if finding else []


def findings_on_the_evidence(failed: FailedExercise, evidence: Evidence) -> list[Finding]:
    """Apply the rules in order, until every wrong example is accounted for.

    A rule does not see the examples that an earlier one has accounted for. A finding that names
    no examples accounts for all that were left.
    """
    findings: list[Finding] = []
    for applies, rule in RULES_ON_THE_EVIDENCE:
        if not applies(evidence):
            continue
        with suppress(NeedsNumPy):  # in a handout without it, the rules on numbers say nothing
            findings += [
                finding.accounting_for(finding.trials or evidence.wrong)
                for finding in rule(failed, evidence)
            ]
        evidence = evidence.without({trial for finding in findings for trial in finding.trials})
        if findings and not evidence.wrong:
            break
    return costliest_first(findings)
