"""Mutants in which objects, calls or rows share the state that each should have for itself."""

import ast
import re
from collections.abc import Iterator

from grader.authoring.mutants.effects import changed_by, effects_of, fills_a_cache
from grader.authoring.mutants.mutant import Mutant, replacing, with_replacement
from grader.authoring.mutants.ownership import Owner, targets_of
from grader.authoring.mutants.subject import Module, Subject, alternatives_in, called_name
from grader.source.outline import Function

_OBJECTS_ADVICE = (
    "No check sees that all `{name}` objects share {state}. Add one that makes two of them, changes"
    " {changed}, and then asks {asked} for something that would show the change."
)
_CALLS_ADVICE = (
    "No check sees that calls share the default `{name}`. Add one that makes two calls without"
    " that argument, and compares the second answer."
)
_ROWS_ADVICE = (
    "No check sees that these rows are all one list. Add one with two rows or more, in which one"
    " row is changed and another is then looked at."
)
_CONTAINERS = frozenset({"list", "dict", "set", "deque", "defaultdict", "Counter", "OrderedDict"})
# The first run of this expression decides what every later one gives.
_SHARED = "globals().setdefault('__shared__', {})"
_ONE_STATE_FOR_ALL = (
    "def __new__(cls, *args, **kwargs):",
    "    self = super().__new__(cls)",
    f"    self.__dict__ = {_SHARED.format('{}')}",
    "    return self",
)


def shared_defaults(subject: Subject) -> Iterator[Mutant]:
    """Yield a mutant for each default that is made anew, as in `if seen is None: seen = []`."""
    if not subject.is_asked_for:
        return
    changed = _changed_in_place(subject)
    answers = set(map(ast.unparse, subject.returned))
    for name, container in _fresh_defaults(subject):
        if name in answers and (Owner("argument", name) in changed):
            statement, advice = subject.statement_of(container), _CALLS_ADVICE.format(name=name)
            yield _sharing(subject.module, subject.name, statement, container, advice)


def shared_rows(subject: Subject) -> Iterator[Mutant]:
    """Yield a mutant for each list of equal rows. It repeats one row, as in `[[0] * n] * m`."""
    for node in subject.own_nodes if subject.is_asked_for else ():
        match node:
            case ast.ListComp(
                elt=ast.List() | ast.BinOp(left=ast.List(), op=ast.Mult()) as row,
                generators=[
                    ast.comprehension(
                        target=ast.Name(id=counter),
                        iter=ast.Call(func=ast.Name(id="range"), args=[count]),
                        ifs=[],
                    )
                ],
            ) if not any(ast.unparse(part) == counter for part in ast.walk(row)):
                repeated = ast.BinOp(ast.List([row], ast.Load()), ast.Mult(), count)
                yield replacing(subject, node, ast.unparse(repeated), _ROWS_ADVICE)


def shared_state(module: Module, node: ast.ClassDef, methods: list[Subject]) -> Iterator[Mutant]:
    """Yield mutants in which all the objects of a class share a container, or else everything."""
    later = [method for method in methods if not method.is_initialiser]
    changed = {owner.name for method in later for owner in _changed_in_place(method)}
    has_container = False
    for function, statement, container, attribute in _containers(node, methods):
        # To share a container that is never changed makes no difference.
        if attribute in changed:
            has_container = True
            advice = _OBJECTS_ADVICE.format(
                name=node.name, state=f"one `{attribute}`", changed="one", asked="the other"
            )
            yield _sharing(module, function, statement, container, advice)
    has_state = any(
        effect.kind == "self" and not fills_a_cache(method, effect.node)
        for method in later
        for effect in effects_of(method)
    )
    if has_state and not has_container:
        yield _sharing_everything(module, node)


def _changed_in_place(subject: Subject) -> set[Owner]:
    """Return the owners of the containers that a function changes, but for caches."""
    changed, replaced = set(), set()
    for node in ast.walk(subject.node):
        for part in [] if fills_a_cache(subject, node) else changed_by(node):
            owner = subject.ownership.of(part)
            is_attribute = isinstance(part, ast.Attribute) and isinstance(part.value, ast.Name)
            if is_attribute and isinstance(node, ast.Assign | ast.AnnAssign):
                # A method that always starts a new container does not touch the first one.
                replaced |= {owner} if node in subject.node.body else set()
            elif owner and owner not in replaced:
                changed.add(owner)
    return changed


def _containers(
    node: ast.ClassDef, methods: list[Subject]
) -> Iterator[tuple[str, ast.stmt, ast.expr, str]]:
    """Yield the (function, statement, expression, attribute) of each container of a new object."""
    for statement in node.body:
        match statement:
            case ast.AnnAssign(target=ast.Name(id=attribute), value=ast.Call(keywords=keywords)):
                for keyword in keywords:
                    if keyword.arg == "default_factory":
                        yield node.name, statement, keyword.value, attribute
    for method in methods:
        for statement in method.node.body if method.is_initialiser else ():
            for target in targets_of(statement):
                owner, value = method.ownership.of(target), getattr(statement, "value", None)
                if not (value and isinstance(target, ast.Attribute) and owner):
                    continue
                found = list(filter(is_new_container, _values_for(target, statement, value)))
                found += [
                    new for name, new in _fresh_defaults(method) if name == ast.unparse(value)
                ]
                for container in found:
                    yield method.name, method.statement_of(container), container, owner.name


def _values_for(target: ast.expr, statement: ast.stmt, value: ast.expr) -> list[ast.expr]:
    """Return the expressions that an assignment may give to one of its targets."""
    targets = targets_of(statement)
    if isinstance(value, ast.Tuple) and len(value.elts) == len(targets):
        value = value.elts[targets.index(target)]
    return alternatives_in(value)


def _fresh_defaults(subject: Subject) -> Iterator[tuple[str, ast.expr]]:
    """Yield each parameter that may be given a new container, with the expression for that."""
    for node in subject.own_nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name) as target], value=value):
                if subject.ownership.of(target) == Owner("argument", name):
                    for container in filter(is_new_container, alternatives_in(value)):
                        yield name, container


def is_new_container(node: ast.expr) -> bool:
    """Tell whether an expression makes a container that is the same at every call."""
    inner = node.left if isinstance(node, ast.BinOp) else node
    is_container = isinstance(inner, ast.List | ast.Dict | ast.Set)
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    is_constant = names <= _CONTAINERS | {"collections", "int", "float"}
    return is_constant and (is_container or called_name(node) in _CONTAINERS)


def _sharing(
    module: Module, function: str, statement: ast.stmt, container: ast.expr, advice: str
) -> Mutant:
    text = ast.unparse(container)
    is_factory = not is_new_container(container)
    new = f"lambda: {_SHARED.format(f'({text})()')}" if is_factory else _SHARED.format(text)
    shown = with_replacement(statement, container, "lambda: SHARED" if is_factory else "SHARED")
    assert container.end_lineno and container.end_col_offset
    start = _offset(module.source, container.lineno, container.col_offset)
    end = _offset(module.source, container.end_lineno, container.end_col_offset)
    source = f"{module.source[:start]}{new}{module.source[end:]}"
    before = ast.unparse(statement)
    return Mutant(function, container.lineno, before, shown, advice, sources={module.key: source})


def _sharing_everything(module: Module, node: ast.ClassDef) -> Mutant:
    """Return the mutant that behaves as if attributes were kept on the class, or in globals."""
    first = next(member for member in node.body if isinstance(member, Function))
    line = min(part.lineno for part in (first, *first.decorator_list))
    start = _offset(module.source, line, 0)
    indent = module.source[start : start + first.col_offset]
    added = "".join(f"{indent}{text}\n" for text in _ONE_STATE_FOR_ALL)
    source = f"{module.source[:start]}{added}{module.source[start:]}"
    advice = _OBJECTS_ADVICE.format(
        name=node.name, state="their attributes", changed="the second", asked="the first"
    )
    before = f"class {node.name}:"
    after = f"{before}  # with one set of attributes for all of its objects"
    return Mutant(node.name, node.lineno, before, after, advice, sources={module.key: source})


def _offset(source: str, line: int, column: int) -> int:
    """Return the index in `source` of a node's position, whose column counts bytes.

    The text is edited, and not the tree, because a notebook's questions are marked by comments.
    """
    lines = re.split(r"(?<=\n)", source)
    return sum(map(len, lines[: line - 1])) + len(lines[line - 1].encode()[:column].decode())
