"""Everything that an assignment's checks, judges, mistakes and plots import."""

from grader.diagnosis.numeric.plotting import Solution, counts, curve, dots, plot, regions, rule
from grader.grading.catalogue import mistake
from grader.grading.comparison.answers import Answer
from grader.grading.comparison.closeness import assert_close
from grader.grading.comparison.expected_output import agree_on, scores, shows
from grader.grading.comparison.figures.summary import drawn
from grader.grading.comparison.values import Mismatch, like
from grader.grading.isolated.fixtures import case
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
    "scores",
    "shows",
]
