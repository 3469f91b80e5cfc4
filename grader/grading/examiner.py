"""Mark each exercise, helpers first, with follow-through where a helper is at fault."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from grader.grading.answer_key import ExerciseKey
from grader.grading.judge import Judge
from grader.grading.marking import Marker, Marks
from grader.grading.stand_in import ReferenceStandIn
from grader.model.course import Assignment
from grader.protocol.messages import Call, Reply
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session, StandIns


@dataclass(frozen=True)
class Attempt:
    marks: Marks
    # The student's own wrong functions that this exercise relies on.
    broken_helpers: list[str] = field(default_factory=list)
    # What stood in when these marks were earned, by module, and which of it made a difference.
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    used: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Examiner:
    """With a stand-in it grades by hidden checks; without one, it is a student's practice."""

    assignment: Assignment
    marker: Marker
    judge: Judge
    launcher: Launcher
    key: Callable[[str], ExerciseKey]
    plots: dict[str, Any]
    stand_in: ReferenceStandIn | None = None
    # Whether any check can care about a Series' labels. If none can, pandas need not be imported.
    labelled: bool = True

    def session(self, code: Code) -> Session:
        return Session(self.launcher, self.assignment.config, code, labelled=self.labelled)

    def helpers(self, functions: dict[str, list[str]]) -> StandIns | None:
        return self.stand_in.stand_ins(functions) if self.stand_in and functions else None

    def written_answers(self, session: Session, names: Collection[str]) -> dict[str, Reply]:
        written = [name for name in names if self.assignment.exercises[name].written]
        replies = session.ask(
            [Call.of(name) for name in written], Budget.of(self.assignment.config)
        )
        return dict(zip(written, replies, strict=True))

    def attempts(self, session: Session, names: Collection[str]) -> dict[str, Attempt]:
        session.start()
        reach = {name: session.code.outline.reach(name) for name in self.assignment.checked}
        # Asking for one exercise marks its helpers too, or it would be blamed for their faults.
        needed = set(names).union(*(reach.get(name, ()) for name in names))
        checked = [name for name in reach if name in needed]
        attempts: dict[str, Attempt] = {}
        # A helper reaches less than its caller does, so this order marks it first.
        for name in sorted(checked, key=lambda name: len(reach[name] | {name})):
            # Two that lean on each other get no stand-ins, or neither would need any work.
            broken = [
                helper
                for helper, attempt in attempts.items()
                if helper in reach[name] and name not in reach[helper]
                if not attempt.marks.perfect or attempt.used
            ]
            hangs = any("time" in attempts[helper].marks.causes for helper in broken)
            attempts[name] = self._attempt(name, session, broken, reach[name], hangs)
        return attempts

    def _attempt(
        self, name: str, session: Session, broken: list[str], reach: set[str], hangs: bool
    ) -> Attempt:
        # A helper that never returns has had its time already.
        plain = None if hangs and self.stand_in else self.marker.mark(name, session.ask)
        stand_ins = {self.assignment.name: broken} if broken else {}
        for module, functions in self.stand_in.earlier.items() if self.stand_in else ():
            if reached := [each for each in functions if each in reach and each != name]:
                stand_ins[module] = reached
        helpers = None if plain and plain.perfect else self.helpers(stand_ins)
        # A helper's own marks are settled by now, so what its stand-in says cannot add to them.
        with session.helped_by(helpers):
            marks = self.marker.mark(name, session.ask) if helpers or not plain else plain
        if plain and plain.score > marks.score:
            return Attempt(plain, broken)
        # Earlier assignments are not marked here. Only a gain shows that one of them is at fault.
        needed = helpers and (broken or not plain or marks.score > plain.score)
        used = sorted(helpers.used) if helpers and needed else []
        absent = any(not session.code.sources[module] for module in stand_ins)
        return Attempt(marks, broken, stand_ins if used or absent else {}, used)
