"""Prepare to explain marks that the hidden checks gave."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from grader.diagnosis.prepared import Diagnostics
from grader.diagnosis.recording import AnswerKeyCache
from grader.diagnosis.reference_answers import ReferenceAnswers
from grader.grading.prepared import Grading
from grader.repair.right_solutions import RightSolutions


@contextmanager
def prepare_diagnostics(grading: Grading, key_cache: AnswerKeyCache) -> Iterator[Diagnostics]:
    """Give all that explaining needs. Each part of it is worked out when it is first used."""
    with closing(RightSolutions(key_cache.reference)) as solutions:
        reference = ReferenceAnswers(key_cache, solutions)
        yield Diagnostics(
            grading,
            exercise_key=key_cache.exercise,
            plots=key_cache.plots,
            public_suite=lambda: key_cache.public,
            reference=reference,
        )
