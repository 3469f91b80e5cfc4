"""Follow the imports among the files of one project, without running any."""

import ast
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping

from grader.source.imports import imports_in, modules_named_by


def files_reached(
    start: Iterable[str], files: Mapping[str, bytes], python_path: Collection[str] = ()
) -> list[str]:
    """Return the files of `start`, and each of `files` that importing those would import too."""
    reached = list(dict.fromkeys(start))
    for file in reached:  # it grows
        imported = dict.fromkeys(files_imported_by(file, files, python_path))
        reached += [name for name in imported if name not in reached]
    return reached


def files_imported_by(
    file: str, files: Mapping[str, bytes], python_path: Collection[str] = ()
) -> Iterator[str]:
    """Yield each of `files` that one of them imports, with the `__init__.py` of every package."""
    if not file.endswith(".py"):
        return
    home, own_name = place_on_path(file, files)
    yield from files_of_module(own_name.rpartition(".")[0], home, files)
    for node in imports_in(files[file].decode("utf-8-sig", "replace")):
        folders: Iterable[str] = ["", home, *python_path]
        if isinstance(node, ast.ImportFrom) and node.level:
            folders = ["/".join(file.split("/")[: -node.level])]
            package = f"{node.module}." if node.module else ""
            modules = [node.module or "", *(package + alias.name for alias in node.names)]
        else:
            modules = modules_named_by(node)
        for folder in folders:
            for module in modules:
                yield from files_of_module(module, folder, files)


def files_of_module(module: str, folder: str, files: Collection[str]) -> Iterator[str]:
    """Yield those of `files` that run when a dotted name is imported from a folder."""
    for part in filter(None, module.split(".")):
        folder = posixpath.join(folder, part)
        yield from (name for name in (f"{folder}/__init__.py", f"{folder}.py") if name in files)


def place_on_path(file: str, files: Collection[str]) -> tuple[str, str]:
    """Return the nearest folder above a file that is no package, and its dotted name from there.

    That is the folder that pytest puts on Python's path for a file of tests.
    """
    folder, name = posixpath.split(file.removesuffix(".py"))
    while folder and f"{folder}/__init__.py" in files:
        folder, package = posixpath.split(folder)
        name = f"{package}.{name}"
    return folder, name
