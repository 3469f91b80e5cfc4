"""Import a course's own Python files. They are the instructor's, and trusted."""

import ast
import importlib
import importlib.util
import io
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from grader.errors import UserError
from grader.model.course import Assignment, Course

# Folders from which a solution's further files have been imported.
_OWN_FOLDERS: set[str] = set()


def is_of_reference(module: str) -> bool:
    """Tell whether a module's name is that of one in the course's `reference` package."""
    return module.startswith("reference.")


def forget_reference_modules() -> None:
    """Make the next import of each of the reference's modules run it anew."""
    for name in list(filter(is_of_reference, sys.modules)):
        del sys.modules[name]
        vars(sys.modules["reference"]).pop(name.partition(".")[2], None)


def use_reference(course: Course) -> None:
    """Make `import reference` mean this course's package, as it now is on disk."""
    forget_reference_modules()
    spec = ModuleSpec("reference", None, is_package=True)
    spec.submodule_search_locations = [str(course.reference.resolve())]
    sys.modules["reference"] = importlib.util.module_from_spec(spec)
    importlib.invalidate_caches()
    # Another assignment's modules may have the same names.
    for name, module in list(sys.modules.items()) if _OWN_FOLDERS else ():
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(tuple(_OWN_FOLDERS)):
            del sys.modules[name]


@contextmanager
def running_here(course: Course, assignment: Assignment) -> Iterator[None]:
    """Let the author's code run in this process as it does in a student's, and print nothing."""
    folders = [course.solution_folder(assignment.name), assignment.folder / "given"]
    own = [str(folder.resolve()) for folder in folders if folder.is_dir()]
    _OWN_FOLDERS.update(own)
    path, sys.path = sys.path, [*own, *sys.path]
    try:
        with (
            chdir(course.exercises),
            redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            without_bytecode(),
        ):
            yield
    finally:
        sys.path = path


def read_source(file: Path) -> tuple[str, ast.Module]:
    """Return the text and the syntax tree of one of the course's files."""
    with _reporting_errors_in(file):
        text = importlib.util.decode_source(file.read_bytes())
        return text, ast.parse(text)


def functions_in(tree: ast.Module) -> dict[str, ast.FunctionDef | ast.AsyncFunctionDef]:
    """Return the top-level functions by name, and the methods as `Class.method`."""
    scopes = [("", tree.body)]
    scopes += [(f"{node.name}.", node.body) for node in tree.body if isinstance(node, ast.ClassDef)]
    return {
        prefix + node.name: node
        for prefix, body in scopes
        for node in body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    }


def import_solution(course: Course, name: str) -> ModuleType:
    """Import an assignment's reference solution into this process."""
    with _reporting_errors_in(course.solution(name)):
        return importlib.import_module(f"reference.{name}")


def import_optional(file: Path) -> ModuleType:
    """Import the module in `file`, or return an empty module if there is no such file."""
    module = ModuleType(f"{file.parent.name}.{file.stem}")
    if file.exists():
        module.__file__ = str(file)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        with _reporting_errors_in(file):
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module


@contextmanager
def without_bytecode() -> Iterator[None]:
    """Write no bytecode for the modules that are imported in this context.

    Python validates cached bytecode by a time in whole seconds, so a quick edit of a check could
    otherwise go unseen.
    """
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


@contextmanager
def _reporting_errors_in(file: Path) -> Iterator[None]:
    """Turn an exception from an author's file into a UserError that names its line."""
    try:
        with without_bytecode():
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise UserError(
            f"{type(error).__name__}: {error}",
            "Mend the file so that it imports." if file.exists() else "Create the file.",
            file,
            f"line {line}" if line else "",
        ) from None
