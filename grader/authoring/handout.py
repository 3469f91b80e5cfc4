"""Assemble what students get, and refuse if anything secret would go with it."""

import re
import zipfile
from importlib.metadata import version
from pathlib import Path

import msgspec

from grader.authoring.leaks import find_leaks, public_files
from grader.authoring.stubs import stub_has_drifted
from grader.authoring.vendor import engine_files
from grader.diagnosis.recording import Recorder
from grader.errors import UserError
from grader.files import write_files
from grader.grading.reference import Reference
from grader.model.course import Assignment, Course
from grader.practice.workspace import CHECKS_FOLDER, KEY_FILE
from grader.reports.assets import page_assets
from grader.reports.pages import render
from grader.reports.statement import statement_html

# The part of the engine that `python check.py` runs on.
_ENGINE = (
    *("__init__.py", "errors.py", "files.py", "kit.py", "memory.py", "paths.py"),
    *(f"{layer}/**/*.py" for layer in ("diagnosis", "grading", "model", "practice", "protocol")),
    *(f"{layer}/*.py" for layer in ("reports", "runner", "sandbox")),
    *("cli/__init__.py", "cli/common.py", "cli/commands/__init__.py", "cli/commands/check.py"),
)
_ENGINE_TEMPLATES = ("base.*", "figure.*", "feedback/*")
_GENERATED = {
    "README.md": "README.md.j2",
    "check.py": "check.py.j2",
    "conftest.py": "conftest.py.j2",
    "pytest.ini": "pytest.ini.j2",
    "requirements.txt": "requirements.txt.j2",
    ".gitignore": "gitignore.j2",
    ".github/workflows/check.yml": "check.yml.j2",
}


def handout_files(course: Course, assignment: Assignment) -> dict[str, bytes]:
    if stub_has_drifted(course, assignment):
        remedy = f"Run `statgrade stubs {assignment.name}`."
        raise UserError(
            "this is not the stub that the reference generates", remedy, assignment.stub
        )
    recorder = Recorder(Reference(course, assignment))
    if faults := recorder.public.faults():
        raise UserError(faults[0], "Mend the public check.", assignment.public_checks)

    public = public_files(assignment.folder, assignment.folder)
    files = {assignment.filename: public.pop(assignment.filename)}
    files["statement.html"] = statement_html(assignment, page_assets(recorder)).encode()
    statement = re.sub(
        r"!\[.*\]\(plot:\w+\)\s*", "", public.pop("statement.md").decode("utf-8-sig")
    )
    files |= {f"{CHECKS_FOLDER}/{name}": content for name, content in public.items()}
    files[f"{CHECKS_FOLDER}/{KEY_FILE}"] = msgspec.msgpack.encode(
        recorder.whole(page_assets(recorder))
    )
    files |= _data(assignment)
    pandas_major = int(version("pandas").partition(".")[0])
    values = {"assignment": assignment, "statement": statement, "pandas_major": pandas_major}
    for name, template in _GENERATED.items():
        files[name] = render(f"handout/{template}", **values).encode()
    if leaks := find_leaks(course, files):
        raise UserError("refusing to release: " + "; ".join(leaks), "Take it out of exercises/.")
    return files | engine_files(_ENGINE, _ENGINE_TEMPLATES)


def write_handout(files: dict[str, bytes], assignment: Assignment, out: Path, force: bool) -> None:
    if out.suffix == ".zip":
        out.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(f"{assignment.name}/{name}", content)
        return
    _require_room(out, assignment, files[assignment.filename], force)
    write_files(out, files)


def _require_room(out: Path, assignment: Assignment, stub: bytes, force: bool) -> None:
    """An earlier handout may be refreshed, but no one's work is written over unasked."""
    if not out.exists() or (out.is_dir() and {entry.name for entry in out.iterdir()} <= {".git"}):
        return
    if not (out / CHECKS_FOLDER / assignment.public_checks.name).exists():
        problem = f"this is neither an empty folder nor a handout of `{assignment.name}`"
        raise UserError(problem, "Choose another --out.", out)
    theirs = out / assignment.filename
    if theirs.exists() and theirs.read_bytes() != stub and not force:
        raise UserError("this differs from the stub", "Pass --force to write over it.", theirs)


def _data(assignment: Assignment) -> dict[str, bytes]:
    available = public_files(assignment.data, assignment.data)
    if missing := [name for name in assignment.config.data if name not in available]:
        remedy = f"Put it in {assignment.data}, or take it out of `data`."
        raise UserError(
            f"there is no data file `{missing[0]}`", remedy, assignment.folder / "assignment.yaml"
        )
    # Data travels with its credit and its licence.
    credits = [name for name in available if re.search("README|LICEN[CS]E", name)]
    names = [*assignment.config.data, *credits] if assignment.config.data else []
    return {f"data/{name}": available[name] for name in names}
