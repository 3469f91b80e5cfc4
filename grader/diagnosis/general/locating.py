"""Locate faults by finding a small repair of the student's own code that passes every check.

The search borrows from right solutions, so it runs in processes of its own. They are never marked,
and nothing that they say reaches a student but line numbers and the kind of each change.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from grader.diagnosis.general.changes import CHANGES
from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.fresh_inputs import Vary, boundary_calls, smaller_calls
from grader.diagnosis.general.reference_side import ReferenceSide
from grader.diagnosis.numeric.closeness import Closeness, is_numeric
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.definitions import definitions_of
from grader.grading.isolated.suite import Suite
from grader.grading.prepared import Grading
from grader.protocol import messages
from grader.protocol.messages import Call, Change, Scores
from grader.sandbox.session import Budget, Code, Session

# In the search's own units of work, of which one is roughly the compiling of a statement.
FULL_EFFORT = 100_000
# The id of a line that no smaller change than a new statement was found to mend.
REWRITTEN = "wrong-statement"
WRONG_STEP = "wrong-step"
_ONE_OF_SEVERAL = " A small change here puts one step right, though more is needed."
_MAX_FUNCTIONS = 5
_MAX_OFFERS = 12
_SECONDS = 20
# What it costs to have pytest run a case at all.
_ROUND_TRIPS_FOR_A_CASE = 10
_log = logging.getLogger(__name__)
# Too narrow to pass checks by luck, so they stand even where other faults escape the checks.
_PLAIN_SLIPS = {
    *("append", "brackets", "comparison", "container", "guard", "in place", "indentation"),
    *("last return", "print", "return", "unset", "variable"),
}
_COUNTS = {2: "two", 3: "three"}


@dataclass(frozen=True)
class Examples:
    """What guides a search: the plain calls of a key, or else whole cases."""

    key: ExerciseKey | None = None
    suite: Suite | None = None
    cases: Sequence[Case] = ()


@dataclass(frozen=True)
class Repair:
    file: str
    changes: list[Change]
    # They pass every check, and are few enough to call their lines located. Otherwise each is
    # only known to put one step right.
    is_located: bool = True

    def findings(self, room: int, label: Callable[[str, int], str]) -> list[Finding]:
        """One for each line, but for the last, which tells of all that there is no room for."""
        lines = list(dict.fromkeys(each.line for each in self.changes))
        said = {line: self._advice(line) + self._alternative(line, label) for line in lines}
        findings = []
        for line in lines[:room]:
            message = said[line]
            if line == lines[:room][-1]:
                message += "".join(
                    f" And at {label(self.file, n)}: {said[n]}" for n in lines[room:]
                )
            if not self.is_located:
                message += _ONE_OF_SEVERAL * (line == lines[0])
                findings.append(Finding(WRONG_STEP, message, self.file, line))
                continue
            if line == lines[0]:
                message += (
                    f" Changes in {_COUNTS[len(lines)]} places make this exercise pass."
                    if lines[1:]
                    else " With that put right, this exercise passes."
                )
            id = "one-edit" if len(self.changes) == 1 else "several-edits"
            id = REWRITTEN if said[line] == CHANGES["statement"] else id
            findings.append(Finding(id, message, self.file, line))
        return findings

    def _alternative(self, line: int, label: Callable[[str, int], str]) -> str:
        other = next(each.other_line for each in self.changes if each.line == line)
        return (
            f" Or the fault is at {label(self.file, other)}, where a change does as well."
            if other
            else ""
        )

    def _advice(self, line: int) -> str:
        kinds = dict.fromkeys(each.kind for each in self.changes if each.line == line)
        # Where the repair puts two statements in the place of one, another way may need only one.
        return (
            CHANGES["statement"]
            if "statement" in kinds
            else " ".join(map(CHANGES.__getitem__, kinds))
        )


@dataclass(frozen=True)
class Locator:
    grading: Grading
    code: Code
    exercise: str
    stand_ins: dict[str, list[str]]
    reference: ReferenceSide | None

    def repair(self, examples: Examples, effort: int, errors: list[Finding]) -> Repair | None:
        """It begins with the definition in which one of the `errors` lies."""

        def is_clear(name: str) -> bool:
            file, first, last = self._span(name)
            return not any(each.file == file and first <= each.line <= last for each in errors)

        names = sorted(self._definitions(), key=is_clear)[:_MAX_FUNCTIONS]
        leads = None
        with self.grading.session(self.code) as searching:
            for name in names:
                share = effort if name == names[0] else effort // max(len(names) - 1, 2)
                repair = self._search(searching, name, examples, share)
                if repair and repair.is_located:
                    return repair
                # A step in a helper may differ from every right solution's, and be sound.
                leads = leads or (repair if name == self.exercise else None)
        return leads

    def _definitions(self) -> list[str]:
        outline, exercises = self.code.outline, self.grading.assignment.exercises
        own = definitions_of(self.grading, self.exercise, outline)
        if script := exercises[self.exercise].script:
            return [script] * (script[:-3] in self.code.sources)
        classes = {name.partition(".")[0] for name in own}
        methods = [name for name in outline.spans if name.rpartition(".")[0] in classes]
        helpers = sorted(set().union(*map(outline.reach, own)) - exercises.keys())
        # Other files hold earlier work, where an edit would only make up for a fault in this one.
        files = {outline.spans[name][0] for name in own if name in outline.spans}
        given = {*self.grading.assignment.config.given, *outline.unwritten}
        owners = {name.rpartition(".")[0] for name in outline.spans}
        return [
            name
            for name in dict.fromkeys([*own, *methods, *helpers])
            if name in outline.spans and outline.spans[name][0] in files
            if name not in given | owners
        ]

    def _span(self, name: str) -> tuple[str, int, int]:
        length = self.code.sources.get(name[:-3], "").count("\n") + 1
        return self.code.outline.spans.get(name, (name, 1, length))

    def _search(
        self, searching: Session, name: str, examples: Examples, effort: int
    ) -> Repair | None:
        file, first, last = self._span(name)
        offered: list[list[Change]] = []
        is_accepted = False
        found: Repair | None = None
        # The search counts its own work, but it runs beside the student's code.
        room = effort // 5 + 100

        def is_within(changes: list[Change]) -> bool:
            lines = (it for each in changes for it in (each.line, each.other_line or first))
            return all(first <= line <= last for line in lines)

        @cache
        def missed(vary: Vary, edit: tuple[str, str] | None) -> set[Call]:
            if request.is_numeric or not examples.key:
                return set()
            with trying.altered(helpers, edit):
                return self._variations_missed(vary, trying)

        def answer(message: messages.Response) -> Scores | None:
            nonlocal room, is_accepted, found
            if is_accepted or (room := room - 1) < 0:
                return None
            match message:
                case messages.Answered(number, reply) if closeness:
                    return Scores([closeness(number, reply)])
                case messages.Candidate((_, text), to_beat):
                    with trying.altered(helpers, (name, text)):
                        scores, round_trips = _scores(examples, trying, to_beat)
                    room -= round_trips
                    return Scores(scores)
                case messages.Repair() if len(offered) >= _MAX_OFFERS:
                    return Scores([]) if request.is_numeric else None  # it may yet have leads
                case messages.Repair((_, text), changes, is_small) if is_within(changes):
                    offered.append(changes)
                    holds = not missed(smaller_calls, (name, text))
                    is_plain = all(each.kind in _PLAIN_SLIPS for each in changes)
                    # Other faults may escape the checks, but a true repair adds none.
                    is_wanted = (holds or (is_plain and not found)) and not any(
                        (new := missed(vary, (name, text))) and new - missed(vary, None)
                        for vary in (smaller_calls, boundary_calls)
                    )
                    if is_wanted and self._passes(name, text):
                        found, is_accepted = Repair(file, changes, is_small), holds
                    return Scores([1.0] * is_accepted)
                case messages.Leads(changes) if is_within(changes):
                    found = found or Repair(file, changes, is_located=False)
                    return Scores([])
            return None

        seconds = self.grading.assignment.config.limits.seconds
        helpers = self.grading.stand_ins(self.stand_ins)
        source, answer_rules = self.code.sources[file[:-3]], self.grading.suite.answer_rules
        request, key = repair_request(name, source, examples.key, self.reference)
        request = replace(request, effort=effort, stand_ins=helpers.functions if helpers else {})
        closeness = Closeness(key, answer_rules) if key else None
        with self.grading.session(self.code) as trying, searching.altered(helpers):
            end = searching.converse(request, Budget(max(seconds, _SECONDS / 4), _SECONDS), answer)
        if not isinstance(end, messages.Reply):
            searching.close()
        elif end.failure:  # only its class is told, since its text may quote a solution
            _log.warning("The search for a repair of `%s` ended in %s.", name, end.failure.builtin)
        return found

    def _variations_missed(self, vary: Vary, session: Session) -> set[Call]:
        """The varied examples on which it is wrong. A few checks can be passed by luck."""
        pairs = self.reference.variations(self.exercise, vary) if self.reference else []
        replies = session.ask([call for call, _ in pairs], Budget(0.2, 0.5, accidents=1))
        objection = self.grading.suite.answer_rules.objection
        both = zip(pairs, replies, strict=True)
        return {call for (call, expected), reply in both if objection(call, reply, expected)}

    def _passes(self, name: str, text: str) -> bool:
        grading, suite = self.grading, self.grading.suite
        # One test of an imported suite says too little about a repair.
        is_imported = grading.assignment.rules.has_plain_run
        exercises = grading.assignment.checked if is_imported else [self.exercise]
        helpers = grading.stand_ins(self.stand_ins)
        with grading.session(self.code) as apart, apart.altered(helpers, (name, text)):
            return all(suite.passes(each, apart, suite.budget(each)) for each in exercises)


def repair_request(
    name: str, source: str, key: ExerciseKey | None, reference: ReferenceSide | None
) -> tuple[messages.FindRepair, ExerciseKey | None]:
    """With the key whose samples are its examples. `source` is the text of the function's file."""
    is_formula, required = is_numeric(key, source), len(key.samples) if key else 0
    right_values = []
    if key and reference and is_formula:
        key = reference.key_with_guides(key)
        right_values = reference.right_values([each.call for each in key.samples])
    samples = key.samples if key else []
    request = messages.FindRepair(
        name=name,
        calls=[each.call for each in samples],
        solutions=reference.solutions(name) if reference else [],
        is_numeric=is_formula,
        effort=FULL_EFFORT,
        seconds=_SECONDS,
        stand_ins={},
        right_values=right_values,
        special=frozenset(at for at, each in enumerate(samples) if each.feature),
        guides=frozenset(range(required, len(samples))),
    )
    return request, key


def _scores(examples: Examples, session: Session, to_beat: list[float]) -> tuple[list[float], int]:
    """How far each case gets, if the first that failed now gets further; and the work it took."""
    work = 0

    def score(case: Case) -> float:
        nonlocal work
        assert examples.suite
        with examples.suite.live.reusing_state():
            result = examples.suite.live.run(case, session, Budget(0.2, 0.4, accidents=1))
        work += _ROUND_TRIPS_FOR_A_CASE + (result.run.operations if result.run else 0)
        done = result.run.operations / (case.operations + 1) if result.run else 0
        return (0.1 * (not result.failure) + 0.5 * min(done, 1)) if result.error else 1.0

    pairs = zip(examples.cases, to_beat, strict=False)
    first = next(((case, before) for case, before in pairs if before < 1), None)
    is_further = not first or score(first[0]) > first[1]
    return list(map(score, examples.cases)) if is_further else [], work
