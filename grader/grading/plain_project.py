"""The files of the plain run: a student's work, with the instructor's files put back."""

import io
import tokenize
from collections.abc import Collection
from importlib.machinery import all_suffixes
from pathlib import PurePosixPath

from grader.grading.check_file import CONFTEST, CheckFile
from grader.sandbox.session import Code


def project_files(tests: CheckFile, code: Code, student_files: Collection[str]) -> dict[str, bytes]:
    """Return a fresh copy of the project. `student_files` are those that the assignment asks for.

    Left out is any other file of the student's that pytest would obey, or that Python would import
    in the place of one that the tests need.
    """
    own = {**code.files, **{f"{key}.py": _encoded(text) for key, text in code.sources.items()}}
    instructors = {**tests.support, tests.path.name: _encoded(tests.source)}
    imported = {_top_name(name) for name in instructors if name.endswith(".py")}
    imported = (imported | tests.imported_packages) - set(map(_top_name, student_files))
    kept = {
        name: content
        for name, content in own.items()
        if name in student_files or not _is_in_the_way(PurePosixPath(name), imported)
    }
    return kept | instructors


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
