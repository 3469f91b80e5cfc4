"""The files of the plain run: a student's work, with the instructor's files put back."""

import io
import tokenize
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
    imported = {_top_name(name) for name in instructors if name.endswith(".py")}
    imported = (imported | tests.imported_packages) - set(map(_top_name, student_files))
    kept = {
        name: content
        for name, content in own.items()
        if name in student_files or not _is_in_the_way(PurePosixPath(name), imported)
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
    return [f"{key}.py" for key in displaced if _top_name(key) in imported]


def _is_in_the_way(path: PurePosixPath, imported: set[str]) -> bool:
    if path.name == CONFTEST or path.suffix == ".pyc" or str(path) == "__init__.py":
        return True
    is_importable = path.name.endswith(tuple(all_suffixes()))
    return is_importable and _top_name(str(path)) in imported


def _top_name(file: str) -> str:
    """Return the name under which a file, or the package that holds it, would be imported."""
    return file.partition("/")[0].partition(".")[0]


def _encoded(source: str) -> bytes:
    """Encode a source in the way that its first lines declare, which is how Python will read it."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(source.encode()).readline)
        return source.encode(encoding)
    except (SyntaxError, UnicodeError, LookupError):  # it was saved otherwise, and salvage copes
        return source.encode()
