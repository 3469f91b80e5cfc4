"""Compare and classify whatever an expression gives, without running any of its own code."""

from typing import Any

import numpy as np

from grader.protocol.contents import is_table
from grader.repair.student_side.noting import numbers_in

# In the place of the value of an expression that raises an exception.
FAILED = object()


def fingerprint(value: Any) -> object:
    """The same for two ways of working out one value. What cannot be compared is unlike all."""
    if numbers := numbers_in(value):
        return not np.isscalar(value) and type(value), kind_of(value), shape_of(value), numbers
    is_plain = isinstance(value, str | range) or kind_of(value) == "U"
    return str(value) if is_plain else FAILED if value is FAILED else object()


def kind_of(value: Any) -> str:
    """NumPy's letter for its entries, such as `f` for floats and `b` for truth values."""
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind
    if is_table(value):
        return str(value.dtype.kind) if value.ndim == 1 else "f" if numbers_in(value) else "O"
    return np.dtype(type(value)).kind if type(value) in (bool, int, float) else "O"


def shape_of(value: Any) -> tuple[int, ...]:
    if isinstance(value, np.ndarray) or is_table(value):
        return tuple(value.shape)
    return (len(value),) if type(value) in (list, tuple) else ()
