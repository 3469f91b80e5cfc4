"""Make a Project from files that are named one by one, as `statgrade import pytest` does."""

import ast
from dataclasses import dataclass
from pathlib import Path

from grader.authoring.projects.kinds import written_tests
from grader.authoring.projects.project import Files, Project
from grader.authoring.projects.reading import read_project
from grader.authoring.projects.roles import used_by_students
from grader.authoring.projects.starters import starter_for
from grader.errors import UserError
from grader.files import read_files
from grader.grading.check_file import CONFTEST
from grader.source.imports import imports_in, modules_named_by


@dataclass(frozen=True)
class Sources:
    """The instructor's files. The first solution is the module, or the package, called NAME."""

    solutions: tuple[Path, ...]
    tests: tuple[Path, ...]
    starter: Path | None = None
    support: tuple[Path, ...] = ()


def project_of(sources: Sources, name: str) -> Project:
    """Lay the files out as one project, in which the tests can import the solution by its name."""
    solution = _solution_files(sources, name)
    tests = _test_files(sources, name)
    test_files = _contents(tests)
    _require_the_imported_name(sources.solutions[0], name, test_files, sources.support)
    support = _support(sources, {*solution.values(), *tests.values()})
    project = Project(_contents(solution), {}, test_files, has_starter=bool(sources.starter))
    project.originals = {file: str(path) for file, path in (solution | tests).items()}
    for made in written_tests(support | project.solution | project.tests, solution, list(tests)):
        for origin in project.tests.keys() & set(made.origins):
            support[origin] = project.tests.pop(origin)
        project.add_written_tests(made)
    for index, (file, path) in enumerate(solution.items()):
        if sources.starter and not index:
            project.starter[file] = sources.starter.read_bytes()
        else:
            project.starter[file] = starter_for(path, name, project)
    given = used_by_students(project, support)
    project.given = {file: content for file, content in support.items() if file in given}
    project.hidden = {file: content for file, content in support.items() if file not in given}
    project.leave_gradescope_folders()
    return project


def _require_the_imported_name(
    solution: Path, name: str, tests: Files, support: tuple[Path, ...]
) -> None:
    """Refuse tests that import the solution only by its old name. It would pass for a library."""
    texts = (content.decode("utf-8-sig", "replace") for content in tests.values())
    imports = (node for text in texts for node in imports_in(text))
    imported = {module.partition(".")[0] for node in imports for module in modules_named_by(node)}
    imported -= {path.stem for path in support}
    if name not in imported and solution.stem in imported:
        raise UserError(
            f"the tests import `{solution.stem}`, and not `{name}`",
            f"Give `{solution.stem}` as NAME, or use `statgrade import project`, which takes any.",
        )


def _contents(files: dict[str, Path]) -> Files:
    return {name: path.read_bytes() for name, path in files.items()}


def _solution_files(sources: Sources, name: str) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for index, path in enumerate(map(Path.resolve, sources.solutions)):
        path = path.parent if path.name == "__init__.py" else path
        called = path.stem if index else name
        if path.is_dir():
            code = (file for file in read_project(path) if file.endswith(".py"))
            ordered = sorted(code, key=lambda file: file.endswith("__init__.py"))
            files |= {f"{called}/{file}": path / file for file in ordered}
        else:
            files[f"{called}.py"] = path
    if not files:
        raise UserError("it holds no Python file", "Name a right answer.", sources.solutions[0])
    return files


def _test_files(sources: Sources, name: str) -> dict[str, Path]:
    paths = list(map(Path.resolve, sources.tests))
    files = {path.relative_to(_home_of(path)).as_posix(): path for path in paths}
    if len(files) < len(set(paths)):
        remedy = "Use `statgrade import project`, which keeps each in its folder."
        raise UserError("two files of tests have the same name", remedy)
    if len(files) == 1 and paths[0].suffix == ".py" and _home_of(paths[0]) == paths[0].parent:
        return {f"test_{name}.py": paths[0]}
    return files


def _home_of(tests: Path) -> Path:
    """Return the folder of a file of tests; or if it imports relatively, that of its package."""
    imports = imports_in(tests.read_text("utf-8-sig", "replace"))
    is_relative = any(isinstance(node, ast.ImportFrom) and node.level for node in imports)
    is_package = {folder: (folder / "__init__.py").is_file() for folder in tests.parents}
    return next(folder for folder in tests.parents if not (is_relative and is_package[folder]))


def _support(sources: Sources, taken: set[Path]) -> Files:
    """Return the helpers and data, by their paths from the tests or else from the solution.

    A conftest.py comes unasked, as does the `__init__.py` of the tests' package.
    """
    tests = list(map(Path.resolve, sources.tests))
    homes = [*map(_home_of, tests), sources.solutions[0].resolve().parent]
    unasked = [file.with_name(CONFTEST) for file in tests]
    for file in tests:
        packages = (folder for folder in file.parents if _home_of(file) in folder.parents)
        unasked += [folder / "__init__.py" for folder in packages]
    files: Files = {}
    for path in (*filter(Path.is_file, unasked), *map(Path.resolve, sources.support)):
        home = next((home for home in homes if home in path.parents), path.parent)
        own = {path.relative_to(home).as_posix(): path.read_bytes()} if path.is_file() else {}
        # A folder of helpers may hold the solution and the tests too.
        files |= {
            name: content
            for name, content in (own or read_files(path, home)).items()
            if (home / name).resolve() not in taken
        }
    return files
