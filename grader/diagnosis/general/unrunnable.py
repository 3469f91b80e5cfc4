"""Rules for code that is missing, broken or forbidden. They need no example."""

import re

from grader.diagnosis.finding import Finding
from grader.diagnosis.general import errors
from grader.diagnosis.general.accidents import MERGE_CONFLICT
from grader.diagnosis.general.student_code import merge_conflicts, source_of
from grader.diagnosis.state import FailedExercise
from grader.protocol.messages import Failure


def merge_conflict(failed: FailedExercise) -> Finding | None:
    """Report Git's conflict markers, in a definition that the exercise needs or right after it."""
    code = failed.session.code
    spans = code.outline.spans
    needed = set(failed.definitions).union(*map(code.outline.reach, failed.definitions))
    for file, first, last in sorted(spans[name] for name in needed & spans.keys()):
        source = source_of(file, code)
        for lines in merge_conflicts(source):
            between = source.split("\n")[last : lines.start - 1]
            if first < lines.stop and not "".join(between).strip():
                return Finding("error", "merge-conflict", MERGE_CONFLICT, file, lines.start)
    return None


def unusable_helper(failed: FailedExercise) -> Finding | None:
    """Say which helper is wrong or absent. In practice, no reference can stand in for it."""
    if failed.diagnostics.grading.rules.is_final:
        return None
    code = failed.session.code
    reached = code.outline.reach(failed.name).intersection(failed.session.config.uses)
    if helpers := " and ".join(f"`{helper}`" for helper in failed.marked.broken_helpers):
        message = f"It relies on {helpers}, which must be put right first."
    elif absent := sorted(module for module in reached if not code.sources[module]):
        message = f"It relies on your own `{absent[0]}.py`: copy that into this folder."
    else:
        return None
    return Finding("error", "broken-helper", message)


def failed_definition(failed: FailedExercise) -> Finding | None:
    """Report a file that does not load, or a definition of the exercise that failed."""
    session = failed.session
    return errors.broken_definition(failed.name, failed.definitions, session.code, session.config)


def unindented_line(failed: FailedExercise) -> Finding | None:
    """Report an unindented line after a function, which was meant to be in its body.

    Such a line fails because it is a `return`, or uses one of the function's local variables.
    """
    code = failed.session.code
    spans = code.outline.spans
    for file, first, last in (spans[part] for part in failed.definitions if part in spans):
        lines = code.sources[file.removesuffix(".py")].split("\n")
        body = " ".join(lines[first - 1 : last])
        after = (
            n for n, text in enumerate(lines[last:], last + 1) if text.partition("#")[0].strip()
        )
        following = next(after, 0)
        for statement in (*code.outline.invalid, *(code.skipped or ())):
            failure = statement.failure
            name = failure.builtin == "NameError" and errors.missing_name(failure)
            is_local = (
                name and re.search(rf"\b{name}\b", body) and not re.search(r"\breturn\b", body)
            )
            is_return = "outside function" in failure.message
            if (statement.file, statement.line) == (file, following) and (is_local or is_return):
                message = (
                    "This line is not indented, so your function ends before it. Indent it like"
                    " the rest of the function's body."
                )
                return Finding("error", "indentation", message, file, following)
    return None


def forbidden_name(failed: FailedExercise) -> Finding | None:
    """Report the use of a name that the assignment forbids."""
    session, use = failed.session, failed.marked.forbidden_use
    return errors.from_failure(use, failed.name, session.code, session.config) if use else None


def undefined_name(failed: FailedExercise) -> Finding | None:
    """Report a name that the checks asked for, and that the student's files do not define."""
    code, config = failed.session.code, failed.session.config
    modules = failed.diagnostics.grading.suite.rehearsal.interface.modules.values()
    # The outline says that these are missing too, so naming one gives away no hidden input.
    missing = {name for module in modules for name in module.defined} - code.outline.mentions.keys()
    for failure in failed.marked.marks.failures:
        if failure.cause == "undefined" and failure.message in missing:
            undefined = Failure("undefined", message=failure.message)
            return errors.from_failure(undefined, failed.name, code, config)
    return None
