"""Write the workflow that grades a class from the instructor's private repository."""

import re
import shutil
from datetime import datetime
from pathlib import Path

from grader.authoring.vendor import PYTHON, engine_files, requirements
from grader.classroom.names import Names
from grader.classroom.policy import Policy
from grader.errors import UserError
from grader.files import write_files
from grader.integrations.github.repositories import repositories
from grader.model.course import Assignment, Course
from grader.paths import TEMPLATES
from grader.reports.pages import render


def write_workflow(
    course: Course,
    assignment: Assignment,
    *,
    pattern: str,
    roster: Path,
    policy: Path | None,
    until: datetime | None,
    schedule: str,
) -> Path:
    if not re.fullmatch(r"[\w*/,-]+( [\w*/,-]+){4}", schedule, re.ASCII):
        remedy = 'Give the five fields of cron, in UTC and in quotes: "17 6 * * *".'
        raise UserError(f"`{schedule}` is not a schedule", remedy)
    # A slip in either file is better found now than by a run at night.
    repositories(roster, pattern)
    if policy:
        Policy(policy, Names([]))
    workflow = render(
        "github/grade.yml.j2",
        assignment=assignment.name,
        repositories=pattern,
        roster=_within(course, roster),
        policy=_within(course, policy) if policy else "",
        until=until.isoformat() if until else "",
        schedule=schedule,
        python=PYTHON,
    )
    files = engine_files() | {
        "requirements.txt": requirements(course, assignment.name, "requests>=2.32,<3"),
        # Windows line endings would break the scripts.
        ".gitattributes": b"* -text linguist-vendored\n",
        **{name: (TEMPLATES / "github" / name).read_bytes() for name in ("run.sh", "save.sh")},
    }
    engine = course.root / ".github" / "statgrade"
    shutil.rmtree(engine, ignore_errors=True)
    write_files(engine, files)
    name = f".github/workflows/grade-{assignment.name}.yml"
    write_files(course.root, {name: workflow.encode()})
    return course.root / name


def _within(course: Course, file: Path) -> str:
    place = file.resolve()
    if not place.is_relative_to(course.root) or place.is_relative_to(course.exercises):
        remedy = "Keep it in the course's folder (from `statgrade init`), but not in exercises/."
        raise UserError("the workflow cannot use this file where it is", remedy, file)
    return place.relative_to(course.root).as_posix()
