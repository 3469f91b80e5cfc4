"""The files of the plain run: a student's work, with the instructor's files put back."""

import io
import tokenize
from collections.abc import Iterable
from importlib.machinery import all_suffixes
from pathlib import PurePosixPath

from grader.grading.check_file import CONFTEST, CheckFile
from grader.model.course import Assignment
from grader.sandbox.session import Code
from grader.source.imports import imports_in, modules_named_by


def project_files(assignment: Assignment, tests: CheckFile, code: Code) -> dict[str, bytes]:
    """Return a fresh copy of the project, by path.

    Unless the assignment asks for it, a student's file is left out if pytest would obey it, or if
    Python would import it in the place of a module that the tests need.
    """
    student_files = {*assignment.filenames, *assignment.given_files}
    own = {**code.files, **{f"{key}.py": _encoded(text) for key, text in code.sources.items()}}
    instructors = tests.support | {name: _encoded(text) for name, text in tests.tests.items()}
    folders = tests.import_folders
    needed = _top_names((name for name in instructors if name.endswith(".py")), folders)
    needed = (needed | tests.imported_packages) - _top_names(student_files, folders)
    kept = {
        name: content
        for name, content in own.items()
        if name in student_files or not _is_in_the_way(name, needed, folders)
    }
    return kept | instructors


def displaced_helpers(assignment: Assignment, tests: CheckFile, code: Code) -> list[str]:
    """Return the student's own modules that the work imports, but that the project cannot hold."""
    asked_for = {*assignment.filenames, *assignment.given_files}
    if not (helpers := [key for key in code.sources if f"{key}.py" not in asked_for]):
        return []
    files = project_files(assignment, tests, code)
    displaced = [key for key in helpers if files.get(f"{key}.py") != _encoded(code.sources[key])]
    if not displaced:
        return []
    kept = (text for key, text in code.sources.items() if key not in displaced)
    statements = (statement for text in kept for statement in imports_in(text))
    imported = {name.partition(".")[0] for node in statements for name in modules_named_by(node)}
    return [f"{key}.py" for key in displaced if imported & _top_names([key], tests.import_folders)]


def _is_in_the_way(file: str, needed: set[str], folders: list[str]) -> bool:
    path = PurePosixPath(file)
    # A folder that pytest imports from would no longer be that, if it became a package.
    makes_a_package = any(path == PurePosixPath(folder, "__init__.py") for folder in folders)
    if path.name == CONFTEST or path.suffix == ".pyc" or makes_a_package:
        return True
    return file.endswith(tuple(all_suffixes())) and bool(needed & _top_names([file], folders))


def _top_names(files: Iterable[str], folders: list[str]) -> set[str]:
    """Return the names by which files, or their packages, can be imported from these folders."""
    prefixes = [f"{folder}/" if folder else "" for folder in folders]
    return {
        file.removeprefix(prefix).partition("/")[0].partition(".")[0]
        for file in files
        for prefix in prefixes
        if file.startswith(prefix)
    }


def _encoded(source: str) -> bytes:
    """Encode a source in the way that its first lines declare, which is how Python will read it."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(source.encode()).readline)
        return source.encode(encoding)
    except (SyntaxError, UnicodeError, LookupError):  # it was saved otherwise, and salvage copes
        return source.encode()
