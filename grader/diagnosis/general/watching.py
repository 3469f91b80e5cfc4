"""Say where a call first goes wrong, from watching it line by line."""

import re
from collections.abc import Iterator

import numpy as np

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.numeric.pairs import near
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.literal import literal
from grader.protocol import codec
from grader.protocol.messages import Origin, Traced
from grader.sandbox.session import Code, Session

_SECONDS_TO_WATCH = 1.0
_CAUSES = {
    "overflow": "where a step overflowed",
    "divide by zero": "by a division by 0, or the logarithm of 0",
    "invalid value": "by a step with no value, such as 0/0 or the root of a negative number",
}
_EXAMPLES_COMPARED = 3
_MAX_INPUT_LENGTH = 80


def with_traced_cause(
    finding: Finding, trial: SampleTrial, evidence: Evidence, session: Session
) -> Finding:
    """Watch a failing call, and add the line and the cause that this shows to its finding."""
    if trial.replay:
        return finding
    call, names = trial.sample.call, evidence.names(trial)
    if finding.id == "timeout" and has_loop(call.function, session.code):
        traced = session.trace(call, _SECONDS_TO_WATCH)
        trial.printed = traced.output.printed
        if loop := traced.endless:
            message = f"{finding.message.partition(' Look for')[0]} This loop was still running."
            return Finding("error", "timeout", message, loop.file, loop.line)
    if finding.id not in ("no-return", "not-finite", "overflow"):
        return finding
    traced = session.trace(call, _SECONDS_TO_WATCH)
    if finding.id == "no-return" and traced.no_return:
        return _missing_return(traced.no_return, trial, names, session.code) or finding
    if traced.not_finite and not trial.reply.failure:
        return _first_not_finite(finding, traced.not_finite)
    return finding


def _missing_return(
    end: Origin, trial: SampleTrial, names: list[str], code: Code
) -> Finding | None:
    pairs = zip(names, trial.args, strict=False)
    given = ", ".join(f"{name} = {literal(value)}" for name, value in pairs)
    when = f"With `{given}`" if 0 < len(given) <= _MAX_INPUT_LENGTH else "On the example"
    if end.cause:
        message = f"{when}, this line returned `None`."
    elif re.search(r"(^|:)\s*return\b", text_of(trial.sample.call.function, code), re.MULTILINE):
        message = (
            f"{when}, your function takes a path that has no `return`, so it gives `None`."
            " This is the last line that runs."
        )
    else:
        return None
    return Finding("error", "no-return", message, end.file, end.line)


def _first_not_finite(finding: Finding, origin: Origin) -> Finding:
    if origin.cause == "empty":
        message = (
            "This array is never zeroed: `np.empty` leaves whatever was in memory, and your"
            " answer uses an entry that was not set."
        )
        return Finding("error", "uninitialised", message, origin.file, origin.line)
    how = f", {_CAUSES[origin.cause]}" if origin.cause in _CAUSES else ""
    message = f"{finding.message} It first arises on this line{how}."
    id = "overflow" if origin.cause == "overflow" else "not-finite"
    return Finding("error", id, message, origin.file, origin.line)


def has_loop(name: str, code: Code) -> bool:
    """Tell whether a definition, or any that it uses, has a loop.

    Code that hangs without one is waiting, and would only wait again if it were watched.
    """
    texts = (text_of(definition, code) for definition in (name, *code.outline.reach(name)))
    return any(re.search(r"^\s*(while|for)\b", text, re.MULTILINE) for text in texts)


def text_of(name: str, code: Code) -> str:
    """Return the source of a definition, or of a script."""
    file, first, last = code.outline.spans.get(name, (name, 1, None))
    return "\n".join(code.sources.get(file.removesuffix(".py"), "").split("\n")[first - 1 : last])


def right_so_far(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Name the last variable that, on several examples, holds a value of the reference's."""
    trials = [trial for trial in evidence.wrong if not trial.reply.failure][-_EXAMPLES_COMPARED:]
    session, reference = failed.session, failed.diagnostics.reference
    if len(trials) < 2 or not reference:
        return
    matches = []
    for trial in trials:
        call = trial.sample.call
        matches.append(
            _matches(trial, session.trace(call, _SECONDS_TO_WATCH), reference.trace(call))
        )
    always = set(matches[0]).intersection(*matches)
    # A value that is the same on every example, such as a row of zeros, shows nothing.
    varying = [key for key in always if len({match[key].tobytes() for match in matches}) > 1]
    if not varying:
        return
    line, name, _ = max(varying)
    message = (
        f"Right up to here: on the examples, `{name}` holds just what a right solution computes"
        " on the way. Look at what you do with it next, and at what else goes into your answer."
    )
    file = session.code.outline.spans.get(evidence.exercise, ("",))[0]
    yield Finding("pattern", "right-so-far", message, file, line, tells="symptom")


def _matches(
    trial: SampleTrial, student: Traced, reference: Traced
) -> dict[tuple[int, str, str], np.ndarray]:
    """Return the values that both compute, by the student's line and name and the reference's."""
    given = [argument for argument in trial.args if isinstance(argument, float | np.ndarray)]
    given = [argument for argument in given if np.asarray(argument).dtype.kind in "fiu"]
    right = {name: codec.decode(value) for name, _, value in reference.values}
    found: dict[tuple[int, str, str], np.ndarray] = {}
    for name, line, data in student.values:
        value = codec.decode(data)
        if name.isidentifier() and not any(near(value, argument) for argument in given):
            found |= {(line, name, other): value for other in right if near(value, right[other])}
    return found
