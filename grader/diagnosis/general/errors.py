"""The first kind of diagnosis: the code did not run, or returned the wrong kind of thing."""

import difflib
import re
from dataclasses import dataclass

from grader.diagnosis.general.accidents import explain
from grader.diagnosis.general.evidence import Evidence, Trial, is_finite
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import WrongKind
from grader.model.config import AssignmentConfig
from grader.protocol.messages import Failure, Skipped
from grader.sandbox.session import Code

_MISSING = {
    "NameError": r"name '(\w+)' is not defined",
    "AttributeError": r"'(\w+)'(?: object)? has no attribute '(\w+)'",
    "TypeError": r"^(\w+)\(\) takes no arguments",
}
_LABEL_AS_NUMBER = re.compile(
    "index|indices|integer|out of bounds|Cannot cast|\\bstr\\b|str_|dtype\\('<U|<U\\d|string"
)


@dataclass(frozen=True)
class Finding:
    id: str
    message: str
    file: str = ""
    line: int = 0


def subject(name: str, config: AssignmentConfig) -> str:
    """What to call an exercise's code in a sentence."""
    exercise = next(each for each in config.exercises if each.name == name)
    if exercise.script:
        return "Your script"
    if exercise.answers:
        return "Your code"
    return "Your code" if exercise.test or "." in name or name[0].isupper() else "Your function"


def absence(name: str, parts: list[str], code: Code, config: AssignmentConfig) -> Finding | None:
    """Why one of an exercise's `parts` is not there to be used, if its definition is broken."""
    if code.unloadable:
        id, what = explain(code.unloadable, config)
        return Finding(id, f"Loading your file {what}", code.unloadable.file, code.unloadable.line)
    for part in (
        each for whole in parts for each in dict.fromkeys([whole, whole.partition(".")[0]])
    ):
        span = code.outline.spans.get(part)
        skipped = _skipped_definition(part, code)
        if skipped and (span is None or span[:2] == (skipped.file, skipped.line)):
            id, what = explain(skipped.failure, config)
            who = subject(name, config) if part == name and span else f"`{part}`"
            return Finding(id, f"{who} {what}", skipped.failure.file, skipped.failure.line)
    return None


def stray_line(parts: list[str], code: Code) -> Finding | None:
    """The statement after a function failed for want of what only that function has."""
    for file, first, last in (code.outline.spans[it] for it in parts if it in code.outline.spans):
        lines = code.sources[file[:-3]].split("\n")
        body = " ".join(lines[first - 1 : last])
        after = (
            n for n, text in enumerate(lines[last:], last + 1) if text.partition("#")[0].strip()
        )
        following = next(after, 0)
        for each in (*code.outline.invalid, *(code.skipped or ())):
            name = each.failure.builtin == "NameError" and _missing_name(each.failure)
            is_local = (
                name and re.search(rf"\b{name}\b", body) and not re.search(r"\breturn\b", body)
            )
            is_return = "outside function" in each.failure.message
            if (each.file, each.line) == (file, following) and (is_local or is_return):
                message = (
                    "This line is not indented, so your function ends before it. Indent it like"
                    " the rest of the function's body."
                )
                return Finding("indentation", message, file, following)
    return None


def error_in(
    trial: Trial, evidence: Evidence, code: Code, config: AssignmentConfig
) -> Finding | None:
    if failure := trial.reply.failure:
        if failure.builtin != "MemoryError" and _is_about_labels(failure, trial, evidence):
            return Finding(
                "label-as-index",
                f"With {trial.sample.feature}, your function raised"
                f" `{failure.exception}`. It seems to use a label as a position or a number; a"
                " label is only a name, and may be any sortable value.",
                failure.file,
                failure.line,
            )
        return failed(failure, evidence.exercise, code, config)
    # What is special about an example is the cause only if the ordinary ones get answers.
    ordinary = (each for each in evidence.wrong if not each.sample.feature)
    is_special = trial.sample.feature and all(is_finite(each.actual) for each in ordinary)
    when = f" with {trial.sample.feature}" if is_special else ""
    if isinstance(trial.objection, WrongKind):
        if trial.actual is None:
            return Finding("no-return", "Your function returned `None`. Is a `return` missing?")
        if trial.objection.id == "should-raise":
            message = f"Your function returned an answer{when}, but {trial.objection}."
            return Finding("should-raise", message)
        return Finding(trial.objection.id, _wrong_form(trial))
    if trial.shaped is not NOTHING and is_finite(trial.expected) and not is_finite(trial.shaped):
        return Finding("not-finite", f"Your answer holds NaN or infinity{when}.")
    return None


def _wrong_form(trial: Trial) -> str:
    """Plain lists are not spoken of in the words for arrays."""
    actual, expected = trial.actual, trial.expected
    if isinstance(actual, list | tuple) and isinstance(expected, int | float | str):
        return f"Your answer is a {type(actual).__name__}, where a single value is asked for."
    if isinstance(actual, list | tuple) and type(expected) is list and len(actual) != len(expected):
        return f"On the example, the length of your answer is {len(actual)}, not {len(expected)}."
    problem = str(trial.objection)
    if type(expected) is list:
        problem = problem.replace("an array", "a list")
    return f"Your answer has the wrong form: {problem}."


def failed(failure: Failure, exercise: str, code: Code, config: AssignmentConfig) -> Finding:
    who = subject(exercise, config)
    if failure.cause == "undefined":
        name = failure.message if failure.message.isidentifier() else exercise
        if finding := absence(exercise, [name], code, config):
            return finding
        others = set(code.outline.mentions) - {each.name for each in config.exercises}
        close = difflib.get_close_matches(name, sorted(others)[:500], n=1)
        advice = f" You have `{close[0]}`: keep the stub's spelling." if close else ""
        return Finding("undefined", f"Your file does not define `{name}`.{advice}")
    id, what = explain(failure, config)
    message = f"{who} {what}"
    if (missing := _missing_name(failure)) and (skipped := _skipped_definition(missing, code)):
        id, what = explain(skipped.failure, config)
        message = f"{who} needs `{missing}`, but the statement that defines it {what}"
        return Finding(id, message, skipped.file, skipped.failure.line or skipped.line)
    if missing and failure.builtin == "NameError":
        id = "undefined-name"
        message = (
            f"{who} uses `{missing}`, which is not defined. Check the spelling and the"
            " imports, and work from the arguments rather than from variables outside."
        )
    elif failure.builtin == "TypeError" and not failure.line and "argument" in failure.message:
        id = "wrong-parameters"
        message += " Keep the parameters that the stub gives."
    return Finding(id, message, failure.file, failure.line)


def _missing_name(failure: Failure) -> str:
    """The global, or the `Class.method`, whose absence an exception is about."""
    pattern = _MISSING.get(failure.builtin)
    found = pattern and re.search(pattern, failure.message)
    if found and failure.builtin == "TypeError":
        return f"{found[1]}.__init__"
    return ".".join(found.groups()) if found else ""


def _skipped_definition(name: str, code: Code) -> Skipped | None:
    skipped = [*code.outline.invalid, *(code.skipped or [])]
    return next((each for each in reversed(skipped) if name in each.names), None)


def _is_about_labels(failure: Failure, trial: Trial, evidence: Evidence) -> bool:
    """It runs on every ordinary example, and trips over other labels in a telling way."""
    ordinary = [each for each in evidence.trials if not each.sample.feature]
    return (
        "label" in trial.sample.feature
        and any(hasattr(each, "shape") for each in trial.args)
        and "string index" not in failure.message
        and (failure.builtin == "KeyError" or bool(_LABEL_AS_NUMBER.search(failure.message)))
        and bool(ordinary)
        and not any(each.reply.failure and each.objection for each in ordinary)
    )
