"""Mutants that drop an effect: a change that outlasts the call, some output, or a callback."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.authoring.mutants.mutant import Mutant, replacing
from grader.authoring.mutants.ownership import Owner, targets_of
from grader.authoring.mutants.subject import Subject, called_name

_WRITING = frozenset(
    {"write", "writelines", "write_text", "write_bytes", "writerow", "writerows", "writeheader"}
    | {"dump", "save", "savetxt", "savez", "savefig", "to_csv", "to_json", "unlink"}
)
# Only marks: a figure's decoration is free.
_DRAWING = frozenset(
    {"plot", "scatter", "bar", "barh", "hist", "pie", "imshow", "boxplot", "errorbar"}
)
_CHANGING_FIRST_ARGUMENT = frozenset(
    {"heappush", "heappop", "heapify", "insort", "insort_left", "insort_right", "shuffle"}
    | {"fill_diagonal", "setattr"}
)
# No answer depends on these methods of files and loggers.
_UNSEEN = frozenset(
    {"close", "flush", "debug", "info", "warning", "error", "exception", "critical"}
)

_ADVICE = {
    "argument": "No check sees that `{name}` is changed. Add one with an input that this line"
    " changes. Keep the argument in a variable, and assert on it after the call.",
    "self": "No check sees that the object is changed. Add one that reaches this line, and then"
    " asks the same object for something that the change affects.",
    "module": "No check sees that `{name}` is changed. Add one that reaches this line, and then"
    " makes a call whose answer depends on the change.",
    "callback": "No check sees that `{name}` is called. Add one that passes a function which notes"
    " its calls in a list, and assert on that list.",
    "print": "No check sees this output. Add one that reaches this line, and asserts on"
    " `capsys.readouterr().out`.",
    "file": "No check sees what is written. Add one that reaches this line with a file in"
    " `tmp_path`, and asserts on what the file then holds.",
    "figure": "No check sees these marks. Add one that reaches this line through `agrees`, or"
    " asserts on them in `drawn(figure)`.",
}
# The kinds that an exercise's `effects` setting governs.
_MAY_BE_OPTIONAL = frozenset({"argument", "callback", "print", "file"})


@dataclass(frozen=True)
class Effect:
    """A statement or a call that has an effect."""

    node: ast.stmt | ast.expr
    # One of the keys of `_ADVICE`, and the name of what is changed or called.
    kind: str
    name: str = ""
    # Code that gives the same value without the effect. Empty where no value is used.
    without: str = ""


def dropped_effects(subject: Subject) -> Iterator[Mutant]:
    """Yield a mutant without each of a function's effects."""
    for effect in effects_of(subject):
        if _is_beyond_any_check(subject, effect):
            continue
        advice = _ADVICE[effect.kind].format(name=effect.name)
        if effect.kind in _MAY_BE_OPTIONAL and subject.returned:
            advice += " Or, if that is not asked for, give the exercise `effects: optional`."
        # The text names the mutant, and `pass` alone would not tell it from the others.
        shown = effect.without or f"pass  # in place of {ast.unparse(effect.node)}"
        mutant = replacing(subject, effect.node, effect.without or "pass", advice, shown_as=shown)
        yield replace(mutant, is_in_an_effect=effect.kind in _MAY_BE_OPTIONAL)


def effects_of(subject: Subject) -> Iterator[Effect]:
    """Yield the effects that a function's own lines have."""
    for node in ast.walk(subject.node):
        if isinstance(node, ast.Expr):
            effect = _effect_of_call(subject, node)
        elif isinstance(node, ast.stmt):
            effect = _effect_of_assignment(subject, node)
        elif isinstance(node, ast.Call) and not _is_whole_statement(subject, node):
            effect = _effect_of_taking(subject, node)
        else:
            continue
        if effect:
            yield effect


def statements_for_effect_only(subject: Subject) -> set[ast.AST]:
    """Return the statements whose effect may be optional, and which nothing later relies on."""
    names = [node for node in subject.own_nodes if isinstance(node, ast.Name)]
    last_lines = {name.id: name.lineno for name in sorted(names, key=lambda name: name.lineno)}
    return {
        effect.node
        for effect in effects_of(subject)
        if effect.kind in _MAY_BE_OPTIONAL and isinstance(effect.node, ast.stmt)
        if effect.kind != "argument" or last_lines.get(effect.name, 0) <= effect.node.lineno
    }


def _output_of(statement: ast.stmt) -> str:
    """Return "print" or "file" if a statement is a call that makes such output, or else ""."""
    if not (isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call)):
        return ""
    name = called_name(call)
    streams = [ast.unparse(keyword.value) for keyword in call.keywords if keyword.arg == "file"]
    if name in ("print", "pprint"):
        return "file" if streams and not streams[0].endswith(("stdout", "stderr")) else "print"
    if name in _WRITING:
        return "print" if "stdout" in ast.unparse(call.func) else "file"
    return ""


def changed_by(node: ast.AST) -> list[ast.expr]:
    """Return the expressions whose objects a statement or a call may change in place."""
    match node:
        case ast.Expr(value=ast.Call(args=[first, *_]) as call) if (
            called_name(call) in _CHANGING_FIRST_ARGUMENT
        ):
            return [first]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=receiver, attr=method))):
            return [] if method in _UNSEEN else [receiver]
        case ast.Call() if taking := _taking(node):
            return [taking[0]]
        case ast.AugAssign(target=target):
            return [target]
    return [target for target in targets_of(node) if not isinstance(target, ast.Name)]


def _is_whole_statement(subject: Subject, call: ast.Call) -> bool:
    statement = subject.statement_of(call)
    return isinstance(statement, ast.Expr) and statement.value is call


def _effect_of_call(subject: Subject, statement: ast.Expr) -> Effect | None:
    if not isinstance(call := statement.value, ast.Call):
        return None
    if kind := _output_of(statement):
        return Effect(statement, kind)
    if called_name(call) in _DRAWING:
        return Effect(statement, "figure")
    if isinstance(call.func, ast.Name) and subject.ownership.of(call.func):
        return Effect(statement, "callback", call.func.id)
    owner = _common_owner(subject, changed_by(statement))
    if owner == Owner("self", "") and not _is_public_change(subject, called_name(call)):
        return None
    return Effect(statement, owner.kind, owner.name) if owner else None


def _is_public_change(subject: Subject, method: str) -> bool:
    """Tell whether a method of the same class changes its object, in a way that callers know of.

    A private one may only tidy up, as in balancing a tree.
    """
    node = subject.module.functions.get(f"{subject.class_name}.{method}")
    if not node or method.startswith("_"):
        return False
    called = replace(subject, node=node)
    owners = (called.ownership.of(part) for inner in called.own_nodes for part in changed_by(inner))
    return any(owner and owner.kind == "self" and owner.name for owner in owners)


def _effect_of_assignment(subject: Subject, statement: ast.stmt) -> Effect | None:
    targets = targets_of(statement)
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    if not names:
        owner = _common_owner(subject, targets)
        return Effect(statement, owner.kind, owner.name) if owner else None
    declared = (node.names for node in ast.walk(subject.node) if isinstance(node, ast.Global))
    if any(names[0] in global_names for global_names in declared):
        return Effect(statement, "module", names[0])
    # `+=` changes a list or an array, but not a number. Only the reference's run can tell which.
    if isinstance(statement, ast.AugAssign) and names[0] in subject.changed_parameters:
        value = ast.BinOp(ast.Name(names[0]), statement.op, statement.value)
        return Effect(statement, "argument", names[0], f"{names[0]} = {ast.unparse(value)}")
    return None


def _effect_of_taking(subject: Subject, call: ast.Call) -> Effect | None:
    if (taking := _taking(call)) and (owner := subject.ownership.of(taking[0])):
        is_own_method = owner == Owner("self", "")
        return None if is_own_method else Effect(call, owner.kind, owner.name, taking[1])
    return None


def _taking(call: ast.Call) -> tuple[ast.expr, str] | None:
    """Return the container that a call such as `pop` changes, and code that only looks into it."""
    arguments = list(map(ast.unparse, call.args))
    if called_name(call) == "heappop" and arguments:
        return call.args[0], f"{arguments[0]}[0]"
    if not isinstance(call.func, ast.Attribute):
        return None
    container = call.func.value
    text = ast.unparse(container)
    match call.func.attr, arguments:
        case "pop", []:
            return container, f"{text}[-1]"
        case "popleft", []:
            return container, f"{text}[0]"
        case "pop", [key]:
            return container, f"{text}[{key}]"
        case "pop" | "setdefault", [key, default]:
            return container, f"{text}.get({key}, {default})"
    return None


def _common_owner(subject: Subject, changed: list[ast.expr]) -> Owner | None:
    """Return the owner of the first of these objects, if all of them outlast the call."""
    owners = list(map(subject.ownership.of, changed))
    return owners[0] if owners and all(owners) else None


def _is_beyond_any_check(subject: Subject, effect: Effect) -> bool:
    """Tell whether an effect is of a sort that right work may well do without."""
    # An object that is not set up fails at its first use, unless the line was only a placeholder.
    if subject.is_initialiser and effect.kind == "self" and targets_of(effect.node):
        return True
    if effect.kind == "print" and "stderr" in ast.unparse(effect.node):
        return True
    match effect.node:
        case ast.Assign(targets=[target], value=ast.Constant(value=None)):
            # Emptying a slot that is out of use only frees its memory.
            whole = target.value if isinstance(target, ast.Attribute) else None
            if not whole or subject.ownership.of(whole) != Owner("self", ""):
                return True
    attributes = [part.attr for part in targets_of(effect.node) if isinstance(part, ast.Attribute)]
    is_never_read = subject.module.attributes_that_matter.isdisjoint(attributes)
    return (effect.kind == "self" and bool(attributes) and is_never_read) or fills_a_cache(
        subject, effect.node
    )


def fills_a_cache(subject: Subject, node: ast.AST) -> bool:
    """Tell whether a statement only stores an answer that the function looks for first."""
    if not isinstance(node, ast.Assign):
        return False
    target = node.targets[0]
    store = ast.unparse(target.value if isinstance(target, ast.Subscript) else target)

    def looks_up(value: ast.expr) -> bool:
        is_get = ast.unparse(value).startswith(f"{store}.get(") and called_name(value) == "get"
        return is_get or ast.unparse(value) == ast.unparse(target)

    # `if key in cache: return cache[key]`, perhaps by way of a variable.
    found = {
        ast.unparse(name)
        for earlier in subject.own_nodes
        if isinstance(earlier, ast.Assign) and looks_up(earlier.value)
        for name in earlier.targets
    }
    stored = {ast.unparse(node.value), ast.unparse(target)}
    before = [value for value in subject.returned if value.lineno < node.lineno]
    after = [value for value in subject.returned if value.lineno > node.lineno]
    if not any(ast.unparse(value) in stored for value in after):
        return False
    if any(looks_up(value) or ast.unparse(value) in found for value in before):
        return True
    # `if key not in cache: cache[key] = ...`, where the value is not worked out from the cache.
    return store not in ast.unparse(node.value) and any(
        isinstance(branch, ast.If)
        and node in branch.body
        and ast.unparse(branch.test).endswith(f" not in {store}")
        for branch in subject.own_nodes
    )
