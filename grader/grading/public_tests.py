"""Cut an imported suite down to its public tests, and what they need."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from msgspec import structs

from grader.errors import UserError
from grader.grading.cases import Case
from grader.grading.check_file import CheckFile
from grader.model.course import Assignment
from grader.source.import_graph import files_imported_by
from grader.source.statements import bound_by

Function = ast.FunctionDef | ast.AsyncFunctionDef


def public_part(file: CheckFile, assignment: Assignment) -> CheckFile:
    """Return a copy of the files of tests that has only the public ones and what they need.

    Each file is written anew from its tree, so not even a comment of a hidden test is left.
    """
    public = {exercise.test for exercise in assignment.config.exercises if exercise.public}
    are_all_public = len(public) == len(assignment.exercises) and not assignment.config.left_out
    texts = file.support | {name: source.encode() for name, source in file.tests.items()}
    wanted = [name for name in file.tests if name in set(map(file.file_of, public))]
    tests: dict[str, str] = {}
    support: dict[str, bytes] = {}
    words: set[str] = set()
    if wanted and file.project and (settings := file.project.pytest_settings):
        support[settings] = texts[settings]
    while wanted:
        for name in wanted:
            if name in file.tests:
                tree = ast.parse(file.tests[name])
                prefix = f"{name}::" if file.project else ""
                holding = _without_hidden_tests(tree, public.__contains__, prefix)
                # Another file of tests may import from this one.
                is_imported = _module_of(name) in words
                words |= _keep_what_is_used(tree, holding, words if is_imported else None)
                tests[name] = f"{ast.unparse(tree)}\n"
                texts[name] = tests[name].encode()
            elif name in file.conftests:
                tree = ast.parse(texts[name])
                words |= _keep_what_is_used(tree, [], words)
                support[name] = texts[name] = ast.unparse(tree).encode()
            else:  # a helper goes whole, and may name further files
                support[name] = texts[name]
                if name.endswith(".py"):
                    words |= set(re.findall(r"\w+", texts[name].decode(errors="replace")))
        conftests = replace(file, tests=tests).conftests
        imported = [
            other
            for name in (*tests, *support)
            for other in files_imported_by(name, texts, file.python_path)
        ]
        named = (name for name in file.support if _is_named(name, words, file, are_all_public))
        needed = dict.fromkeys([*conftests, *imported, *named])
        wanted = [name for name in needed if name not in tests and name not in support]
    if file.project:
        project = structs.replace(file.project, tests=tuple(tests))
        return CheckFile(assignment.folder, tests, support, project)
    return CheckFile(assignment.public_checks, dict.fromkeys(file.tests, "") | tests, support)


def require_no_secret_test(public: CheckFile, cases: Iterable[Case]) -> None:
    """Raise UserError if a helper, which goes whole, holds a test that its decorators hide."""
    secret = {case.test.rpartition("::")[2] for case in cases if case.decorators.is_secret}
    helpers = {name: text for name, text in public.support.items() if name.endswith(".py")}
    for name, text in helpers.items():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, Function) and node.name in secret:
                raise UserError(
                    f"the public tests need `{name}`, which holds the hidden test `{node.name}`",
                    "Move that test into the file of tests.",
                )


def _without_hidden_tests(
    owner: ast.Module | ast.ClassDef, is_public: Callable[[str], bool], prefix: str
) -> list[ast.stmt]:
    """Remove the hidden tests from `owner`. Return its statements that are or hold public ones."""
    kept: list[ast.stmt] = []
    holding: list[ast.stmt] = []
    for node in owner.body:
        if isinstance(node, Function) and node.name.startswith("test") and not _is_fixture(node):
            if not is_public(prefix + node.name):
                continue
            holding.append(node)
        elif isinstance(node, ast.ClassDef):
            public_methods = _without_hidden_tests(node, is_public, f"{prefix}{node.name}::")
            if public_methods:
                holding.append(node)
        kept.append(node)
    owner.body = kept or [ast.Pass()]
    if isinstance(owner, ast.ClassDef) and holding:
        _keep_what_is_used(owner, holding)
    return holding


def _keep_what_is_used(
    owner: ast.Module | ast.ClassDef, roots: list[ast.stmt], words: set[str] | None = None
) -> set[str]:
    """Remove the statements that `roots` do not need. Returns every word of those that stay."""
    kept = [node for node in owner.body if node in roots or _is_used_implicitly(node)]
    used = set(words or ()).union(*map(_words, kept))
    while more := [n for n in owner.body if n not in kept and not used.isdisjoint(_defined(n))]:
        kept += more
        used = used.union(*map(_words, more))
    owner.body = [node for node in owner.body if node in kept] or [ast.Pass()]
    return used


def _defined(node: ast.stmt) -> set[str]:
    """Return the names that a statement sets, or whose objects it changes."""
    if isinstance(node, Function | ast.ClassDef | ast.Import | ast.ImportFrom):
        return set(bound_by(node))
    return set(bound_by(node)) or {
        inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)
    }


def _is_used_implicitly(node: ast.stmt) -> bool:
    if isinstance(node, Function):
        is_hook = re.match(r"set_?up|tear_?down|pytest_|__", node.name, re.IGNORECASE)
        return bool(is_hook) or any(
            "autouse" in ast.unparse(decorator) for decorator in node.decorator_list
        )
    return not {"*", "pytestmark", "annotations"}.isdisjoint(bound_by(node))


def _is_fixture(node: Function) -> bool:
    return any("fixture" in ast.unparse(decorator) for decorator in node.decorator_list)


def _words(node: ast.AST) -> set[str]:
    return set(re.findall(r"\w+", ast.unparse(node)))


def _module_of(file: str) -> str:
    return PurePosixPath(file).stem


def _is_named(name: str, words: set[str], file: CheckFile, are_all_public: bool) -> bool:
    """Tell whether code with these words may open a supporting file, or run it.

    Where no test is hidden, to name a folder of data is to name all that is in it.
    """
    path = PurePosixPath(name.removesuffix(".py"))
    homes = {PurePosixPath(), *(PurePosixPath(test).parent for test in file.tests)}
    spellings = [path.relative_to(home) for home in homes if home in path.parents]
    if are_all_public and not name.endswith(".py"):
        spellings += [PurePosixPath(spelling.parts[0]) for spelling in spellings]
    return any(words >= set(re.findall(r"\w+", str(spelling))) for spelling in spellings)
