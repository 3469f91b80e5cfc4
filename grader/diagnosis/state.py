"""What the steps of diagnosis share while one submission is explained."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

from grader.diagnosis.finding import MAX_FINDINGS, Finding
from grader.diagnosis.prepared import Diagnostics
from grader.errors import GraderFault, UserError
from grader.grading.definitions import definitions_of
from grader.grading.marks import MarkedExercise
from grader.grading.submission_code import SubmittedCode
from grader.model.result import Diagnosis, ExerciseResult
from grader.protocol.messages import Tested
from grader.sandbox.session import Budget, Session

# Enough to see on which line a function hangs, once the checks have shown that it does.
SECONDS_TO_FIND_A_HANG = 0.4
_log = logging.getLogger(__name__)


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

    def stored(self, finding: Finding) -> Diagnosis:
        """Return a finding in the form in which a Result stores it."""
        place = self.submitted.place(finding.file, finding.line, finding.span)
        return Diagnosis(finding.kind, finding.id, finding.message, place)

    @contextmanager
    def noting_a_crash(self, exercise: str) -> Iterator[None]:
        """Turn an exception into a notice. Work too strange to explain must not lose its marks."""
        try:
            yield
        except (GraderFault, UserError, OSError):
            raise
        except Exception as error:
            _log.exception("The diagnosis of `%s` failed.", exercise)
            self.crashes[exercise] = type(error).__name__
            self.session.close()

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

    def add_findings(self, findings: list[Finding]) -> None:
        """Store these findings after those that the result has, which give way if need be."""
        new = list(map(self.submission.stored, findings[:MAX_FINDINGS]))
        self.result.findings[MAX_FINDINGS - len(new) :] = new
        self.result.diagnosis = next(iter(self.result.findings), None)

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
