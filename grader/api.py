"""The functions that `grader` offers to Python programs."""

import copy
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from grader.classroom.batch import run
from grader.classroom.batch.jobs import Setup
from grader.classroom.batch.remembered import course_of
from grader.classroom.store import Store
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.diagnosis.explain import explain_losses
from grader.diagnosis.recording import AnswerKeyCache
from grader.diagnosis.setup import prepare_diagnostics
from grader.errors import Refusal, UserError
from grader.grading.prepared import Grading
from grader.grading.reference import Reference
from grader.grading.results import result_of
from grader.grading.setup import prepare_grading
from grader.grading.submission import MarkedSubmission, mark_submission
from grader.model.course import Assignment, Course
from grader.model.result import Result
from grader.model.work import Work
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.self_test import prove_confinement

PathArgument = str | PathLike[str]


@dataclass(frozen=True)
class Graded:
    """One student's marks, with what `explain` needs to go on from them."""

    result: Result
    _marked: MarkedSubmission = field(repr=False)
    _setup: Setup = field(repr=False)


def grade(
    assignment: str,
    work: PathArgument,
    *,
    course: PathArgument | None = None,
    unconfined: bool = False,
) -> Graded:
    """Mark one student's file, notebook, folder or zip. Nothing is stored, and nothing explained.

    Raises UserError if the course, the work or this machine does not allow that.
    """
    path = Path(work).resolve()
    found_course = Course.find(_path(course))
    setup = Setup(
        found_course.root, assignment, "off" if unconfined else "required", private=(path,)
    )
    files = _read_work(found_course.assignment(assignment), path)
    with _prepare_marking(setup) as (grading, _):
        marked = mark_submission(grading, files)
        return Graded(result_of(grading, path.stem, marked), marked, setup)


def explain(graded: Graded) -> Result:
    """Return the same marks, with findings, examples and notes on those that were lost."""
    result = copy.deepcopy(graded.result)
    with (
        _prepare_marking(graded._setup) as (grading, reference),
        prepare_diagnostics(grading, AnswerKeyCache(reference, grading.suite)) as diagnostics,
    ):
        for problem in explain_losses(diagnostics, graded._marked, result).notices:
            warnings.warn(problem, stacklevel=2)
    return result


def grade_class(
    assignment: str,
    submissions: PathArgument,
    out: PathArgument,
    *,
    course: PathArgument | None = None,
    roster: PathArgument | None = None,
    policy: PathArgument | None = None,
    jobs: int = 1,
    unconfined: bool = False,
) -> dict[str, Result]:
    """Grade and explain a class into the folder `out`, as `statgrade grade` does.

    Return each student's result, by their id.
    """
    root = course_of(Path(out), _path(course)).root
    outcome = run.grade_class(
        Setup(root, assignment, "off" if unconfined else "required"),
        Path(submissions),
        Path(out),
        jobs=jobs,
        roster=_path(roster),
        policy=_path(policy),
    )
    return {result.student: result for result in Store(Path(out)).results(outcome.record)}


@contextmanager
def _prepare_marking(setup: Setup) -> Iterator[tuple[Grading, Reference]]:
    """Start the sandbox, test that it confines, and prepare the assignment's checks."""
    course = Course(setup.course)
    assignment = course.assignment(setup.assignment)
    policy = make_policy(course, assignment, setup.confinement, setup.private)
    with closing(launcher_for(policy)) as launcher:
        if policy.method != "none":
            prove_confinement(launcher, course, assignment)
        with (
            Reference(course, assignment, launcher) as reference,
            prepare_grading(reference) as grading,
        ):
            yield grading, reference


def _read_work(assignment: Assignment, path: Path) -> Work:
    """Collect the assignment's files from a file, notebook, folder or zip."""
    if not path.exists():
        raise UserError("there is no such file or folder", "Correct the path.", path)
    try:
        if packing := Packer(assignment).pack([on_disk(path)]):
            return packing.read()
    except Refusal as refusal:
        raise UserError(str(refusal), "", path) from None
    raise UserError(f"there is no `{assignment.filename}` here, and no notebook", "", path)


def _path(argument: PathArgument | None) -> Path | None:
    return None if argument is None else Path(argument)
