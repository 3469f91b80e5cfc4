"""Import a course's own Python files. They are the instructor's, and trusted."""

import ast
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from grader.errors import UserError
from grader.model.course import Course


def use_reference(course: Course) -> None:
    """Make `import reference` mean this course's package, as it now is on disk."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "reference"]:
        del sys.modules[name]
    spec = ModuleSpec("reference", None, is_package=True)
    spec.submodule_search_locations = [str(course.reference)]
    sys.modules["reference"] = importlib.util.module_from_spec(spec)
    importlib.invalidate_caches()


def read_source(file: Path) -> tuple[str, ast.Module]:
    with _authored(file):
        text = importlib.util.decode_source(file.read_bytes())
        return text, ast.parse(text)


def import_solution(course: Course, name: str) -> ModuleType:
    with _authored(course.solution(name)):
        return importlib.import_module(f"reference.{name}")


def import_optional(file: Path) -> ModuleType:
    """The module in `file`; an empty one if there is no such file."""
    module = ModuleType(f"{file.parent.name}.{file.stem}")
    if file.exists():
        module.__file__ = str(file)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        with _authored(file):
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module


@contextmanager
def without_bytecode() -> Iterator[None]:
    """Cached bytecode is trusted by the second, so a quick edit of a check could go unseen."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


@contextmanager
def _authored(file: Path) -> Iterator[None]:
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
