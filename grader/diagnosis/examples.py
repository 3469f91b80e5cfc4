"""Run a failed exercise on inputs that are not secret, and gather the evidence."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.replay import replay_cases
from grader.diagnosis.state import FailedExercise
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.isolated.suite import Suite
from grader.protocol.messages import Call, Reply
from grader.repair.search import ExampleCases
from grader.sandbox.session import Budget


def gather_evidence(failed: FailedExercise) -> Evidence:
    """Return the first evidence that has a wrong example, or else that of the sample calls.

    It tries the public checks' plain calls, then their other cases, and then fresh inputs.
    """
    key = failed.diagnostics.exercise_key(failed.name)
    on_samples = _run_samples(failed, key)
    if on_samples.wrong or failed.marked.marks.all_right:
        return on_samples
    suite = failed.diagnostics.public_suite()
    cases = [case for case in suite.cases(failed.name) if not (key.samples and case.is_plain)]
    if (on_cases := _run_cases(failed, suite, cases)).wrong:
        return on_cases
    return next((fresh for fresh in _on_fresh_inputs(failed) if fresh.wrong), on_samples)


def with_irregular_inputs(failed: FailedExercise, evidence: Evidence) -> Evidence:
    """Return the evidence with irregular inputs added, if there is a reference to answer them."""
    if not (reference := failed.diagnostics.reference):
        return evidence
    key, first = reference.solutions.key_with_guides(evidence.key), len(evidence.key.samples)
    calls = [sample.call for sample in key.samples[first:]]
    replies = failed.session.ask(calls, Budget.of(failed.session.config))
    more = Evidence.gather(evidence.exercise, key, evidence.answer_rules, replies, first)
    return replace(more, trials=evidence.trials + more.trials)


def _run_samples(failed: FailedExercise, key: ExerciseKey) -> Evidence:
    """Call the student's function on each of the key's samples, and compare the answers."""
    answer_rules = failed.diagnostics.grading.suite.answer_rules
    replies = failed.session.ask([sample.call for sample in key.samples], failed.budget())
    with failed.noting_judge_errors():
        return Evidence.gather(failed.name, key, answer_rules, replies)


def _run_cases(failed: FailedExercise, suite: Suite, cases: list[Case]) -> Evidence:
    """Run whole cases on the student's code, step by step."""
    with failed.noting_judge_errors():
        replays = replay_cases(suite, cases, failed.session, failed.budget())
    key = failed.diagnostics.exercise_key(failed.name)
    return Evidence.of_replays(failed.name, key, ExampleCases(suite, cases), replays)


def _on_fresh_inputs(failed: FailedExercise) -> Iterator[Evidence]:
    """Have the failed hidden checks draw other inputs, and yield the evidence on those."""
    name, diagnostics = failed.name, failed.diagnostics
    if not (reference := diagnostics.reference):
        return
    budget, has_samples = failed.budget(), bool(diagnostics.exercise_key(name).samples)
    hidden = diagnostics.grading.suite.cases(name)
    lost = [case for case in hidden if case.id in failed.marked.marks.failed]
    for suite, cases in reference.fresh_cases(lost):
        lines = (line for case in cases if case.is_plain and has_samples for line in case.lines)
        for line in (line for line in lines if line.call.function == name):
            with failed.noting_judge_errors():
                how = _how_it_fails(failed, budget, line.call, line.reply)
            if how:
                fails = partial(_fails_the_same_way, failed, budget, how)
                yield _run_samples(failed, reference.key_with_smallest(line.call, fails))
        yield _run_cases(failed, suite, cases)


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
