"""Say where a call first goes wrong, from watching it line by line."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.general.snippets import call_of
from grader.diagnosis.general.student_code import source_of, text_of
from grader.diagnosis.numeric.pairs import near
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.literal import literal
from grader.model.work import Span
from grader.protocol import codec
from grader.protocol.messages import Origin, Traced
from grader.protocol.optional_numpy import np
from grader.sandbox.session import Code

_SECONDS_TO_WATCH = 1.0
# By NumPy's name for what went wrong: how to say it, and what to try.
_CAUSES = {
    "overflow": (
        ", where a step overflowed: its result is too large for a float",
        "Rewrite the formula so that no step gets that large, as by first subtracting the largest"
        " value from what goes into `exp`.",
    ),
    "divide by zero": (
        ", by a division by 0, or the logarithm of 0",
        "Find out why that value is 0. If it may be, handle that case before this step.",
    ),
    "invalid value": (
        ", by a step with no value, such as 0/0, the mean of nothing, or the root of a negative"
        " number",
        "Find out why it gets those values. If they are right, handle that case before this step.",
    ),
}
_UNKNOWN_CAUSE = "", "If the line is meant to give that, check the condition that leads to it."
_EXAMPLES_COMPARED = 3
_MAX_INPUT_LENGTH = 80


def with_traced_cause(
    finding: Finding, failed: FailedExercise, evidence: Evidence, trial: SampleTrial
) -> Finding:
    """Watch a failing example, and add the place and the cause that this shows to its finding."""
    session, failure = failed.session, trial.reply.failure
    is_raised = failure and failure.cause == "raised" and finding.is_repairable
    is_endless = finding.id == "timeout" and any(
        has_loop(name, session.code) for name in failed.definitions
    )
    if trial.replay and not trial.replay.lines:
        return finding
    if not (is_raised or is_endless or finding.id in ("no-return", "not-finite")):
        return finding
    traced = session.trace(call_of(failed, evidence, trial), _SECONDS_TO_WATCH)
    if is_endless:
        trial.printed = traced.output.printed
    if is_endless and (loop := traced.endless):
        message = (
            f"{finding.message.partition(' Look for')[0]} This loop was still running. Check that"
            " every turn changes what its condition tests."
        )
        return Finding("error", "timeout", message, loop.file, loop.line)
    if is_raised and (origin := traced.raised) and origin.line == finding.line:
        _, span = _expression(origin, session.code)
        said, _, advice = finding.message.partition("`. ")
        said = f"{said}`." if advice else said
        return replace(finding, message=f"{said}{_values(origin)} {advice}".strip(), span=span)
    if finding.id == "no-return" and traced.no_return:
        return _missing_return(traced.no_return, finding, evidence, trial, session.code)
    if finding.id == "not-finite" and traced.not_finite:
        return _first_not_finite(finding, traced.not_finite, session.code)
    return finding


def _expression(origin: Origin, code: Code) -> tuple[str, Span | None]:
    """Return the text and the span of the expression at which a problem arose, if it is known."""
    span = Span(*origin.span) if origin.span and origin.span[0] == origin.line else None
    text = span.text(source_of(origin.file, code)) if span else ""
    return " ".join(text.split()), span if text else None


def _values(origin: Origin) -> str:
    """Return a sentence on what an expression's variables held, or "" if nothing is known."""
    if not origin.values:
        return ""
    *most, last = (f"`{name}` {description}" for name, description in origin.values)
    return f" At that moment, {', '.join(most)}{' and ' if most else ''}{last}."


def _missing_return(
    end: Origin, finding: Finding, evidence: Evidence, trial: SampleTrial, code: Code
) -> Finding:
    pairs = zip(evidence.names(trial), trial.args, strict=False)
    given = ", ".join(f"{name} = {literal(value)}" for name, value in pairs)
    when = f"With `{given}`" if 0 < len(given) <= _MAX_INPUT_LENGTH else "On the example"
    line = "".join(source_of(end.file, code).split("\n")[end.line - 1 : end.line])
    if end.cause and re.search(r"\breturn( None)?\s*(#.*)?$", line):
        message = f"{when}, this `return` gives back `None`. Put the answer after `return`."
    elif end.cause:
        message = (
            f"{when}, this line returned `None`. That is the value of `print(...)`, and of methods"
            " such as `.sort()` and `.append()`, which change a list and return nothing."
        )
    elif re.search(r"(^|:)\s*return\b", text_of(trial.sample.call.function, code), re.MULTILINE):
        message = (
            f"{when}, your function takes a path that has no `return`, so it gives `None`."
            " This is the last line that runs. Add a `return` for this case."
        )
    else:
        return finding
    return Finding("error", "no-return", message, end.file, end.line)


def _first_not_finite(finding: Finding, origin: Origin, code: Code) -> Finding:
    if origin.cause == "empty":
        message = (
            "This array is never zeroed: `np.empty` leaves whatever was in memory, and your"
            " answer uses an entry that was not set. Use `np.zeros`, or set every entry."
        )
        return Finding("error", "uninitialised", message, origin.file, origin.line)
    text, span = _expression(origin, code)
    where = f"in `{text}`" if 0 < len(text) <= _MAX_INPUT_LENGTH else "on this line"
    how, advice = _CAUSES.get(origin.cause, _UNKNOWN_CAUSE)
    message = f"{finding.message} It first arises {where}{how}.{_values(origin)} {advice}"
    id = "overflow" if origin.cause == "overflow" else "not-finite"
    return Finding("error", id, message, origin.file, origin.line, span=span)


def has_loop(name: str, code: Code) -> bool:
    """Tell whether a definition, or any that it uses, has a loop.

    Code that hangs without one is waiting, and would only wait again if it were watched.
    """
    texts = (text_of(definition, code) for definition in (name, *code.outline.reach(name)))
    return any(re.search(r"^\s*(while|for)\b", text, re.MULTILINE) for text in texts)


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
        f"`{name}` is right: on the examples, it holds just what a right solution computes on the"
        " way. So the fault is in what you do with it next, or in what else goes into your answer."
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
