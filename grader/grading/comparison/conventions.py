"""What the reference and the other right solutions have shown that an assignment asks for."""

from msgspec import Struct

from grader.model.config import EffectsRule


class Conventions(Struct, frozen=True):
    """What assignment.yaml leaves unsaid, and the run of the hidden checks has settled."""

    # Whether the solution uses an array library, so that one container may stand for another.
    uses_arrays: bool = True
    # Exercises with `order: inferred`, whose reference was seen to put its answers in order.
    plainly_ordered: frozenset[str] = frozenset()
    # For each function that gives tiny numbers, whether those are only rounding error.
    tiny_answers_are_zero: dict[str, bool] = {}
    # By exercise: whether its effects count beside its value, as the other right solutions show.
    effects: dict[str, EffectsRule] = {}
