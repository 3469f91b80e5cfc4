"""The reference standing in for a student's broken helper, for follow-through marks.

It runs in a confined process of its own. So its code never enters the student's process, and
the student's arguments never reach the trusted side's.
"""

import re

from grader.grading.course_code import read_source
from grader.model.course import Assignment, Course
from grader.protocol.messages import Call, Reply
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session, StandIns


def reference_sources(course: Course, name: str) -> dict[str, str]:
    """A solution, and the reference's modules that it imports, directly or not."""
    files = {file.stem for file in course.reference.glob("*.py")}
    sources: dict[str, str] = {}
    wanted = [name]
    for module in wanted:
        sources[module] = read_source(course.solution(module))[0]
        imports = " ".join(re.findall(r"^\s*from \..*", sources[module], re.M))
        wanted += [
            each for each in re.findall(r"\w+", imports) if each in files and each not in wanted
        ]
    return sources


class ReferenceStandIn:
    def __init__(self, course: Course, assignment: Assignment, launcher: Launcher) -> None:
        self._config = assignment.config
        earlier = (course.assignment(name) for name in assignment.config.uses)
        self.earlier = {each.name: list(each.exercises) for each in earlier}
        self._sessions = {
            module: Session(
                launcher, assignment.config, Code(module, reference_sources(course, module))
            )
            for module in (assignment.name, *self.earlier)
        }

    def stand_ins(self, functions: dict[str, list[str]]) -> StandIns:
        module_of = {name: module for module, names in functions.items() for name in names}
        budget = Budget.of(self._config)

        def answer(call: Call) -> Reply:
            return self._sessions[module_of[call.function]].ask([call], budget)[0]

        return StandIns(functions, answer)

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()
