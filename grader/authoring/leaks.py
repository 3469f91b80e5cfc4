"""Find what would give a solution, a hidden check or the seed away."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from grader.authoring.code_search import SearchedText
from grader.authoring.secret_code import Secret, course_wide_secrets, own_secrets
from grader.errors import UserError
from grader.grading.prepared import Grading
from grader.grading.reference import Reference
from grader.grading.submission import mark_checked_exercises
from grader.grading.submission_code import code_of, decode
from grader.model.course import Assignment, Course

# Less than this, such as `return a + b`, turns up in any code.
_LEAST_TOKENS = 7
_USES_REFERENCE = re.compile(r"^\s*(from|import) reference\b", re.M)


def find_leaks(course: Course, assignment: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """Return each place in these files that gives a secret of the course away.

    Most files may hold no large part of any assignment's solution, under any variable names. Those
    that the instructor wrote for students to work from may show worked examples and earlier
    solutions, so there only a whole copy of one of this assignment's secrets counts.
    """
    own = list(own_secrets(course, assignment))
    others: list[Secret] = []
    for name in sorted(set(course.names) - {assignment.name}):
        with suppress(UserError):  # that assignment's own `verify` says what is wrong with it
            others += course_wide_secrets(course, course.assignment(name))
    leaks = []
    for name, content in files.items():
        text = SearchedText.of_file(name, content)
        if course.seed.encode() in content:
            leaks.append(f"{name} holds the course's seed")
        if _is_worked_from(PurePosixPath(name), assignment):
            found = [(secret, _whole_copy(secret, text)) for secret in own]
        elif name.endswith(".csv") and b"return" not in content:
            continue
        else:
            leaks += _telling_names(name, text.text, assignment)
            found = [(secret, _large_part(secret, text)) for secret in (*others, *own)]
        places = {secret.what: text.place(line) for secret, line in found if line}
        leaks += [f"{name} holds the code of {what}, at {place}" for what, place in places.items()]
    return sorted(leaks)


def starter_passes(reference: Reference, grading: Grading) -> bool:
    """Return whether what students start from already passes every test."""
    assignment = reference.assignment
    starters = assignment.starter_files
    sources = {name[:-3]: decode(name, starters[name]) for name in assignment.filenames}
    data = {name: starters[name] for name in assignment.data_filenames}
    code = code_of(assignment, reference.interface, reference.sources | sources, data)
    with grading.session(code) as session:
        marked = mark_checked_exercises(grading, session, assignment.checked)
    return bool(marked) and all(exercise.marks.perfect for exercise in marked.values())


def _is_worked_from(path: PurePosixPath, assignment: Assignment) -> bool:
    """Whether the instructor wrote this file for students, who are meant to see all of it."""
    names = list(assignment.given_files)
    if assignment.rules.has_plain_run or assignment.rules.has_notebook_questions:
        names += [*assignment.filenames, assignment.notebook.name]
    if assignment.rules.has_notebook_questions:
        names.append(assignment.public_checks.name)
    return any(map(path.match, names))


def _telling_names(name: str, text: str, assignment: Assignment) -> Iterator[str]:
    if _USES_REFERENCE.search(text):
        yield f"{name} imports the reference"
    may_define = (*assignment.filenames, assignment.notebook.name, "judges.py")
    if name.endswith((".py", ".ipynb")) and not any(map(PurePosixPath(name).match, may_define)):
        functions = {exercise.name for exercise in assignment.config.exercises if not exercise.test}
        for function in functions.intersection(re.findall(r"\bdef (\w+)\(", text)):
            yield f"{name} defines the exercise `{function}`"


def _whole_copy(secret: Secret, text: SearchedText) -> int | None:
    """The first line of a copy that has each of the secret's statements on lines of its own."""
    if secret.size < _LEAST_TOKENS or secret.shown.issuperset(secret.statements):
        return None
    lines = []
    for statement in secret.statements:
        if not (line := text.find_lines(statement)):
            return None
        lines.append(line)
    return lines[0]


def _large_part(secret: Secret, text: SearchedText) -> int | None:
    """The first line of a copy of most of the secret, unless students are shown all of that."""
    if secret.is_only_whole:
        return _whole_copy(secret, text)
    found = text.find_each(secret.statements)
    size = sum(statement.size for statement, _ in found)
    if size < _LEAST_TOKENS or size <= 0.7 * secret.size:
        return None
    return next((line for statement, line in found if statement not in secret.shown), None)
