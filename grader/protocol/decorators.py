"""Read what gradescope-utils' decorators leave on a test, in the same way in both runs.

The library itself runs. Like its JSONTestRunner, this reads only the outermost function.
"""

import math
from numbers import Real
from typing import Any

from grader.protocol.messages import MAX_RECORDS, MAX_SCORE, Decorators, clip


def decorators_of(function: Any) -> Decorators | None:
    """Return what a test's decorators say of it, or None if it has none of them."""

    def text(attribute: str) -> str:
        return clip(str(getattr(function, attribute, None) or ""))

    found = Decorators(
        weight=_number(getattr(function, "__weight__", None)),
        number=text("__number__"),
        visibility=text("__visibility__"),
        hide_errors=text("__hide_errors__"),
        leaderboard=text("__leaderboard_column__"),
        tags=tuple(clip(str(tag)) for tag in getattr(function, "__tags__", ()))[:MAX_RECORDS],
    )
    return None if found == Decorators() else found


def take_score(function: Any) -> tuple[float | None, AssertionError | None]:
    """Return the score that a test has just set, if any, and an error if it is short of the weight.

    The score is removed, so that it is not taken for that of the function's next case.
    """
    given = getattr(function, "__dict__", {}).pop("__score__", None)
    decorators = None if given is None else decorators_of(function)
    if not decorators or decorators.out_of is None:
        return None, None
    if (score := _number(given)) is None:
        return 0, AssertionError("`set_score` was not given a usable number")
    if is_less(score, decorators.out_of):
        return score, AssertionError(f"it scores {score:g} of {decorators.out_of:g}")
    return score, None


def is_less(score: float, other: float) -> bool:
    """Tell whether one score is below another, by more than the rounding error of a sum."""
    return score < other and not math.isclose(score, other, abs_tol=1e-9)


def _number(value: Any) -> float | None:
    # `isinstance` would ask the student's process, if the value is a proxy.
    is_usable = issubclass(type(value), Real) and abs(value) <= MAX_SCORE
    return float(value) if is_usable else None
