"""Synthetic submissions, made by splicing code into a course's own files."""

import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from grader.errors import UserError
from grader.model.config import Name, Settings
from grader.model.course import Course
from grader.model.settings import read_settings

_NOTICE = "SYNTHETIC.txt"


class _Student(Settings, frozen=True):
    name: Annotated[str, Meta(pattern=r"^[\w-]+$")]
    base: str
    code: str = ""


class _Class(Settings, frozen=True):
    format: Literal[1]
    assignment: Name
    students: tuple[_Student, ...]


def splice(base: str, code: str) -> str:
    """Replace the functions that `code` defines, and put what precedes them on top.

    It works on text, since `code` need not be valid Python.
    """
    top, *functions = re.split(r"^(?=def )", code, flags=re.M)
    for function in functions:
        head = re.escape(function.partition("(")[0])
        # A function runs on through indented lines, blank ones, and its signature's last.
        old = re.search(rf"^{head}\(.*\n(?:\n*[ )].*\n)*", base, flags=re.M)
        start, end = old.span() if old else (len(base), len(base))
        base = f"{base[:start]}{function.rstrip()}\n{base[end:]}"
    return top + base


def write_demo_class(course: Course, out: Path) -> tuple[str, Path]:
    """The assignment and the submissions' folder. An earlier demo's marks are forgotten."""
    demo = read_settings(course.reference / "demo.yaml", _Class)
    submissions = out / "submissions"
    if out.exists() and any(out.iterdir()) and not (out / _NOTICE).exists():
        raise UserError("this folder holds something else", "Choose another --out.", out)
    for result in out.glob("students/*/result.json"):
        result.unlink()
    submissions.mkdir(parents=True, exist_ok=True)
    (out / _NOTICE).write_text("These submissions are synthetic.\n", encoding="utf-8")
    for student in demo.students:
        file = submissions / student.name / f"{demo.assignment}.py"
        file.parent.mkdir(exist_ok=True)
        base = (course.root / student.base).read_text(encoding="utf-8")
        file.write_text(splice(base, student.code), encoding="utf-8")
    return demo.assignment, submissions
