"""Locate faults by finding a small repair of the student's own code that passes every check.

The search borrows from right solutions, so it runs in processes of its own. They are never marked,
and no text that they send is shown to a student: see diagnosis/repairs/.
"""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from time import process_time
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.comparison.figures.fetching import THE_FIGURE
from grader.grading.definitions import definitions_of
from grader.grading.isolated.suite import Suite
from grader.grading.prepared import Grading
from grader.protocol import messages
from grader.protocol.messages import Call, LineChange, Scores
from grader.repair.closeness import ExpectedAnswers, computes_a_formula
from grader.repair.varied_inputs import Vary, boundary_calls, smaller_calls
from grader.sandbox.session import Budget, Code, Session

if TYPE_CHECKING:  # a handout has no reference, nor the code that needs one
    from grader.repair.right_solutions import RightSolutions

# In the search's own units of work, of which one is roughly the compiling of a statement.
FULL_EFFORT = 100_000
_MAX_FUNCTIONS = 5
_MAX_OFFERS = 12
_SECONDS = 15
_CASE_SECONDS = 2
# Far fewer than fit into a second, so that ordinary code meets this count before the clock.
_ROUND_TRIPS_A_SECOND = 1500
# What it costs to have pytest run a case at all.
_ROUND_TRIPS_FOR_A_CASE = 10
# What it costs to compare a large answer, and to draw and read a figure.
_ROUND_TRIPS_FOR_A_KILOBYTE = 20
_ROUND_TRIPS_FOR_A_FIGURE = 60
# What it costs to lose a process to a hang or a crash.
_ROUND_TRIPS_FOR_AN_ACCIDENT = 1000
# Too narrow to pass checks by luck, so they stand even where other faults escape the checks.
_PLAIN_SLIPS = {
    *("append", "brackets", "comparison", "container", "guard", "in place", "indentation"),
    *("last return", "print", "return", "unset", "variable"),
}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExampleCases:
    """Whole cases to guide a search, where the checks are more than plain calls."""

    suite: Suite
    cases: Sequence[Case]


@dataclass(frozen=True)
class RepairTask:
    """One student's failing exercise, and all that a search may use to repair it."""

    grading: Grading
    code: Code
    exercise: str
    # The helpers that the reference answers for, by module.
    stand_ins: dict[str, list[str]]
    examples: ExerciseKey | ExampleCases
    solutions: "RightSolutions | None"
    # The definitions to search, in place of the exercise's own and their helpers.
    definitions: Sequence[str] = ()
    # Tells whether a (definition, new source) is a repair, in place of the exercise's checks.
    proof: Callable[[tuple[str, str]], bool] | None = None
    # The CPU time for the search of one definition, in all its processes. Only slow code meets it.
    seconds: float = _SECONDS


@dataclass(frozen=True)
class FoundRepair:
    """The lines that a repair changes, and the kind of each change."""

    file: str
    changes: list[LineChange]
    # The (definition, new source) that the changes make. It may hold borrowed code and secrets,
    # so none of its text may reach a student.
    version: tuple[str, str]
    # That version passes every check. Otherwise each change only puts one step right.
    passes: bool
    # It passes, and its changes are few enough to call their lines located.
    is_located: bool

    @property
    def edit(self) -> tuple[str, str] | None:
        """The version, if it passes the checks. A marker may see it."""
        return self.version if self.passes else None


def find_repair(
    task: RepairTask, effort: int, suspect_lines: Collection[tuple[str, int]]
) -> FoundRepair | None:
    """Search the exercise's definitions, first any that holds a suspect (file, line)."""

    def is_suspect(name: str) -> bool:
        own_file, first, last = _span(name, task.code)
        return any(file == own_file and first <= line <= last for file, line in suspect_lines)

    editable = task.definitions or _editable_definitions(task)
    names = sorted(editable, key=is_suspect, reverse=True)[:_MAX_FUNCTIONS]
    partial_repair = None
    with task.grading.session(task.code) as search_session:
        for name in names:
            share = effort if name == names[0] else effort // max(len(names) - 1, 2)
            repair = _search_definition(task, search_session, name, share)
            if repair and repair.is_located:
                return repair
            # A step in a helper may differ from every right solution's, and still be right.
            if name == task.exercise:
                partial_repair = repair
    return partial_repair


def repair_request(
    name: str, source: str, key: ExerciseKey | None, solutions: "RightSolutions | None"
) -> tuple[messages.FindRepair, ExerciseKey | None]:
    """Return the message that starts a search, and the key whose samples are its examples.

    `source` is the text of the file that defines `name`.
    """
    is_formula = computes_a_formula(key, source)
    first_guide = len(key.samples) if key else 0
    right_values = []
    if key and solutions and is_formula:
        key = solutions.key_with_guides(key)
        right_values = solutions.right_values([sample.call for sample in key.samples])
    samples = key.samples if key else []
    request = messages.FindRepair(
        name=name,
        calls=[sample.call for sample in samples],
        solutions=solutions.sources(name) if solutions else [],
        is_numeric=is_formula,
        effort=FULL_EFFORT,
        seconds=_SECONDS,
        stand_ins={},
        right_values=right_values,
        special=frozenset(number for number, sample in enumerate(samples) if sample.feature),
        guides=frozenset(range(first_guide, len(samples))),
    )
    return request, key


def _editable_definitions(task: RepairTask) -> list[str]:
    """Return the exercise's own definitions, then the methods and helpers that it may use."""
    outline, assignment = task.code.outline, task.grading.assignment
    if script := assignment.exercises[task.exercise].script:
        return [script] if script.removesuffix(".py") in task.code.sources else []
    own = definitions_of(task.grading, task.exercise, outline)
    own_classes = {name.partition(".")[0] for name in own}
    methods = [name for name in outline.spans if name.rpartition(".")[0] in own_classes]
    helpers = sorted(set().union(*map(outline.reach, own)) - assignment.exercises.keys())
    # Other files hold earlier work, where an edit would only make up for a fault in this one.
    files = {outline.spans[name][0] for name in own if name in outline.spans}
    classes = {name.rpartition(".")[0] for name in outline.spans}
    left_alone = {*assignment.config.given, *outline.unwritten, *classes}
    return [
        name
        for name in dict.fromkeys([*own, *methods, *helpers])
        if name in outline.spans and outline.spans[name][0] in files and name not in left_alone
    ]


def _span(name: str, code: Code) -> tuple[str, int, int]:
    """Return the file, first line and last line of a definition, or of a whole script."""
    if name in code.outline.spans:
        return code.outline.spans[name]
    return name, 1, code.sources.get(name.removesuffix(".py"), "").count("\n") + 1


def _search_definition(
    task: RepairTask, search_session: Session, name: str, effort: int
) -> FoundRepair | None:
    """Have the student half search one definition, and answer each message that it sends."""
    grading, examples = task.grading, task.examples
    file, first, last = _span(name, task.code)
    key = examples if isinstance(examples, ExerciseKey) else None
    helpers = grading.stand_ins(task.stand_ins)
    source = task.code.sources[file.removesuffix(".py")]
    request, guided_key = repair_request(name, source, key, task.solutions)
    request = replace(request, effort=effort, stand_ins=helpers.functions if helpers else {})
    expected = ExpectedAnswers(guided_key, grading.suite.answer_rules) if guided_key else None
    found: FoundRepair | None = None
    is_accepted = False
    offers = 0
    # The search counts its own work, but it runs beside the student's code and is not trusted.
    round_trips_left = min(effort // 5, int(task.seconds * _ROUND_TRIPS_A_SECOND)) + 100
    budget = Budget(max(grading.assignment.config.limits.seconds, _SECONDS / 3), task.seconds)

    def is_within(changes: list[LineChange]) -> bool:
        return all(first <= change.line <= last for change in changes)

    @cache
    def missed(vary: Vary, edit: tuple[str, str] | None) -> set[Call]:
        if request.is_numeric or not key:
            return set()
        with edit_session.altered(helpers, edit):
            return _variations_missed(task, key, vary, edit_session)

    def breaks_an_input(edit: tuple[str, str]) -> bool:
        # Other faults may escape the checks, but a true repair adds none.
        return any(
            missed(vary, edit) and missed(vary, edit) - missed(vary, None)
            for vary in (smaller_calls, boundary_calls)
        )

    def answer(message: messages.Response) -> Scores | None:
        """Return the scores that a message asks for, or None to end the search."""
        nonlocal found, is_accepted, offers, round_trips_left
        round_trips_left -= 1
        if is_accepted or round_trips_left < 0:
            return None
        match message:
            case messages.Answered(number, reply) if expected:
                round_trips_left -= _ROUND_TRIPS_FOR_A_KILOBYTE * (len(reply.value) // 1024)
                return Scores([expected.closeness(number, reply)])
            case messages.Candidate((_, text), to_beat) if isinstance(examples, ExampleCases):
                with edit_session.altered(helpers, (name, text)):
                    scores, round_trips = _case_scores(examples, edit_session, to_beat, budget)
                round_trips_left -= round_trips
                return Scores(scores)
            case messages.Repair() if offers >= _MAX_OFFERS:
                return Scores([]) if request.is_numeric else None  # it may yet send Leads
            case messages.Repair((_, text), changes, is_small) if is_within(changes):
                offers += 1
                edit = name, text
                is_general = not missed(smaller_calls, edit)
                is_plain_slip = all(change.kind in _PLAIN_SLIPS for change in changes)
                is_wanted = is_general or (is_plain_slip and not found)
                if is_wanted and not breaks_an_input(edit) and _passes_checks(task, edit):
                    found = FoundRepair(file, changes, edit, passes=True, is_located=is_small)
                    is_accepted = is_general
                return Scores([1.0] if is_accepted else [])
            case messages.Leads((_, text), changes) if is_within(changes):
                found = found or FoundRepair(
                    file, changes, (name, text), passes=False, is_located=False
                )
                return Scores([])
        return None

    with grading.session(task.code) as edit_session, search_session.altered(helpers):
        end = search_session.converse(request, budget, answer)
    if not isinstance(end, messages.Reply):
        search_session.close()
    elif end.failure:  # only its class is logged, since its text may quote a solution
        _log.warning("The search for a repair of `%s` ended in %s.", name, end.failure.builtin)
    return found


def _variations_missed(
    task: RepairTask, key: ExerciseKey, vary: Vary, session: Session
) -> set[Call]:
    """Return the varied examples that the code gets wrong. A few checks can be passed by luck."""
    pairs = task.solutions.variations(key, vary) if task.solutions else []
    replies = session.ask([call for call, _ in pairs], Budget(0.2, 0.5, accidents=1))
    return {
        call
        for (call, expected), reply in zip(pairs, replies, strict=True)
        if task.grading.suite.answer_rules.objection(call, reply, expected)
    }


def _passes_checks(task: RepairTask, edit: tuple[str, str]) -> bool:
    """Tell whether the edited code passes the checks that marked it, in a process of its own."""
    if task.proof:
        return task.proof(edit)
    grading, suite = task.grading, task.grading.suite
    helpers = grading.stand_ins(task.stand_ins)
    with grading.session(task.code) as session, session.altered(helpers, edit):
        return suite.passes(task.exercise, session, suite.budget(task.exercise))


def _cost_of_effects(case: Case) -> int:
    """Return, in round trips, what a case spends on callbacks, figures and large answers."""
    figures = sum(
        step.call == THE_FIGURE or bool(step.effects and step.effects.has_figure)
        for step in case.steps
    )
    kilobytes = sum(len(step.value) // 1024 for step in case.steps if step.call != THE_FIGURE)
    return (
        case.callbacks
        + _ROUND_TRIPS_FOR_A_FIGURE * figures
        + _ROUND_TRIPS_FOR_A_KILOBYTE * kilobytes
    )


def _case_scores(
    examples: ExampleCases, session: Session, to_beat: list[float], search_budget: Budget
) -> tuple[list[float], int]:
    """Score how far each case gets, and count the round trips that this takes.

    There are no scores unless the first case that failed now gets further than in `to_beat`.
    The time of each case, here and in `session`, is taken from `search_budget`.
    """
    round_trips = 0

    def score(case: Case) -> float:
        nonlocal round_trips
        budget, started = Budget(_CASE_SECONDS / 2, _CASE_SECONDS, accidents=1), process_time()
        with examples.suite.live.reusing_state():
            result = examples.suite.live.run(case, session, budget)
        search_budget.seconds -= process_time() - started + _CASE_SECONDS - budget.seconds
        operations = result.run.operations if result.run else 0
        round_trips += _ROUND_TRIPS_FOR_A_CASE + operations + _cost_of_effects(case)
        round_trips += 0 if budget.accidents else _ROUND_TRIPS_FOR_AN_ACCIDENT
        if not result.error:
            return 1.0
        progress = 0.5 * min(operations / (case.operations + 1), 1)
        return progress if result.failure else 0.1 + progress

    pairs = zip(examples.cases, to_beat, strict=False)
    first_failed = next(((case, before) for case, before in pairs if before < 1), None)
    if first_failed and score(first_failed[0]) <= first_failed[1]:
        return [], round_trips
    scores = [score(case) for case in examples.cases if not search_budget.exhaustion]
    return ([] if search_budget.exhaustion else scores), round_trips
