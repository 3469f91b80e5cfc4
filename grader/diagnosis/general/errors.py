"""Findings of the kind `error`: the code did not run, or returned the wrong kind of thing."""

import difflib
import re

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.accidents import describe_failure
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.grading.comparison.replies import NOTHING
from grader.grading.comparison.values import WrongKind
from grader.grading.marks import Marks
from grader.model.config import AssignmentConfig
from grader.protocol.messages import Cause, Failure, Skipped
from grader.repair.answer_traits import is_finite
from grader.sandbox.session import Code

# Each can be told without a word of what the code said on a hidden input.
_ACCIDENTS: tuple[Cause, ...] = (
    *("time", "total time", "crash", "exit", "disk", "size"),
    *("threads", "operations", "equals everything"),
)
_MISSING = {
    "NameError": r"name '(\w+)' is not defined",
    "AttributeError": r"'(\w+)'(?: object)? has no attribute '(\w+)'",
    "TypeError": r"^(\w+)\(\) takes no arguments",
}
_LABEL_AS_NUMBER = re.compile(
    "index|indices|integer|out of bounds|Cannot cast|\\bstr\\b|str_|dtype\\('<U|<U\\d|string"
)


def _subject(name: str, config: AssignmentConfig) -> str:
    """Return what to call an exercise's code at the start of a sentence."""
    exercise = next(exercise for exercise in config.exercises if exercise.name == name)
    if exercise.script:
        return "Your script"
    if exercise.answers:
        return "Your code"
    return "Your code" if exercise.test or "." in name or name[0].isupper() else "Your function"


def broken_definition(
    name: str, parts: list[str], code: Code, config: AssignmentConfig
) -> Finding | None:
    """Report a file that does not load, or one of `parts` whose definition failed."""
    if code.unloadable:
        id, what = describe_failure(code.unloadable, config)
        return Finding(
            "error", id, f"Loading your file {what}", code.unloadable.file, code.unloadable.line
        )
    # A method is also lost if its class is.
    for part in (owner for whole in parts for owner in (whole, whole.partition(".")[0])):
        span = code.outline.spans.get(part)
        skipped = _skipped_definition(part, code)
        if skipped and (span is None or span[:2] == (skipped.file, skipped.line)):
            id, what = describe_failure(skipped.failure, config)
            who = _subject(name, config) if part == name and span else f"`{part}`"
            return Finding("error", id, f"{who} {what}", skipped.failure.file, skipped.failure.line)
    return None


def stray_line(parts: list[str], code: Code) -> Finding | None:
    """Report an unindented line after a function, which was meant to be in its body.

    Such a line fails because it is a `return`, or uses one of the function's local variables.
    """
    for file, first, last in (
        code.outline.spans[part] for part in parts if part in code.outline.spans
    ):
        lines = code.sources[file.removesuffix(".py")].split("\n")
        body = " ".join(lines[first - 1 : last])
        after = (
            n for n, text in enumerate(lines[last:], last + 1) if text.partition("#")[0].strip()
        )
        following = next(after, 0)
        for statement in (*code.outline.invalid, *(code.skipped or ())):
            name = statement.failure.builtin == "NameError" and _missing_name(statement.failure)
            is_local = (
                name and re.search(rf"\b{name}\b", body) and not re.search(r"\breturn\b", body)
            )
            is_return = "outside function" in statement.failure.message
            if (statement.file, statement.line) == (file, following) and (is_local or is_return):
                message = (
                    "This line is not indented, so your function ends before it. Indent it like"
                    " the rest of the function's body."
                )
                return Finding("error", "indentation", message, file, following)
    return None


def error_in(
    trial: SampleTrial, evidence: Evidence, code: Code, config: AssignmentConfig
) -> Finding | None:
    """Report an exception, a wrong form or a NaN on one example. None if only values are wrong."""
    if failure := trial.reply.failure:
        if failure.builtin != "MemoryError" and _is_about_labels(failure, trial, evidence):
            return Finding(
                "error",
                "label-as-index",
                f"With {trial.sample.feature}, your function raised"
                f" `{failure.exception}`. It seems to use a label as a position or a number; a"
                " label is only a name, and may be any sortable value.",
                failure.file,
                failure.line,
            )
        return from_failure(failure, evidence.exercise, code, config)
    # What is special about an example is the cause only if the ordinary ones get answers.
    ordinary = (other for other in evidence.wrong if not other.sample.feature)
    is_special = trial.sample.feature and all(is_finite(other.actual) for other in ordinary)
    when = f" with {trial.sample.feature}" if is_special else ""
    if isinstance(trial.objection, WrongKind):
        if trial.actual is None:
            return Finding(
                "error", "no-return", "Your function returned `None`. Is a `return` missing?"
            )
        if trial.objection.id == "should-raise":
            message = f"Your function returned an answer{when}, but {trial.objection}."
            return Finding("error", "should-raise", message)
        return Finding("error", trial.objection.id, _wrong_form(trial))
    if trial.shaped is not NOTHING and is_finite(trial.expected) and not is_finite(trial.shaped):
        return Finding("error", "not-finite", f"Your answer holds NaN or infinity{when}.")
    return None


def changed_arguments(evidence: Evidence) -> Finding:
    """Report a function that gives right answers, but changes an argument in place."""
    trials = [trial for trial in evidence.trials if trial.reply.changed]
    what = "an argument"
    if trials:
        names = dict(enumerate(evidence.names(trials[0])))
        if name := names.get(min(trials[0].reply.changed)):
            what = f"`{name}`"
    message = (
        f"Your answers are right, but your function changes {what} in place, so its"
        " caller's data is no longer what it was. Work on a copy."
    )
    return Finding("error", "changes-arguments", message).accounting_for(trials)


def on_hidden_inputs(exercise: str, marks: Marks, config: AssignmentConfig) -> list[Finding]:
    """Say only how the hidden checks ended, for code that is right on every example."""
    who = _subject(exercise, config)
    for cause in _ACCIDENTS:
        if cause in marks.causes:
            id, what = describe_failure(Failure(cause), config)
            return [Finding("error", id, f"On an input of the checks, {who.lower()} {what}")]
    if "raised" in marks.causes:
        message = f"{who} raises an exception on an input of the checks."
        return [Finding("error", "exception", message)]
    return []


def _wrong_form(trial: SampleTrial) -> str:
    """Say how an answer's form is wrong, without calling a plain list an array."""
    actual, expected = trial.actual, trial.expected
    if isinstance(actual, list | tuple) and isinstance(expected, int | float | str):
        return f"Your answer is a {type(actual).__name__}, where a single value is asked for."
    if isinstance(actual, list | tuple) and type(expected) is list and len(actual) != len(expected):
        return f"On the example, the length of your answer is {len(actual)}, not {len(expected)}."
    problem = str(trial.objection)
    if type(expected) is list:
        problem = problem.replace("an array", "a list")
    return f"Your answer has the wrong form: {problem}."


def from_failure(failure: Failure, exercise: str, code: Code, config: AssignmentConfig) -> Finding:
    """Report a call that failed, or the skipped definition that made it fail."""
    who = _subject(exercise, config)
    if failure.cause == "undefined":
        name = failure.message if failure.message.isidentifier() else exercise
        if finding := broken_definition(exercise, [name], code, config):
            return finding
        others = set(code.outline.mentions) - {exercise.name for exercise in config.exercises}
        close = difflib.get_close_matches(name, sorted(others)[:500], n=1)
        advice = f" You have `{close[0]}`: keep the stub's spelling." if close else ""
        return Finding("error", "undefined", f"Your file does not define `{name}`.{advice}")
    id, what = describe_failure(failure, config)
    message = f"{who} {what}"
    if (missing := _missing_name(failure)) and (skipped := _skipped_definition(missing, code)):
        id, what = describe_failure(skipped.failure, config)
        message = f"{who} needs `{missing}`, but the statement that defines it {what}"
        return Finding("error", id, message, skipped.file, skipped.failure.line or skipped.line)
    if missing and failure.builtin == "NameError":
        id = "undefined-name"
        message = (
            f"{who} uses `{missing}`, which is not defined. Check the spelling and the"
            " imports, and work from the arguments rather than from variables outside."
        )
    elif failure.builtin == "TypeError" and not failure.line and "argument" in failure.message:
        id = "wrong-parameters"
        message += " Keep the parameters that the stub gives."
    return Finding("error", id, message, failure.file, failure.line)


def _missing_name(failure: Failure) -> str:
    """Return the global, or the `Class.method`, whose absence an exception is about."""
    pattern = _MISSING.get(failure.builtin)
    found = pattern and re.search(pattern, failure.message)
    if found and failure.builtin == "TypeError":
        return f"{found[1]}.__init__"
    return ".".join(found.groups()) if found else ""


def _skipped_definition(name: str, code: Code) -> Skipped | None:
    skipped = [*code.outline.invalid, *(code.skipped or [])]
    return next((statement for statement in reversed(skipped) if name in statement.names), None)


def _is_about_labels(failure: Failure, trial: SampleTrial, evidence: Evidence) -> bool:
    """Tell whether code that runs on ordinary labels fails by using others as numbers."""
    ordinary = [other for other in evidence.trials if not other.sample.feature]
    return (
        "label" in trial.sample.feature
        and any(hasattr(argument, "shape") for argument in trial.args)
        and "string index" not in failure.message
        and (failure.builtin == "KeyError" or bool(_LABEL_AS_NUMBER.search(failure.message)))
        and bool(ordinary)
        and not any(other.reply.failure and other.objection for other in ordinary)
    )
