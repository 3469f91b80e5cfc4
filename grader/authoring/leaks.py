"""Find what would give a solution, a hidden check or the seed away."""

import ast
import keyword
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.grading.course_code import read_source
from grader.model.course import Course

_TOKEN = re.compile(r"\w+|[^\w\s]")
_KEPT_NAMES = {*keyword.kwlist, "np", "pd", "len", "sum", "range", "min", "max", "abs"}
# Shorter bodies, such as `return a + b`, turn up in any code. They count only under their names.
_TELLING_TOKENS = 14
_USES_REFERENCE = re.compile(r"^\s*(from|import) reference\b", re.M)


def public_files(folder: Path, root: Path) -> dict[str, bytes]:
    """A link counts as what it points to, which is what a copy would hold."""
    files = (file for file in sorted(folder.rglob("*")) if "__pycache__" not in file.parts)
    return {
        file.relative_to(root).as_posix(): file.read_bytes() for file in files if file.is_file()
    }


def find_leaks(course: Course, files: Mapping[str, bytes]) -> list[str]:
    """Solutions to any of the course's assignments count, under any variable names."""
    secrets = list(_secret_functions(course))
    exercises = {name for each in course.names for name in course.assignment(each).exercises}
    stubs = {f"{name}.py" for name in course.names}
    leaks = []
    for name, content in files.items():
        text = content.decode(errors="replace")
        if course.seed in text:
            leaks.append(f"{name} holds the course's seed")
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
        if Path(name).name not in (*stubs, "judges.py") and name.endswith((".py", ".ipynb")):
            defined = exercises.intersection(re.findall(r"\bdef (\w+)\(", text))
            leaks += [f"{name} defines the exercise `{each}`" for each in sorted(defined)]
    return leaks


def _secret_functions(course: Course) -> Iterator[tuple[str, list[list[str]]]]:
    for name in course.names:
        hidden = course.hidden_checks(name)
        for file in (course.solution(name), *course.alternatives(name), hidden):
            if not file.exists():
                continue
            text, tree = read_source(file)
            lines = text.splitlines()
            where = file.relative_to(course.root).as_posix()
            functions = [each for each in tree.body if isinstance(each, ast.FunctionDef)]
            bodies = {
                each.name: [
                    _TOKEN.findall(
                        re.sub(r"\s#.*", "", "\n".join(lines[s.lineno - 1 : s.end_lineno]))
                    )
                    for s in each.body[bool(ast.get_docstring(each)) :]
                ]
                for each in functions
            }
            if file == hidden:  # one check may well resemble a public one; most of them may not
                yield where, [statement for body in bodies.values() for statement in body]
            else:
                yield from ((f"`{function}` in {where}", body) for function, body in bodies.items())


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
