"""Draw an assignment's plots from a student's own functions."""

from typing import Any

from grader.diagnosis.numeric.plotting import Plot
from grader.diagnosis.state import SECONDS_TO_FIND_A_HANG, SubmissionState
from grader.errors import GraderFault
from grader.model.figure import Figure
from grader.protocol.calling import outcome
from grader.protocol.messages import Call
from grader.sandbox.session import Budget


def draw_figures(submission: SubmissionState, exercise: str) -> dict[str, Figure]:
    """Draw the plots of this exercise, but for those that an earlier exercise has tried."""
    budget = Budget(SECONDS_TO_FIND_A_HANG, submission.session.config.limits.seconds, accidents=1)
    figures = {}
    for name, plot in submission.diagnostics.plots.items():
        if exercise in plot.exercises and name not in submission.plots_tried:
            submission.plots_tried.add(name)
            if figure := _draw(submission, name, plot, budget):
                figures[name] = figure
    return figures


def _draw(submission: SubmissionState, name: str, plot: Plot, budget: Budget) -> Figure | None:
    def answer(call: Call) -> Any:
        return outcome(submission.session.ask([call], budget)[0])

    try:
        return plot.draw(answer)
    except GraderFault:
        raise
    except (Exception, SystemExit):  # answers too wrong to draw
        return None
