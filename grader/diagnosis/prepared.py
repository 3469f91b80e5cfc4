"""All that explaining needs for one assignment, prepared once for every student."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from grader.diagnosis.numeric.plotting import Plot
from grader.grading.answer_key import ExerciseKey
from grader.grading.isolated.suite import Suite
from grader.grading.prepared import Grading

if TYPE_CHECKING:  # a handout has no reference, nor the code that needs one
    from grader.diagnosis.reference_answers import ReferenceAnswers


@dataclass(frozen=True)
class Diagnostics:
    """The inputs that are not secret, and what the reference makes of them."""

    grading: Grading
    # Gives an exercise's part of the answer key. In grading it is `AnswerKeyCache.exercise`
    # (recording.py), which records that part on first use. A handout has it stored.
    exercise_key: Callable[[str], ExerciseKey]
    plots: dict[str, Plot]
    # Gives the public checks. They are rehearsed only when somebody has lost marks.
    public_suite: Callable[[], Suite]
    # None in practice, where there is no reference.
    reference: "ReferenceAnswers | None" = None
