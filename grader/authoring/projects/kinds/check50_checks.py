"""Write a test for each of check50's checks. The test runs the check with check50 itself."""

import ast
import glob
import posixpath
from graphlib import CycleError, TopologicalSorter

from grader.authoring.projects.kinds.check50_code import CheckCode, check_code, dependency_of
from grader.authoring.projects.kinds.check50_settings import CheckFolder, read_checks
from grader.authoring.projects.kinds.project import Project, is_named_like_tests
from grader.authoring.projects.kinds.statements import (
    called_name,
    is_future_import,
    rename,
    strings_in,
)
from grader.authoring.projects.kinds.writing import file_source, helper_source, name_for_test
from grader.authoring.projects.kinds.written import WrittenTests
from grader.errors import UserError
from grader.source.statements import bound_by


def check50_tests(project: Project, path: str) -> WrittenTests:
    """Return the pytest file for the checks that a file holds, or that its settings name."""
    checks = read_checks(project, path)
    code = check_code(project, checks)
    whole = ast.Module([*code.others, *code.checks.values()], [])
    work = _folder_of_work(project, checks, code, whole)
    included = _included_files(project, checks.folder, whole)
    subjects = _subjects(project, checks, work, whole, included | set(code.origins))
    if checks.folder != work and checks.folder:
        included = {file for file in project.files if file.startswith(f"{checks.folder}/")}
    elif _includes_by_expression(whole):
        included = {file for file in project.files if file.startswith(checks.folder)}
    needed = sorted(included - {*code.origins, *subjects, *project.student})
    # The student's own tests are run by the checks, and are not tests of the assignment.
    students_tests = list(filter(is_named_like_tests, subjects))
    if project.student and (unnamed := set(students_tests) - project.student):
        problem = f"its checks ask students for `{min(unnamed)}`"
        raise UserError(problem, "Name each file that students write with --student.", path)
    notes = [f"{path}: check50 talks to programs through pipes here, and not through a terminal"]
    if checks.packages:
        notes.append(f"{path}: install its `dependencies` yourself: {', '.join(checks.packages)}")
    rules = checks.rules + _rules_against_included_folders(checks.folder, work, needed)
    settings = f"{work or '.'!r}, {checks.folder or '.'!r}, {rules!r}"
    return WrittenTests(
        origins=(*code.origins, *needed, *students_tests),
        path=project.free_path("check50"),
        source=_source(code, settings, path),
        points={},
        subjects=subjects,
        notes=tuple(notes),
        needed=tuple(needed),
    )


def _folder_of_work(project: Project, checks: CheckFolder, code: CheckCode, whole: ast.AST) -> str:
    """Return where check50 runs: the project's root, unless the work is only beside the checks."""
    text = " ".join(strings_in(whole))
    included = _included_files(project, checks.folder, whole)
    beside = project.named_in(text, checks.folder) - included - set(code.origins)
    at_root = project.named_in(text) - set(code.origins)
    return checks.folder if beside and not at_root else ""


def _arguments_of(function: str, whole: ast.AST) -> list[ast.expr]:
    calls = (node for node in ast.walk(whole) if isinstance(node, ast.Call))
    return [argument for call in calls if called_name(call) == function for argument in call.args]


def _included_files(project: Project, folder: str, whole: ast.AST) -> set[str]:
    """Return the files that `check50.include` is given by name, or by their folder's name."""
    names = (text for argument in _arguments_of("include", whole) for text in strings_in(argument))
    paths = tuple(posixpath.normpath(posixpath.join(folder, name)) + "/" for name in names)
    return {file for file in project.files if f"{file}/".startswith(paths)}


def _includes_by_expression(whole: ast.AST) -> bool:
    return not all(isinstance(node, ast.Constant) for node in _arguments_of("include", whole))


def _subjects(
    project: Project, checks: CheckFolder, work: str, whole: ast.AST, not_work: set[str]
) -> tuple[str, ...]:
    """Return the Python files that must exist for the checks, or else those that they name."""
    required = [pattern for tag, pattern in checks.rules if tag == "require"]
    required += [text for node in _arguments_of("exists", whole) for text in strings_in(node)]
    for words in (required, strings_in(whole)):
        named = project.named_in(" ".join(words), work) - not_work
        if found := sorted(file for file in named if file.endswith(".py")):
            return tuple(found)
    return project.subjects_among(project.imported_from(not_work) - not_work)


def _rules_against_included_folders(
    folder: str, work: str, needed: list[str]
) -> list[tuple[str, str]]:
    """Return rules that keep the checks' folders out of the work, so that they can be included."""
    paths = (posixpath.relpath(file, work or ".") for file in needed)
    if folder != work:
        paths = (f"{posixpath.relpath(folder, work or '.')}/" for _ in needed[:1])
    folders = {path.rpartition("/")[0] for path in paths if "/" in path}
    return [("exclude", glob.escape(name) + "/**") for name in sorted(folders)]


def _source(code: CheckCode, settings: str, path: str) -> str:
    """Return the pytest file. Only a check that others depend on stands outside its test."""
    helpers = helper_source("check50_runs") + (
        '\n\n\ndef run_check(check):\n    """Run a check on this project."""\n'
        f"    run_with_check50(check, {settings})"
    )
    _avoid_clashes(code, ast.parse(helpers))
    shared = _dependencies_in_order(code, path)
    tests: dict[str, str] = {}
    for name, check in code.checks.items():
        check.name = f"check_{name}"
        if isinstance(dependency := dependency_of(check), ast.Name):
            dependency.id = f"check_{dependency.id}"
        title = ast.get_docstring(check) or name.replace("_", " ")
        test_name = name_for_test(name, tests)
        test = ast.parse(f"def {test_name}():\n {title!r}\n run_check({check.name})").body[0]
        assert isinstance(test, ast.FunctionDef)
        if name not in shared:
            test.body.insert(1, check)
        tests[test_name] = ast.unparse(test)
    first = [ast.unparse(node) for node in code.others if is_future_import(node)]
    others = [node for node in code.others if not is_future_import(node)]
    shared_code = [ast.unparse(node) for node in (*others, *map(code.checks.__getitem__, shared))]
    return file_source([*first, helpers, *shared_code, *tests.values()])


def _dependencies_in_order(code: CheckCode, path: str) -> list[str]:
    """Return the checks that others depend on, each after the one that it depends on itself."""
    graph = {
        name: [ast.unparse(dependency)]
        for name, check in code.checks.items()
        if (dependency := dependency_of(check))
    }
    depended_on = {names[0] for names in graph.values()}
    try:
        return [name for name in TopologicalSorter(graph).static_order() if name in depended_on]
    except CycleError:
        raise UserError("its checks depend on each other in a circle", file=path) from None


def _avoid_clashes(code: CheckCode, helpers: ast.Module) -> None:
    """Rename what pytest would take for a test, and what has a name that the new file needs."""
    taken = {name for node in helpers.body for name in bound_by(node)}
    taken |= {f"check_{name}" for name in code.checks}
    same = set(map(ast.dump, helpers.body))
    new_names = {
        name: f"own_{name}"
        for node in code.others
        if not isinstance(node, ast.Import) and ast.dump(node) not in same
        for name in bound_by(node)
        if name in taken or name.startswith("test")
    }
    for node in (*code.others, *code.checks.values()):
        rename(node, new_names)
