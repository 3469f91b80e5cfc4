"""Tell a right answer that is zero but for rounding from one that is in tiny units.

`cos(90°)` is 6e-17, and an electron's charge is 2e-19. Only the reference can say which is meant as
zero: a tiny change of the input hardly moves a real value, and changes rounding error altogether.
"""

from collections.abc import Callable, Iterable, Iterator
from math import isfinite
from typing import Any

from grader.grading.comparison.closeness import LARGEST_ZERO, ROUNDING_ERROR
from grader.grading.comparison.plain_arrays import PlainArray
from grader.grading.comparison.replies import value_of
from grader.grading.comparison.steps import Step
from grader.protocol import codec
from grader.protocol.contents import is_table
from grader.protocol.messages import Call, Reply
from grader.protocol.optional_numpy import HAS_NUMPY, np

_NUDGES = (1e-7, -3e-7)
# A real value moves by less than this share of itself.
_STEADY = 1e-2


def largest_number_in(value: Any) -> float:
    """Return the size of the largest finite number in a value; 0 if it has none."""
    if not HAS_NUMPY:
        return float(max(filter(isfinite, _sizes_in(value)), default=0))
    sizes = (np.abs(array[np.isfinite(array)]).max(initial=0) for array in _arrays_in(value))
    return float(max(sizes, default=0))


def zero_beside(size: float) -> float:
    """Return how large a zero can be that was worked out from numbers of this size."""
    # Without any number to go by, as for a variable, they are taken to be of the size of 1.
    return min(ROUNDING_ERROR * (size or 1), LARGEST_ZERO)


def tiny_answers_are_zero(steps: Iterable[Step], ask: Callable[[Call], Reply]) -> dict[str, bool]:
    """Return whether its tiny answers are rounding error, for each function that gives any.

    `ask` makes a call on the reference. A method cannot be asked again, and so is left out.
    """
    found: dict[str, bool] = {}
    for step in steps:
        if not (step.is_function and step.value) or found.get(step.call.function) is False:
            continue
        answer = codec.decode(step.value)
        sizes = np.abs(_floats_in(answer))
        if not ((sizes > 0) & (sizes <= LARGEST_ZERO)).any():
            continue
        zero = zero_beside(largest_number_in([answer, step.call.values()]))
        is_tiny = (sizes > 0) & (sizes <= zero)
        if is_tiny.any() and (is_zero := _is_unsteady(step.call, answer, is_tiny, ask)) is not None:
            found[step.call.function] = is_zero
    return found


def _is_unsteady(
    call: Call, answer: Any, is_tiny: np.ndarray, ask: Callable[[Call], Reply]
) -> bool | None:
    """Tell whether a nudge upsets the answer's tiny numbers; None if no input can be nudged."""
    before = _floats_in(answer)
    for nudges_integers in (True, False):  # one of them may have to stay whole
        calls = [_nudged_call(call, nudge, nudges_integers) for nudge in _NUDGES]
        after = [_floats_in(value_of(ask(nudged))) for nudged in calls if nudged != call]
        if after and all(numbers.shape == before.shape for numbers in after):
            moves = np.abs(np.array(after) - before)[:, is_tiny] > _STEADY * np.abs(before[is_tiny])
            return bool(moves.any(axis=0).all())
    return None


def _nudged_call(call: Call, nudge: float, nudges_integers: bool) -> Call:
    # Each number moves by another share, or a difference of two that is zero would stay so.
    shares = np.random.default_rng(0)

    def nudged(value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(nudged, value))
        if type(value) is dict:
            return {key: nudged(part) for key, part in value.items()}
        is_array = isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "f"
        if is_array or type(value) is float or (nudges_integers and type(value) is int):
            return value * (1 + nudge * shares.uniform(1, 2, np.shape(value) or None))
        return value

    arguments = tuple(codec.encode(nudged(value)) for value in call.values())
    return Call(call.function, arguments, call.keywords)


def _floats_in(value: Any) -> np.ndarray:
    arrays = (array.ravel() for array in _arrays_in(value) if array.dtype.kind in "fc")
    return np.concatenate([np.empty(0), *arrays])


def _sizes_in(value: Any) -> Iterator[float]:
    """Yield the size of each number that `_arrays_in` would find in a value that has no array."""
    if isinstance(value, dict | list | tuple | set):
        for part in value.values() if isinstance(value, dict) else value:
            if type(part) is not int or abs(part) < 2**63:
                yield from _sizes_in(part)
    elif type(value) in (int, float, complex) and PlainArray.of(value).is_numeric:
        yield abs(value)


def _arrays_in(value: Any) -> Iterator[np.ndarray]:
    """Yield all the numbers in a value, as arrays."""
    if isinstance(value, dict | list | tuple | set):
        parts = list(value.values() if isinstance(value, dict) else value)
        yield np.array([part for part in parts if type(part) is float])
        yield np.array([part for part in parts if type(part) is int and abs(part) < 2**63], int)
        for part in parts:
            if type(part) not in (float, int, str):
                yield from _arrays_in(part)
    elif is_table(value) and value.ndim == 2:
        for _, column in value.items():
            yield from _arrays_in(column)
    elif isinstance(value, int | float | complex | np.ndarray | np.generic) or is_table(value):
        array = np.atleast_1d(value)
        if array.dtype.kind in "iufc":
            yield array
