"""Record the answer key from a course's reference."""

import inspect
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from grader.diagnosis.general.catalogue import Mistake, read_catalogue
from grader.diagnosis.numeric.plotting import Plot, read_plots
from grader.errors import UserError
from grader.grading.answer_key import AnswerKey, ExerciseKey, Recording, Sample, digest
from grader.grading.course_code import use_reference
from grader.grading.reference import Reference
from grader.grading.suite import Suite
from grader.model.figure import PageAssets, Picture
from grader.protocol.messages import Call

_MAX_SAMPLE_BYTES = 8_000
_SHAPE = re.compile(
    r"^\s*(\w+(?:, \w+)*) :.*?shape \(([^)]*)\)(?:.*?(\w+)(?: < \w+)? distinct)?", re.M
)


class Recorder:
    """Each part is recorded when first needed: a class without mistakes needs little."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self.assignment = reference.assignment
        self._exercises: dict[str, ExerciseKey] = {}

    @cached_property
    def public(self) -> Suite:
        return self._reference.public_suite()

    @cached_property
    def catalogue(self) -> list[Mistake]:
        file = self._reference.course.mistakes(self.assignment.name)
        use_reference(self._reference.course)
        return read_catalogue(file, self.assignment)

    @cached_property
    def plots(self) -> dict[str, Plot]:
        return read_plots(self.assignment)

    @cached_property
    def pictures(self) -> dict[str, Picture]:
        pictures = {}
        for name, plot in self.plots.items():
            try:
                pictures[name] = Picture(plot.exercises, plot.draw(self._reference.answer))
            except Exception as error:
                file = self.assignment.folder / "plots.py"
                problem = f"`{name}` fails on the reference: {error!r}"
                raise UserError(problem, "Mend the plot.", file) from None
        return pictures

    def exercise(self, name: str) -> ExerciseKey:
        if name not in self._exercises:
            self._exercises[name] = self._record(name)
        return self._exercises[name]

    def whole(self, assets: PageAssets) -> AnswerKey:
        names = self.assignment.exercises
        cases = [case for name in names for case in self.public.cases(name)]
        answers = {
            digest(call): self._reference.reply(call) for case in cases for call in case.plan
        }
        plans = {case.item.name: case.plan for case in cases if all(map(_is_small, case.plan))}
        exercises = {name: self.exercise(name) for name in names}
        return AnswerKey(1, assets, exercises, answers, plans)

    def _record(self, name: str) -> ExerciseKey:
        function = getattr(self._reference.module, name)
        features: dict[Call, str] = {}
        for case in self.public.cases(name):
            for call in case.plan:
                if call.function == name and _is_small(call) and not case.fault:
                    features.setdefault(call, case.feature)
        calls = sorted(features, key=lambda call: _count(call.values()))
        samples = [
            Sample(call, self._reference.reply(call), features[call], _sizes(function, call))
            for call in calls
        ]
        mistakes = [
            Recording(each.id, each.message, [each.reply(call) for call in calls])
            for each in self.catalogue
            if each.exercise == name
        ]
        return ExerciseKey(
            self._parameters(name), samples, mistakes, [*self._lookalikes(name, calls)]
        )

    def _parameters(self, name: str) -> list[str]:
        return list(inspect.signature(getattr(self._reference.module, name)).parameters)

    def _lookalikes(self, name: str, calls: list[Call]) -> Iterator[Recording]:
        def record(id: str, message: str, other: str, order: dict[int, int]) -> Recording:
            moved = (
                tuple(call.arguments[order.get(at, at)] for at in range(len(call.arguments)))
                for call in calls
            )
            return Recording(
                id, message, [self._reference.reply(Call(other, each)) for each in moved]
            )

        parameters = self._parameters(name)
        if any(call.keywords or len(call.arguments) != len(parameters) for call in calls):
            return
        for other in self.assignment.exercises:
            theirs = self._parameters(other)
            if other != name and (theirs == parameters or len(theirs) == len(parameters) == 1):
                message = f"Your function computes what `{other}` asks for."
                yield record("other-exercise", message, other, {})
        shapes = [
            [getattr(value, "shape", type(value)) for value in call.values()] for call in calls
        ]
        for (i, first), (j, second) in combinations(enumerate(parameters), 2):
            if all(each[i] == each[j] or {each[i], each[j]} == {int, float} for each in shapes):
                message = f"Your answers would be right if `{first}` and `{second}` changed places."
                yield record("swapped-arguments", message, name, {i: j, j: i})


def _is_small(call: Call) -> bool:
    return sum(map(len, call.arguments)) <= _MAX_SAMPLE_BYTES


def _count(values: list[Any]) -> int:
    """How many numbers a person would have to work through."""
    return sum(
        len(v) if isinstance(v, list | tuple | dict) else getattr(v, "size", 1) for v in values
    )


def _sizes(function: Callable[..., Any], call: Call) -> dict[str, int | list[int]]:
    """Sizes are named by lines like `y : ndarray of shape (n,), with K distinct labels`."""
    values = dict(zip(inspect.signature(function).parameters, call.values(), strict=False))
    sizes: dict[str, int | list[int]] = {}
    for names, axes, distinct in _SHAPE.findall(function.__doc__ or ""):
        for value in (values[name] for name in names.split(", ") if name in values):
            named = zip(axes.replace(" ", "").split(","), np.shape(value), strict=False)
            sizes |= {axis: length for axis, length in named if axis.isidentifier()}
            if distinct.isupper():
                counts = np.unique(value, return_counts=True)[1].tolist()
                sizes |= {distinct: len(counts), f"n_{distinct.lower()}": counts}
    return sizes
