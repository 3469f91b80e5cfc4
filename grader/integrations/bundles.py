"""Assemble the files that a platform is given."""

import shutil
import stat
import zipfile
from pathlib import Path

import msgspec

from grader.authoring.handout import make_handout
from grader.authoring.handout_engine import ENGINE_FILE, engine_archive
from grader.authoring.vendor import PYTHON, engine_files, requirements
from grader.classroom.store import replacing
from grader.errors import UserError
from grader.files import read_files, write_files
from grader.integrations.gradescope import OPTIONS_FILE, Options
from grader.model.course import Assignment, Course
from grader.practice.workspace import CHECKS_FOLDER
from grader.reports.pages import render

_FROM_THE_HANDOUT = (CHECKS_FOLDER, "data")


def for_classroom50(course: Course, assignment: Assignment, out: Path) -> None:
    """Made from the handout, which is searched for leaks: the platform publishes its bundles."""
    earlier = (out / "autograder.py").exists() and (out / CHECKS_FOLDER).is_dir()
    if out.exists() and not earlier and (out.is_file() or any(out.iterdir())):
        problem = "this is neither an empty folder nor an earlier bundle"
        raise UserError(problem, "Choose another --out.", out)
    files = {
        name: content
        for name, content in make_handout(course, assignment).files.items()
        if name.split("/")[0] in (*_FROM_THE_HANDOUT, "requirements.txt")
    }
    files[ENGINE_FILE] = engine_archive(
        assignment.rules, as_notebook=False, more_entries=["grader.integrations.classroom50"]
    )
    files["autograder.py"] = render("platforms/autograder.py.j2", engine=ENGINE_FILE).encode()
    for folder in (*_FROM_THE_HANDOUT, "grader"):  # an earlier release's engine was a folder
        shutil.rmtree(out / folder, ignore_errors=True)
    write_files(out, files)


def for_gradescope(course: Course, options: Options, out: Path) -> None:
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UserError("Gradescope takes a zip", "Give --out a name that ends in .zip.", out)
    if any(map(out.resolve().is_relative_to, (course.exercises, course.reference))):
        remedy = "Write it outside exercises/ and reference/."
        raise UserError("the bundle would become part of the course", remedy, out)
    files = engine_files() | {
        **read_files(course.exercises, course.root),
        **read_files(course.reference, course.root),
        "requirements.txt": requirements(course, options.assignment),
        OPTIONS_FILE: msgspec.json.encode(options),
    }
    scripts = {
        name: render(f"platforms/{name}.j2", python=PYTHON).encode()
        for name in ("setup.sh", "run_autograder")
    }
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in (scripts | files).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the modes would be ignored
            member.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
