"""Prepare to explain marks that the hidden checks gave."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from grader.diagnosis.consulting import Consultant
from grader.diagnosis.prepared import Diagnostics
from grader.diagnosis.recording import Recorder
from grader.grading.prepared import Grading


@contextmanager
def prepare_diagnostics(grading: Grading, recorder: Recorder) -> Iterator[Diagnostics]:
    """Give all that explaining needs. Each part of it is worked out when it is first used."""
    with closing(Consultant(recorder.reference, recorder)) as consultant:
        yield Diagnostics(
            grading, recorder.exercise, recorder.plots, lambda: recorder.public, consultant
        )
