"""All that marking needs for one assignment, prepared once for every student."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from grader.grading.cases import Case
from grader.grading.isolated.suite import Suite
from grader.grading.notebook_session import open_session
from grader.grading.plain_suite import PlainSuite
from grader.model.course import Assignment
from grader.model.rules import Rules
from grader.sandbox.process import Launcher
from grader.sandbox.session import Code, Session, StandIns

if TYPE_CHECKING:  # a handout has no reference, nor the code that needs one
    from grader.grading.method_marks import MethodMarks
    from grader.grading.stand_in import ReferenceStandIn


@dataclass(frozen=True)
class Grading:
    """The checks of one assignment, and the means to run them on anybody's code."""

    assignment: Assignment
    rules: Rules
    launcher: Launcher
    # The checks of the isolated run: the hidden ones, or in practice the public ones.
    suite: Suite
    # The tests of the plain run, if the rules have one.
    plain_suite: PlainSuite | None = None
    # These two need the reference, so practice does without them. The first answers in place of
    # a student's wrong helper, for follow-through marks. The second gives a known mistake credit.
    stand_in: "ReferenceStandIn | None" = None
    method_marks: "MethodMarks | None" = None

    def cases(self, exercise: str) -> list[Case]:
        """Return the cases among which an exercise's points are shared."""
        return (self.plain_suite or self.suite).cases(exercise)

    def session(self, code: Code) -> Session:
        """Return a session for the isolated run of this code. Its process starts when needed."""
        return open_session(self.launcher, self.assignment.config, code)

    def stand_ins(self, functions: dict[str, list[str]]) -> StandIns | None:
        """Return the reference's versions of these functions, by module; None for none."""
        return self.stand_in.stand_ins(functions) if self.stand_in and functions else None
