"""Find the exercises whose public checks look only at an answer's form, and not at its value."""

import ast
from collections.abc import Iterable

from msgspec.structs import replace

from grader.diagnosis.secret_answers import changed
from grader.grading.cases import Case
from grader.grading.check_file import CheckFile
from grader.grading.isolated.planned_run import run_on_replies
from grader.grading.isolated.suite import Suite
from grader.grading.reference import Reference
from grader.grading.used_by_checks import names_used_in
from grader.protocol import codec
from grader.protocol.messages import Reply


def checked_only_for_form(reference: Reference, public: Suite, hidden: Suite) -> frozenset[str]:
    """Return the exercises whose answers, or some of them, only the hidden checks look into.

    A variable is one unless a public check compares it through `agrees`. A function is one if its
    public checks do not use `agrees`, and still pass when its answers are changed.
    """
    defined_as_code = reference.session.code.outline.spans
    form_only = set()
    for name in reference.assignment.checked:
        exercise, cases = reference.assignment.exercises[name], public.cases(name)
        graded_by = _code_of(hidden.cases(name), reference.hidden_file)
        if exercise.script or not cases or graded_by <= _code_of(cases, reference.public_file):
            continue
        comparing = [case for case in cases if case.steps]
        variables = {answer for answer in exercise.definitions if answer not in defined_as_code}
        if variables - names_used_in(comparing) or (
            not comparing and all(_passes_wrong_answers(public, case) for case in cases)
        ):
            form_only.add(name)
    return frozenset(form_only)


def _code_of(cases: Iterable[Case], file: CheckFile) -> set[str]:
    """Return the check functions of these cases, in a form that ignores comments and layout."""
    names = {case.test.rpartition("::")[2] for case in cases}
    functions = (node for node in file.nodes if isinstance(node, ast.FunctionDef))
    return {ast.dump(function) for function in functions if function.name in names}


def _passes_wrong_answers(suite: Suite, case: Case) -> bool:
    """Tell whether a case passes when each of the reference's answers is changed a little."""
    if case.operations and not case.lines:
        return case.is_plain  # its answers were withheld, since it does not test their values
    right = [line.reply for line in case.lines if line.is_plain]
    if not case.plan or len(right) != len(case.plan):
        return False
    wrong = list(map(_changed_reply, right))
    if wrong == right:
        return False
    result = run_on_replies(suite.checks, case, wrong)
    return result is not None and not result.error


def _changed_reply(reply: Reply) -> Reply:
    if reply.failure:
        return reply
    return replace(reply, value=codec.encode(changed(codec.decode(reply.value))))
