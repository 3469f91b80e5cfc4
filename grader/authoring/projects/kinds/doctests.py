"""Write a test for each docstring that has examples, and for each text file of examples.

The examples are copied from the instructor's files, so a student's docstrings count for nothing.
"""

import ast
import doctest
import keyword
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from grader.authoring.projects.kinds.project import Function, Project
from grader.authoring.projects.kinds.writing import (
    file_source,
    function_source,
    helper_source,
    name_for_test,
    text_literal,
)
from grader.authoring.projects.kinds.written import WrittenTests
from grader.errors import UserError
from grader.source.outline import is_main_block

TEXT_SUFFIXES = (".txt", ".rst", ".md", ".doctest")
PYTEST_SETTINGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def has_examples(project: Project, path: str) -> bool:
    """Tell whether a module's docstrings, or a text file, hold any example."""
    if not re.search(rb"(?m)^[ \t]*(r?\"\"\"|r?''')?>>>", project.files[path]):
        return False
    if project.is_python(path):
        return any(">>>" in text for _, text in _docstrings(project.tree(path), ""))
    # Examples that import nothing cannot test the work, and are most likely data.
    imports = re.search(rb"(?m)^[ \t]*>>> .*\bimport ", project.files[path])
    return path.endswith(TEXT_SUFFIXES) and bool(imports)


def module_tests(project: Project, path: str) -> WrittenTests | None:
    """Return the tests for a module's docstrings, or None if doctest would run no example."""
    tree = project.tree(path)
    folder, module = _import_place(project, path)
    flags = _flags(project, tree)
    tests: dict[str, str] = {}
    # Of two definitions of one name, doctest sees only the later.
    for owner, text in dict(_docstrings(tree, "")).items():
        if _examples(text, path, owner):
            name = name_for_test(owner or module, tests)
            call = f"run_examples(tested, {text_literal(text)}{flags})"
            tests[name] = function_source(name, f"The examples of {owner or module}", [call])
    if not tests:
        return None
    is_nameable = all(
        part.isidentifier() and not keyword.iskeyword(part) for part in module.split(".")
    )
    loading = f"tested = import_from({folder!r}, {module!r})"
    if is_nameable and not folder:
        loading = f"import {module} as tested"
    notes = []
    if re.search(r"\b(extra)?globs\s*=", project.text(path)):
        notes.append(f"{path}: the examples get the module's names, and no `globs` or `extraglobs`")
    return WrittenTests(
        origins=(path,),
        path=project.free_path(f"{module}_examples"),
        source=file_source([helper_source("examples"), loading, *tests.values()]),
        points={},
        subjects=project.subjects_among([path]),
        notes=tuple(notes),
        needed=(path,),
    )


def text_file_tests(project: Project, path: str) -> WrittenTests | None:
    """Return one test for a text file, whose examples build on each other; or None if none runs."""
    text = project.text(path)
    examples = _examples(text, path, "")
    if not examples:
        return None
    imported: set[str] = set()
    for example in examples:
        with suppress(SyntaxError):  # an example may be there to show one
            imported |= project.imported_by(ast.parse(example.source), posixpath.dirname(path))
    stem = PurePosixPath(path).stem
    call = f"run_examples(None, {text_literal(text)}{_flags(project, None)})"
    test = function_source(name_for_test(stem, ()), f"The examples in {stem}", [call])
    return WrittenTests(
        origins=(path,),
        path=project.free_path(f"{stem.removeprefix('test_')}_examples"),
        source=file_source([helper_source("examples"), test]),
        points={},
        subjects=project.subjects_among(imported),
        notes=(),
    )


def _docstrings(owner: ast.Module | ast.ClassDef, name: str) -> Iterator[tuple[str, str]]:
    """Yield the dotted name and the docstring of all that doctest looks at in a module or class."""
    yield name, ast.get_docstring(owner, clean=False) or ""
    prefix = f"{name}." if name else ""
    pending: list[ast.AST] = list(reversed(owner.body))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.ClassDef):
            yield from _docstrings(node, prefix + node.name)
        elif isinstance(node, Function):
            decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
            # A property keeps its getter's docstring.
            if {f"{node.name}.setter", f"{node.name}.deleter"}.isdisjoint(decorators):
                yield prefix + node.name, ast.get_docstring(node, clean=False) or ""
        elif isinstance(node, ast.Assign):
            yield from _extra_docstrings(node)
        elif not (isinstance(node, ast.If) and is_main_block(node)):
            pending += reversed(list(ast.iter_child_nodes(node)))


def _extra_docstrings(node: ast.Assign) -> Iterator[tuple[str, str]]:
    """Yield the texts in a module's `__test__` table."""
    if ast.unparse(node.targets[0]) == "__test__" and isinstance(node.value, ast.Dict):
        for key, value in zip(node.value.keys, node.value.values, strict=True):
            if isinstance(key, ast.Constant) and isinstance(value, ast.Constant):
                yield f"__test__.{key.value!s}", str(value.value)


def _examples(text: str, path: str, owner: str) -> list[doctest.Example]:
    """Return the examples that doctest would run."""
    try:
        examples = doctest.DocTestParser().get_examples(text, owner or path)
    except ValueError as error:
        raise UserError(f"doctest cannot read an example: {error}", file=path) from None
    return [example for example in examples if not example.options.get(doctest.SKIP)]


def _import_place(project: Project, path: str) -> tuple[str, str]:
    """Return the folder from which a module is imported, and its dotted name there."""
    folder, name = posixpath.split(path.removesuffix(".py").removesuffix("/__init__"))
    while folder and f"{folder}/__init__.py" in project.files:
        folder, package = posixpath.split(folder)
        name = f"{package}.{name}"
    return folder, name


def _flags(project: Project, module: ast.Module | None) -> str:
    """Return an argument for `run_examples`, if the module or pytest's settings have flags."""
    stated = [
        ast.unparse(node.value)
        for node in (ast.walk(module) if module else ())
        if isinstance(node, ast.keyword) and node.arg == "optionflags"
    ]
    for path in PYTEST_SETTINGS:
        if path in project.files:
            text = project.text(path)
            stated += re.findall(r"doctest_optionflags\s*=([\sA-Z_\"',\[]*)", text)
            if "--doctest-modules" in text and "doctest_optionflags" not in text:
                stated.append("ELLIPSIS")  # pytest's default
    words = set(re.findall(r"\w+", " ".join(stated)))
    names = [
        name for name in doctest.OPTIONFLAGS_BY_NAME if name in words and hasattr(doctest, name)
    ]
    return ", " + " | ".join(f"doctest.{name}" for name in names) if names else ""
