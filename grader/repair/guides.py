"""Make inputs on which two ways of computing a number agree only if they are the same.

Examples have round numbers and small counts, for people to read. There a wrong step often gives
what a right one does, so a search for a repair is guided by irregular copies of them.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any

from msgspec.structs import replace

from grader.grading.answer_key import Sample
from grader.grading.comparison.replies import value_of
from grader.protocol import codec
from grader.protocol.messages import Call
from grader.protocol.optional_numpy import np
from grader.repair.answer_traits import is_choice

# Answers that are chosen from a few are often right by luck, so it takes more of them.
_GUIDES, _GUIDES_IF_CHOSEN = 3, 6
_ROWS = 17
_MAX_CHANGE = 0.06


def guides(samples: Sequence[Sample]) -> Iterator[Call]:
    """Yield irregular copies of the largest ordinary samples, the same ones in every run."""
    rng = random.Random(0)
    plain = [sample for sample in samples[::-1] if not (sample.feature or sample.expected.failure)]
    are_chosen = all(is_choice(value_of(sample.expected), sample.call.values()) for sample in plain)
    for sample in [*islice(cycle(plain), _GUIDES_IF_CHOSEN if are_chosen else _GUIDES)][::-1]:
        answered = np.shape(value_of(sample.expected))[:1] if are_chosen else ()
        values = _with_more_rows(sample.call.values(), answered, rng)
        arguments = tuple(codec.encode(_irregular(value, rng)) for value in values)
        if arguments != sample.call.arguments:
            yield replace(sample.call, arguments=arguments)


def _with_more_rows(values: list[Any], answered: tuple[int, ...], rng: random.Random) -> list[Any]:
    """Lengthen the labels, and the arrays that go with them row for row.

    An array of the length in `answered` holds the points to classify, and is lengthened too.
    """
    count = max(map(_labelled_rows, values), default=0)
    extra = rng.choices(range(count), k=max(_ROWS - count, 0)) if count else []
    rows = rng.sample([*range(count), *extra], count + len(extra))
    longer, has_labels = [], False
    for value in values:
        length = value.shape[:1] if isinstance(value, np.ndarray) else ()
        if count and length == (count,) and value.dtype == float:
            value = _mixed(value[rows], rng, 0.3)
        elif count and length == (count,):
            # A second array of labels should meet the first in every way.
            value = value[
                [rng.choice(rows) if has_labels and rng.random() < 0.5 else row for row in rows]
            ]
            has_labels = True
        elif length and length == answered and value.dtype == float:
            value = _mixed(value[rng.choices(range(len(value)), k=_ROWS)], rng, 1)
        longer.append(value)
    return longer


def _labelled_rows(value: Any) -> int:
    """Return the length of an array of labels in which some recur, or else 0."""
    is_labels = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iUb"
    return len(value) if is_labels and len(set(value.tolist())) < len(value) else 0


def _mixed(value: np.ndarray, rng: random.Random, most: float) -> np.ndarray:
    """Move each row towards another, by at most such a share of the way."""
    return np.array([row + most * rng.random() * (rng.choice([*value]) - row) for row in value])


def _irregular(value: Any, rng: random.Random) -> Any:
    """Change each number a little, but keep what a function may rely on.

    A probability stays one, and so do a distribution, a symmetric matrix and a yes or no.
    """
    if isinstance(value, float):
        return value * (1 - _MAX_CHANGE * rng.random())
    if not (isinstance(value, np.ndarray) and value.dtype == float and value.size):
        return value
    if value.ndim < 2 and {*value.flat} <= {0, 1} and value.size > 2:
        return value
    changes = _MAX_CHANGE * np.reshape([rng.random() for _ in value.flat], value.shape)
    if value.ndim > 1 and np.array_equal(value, value.swapaxes(-1, -2)):
        changes = (changes + changes.swapaxes(-1, -2)) / 2
    changed = np.where(value, value * (1 - changes), changes)
    is_distribution = value.ndim and np.allclose(value.sum(axis=-1), 1) and value.min() >= 0
    return changed / changed.sum(axis=-1, keepdims=True) if is_distribution else changed
