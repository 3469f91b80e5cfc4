"""List the code of an assignment that students must not get: solutions and hidden tests."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.authoring.code_search import SearchedText, SoughtStatement
from grader.authoring.notebooks.source import read_source_notebook
from grader.grading.course_code import functions_in, read_source
from grader.model.course import Assignment, Course

_WORK = (ast.Assign, ast.Expr, ast.For, ast.While, ast.If, ast.With, ast.Try)


@dataclass(frozen=True)
class Secret:
    """A piece of code that students must not get."""

    what: str
    statements: list[SoughtStatement]
    # Those of its statements that students get on purpose, in the starter or in a public test.
    shown: frozenset[SoughtStatement] = frozenset()
    # Whether sound work may well resemble it, so that only a whole copy gives it away.
    is_only_whole: bool = False

    @property
    def size(self) -> int:
        """The number of its tokens."""
        return sum(statement.size for statement in self.statements)


def course_wide_secrets(course: Course, assignment: Assignment) -> Iterator[Secret]:
    """Yield the secrets of an assignment that no other assignment may give away either."""
    starter = SearchedText(_starter(assignment))
    for file, where in _solutions(course, assignment):
        bodies = _bodies(file)
        scripts = (exercise.script for exercise in assignment.config.exercises if exercise.script)
        if any(map(file.match, scripts)):
            bodies[file.name] = _top_level(file)
        for name, body in bodies.items():
            if not _is_given(name, assignment):
                yield Secret(f"`{name}` in {where}", body, _held_by(starter, body))
    hidden = course.hidden_checks(assignment.name)
    # One check may well resemble a public one; most of them may not.
    if hidden.exists() and not _has_own_starter(assignment):
        statements = [statement for body in _bodies(hidden).values() for statement in body]
        yield Secret(hidden.relative_to(course.root).as_posix(), statements)


def own_secrets(course: Course, assignment: Assignment) -> Iterator[Secret]:
    """Yield all the secrets that an assignment's own files must keep."""
    yield from course_wide_secrets(course, assignment)
    yield from _definitions(course, assignment)
    if assignment.rules.has_plain_run:
        yield from _imported_tests(course, assignment)
    if assignment.rules.has_notebook_questions:
        yield from _questions(course, assignment)


def _definitions(course: Course, assignment: Assignment) -> Iterator[Secret]:
    """Each function with its signature, as a short body tells nothing without that.

    A file that has no function is taken whole.
    """
    starter = SearchedText(_starter(assignment))
    for file, where in _solutions(course, assignment):
        text, tree = read_source(file)
        lines, functions = text.split("\n"), functions_in(tree)
        if not functions and assignment.rules.has_plain_run:
            body = _top_level(file)
            yield Secret(f"`{file.name}` in {where}", body, _held_by(starter, body), True)
        for name, node in functions.items():
            body = _statements(node, lines)
            # A short method, such as an `__init__`, is often the same in a test's own class.
            if "." in name or _is_given(name, assignment) or not body:
                continue
            written = "\n".join(lines[node.lineno - 1 : node.body[0].lineno - 1])
            plain = f"def {name}({', '.join(argument.arg for argument in node.args.args)}):"
            signature = SoughtStatement.of_text(plain, written)
            shown = _held_by(starter, body) | {signature}
            yield Secret(f"`{name}` in {where}", [signature, *body], shown, True)


def _imported_tests(course: Course, assignment: Assignment) -> Iterator[Secret]:
    tests = {}
    for name, file in course.test_files(assignment).items():
        text, tree = read_source(file)
        prefix, lines = f"{name}::" if assignment.project else "", text.split("\n")
        for function, node in functions_in(tree).items():
            tests[prefix + function.replace(".", "::")] = node, lines
    exercises = [exercise for exercise in assignment.config.exercises if exercise.test in tests]
    public = (ast.unparse(tests[exercise.test][0]) for exercise in exercises if exercise.public)
    seen = SearchedText("\n".join([_starter(assignment), *public]))
    for exercise in exercises:
        if not exercise.public:
            body = _statements(*tests[exercise.test])
            yield Secret(f"the hidden test `{exercise.test}`", body, _held_by(seen, body), True)


def _questions(course: Course, assignment: Assignment) -> Iterator[Secret]:
    source = read_source_notebook(course.source(assignment.name))
    tests = [*source.setup, *(test for question in source.questions for test in question.tests)]
    public = SearchedText("\n".join(test.code for test in tests if not test.is_hidden))
    for question in source.questions:
        solution = _lines("\n".join(piece.versions.secret for piece in question.pieces))
        if not assignment.exercises[question.name].shows_solution:
            yield Secret(f"the solution of `{question.name}`", solution, is_only_whole=True)
        for test in (test for test in question.tests if test.is_hidden):
            lines = _lines(test.code)
            shown = _held_by(public, lines)
            hidden = [line for line in lines if line not in shown]
            what = f"the hidden test in cell {test.number} of {source.file.name}"
            yield Secret(what, hidden, is_only_whole=True)


def _has_own_starter(assignment: Assignment) -> bool:
    return assignment.rules.has_plain_run or assignment.rules.has_notebook_questions


def _starter(assignment: Assignment) -> str:
    """What the instructor chose for students to start from. A generated stub is no such choice."""
    names = assignment.filenames if _has_own_starter(assignment) else []
    files = filter(Path.exists, (assignment.folder / name for name in names))
    return "\n".join(file.read_text("utf-8-sig", "replace") for file in files)


def _solutions(course: Course, assignment: Assignment) -> Iterator[tuple[Path, str]]:
    files = [*course.solution_files(assignment).values()]
    for other in course.alternatives(assignment.name):
        files += [other] if other.is_file() else sorted(other.rglob("*.py"))
    for file in filter(Path.exists, files):
        yield file, file.relative_to(course.root).as_posix()


def _is_given(name: str, assignment: Assignment) -> bool:
    return not {name, name.partition(".")[0]}.isdisjoint(assignment.config.given)


def _held_by(text: SearchedText, statements: list[SoughtStatement]) -> frozenset[SoughtStatement]:
    return frozenset(filter(text.find, statements))


def _bodies(file: Path) -> dict[str, list[SoughtStatement]]:
    text, tree = read_source(file)
    lines = text.split("\n")
    return {name: _statements(node, lines) for name, node in functions_in(tree).items()}


def _top_level(file: Path) -> list[SoughtStatement]:
    text, tree = read_source(file)
    work: list[ast.stmt] = [node for node in tree.body if isinstance(node, _WORK)]
    return _statements(ast.Module(work, []), text.split("\n"))


def _statements(
    owner: ast.Module | ast.FunctionDef | ast.AsyncFunctionDef, lines: list[str]
) -> list[SoughtStatement]:
    nodes = owner.body[bool(ast.get_docstring(owner)) :]
    return [SoughtStatement.of_node(node, lines) for node in nodes]


def _lines(text: str) -> list[SoughtStatement]:
    """What markers hide may be prose, or part of a statement, so it is sought line by line."""
    return [line for line in map(SoughtStatement.of_text, text.split("\n")) if line.size]
