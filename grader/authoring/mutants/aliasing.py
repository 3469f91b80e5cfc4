"""Mutants that leave out a copy, and so keep, change or return somebody else's list."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.authoring.mutants.effects import changed_by
from grader.authoring.mutants.mutant import Mutant, replacing, with_replacement
from grader.authoring.mutants.ownership import Owner, targets_of
from grader.authoring.mutants.subject import Subject, alternatives_in, called_name

_ADVICE = {
    "kept": "No check sees that the object keeps the caller's own `{name}`. Add one that passes it"
    " in, then changes it, and then asks the object for something that would show the change.",
    "changed": "No check sees that the caller's `{name}` is changed. Add one with an input that"
    " the next lines change. Keep it in a variable, and assert that it is as it was.",
    "returned": "No check sees that the answer is the caller's own `{name}`. Add one that keeps"
    " the argument in a variable, changes the answer, and asserts that the argument is as it was.",
    "exposed": "No check sees that the answer is the object's own `{name}`. Add one that changes"
    " the answer, and then asks the object again.",
}
_INNER_ADVICE = " Make the change within one of its inner lists."


@dataclass(frozen=True)
class _Copy:
    """An expression that may copy a container."""

    node: ast.expr
    # The expression that tells whose container it is.
    source: ast.expr
    # Code that gives the container itself, and the condition on which that is all that differs.
    # `list(text)` converts and does not copy, and only a run can tell which it is.
    alias: str
    condition: str
    # The alias has a new outer list, but the same inner ones.
    is_inner: bool = False


def dropped_copies(subject: Subject) -> Iterator[Mutant]:
    """Yield a mutant without each copy that keeps a function's data apart from its caller's."""
    # What a helper is given, or returns, may be nobody else's.
    if not subject.is_asked_for:
        return
    for value, fate in _values_that_matter(subject):
        for copy in (found for part in alternatives_in(value) for found in _copies(part)):
            owner = subject.ownership.of(copy.source)
            if owner and owner.kind == "argument":
                yield _without_copy(subject, copy, _ADVICE[fate].format(name=owner.name))
            elif owner and owner.kind == "self" and owner.name and fate == "returned":
                yield _without_copy(subject, copy, _ADVICE["exposed"].format(name=owner.name))


def _without_copy(subject: Subject, copy: _Copy, advice: str) -> Mutant:
    otherwise = f"if {copy.condition} else {ast.unparse(copy.node)}"
    advice += _INNER_ADVICE if copy.is_inner else ""
    new = f"({copy.alias}) {otherwise}"
    mutant = replacing(subject, copy.node, new, advice, shown_as=copy.alias)
    return replace(mutant, probe=with_replacement(subject.node, copy.node, f"1 / 0 {otherwise}"))


def _values_that_matter(subject: Subject) -> Iterator[tuple[ast.expr, str]]:
    """Yield each value that is kept, returned or changed, with that word."""
    direct = [(value, "returned") for value in subject.returned]
    direct += [(value, "kept") for value in _kept_values(subject)]
    yield from direct
    fates = {
        part.id: fate
        for value, fate in direct
        for part in alternatives_in(value)
        if isinstance(part, ast.Name)
    }
    changed = (part for node in subject.own_nodes for part in changed_by(node))
    fates |= {ast.unparse(_whole_of(part)): "changed" for part in changed}
    for node in subject.own_nodes:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ) if name in fates and not _is_replaced_later(subject, name, node):
                yield value, fates[name]


def _is_replaced_later(subject: Subject, name: str, statement: ast.stmt) -> bool:
    """Tell whether a variable gets another value, so that its fate may not be this value's."""
    return any(
        ast.unparse(target) == name and target.lineno > statement.lineno
        for node in subject.own_nodes
        if not isinstance(node, ast.AugAssign)
        for target in targets_of(node)
    )


def _whole_of(part: ast.expr) -> ast.expr:
    while isinstance(part, ast.Subscript | ast.Attribute):
        part = part.value
    return part


def _kept_values(subject: Subject) -> Iterator[ast.expr]:
    def is_in_self(place: ast.expr) -> bool:
        owner = subject.ownership.of(place)
        return bool(owner and owner.kind == "self" and owner != Owner("self", ""))

    for node in subject.own_nodes:
        match node:
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                places = (place for place in targets_of(node) if not isinstance(place, ast.Name))
                if any(is_in_self(place) and not _is_slice(place) for place in places):
                    yield value
            case ast.Call(
                func=ast.Attribute(value=place, attr="append" | "insert"), args=[*_, value]
            ) if is_in_self(place):
                yield value


def _is_slice(node: ast.expr) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)


def _copies(node: ast.expr) -> Iterator[_Copy]:
    """Yield each way in which an expression may be a copy."""
    if copy := _plain_copy(node):
        yield copy
    match node:
        case ast.Call(args=[source]) if called_name(node) == "deepcopy":
            pass
        case ast.ListComp(elt=item, generators=[ast.comprehension(iter=source, ifs=[]) as loop]):
            inner = _plain_copy(item)
            if not (inner and inner.alias == ast.unparse(loop.target)):
                return
        case _:
            return
    text = ast.unparse(source)
    holds_lists = f"type({text}) is list and {{type(_) for _ in {text}}} == {{list}}"
    yield _Copy(node, source, f"list({text})", holds_lists, is_inner=True)


def _plain_copy(node: ast.expr) -> _Copy | None:
    match node:
        case ast.Call(func=ast.Name(id="list" | "dict" | "set" | "deque" as kind), args=[source]):
            return None if node.keywords else _copy_if_of_type(node, source, kind)
        case (
            ast.Subscript(value=source, slice=ast.Slice(lower=None, upper=None, step=None))
            | ast.List(elts=[ast.Starred(value=source)])
        ):
            return _copy_if_of_type(node, source, "list")
        case ast.ListComp(
            elt=ast.Name(id=item),
            generators=[ast.comprehension(target=ast.Name(id=variable), iter=source, ifs=[])],
        ) if item == variable:
            return _copy_if_of_type(node, source, "list")
        case ast.Dict(keys=[None], values=[source]):
            return _copy_if_of_type(node, source, "dict")
        case ast.Call(func=ast.Attribute(value=ast.Name(id="np" | "numpy" as numpy), attr="array")):
            if node.args and all(keyword.arg == "dtype" for keyword in node.keywords):
                arguments = ", ".join(map(ast.unparse, (*node.args, *node.keywords)))
                alias = f"{numpy}.asarray({arguments})"
                return _Copy(node, node.args[0], alias, f"{alias} is ({ast.unparse(node.args[0])})")
        case ast.Call(args=[source]) | ast.Call(func=ast.Attribute(value=source), args=[]) if (
            called_name(node) in ("copy", "deepcopy")
        ):
            text = ast.unparse(source)
            # What can be changed cannot be hashed, as a rule.
            return _Copy(node, source, text, f"type({text}).__hash__ is None")
    return None


def _copy_if_of_type(node: ast.expr, source: ast.expr, kind: str) -> _Copy:
    text = ast.unparse(source)
    return _Copy(node, source, text, f"isinstance({text}, {kind})")
