"""Findings of the kind `error`: the code did not run, or returned the wrong kind of thing."""

import difflib
import keyword
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from msgspec import structs

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.accidents import describe_failure
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.general.forms import wrong_form
from grader.diagnosis.general.student_code import source_of
from grader.diagnosis.general.watching import with_traced_cause
from grader.diagnosis.numeric.pairs import sentence
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.values import WrongKind
from grader.model.config import AssignmentConfig
from grader.protocol.codec import Opaque
from grader.protocol.messages import Cause, Failure, Skipped, clip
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
_UNDEFINED = (
    "Check the spelling and the imports, and work from the arguments rather than from variables"
    " outside."
)
_MAX_TEXT_SEARCHED = 2_000
# Errors whose message says what to write.
_SAY_THE_EDIT = ("caret-for-power", "array-as-condition")
# Errors that a wrong formula can cause on an extreme input.
_SIDE_EFFECTS = ("not-finite", "overflow", "should-raise")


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


def errors_on_examples(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report each different exception, wrong form or NaN, as its easiest example shows it."""
    is_formula_wrong = any(not trial.sample.feature for trial in evidence.wrong_values)
    groups: dict[tuple[str, str], tuple[Finding, list[SampleTrial]]] = {}
    for trial in sorted(evidence.wrong, key=lambda trial: bool(trial.sample.feature)):
        if not (error := _error_in(trial, failed, evidence)):
            continue
        # A wrong formula may cause such an error on a special input, and then it would mislead.
        if not (is_formula_wrong and trial.sample.feature and error.id in _SIDE_EFFECTS):
            groups.setdefault(_error_group(error.id, trial), (error, []))[1].append(trial)
    for error, trials in groups.values():
        yield with_traced_cause(error, failed, evidence, trials[0]).accounting_for(trials)


def _error_group(id: str, trial: SampleTrial) -> tuple[str, str]:
    """Return a key that is the same for errors that one finding can stand for."""
    failure = trial.reply.failure
    if id == "overflow":
        return "not-finite", ""
    if failure and id == "exception":
        return id, failure.exception
    if failure or id in (*_SIDE_EFFECTS, "no-return"):
        return id, ""
    return "wrong form", ""


def _error_in(trial: SampleTrial, failed: FailedExercise, evidence: Evidence) -> Finding | None:
    """Report an exception, a wrong form or a NaN on one example. None if only values are wrong."""
    code, config = failed.session.code, failed.session.config
    feature, objection = trial.sample.feature, trial.objection
    # What is special about an example is the cause only if the ordinary ones get answers.
    ordinary = [other for other in evidence.trials if not other.sample.feature]
    is_special = feature and ordinary and not any(other.has_error for other in ordinary)
    when = f" It happens on the examples with {feature}." if is_special else ""
    if failure := trial.reply.failure:
        finding = _missing_import(failure, failed) or from_failure(
            failure, failed.name, code, config
        )
        tells: Literal["cause", "clue"] = "cause" if finding.id in _SAY_THE_EDIT else "clue"
        return replace(finding, message=finding.message + when, tells=tells)
    if isinstance(objection, WrongKind):
        if objection.id == "should-raise":
            where = "On the last line of the example" if trial.replay else "On the example"
            message = (
                f"{where}, your code gave an answer, but {objection}. Test for this kind of input"
                " before you work anything out."
            )
            return Finding("error", "should-raise", message)
        if objection.id == "no-return" or (trial.actual is None and not trial.replay):
            return Finding("error", "no-return", _no_answer(trial))
        return Finding("error", objection.id, wrong_form(trial) + when)
    if trial.is_not_finite:
        message = f"{sentence(trial.subject)} holds NaN (not a number) or infinity.{when}"
        return Finding("error", "not-finite", message)
    # With no steps to show, as for a figure, the check's own words are all there is.
    if trial.replay and not trial.replay.lines and str(objection) and config.show_expected:
        return Finding("error", "objection", f"A check found that {clip(str(objection))}.")
    return None


def changed_arguments(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report a function that gives right answers, but changes an argument in place."""
    if not failed.marked.marks.all_right:  # otherwise, that is what the deduction was for
        return
    trials = [trial for trial in evidence.trials if trial.reply.changed]
    what = "an argument"
    if trials:
        names = dict(enumerate(evidence.names(trials[0])))
        if name := names.get(min(trials[0].reply.changed)):
            what = f"`{name}`"
    message = (
        f"Your answers are right, but your function changes {what} in place, so its"
        " caller's data is no longer what it was. Work on a copy, and look for `+=`, `.sort()` or"
        " an assignment to `[...]` that acts on the argument."
    )
    yield Finding("error", "changes-arguments", message).accounting_for(trials)


def on_hidden_inputs(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Say only how the hidden checks ended, for code that is right on every example."""
    config, causes = failed.session.config, failed.marked.marks.causes
    who = _subject(failed.name, config)
    raised = [failure for failure in failed.marked.marks.failures if failure.cause == "raised"]
    if accident := next((cause for cause in _ACCIDENTS if cause in causes), None):
        id, what = describe_failure(Failure(accident), config)
        yield Finding("error", id, f"On one of the checks' inputs, {who.lower()} {what}")
    elif any(at_own_line(failure, failed.session.code).line for failure in raised):
        message = (
            f"{who} raises an exception on one of the checks' inputs. Try it on inputs like"
            " those that the failed checks below describe."
        )
        yield Finding("error", "exception", message)
    elif not all(failure.is_deliberate for failure in raised):  # such an error is only a verdict
        message = (
            "A hidden check ends in an exception when it uses your work. Check that your names,"
            " parameters and kinds of value are those that are asked for."
        )
        yield Finding("error", "exception", message)


def _no_answer(trial: SampleTrial) -> str:
    """Say that the answer is `None`, and what to return instead."""
    method, replay = trial.sample.call.function.rpartition(".")[2], trial.replay
    if not (replay and replay.lines):
        return "Your function returned `None`. It needs a `return` that hands back its answer."
    if replay.lines[replay.position].form:
        return f"{replay.subject} is `None`. Check the line that should give it its value."
    owner = trial.sample.call.function.rpartition(".")[0]
    is_itself = isinstance(trial.expected, Opaque) and trial.expected.type_name == owner
    remedy = "End it with `return self`." if is_itself else "Is a `return` missing?"
    return f"`{method}` returned `None`. {remedy}"


def _missing_import(failure: Failure, failed: FailedExercise) -> Finding | None:
    """Report a name that is undefined here, and is a library in the reference."""
    name, code = missing_name(failure), failed.session.code
    modules = failed.diagnostics.grading.suite.rehearsal.interface.modules.values()
    library = next((module.libraries[name] for module in modules if name in module.libraries), "")
    if failure.builtin != "NameError" or not library or _skipped_definition(name, code):
        return None
    line = f"import {library}" if name == library else f"import {library} as {name}"
    message = f"Your code uses `{name}`, which is not defined. The file needs `{line}` at its top."
    found = re.search(
        rf"^ *(import|from) +{library}\b", source_of(failure.file, code), re.MULTILINE
    )
    at = found.string.count("\n", 0, found.start()) + 1 if found else 1
    return Finding("error", "missing-import", message, failure.file, at)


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
    raised_in, failure = failure.file, at_own_line(failure, code)
    if raised_in and not failure.file:
        who = f"On your work, the given `{raised_in}`"
    id, what = describe_failure(failure, config)
    message = f"{who} {what}"
    if (missing := missing_name(failure)) and (skipped := _skipped_definition(missing, code)):
        id, what = describe_failure(skipped.failure, config)
        id = "failed-definition" if id == "exception" else id
        message = f"{who} needs `{missing}`, but the statement that defines it {what}"
        return Finding("error", id, message, skipped.file, skipped.failure.line or skipped.line)
    if missing and failure.builtin == "NameError":
        id = "undefined-name"
        above = "\n".join(source_of(failure.file, code).split("\n")[: failure.line])
        known = set(re.findall(r"(\w+)(?= *[=,)])", above[-_MAX_TEXT_SEARCHED:])) - {missing}
        close = difflib.get_close_matches(missing, sorted(known), n=1, cutoff=0.8)
        close = [missing.capitalize()] if keyword.iskeyword(missing.capitalize()) else close
        advice = f"Did you mean `{close[0]}`?" if close else _UNDEFINED
        message = f"{who} uses `{missing}`, which is not defined. {advice}"
    elif failure.builtin == "TypeError" and not failure.line and "argument" in failure.message:
        id = "wrong-parameters"
        message += " Keep the parameters that the stub gives."
    return Finding("error", id, message, failure.file, failure.line)


def at_own_line(failure: Failure, code: Code) -> Failure:
    """Return a failure at its innermost line that the student wrote, and not in a given file."""
    places = [("", 0), *failure.callers, (failure.file, failure.line)]
    file, line = [place for place in places if place[0] not in code.given][-1]
    return structs.replace(failure, file=file, line=line)


def missing_name(failure: Failure) -> str:
    """Return the global, or the `Class.method`, whose absence an exception is about."""
    pattern = _MISSING.get(failure.builtin)
    found = pattern and re.search(pattern, failure.message)
    if found and failure.builtin == "TypeError":
        return f"{found[1]}.__init__"
    return ".".join(found.groups()) if found else ""


def _skipped_definition(name: str, code: Code) -> Skipped | None:
    skipped = [*code.outline.invalid, *(code.skipped or [])]
    return next((statement for statement in reversed(skipped) if name in statement.names), None)
