"""The reference solution on the trusted side, and the rehearsal of checks against it."""

from pathlib import Path
from typing import Any

import pytest

from grader.errors import UserError
from grader.grading.course_code import import_solution, use_reference
from grader.grading.fixtures import Fixtures
from grader.grading.judge import Judge
from grader.grading.suite import Case, Suite
from grader.model.course import Assignment, Course
from grader.protocol import calling
from grader.protocol.messages import Call, Reply


class Reference:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course = course
        self.assignment = assignment
        use_reference(course)
        self.module = import_solution(course, assignment.name)
        self.judge = Judge(assignment)
        self._known: dict[Call, Reply] = {}
        for name in assignment.exercises:
            if not callable(getattr(self.module, name, None)):
                raise UserError(
                    f"it does not define `{name}`",
                    "Define it, or take the exercise out of assignment.yaml.",
                    course.solution(assignment.name),
                )

    def reply(self, call: Call) -> Reply:
        function = getattr(self.module, call.function)
        return self._known.get(call) or calling.answer_quietly(function, call)

    def answer(self, call: Call) -> Any:
        return calling.outcome(self.reply(call))

    def gives_labels(self) -> bool:
        """Whether any rehearsed answer holds a dict, Series or DataFrame. It errs towards yes."""
        tags = (b"dict", b"series", b"frame")
        return any(tag in reply.value for reply in self._known.values() for tag in tags)

    def hidden_suite(self, seed: str) -> Suite:
        file = self.course.hidden_checks(self.assignment.name)
        suite = self._rehearsed(file, seed)
        for name in self.assignment.checked:
            if not suite.checks[name]:
                raise UserError(f"no check covers `{name}`", f"Add a function test_{name}.", file)
        return suite

    def public_suite(self) -> Suite:
        return self._rehearsed(self.assignment.public_checks, seed="")

    def _rehearsed(self, file: Path, seed: str) -> Suite:
        """Run every case once, to learn its calls and to catch a broken check before it marks."""
        use_reference(self.course)  # another course may have been opened since
        suite = Suite(file, self.assignment, Fixtures(self.judge, self.answer, seed))
        for checks in suite.checks.values():
            for check in checks:
                check.cases[:] = [case for case in check.cases if self._rehearse(suite, case)]
            checks[:] = [check for check in checks if check.cases]
        return suite

    def _rehearse(self, suite: Suite, case: Case) -> bool:
        """False for a case that its author has switched off."""

        def record(call: Call) -> Any:
            case.plan.append(call)
            self._known[call] = self.reply(call)
            return self.answer(call)

        error = suite.run(case, record)
        if error:
            case.fault = suite.describe(case, error)
        elif not case.plan:
            case.fault = f"{case.item.name} never calls the student's code, so it cannot fail"
        return not isinstance(error, pytest.skip.Exception)
