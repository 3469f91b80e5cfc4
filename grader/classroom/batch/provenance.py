"""Fingerprint all that a result depends on, so that a regrade can tell what has changed."""

import hashlib
import platform
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from grader import __version__
from grader.classroom.batch.jobs import Setup
from grader.model.course import Course
from grader.model.result import Provenance
from grader.model.versions import versions_for
from grader.model.work import Work
from grader.paths import PACKAGE, TEMPLATES
from grader.sandbox.libraries import imported_by


@cache
def _versions() -> dict[str, str]:
    # The engine's own files count too: an upgrade from git need not change the version.
    engine = [
        file for file in PACKAGE.rglob("*.py") if not file.is_relative_to(PACKAGE / "bundled")
    ]
    build = _digest(PACKAGE, engine)[:8] + _digest(TEMPLATES, TEMPLATES.rglob("*"))[:4]
    return {"statgrade": f"{__version__}+{build}", "python": platform.python_version()}


def stamper(setup: Setup) -> Callable[[Work], Provenance]:
    course = Course(setup.course)
    checks = _digest(course.root, _inputs(course, setup.assignment))
    seed = hashlib.sha256(f"fingerprint {course.seed}".encode()).hexdigest()[:16]
    confinement = "off" if setup.confinement == "off" else "on"
    assignment = course.assignment(setup.assignment)
    sources = (file for file in course.solution_files(assignment).values() if file.is_file())
    libraries = imported_by(file.read_text("utf-8", "replace") for file in sources)
    versions = versions_for({*libraries, *(assignment.config.imports.allow or ())}) | _versions()
    return lambda work: Provenance(work.digest(), checks, seed, versions, confinement)


def _inputs(course: Course, name: str) -> Iterable[Path]:
    """Everything in the course but what plainly belongs to another assignment or to authoring."""
    assignment = course.assignment(name)
    others = set(course.names) - {name, *assignment.config.uses}
    yield from (file for file in assignment.folder.rglob("*") if file != assignment.statement)
    yield from assignment.data.rglob("*")
    for file in course.reference.rglob("*"):
        room = file.relative_to(course.reference).parts[0]
        # Any solution may be imported by this assignment's checks.
        is_others = room in ("checks", "mistakes") and file.stem.removeprefix("test_") in others
        if not is_others and room not in (
            "alternatives",
            "equivalents",
            "released",
            "demo.yaml",
            "seed.yaml",
        ):
            yield file


def _digest(root: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        name = file.relative_to(root).as_posix()
        if file.is_file() and "__pycache__" not in name and "/." not in name:
            digest.update(
                name.encode(errors="replace") + hashlib.sha256(file.read_bytes()).digest()
            )
    return digest.hexdigest()[:16]
