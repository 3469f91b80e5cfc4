"""Find what would give a solution, a hidden check or the seed away."""

import ast
import keyword
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.errors import UserError
from grader.grading.course_code import functions_in, read_source
from grader.model.course import Assignment, Course

_TOKEN = re.compile(r"\w+|[^\w\s]")
_KEPT_NAMES = {*keyword.kwlist, "np", "pd", "len", "sum", "range", "min", "max", "abs"}
# Shorter bodies, such as `return a + b`, turn up in any code. They count only under their names.
_TELLING_TOKENS = 14
_USES_REFERENCE = re.compile(r"^\s*(from|import) reference\b", re.M)


def find_leaks(course: Course, assignment: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """Solutions to any of the course's assignments count, under any variable names."""
    secrets = list(_secrets(course, assignment))
    for name in set(course.names) - {assignment.name}:
        with suppress(UserError):  # that assignment's own `verify` says what is wrong with it
            secrets += _secrets(course, course.assignment(name))
    functions = {each.name for each in assignment.config.exercises if not each.test}
    leaks = []
    for name, content in files.items():
        text, path = content.decode(errors="replace"), PurePosixPath(name)
        if course.seed in text:
            leaks.append(f"{name} holds the course's seed")
        is_stub = any(path.match(each) for each in assignment.filenames)
        is_given = any(path.match(each) for each in assignment.given_files)
        made = (assignment.stub, assignment.notebook, assignment.public_checks)
        is_given |= assignment.rules.has_notebook_questions and path.name in (
            each.name for each in made
        )
        # The instructor wrote these to be handed out, and may mean to give part of the answer.
        if is_given or (is_stub and assignment.rules.has_plain_run):
            continue
        if name.endswith(".csv") and "return" not in text:
            continue
        if _USES_REFERENCE.search(text):
            leaks.append(f"{name} imports the reference")
        exact, blurred = _joined(_TOKEN.findall(text)), _joined(_blur(_TOKEN.findall(text)))
        leaks += [
            f"{name} holds the code of {what}"
            for what, statements in secrets
            if _mostly_within(statements, exact, blurred)
        ]
        if not is_stub and path.name != "judges.py" and name.endswith((".py", ".ipynb")):
            defined = functions.intersection(re.findall(r"\bdef (\w+)\(", text))
            leaks += [f"{name} defines the exercise `{each}`" for each in sorted(defined)]
    return sorted(leaks)


def _secrets(course: Course, assignment: Assignment) -> Iterator[tuple[str, list[list[str]]]]:
    """What each secret piece of code is, and the tokens of each of its statements."""
    others = course.alternatives(assignment.name)
    solutions = [*course.solution_files(assignment).values()]
    solutions += [
        file for each in others for file in ([each] if each.is_file() else each.rglob("*.py"))
    ]
    stubs = (assignment.folder / name for name in assignment.filenames)
    handed_out = set(assignment.config.given)
    for stub in filter(Path.exists, stubs if assignment.rules.has_plain_run else ()):
        handed_out |= {name for name, body in _bodies(stub).items() if len(body) > 1}
    for file in filter(Path.exists, solutions):
        where = file.relative_to(course.root).as_posix()
        is_script = any(
            each.script and file.match(each.script) for each in assignment.config.exercises
        )
        for name, body in _bodies(file, with_top_level=is_script).items():
            if handed_out.isdisjoint({name, name.partition(".")[0]}):
                yield f"`{name}` in {where}", body
    hidden = course.hidden_checks(assignment.name)
    # One check may well resemble a public one; most of them may not.
    if hidden.exists() and not assignment.rules.has_plain_run:
        statements = [statement for body in _bodies(hidden).values() for statement in body]
        yield hidden.relative_to(course.root).as_posix(), statements


def _bodies(file: Path, *, with_top_level: bool = False) -> dict[str, list[list[str]]]:
    text, tree = read_source(file)
    lines = text.splitlines()
    functions = functions_in(tree).items()
    blocks = {name: node.body[bool(ast.get_docstring(node)) :] for name, node in functions}
    if with_top_level:
        is_work = (ast.Assign, ast.Expr, ast.For, ast.While, ast.If, ast.With, ast.Try)
        statements = tree.body[bool(ast.get_docstring(tree)) :]
        blocks[file.name] = [node for node in statements if isinstance(node, is_work)]
    return {
        name: [
            _TOKEN.findall(
                re.sub(r"\s#.*", "", "\n".join(lines[each.lineno - 1 : each.end_lineno]))
            )
            for each in block
        ]
        for name, block in blocks.items()
    }


def _mostly_within(statements: list[list[str]], exact: str, blurred: str) -> bool:
    found = sum(
        len(tokens)
        for tokens in statements
        if _joined(tokens) in exact
        or (len(tokens) >= _TELLING_TOKENS and _joined(_blur(tokens)) in blurred)
    )
    return found >= 7 and found > 0.7 * sum(map(len, statements))


def _blur(tokens: list[str]) -> list[str]:
    """Variables lose their names; attributes, keywords and numbers keep theirs."""
    return [
        "_" if token.isidentifier() and token not in _KEPT_NAMES and before != "." else token
        for before, token in zip(["", *tokens], tokens, strict=False)
    ]


def _joined(tokens: list[str]) -> str:
    return f" {' '.join(tokens)} "
