"""Record the answer key from a course's reference."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.diagnosis.general.replay import objections
from grader.diagnosis.numeric.plotting import Plot, read_plots
from grader.errors import UserError
from grader.grading.answer_key import AnswerKey, Behaviour, ExerciseKey, Recording, Sample
from grader.grading.cases import Case
from grader.grading.comparison.values import simplified
from grader.grading.course_code import running_here
from grader.grading.isolated.suite import Suite
from grader.grading.known_mistakes import results_of
from grader.grading.reference import Reference
from grader.grading.transcript import Line
from grader.model.figure import PageAssets, Picture
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Failure, Reply
from grader.sandbox.session import Budget

_LOOKALIKE_SECONDS = 0.5
_FAILED = Reply(failure=Failure("raised"))
_MAX_SAMPLE_BYTES = 8_000
_SHAPE = re.compile(
    r"^\s*(\w+(?:, \w+)*) :.*?shape \(([^)]*)\)(?:.*?(\w+)(?: < \w+)? distinct)?", re.M
)


class Recorder:
    """Each part is recorded when first needed: a class without mistakes needs little."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self.assignment = reference.assignment
        self._exercises: dict[str, ExerciseKey] = {}

    @cached_property
    def public(self) -> Suite:
        return self.reference.public_suite()

    @cached_property
    def plots(self) -> dict[str, Plot]:
        return read_plots(self.assignment)

    @cached_property
    def pictures(self) -> dict[str, Picture]:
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
        if name not in self._exercises:
            self._exercises[name] = self._record(name)
        return self._exercises[name]

    def with_samples(self, key: ExerciseKey, calls: list[Call]) -> ExerciseKey:
        """A key with more samples of its function at its end, and without its lookalikes."""
        samples = [
            replace(self._sample(call, reply, ""), is_public=False)
            for call, reply in zip(calls, self.reference.replies(calls), strict=True)
        ]
        catalogue = {
            each.id: each for each in self.reference.catalogue if each.exercise == calls[0].function
        }
        with running_here(self.reference.course, self.assignment):
            mistakes = [
                replace(
                    each, replies=[*each.replies, *map(catalogue[each.id].bounded_reply, calls)]
                )
                for each in key.mistakes
            ]
        return replace(key, samples=[*key.samples, *samples], mistakes=mistakes, lookalikes=[])

    def whole(self, assets: PageAssets, versions: dict[str, str]) -> AnswerKey:
        plain_cases = []
        if self.assignment.rules.has_plain_run and self.reference.public_file.source:
            plain_cases = self.reference.plain_suite(self.reference.public_file).all_cases
        public = {case.exercise for case in (*self.public.rehearsal.cases, *plain_cases)}
        exercises = {
            name: self.exercise(name) for name in self.assignment.exercises if name in public
        }
        rehearsal = replace(
            self.public.rehearsal, cases=list(map(_slim, self.public.rehearsal.cases)), slowest=0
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
        catalogue = [each for each in self.reference.catalogue if each.exercise == name]
        cases = self.public.cases(name)
        samples = self._samples(name, cases)
        calls = [sample.call for sample in samples]
        with running_here(self.reference.course, self.assignment):
            mistakes = [
                Recording(each.id, each.message, [each.reply(call) for call in calls])
                for each in catalogue
                if calls
            ]
        stories = [case for case in cases if not (calls and case.is_plain)]
        behaviours = [
            Behaviour(
                each.id,
                each.message,
                objections(results_of(each, self.reference, self.public, stories)),
            )
            for each in catalogue
            if stories
        ]
        lookalikes = [*self._lookalikes(name, calls)] if calls else []
        return ExerciseKey(self._parameters(name), samples, mistakes, lookalikes, behaviours)

    def _samples(self, name: str, cases: list[Case]) -> list[Sample]:
        """The small calls that the public checks make, unless their answers depend on state."""
        rehearsed: dict[Call, tuple[str, Reply]] = {}
        for case in (case for case in cases if case.is_plain):
            for line in case.lines:
                if line.call.function == name and _is_small(line.call):
                    rehearsed.setdefault(line.call, (case.feature, line.reply))
        calls = sorted(rehearsed, key=lambda call: _count(call.values()))
        replies = self.reference.replies(calls)
        pairs = list(zip(calls, replies, strict=True))
        if any(not now.failure and now.value != rehearsed[call][1].value for call, now in pairs):
            return []
        return [self._sample(call, reply, rehearsed[call][0]) for call, reply in pairs]

    def _sample(self, call: Call, reply: Reply, feature: str) -> Sample:
        _, node = self.reference.functions.get(call.function, ("", None))
        docstring = (node and ast.get_docstring(node)) or ""
        return Sample(
            call, reply, feature, _sizes(self._parameters(call.function), docstring, call)
        )

    def _parameters(self, name: str) -> list[str]:
        if name not in self.reference.functions:
            return []
        given = self.reference.functions[name][1].args
        return [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]

    def _lookalikes(self, name: str, calls: list[Call]) -> Iterator[Recording]:
        def record(id: str, message: str, other: str, order: dict[int, int]) -> Recording:
            moved = (
                tuple(call.arguments[order.get(at, at)] for at in range(len(call.arguments)))
                for call in calls
            )
            budget = Budget(_LOOKALIKE_SECONDS, 4 * _LOOKALIKE_SECONDS, accidents=1)
            replies = self.reference.session.ask([Call(other, each) for each in moved], budget)
            # A failure's text could quote the reference.
            return Recording(id, message, [_FAILED if each.failure else each for each in replies])

        parameters = self._parameters(name)
        if any(call.keywords or len(call.arguments) != len(parameters) for call in calls):
            return
        for other in self.assignment.exercises:
            theirs = self._parameters(other)
            if other != name and (theirs == parameters or len(theirs) == len(parameters) == 1):
                message = f"Your function computes what `{other}` asks for."
                yield record("other-exercise", message, other, {})
        shapes = [
            [getattr(value, "shape", type(value)) for value in map(simplified, call.values())]
            for call in calls
        ]
        for (i, first), (j, second) in combinations(enumerate(parameters), 2):
            if all(each[i] == each[j] or {each[i], each[j]} == {int, float} for each in shapes):
                message = f"Your answers would be right if `{first}` and `{second}` changed places."
                yield record("swapped-arguments", message, name, {i: j, j: i})


def _slim(case: Case) -> Case:
    """Without its large input, which the check itself makes, and the reference's line numbers.

    A handout's checks are always run, since their owner may edit them.
    """

    def without_place(line: Line) -> Line:
        failure = line.reply.failure and replace(line.reply.failure, file="", line=0)
        return replace(line, reply=replace(line.reply, failure=failure))

    is_small = all(_is_small(line.call) for line in case.lines)
    lines = list(map(without_place, case.lines)) if is_small else []
    return replace(case, lines=lines, plan=case.plan if is_small else [])


def _is_small(call: Call) -> bool:
    return sum(map(len, call.arguments)) <= _MAX_SAMPLE_BYTES


def _count(values: list[Any]) -> int:
    """How many numbers a person would have to work through."""
    return sum(
        len(v) if isinstance(v, list | tuple | dict) else getattr(v, "size", 1) for v in values
    )


def _sizes(parameters: list[str], docstring: str, call: Call) -> dict[str, int | list[int]]:
    """Sizes are named by lines like `y : ndarray of shape (n,), with K distinct labels`."""
    values = dict(zip(parameters, call.values(), strict=False))
    sizes: dict[str, int | list[int]] = {}
    for names, axes, distinct in _SHAPE.findall(docstring):
        for value in (values[name] for name in names.split(", ") if name in values):
            named = zip(axes.replace(" ", "").split(","), np.shape(value), strict=False)
            sizes |= {axis: length for axis, length in named if axis.isidentifier()}
            if distinct.isupper():
                counts = np.unique(value, return_counts=True)[1].tolist()
                sizes |= {distinct: len(counts), f"n_{distinct.lower()}": counts}
    return sizes
