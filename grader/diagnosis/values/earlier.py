"""Trace a wrong answer to a statement further up, which spoils what the question starts from."""

import ast

from grader.diagnosis.finding import Finding
from grader.diagnosis.values.pair import code
from grader.diagnosis.values.wrong_answer import WrongAnswer, contents
from grader.source.dependencies import needed_for
from grader.source.statements import bound_by

EARLIER_ANSWER, OVERWRITTEN = "earlier-answer", "overwritten"
_IN_PLACE = frozenset({"append", "extend", "insert", "pop", "remove", "reverse", "sort", "update"})


def earlier_cause(answer: WrongAnswer) -> list[Finding]:
    """Blame an earlier statement, if the solution's own statements would go wrong after it."""
    own, solution = answer.code.own, answer.code.right.module
    target = answer.with_solution.fingerprints
    # Where the solution's statements alone fail, they may just need names of their own.
    if contents(target) == contents(answer.variables) or not (target or answer.error):
        return []
    is_only_cause = bool(target) and target == answer.own.fingerprints
    verdict = " Your code for this question is right." if is_only_cause else ""
    functions = [name for name, value in answer.own.inputs.items() if value.kind == "function"]
    above = [node for node in own.above if _surely_changes(node)]
    for name in [*answer.other_inputs, *(functions if is_only_cause else ())]:
        for node in reversed(needed_for([name], above)[0]):
            if ast.unparse(node) in solution.texts:
                continue
            if _overwrites(node, name, answer):
                message = (
                    f"This earlier line changes {code(name)}, which is needed further down as it"
                    f" was. Give the new value a name of its own, or work on a copy.{verdict}"
                )
                return [Finding("error", OVERWRITTEN, message, own.module.file, node.lineno)]
            if title := answer.wrong_questions.get(node):
                message = (
                    f"This uses {code(name)}, which is wrong because your answer to {code(title)}"
                    f" is. Put that right first.{verdict}"
                )
                return [Finding("error", EARLIER_ANSWER, message, own.module.file, node.lineno)]
    return []


def _overwrites(node: ast.stmt, name: str, answer: WrongAnswer) -> bool:
    """Tell whether a statement changes a name that the solution sets only as the student has."""
    own, right = answer.code.own, answer.code.right
    in_solution, _ = needed_for([name], [node for node in right.above if _surely_changes(node)])
    is_given = all(ast.unparse(statement) in own.module.texts for statement in in_solution)
    return is_given and bool(in_solution) and bool(needed_for([name], [node])[0])


def _surely_changes(statement: ast.stmt) -> bool:
    """Tell a statement that sets or changes something from one like `table.head()`."""
    if bound_by(statement) or not isinstance(statement, ast.Expr):
        return True
    match statement.value:
        case ast.Call(ast.Attribute(attr=method), _, keywords):
            return method in _IN_PLACE or any(keyword.arg == "inplace" for keyword in keywords)
    return False
