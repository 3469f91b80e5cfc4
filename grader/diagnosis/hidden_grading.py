"""An examiner for the hidden checks, with all that it pays for only once."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from grader.diagnosis.recording import Recorder
from grader.grading.examiner import Examiner
from grader.grading.marking import Marker
from grader.grading.reference import Reference
from grader.grading.stand_in import ReferenceStandIn
from grader.model.course import Assignment, Course
from grader.sandbox.process import Launcher


@dataclass(frozen=True)
class Grading:
    examiner: Examiner
    reference: Reference
    recorder: Recorder


@contextmanager
def grading(course: Course, assignment: Assignment, launcher: Launcher) -> Iterator[Grading]:
    reference = Reference(course, assignment)
    marker = Marker(assignment, reference.hidden_suite(course.seed))
    recorder = Recorder(reference)
    with closing(ReferenceStandIn(course, assignment, launcher)) as stand_in:
        examiner = Examiner(
            assignment,
            marker,
            reference.judge,
            launcher,
            recorder.exercise,
            recorder.plots,
            stand_in,
            reference.gives_labels(),
        )
        yield Grading(examiner, reference, recorder)
