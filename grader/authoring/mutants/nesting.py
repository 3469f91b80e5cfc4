"""Mutants whose answer has the right values, but is nested differently."""

import ast
from collections.abc import Collection, Iterator

from grader.authoring.mutants.mutant import Mutant, replacing
from grader.authoring.mutants.subject import Subject, called_name

_ADVICE = (
    "No check sees how this answer is nested. Add one that reaches this line with an answer that"
    " is not empty, and compares the whole of it, by `agrees` or `==`."
)
_GIVING_NONE = frozenset({"print", "sort", "reverse", "append", "extend", "update", "clear"})


def changed_nesting(subject: Subject, procedures: Collection[str]) -> Iterator[Mutant]:
    """Yield mutants that put a function's answer, or its items, one list deeper or shallower.

    `procedures` names the reference's functions that return nothing.
    """
    # A helper's caller may undo the change, as broadcasting does. So may Python, for an operator.
    if not subject.is_asked_for or subject.node.name.startswith("__"):
        return
    for value in subject.returned:
        if _is_an_answer(subject, value, procedures):
            yield replacing(subject, value, f"[{ast.unparse(value)}]", _ADVICE)
    for old, new in _changes_to_items(subject):
        yield replacing(subject, old, new, _ADVICE)


def _is_an_answer(subject: Subject, value: ast.expr, procedures: Collection[str]) -> bool:
    is_nothing = called_name(value) in (*procedures, *_GIVING_NONE)
    is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in subject.own_nodes)
    return not (is_nothing or is_generator or ast.unparse(value) in ("None", "self"))


def _changes_to_items(subject: Subject) -> Iterator[tuple[ast.expr, str]]:
    """Yield each expression that makes an item of the answer, with code that nests it otherwise."""
    answers = {value.id for value in subject.returned if isinstance(value, ast.Name)}
    for node in subject.own_nodes:
        match node:
            case ast.Return(value=ast.ListComp(elt=item) | ast.GeneratorExp(elt=item)):
                yield item, f"[{ast.unparse(item)}]"
            case ast.Return(value=ast.DictComp(value=item)) | ast.Yield(value=ast.expr() as item):
                yield item, f"[{ast.unparse(item)}]"
            case ast.YieldFrom(value=items):
                yield items, f"[{ast.unparse(items)}]"
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend"), args=[added]
            ) if name in answers:
                yield added, f"[{ast.unparse(added)}]"
