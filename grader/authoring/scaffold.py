"""Start a private course, or a new assignment in one."""

import importlib.util
import keyword
import re
import secrets
import shutil
import sys
from pathlib import Path

import yaml

from grader.authoring.stubs import write_stubs
from grader.errors import UserError
from grader.model.course import Assignment, Course
from grader.paths import PACKAGE
from grader.reports.pages import render

# A handout or a course already uses these names for something else.
TAKEN = (
    *("check", "checks", "conftest", "data", "grader", "judges", "plots", "reference"),
    *("alternatives", "equivalents", "exercises", "files", "mistakes", "released"),
)


def copy_course(course: Course, target: Path) -> None:
    if target.exists() and {entry.name for entry in target.iterdir()} - {".git"}:
        raise UserError("this folder is not empty", "Choose a new or an empty one.", target)
    for folder in (course.exercises, course.reference):
        if target.resolve().is_relative_to(folder):
            raise UserError(
                "this is inside the course to be copied", "Choose another folder.", target
            )
    for folder in (course.exercises, course.reference):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(folder, target / folder.name, ignore=ignore, copy_function=shutil.copyfile)
    _make_private(Course(target))


def start_course(target: Path) -> Course:
    """A course with no assignment yet."""
    course = Course(target.resolve())
    for folder in (course.exercises, course.reference):
        folder.mkdir(parents=True, exist_ok=True)
    settings = yaml.safe_dump({"format": 1, "title": course.root.name}, sort_keys=False)
    (course.exercises / "course.yaml").write_text(settings, encoding="utf-8")
    _make_private(course)
    return course


def _make_private(course: Course) -> None:
    course.reference.chmod(0o700)
    seed = render("new/seed.yaml.j2", seed=secrets.token_hex(16))
    (course.reference / "seed.yaml").write_text(seed, encoding="utf-8")
    if not (ignored := course.root / ".gitignore").exists():
        ignored.write_text("__pycache__/\n.venv/\n", encoding="utf-8")


def new_assignment(course: Course, name: str) -> list[Path]:
    if course.root.is_relative_to(PACKAGE):
        raise UserError("there is no course here", "Make one first, with `statgrade init DIR`.")
    if (
        not re.fullmatch("[a-z][a-z0-9_]*", name)
        or keyword.iskeyword(name)
        or name.startswith("test_")
    ):
        remedy = "Use lower-case letters, digits and underscores, such as `decision_trees`."
        raise UserError(f"`{name}` cannot be the name of a student's module", remedy)
    if name in (*TAKEN, *sys.stdlib_module_names) or _is_installed(name):
        raise UserError(f"a module called `{name}` would hide another", "Choose another name.")
    assignment = Assignment(name, course.exercises / name)
    alternatives = course.reference / "alternatives" / name
    templates = {
        assignment.folder / "assignment.yaml": "assignment.yaml",
        assignment.statement: "statement.md",
        assignment.public_checks: "public.py",
        course.solution(name): "solution.py",
        course.hidden_checks(name): "hidden.py",
        course.mistakes(name): "mistakes.py",
        alternatives / "loops.py": "loops.py",
        alternatives / "arrays.py": "arrays.py",
    }
    for file in (*templates, assignment.stub):
        if file.exists():
            raise UserError("this file exists already", "Choose another name.", file)
    for file, template in templates.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(render(f"new/{template}.j2", name=name), encoding="utf-8")
    write_stubs(course, assignment)
    return [*templates, assignment.stub]


def _is_installed(name: str) -> bool:
    spec = importlib.util.find_spec(name)
    return bool(spec and spec.origin and "-packages" in spec.origin)
