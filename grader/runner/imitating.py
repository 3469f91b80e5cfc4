"""Give a stand-in's answer in the container that the student's own helper returns."""

from typing import Any

from grader.protocol.contents import is_table
from grader.protocol.optional_numpy import np


def in_container_of(sample: Any, value: Any) -> Any:
    """Return `value` in the same kind of container as `sample`, or unchanged if it does not fit."""
    kind = type(sample)
    if isinstance(value, tuple) and kind in (tuple, list) and len(sample) == len(value):
        return kind(map(in_container_of, sample, value))
    if isinstance(value, np.ndarray | list | tuple) and kind is not type(value):
        items = value.tolist() if isinstance(value, np.ndarray) else value
        if kind in (list, tuple) and isinstance(items, list | tuple):
            return kind(items)
        if kind is np.ndarray:
            return np.asarray(value)
        if kind is dict and np.iterable(value) and len(sample) == len(value):
            return dict(zip(sample, value, strict=True))
        if is_table(sample) and sample.shape == np.shape(value):
            return kind(value, *sample.axes)
    return value
