"""Write a test for each of GitHub Classroom's."""

import re

from grader.authoring.projects.kinds.classroom_settings import ClassroomTest
from grader.authoring.projects.kinds.commands import command_for, without_installing
from grader.authoring.projects.kinds.project import Project, is_named_like_tests
from grader.authoring.projects.kinds.reporting_style import OwnCode
from grader.authoring.projects.kinds.writing import (
    file_source,
    function_source,
    helper_source,
    name_for_test,
)
from grader.authoring.projects.kinds.written import WrittenTests
from grader.errors import UserError


def classroom_tests(project: Project, path: str, tests: list[ClassroomTest]) -> WrittenTests:
    """Return the pytest file for the tests that were read from `path`."""
    if not tests:
        raise UserError("it has no tests", file=path)
    functions: dict[str, str] = {}
    points: dict[str, float] = {}
    used: set[str] = set()
    secret: set[str] = set()
    dropped: list[str] = []
    for test in tests:
        if test.points < 0:
            raise UserError("its points are negative", file=path, place=test.name)
        setup, installing_first = without_installing(test.setup)
        line, installing = without_installing(test.command)
        dropped += installing_first + installing
        if not line:
            raise UserError("it has no command that tests anything", file=path, place=test.name)
        commands = [command_for(project, setup)] if setup else []
        commands.append(command_for(project, line, test.typed))
        files = {file for command in commands for file in command.files}
        own_secret = {file for file in files if _is_part_of_test(project, file, test)}
        used, secret = used | files, secret | own_secret
        # A handout gets the hidden files that its public tests name.
        statements = [f"require_files({sorted(own_secret)!r})"] if own_secret else []
        statements += [command.call for command in commands[:-1]]
        statements += _comparing(test, commands[-1].call, path)
        name = name_for_test(test.name.lower(), functions)
        functions[name] = function_source(name, test.name or line, statements)
        points[name] = test.points
    notes = [f"{path}: statgrade's time limit stands in for each `timeout`"]
    notes += [f"{path}: `{line}` is not run: install beforehand" for line in dict.fromkeys(dropped)]
    imported = project.imported_from(secret)
    return WrittenTests(
        origins=(path, *sorted(secret)),
        path=project.free_path("autograding"),
        source=file_source([helper_source("commands"), *functions.values()]),
        points=points if any(points.values()) else {},
        subjects=project.subjects_among((used | imported) - secret),
        notes=tuple(notes),
        needed=tuple(sorted(secret)),
    )


def _is_part_of_test(project: Project, file: str, test: ClassroomTest) -> bool:
    """Tell whether a file that a command uses is the instructor's means of testing."""
    if file in project.student:
        return False
    if not file.endswith(".py") or is_named_like_tests(file):
        return True
    # Where no output is expected, the program that is run does the checking.
    if test.comparison or not project.is_python(file):
        return False
    if project.student:
        return True
    tree = project.tree(file)
    return project.imported_from([file]) != {file} and OwnCode([tree]).can_fail(tree)


def _comparing(test: ClassroomTest, call: str, path: str) -> list[str]:
    """Return the statements that run a test's command and compare its output."""
    if test.comparison is None:
        return [call]
    if test.comparison == "regex":
        condition = f"has_match({_python_pattern(test, path)!r}, output)"
    elif test.comparison == "exact":
        condition = f"output == {test.expected!r}"
    else:
        condition = f"{test.expected!r} in output"
    return [f"output = {call}", f'assert {condition}, f"The output is {{output!r}}."']


def _python_pattern(test: ClassroomTest, path: str) -> str:
    """Return a JavaScript pattern as Python writes it."""

    def translated(found: re.Match[str]) -> str:
        if found["group"]:
            return f"(?P={found['group']})"
        return {"(?<": "(?P<", "[^]": r"[\s\S]"}.get(found[0], found[0])

    # Other escapes are matched too, so that what they escape is passed over.
    pattern = re.sub(r"\\k<(?P<group>\w+)>|\\.|\(\?<(?=\w)|\[\^\]", translated, test.expected)
    try:
        re.compile(pattern, re.ASCII)
    except re.error as error:
        raise UserError(f"Python cannot read its pattern: {error}", "", path, test.name) from None
    return pattern
