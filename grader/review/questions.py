"""An exercise's question and model answer, read from the course's files without running them."""

import ast
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grader.authoring.notebooks.source import read_source_notebook
from grader.grading.course_code import read_source
from grader.model.config import Exercise
from grader.model.course import Assignment, Course

_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class QuestionText:
    """An exercise's question and its model answer, as they are shown to a marker."""

    text: str
    model: str
    is_code: bool


def question(course: Course, assignment: Assignment, exercise: Exercise) -> QuestionText:
    if assignment.rules.has_notebook_questions:
        return _from_notebook(course.source(assignment.name), exercise.name)
    file = course.solution_files(assignment)[exercise.script or assignment.filename]
    source = _source(file)
    if exercise.script:
        return QuestionText(ast.get_docstring(_parse(source)) or "", source, is_code=True)
    node = _find(_parse(source).body, exercise.name)
    if node is None:
        return QuestionText("", "", is_code=True)
    text = ""
    if isinstance(node, _DEFINITION):
        text = (ast.get_docstring(node) or "").partition("\nReturns\n---")[0]
        text = text.partition("\nParameters\n---")[0].strip()
    last = node.body[-1] if isinstance(node, _DEFINITION) else node
    if exercise.written and isinstance(last, ast.Return | ast.Assign) and last.value:
        with suppress(ValueError):  # an answer that is computed is shown as its code
            return QuestionText(text, str(ast.literal_eval(last.value)).strip(), is_code=False)
    lines = source.split("\n")
    shown = lines[node.lineno - 1 : node.end_lineno]
    if isinstance(node, _DEFINITION) and ast.get_docstring(node):
        docstring = node.body[0]
        shown = lines[node.lineno - 1 : docstring.lineno - 1]
        shown += lines[docstring.end_lineno : node.end_lineno]
    return QuestionText(text, "\n".join(shown), is_code=True)


def _from_notebook(file: Path, name: str) -> QuestionText:
    questions = read_source_notebook(file).questions
    pieces = [piece for each in questions if each.name == name for piece in each.pieces]
    asked = [each.versions.student for each in pieces if not (each.cell.is_code or each.is_answer)]
    answers = [each for each in pieces if each.is_answer and each.versions.solution]
    model = "\n\n".join(each.versions.solution.strip() for each in answers)
    return QuestionText("\n\n".join(asked), model, any(each.cell.is_code for each in answers))


@lru_cache(maxsize=4)
def _parse(source: str) -> ast.Module:
    return ast.parse(source)


def _source(file: Path) -> str:
    return read_source(file)[0] if file.is_file() else ""


def _find(body: list[ast.stmt], name: str) -> ast.stmt | None:
    outer, _, inner = name.partition(".")
    for node in reversed(body):
        if isinstance(node, _DEFINITION) and node.name == outer:
            return _find(node.body, inner) if inner else node
        if isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets):
            return node
    return None
