"""The rules that lead from one question's two runs to its findings, in the order they are tried."""

import ast
from collections.abc import Callable

from grader.diagnosis.finding import Finding
from grader.diagnosis.values.advice import Change, span_of_step
from grader.diagnosis.values.differences import WRONG_VALUES, difference_in
from grader.diagnosis.values.earlier import earlier_cause
from grader.diagnosis.values.pair import Difference, code, is_easily_hit, listed, shown
from grader.diagnosis.values.search import versions
from grader.diagnosis.values.steps import first_departure, in_the_students_terms, values_of_steps
from grader.diagnosis.values.wrong_answer import WrongAnswer, contents
from grader.protocol.watched import Tried


def findings_on(answer: WrongAnswer) -> list[Finding]:
    """Return the findings of the first rule that has any."""
    return next(filter(None, (rule(answer) for rule in _RULES)), [])


def _repaired(answer: WrongAnswer) -> list[Finding]:
    """Mark what a small edit has to change to put the answers right."""
    statements, solution = answer.code.remainders
    if not statements or not (is_right := _test_of_a_repair(answer)):
        return []
    values = [answer.right.answers[name] for name in answer.wrong_names]
    is_telling = not values or not all(map(is_easily_hit, values))
    module = answer.code.own.module
    solution = in_the_students_terms(
        solution,
        values_of_steps(answer.code.own, answer.own),
        values_of_steps(answer.code.right, answer.right),
    )
    for text, edits in versions(statements, solution, is_telling=is_telling):
        if answer.budget.exhaustion:
            break
        if is_right(text):
            changes = [Change.of(edit, module, answer.columns) for edit in edits]
            changes.sort(key=lambda change: (change.span.line, change.span.column))
            # To replace all that the student wrote is to find nothing.
            if changes[0].is_whole_statement and len(statements) == 1:
                break
            answer.repair = text
            return _findings_of(changes, answer)
    return []


def _test_of_a_repair(answer: WrongAnswer) -> Callable[[str], bool] | None:
    """Return what tells a right version from a wrong one. None if nothing can be relied on to."""
    own, solution = ("\n".join(map(ast.unparse, nodes)) for nodes in answer.code.remainders)
    if any(_is_a_choice(answer, name) for name in answer.wrong_names):
        return None
    if answer.wrong_names:
        target = answer.target or (answer.variables if answer.is_comparable else {})
        names = answer.wrong_names
        by_form = all(
            contents(answer.own.fingerprints).get(n) == contents(target).get(n) for n in names
        )

        def matches(tried: Tried) -> bool:
            found, due = tried.fingerprints, target
            if by_form:
                return all(found.get(name) == due[name] for name in names)
            return all(contents(found).get(name) == due[name].content for name in names)

        if target.keys() >= set(names) and not matches(answer.attempt(own)):
            return lambda text: matches(answer.attempt(text))
        return None

    # A function has no value to compare, so its tests must tell.
    def passes(text: str) -> bool:
        return answer.attempt(text, with_tests=True).passes_tests

    return passes if answer.tests and not passes(own) and passes(solution) else None


def _findings_of(changes: list[Change], answer: WrongAnswer) -> list[Finding]:
    """Return a finding for each change. The first starts with what is wrong in the answer."""
    id = "one-edit" if len(changes) == 1 else "several-edits"
    differences = [
        (name, found) for name, found in _differences(answer)[:1] if found.id != WRONG_VALUES
    ]
    findings: list[Finding] = []
    for change in changes:
        span, module = change.span, change.module
        advice = change.advice or _what_it_gives(change, answer)
        message = f"{code(span.text(module.source))} {advice or 'is where it goes wrong.'}"
        for name, found in () if findings else differences:
            hint = "" if advice else found.advice
            message = f"{code(name)} {found.observation} {message} {hint}".rstrip()
        findings.append(Finding("located", id, message, module.file, span.line, span=span))
    return findings


def _what_it_gives(change: Change, answer: WrongAnswer) -> str:
    """Say how a replaced expression's value differs from that of the one that took its place."""
    own = values_of_steps(answer.code.own, answer.own).get(change.old)
    right = values_of_steps(answer.code.right, answer.right).items()
    due = next((value for node, value in right if ast.dump(node) == ast.dump(change.new)), None)
    is_answer = isinstance(change.within[-1], ast.Assign) and own in answer.own.answers.values()
    if not (own and due and answer.is_comparable) or is_answer:
        return ""
    found = difference_in(answer.pair(own, due))
    return found.text if found else ""


def _departing_step(answer: WrongAnswer) -> list[Finding]:
    """Mark the first step whose result is not the solution's, and say how it differs."""
    if answer.error or not (answer.wrong_names and answer.is_comparable):
        return []
    own = answer.code.own
    if not (steps := first_departure(own, answer.own, answer.code.right, answer.right)):
        return []
    found = difference_in(answer.pair(steps[0].value, steps[1].value))
    differences = _differences(answer)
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
        for name, found in _differences(answer)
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
    statement = answer.code.own.last_to_set(name)
    line = statement.lineno if statement else 0
    return Finding("pattern", id, message, answer.code.own.module.file, line)


def _differences(answer: WrongAnswer) -> list[tuple[str, Difference]]:
    """Return how the wrong answers differ, as far as that can be told. A guess gets no clue."""
    found = []
    for name in () if answer.error else answer.wrong_names:
        if name in answer.own.answers:
            pair = answer.pair(answer.own.answers[name], answer.right.answers[name])
            is_outline_only = _is_a_choice(answer, name) or not answer.is_comparable
            if difference := difference_in(pair, only_outline=is_outline_only):
                found.append((name, difference))
    return found


def _is_a_choice(answer: WrongAnswer, name: str) -> bool:
    """Tell whether the solution just states one of a few answers, which any clue would reveal."""
    statement = answer.code.right.last_to_set(name)
    is_stated = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)
    return is_stated and is_easily_hit(answer.right.answers[name])


_RULES: list[Callable[[WrongAnswer], list[Finding]]] = [
    _repaired,
    earlier_cause,
    _departing_step,
    _described,
    _singled_out,
]
