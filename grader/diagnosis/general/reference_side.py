"""What diagnosis can ask of the reference while grading. A handout has to do without."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from grader.diagnosis.general.fresh_inputs import Vary
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.isolated.suite import Suite
from grader.protocol.messages import Call, Reply, Traced


@dataclass(frozen=True)
class Term:
    """A term of a sum in the right formula, or a factor of a product."""

    # In words that give away no code.
    description: str
    is_factor: bool
    # The reference's replies to the samples with this multiplied by a number, or if it is a
    # factor, raised to that power.
    weighted: Callable[[float], list[Reply]]


class ReferenceSide(Protocol):
    def solutions(self, definition: str) -> list[str]:
        """The source of each right version of a function, a method or a script."""

    def right_values(self, calls: Sequence[Call]) -> list[dict[int, bytes]]:
        """For each call, the numbers that each expression of the right solutions gives."""

    def fresh_cases(self, failed: Collection[Case]) -> Iterator[tuple[Suite, list[Case]]]:
        """These hidden cases on throwaway seeds, but for any that would show a secret."""

    def key_with(
        self, exercise: str, call: Call, fails: Callable[[Call, Reply], bool]
    ) -> ExerciseKey:
        """The key with one more sample: `call`, made as small as it can be while it `fails`."""

    def key_with_guides(self, key: ExerciseKey) -> ExerciseKey:
        """The key with irregular copies of some samples at its end, to guide a search."""

    def variations(self, exercise: str, vary: Vary) -> list[tuple[Call, Reply]]:
        """What `vary` makes of the samples, and the reference's replies."""

    def reply(self, call: Call) -> Reply: ...

    def trace(self, call: Call) -> Traced: ...

    def terms(self, exercise: str) -> list[Term]: ...
