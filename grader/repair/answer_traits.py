"""Small questions about the form of an answer."""

import cmath
import logging
from typing import Any

from grader.grading.comparison.plain_arrays import PlainArray
from grader.grading.comparison.replies import NOTHING, is_real, value_of
from grader.grading.comparison.values import Mismatch, is_numeric, like, parts
from grader.protocol.messages import Reply
from grader.protocol.optional_numpy import HAS_NUMPY, np

_log = logging.getLogger(__name__)


def is_choice(answer: Any, arguments: list[Any]) -> bool:
    """Tell whether an answer is made of labels, or is one of an argument's entries."""
    if isinstance(answer, float):
        return any(
            is_real(value) and getattr(value, "ndim", 0) == 1 and answer in value
            for value in arguments
        )
    return isinstance(answer, np.ndarray) and answer.ndim == 1 and answer.dtype.kind in "biuU"


def is_finite(value: Any) -> bool:
    """Tell whether no part of a value is NaN or infinite."""
    if (inner := parts(value)) is not None:
        return all(map(is_finite, inner.values()))
    if not HAS_NUMPY:
        plain = PlainArray.of(value)
        return not plain.is_numeric or all(map(cmath.isfinite, plain.entries))
    array = np.asarray(value)
    return not is_numeric(array) or bool(np.isfinite(array).all())


def is_ordinary(reply: Reply) -> bool:
    """Tell whether a call gave a finite answer with no warning, which shows its input is valid."""
    value = value_of(reply)
    return value is not NOTHING and is_finite(value) and not reply.output.warnings


def shaped_like(actual: Any, expected: Any) -> Any:
    """Return an answer in the container and shape of the expected one, or else NOTHING."""
    if actual is NOTHING or expected is NOTHING:
        return NOTHING
    try:
        return like(actual, expected)
    except Mismatch:
        return NOTHING
    except Exception:  # pandas raises many kinds of exception on odd labels
        _log.debug("An answer could not be reshaped.", exc_info=True)
        return NOTHING
