"""Say where a call first goes wrong, from watching it line by line."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Trial
from grader.diagnosis.numeric.pairs import near
from grader.grading.comparison.literal import literal
from grader.protocol import codec
from grader.protocol.messages import Call, Traced
from grader.sandbox.session import Code

Trace = Callable[[Call], Traced]
_CAUSES = {
    "overflow": "where a step overflowed",
    "divide by zero": "by a division by 0, or the logarithm of 0",
    "invalid value": "by a step with no value, such as 0/0 or the root of a negative number",
}
_EXAMPLES_COMPARED = 3
_MAX_INPUT_LENGTH = 80


def sharpened(
    finding: Finding, trial: Trial, names: list[str], trace: Trace, code: Code
) -> Finding:
    """An error's finding, with the line and the cause that the run itself shows."""
    if finding.id not in ("timeout", "no-return", "not-finite", "overflow"):
        return finding
    name = trial.sample.call.function
    if finding.id == "timeout" and not has_loop(name, code):
        return finding
    traced = trace(trial.sample.call)
    if finding.id == "timeout":
        trial.printed = traced.output.printed
        if loop := traced.endless:
            message = f"{finding.message.partition(' Look for')[0]} This loop was still running."
            return Finding("timeout", message, loop.file, loop.line)
    elif finding.id == "no-return" and (end := traced.no_return):
        given = ", ".join(f"{n} = {literal(v)}" for n, v in zip(names, trial.args, strict=False))
        given = f"With `{given}`" if 0 < len(given) <= _MAX_INPUT_LENGTH else "On the example"
        if end.cause:
            return Finding("no-return", f"{given}, this line returned `None`.", end.file, end.line)
        if re.search(r"(^|:)\s*return\b", text_of(name, code), re.MULTILINE):
            message = (
                f"{given}, your function takes a path that has no `return`, so it gives `None`."
                " This is the last line that runs."
            )
            return Finding("no-return", message, end.file, end.line)
    elif (origin := traced.not_finite) and not trial.reply.failure:
        if origin.cause == "empty":
            message = (
                "This array is never zeroed: `np.empty` leaves whatever was in memory, and your"
                " answer uses an entry that was not set."
            )
            return Finding("uninitialised", message, origin.file, origin.line)
        how = f", {_CAUSES[origin.cause]}" if origin.cause in _CAUSES else ""
        message = f"{finding.message} It first arises on this line{how}."
        id = "overflow" if origin.cause == "overflow" else "not-finite"
        return replace(finding, id=id, message=message, file=origin.file, line=origin.line)
    return finding


def has_loop(name: str, code: Code) -> bool:
    """Code that hangs without one is waiting, and would only wait again if it were watched."""
    texts = (text_of(each, code) for each in (name, *code.outline.reach(name)))
    return any(re.search(r"^\s*(while|for)\b", text, re.MULTILINE) for text in texts)


def text_of(name: str, code: Code) -> str:
    """The source of a definition, or of a script."""
    file, first, last = code.outline.spans.get(name, (name, 1, None))
    return "\n".join(code.sources.get(file[:-3], "").split("\n")[first - 1 : last])


def right_so_far(wrong: list[Trial], ours: Trace, theirs: Trace, file: str) -> Finding | None:
    """The last variable that, on several examples, holds what one of the reference's does."""
    trials = [each for each in wrong if not each.reply.failure][-_EXAMPLES_COMPARED:]
    if len(trials) < 2:
        return None
    matches = [_matches(each, ours(each.sample.call), theirs(each.sample.call)) for each in trials]
    always = set(matches[0]).intersection(*matches)
    # A value that is the same on every example, such as a row of zeros, shows nothing.
    varying = [key for key in always if len({each[key].tobytes() for each in matches}) > 1]
    if not varying:
        return None
    line, name, _ = max(varying)
    message = (
        f"Right up to here: on the examples, `{name}` holds just what a right solution computes"
        " on the way. Look at what you do with it next, and at what else goes into your answer."
    )
    return Finding("right-so-far", message, file, line)


def _matches(trial: Trial, ours: Traced, theirs: Traced) -> dict[tuple[int, str, str], np.ndarray]:
    """By the student's line and name, and the reference's name."""
    given = [each for each in trial.args if isinstance(each, float | np.ndarray)]
    given = [each for each in given if np.asarray(each).dtype.kind in "fiu"]
    right = {name: codec.decode(value) for name, _, value in theirs.values}
    found: dict[tuple[int, str, str], np.ndarray] = {}
    for name, line, data in ours.values:
        value = codec.decode(data)
        if name.isidentifier() and not any(near(value, each) for each in given):
            found |= {(line, name, other): value for other in right if near(value, right[other])}
    return found
