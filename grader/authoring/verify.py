"""Prove that an assignment is sound: right work gets full marks, and wrong work does not."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from grader.authoring.leaks import find_leaks, public_files
from grader.authoring.mutants import Mutant, mutants_of, read_equivalents
from grader.authoring.stubs import stub_has_drifted
from grader.diagnosis.general.catalogue import Mistake
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.matching import match
from grader.diagnosis.hidden_grading import Grading, grading
from grader.grading.course_code import read_source
from grader.grading.marking import Marker, Source
from grader.grading.stand_in import reference_sources
from grader.model.course import Assignment, Course
from grader.protocol.messages import Call, Reply
from grader.reports.assets import page_assets
from grader.reports.statement import statement_html
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.session import Budget, Code, Session

# A mutant that runs this long, where the reference takes milliseconds, is taken to be endless.
_MUTANT_SECONDS = 0.5


@dataclass(frozen=True)
class Proof:
    claim: str
    objections: list[str]


def verify(course: Course, assignment: Assignment, other_seeds: int = 2) -> Iterator[Proof]:
    drift = [f"Run `statgrade stubs {assignment.name}`."] * stub_has_drifted(course, assignment)
    yield Proof("the stub is the one that the reference generates", drift)
    files = public_files(course.exercises, course.root)
    yield Proof("nothing under exercises/ gives a solution away", find_leaks(course, files))

    launcher = launcher_for(make_policy(course, assignment, "optional"))
    with closing(launcher), grading(course, assignment, launcher) as hidden:
        verifier = _Verifier(course, assignment, hidden)
        statement_html(assignment, page_assets(hidden.recorder))
        yield Proof("the public checks and examples are sound", verifier.public())
        own = list(verifier.verdicts(hidden.examiner.marker))
        yield from own
        if not other_seeds or hidden.examiner.marker.suite.faults():
            return
        known = {objection for proof in own for objection in proof.objections}
        new = [
            f"With other seed {number}: {objection}"
            for number in range(1, other_seeds + 1)
            for proof in verifier.verdicts(verifier.marker(f"{course.seed} {number}"))
            for objection in proof.objections
            if objection not in known
        ]
        yield Proof(f"these verdicts hold on {other_seeds} other seeds", new)


class _Verifier:
    def __init__(self, course: Course, assignment: Assignment, hidden: Grading) -> None:
        self._course = course
        self._assignment = assignment
        self._hidden = hidden
        self._sources = reference_sources(course, assignment.name)
        for earlier in assignment.config.uses:
            self._sources |= reference_sources(course, earlier)
        self._checked = assignment.checked
        self._solution = course.solution(assignment.name)
        self._alternatives = course.alternatives(assignment.name)

    def marker(self, seed: str) -> Marker:
        return Marker(self._assignment, self._hidden.reference.hidden_suite(seed))

    def public(self) -> list[str]:
        recorder = self._hidden.recorder
        marker = Marker(self._assignment, recorder.public)
        objections = marker.suite.faults()
        objections += [
            f"`{name}` has no public check."
            for name in self._checked
            if not marker.suite.checks[name]
        ]
        if objections:
            return objections
        for file in self._alternatives:
            objections += self._shortfalls(marker, file)
        for name in self._checked:
            key = recorder.exercise(name)
            for mistake in key.mistakes:
                evidence = Evidence.gather(name, key, self._hidden.reference.judge, mistake.replies)
                found = match(evidence, key.mistakes)
                if not found:
                    objections.append(
                        f"No public example gets a wrong answer from {name}/{mistake.id}."
                    )
                elif found.id != mistake.id:
                    objections.append(
                        f"No public example tells {name}/{mistake.id} from {found.id}."
                    )
        return objections

    def verdicts(self, marker: Marker) -> Iterator[Proof]:
        faults = marker.suite.faults()
        objections = faults or self._shortfalls(marker, self._solution) + self._stub_marks(marker)
        yield Proof("the reference gets full marks, and the stub none", objections)
        if faults:
            return
        objections = [
            each for file in self._alternatives for each in self._shortfalls(marker, file)
        ]
        yield Proof(
            f"{len(self._alternatives)} other solutions get full marks",
            self._variety() + objections,
        )
        mistakes = self._hidden.recorder.catalogue
        objections = [
            f"{mistake.exercise}/{mistake.id} gets full marks."
            for mistake in mistakes
            if marker.mark(mistake.exercise, _answers_of(mistake)).perfect
        ]
        yield Proof(f"{len(mistakes)} catalogued mistakes lose marks", objections)
        yield self._mutation(marker)

    def _session(self, file: Path) -> Session:
        sources = {
            name: self._sources[name] for name in self._sources if name != self._assignment.name
        }
        sources[self._assignment.name] = read_source(file)[0]
        return self._hidden.examiner.session(Code(self._assignment.name, sources))

    def _shortfalls(self, marker: Marker, file: Path) -> list[str]:
        where = file.relative_to(self._course.root).as_posix()
        with self._session(file) as session:
            marked = {name: marker.mark(name, session.ask) for name in self._checked}
            skipped = session.code.skipped or []
        objections = [
            f"{where}, line {each.line} is skipped: {each.failure.message}" for each in skipped
        ]
        for name, marks in marked.items():
            failed = [check.title for check in marks.checks if check.passed < check.cases]
            objections += [f"{where} fails a check of `{name}`: {title}" for title in failed]
            objections += [f"{where} changes the arguments of `{name}`."] * marks.changes_arguments
        return objections

    def _stub_marks(self, marker: Marker) -> list[str]:
        if not self._assignment.stub.exists():
            return []
        with self._session(self._assignment.stub) as session:
            earning = [name for name in self._checked if marker.mark(name, session.ask).score]
        return [f"The stub earns marks for `{name}`." for name in earning]

    def _variety(self) -> list[str]:
        folder = f"reference/alternatives/{self._assignment.name}/"
        objections = [f"Write at least two in {folder}."] * (len(self._alternatives) < 2)
        earlier = {self._solution: _bodies(self._solution)}
        for file in self._alternatives:
            bodies = _bodies(file)
            for other, theirs in earlier.items():
                same = [name for name in self._checked if bodies.get(name) == theirs.get(name)]
                if 2 * len(same) > len(self._checked):
                    objections.append(f"{folder}{file.name} is mostly a copy of {other.name}.")
            earlier[file] = bodies
        return objections

    @cached_property
    def _mutants(self) -> list[Mutant]:
        return list(mutants_of(self._sources[self._assignment.name]))

    def _mutation(self, marker: Marker) -> Proof:
        file = self._course.equivalents(self._assignment.name)
        equivalent = read_equivalents(file)
        with self._session(self._solution) as session:
            session.start()
            # An exercise's own checks must catch its mutants; a helper's may fall to any caller's.
            users: dict[str, list[str]] = {}
            for name in self._checked:
                for helper in session.code.outline.reach(name) - set(self._checked):
                    users.setdefault(helper, []).append(name)
                users[name] = [name]
            mutants = [each for each in self._mutants if each.function in users]
            survives = partial(_survives, marker, session)
            survivors = [
                mutant
                for mutant in mutants
                if mutant.name not in equivalent
                and all(survives(mutant, name) for name in users[mutant.function])
            ]
        stale = sorted(equivalent - {mutant.name for mutant in mutants})
        objections = [f"A mutant gets full marks: {mutant.diff()}" for mutant in survivors]
        objections += [
            f"{file.name} declares a mutant that does not exist: {text}" for _, text in stale
        ]
        declared = sum(mutant.name in equivalent for mutant in mutants)
        claim = f"{len(mutants) - declared} mutants lose marks ({declared} declared equivalent)"
        return Proof(claim, objections)


def _survives(marker: Marker, session: Session, mutant: Mutant, exercise: str) -> bool:
    source = partial(session.ask_edited, (mutant.function, mutant.number))
    return marker.clears(
        exercise, source, Budget(_MUTANT_SECONDS, 8 * _MUTANT_SECONDS, accidents=1)
    )


def _answers_of(mistake: Mistake) -> Source:
    def source(calls: Sequence[Call], budget: Budget) -> list[Reply]:
        return [mistake.reply(call) for call in calls]

    return source


def _bodies(file: Path) -> dict[str, list[str]]:
    functions = (each for each in read_source(file)[1].body if isinstance(each, ast.FunctionDef))
    return {f.name: list(map(ast.dump, f.body[bool(ast.get_docstring(f)) :])) for f in functions}
