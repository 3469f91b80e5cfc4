"""Patterns that show only when the student's function is called with an argument changed."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, islice, product
from textwrap import dedent
from typing import Any

from msgspec.structs import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.general.steps import argument_names
from grader.diagnosis.general.student_code import text_of
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.replies import NOTHING, is_real, value_of
from grader.protocol import codec
from grader.protocol.messages import Call, Reply
from grader.protocol.optional_numpy import ignoring_float_errors, np
from grader.repair.answer_traits import is_choice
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
# A small number that limits a loop, as in `range(5)` or `while turns < 5`.
_FIXED_TURNS = re.compile(r"(?:\brange\(|\bwhile\b.*<=? *)(\d\d?)\b(?![.,e])")
_ENOUGH_TURNS = 100


def _budget() -> Budget:
    return Budget(per_call=0.15, seconds=0.5, accidents=2)


def unused_argument(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report arguments that can be replaced by `None` with no change in any answer."""
    trials = [trial for trial in evidence.trials if trial.actual is not NOTHING]
    session, budget = failed.session, _budget()

    def is_unused(name: str) -> bool:
        replies = (_ask(evidence, session, budget, trial, name, lambda _: None) for trial in trials)
        return all(
            reply and reply.value == trial.reply.value
            for reply, trial in zip(replies, trials, strict=True)
        )

    if unused := [f"`{name}`" for name in evidence.key.parameters if trials and is_unused(name)]:
        message = (
            f"Your answers do not depend on {' or '.join(unused)}, and the right ones do. Find the"
            " step that should use it."
        )
        yield Finding("pattern", "unused-argument", message)


def unused_setting(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report an earlier step's argument that changes the right answer, but not the student's."""

    def arguments(trial: SampleTrial) -> list[tuple[str, bytes]]:
        lines = trial.replay.lines if trial.replay else []
        names = argument_names(lines, failed.session.code)
        steps = zip(names, (line.call.arguments for line in lines), strict=True)
        return [pair for step in steps for pair in zip(*step, strict=True)]

    answered = {trial: arguments(trial) for trial in evidence.trials if trial.shaped is not NOTHING}
    is_ignored: dict[str, list[bool]] = {}
    for (one, first), (other, second) in combinations(answered.items(), 2):
        differing = [a[0] for a, b in zip(first, second, strict=False) if a != b]
        matters = one.sample.expected.value != other.sample.expected.value
        if matters and len(first) == len(second) and len(differing) == 1:
            is_ignored.setdefault(differing[0], []).append(one.reply.value == other.reply.value)
    for name, seen in is_ignored.items():
        if name and len(seen) >= 2 and all(seen):
            message = (
                f"Your answer stays the same when `{name}` changes, and the right one does not."
                f" Find the step that should use `{name}`: does it have a fixed value in its place?"
            )
            yield Finding("pattern", "unused-argument", message)


def misread_argument(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report an argument taken for something else, such as a number for its square root."""
    session, budget = failed.session, _budget()

    def mends(trial: SampleTrial, name: str, change: Callable[[Any], Any]) -> bool:
        reply, sample = _ask(evidence, session, budget, trial, name, change), trial.sample
        return reply is not None and not evidence.answer_rules.objection(
            sample.call, reply, sample.expected
        )

    trials = sorted(evidence.trials, key=lambda trial: not trial.objection)
    # A wrong choice, such as the largest for the smallest, is mended by any change of the order.
    computed = [
        trial
        for trial in evidence.wrong
        if is_real(trial.expected) and not is_choice(trial.expected, trial.args)
    ]
    names = evidence.key.parameters if len(computed) >= 2 else ()
    for name, (words, change) in product(names, _MISREADINGS.items()):
        if all(mends(trial, name, change) for trial in trials):
            message = (
                f"Your function would be right with {words} `{name}` wherever it now uses"
                f" `{name}`. Read in the docstring what that argument holds."
            )
            yield Finding("pattern", "misread-argument", message, tells="cause")
            return


def stopped_early(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report a loop that reaches the right answers when it is allowed more turns."""
    session = failed.session
    file, first, _ = session.code.outline.spans.get(failed.name, ("", 1, 0))
    text = text_of(failed.name, session.code)
    wrong = [trial for trial in evidence.wrong if is_real(trial.expected)]
    for found in islice(_FIXED_TURNS.finditer(text) if wrong else (), _COMPARED):
        longer = dedent(f"{text[: found.start(1)]}{_ENOUGH_TURNS}{text[found.end(1) :]}")
        with session.altered(session.stand_ins, (failed.name, longer)):
            is_mended = evidence.are_right_now(wrong, session, _budget())
        if is_mended:
            message = (
                f"This loop is stopped too early: `{found[1]}` turns are not enough. With more"
                " turns, it reaches the right answers. Let it run until the result stops changing."
            )
            line = first + text.count("\n", 0, found.start(1))
            yield Finding("pattern", "stopped-early", message, file, line, tells="cause")
            return


def broken_invariance(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report a change of an argument that alters the answers, but not the right ones."""
    if not (reference := failed.diagnostics.reference):
        return
    trials = [trial for trial in evidence.trials if is_real(trial.shaped)][-_COMPARED:]

    def is_unmoved(trial: SampleTrial, reply: Reply, before: Any) -> bool:
        return evidence.answer_rules.alike(trial.sample.call, value_of(reply), before)

    for name, (words, change) in product(evidence.key.parameters, _HARMLESS_CHANGES.items()):
        calls = {
            trial: call for trial in trials if (call := _changed(evidence, trial, name, change))
        }
        if len(calls) > 1 and all(
            is_unmoved(trial, reference.reply(call), trial.expected)
            for trial, call in calls.items()
        ):
            replies = zip(calls, failed.session.ask([*calls.values()], _budget()), strict=True)
            if any(
                not reply.failure and not is_unmoved(trial, reply, trial.actual)
                for trial, reply in replies
            ):
                message = (
                    f"Your answer changes when `{name}` is {words}. The right answer does not."
                    f" Look for a step that depends on how large the numbers in `{name}` are."
                )
                yield Finding("pattern", "not-invariant", message, tells="symptom")
                return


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
        with ignoring_float_errors():
            arguments[at] = codec.encode(change(trial.args[at]))
    except (TypeError, ValueError):  # it has no such argument, or the change does not suit it
        return None
    return replace(call, arguments=tuple(arguments))
