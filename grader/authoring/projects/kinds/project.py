"""A solved project's files, and what can be read from them without running any."""

import ast
import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from importlib.util import decode_source
from pathlib import PurePosixPath

from grader.errors import UserError
from grader.files import guess_text
from grader.source.imports import modules_named_by

Function = ast.FunctionDef | ast.AsyncFunctionDef


def is_named_like_tests(path: str) -> bool:
    """Tell whether a file is named as pytest or unittest would have a file of tests named."""
    return bool(re.fullmatch(r"(tests?|test_.*|.*_tests?)\.py", posixpath.basename(path)))


class Project:
    """The files of a solved project, by relative POSIX path."""

    def __init__(self, files: Mapping[str, bytes], student: Collection[str]) -> None:
        """`student` has the files that students write, and is empty if they are not yet known."""
        self.files = files
        self.student = frozenset(student)
        self.python_files = sorted(path for path in files if path.endswith(".py"))
        self._taken_paths = set(files)

    def text(self, path: str) -> str:
        """Return a file's text, with plain line ends. Raises UserError if it has none."""
        if path.endswith(".py"):
            try:
                return decode_source(self.files[path])
            except (SyntaxError, UnicodeError) as error:
                raise UserError(f"it cannot be read: {error}", "Save it as UTF-8.", path) from None
        try:
            text: str | None = self.files[path].decode("utf-8-sig")
        except UnicodeError:
            text = guess_text(self.files[path])
        if text is None:
            raise UserError("it is not text", file=path)
        return text.replace("\r\n", "\n")

    def tree(self, path: str) -> ast.Module:
        """Return a new syntax tree of a file. Raises UserError if it is not valid Python."""
        try:
            return ast.parse(self.text(path), path)
        except (SyntaxError, ValueError) as error:
            raise UserError(f"it is not valid Python: {error}", file=path) from None

    def is_python(self, path: str) -> bool:
        """Tell whether a file is valid Python. A project may hold others, which nothing uses."""
        try:
            return path.endswith(".py") and bool(self.tree(path))
        except UserError:
            return False

    def imported_by(self, node: ast.AST, folder: str) -> set[str]:
        """Return the project's files that are imported under `node`, by code in `folder`."""
        found: set[str] = set()
        for statement in ast.walk(node):
            if isinstance(statement, ast.ImportFrom) and statement.level:
                home = posixpath.join(folder, *[".."] * (statement.level - 1))
                module = statement.module or ""
                names = [module, *(f"{module}.{alias.name}" for alias in statement.names)]
                found |= self._modules_at([home], names)
            elif isinstance(statement, ast.Import | ast.ImportFrom):
                found |= self._modules_at([folder, "", "src"], modules_named_by(statement))
        return found

    def imported_from(self, paths: Iterable[str]) -> set[str]:
        """Return these files, and those of the project that they import, at any remove."""
        found = list(paths)
        for path in found:
            if self.is_python(path):
                found += self.imported_by(self.tree(path), posixpath.dirname(path)) - set(found)
        return set(found)

    def named_in(self, text: str, folder: str = "") -> set[str]:
        """Return the project's files whose paths, from `folder`, are words of a text."""
        words = re.findall(r"[\w./+-]+", text)
        paths = {posixpath.normpath(posixpath.join(folder, word)) for word in words}
        return paths & self.files.keys()

    def subjects_among(self, used: Iterable[str]) -> tuple[str, ...]:
        """Return which files tests exercise, given the files that they import or run."""
        used = sorted(used)
        if self.student:
            return tuple(sorted(self.student & self.imported_from(used) or self.student))
        return tuple(path for path in used if self.is_python(path) and not _is_for_tests(path))

    def free_path(self, stem: str, folder: str = "") -> str:
        """Return a path for a new file of tests, which no file has or will be given.

        The name is not one that a test runner looks for. A test whose command is `pytest` would
        find itself, and run itself without end.
        """
        taken = {posixpath.basename(path) for path in self._taken_paths}
        stem = re.sub(r"\W+", "_", stem).strip("_")
        name, number = f"graded_{stem}.py", 1
        while name in taken:  # pytest cannot import two files of one name, even from two folders
            number += 1
            name = f"graded_{stem}_{number}.py"
        self._taken_paths.add(name)
        return posixpath.join(folder, name)

    def _modules_at(self, folders: list[str], modules: list[str]) -> set[str]:
        stems = [
            posixpath.normpath(posixpath.join(folder, *module.split(".")))
            for folder in folders
            for module in modules
        ]
        candidates = {stem + ending for stem in stems for ending in (".py", "/__init__.py")}
        return candidates & self.files.keys()


def _is_for_tests(path: str) -> bool:
    parts = PurePosixPath(path).parts
    return is_named_like_tests(path) or not {"test", "tests", "conftest.py"}.isdisjoint(parts)
