"""The rules that lead from one question's two runs to its findings, in the order they are tried."""

from collections.abc import Callable

from grader.diagnosis.finding import Finding
from grader.diagnosis.values.advice import span_of_step
from grader.diagnosis.values.differences import WRONG_VALUES, difference_in
from grader.diagnosis.values.earlier import earlier_cause
from grader.diagnosis.values.pair import code, listed, shown
from grader.diagnosis.values.repairing import repaired
from grader.diagnosis.values.steps import first_departure
from grader.diagnosis.values.wrong_answer import WrongAnswer


def findings_on(answer: WrongAnswer) -> list[Finding]:
    """Return the findings of the first rule that has any."""
    if answer.error and answer.error.failure.cause == "syntax":
        return []  # the statement that is meant to do the work may be the one that is missing
    return next(filter(None, (rule(answer) for rule in _RULES)), [])


def _departing_step(answer: WrongAnswer) -> list[Finding]:
    """Mark the first step whose result is not the solution's, and say how it differs."""
    if answer.error or not (answer.wrong_names and answer.is_comparable):
        return []
    own = answer.code.own
    if not (steps := first_departure(own, answer.own, answer.code.right, answer.right)):
        return []
    found = difference_in(answer.pair(steps[0].value, steps[1].value))
    differences = answer.differences
    # Another way to the answer passes through other values, but would not end in the same fault.
    if not (found and differences and differences[0][1].id in (found.id, WRONG_VALUES)):
        return []
    span = span_of_step(steps[0].node, own.module)
    step = code(span.text(own.module.source))
    message = f"Your work first goes wrong at {step}. The result of that step {found.text}"
    return [Finding("pattern", found.id, message, own.module.file, span.line, span=span)]


def _described(answer: WrongAnswer) -> list[Finding]:
    """Say how each wrong answer differs from the right one."""
    return [
        _about(answer, name, found.id, f"{code(name)} {found.text}")
        for name, found in answer.differences
    ]


def _singled_out(answer: WrongAnswer) -> list[Finding]:
    """Say which of several answers are the wrong ones, where no more is known."""
    wrong = [name for name in answer.wrong_names if name in answer.own.answers]
    if answer.error or not (wrong and answer.is_comparable):
        return []
    value = answer.own.answers[wrong[0]]
    if len(wrong) > 1 or value.kind not in ("number", "text"):
        message = f"Look again at {listed(wrong)}: the value is not the one asked for."
    else:
        message = f"{code(wrong[0])} is {shown(value.cells[0])}, which is not the right answer."
    return [_about(answer, wrong[0], WRONG_VALUES, message)]


def _about(answer: WrongAnswer, name: str, id: str, message: str) -> Finding:
    statement = answer.code.own.last_to_change(name)
    line = statement.lineno if statement else 0
    return Finding("pattern", id, message, answer.code.own.module.file, line)


_RULES: list[Callable[[WrongAnswer], list[Finding]]] = [
    repaired,
    earlier_cause,
    _departing_step,
    _described,
    _singled_out,
]
