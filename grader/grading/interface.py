"""Read off the reference's code what the checks may assume of any solution."""

import ast
from collections.abc import Iterable

from grader.grading.cases import Interface, ModuleNames
from grader.grading.check_file import CheckFile
from grader.model.course import Assignment
from grader.protocol.messages import module_name, top_names
from grader.sandbox import libraries
from grader.source.outline import is_main_block
from grader.source.statements import bound_by

Function = ast.FunctionDef | ast.AsyncFunctionDef


def interface_of(
    assignment: Assignment, trees: dict[str, ast.Module], sources: dict[str, str], checks: CheckFile
) -> Interface:
    """Describe a solution. `trees` has the modules that a student writes or is given."""
    python_path = assignment.python_path
    modules = {module_name(key, python_path): _names_in(tree, key) for key, tree in trees.items()}
    for name in list(modules):  # a package needs no __init__.py
        while name := name.rpartition(".")[0]:
            modules.setdefault(name, ModuleNames([], {}, is_package=True))
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    functions = [node for node in nodes if isinstance(node, Function)]
    answering = {node.name for node in functions if _gives_a_value(node)}
    scripts = {exercise.name for exercise in assignment.config.exercises if exercise.script}
    texts = [*sources.values(), *map(ast.unparse, trees.values()), *checks.sources]
    helpers = (name[:-3] for name in checks.python_files)
    own = top_names([*sources, *trees, *helpers], python_path)
    return Interface(
        modules,
        _loaded_at_the_start(assignment, trees, checks),
        frozenset(({node.name for node in functions} - answering) | scripts),
        frozenset(name for name in libraries.imported_by(texts) if name.split(".")[0] not in own),
        reads_clock=not imported_packages(nodes).isdisjoint({"time", "datetime"}),
    )


def imported_packages(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the first name of each module that these nodes import."""
    modules = []
    for node in nodes:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [node.module] if node.module else [alias.name for alias in node.names]
    return {module.partition(".")[0] for module in modules}


def _loaded_at_the_start(
    assignment: Assignment, trees: dict[str, ast.Module], checks: CheckFile
) -> list[str]:
    """Return the modules to run before any check. A file that is only a script is not one."""
    if assignment.rules.has_plain_run:
        at_once, python_path = checks.imported_at_once, assignment.python_path
        return [key for key in trees if module_name(key, python_path) in at_once]
    exercises = assignment.config.exercises
    scripts = {exercise.script[:-3] for exercise in exercises if exercise.script}
    asked_for = {exercise.name.partition(".")[0] for exercise in exercises if not exercise.script}
    return [
        key
        for key in (name[:-3] for name in assignment.filenames)
        if key not in scripts or asked_for.intersection(_names_in(trees[key], key).defined)
    ]


def _names_in(tree: ast.Module, key: str) -> ModuleNames:
    statements = [node for node in tree.body if not isinstance(node, ast.Import | ast.ImportFrom)]
    defined = [name for node in statements if not is_main_block(node) for name in bound_by(node)]
    relative = (node for node in tree.body if isinstance(node, ast.ImportFrom) and node.level)
    defined += [name for node in relative for name in bound_by(node) if name != "*"]
    aliases = (alias for node in tree.body if isinstance(node, ast.Import) for alias in node.names)
    libraries = {a.asname or a.name: a.name for a in aliases if a.asname or "." not in a.name}
    return ModuleNames(list(dict.fromkeys(defined)), libraries, key.endswith("/__init__"))


def _gives_a_value(function: Function) -> bool:
    pending: list[ast.AST] = list(function.body)
    for node in pending:
        is_none = (
            isinstance(value := getattr(node, "value", None), ast.Constant) and value.value is None
        )
        if isinstance(node, ast.Yield | ast.YieldFrom) or (
            isinstance(node, ast.Return) and value and not is_none
        ):
            return True
        if not isinstance(node, Function | ast.Lambda | ast.ClassDef):
            pending += ast.iter_child_nodes(node)
    return isinstance(function, ast.AsyncFunctionDef)
