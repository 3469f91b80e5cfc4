"""Patterns that show only when the student's function is called with an argument changed."""

import re
from collections.abc import Callable
from itertools import islice, product
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Evidence, Trial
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
    """It gives the very same answers with `None` in an argument's place."""
    trials = [trial for trial in evidence.trials if trial.actual is not NOTHING]

    def is_unused(name: str) -> bool:
        replies = (_ask(evidence, session, budget, t, name, lambda _: None) for t in trials)
        return all(r and r.value == t.reply.value for r, t in zip(replies, trials, strict=True))

    unused = [f"`{name}`" for name in evidence.key.parameters if trials and is_unused(name)]
    if not unused:
        return None
    return Finding("unused-argument", f"Your answers do not depend on {' or '.join(unused)}.")


def misread_argument(evidence: Evidence, session: Session, budget: Budget) -> Finding | None:
    """It is right when handed, say, a standard deviation for a variance."""

    def mends(trial: Trial, name: str, change: Callable[[Any], Any]) -> bool:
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
                return Finding("misread-argument", message)
    return None


def stopped_early(evidence: Evidence, session: Session, budget: Budget) -> Finding | None:
    """The wrong answers become right when one of its loops is allowed more turns."""
    file, first, _ = session.code.outline.spans.get(evidence.exercise, ("", 1, 0))
    text = text_of(evidence.exercise, session.code)
    wrong = [trial for trial in evidence.wrong if is_real(trial.expected)]
    for found in islice(_FIXED_TURNS.finditer(text) if wrong else (), _COMPARED):
        longer = f"{text[: found.start()]}range({_ENOUGH_TURNS}){text[found.end() :]}"
        with session.altered(session.stand_ins, (evidence.exercise, longer)):
            replies = session.ask([trial.sample.call for trial in wrong], budget)
        pairs = zip((trial.sample for trial in wrong), replies, strict=True)
        if not any(
            evidence.answer_rules.objection(it.call, reply, it.expected) for it, reply in pairs
        ):
            message = "This loop is stopped early: with more turns, it reaches the right answers."
            return Finding(
                "stopped-early", message, file, first + text.count("\n", 0, found.start())
            )
    return None


def broken_invariance(
    evidence: Evidence, session: Session, budget: Budget, right: Callable[[Call], Reply]
) -> Finding | None:
    """A change of one argument alters the student's answers, but not the reference's."""
    trials = [trial for trial in evidence.trials if is_real(trial.shaped)][-_COMPARED:]

    def is_unmoved(trial: Trial, reply: Reply, before: Any) -> bool:
        return evidence.answer_rules.alike(trial.sample.call, value_of(reply), before)

    for name, (words, change) in product(evidence.key.parameters, _HARMLESS_CHANGES.items()):
        calls = {t: call for t in trials if (call := _changed(evidence, t, name, change))}
        if len(calls) > 1 and all(
            is_unmoved(t, right(call), t.expected) for t, call in calls.items()
        ):
            replies = zip(calls, session.ask([*calls.values()], budget), strict=True)
            if any(not it.failure and not is_unmoved(t, it, t.actual) for t, it in replies):
                message = (
                    f"Your answer changes when `{name}` is {words}. The right answer does not."
                )
                return Finding("not-invariant", message)
    return None


def _if_real(value: Any) -> Any:
    if not (is_real(value) and np.ndim(value)):
        raise TypeError("only measurements can be rescaled or shifted")
    return value


def _ask(
    evidence: Evidence,
    session: Session,
    budget: Budget,
    trial: Trial,
    name: str,
    change: Callable[[Any], Any],
) -> Reply | None:
    """None if the example has no such argument, or it cannot be changed in that way."""
    call = _changed(evidence, trial, name, change)
    return session.ask([call], budget)[0] if call else None


def _changed(
    evidence: Evidence, trial: Trial, name: str, change: Callable[[Any], Any]
) -> Call | None:
    call = trial.sample.call
    arguments = list(call.arguments)
    try:
        at = evidence.names(trial).index(name)
        with np.errstate(all="ignore"):
            arguments[at] = codec.encode(change(trial.args[at]))
    except (TypeError, ValueError):
        return None
    return replace(call, arguments=tuple(arguments))
