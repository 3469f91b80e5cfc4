"""Fingerprint all that a result depends on, so that a regrade can tell what has changed."""

import hashlib
import platform
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from grader.classroom.batch.jobs import Setup
from grader.model.course import Course
from grader.model.released import read_released
from grader.model.result import Provenance
from grader.model.versions import versions_for
from grader.model.work import Work
from grader.paths import PACKAGE, TEMPLATES
from grader.sandbox.libraries import imported_by
from grader.version import __version__

# What `reference/` holds that no mark depends on, or that is fingerprinted separately.
_NOT_GRADED_WITH = ("equivalents", "released", "demo.yaml", "seed.yaml")


@cache
def _versions() -> dict[str, str]:
    # The engine's own files count too: an upgrade from git need not change the version.
    engine = [
        file for file in PACKAGE.rglob("*.py") if not file.is_relative_to(PACKAGE / "bundled")
    ]
    build = _digest(PACKAGE, engine)[:8] + _digest(TEMPLATES, TEMPLATES.rglob("*"))[:4]
    return {"statgrade": f"{__version__}+{build}", "python": platform.python_version()}


def provenance_maker(setup: Setup) -> Callable[[Work], Provenance]:
    """Return a function that gives the Provenance of any work that is graded with this setup.

    The course's files are read and hashed here, once for all students.
    """
    course = Course(setup.course)
    checks = _digest(course.root, _inputs(course, setup.assignment))
    seed = hashlib.sha256(f"fingerprint {course.seed}".encode()).hexdigest()[:16]
    confinement = "off" if setup.confinement == "off" else "on"
    assignment = course.assignment(setup.assignment)
    # A release that raises a limit can change marks, though no other file has changed.
    limits = read_released(course.released(assignment.name)).handed_out_limits
    if any(amount > getattr(assignment.config.limits, name) for name, amount in limits.items()):
        checks = hashlib.sha256(f"{checks} {limits}".encode()).hexdigest()[:16]
    sources = (file for file in course.solution_files(assignment).values() if file.is_file())
    libraries = imported_by(file.read_text("utf-8", "replace") for file in sources)
    versions = versions_for({*libraries, *(assignment.config.imports.allow or ())}) | _versions()
    return lambda work: Provenance(
        work.digest(), checks, seed, versions, confinement, work.names_digest()
    )


def _inputs(course: Course, name: str) -> Iterable[Path]:
    """Yield the course's files that may affect this assignment's marks.

    That is all but those that plainly belong to another assignment or to authoring.
    """
    assignment = course.assignment(name)
    others = set(course.names) - {name, *assignment.config.uses}
    yield from (file for file in assignment.folder.rglob("*") if file != assignment.statement)
    yield from assignment.data.rglob("*")
    of_others = [
        path
        for other in others
        for path in (course.hidden_checks(other), course.support(other), course.mistakes(other))
    ]
    # Any solution may be imported by this assignment's checks.
    for file in course.reference.rglob("*"):
        is_for_authoring = file.relative_to(course.reference).parts[0] in _NOT_GRADED_WITH
        if not (is_for_authoring or any(map(file.is_relative_to, of_others))):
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
