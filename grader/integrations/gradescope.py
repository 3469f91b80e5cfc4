"""Grade the one submission under /autograder, and write Gradescope's results.json."""

import sys
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from grader.classroom.batch.jobs import Job, Setup
from grader.classroom.batch.worker import worker
from grader.classroom.final_score import apply_adjustments
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.errors import GraderFault, Refusal
from grader.model.adjustments import Adjustments, Decision
from grader.model.class_record import why_not_final
from grader.model.course import Course
from grader.model.result import ExerciseResult, Result
from grader.model.work import Work
from grader.practice.workspace import Workspace
from grader.reports.console import plain_errors
from grader.reports.explanation import noted, plain_text, standing
from grader.reports.text import printable
from grader.reports.written_answer import answer_html
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy

OPTIONS_FILE = "gradescope.json"
Visibility = Literal["visible", "after_due_date", "after_published"]
# A test's own visibility can only put off the time at which it is shown.
_FROM_SOONEST = ("visible", "after_due_date", "after_published", "hidden")
_WHEN = {"after_due_date": "after the deadline", "after_published": "once grades are published"}


class Options(Struct, frozen=True):
    format: Literal[1]
    assignment: str
    visibility: Visibility
    feedback_limit: int | None


class _Earlier(Struct):
    submission_time: datetime
    autograder_error: bool | None = False


class Metadata(Struct):
    created_at: datetime
    previous_submissions: list[_Earlier] = []


class _Test(Struct, omit_defaults=True):
    name: str
    output: str
    visibility: str
    status: Literal["passed", "failed"] | None = None
    score: float | None = None
    max_score: float | None = None
    number: str = ""
    tags: tuple[str, ...] = ()
    output_format: Literal["text", "html"] = "text"


class _Results(Struct):
    score: float
    output: str
    tests: list[_Test] = []
    # The platform's default for `output` would render a student's HTML.
    output_format: str = "text"
    test_output_format: str = "text"
    visibility: str = "visible"
    stdout_visibility: str = "hidden"


def main(root: Path) -> None:
    """Without a final score there is no results.json, which Gradescope flags for the staff."""
    with plain_errors():
        output = root / "results" / "results.json"
        output.unlink(missing_ok=True)
        output.write_bytes(msgspec.json.encode(_grade(root)))


def earns_feedback(metadata: Metadata, limit: int) -> bool:
    """Replayed from the submissions' own times, so that a regrade decides the same."""
    times = (
        each.submission_time
        for each in metadata.previous_submissions
        if each.submission_time < metadata.created_at and not each.autograder_error
    )
    granted: list[datetime] = []
    for time in (*sorted(times), metadata.created_at):
        if len(granted) < limit or time - granted[-limit] >= timedelta(days=1):
            granted.append(time)
    return granted[-1] == metadata.created_at


def _grade(root: Path) -> _Results:
    source, folder, record = root / "source", root / "submission", root / "submission_metadata.json"
    options = msgspec.json.decode((source / OPTIONS_FILE).read_bytes(), type=Options)
    course = Course(source)
    assignment = course.assignment(options.assignment)
    try:
        if not (packing := Packer(assignment).pack([replace(on_disk(folder), name="")])):
            raise Refusal(f"Expected `{assignment.filename}`, but found no file.")
        work = packing.read()
    except Refusal as refusal:
        return _Results(0, printable(f"Nothing was graded. {refusal}"))

    setup = Setup(source, assignment.name, private=(source, folder, root / "results", record))
    with worker(setup) as do:
        adjustments = Adjustments(notes=(*packing.doubts, *packing.notes))
        done = do(Job("submission", work, adjustments))
    result = done.result
    if not result or result.score is None or done.faults:
        raise GraderFault("\n".join(["the grader or a check broke", *done.faults]))
    # Written answers are marked in Gradescope itself, so they hold nothing back here.
    written = (Decision(each.name, 0) for each in result.exercises if each.answer is not None)
    if reason := why_not_final(apply_adjustments(result, Adjustments(decisions=tuple(written)))):
        causes = [noted(note, result) for note in result.notes]
        causes += [each.doubt for each in result.exercises]
        summary = f"no score is posted, as {reason}. Mark this submission by hand."
        raise GraderFault("\n".join([summary, *dict.fromkeys(filter(None, causes))]))

    limit = options.feedback_limit
    if limit and not earns_feedback(msgspec.json.decode(record.read_bytes(), type=Metadata), limit):
        message = (
            f"This submission is graded and counts, but feedback is limited to {limit} in 24 "
            f"hours. You will see it {_WHEN['after_published']}."
        )
        return _Results(result.score, message, _hidden_tests(result, "after_published"))
    lines = [noted(note, result) for note in result.notes]
    tests = _hidden_tests(result, options.visibility)
    if when := _WHEN.get(options.visibility):
        public = _practice(course, setup, Workspace(assignment, folder, course), work)
        lines.append(
            f"Your work: {standing(public)}. The public checks do not count towards your score."
        )
        lines.append(f"Your score comes from hidden checks, which you will see {when}.")
        tests[:0] = (
            _Test(f"Public: {each.label}", plain_text(each, public), "visible", _status(each))
            for each in public.exercises
        )
    return _Results(result.score, "\n".join(lines), tests)


def _practice(course: Course, setup: Setup, upload: Workspace, work: Work) -> Result:
    from grader.practice.practice_runner import (
        PracticeRunner,  # pytest and NumPy are slow to import
    )

    assignment = upload.assignment
    policy = make_policy(course, assignment, setup.confinement, setup.private)
    with closing(launcher_for(policy)) as launcher:
        return PracticeRunner(upload, launcher, draws=False).assess(work, assignment.checked)


def _hidden_tests(result: Result, visibility: Visibility) -> list[_Test]:
    return [
        _written_answer(each, visibility)
        if each.answer is not None
        else _Test(
            each.label,
            plain_text(each, result),
            _later(visibility, each.visibility or visibility),
            _status(each),
            each.score,
            0 if each.extra_credit else each.max_score,
            each.number,
            each.tags,
        )
        for each in result.exercises
    ]


def _written_answer(exercise: ExerciseResult, visibility: Visibility) -> _Test:
    """Show an answer to its marker. It is HTML, since only that can hold its figures."""
    answer = answer_html(exercise, as_typed=True)
    output = f'<p>A person marks this answer:</p><div style="white-space: pre-wrap">{answer}</div>'
    return _Test(exercise.label, output, visibility, output_format="html")


def _later(default: Visibility, own: str) -> str:
    """Return the visibility that shows a test later. One that is misspelt hides it."""
    return max(default, own, key=_FROM_SOONEST.index) if own in _FROM_SOONEST else "hidden"


def _status(exercise: ExerciseResult) -> Literal["passed", "failed"]:
    return "passed" if exercise.status == "passed" else "failed"


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
