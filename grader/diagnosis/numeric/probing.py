"""Patterns that show only when the student's function is called with an argument changed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import NOTHING, Evidence, Trial
from grader.protocol import codec
from grader.protocol.messages import Reply
from grader.sandbox.session import Budget, Session

_MISREADINGS: dict[str, Callable[[Any], Any]] = {
    "the square root of": np.sqrt,
    "the square of": np.square,
    "the inverse of": np.linalg.inv,
    "1 minus": lambda value: 1 - value,
}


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
        return reply is not None and not evidence.judge.objection(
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


def _ask(
    evidence: Evidence,
    session: Session,
    budget: Budget,
    trial: Trial,
    name: str,
    change: Callable[[Any], Any],
) -> Reply | None:
    """None if the example has no such argument, or it cannot be changed in that way."""
    call = trial.sample.call
    arguments = list(call.arguments)
    try:
        at = evidence.names(trial).index(name)
        with np.errstate(all="ignore"):
            arguments[at] = codec.encode(change(trial.args[at]))
    except (TypeError, ValueError):
        return None
    return session.ask([replace(call, arguments=tuple(arguments))], budget)[0]
