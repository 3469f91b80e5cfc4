"""What a program defines and what each definition mentions, read without running any of it."""

import ast
from collections.abc import Callable, Collection
from types import CodeType

from grader.protocol.messages import Outline
from grader.runner.salvage import Statement

# The module and the tree of each top-level function.
Definitions = dict[str, tuple[str, ast.FunctionDef]]


def survey(
    main: str, others: Collection[str], statements_of: Callable[[str], list[Statement]]
) -> tuple[Outline, Definitions]:
    outline, definitions = Outline({}, {}), Definitions()
    modules = [main]
    for module in modules:  # grows as imports turn up
        file = f"{module}.py"
        for statement in statements_of(module):
            used = _global_names(statement.code) if statement.code else set()
            named = {part for name in used for part in name.split(".")}
            modules += [m for m in others if named.intersection(m.split("/")) and m not in modules]
            for name in statement.names:
                outline.mentions.setdefault(name, set()).update(_needs(statement, name, used))
                if outline.spans.get(name, (file,))[0] != file:
                    continue  # the graded module's own definition comes first
                if isinstance(statement.node, ast.FunctionDef):
                    definitions[name] = module, statement.node
                if isinstance(statement.node, ast.FunctionDef | None):
                    outline.spans[name] = file, statement.line, statement.last_line
    return outline, definitions


def imports_within(node: ast.stmt | None) -> list[tuple[str, ast.alias]]:
    """Each name of a `from` import that runs with the statement, with its module."""
    if node is None or isinstance(node, ast.FunctionDef):
        return []
    found = (each for each in ast.walk(node) if isinstance(each, ast.ImportFrom))
    return [(each.module or "", alias) for each in found for alias in each.names]


def _inner_code(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _global_names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*map(_global_names, _inner_code(code)))


def _needs(statement: Statement, name: str, used: set[str]) -> set[str]:
    for module, alias in imports_within(statement.node):
        if name == (alias.asname or alias.name):
            return {module, alias.name} - {name}
    # Functions that share an `if` or a `try` do not thereby use each other.
    if statement.code and not isinstance(statement.node, ast.FunctionDef):
        own = [code for code in _inner_code(statement.code) if code.co_name == name]
        used = set().union(*map(_global_names, own)) if own else used - {*statement.names}
    return used - {name}
