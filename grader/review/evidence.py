"""What the marking page shows a marker of a student's failures, and no student may see."""

from grader.classroom.graded_class import GradedClass
from grader.model.evidence import ExerciseEvidence


def evidence_on(graded: GradedClass, student: str, exercise: str) -> ExerciseEvidence | None:
    """Return an exercise's failed tests and its repair, if they are of the work that counts now."""
    stored, provenance = graded.store.failures(student), graded.result(student).provenance
    if not (stored and provenance and stored.submission == provenance.submission):
        return None
    return stored.exercises.get(exercise)
