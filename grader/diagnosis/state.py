"""What the steps of diagnosis share while one submission is explained."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from grader.diagnosis.prepared import Diagnostics
from grader.grading.definitions import definitions_of
from grader.grading.marks import MarkedExercise
from grader.grading.submission_code import SubmittedCode
from grader.model.result import ExerciseResult
from grader.protocol.messages import Tested
from grader.sandbox.session import Budget, Session

# Enough to see on which line a function hangs, once the checks have shown that it does.
SECONDS_TO_FIND_A_HANG = 0.4


@dataclass
class SubmissionState:
    """One student's code, and what has been spent and noticed so far in explaining it."""

    diagnostics: Diagnostics
    submitted: SubmittedCode
    # Its process has seen no hidden input, so what it says may be shown to the student.
    session: Session
    # The exercises whose answers are wrong.
    wrong: set[str] = field(default_factory=set)
    searches_made: int = 0
    # How many lines the student has been told of from searches on hidden tests.
    lines_told: int = 0
    # By exercise, each (definition, new source) of a repair that passes. For the marker only.
    repairs: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    # Likewise the repairs of top-level statements, as diffs.
    cell_repairs: dict[str, list[str]] = field(default_factory=dict)
    # By exercise, how its first failing public test ends in a plain run that has no hidden one.
    public_verdicts: dict[str, Tested | None] = field(default_factory=dict)
    plots_tried: set[str] = field(default_factory=set)
    # The class of each exception in diagnosis itself, by the exercise, judge or plot that raised.
    crashes: dict[str, str] = field(default_factory=dict)
    judge_errors: dict[str, str] = field(default_factory=dict)
    plot_errors: dict[str, str] = field(default_factory=dict)

    @property
    def notices(self) -> list[str]:
        """What the instructor is told of those exceptions."""
        crashes = [
            f"Diagnosing `{name}` failed ({error}). Its marks stand."
            for name, error in self.crashes.items()
        ]
        judges = [
            f"The judge `{name}` raised {error} on this student's answer, which diagnosis took to"
            " be wrong. Have it raise Mismatch in judges.py, or accept the answer."
            for name, error in self.judge_errors.items()
        ]
        plots = [
            f"The plot `{name}` raised {error} on this student's answers, so their page lacks it."
            " Mend it in plots.py."
            for name, error in self.plot_errors.items()
        ]
        return crashes + judges + plots


@dataclass(frozen=True)
class FailedExercise:
    """An exercise that lost marks: how it was marked, and the result that gets its findings."""

    submission: SubmissionState
    marked: MarkedExercise
    result: ExerciseResult

    @property
    def name(self) -> str:
        """The exercise's name."""
        return self.result.name

    @property
    def diagnostics(self) -> Diagnostics:
        """What was prepared for the assignment."""
        return self.submission.diagnostics

    @property
    def session(self) -> Session:
        """The session in which to run the student's code."""
        return self.submission.session

    @property
    def definitions(self) -> list[str]:
        """The names of the student's definitions that answer it."""
        return definitions_of(self.diagnostics.grading, self.name, self.session.code.outline)

    @property
    def hangs(self) -> bool:
        """Whether a call timed out in marking."""
        return "time" in self.marked.marks.causes

    def noting_judge_errors(self) -> AbstractContextManager[None]:
        """Return a context in which a judge's exception becomes a notice.

        It is for the inputs of the checks, since a judge need not cope with diagnosis's own.
        """
        answer_rules = self.diagnostics.grading.suite.answer_rules
        return answer_rules.noting_judge_errors(self.submission.judge_errors)

    def budget(self) -> Budget:
        """Return a fresh budget for running the examples, a small one if the code hangs."""
        config = self.session.config
        if not self.hangs:
            return Budget.of(config)
        seconds = min(SECONDS_TO_FIND_A_HANG, config.limits.seconds)
        return Budget(seconds, 2 * seconds, accidents=1)
