"""Recall the course, roster and policy that a results folder was graded with.

Leaving an option off in a later run must not change anyone's grade.
"""

import os
from collections.abc import Collection
from pathlib import Path

from grader.classroom.batch.jobs import Setup
from grader.classroom.batch.provenance import provenance_maker
from grader.classroom.store import Store
from grader.errors import UserError
from grader.model.class_record import BUNDLED_COURSE
from grader.model.course import Course
from grader.model.work import Work
from grader.paths import BUNDLED


def course_of(out: Path, given: Path | None) -> Course:
    """Return the given course, else the one that `out` was graded with, else the nearest."""
    last = Store(out).last_class()
    if given or not last:
        return Course.find(given)
    if last.course:
        folder = BUNDLED if last.course == BUNDLED_COURSE else out / last.course
        if Course(folder).reference.is_dir():
            return Course.find(folder)
    # The course has moved, or the folder does not name it. Its seed tells it from any other.
    nearest = Course.find()
    seeds = {member.provenance.seed for member in last.members.values() if member.provenance}
    if seeds and provenance_maker(Setup(nearest.root, last.assignment))(Work({})).seed not in seeds:
        raise UserError(
            f"this class was graded with another course than the one in {nearest.root}",
            "Say where its course is with --course DIR.",
            out,
        )
    return nearest


def course_label(course: Path, out: Path) -> str:
    """Return the name under which `out` remembers its course.

    It is a relative path if `out` is inside the course, so that the two can be copied together.
    """
    if course == BUNDLED:
        return BUNDLED_COURSE
    inside = out.resolve().is_relative_to(course)
    return os.path.relpath(course, out.resolve()) if inside else str(course)


def remembered_file(
    kind: str, given: Path | None, last: str | None, forget: Collection[str]
) -> Path | None:
    """Return the given roster or policy, else the last one unless `forget` names its kind."""
    if given:
        return given.absolute()
    if last is None or kind in forget:
        return None
    if not Path(last).is_file():
        raise UserError(
            f"the {kind} that this class was graded with is gone",
            f"Say where it is with --{kind}, or grade without one by --forget {kind}.",
            last,
        )
    return Path(last)
