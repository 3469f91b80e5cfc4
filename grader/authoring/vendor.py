"""The engine as files to take along: no handout, workflow or bundle installs it by name."""

import re
import sys
from collections.abc import Collection, Iterable
from importlib import metadata

from grader.errors import UserError
from grader.grading.requirements import installed_plugins
from grader.model.course import Course
from grader.model.versions import providers_of
from grader.paths import PACKAGE, TEMPLATES
from grader.sandbox.libraries import imported_by
from grader.source.imports import imports_in, modules_named_by

# The pinned packages are known to exist for this Python.
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def engine_files(
    modules: Iterable[str] = ("**/*.py",), templates: Iterable[str] = ("**/*",)
) -> dict[str, bytes]:
    """The bundled course, with its solutions, always stays behind."""
    trees = (("grader", PACKAGE, modules), ("grader/bundled/templates", TEMPLATES, templates))
    return {
        f"{target}/{file.relative_to(root).as_posix()}": file.read_bytes()
        for target, root, patterns in trees
        for pattern in patterns
        for file in sorted(root.glob(pattern))
        if file.is_file() and not file.is_relative_to(root / "bundled")
    }


def modules_run_by(*entries: str, without: Collection[str] = ()) -> list[str]:
    """The engine's files that these modules import, directly or not."""
    found: dict[str, str] = {}
    wanted = list(entries)
    for name in wanted:
        path = PACKAGE.joinpath(*name.split(".")[1:])
        file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        if name in found or name in without or not (name.startswith("grader") and file.is_file()):
            continue
        found[name] = file.relative_to(PACKAGE).as_posix()
        wanted.append(name.rpartition(".")[0])
        for statement in imports_in(file.read_text(encoding="utf-8")):
            wanted += modules_named_by(statement)
    return list(found.values())


def requirements(course: Course, graded: str, *more: str) -> bytes:
    """What grading needs, at the versions installed here, so that the scores are the same.

    Only the assignment `graded` must have all its libraries here.
    """
    declared = metadata.requires("statgrade") or []
    names = {re.split(r"[^\w.-]", need)[0] for need in declared if "extra ==" not in need}
    allowed = {
        module
        for name in course.names
        for module in course.assignment(name).config.imports.allow or ()
    }
    code = (file.read_text("utf-8", "replace") for file in course.reference.rglob("*.py"))
    allowed |= {module.partition(".")[0] for source in code for module in imported_by([source])}
    plugins = installed_plugins(course.assignment(graded).config.plugins)
    allowed |= {re.split(r"[.:]", plugin)[0] for plugin in plugins}
    for module in allowed - {*names, *course.names, *sys.stdlib_module_names}:
        providers = providers_of(module)
        if not providers and module in (course.assignment(graded).config.imports.allow or ()):
            problem = f"students may import `{module}`, but it is not installed here"
            raise UserError(problem, "Install it beside statgrade.", course.exercises)
        names.update(providers)
    lines = [*(f"{name}=={metadata.version(name)}" for name in sorted(names)), *more]
    if (own := course.root / "requirements.txt").exists():
        lines.append(own.read_text(encoding="utf-8-sig"))
    return "".join(f"{line}\n" for line in lines).encode()
