"""Everything that an assignment's checks, judges, mistakes and plots import."""

from grader.diagnosis.general.catalogue import mistake
from grader.diagnosis.numeric.plotting import Solution, counts, curve, dots, plot, regions, rule
from grader.grading.compare import Mismatch, assert_close, like
from grader.grading.expected_output import agree_on, shows
from grader.grading.figures import drawn
from grader.grading.fixtures import case
from grader.grading.judge import Answer
from grader.model.figure import Figure

__all__ = [
    "Answer",
    "Figure",
    "Mismatch",
    "Solution",
    "agree_on",
    "assert_close",
    "case",
    "counts",
    "curve",
    "dots",
    "drawn",
    "like",
    "mistake",
    "plot",
    "regions",
    "rule",
    "shows",
]
