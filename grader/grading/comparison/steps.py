"""What a check does through `agrees`, as the reference's run recorded it."""

from collections import defaultdict
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from grader.grading.comparison.effects import Effects, effects_filter
from grader.model.config import EffectsRule
from grader.protocol.messages import Call


@dataclass(frozen=True)
class ScriptRun:
    """What a script printed, and its exit code. A check gets this when it calls the script."""

    stdout: str
    stderr: str
    code: int
    # The name of the exception that ended it, if one did.
    crash: str = ""


class Step(Struct, frozen=True, array_like=True):
    """One thing that a check did through `agrees`, and what came of it."""

    call: Call
    value: bytes = b""
    # The name of the exception that was raised instead.
    raised: str = ""
    # Only where they count, or may.
    effects: Effects | None = None
    # The positions of the arguments that were changed.
    changed: tuple[int, ...] = ()
    # It calls one of the module's functions, rather than an object's method.
    is_function: bool = False
    # The value is an object that is not data, or holds one.
    has_objects: bool = False
    # The value was in a container that does not cross as itself, so its type is not known.
    any_container: bool = False
    # The value was an object that is recorded as its name, such as the member of an enum.
    is_object_for_text: bool = False


def settle_effects(
    runs: list[list[Step]], procedures: frozenset[str], rule: EffectsRule | None
) -> None:
    """Decide which effects count, once all the steps of an exercise have been recorded.

    They count wherever the reference returned None, unless it never has any effect there and
    gives a value on other inputs. Beside a value, they are kept unless `rule` makes them optional.
    """
    recorded: defaultdict[tuple[str, bool], list[Effects]] = defaultdict(list)
    for step in (step for run in runs for step in run):
        if step.effects:
            recorded[step.call.function, step.effects.is_beside_value].append(step.effects)
    filters = {}
    for (function, is_beside_value), effects in recorded.items():
        has_any = any(effect.has_any for effect in effects)
        if is_beside_value:
            is_procedure, counts = False, has_any and rule != "optional"
        else:
            is_procedure = function in procedures or (has_any and (function, True) not in recorded)
            counts = is_procedure or has_any
        if counts:
            filters[function, is_beside_value] = effects_filter(
                effects, replaces_value=is_procedure
            )
    for run in runs:
        for position, step in enumerate(run):
            if step.effects:
                narrowed = filters.get((step.call.function, step.effects.is_beside_value))
                run[position] = replace(step, effects=narrowed(step.effects) if narrowed else None)
