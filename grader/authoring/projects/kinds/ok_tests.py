"""Write a test for each suite of OK, the tool whose settings are in a file named `*.ok`."""

import ast
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from textwrap import dedent

import msgspec

from grader.authoring.projects.kinds.project import Project
from grader.authoring.projects.kinds.writing import (
    file_source,
    function_source,
    helper_source,
    name_for_test,
    text_literal,
)
from grader.authoring.projects.kinds.written import WrittenTests
from grader.errors import UserError

# These suites are questions that OK asks the student at a terminal. They run none of the work.
_QUIZZES = ("concept", "wwpp")


class _Settings(msgspec.Struct):
    src: list[str]
    # The kind of test in the files that match each pattern.
    tests: dict[str, str]
    # If there are any, OK scores only these questions.
    default_tests: list[str] = []


class _Case(msgspec.Struct):
    code: str = ""
    hidden: bool = False
    locked: bool = False


class _Suite(msgspec.Struct):
    type: str
    cases: list[_Case]
    scored: bool | None = None
    setup: str = ""
    teardown: str = ""

    @property
    def is_scored(self) -> bool:
        """Whether the suite has a share of its question's points."""
        return self.type not in _QUIZZES if self.scored is None else self.scored


class _Question(msgspec.Struct):
    name: str
    points: float
    suites: list[_Suite]


def is_ok_settings(project: Project, path: str) -> bool:
    """Tell whether a file is OK's list of an assignment's files and tests."""
    return path.endswith(".ok") and "/" not in path and b'"tests"' in project.files[path]


def student_files_of_ok(files: Mapping[str, bytes]) -> list[str]:
    """Return the Python files that OK's settings say students hand in, if the project has any."""
    project = Project(files, ())
    paths = [path for path in sorted(project.files) if is_ok_settings(project, path)]
    listed = (posixpath.normpath(name) for path in paths for name in _settings(project, path).src)
    return list(dict.fromkeys(filter(project.python_files.__contains__, listed)))


def ok_tests(project: Project, path: str) -> WrittenTests | None:
    """Return the tests in the files that OK's settings name, or None if none runs Python code."""
    settings = _settings(project, path)
    origins = list(_files_of_tests(project, settings))
    tests: dict[str, str] = {}
    points: dict[str, float] = {}
    secret, notes = [], []
    for origin in origins:
        question = _question(project, origin)
        is_optional = (
            settings.default_tests and PurePosixPath(origin).stem not in settings.default_tests
        )
        scored = sum(suite.is_scored for suite in question.suites)
        for number, suite in enumerate(question.suites, 1):
            title = f"{question.name}, part {number}" if question.suites[1:] else question.name
            share = question.points / scored if suite.is_scored and not is_optional else 0
            if suite.type == "doctest" and suite.cases:
                name = name_for_test(title, tests)
                tests[name] = function_source(name, title, _calls(suite, origin))
                points[name] = share
                secret += [name] if any(case.hidden for case in suite.cases) else []
            elif share:
                notes.append(f"{origin}: {title} is left out, as its type is `{suite.type}`")
    if not tests:
        return None
    return WrittenTests(
        origins=(path, *origins),
        path=project.free_path(PurePosixPath(path).stem),
        source=file_source([helper_source("ok_cases"), *tests.values()]),
        points=points,
        subjects=project.subjects_among(student_files_of_ok(project.files)),
        notes=tuple(notes),
        secret=tuple(secret),
    )


def _settings(project: Project, path: str) -> _Settings:
    try:
        return msgspec.json.decode(project.text(path), type=_Settings)
    except msgspec.DecodeError as error:
        raise UserError(f"OK's settings cannot be read: {error}", file=path) from None


def _files_of_tests(project: Project, settings: _Settings) -> Iterator[str]:
    patterns = [key for key, kind in settings.tests.items() if kind == "ok_test"]
    for file in project.python_files:
        # With a slash in front, a pattern must match the whole path.
        is_named = any(PurePosixPath("/", file).match(f"/{pattern}") for pattern in patterns)
        if is_named and posixpath.basename(file) != "__init__.py":
            yield file


def _question(project: Project, path: str) -> _Question:
    """Read a file's `test`. It is only parsed, since nothing may run unconfined."""
    for statement in project.tree(path).body:
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "test":
            try:
                return msgspec.convert(ast.literal_eval(statement.value), _Question)
            except (ValueError, msgspec.ValidationError) as error:
                raise UserError(f"its `test` is not in OK's format: {error}", file=path) from None
    raise UserError("OK's settings name it as a test, but it does not set `test`", file=path)


def _calls(suite: _Suite, path: str) -> Iterator[str]:
    if any(case.locked for case in suite.cases):
        raise UserError(
            "it has locked cases, whose answers are not in the file",
            "Import your own copy of the tests, or first unlock them with `python ok -u`.",
            path,
        )
    around = {"setup": suite.setup, "teardown": suite.teardown}
    given = [name for name, text in around.items() if text.strip()]
    yield from (f"{name} = {text_literal(dedent(around[name]))}" for name in given)
    arguments = "".join(f", {name}={name}" for name in given)
    for case in suite.cases:
        yield f"run_case({text_literal(dedent(case.code))}{arguments})"
