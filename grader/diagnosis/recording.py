"""Record the answer key from a course's reference."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from grader.diagnosis.general.replay import objections
from grader.diagnosis.numeric.plotting import Plot, read_plots
from grader.diagnosis.secret_answers import withhold_secret_answers
from grader.errors import UserError
from grader.grading.answer_key import AnswerKey, Behaviour, ExerciseKey, Recording, Sample
from grader.grading.cases import Case
from grader.grading.comparison.values import simplified
from grader.grading.course_code import running_here
from grader.grading.isolated.suite import Suite
from grader.grading.known_mistakes import results_of
from grader.grading.reference import Reference
from grader.grading.transcript import TranscriptLine
from grader.model.figure import PageAssets, Picture
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Failure, Reply
from grader.repair.samples import make_sample, parameters_of
from grader.sandbox.session import Budget

_LOOKALIKE_SECONDS = 0.5
_FAILED = Reply(failure=Failure("raised"))
_MAX_SAMPLE_BYTES = 8_000


class AnswerKeyCache:
    """The parts of an assignment's answer key, with its public checks and plots.

    Each part is recorded when it is first needed, since a class without mistakes needs few.
    `hidden` shows which answers are secret, and may be None only if no student gets any answer.
    """

    def __init__(self, reference: Reference, hidden: Suite | None) -> None:
        self.reference = reference
        self._hidden = hidden
        self.assignment = reference.assignment
        self._exercises: dict[str, ExerciseKey] = {}

    @cached_property
    def public(self) -> Suite:
        """The public checks, rehearsed on the reference, without the answers that are secret."""
        suite = self.reference.public_suite()
        withhold_secret_answers(suite, self._hidden, self.reference)
        return suite

    @cached_property
    def plots(self) -> dict[str, Plot]:
        """The assignment's plots, by name."""
        return read_plots(self.assignment)

    @cached_property
    def pictures(self) -> dict[str, Picture]:
        """Each plot, drawn from the reference."""

        def answer(call: Call) -> Any:
            return outcome(self.reference.replies([call])[0])

        pictures = {}
        for name, plot in self.plots.items():
            try:
                pictures[name] = Picture(plot.exercises, plot.draw(answer))
            except Exception as error:
                file = self.assignment.folder / "plots.py"
                problem = f"`{name}` fails on the reference: {error!r}"
                raise UserError(problem, "Mend the plot.", file) from None
        return pictures

    def exercise(self, name: str) -> ExerciseKey:
        """Return one exercise's part of the key."""
        if name not in self._exercises:
            self._exercises[name] = self._record(name)
        return self._exercises[name]

    def whole(self, assets: PageAssets, versions: dict[str, str]) -> AnswerKey:
        """Return the whole key, as a handout carries it."""
        plain_cases = []
        rules, tests = self.assignment.rules, self.reference.public_file.tests
        if rules.has_notebook_run or (rules.has_plain_run and any(tests.values())):
            plain_cases = self.reference.plain_suite(self.reference.public_file).all_cases
        public = {case.exercise for case in (*self.public.rehearsal.cases, *plain_cases)}
        exercises = {
            name: self.exercise(name) for name in self.assignment.exercises if name in public
        }
        rehearsal = replace(
            self.public.rehearsal,
            cases=list(map(_for_handout, self.public.rehearsal.cases)),
            slowest=0,
        )
        return AnswerKey(
            2,
            assets,
            exercises,
            rehearsal,
            [*self.reference.public_file.support],
            versions,
            plain_cases,
        )

    def _record(self, name: str) -> ExerciseKey:
        """Record one exercise's samples, and what each of its known mistakes does on them."""
        catalogue = [mistake for mistake in self.reference.catalogue if mistake.exercise == name]
        cases = self.public.cases(name)
        samples = self._samples(name, cases)
        calls = [sample.call for sample in samples]
        with running_here(self.reference.course, self.assignment):
            mistakes = [
                Recording(mistake.id, mistake.message, [mistake.reply(call) for call in calls])
                for mistake in catalogue
                if calls
            ]
        stepwise_cases = [case for case in cases if not (calls and case.is_plain)]
        behaviours = [
            Behaviour(
                mistake.id,
                mistake.message,
                objections(results_of(mistake, self.reference, self.public, stepwise_cases)),
            )
            for mistake in catalogue
            if stepwise_cases
        ]
        lookalikes = [*self._lookalikes(name, calls)] if calls else []
        return ExerciseKey(
            parameters_of(self.reference, name), samples, mistakes, lookalikes, behaviours
        )

    def _samples(self, name: str, cases: list[Case]) -> list[Sample]:
        """Return the small calls of the public checks, or none if the answers depend on state."""
        rehearsed: dict[Call, tuple[str, Reply]] = {}
        for case in (case for case in cases if case.is_plain):
            for line in case.lines:
                if line.call.function == name and _is_small(line.call):
                    rehearsed.setdefault(line.call, (case.feature, line.reply))
        calls = sorted(rehearsed, key=lambda call: _item_count(call.values()))
        replies = self.reference.replies(calls)
        pairs = list(zip(calls, replies, strict=True))
        if any(not now.failure and now.value != rehearsed[call][1].value for call, now in pairs):
            return []
        return [
            make_sample(self.reference, call, reply, rehearsed[call][0]) for call, reply in pairs
        ]

    def _lookalikes(self, name: str, calls: list[Call]) -> Iterator[Recording]:
        """Record the answers of other exercises, and of this one with two arguments swapped."""

        def record(id: str, message: str, other: str, order: dict[int, int]) -> Recording:
            moved = (
                tuple(call.arguments[order.get(at, at)] for at in range(len(call.arguments)))
                for call in calls
            )
            budget = Budget(_LOOKALIKE_SECONDS, 4 * _LOOKALIKE_SECONDS, accidents=1)
            replies = self.reference.session.ask(
                [Call(other, arguments) for arguments in moved], budget
            )
            # A failure's text could quote the reference.
            return Recording(
                id, message, [_FAILED if reply.failure else reply for reply in replies]
            )

        parameters = parameters_of(self.reference, name)
        if any(call.keywords or len(call.arguments) != len(parameters) for call in calls):
            return
        for other in self.assignment.exercises:
            other_parameters = parameters_of(self.reference, other)
            if other != name and (
                other_parameters == parameters or len(other_parameters) == len(parameters) == 1
            ):
                message = f"Your function computes what `{other}` asks for."
                yield record("other-exercise", message, other, {})
        shapes = [
            [getattr(value, "shape", type(value)) for value in map(simplified, call.values())]
            for call in calls
        ]
        for (i, first), (j, second) in combinations(enumerate(parameters), 2):
            if all(
                shape[i] == shape[j] or {shape[i], shape[j]} == {int, float} for shape in shapes
            ):
                message = f"Your answers would be right if `{first}` and `{second}` changed places."
                yield record("swapped-arguments", message, name, {i: j, j: i})


def _for_handout(case: Case) -> Case:
    """Return a case without the reference's line numbers, and without any large input.

    A handout's checks are always run, since their owner may edit them, so they make that input.
    """

    def without_place(line: TranscriptLine) -> TranscriptLine:
        failure = line.reply.failure and replace(line.reply.failure, file="", line=0, callers=())
        return replace(line, reply=replace(line.reply, failure=failure))

    is_small = all(_is_small(line.call) for line in case.lines)
    lines = list(map(without_place, case.lines)) if is_small else []
    return replace(case, lines=lines, plan=case.plan if is_small else [])


def _is_small(call: Call) -> bool:
    return sum(map(len, call.arguments)) <= _MAX_SAMPLE_BYTES


def _item_count(values: list[Any]) -> int:
    """Count the numbers that a person would have to work through."""
    return sum(
        len(value) if isinstance(value, list | tuple | dict) else getattr(value, "size", 1)
        for value in values
    )
