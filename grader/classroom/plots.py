"""Draw the reference's plots for students' pages, outside a run of `grade`."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from grader.classroom.parent import end_with_parent
from grader.model.course import Course
from grader.model.figure import PageAssets


def draw_page_assets(course: Course, assignment: str) -> PageAssets:
    """In a process of its own: loading a course's code changes the folder and the imports."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), end_with_parent) as process:
        return process.submit(_draw, course.root, assignment).result()


def _draw(root: Path, name: str) -> PageAssets:
    from grader.diagnosis.recording import AnswerKeyCache
    from grader.grading.reference import Reference
    from grader.reports.assets import page_assets
    from grader.sandbox.launch import launcher_for
    from grader.sandbox.policy import make_policy

    course = Course(root)
    assignment = course.assignment(name)
    # Only the reference runs, so a marker's machine need not be able to confine.
    policy = make_policy(course, assignment, "optional", ())
    with closing(launcher_for(policy)) as launcher, Reference(course, assignment, launcher) as own:
        return page_assets(AnswerKeyCache(own, None))
