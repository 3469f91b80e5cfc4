"""Synthetic submissions, made by splicing code into a course's own files."""

import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from grader.errors import UserError
from grader.files import write_files
from grader.model.config import Name, Settings
from grader.model.course import Course
from grader.model.settings import read_settings

_NOTICE = "SYNTHETIC.txt"


class _Student(Settings, frozen=True):
    name: Annotated[str, Meta(pattern=r"^[\w-]+$")]
    base: str
    code: str = ""


class _Class(Settings, frozen=True):
    assignment: Name
    students: tuple[_Student, ...]


class _Demo(_Class, frozen=True):
    format: Literal[1]
    # A second class, whose assignment has written answers.
    to_mark: _Class | None = None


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


def write_demo_classes(course: Course, out: Path) -> dict[str, Path]:
    """By assignment, the folder for each class, with its `submissions` in it. The first is `out`.

    An earlier demo's marks are forgotten.
    """
    demo = read_settings(course.reference / "demo.yaml", _Demo)
    if out.exists() and any(out.iterdir()) and not (out / _NOTICE).exists():
        raise UserError("this folder holds something else", "Choose another --out.", out)
    folders = {demo.assignment: _write_class(course, demo, out)}
    if second := demo.to_mark:
        folders[second.assignment] = _write_class(course, second, out / second.assignment)
    return folders


def _write_class(course: Course, demo: _Class, out: Path) -> Path:
    for result in out.glob("students/*/result.json"):
        result.unlink()
    earlier = course.assignment(demo.assignment).config.uses
    files = {_NOTICE: b"These submissions are synthetic.\n"}
    for student in demo.students:
        base = (course.root / student.base).read_text(encoding="utf-8")
        own = {name: course.solution(name).read_bytes() for name in earlier}
        own[demo.assignment] = splice(base, student.code).encode()
        files |= {f"submissions/{student.name}/{name}.py": text for name, text in own.items()}
    write_files(out, files)
    return out
