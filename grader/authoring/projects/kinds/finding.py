"""Tell which kind of tests each file holds, and have the pytest file for it written."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping

from grader.authoring.projects.kinds import doctests
from grader.authoring.projects.kinds.check50_checks import check50_tests
from grader.authoring.projects.kinds.check50_settings import SETTINGS_NAMES, is_check50_file
from grader.authoring.projects.kinds.classroom import classroom_tests
from grader.authoring.projects.kinds.classroom_settings import (
    is_table,
    is_workflow,
    read_table,
    read_workflow,
)
from grader.authoring.projects.kinds.expected_prints import PrintingCode
from grader.authoring.projects.kinds.hand_run_tests import tests_in
from grader.authoring.projects.kinds.ok_tests import is_ok_settings, ok_tests
from grader.authoring.projects.kinds.printing_tests import printing_tests
from grader.authoring.projects.kinds.project import Project, is_named_like_tests
from grader.authoring.projects.kinds.scripts import is_script, script_tests, shell_script_tests
from grader.authoring.projects.kinds.written import WrittenTests
from grader.errors import UserError

# In a file of tests, in pytest's settings, or in OK's.
_ASKS_FOR_DOCTESTS = re.compile(rb'import doctest|--doctest|: *"doctest"')


def written_tests(
    files: Mapping[str, bytes], student: Collection[str], chosen: Collection[str] | None
) -> list[WrittenTests]:
    """Return a pytest file for each of the project's tests that pytest cannot grade as they are.

    `files` is the solved project, by relative POSIX path. `student` has the files that students
    write, and may be empty. `chosen` has the files of tests, or is None to have them found.
    Scripts, and tests that only print, are run on the solution. Raises UserError for a file that
    cannot be read.
    """
    project = Project(files, student)
    if missing := sorted(set(chosen or ()) - files.keys()):
        raise UserError("there is no such file in the project", file=missing[0])
    paths = _found(project) if chosen is None else sorted(chosen)
    # Tools that run other files come first, since those files are then not tests in themselves.
    paths.sort(key=lambda path: _turn(project, path))
    written: list[WrittenTests] = []
    for path in paths:
        if not any(path in tests.origins for tests in written):
            written += filter(None, [_tests_from(project, path, paths)])
    return written


def _turn(project: Project, path: str) -> int:
    if posixpath.basename(path) in SETTINGS_NAMES or is_ok_settings(project, path):
        return 0
    if is_check50_file(project, path) or is_workflow(project, path) or is_table(project, path):
        return 1
    return 3 if path.endswith(".py") else 2


def _found(project: Project) -> list[str]:
    """Return the files that may hold tests, when none are named."""
    paths = sorted(project.files)
    in_github = [path for path in paths if path.startswith(".github/workflows/")]
    workflows = [path for path in in_github if is_workflow(project, path)]
    tables = [path for path in paths if posixpath.basename(path) == "autograding.json"]
    # A workflow with its own steps does not read the table, which may be left from before.
    found = workflows or tables[:1]
    found += [path for path in paths if _seems_to_hold_tests(project, path)]
    return found + list(_modules_with_doctests(project, found))


def _seems_to_hold_tests(project: Project, path: str) -> bool:
    if is_check50_file(project, path) or is_ok_settings(project, path):
        return True
    if path.endswith(doctests.TEXT_SUFFIXES):
        is_named = re.search(r"(^|[/_.-])(doc)?tests?([/_.-]|$)", path)
        return bool(is_named) and doctests.has_examples(project, path)
    if path in project.student or not (is_named_like_tests(path) and project.is_python(path)):
        return False
    tree = project.tree(path)
    return bool(tests_in(tree) or (is_script(tree) and PrintingCode(project, path).uses_work))


def _modules_with_doctests(project: Project, others: list[str]) -> Iterator[str]:
    """Yield the student's modules whose examples are tests.

    Beside other tests, examples are only illustrations, unless the project says to run doctests.
    """
    runners = [*others, *(path for path in doctests.PYTEST_SETTINGS if path in project.files)]
    are_tests = not others or any(
        _ASKS_FOR_DOCTESTS.search(project.files[path]) for path in runners
    )
    for path in sorted(project.student or project.subjects_among(project.python_files)):
        is_run = are_tests or b"doctest.testmod" in project.files[path]
        is_new = path.endswith(".py") and path not in others
        if is_run and is_new and doctests.has_examples(project, path):
            yield path


def _tests_from(project: Project, path: str, all_paths: list[str]) -> WrittenTests | None:
    """Return the pytest file for one file, or None if it is pytest's own, a helper or data."""
    if is_check50_file(project, path):
        return check50_tests(project, path)
    if is_ok_settings(project, path):
        return ok_tests(project, path)
    if is_workflow(project, path):
        return classroom_tests(project, path, read_workflow(project, path))
    if is_table(project, path):
        return classroom_tests(project, path, read_table(project, path))
    if path.endswith((".sh", ".bash")):
        return shell_script_tests(project, path)
    has_examples = doctests.has_examples(project, path)
    if not path.endswith(".py"):
        return doctests.text_file_tests(project, path) if has_examples else None
    if not project.is_python(path) or posixpath.basename(path) == "conftest.py":
        return None  # pytest will say what is wrong with it
    tree = project.tree(path)
    if has_examples and not is_named_like_tests(path):
        return doctests.module_tests(project, path)
    if tests_in(tree):
        return printing_tests(project, path)
    others = [other for other in all_paths if other != path]
    if is_script(tree) and not _serves_other_tests(project, path, others):
        return script_tests(project, path)
    return doctests.module_tests(project, path) if has_examples else None


def _serves_other_tests(project: Project, path: str, others: list[str]) -> bool:
    """Tell whether a script is a helper of the other files of tests, or only starts them."""
    is_runner = re.search(r"(?m)^\s*(import|from) .*\b(unittest|pytest)\b", project.text(path))
    if is_runner and any(
        tests_in(project.tree(file)) for file in filter(project.is_python, others)
    ):
        return True
    return path in project.imported_from(others)
