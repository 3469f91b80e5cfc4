"""Set up grading by the hidden checks, with all that is paid for only once."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from grader.diagnosis.consulting import Consultant
from grader.diagnosis.recording import Recorder
from grader.diagnosis.results import Assessor
from grader.errors import UserError
from grader.grading.examiner import Examiner
from grader.grading.isolated.rehearsing import describe_failure
from grader.grading.marking import Marker
from grader.grading.method_marks import MethodMarks
from grader.grading.reference import Reference
from grader.grading.stand_in import ReferenceStandIn
from grader.model.course import Assignment, Course
from grader.sandbox.process import Launcher
from grader.sandbox.session import Code


@dataclass(frozen=True)
class Grading:
    assessor: Assessor
    examiner: Examiner
    reference: Reference
    recorder: Recorder


@contextmanager
def grading(course: Course, assignment: Assignment, launcher: Launcher) -> Iterator[Grading]:
    """Raises UserError unless the reference, graded as a student is, gets full marks."""
    with Reference(course, assignment, launcher) as reference:
        suite, recorder = reference.hidden_suite(course.seed), Recorder(reference)
        with (
            closing(ReferenceStandIn(reference, suite.rehearsal)) as stand_in,
            closing(Consultant(reference, recorder)) as consultant,
        ):
            marker = Marker(suite, MethodMarks(reference, suite))
            examiner = Examiner(marker, launcher, stand_in)
            if problems := shortfalls(examiner, reference.code(reference.sources)):
                raise UserError(
                    f"graded as a student is, the reference {problems[0]}",
                    "Does it, or the check, depend on chance, the clock or an earlier run?",
                    course.solution(assignment.name),
                )
            assessor = Assessor(
                examiner, recorder.exercise, recorder.plots, lambda: recorder.public, consultant
            )
            yield Grading(assessor, examiner, reference, recorder)


def shortfalls(examiner: Examiner, code: Code) -> list[str]:
    """Why trusted code does not get full marks. Each completes "The solution ..."."""
    with examiner.session(code) as session:
        attempts = examiner.attempts(session, examiner.assignment.checked)
    problems = [
        f"has line {each.line} skipped: {describe_failure(each.failure)}"
        for each in code.skipped or ()
    ]
    for name, attempt in attempts.items():
        marks = attempt.marks
        why = "".join(f" ({describe_failure(each)})" for each in marks.failures[:1])
        failed = (check.title for check in marks.checks if check.passed < check.cases)
        problems += [f"fails a check of `{name}`: {title}{why}" for title in failed]
        problems += [f"changes the arguments of `{name}`"] * marks.changes_arguments
    return problems
