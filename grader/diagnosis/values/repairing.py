"""Try other versions of a question's statements, and word the edits of the first that is right."""

import ast

from grader.diagnosis.finding import Finding
from grader.diagnosis.values.advice import Change, changes_in
from grader.diagnosis.values.differences import WRONG_VALUES, difference_in
from grader.diagnosis.values.pair import code, is_easily_hit
from grader.diagnosis.values.search import versions
from grader.diagnosis.values.steps import assignments_of, in_the_students_terms, values_of_steps
from grader.diagnosis.values.wrong_answer import WrongAnswer, contents
from grader.protocol.watched import Tried


def repaired(answer: WrongAnswer) -> list[Finding]:
    """Mark what a small edit has to change to give the right values, or to pass the tests."""
    statements, solution = answer.code.remainders
    if not statements or any(map(answer.is_a_choice, answer.wrong_names)):
        return []
    # Trials are no evidence unless the student's version is wrong in one, and the solution right.
    unchanged = answer.attempt(statements, with_tests=True)
    has_target = _has_right_values(answer, answer.with_solution)
    has_target = has_target and not _has_right_values(answer, unchanged)
    has_tests = answer.with_solution.passes_tests and not unchanged.passes_tests
    if not (has_target or has_tests):
        return []
    values = [answer.right.answers[name] for name in answer.wrong_names]
    is_telling = not values or not all(map(is_easily_hit, values))
    steps = values_of_steps(answer.code.own, answer.own)
    solution = in_the_students_terms(
        solution, steps, values_of_steps(answer.code.right, answer.right)
    )
    sound = _sound_statements(answer)
    for version in versions(statements, solution, is_telling=is_telling, sound=sound):
        if answer.budget.exhaustion:
            break
        # Tests of a value may be loose, so they can only approve a move towards the solution.
        asks_tests = has_tests and (not values or (version.is_nearer and not answer.own.drawn))
        tried = answer.attempt(version.text, with_tests=asks_tests)
        is_exact = has_target and _has_right_values(answer, tried)
        if is_exact and has_tests:  # a test may ask for more than the values, such as their type
            tested = tried if asks_tests else answer.attempt(version.text, with_tests=True)
            is_exact = tested.passes_tests
        if is_exact or tried.passes_tests:
            module = answer.code.own.module
            changes = changes_in(version.edits, module, answer.columns)
            # To replace all that the student wrote is to find nothing.
            if not (changes[0].is_whole_statement and _is_one_statement(statements)):
                answer.repair = version.text
                return _findings_of(changes, answer, is_exact=is_exact)
    return []


def _sound_statements(answer: WrongAnswer) -> list[ast.stmt]:
    """Return the statements that the solution has anywhere, or whose value it gives that name."""
    right = assignments_of(answer.code.right, answer.right)
    own = assignments_of(answer.code.own, answer.own)
    alike = (own[key] for key in own if key in right and key[0] not in answer.wrong_names)
    texts = answer.code.right.module.texts
    return [*alike, *(node for node in answer.code.own.needed if ast.unparse(node) in texts)]


def _is_one_statement(statements: list[ast.stmt]) -> bool:
    """Tell whether some code has only one statement that does anything, at whatever depth."""
    nodes = (node for statement in statements for node in ast.walk(statement))
    simple = (node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body"))
    docstrings = (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) for node in simple
    )
    return list(docstrings).count(False) == 1


def _has_right_values(answer: WrongAnswer, tried: Tried) -> bool:
    """Tell whether a trial has mended the wrong answers: in content, or in form if that was all."""
    names, target, found = answer.wrong_names, answer.with_solution.fingerprints, tried.fingerprints
    if not names or not (target.keys() & found.keys()).issuperset(names):
        return False
    own = contents(answer.own.fingerprints)
    if all(own.get(name) == target[name].content for name in names):
        return all(found[name] == target[name] for name in names)
    return all(found[name].content == target[name].content for name in names)


def _findings_of(changes: list[Change], answer: WrongAnswer, *, is_exact: bool) -> list[Finding]:
    """Return a finding for each change. The first starts with what is wrong in the answer.

    Unless the repair gives exactly the solution's values, a difference from those may be harmless.
    """
    id = "one-edit" if len(changes) == 1 else "several-edits"
    differences = answer.differences[:1] if is_exact else []
    findings: list[Finding] = []
    for change in changes:
        span, module = change.span, change.module
        advice = change.advice or _what_it_gives(change, answer)
        message = f"{code(span.text(module.source))} {advice or 'is where it goes wrong.'}"
        for name, found in () if findings else differences:
            if found.id != WRONG_VALUES or not advice:
                hint = "" if advice else found.advice
                message = f"{code(name)} {found.observation} {message} {hint}".rstrip()
        findings.append(Finding("located", id, message, module.file, span.line, span=span))
    return findings


def _what_it_gives(change: Change, answer: WrongAnswer) -> str:
    """Say how a replaced expression's value differs from that of the one that took its place."""
    own = values_of_steps(answer.code.own, answer.own).get(change.old)
    right = values_of_steps(answer.code.right, answer.right).items()
    due = next((value for node, value in right if ast.dump(node) == ast.dump(change.new)), None)
    is_answer = isinstance(change.parent, ast.Assign) and own in answer.own.answers.values()
    if not (own and due and answer.is_comparable) or is_answer:
        return ""
    found = difference_in(answer.pair(own, due))
    # On another way to the answer, a step may have another shape, which a later one puts right.
    is_shape = found and found.id in ("wrong-shape", "wrong-type", "transposed")
    if not found or (is_shape and any(other.id != found.id for _, other in answer.differences[:1])):
        return ""
    return found.text
