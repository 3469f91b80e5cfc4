"""Hold the student's own `import` statements in the plain run to the assignment's rules."""

import builtins
import sys
from pathlib import Path
from typing import Any

from grader.protocol.messages import Load, top_names
from grader.runner.importing import not_allowed
from grader.runner.plain.tampering import TamperWatch


def enforce_import_rules(load: Load, watch: TamperWatch | None) -> None:
    """Refuse what `imports` does not allow, and show `watch` the rest. Others import as usual."""
    if load.allow is None and not load.forbid and not watch:
        return
    real_import = builtins.__import__
    student_files = {str(Path(f"{key}.py").absolute()) for key in load.sources}
    own = top_names(load.sources, load.python_path)
    always_allowed = {*sys.stdlib_module_names, "numpy", *own}

    def checked_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        is_students = globals and globals.get("__file__") in student_files
        # A notebook's cell has no file, and shares its globals with the tests.
        if load.has_shell and not is_students:
            is_students = sys._getframe(1).f_code.co_filename == f"{load.main}.py"
        if level or not is_students:
            return real_import(name, globals, locals, fromlist, level)
        package = name.partition(".")[0]
        is_unlisted = load.allow is not None and package not in {*always_allowed, *load.allow}
        if package in load.forbid or is_unlisted:
            raise not_allowed(package)
        module = real_import(name, globals, locals, fromlist, level)
        if watch:
            for imported in (name, *(f"{name}.{member}" for member in fromlist or ())):
                watch.note_import(imported)
        return module

    builtins.__import__ = checked_import
