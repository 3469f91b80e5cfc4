"""Read the value in a reply, for code that compares wrong answers with each other."""

from typing import Any

from grader.grading.comparison.values import simplified
from grader.protocol import codec
from grader.protocol.messages import Reply
from grader.protocol.optional_numpy import np

NOTHING = codec.Opaque("no answer")


def value_of(reply: Reply) -> Any:
    """Return what a call gave, simplified; or NOTHING if it failed or cannot be read."""
    try:
        return NOTHING if reply.failure else simplified(codec.decode(reply.value))
    except codec.CodecError:
        return NOTHING


def is_real(value: Any) -> bool:
    """Tell whether a value is a float, or an array of them."""
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
