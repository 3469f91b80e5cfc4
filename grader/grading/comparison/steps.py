"""What a check does through `agrees`, as the reference's run recorded it."""

from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from grader.grading.comparison.effects import Effects, effects_filter
from grader.protocol.messages import Call


@dataclass(frozen=True)
class ScriptRun:
    """What a script printed, and its exit code. A check gets this when it calls the script."""

    stdout: str
    stderr: str
    code: int


class Step(Struct, frozen=True, array_like=True):
    """One thing that a check did through `agrees`, and what came of it."""

    call: Call
    value: bytes = b""
    # The name of the exception that was raised instead.
    raised: str = ""
    # Only where the reference returns None, or is a script.
    effects: Effects | None = None
    # The positions of the arguments that were changed.
    changed: tuple[int, ...] = ()
    # It calls one of the module's functions, rather than an object's method.
    is_function: bool = False
    # The value is an object that is not data, or holds one.
    has_objects: bool = False


def settle_effects(runs: list[list[Step]], procedures: frozenset[str]) -> None:
    """Decide which effects count, once all the steps of an exercise have been recorded.

    They count wherever the reference returned None, unless it never has any effect there and
    gives a value on other inputs.
    """
    steps = [step for run in runs for step in run if not step.raised]
    for function in {step.call.function for step in steps}:
        recorded = [step.effects for step in steps if step.call.function == function]
        effects = [effect for effect in recorded if effect]
        has_any = any(effect.has_any for effect in effects)
        is_procedure = function in procedures or (has_any and all(recorded))
        counts = is_procedure or has_any
        narrowed = effects_filter(effects, replaces_value=is_procedure)
        for run in runs:
            for position, step in enumerate(run):
                if step.effects and step.call.function == function:
                    run[position] = replace(
                        step, effects=narrowed(step.effects) if counts else None
                    )
