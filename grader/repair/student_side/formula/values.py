"""Compare and classify whatever an expression gives, without running any of its own code."""

from typing import Any

from grader.protocol.contents import is_table
from grader.protocol.optional_numpy import np
from grader.repair.student_side.noting import numbers_in

# In the place of the value of an expression that raises an exception.
FAILED = object()
_KINDS: dict[type, str] = {bool: "b", int: "i", float: "f"}


def fingerprint(value: Any) -> object:
    """Return a key that is equal for equal values. One that cannot be compared equals no other."""
    if numbers := numbers_in(value):
        is_single = isinstance(value, int | float | np.generic)
        return not is_single and type(value), kind_of(value), shape_of(value), numbers
    is_plain = isinstance(value, str | range) or kind_of(value) == "U"
    return str(value) if is_plain else FAILED if value is FAILED else object()


def kind_of(value: Any) -> str:
    """Return NumPy's letter for a value's entries, such as `f` for floats or `b` for booleans."""
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind
    if is_table(value):
        return str(value.dtype.kind) if value.ndim == 1 else "f" if numbers_in(value) else "O"
    return _KINDS.get(type(value), "O")


def shape_of(value: Any) -> tuple[int, ...]:
    """Return the shape of an array or a table, the length of a list or a tuple, or else ()."""
    if isinstance(value, np.ndarray) or is_table(value):
        return tuple(value.shape)
    return (len(value),) if type(value) in (list, tuple) else ()
