"""Patterns that show only when the student's function is called with an argument changed."""

import re
from collections.abc import Callable
from itertools import islice, product
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.general.watching import text_of
from grader.grading.comparison.replies import NOTHING, is_real, value_of
from grader.protocol import codec
from grader.protocol.messages import Call, Reply
from grader.sandbox.session import Budget, Session

_MISREADINGS: dict[str, Callable[[Any], Any]] = {
    "the square root of": np.sqrt,
    "the square of": np.square,
    "the inverse of": np.linalg.inv,
    "1 minus": lambda value: 1 - value,
}
_HARMLESS_CHANGES: dict[str, Callable[[Any], Any]] = {
    "rescaled": lambda value: _if_real(value) / 64,
    "shifted by a constant": lambda value: _if_real(value) + 8,
}
_COMPARED = 3
_FIXED_TURNS = re.compile(r"range\(\d\d?\)")
_ENOUGH_TURNS = 100


def unused_argument(evidence: Evidence, session: Session, budget: Budget) -> Finding | None:
    """Report arguments that can be replaced by `None` with no change in any answer."""
    trials = [trial for trial in evidence.trials if trial.actual is not NOTHING]

    def is_unused(name: str) -> bool:
        replies = (_ask(evidence, session, budget, trial, name, lambda _: None) for trial in trials)
        return all(
            reply and reply.value == trial.reply.value
            for reply, trial in zip(replies, trials, strict=True)
        )

    unused = [f"`{name}`" for name in evidence.key.parameters if trials and is_unused(name)]
    if not unused:
        return None
    return Finding(
        "pattern", "unused-argument", f"Your answers do not depend on {' or '.join(unused)}."
    )


def misread_argument(evidence: Evidence, session: Session, budget: Budget) -> Finding | None:
    """Report an argument taken for something else, such as a variance for its root."""

    def mends(trial: SampleTrial, name: str, change: Callable[[Any], Any]) -> bool:
        reply, sample = _ask(evidence, session, budget, trial, name, change), trial.sample
        return reply is not None and not evidence.answer_rules.objection(
            sample.call, reply, sample.expected
        )

    trials = sorted(evidence.trials, key=lambda trial: not trial.objection)
    for name in evidence.key.parameters if len(evidence.wrong) >= 2 else ():
        for words, change in _MISREADINGS.items():
            if all(mends(trial, name, change) for trial in trials):
                message = (
                    f"Your function would be right if it were given {words} `{name}` instead."
                    " Check what that argument holds, and how you use it."
                )
                return Finding("pattern", "misread-argument", message)
    return None


def stopped_early(evidence: Evidence, session: Session, budget: Budget) -> Finding | None:
    """Report a loop that reaches the right answers when it is allowed more turns."""
    file, first, _ = session.code.outline.spans.get(evidence.exercise, ("", 1, 0))
    text = text_of(evidence.exercise, session.code)
    wrong = [trial for trial in evidence.wrong if is_real(trial.expected)]
    for found in islice(_FIXED_TURNS.finditer(text) if wrong else (), _COMPARED):
        longer = f"{text[: found.start()]}range({_ENOUGH_TURNS}){text[found.end() :]}"
        with session.altered(session.stand_ins, (evidence.exercise, longer)):
            replies = session.ask([trial.sample.call for trial in wrong], budget)
        pairs = zip((trial.sample for trial in wrong), replies, strict=True)
        if not any(
            evidence.answer_rules.objection(sample.call, reply, sample.expected)
            for sample, reply in pairs
        ):
            message = "This loop is stopped early: with more turns, it reaches the right answers."
            return Finding(
                "pattern",
                "stopped-early",
                message,
                file,
                first + text.count("\n", 0, found.start()),
            )
    return None


def broken_invariance(
    evidence: Evidence, session: Session, budget: Budget, right: Callable[[Call], Reply]
) -> Finding | None:
    """Report a change of an argument that alters the answers, but not the right ones."""
    trials = [trial for trial in evidence.trials if is_real(trial.shaped)][-_COMPARED:]

    def is_unmoved(trial: SampleTrial, reply: Reply, before: Any) -> bool:
        return evidence.answer_rules.alike(trial.sample.call, value_of(reply), before)

    for name, (words, change) in product(evidence.key.parameters, _HARMLESS_CHANGES.items()):
        calls = {
            trial: call for trial in trials if (call := _changed(evidence, trial, name, change))
        }
        if len(calls) > 1 and all(
            is_unmoved(trial, right(call), trial.expected) for trial, call in calls.items()
        ):
            replies = zip(calls, session.ask([*calls.values()], budget), strict=True)
            if any(
                not reply.failure and not is_unmoved(trial, reply, trial.actual)
                for trial, reply in replies
            ):
                message = (
                    f"Your answer changes when `{name}` is {words}. The right answer does not."
                )
                return Finding("pattern", "not-invariant", message)
    return None


def _if_real(value: Any) -> Any:
    if not (is_real(value) and np.ndim(value)):
        raise TypeError("only measurements can be rescaled or shifted")
    return value


def _ask(
    evidence: Evidence,
    session: Session,
    budget: Budget,
    trial: SampleTrial,
    name: str,
    change: Callable[[Any], Any],
) -> Reply | None:
    """Run an example with one argument changed. Return None if it cannot be changed so."""
    call = _changed(evidence, trial, name, change)
    return session.ask([call], budget)[0] if call else None


def _changed(
    evidence: Evidence, trial: SampleTrial, name: str, change: Callable[[Any], Any]
) -> Call | None:
    """Return an example's call with one argument changed, or None if that is not possible."""
    call = trial.sample.call
    arguments = list(call.arguments)
    try:
        at = evidence.names(trial).index(name)
        with np.errstate(all="ignore"):
            arguments[at] = codec.encode(change(trial.args[at]))
    except (TypeError, ValueError):  # it has no such argument, or the change does not suit it
        return None
    return replace(call, arguments=tuple(arguments))
