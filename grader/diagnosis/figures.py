"""Draw an assignment's plots from a student's own functions."""

import logging
from typing import Any

from grader.diagnosis.numeric.plotting import Plot
from grader.diagnosis.state import SECONDS_TO_FIND_A_HANG, SubmissionState
from grader.errors import GraderFault
from grader.grading.comparison.replies import NOTHING, value_of
from grader.grading.comparison.values import Mismatch
from grader.model.figure import Figure
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Reply
from grader.repair.answer_traits import shaped_like
from grader.sandbox.session import Budget

_log = logging.getLogger(__name__)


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
    """Draw one plot. If it raises, note that for the instructor, unless the student is at fault."""
    replies: list[tuple[Call, Reply]] = []

    def answer(call: Call) -> Any:
        [reply] = submission.session.ask([call], budget)
        replies.append((call, reply))
        return outcome(reply)

    try:
        return plot.draw(answer)
    except GraderFault:
        raise
    except Mismatch:  # the plot's own way to decline an answer
        return None
    except (Exception, SystemExit) as error:
        _log.info("The plot `%s` could not be drawn.", name, exc_info=True)
        if all(_is_drawable(submission, call, reply) for call, reply in replies):
            submission.plot_errors[name] = type(error).__name__
        return None


def _is_drawable(submission: SubmissionState, call: Call, reply: Reply) -> bool:
    """Tell whether a call gave an answer of the right type and shape, whatever its values."""
    value = value_of(reply)
    if value is NOTHING:
        return False
    reference = submission.diagnostics.reference
    return not reference or shaped_like(value, value_of(reference.reply(call))) is not NOTHING
