"""Read a folder of check50's checks, with check50's own reader of `.cs50.yml`."""

import ast
import importlib.util
import posixpath
import re
from dataclasses import dataclass

import yaml

from grader.authoring.projects.kinds.project import Project
from grader.errors import UserError

SETTINGS_NAMES = (".cs50.yml", ".cs50.yaml")


@dataclass(frozen=True)
class CheckFolder:
    """A set of checks, as it lies in the project."""

    folder: str
    # The files that it was read from.
    origins: tuple[str, ...]
    tree: ast.Module
    # The tag and the pattern of each line under `files`.
    rules: list[tuple[str, str]]
    packages: list[str]


def is_check50_file(project: Project, path: str) -> bool:
    """Tell whether a file is check50's settings, or defines or imports checks."""
    content = project.files[path]
    if posixpath.basename(path) in SETTINGS_NAMES:
        return bool(re.search(rb"(?m)^check50 *:(?! *false)", content))
    imports_it = re.search(rb"(?m)^(import|from) check50\b", content)
    has_checks = re.search(rb"@(check50\.)?check\(|import_checks\(", content)
    return path.endswith(".py") and bool(imports_it and has_checks)


def settings_in(project: Project, folder: str) -> str | None:
    """Return the path of a folder's settings for check50, if it has any."""
    paths = (posixpath.join(folder, name) for name in SETTINGS_NAMES)
    return next((p for p in paths if p in project.files and is_check50_file(project, p)), None)


def read_checks(project: Project, path: str) -> CheckFolder:
    """Read the checks that a file holds, or that a file of settings stands for."""
    if not importlib.util.find_spec("check50"):
        remedy = "Run: python -m pip install check50"
        raise UserError("its checks need check50, which is not installed here", remedy, path)
    import lib50
    from check50 import _simple, internal

    folder = posixpath.dirname(path)
    settings_path = settings_in(project, folder)
    if not settings_path:
        return CheckFolder(folder, (path,), project.tree(path), [], [])
    try:
        loaded = internal.CONFIG_LOADER.load(project.text(settings_path))
        settings = loaded if isinstance(loaded, dict) else {}
        rules = [(rule.tag, rule.value) for rule in settings.get("files") or ()]
        packages = list(settings.get("dependencies") or ())
        checks = settings.get("checks", "__init__.py") if path == settings_path else None
        if isinstance(checks, dict):
            tree = ast.parse(_simple.compile(checks))
            return CheckFolder(folder, (settings_path,), tree, rules, packages)
    except (
        *(lib50.Error, yaml.YAMLError, _simple.CompileError),
        *(AttributeError, NameError, SyntaxError, TypeError),  # its reader lets these through
    ) as error:
        raise UserError(f"check50 cannot read it: {error}", file=settings_path) from None
    if checks:
        path = posixpath.normpath(posixpath.join(folder, str(checks)))
    if path not in project.files:
        raise UserError(f"its checks, `{path}`, are not in the project", file=settings_path)
    return CheckFolder(folder, (settings_path, path), project.tree(path), rules, packages)
