"""Search for a repair on the tests that gave the marks, and let only its place and kind leave.

Those tests may be secret. The search runs in processes of its own, where the student's code sees
them and can forge any message. So no text of a repair is shown: `findings_on_hidden_tests` tells a
few places and kinds of change, in the grader's own words and with quotations of the student's code.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.watching import has_loop
from grader.diagnosis.repair_findings import places_and_kinds
from grader.diagnosis.state import FailedExercise
from grader.grading.answer_key import ExerciseKey, Sample
from grader.grading.cases import Case
from grader.grading.comparison.objects import holds_objects
from grader.grading.definitions import definitions_of
from grader.grading.transcript import TranscriptLine
from grader.protocol import codec
from grader.repair.search import FULL_EFFORT, ExampleCases, FoundRepair, RepairTask, find_repair
from grader.sandbox.session import Budget

# Code that is written for the purpose can choose the lines and kinds that it is told, and so signal
# with them. These two bound how much: the lines in one submission, and the length of a function.
MAX_LINES_TOLD = 6
MAX_FUNCTION_LINES = 200
_MAX_EXAMPLES = 30
# To run a whole case is far slower than to make a call, so fewer of them guide a search.
_MAX_CASES = 6
# An input that is larger than this would make each of thousands of tries slow.
_MAX_EXAMPLE_BYTES = 8_000
_SECONDS_TO_TRY_EXAMPLES = 0.4


def locate_on_hidden_checks(failed: FailedExercise) -> list[Finding]:
    """Locate the fault of an exercise that is right on every input that may be shown."""
    grading, code, name = failed.diagnostics.grading, failed.session.code, failed.name
    cases, parts = grading.suite.cases(name), definitions_of(grading, name, code.outline)
    # Some of an imported notebook's tests may run only beside the code, and so prove no repair.
    if len(cases) < len(grading.cases(name)) or code.outline.spans.keys().isdisjoint(parts):
        return []
    reference, public = failed.diagnostics.reference, failed.diagnostics.exercise_key(name)
    task = RepairTask(
        grading,
        code,
        name,
        failed.marked.stand_ins,
        public,
        reference.solutions if reference else None,
    )
    if failed.hangs and not any(has_loop(part, code) for part in parts):
        return []  # it is waiting, and so would each edit of it
    repair = search_on_cases(task, cases, failed.marked.marks.failed, FULL_EFFORT)
    if not (repair and repair.edit):
        return []
    failed.submission.repairs[name] = [repair.edit]
    return findings_on_hidden_tests(failed, repair)


def search_on_cases(
    task: RepairTask, cases: Sequence[Case], failed_ids: Collection[str], effort: int
) -> FoundRepair | None:
    """Search, guided by these cases: by their calls if that is sound, and else by running them.

    Samples that the task has already are kept.
    """
    small = sorted((case for case in cases if _size(case) <= _MAX_EXAMPLE_BYTES), key=_size)
    wrong = [case for case in small if case.id in failed_ids][:_MAX_EXAMPLES]
    right = [case for case in small if case.id not in failed_ids][:_MAX_EXAMPLES]
    if not wrong:
        return None
    examples: ExerciseKey | ExampleCases
    if _calls_give_the_same_verdicts(task, right, wrong):
        known = task.examples.samples if isinstance(task.examples, ExerciseKey) else []
        guiding = [case for case in small if case in wrong or case in right]
        examples = ExerciseKey([], [*known, *_samples(guiding)], [], [])
    else:
        examples = ExampleCases(task.grading.suite, [*_a_few_of(wrong), *_a_few_of(right)])
    return find_repair(replace(task, examples=examples), effort, ())


def findings_on_hidden_tests(failed: FailedExercise, repair: FoundRepair) -> list[Finding]:
    """Tell where a repair changes the code, and the kind of each change, within the bounds."""
    submission = failed.submission
    assert repair.edit
    _, first, last = failed.session.code.outline.spans[repair.edit[0]]
    changes = {change.line: change for change in repair.changes if first <= change.line <= last}
    is_too_much = submission.lines_told + len(changes) > MAX_LINES_TOLD
    if not repair.is_located or is_too_much or last - first >= MAX_FUNCTION_LINES:
        return []
    submission.lines_told += len(changes)
    return places_and_kinds(replace(repair, changes=list(changes.values())), failed.session.code)


def _a_few_of(cases: list[Case]) -> list[Case]:
    """Return at most _MAX_CASES, evenly spaced, since neighbours tend to test the same thing."""
    return cases[:: len(cases) // (_MAX_CASES + 1) + 1][:_MAX_CASES]


def _size(case: Case) -> int:
    """Return the bytes of the largest input that a case gives to the code."""
    return max((sum(map(len, line.call.arguments)) for line in case.lines), default=0)


def _samples(cases: Sequence[Case]) -> list[Sample]:
    replies = {line.call: (line.reply, case.feature) for case in cases for line in case.lines}
    samples = [Sample(call, reply, feature, {}) for call, (reply, feature) in replies.items()]
    return samples[: 2 * _MAX_EXAMPLES]


def _calls_give_the_same_verdicts(task: RepairTask, right: list[Case], wrong: list[Case]) -> bool:
    """Tell whether comparing the cases' calls with the solution's can stand for running the cases.

    That is much quicker. But a test may accept other answers than the solution's, or ask for more.
    """
    spans, grading = task.code.outline.spans, task.grading
    lines = [line for case in (*right, *wrong) for line in case.lines]
    called = {line.call.function for line in lines}
    names = called | set(task.definitions)
    if not all(map(_is_call_on_data, lines)) or any("." in name for name in names):
        return False
    if not names <= spans.keys() or len({spans[name][0] for name in names}) != 1:
        return False
    with grading.session(task.code) as session, session.altered(grading.stand_ins(task.stand_ins)):
        session.question = task.exercise
        budget = Budget(_SECONDS_TO_TRY_EXAMPLES, 2 * _SECONDS_TO_TRY_EXAMPLES, accidents=1)

        def is_wrong(sample: Sample) -> bool:
            [reply] = session.ask([sample.call], budget)
            return bool(grading.suite.answer_rules.objection(sample.call, reply, sample.expected))

        return not any(map(is_wrong, _samples(right))) and any(map(is_wrong, _samples(wrong)))


def _is_call_on_data(line: TranscriptLine) -> bool:
    values = (*line.call.arguments, *filter(None, [line.reply.value]))
    return not (line.form or any(holds_objects(codec.decode(value)) for value in values))
