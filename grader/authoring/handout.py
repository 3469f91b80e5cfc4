"""Assemble what students get, and refuse if anything secret would go with it."""

import re
import zipfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import msgspec
import yaml
from msgspec.structs import replace

from grader.authoring.handout_engine import (
    ENGINE_FILE,
    engine_archive,
    packages_to_start,
    requirements_of,
)
from grader.authoring.leaks import find_leaks, starter_passes
from grader.authoring.stubs import drifted_stubs
from grader.collecting.cells import Cell, write_notebook
from grader.collecting.handed_out import cells_of_stub, framed
from grader.errors import UserError
from grader.files import read_files, write_files
from grader.grading.check_file import CheckFile
from grader.grading.prepared import Grading
from grader.grading.reference import Reference
from grader.grading.setup import grading_with_checks_only
from grader.grading.unstated_effects import exercises_with_effects
from grader.model.config import Exercise, ProjectLayout
from grader.model.course import Assignment, Course
from grader.model.released import FittedLimit, Released, write_released
from grader.model.versions import PYTHON
from grader.paths import BUNDLED
from grader.practice.from_course import record_key
from grader.practice.workspace import CHECKS_FOLDER, KEY_FILE, NAME_FILE
from grader.protocol import messages, sandbox_config
from grader.reports.pages import render
from grader.reports.statement import statement_html
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.session import Budget

_GENERATED = {
    "README.md": "README.md.j2",
    "check.py": "check.py.j2",
    "conftest.py": "conftest.py.j2",
    "pyproject.toml": "pyproject.toml.j2",
    "pytest.ini": "pytest.ini.j2",
    "requirements.txt": "requirements.txt.j2",
    ".gitignore": "gitignore.j2",
    ".github/workflows/check.yml": "check.yml.j2",
}
_A_PROJECT_MAY_HAVE = ("conftest.py", "pytest.ini", ".gitignore")


@dataclass(frozen=True)
class Handout:
    """What students get, by path, and the versions of Python and its packages that it pins."""

    files: dict[str, bytes]
    versions: dict[str, str]
    # Files of the assignment's folder that nothing declares or uses, and so stay behind.
    left_behind: list[str]
    # The limits that it states, and that assignment.yaml does not.
    limits: dict[FittedLimit, float]


def make_handout(
    course: Course, assignment: Assignment, *, as_notebook: bool = False, for_release: bool = False
) -> Handout:
    """Return all that students get. What was written as a notebook is handed out as one.

    With `for_release`, the limits of an earlier handout rise if the reference now needs more.
    """
    as_notebook |= assignment.rules.has_notebook_questions
    if assignment.config.needs_starter:
        raise UserError(
            "refusing to release, since nothing says which parts of it are the solution",
            "Delete the assignment, and import it again with --starter and the notebook that"
            " students start from. It can be graded as it is.",
            course.source(assignment.name),
        )
    if as_notebook and any(e.script == assignment.filename for e in assignment.config.exercises):
        problem = f"`{assignment.filename}` is run as a script, which a notebook cannot be"
        raise UserError(problem, "Release it without --notebook.")
    if as_notebook and assignment.project:
        raise UserError("a project keeps its own files", "Release it without --notebook.")
    if drifted := drifted_stubs(course, assignment):
        remedy = f"Run `statgrade stubs {assignment.name}`."
        raise UserError("this is not the stub that the reference generates", remedy, drifted[0])
    with (
        closing(launcher_for(make_policy(course, assignment, "optional"))) as launcher,
        Reference(course, assignment, launcher, for_release=for_release) as reference,
    ):
        grading = grading_with_checks_only(reference, course.seed)
        handout = handout_without_engine(reference, grading, as_notebook=as_notebook)
    handout.files[ENGINE_FILE] = engine_archive(assignment.rules, as_notebook=as_notebook)
    return handout


def handout_without_engine(
    reference: Reference, grading: Grading, *, as_notebook: bool = False
) -> Handout:
    """Return all of a handout that is the assignment's own. Raise UserError if it would leak."""
    course, assignment = reference.course, reference.assignment
    key, checks = record_key(reference, grading), reference.public_file
    if not (assignment.rules.has_authored_checks or assignment.config.refactoring):
        _require_unsolved_starter(reference, grading)
    own = read_files(assignment.folder)
    own = {name: content for name, content in own.items() if name not in assignment.starter_files}
    tests = {name: text.encode() for name, text in checks.tests.items()}
    # A project's tests lie where they did, so that pytest runs them as it did.
    in_place = checks.support | tests if assignment.project else {}
    files = assignment.starter_files | assignment.given_files | in_place
    files["statement.html"] = statement_html(assignment, key.assets).encode()
    statement = re.sub(r"!\[.*\]\(plot:\w+\)\s*", "", own.pop("statement.md").decode("utf-8-sig"))
    files |= {name: own.pop(name) for name in list(own) if f"]({name})" in statement}
    # A second copy, from which `check.py` restores them as the grader will.
    beside = {f"given/{name}": content for name, content in assignment.given_files.items()}
    beside |= _used_by(checks, own) | checks.support | {NAME_FILE: assignment.name.encode()}
    beside |= {f"uses/{it.name}/assignment.yaml": _public_settings(it) for it in assignment.earlier}
    beside |= tests | {
        "assignment.yaml": _public_settings(assignment, checks.project),
        KEY_FILE: msgspec.msgpack.encode(key),
    }
    files |= {f"{CHECKS_FOLDER}/{name}": content for name, content in beside.items()}
    files |= _data(assignment)
    values = {
        "assignment": assignment,
        "statement": statement,
        "project": checks.project,
        "with_effects": [
            name
            for name in exercises_with_effects(grading.suite)
            if reference.answer_rules.effects(name) != "optional"
        ],
        "notebook": as_notebook and assignment.notebook.name,
        "python": key.versions[PYTHON],
        "requirements": requirements_of(key.versions, as_notebook=as_notebook),
        "packages": packages_to_start(key.versions),
        "engine": ENGINE_FILE,
        "budget": Budget.of(assignment.config),
        "threads": sandbox_config.MAX_THREADS,
        "printed": messages.MAX_PRINTED,
    }
    files |= {
        name: render(f"handout/{template}", **values).encode()
        for name, template in _GENERATED.items()
        if not (name in _A_PROJECT_MAY_HAVE and name in files)
    }
    files[".python-version"] = f"{key.versions[PYTHON]}\n".encode()
    if as_notebook:
        # The copy tells `check.py` where each question is, as the course's own tells the grader.
        name = assignment.notebook.name
        notebook = own.pop(name, None) or _notebook_of_stub(assignment, statement)
        files |= {name: notebook, f"{CHECKS_FOLDER}/{name}": notebook}
        del files[assignment.filename]
    if assignment.rules.has_notebook_questions:
        del files["statement.html"]
    if leaks := find_leaks(course, assignment, files):
        remedy = (
            "Take it out of what students get. If it is a helper of public tests, make those tests"
            " hidden. If students are meant to have it, put it in the starter or in a public test."
        )
        raise UserError("\n  ".join(["refusing to release, since in the handout:", *leaks]), remedy)
    unused = (name for name in own if name not in beside)
    left = [name for name in unused if not name.startswith(("given/", "support/"))]
    return Handout(files, key.versions, left, reference.limits.fitted)


def _require_unsolved_starter(reference: Reference, grading: Grading) -> None:
    """Refuse a starter that passes every test. It may rightly hold any part of the solution."""
    assignment = reference.assignment
    if starter_passes(reference, grading):
        is_notebook = assignment.rules.has_notebook_questions
        remedy = (
            "Take the solution out of it. If the task is to improve working code, import with"
            " --refactoring, or put `refactoring: true` in assignment.yaml."
        )
        raise UserError(
            "refusing to release, since what students start from passes every test",
            "Mark the solutions in it." if is_notebook else remedy,
            reference.course.source(assignment.name) if is_notebook else assignment.stub,
        )


def _notebook_of_stub(assignment: Assignment, statement: str) -> bytes:
    has_plots = "](plot:" in assignment.statement.read_text("utf-8-sig")
    figures = "\n\nThe same text, with its figures, is in [statement.html](statement.html)."
    text = f"# {assignment.config.title}\n\n{statement.strip()}{figures * has_plots}"
    cells = [Cell.of("markdown", text, "statement"), *cells_of_stub(assignment)]
    return write_notebook(framed(assignment.name, cells)).encode()


def record_release(course: Course, assignment: Assignment, handout: Handout) -> None:
    """Keep the handout's limits for `grade`, and its versions to compare with `grade`'s own."""
    if course.root != BUNDLED:
        released = Released(versions=handout.versions, limits=handout.limits)
        write_released(course.released(assignment.name), released)


def _used_by(checks: CheckFile, files: dict[str, bytes]) -> dict[str, bytes]:
    """The judges and plots, and the files that they or the public checks import or name."""
    used = {name: it for name, it in files.items() if name in ("judges.py", "plots.py")}
    texts = [content.decode(errors="replace") for content in used.values()]
    texts += checks.tests.values()
    for text in texts:
        for name, content in files.items():
            module = re.escape(name.removesuffix(".py"))
            pattern = (
                rf"^\s*(from|import) .*\b{module}\b"
                if name.endswith(".py")
                else rf"[\"'/]{module}[\"']"
            )
            if name not in used and re.search(pattern, text, re.MULTILINE):
                used[name] = content
                texts += [content.decode(errors="replace")] * name.endswith(".py")
    return used


def _public_settings(assignment: Assignment, project: ProjectLayout | None = None) -> bytes:
    """Without the names of an imported suite's hidden tests, a seed, or the author's comments."""
    config = replace(assignment.config, cell_seed=None, project=project)
    if assignment.rules.has_plain_run:
        public = tuple(each for each in config.exercises if each.public)
        hidden = (Exercise("hidden_tests", 1, test="hidden"),)
        config = replace(config, exercises=public or hidden, left_out=())
    return yaml.safe_dump(
        msgspec.json.decode(msgspec.json.encode(config)), sort_keys=False
    ).encode()


def write_handout(files: dict[str, bytes], assignment: Assignment, out: Path, force: bool) -> None:
    if out.suffix == ".zip":
        out.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(f"{assignment.name}/{name}", content)
        return
    _require_room(out, assignment, files, force)
    write_files(out, files)


def _require_room(out: Path, assignment: Assignment, files: dict[str, bytes], force: bool) -> None:
    """An earlier handout may be refreshed, but no one's work is written over unasked."""
    if not out.exists() or (out.is_dir() and {entry.name for entry in out.iterdir()} <= {".git"}):
        return
    name_file = out / CHECKS_FOLDER / NAME_FILE
    if not (name_file.exists() and name_file.read_text("utf-8").strip() == assignment.name):
        problem = f"this is neither an empty folder nor a handout of `{assignment.name}`"
        raise UserError(problem, "Choose another --out.", out)
    for name in files.keys() & {*assignment.starter_files, assignment.notebook.name}:
        if (out / name).exists() and (out / name).read_bytes() != files[name] and not force:
            raise UserError(
                "this differs from the stub", "Pass --force to write over it.", out / name
            )


def _data(assignment: Assignment) -> dict[str, bytes]:
    available = read_files(assignment.data)
    if missing := [name for name in assignment.config.data if name not in available]:
        remedy = f"Put it in {assignment.data}, or take it out of `data`."
        raise UserError(
            f"there is no data file `{missing[0]}`", remedy, assignment.folder / "assignment.yaml"
        )
    # Data travels with its credit and its licence.
    credits = [name for name in available if re.search("README|LICEN[CS]E", name)]
    names = [*assignment.config.data, *credits] if assignment.config.data else []
    return {f"data/{name}": available[name] for name in names}
