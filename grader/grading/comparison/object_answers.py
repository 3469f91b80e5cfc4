"""Compare the generators, figures and other objects that a check got and did not look into."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any, Protocol

from grader.grading.comparison.figures.fetching import FIGURE_CLASSES, THE_FIGURE, read_figure
from grader.grading.comparison.generators import all_items, separate_items, yields_a_container
from grader.grading.comparison.objects import public_data, public_data_like
from grader.grading.comparison.steps import Step
from grader.grading.comparison.values import Undecided
from grader.protocol import codec
from grader.protocol.codec import Opaque
from grader.protocol.messages import Call

# `pytest --pdb` should open in the check, and not in here.
__tracebackhide__ = True
# How much of a generator, or of a list of objects, is compared when the check takes nothing of it.
MAX_ITEMS = 1000
_ATTRIBUTES = "its attributes"
_ANY_OBJECT = Opaque("object")


class Steps(Protocol):
    """What this needs of the Comparison that it adds steps to."""

    steps: list[Step]

    @property
    def is_recording(self) -> bool:
        """Whether this is the reference's run."""

    def step(self, name: str, function: Any, values: list[Any]) -> tuple[Any, Step]:
        """Call `function` as the next step."""

    def value_due(self, name: str) -> Any:
        """Return the reference's value in the next step, if that has this name."""

    def leave_undecided(self, doubt: Undecided) -> None:
        """Pass over the next step."""


class ObjectAnswers:
    """The objects that one run of a check has got through `agrees`, and which of them it used."""

    def __init__(self, folder: str) -> None:
        # The (class name, object) of each answer that the check has not used, by a key of its own.
        self.unexamined: dict[object, tuple[str, Any]] = {}
        # Those that it has used, and the iterators among them that it has taken to their end.
        self.examined: list[tuple[str, Any]] = []
        self.exhausted: list[Any] = []
        self._folder = folder
        # What it has made by calling a class, and all that any other step has returned.
        self._made: list[Any] = []
        self._returned: list[Any] = []
        # Each call of one of the module's functions, with that function and what it returned.
        self._calls: list[tuple[Call, Any, Any]] = []

    def note(self, call: Call, function: Any, result: Any, *, is_function: bool) -> None:
        """Take down a step that has been made."""
        (self._made if isinstance(function, type) else self._returned).append(result)
        if is_function:
            self._calls.append((call, function, result))

    def compare_the_rest(self, comparison: Steps) -> None:
        """Add a step for all that the check has left alone."""
        for key, (name, target) in list(self.unexamined.items()):
            if name in FIGURE_CLASSES:
                comparison.step(THE_FIGURE.function, partial(read_figure, target), [])
            elif name == "iterator":
                items, _ = comparison.step("its items", partial(_first_items, target), [])
                self.exhausted += [target] if len(items) < MAX_ITEMS else []
            else:
                continue
            del self.unexamined[key]
        self._compare_attributes(comparison)
        self._compare_kept_items(comparison)

    def _compare_attributes(self, comparison: Steps) -> None:
        unexamined = list(self.unexamined.values())[:MAX_ITEMS]
        objects = [*(target for _, target in unexamined), *self._made]
        if comparison.is_recording:
            data = [
                public_data(target) if self._is_unknown(name, target) else _ANY_OBJECT
                for name, target in unexamined
            ]
            # If the check learned nothing, what its calls did to their objects is the answer.
            is_told = any(map(_tells, comparison.steps))
            state_counts = not is_told and any(result is None for result in self._returned)
            data += [public_data(made) if state_counts else _ANY_OBJECT for made in self._made]
            if any(type(part) is not Opaque for part in data):
                comparison.step(_ATTRIBUTES, partial(list, data), [])
        elif expected := comparison.value_due(_ATTRIBUTES):
            try:
                data = public_data_like(objects, expected)
            except Undecided as doubt:
                comparison.leave_undecided(doubt)
            else:
                comparison.step(_ATTRIBUTES, partial(list, data), [])

    def _is_unknown(self, name: str, target: Any) -> bool:
        """Tell whether the check knows nothing of an object. In a list, one stands for all."""
        if _is_among(target, [*self._made, *(used for _, used in self.examined)]):
            return False
        return _is_among(target, self._returned) or all(name != used for used, _ in self.examined)

    def _compare_kept_items(self, comparison: Steps) -> None:
        """Run each finished generator again, and compare its items as they are once it has ended.

        The check got a copy of each. That hides a generator that yields one list, and refills it.
        """
        has_containers = bool(self.exhausted) and any(map(yields_a_container, comparison.steps))
        for number, (call, function, result) in enumerate(self._calls):
            name = f"all the items of call {number + 1}"
            if comparison.value_due(name):
                comparison.step(name, partial(all_items, function, call, self._folder), [])
            is_finished = has_containers and _is_among(result, self.exhausted)
            if is_finished and (items := separate_items(function, call, self._folder)):
                comparison.step(name, partial(list, items), [])


def _tells(step: Step) -> bool:
    """Tell whether a step gave the check any data, exception or effect."""
    if step.raised or (step.effects and step.effects.has_any):
        return True
    value = codec.decode(step.value)
    return not (value is None or type(value) is Opaque)


def _is_among(target: Any, others: Sequence[Any]) -> bool:
    return any(target is other for other in others)


def _first_items(iterator: Any) -> list[Any]:
    return list(islice(iterator, MAX_ITEMS))
