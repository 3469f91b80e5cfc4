"""Follow a question's statements and chains of calls to the first step that departs."""

import ast
import copy
from collections import Counter
from dataclasses import dataclass
from typing import Any

from grader.diagnosis.values.advice import name_of_step
from grader.diagnosis.values.borrowed import operands
from grader.diagnosis.values.pair import is_easily_hit
from grader.diagnosis.values.question import Question
from grader.protocol.comparable import Comparable, Fingerprint, fingerprint
from grader.protocol.watched import Watched
from grader.source.edits import copy_with


@dataclass(frozen=True)
class Step:
    """One call or selection, with the fingerprints of what it starts from and of what it gives."""

    node: ast.expr
    # What it does, such as `sort_values`. A selection is told apart by what it selects with.
    action: str
    source: str
    result: str
    value: Comparable


def first_departure(
    own: Question, own_run: Watched, right: Question, right_run: Watched
) -> tuple[Step, Step] | None:
    """Return the first step that does what one of the solution's does, to another effect.

    The two start from the same data. Steps may rightly come in another order, so neither run may
    take that action twice, and the student's may not meet the solution's again further on.
    """
    own_steps, right_steps = _steps(own, own_run), _steps(right, right_run)
    right_results = {step.result for step in right_steps}
    counts = [Counter(step.action for step in steps) for steps in (own_steps, right_steps)]
    for at, step in enumerate(own_steps):
        if step.result in right_results or any(count[step.action] != 1 for count in counts):
            continue
        [twin] = (other for other in right_steps if other.action == step.action)
        later = (other for other in own_steps[at:] if step.node in ast.walk(other.node))
        if twin.source == step.source and not any(other.result in right_results for other in later):
            return step, twin
    return None


def in_the_students_terms(
    solution: list[ast.stmt], own: dict[ast.AST, Comparable], right: dict[ast.AST, Comparable]
) -> list[ast.stmt]:
    """Return the solution's statements, with the student's own code for each value that both reach.

    What still differs from the student's statements is then the fault, and not a matter of style.
    """
    written = {ast.dump(node) for node in own}
    by_value: dict[Fingerprint, ast.AST] = {}
    for node, value in own.items():
        if not (is_easily_hit(value) or value.parts):  # an object is known only in part
            by_value.setdefault(fingerprint(value), node)

    def translated(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(translated, node))
        if not isinstance(node, ast.AST) or ast.dump(node) in written:
            return node
        if node in right and (same := by_value.get(fingerprint(right[node]))):
            return copy.deepcopy(same)  # or an edit could put a node inside itself
        return copy_with(node, **{name: translated(part) for name, part in ast.iter_fields(node)})

    return list(map(translated, solution))


def assignments_of(question: Question, run: Watched) -> dict[tuple[str, str], ast.stmt]:
    """Return each assignment of data, by what it assigns to and the content that it assigns."""
    values = values_of_steps(question, run)
    return {
        (ast.unparse(statement.targets[0]), fingerprint(values[statement.value]).content): statement
        for statement in question.needed
        if isinstance(statement, ast.Assign) and statement.value in values
    }


def values_of_steps(question: Question, run: Watched) -> dict[ast.AST, Comparable]:
    """Return the value of each expression that gave data, in the order in which they ran."""
    nodes = {
        (node.lineno, node.col_offset, node.end_lineno, node.end_col_offset): node
        for statement in question.needed
        for node in ast.walk(statement)
        if isinstance(node, ast.expr)
    }
    return {nodes[place]: value for place, value in run.steps if place in nodes and value.is_data}


def _steps(question: Question, run: Watched) -> list[Step]:
    """Return the calls, selections and comparisons that gave data from data."""
    values = values_of_steps(question, run)
    results = {node: fingerprint(value).content for node, value in values.items()}
    steps = []
    for node, value in values.items():
        sources = [results[operand] for operand in operands(node)[:1] if operand in results]
        if sources and isinstance(node, ast.Call | ast.Subscript | ast.Compare):
            action = name_of_step(node)
            if isinstance(node, ast.Subscript):
                action += "mask" if node.slice in values else type(node.slice).__name__
            steps.append(Step(node, action, sources[0], results[node], value))
    return steps
