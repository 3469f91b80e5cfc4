"""Mark each exercise, helpers first, with follow-through where a helper is at fault."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from grader.grading.marking import Marker, Marks
from grader.grading.notebook_session import open_session
from grader.model.course import Assignment
from grader.protocol.messages import Call, Failure, Outline, Reply
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session, StandIns

if TYPE_CHECKING:  # a handout has no reference to stand in
    from grader.grading.stand_in import ReferenceStandIn


@dataclass(frozen=True)
class Attempt:
    marks: Marks
    # The student's own wrong functions that this exercise relies on.
    broken_helpers: list[str] = field(default_factory=list)
    # What stood in when these marks were earned, by module, and which of it made a difference.
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    used: list[str] = field(default_factory=list)
    # The use of a forbidden name, for which the exercise was not run at all.
    refusal: Failure | None = None


@dataclass(frozen=True)
class Examiner:
    """With a stand-in it grades by hidden checks; without one, it is a student's practice."""

    marker: Marker
    launcher: Launcher
    stand_in: "ReferenceStandIn | None" = None

    @property
    def assignment(self) -> Assignment:
        return self.marker.suite.assignment

    def session(self, code: Code) -> Session:
        return open_session(self.launcher, self.assignment.config, code)

    def helpers(self, functions: dict[str, list[str]]) -> StandIns | None:
        return self.stand_in.stand_ins(functions) if self.stand_in and functions else None

    def written_answers(self, session: Session, names: Collection[str]) -> dict[str, Reply]:
        written = [name for name in names if self.assignment.exercises[name].written]
        calls = [Call.of(name) for name in written]
        return dict(
            zip(written, session.ask(calls, Budget.of(self.assignment.config)), strict=True)
        )

    def definitions(self, name: str, outline: Outline) -> list[str]:
        """The parts of the student's code that an exercise is about."""
        if own := self.assignment.exercises[name].definitions:
            return list(own)
        uses = {use for case in self.marker.suite.cases(name) for use in case.uses}
        called = {use.removesuffix("()") for use in uses if use.endswith("()")}
        named = (each for each in outline.spans if each.rpartition(".")[2] in called)
        return sorted(named) or [self.assignment.filename]

    def attempts(self, session: Session, names: Collection[str]) -> dict[str, Attempt]:
        session.start()
        outline = session.code.outline
        order = [name for name in self.assignment.checked if self.marker.suite.cases(name)]
        reach = {name: self._reach(name, order, outline) for name in order}
        # Asking for one exercise marks its helpers too, or it would be blamed for their faults.
        needed = set(names).union(*(reach.get(name, ()) for name in names))
        attempts: dict[str, Attempt] = {}
        for name in _helpers_first([name for name in order if name in needed], reach):
            broken = [
                helper
                for helper, attempt in attempts.items()
                if helper in reach[name] and self._is_function(helper, session)
                # Two that lean on each other get no stand-ins, or neither would need any work.
                if name not in reach[helper] and (not attempt.marks.perfect or attempt.used)
            ]
            hangs = any("time" in attempts[helper].marks.causes for helper in broken)
            # A later exercise that was never written must not earn an earlier one's marks.
            later = order[order.index(name) :]
            unearned = {each for each in later if _is_unwritten(each, outline)}
            attempts[name] = self._attempt(name, session, broken, unearned, hangs)
        if self.stand_in and self.stand_in.needing_correction:
            self._follow_through_values(attempts, order, session.code)
        return attempts

    def _reach(self, name: str, order: list[str], outline: Outline) -> set[str]:
        """What an exercise may use, with the earlier questions that those names answer."""
        exercises = self.assignment.exercises
        if not self.assignment.config.source:
            return outline.reach(name)
        own = set(exercises[name].definitions)
        names = set[str]().union(*map(outline.reach, own)) - own
        earlier = order[: order.index(name)]
        # A name that is used again later says nothing of what this question relies on.
        names -= {each for each in order if each not in earlier and each not in outline.spans}
        return names | {each for each in earlier if names.intersection(exercises[each].definitions)}

    def _follow_through_values(
        self, attempts: dict[str, Attempt], order: list[str], code: Code
    ) -> None:
        """Give back the marks that were lost only because an earlier answer is wrong."""
        from grader.grading.corrected_run import CorrectedRun  # a handout has no use for it

        assert self.stand_in
        special = self.stand_in.needing_correction
        wrong: list[str] = []
        with CorrectedRun(self.marker, self.launcher, self.stand_in, code) as run:
            for name in (name for name in order if name in attempts):
                attempt = attempts[name]
                is_open = wrong and not (attempt.marks.all_right or attempt.refusal)
                found = is_open and special & {name, *wrong} and run.mark(name, wrong)
                if found and found[0].score > attempt.marks.score:
                    attempts[name] = replace(attempt, marks=found[0], used=found[1])
                if not attempts[name].marks.all_right:
                    wrong.append(name)

    def _is_function(self, name: str, session: Session) -> bool:
        if self.stand_in:
            return name in self.stand_in.modules
        return "." not in name and (
            name in session.functions or name not in session.code.outline.spans
        )

    def _forbidden_use(self, name: str, outline: Outline) -> Failure | None:
        """Another exercise answers for its own code, but a helper of the student's own does not."""
        rules, parts = self.assignment.forbidden_names(name), self.definitions(name, outline)
        for part in parts if outline.forbidden else ():
            for used, file, line in outline.forbidden.get(part, ()):
                if used in rules and file not in self.assignment.given_files:
                    return Failure("forbidden", message=used, file=file, line=line)
            reached = outline.mentions.get(part, set()) - {*parts, *self.assignment.exercises}
            parts += sorted(reached - set(self.assignment.config.given))
        return None

    def _attempt(
        self, name: str, session: Session, broken: list[str], unearned: set[str], hangs: bool
    ) -> Attempt:
        outline, stand_in = session.code.outline, self.stand_in
        if failure := self._forbidden_use(name, outline):
            return Attempt(self.marker.refuse(name, failure), refusal=failure)
        # A helper that never returns has had its time already.
        plain = None if hangs and stand_in else self.marker.mark(name, session)
        stand_ins: dict[str, list[str]] = {}
        if stand_in and not (plain and plain.perfect):
            for helper in (each for each in broken if each not in unearned):
                stand_ins.setdefault(stand_in.modules[helper], []).append(helper)
            reach = outline.reach(name) - {name}
            for module, functions in stand_in.earlier.items():
                stand_ins |= (
                    {module: found} if (found := [f for f in functions if f in reach]) else {}
                )
        helpers = self.helpers(stand_ins)
        # A helper's own marks are settled by now, so what its stand-in says cannot add to them.
        with session.altered(helpers):
            marks = self.marker.mark(name, session) if helpers or not plain else plain
        if plain and plain.score > marks.score:
            return Attempt(plain, broken)
        # Earlier assignments are not marked here. Only a gain shows that one of them is at fault.
        needed = helpers and (broken or not plain or marks.score > plain.score)
        used = sorted(helpers.used) if helpers and needed else []
        absent = any(not session.code.sources.get(module) for module in stand_ins)
        return Attempt(marks, broken, stand_ins if used or absent else {}, used)


def _is_unwritten(name: str, outline: Outline) -> bool:
    return name in outline.unwritten or name not in outline.mentions


def _helpers_first(names: list[str], reach: dict[str, set[str]]) -> list[str]:
    """The assignment's own order, but for each helper coming before its first caller."""
    ordered: dict[str, None] = {}
    for name in names:
        helpers = (each for each in names if each in reach[name] and name not in reach[each])
        # A helper reaches less than its caller does.
        ordered |= dict.fromkeys(
            [*sorted(helpers, key=lambda each: len(reach[each] | {each})), name]
        )
    return list(ordered)
