import random
from collections import Counter, deque

import numpy as np
import pandas as pd
import pytest

from grader.grading.comparison.closeness import Room, require_close
from grader.grading.comparison.python_types import require_python_types
from grader.grading.comparison.values import simplified
from grader.kit import Mismatch, assert_close

VECTOR = np.array([1.0, 2.0, 3.0])
MATRIX = np.arange(6.0).reshape(2, 3)
TABLE = pd.DataFrame({"a": [1.0, 2.0], "b": ["x", "y"]}, index=["p", "q"])


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ([1, 2, 3], VECTOR),
        ((1, 2, 3), VECTOR),
        (pd.Series(VECTOR, index=list("abc")), VECTOR),
        (VECTOR.astype(object), VECTOR),
        (VECTOR[:, None], VECTOR),
        ([row[:, None] for row in MATRIX], MATRIX),
        (VECTOR + 0j, VECTOR),
        (pd.DataFrame(MATRIX), MATRIX),
        (np.array(2.0), 2.0),
        (0.999999, 1),
        (np.True_, True),
        ([0.5, 0.0], [0.5, 5e-17]),
        ({0.1 + 0.2, "a"}, {0.3, "a"}),
        (pd.Series(["a", None], dtype=object), pd.Series(["a", np.nan])),
        ([True, False], np.array([1, 0])),
        (["a", "b"], np.array(["a", "b"])),
        ([np.nan, np.inf], np.array([np.nan, np.inf])),
        ([1.0, [2, 3]], (1.0, np.array([2.0, 3.0]))),
        ({"b": 2, "a": 1}, {"a": 1.0, "b": 2.0}),
        (TABLE.iloc[::-1, ::-1], TABLE),
        ({"q": 2, "p": 1}, TABLE["a"]),
        ([("a", 1), ("b", 2.0)], [("a", 1), ("b", 2)]),
    ],
)
def test_the_container_does_not_matter(actual, expected):
    assert assert_close(actual, expected, relative=1e-4) is None


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        (1.0, np.ones(3), "a single value where shape"),
        (np.ones((3, 3)), np.ones(3), r"shape \(3, 3\)"),
        (VECTOR[:, None].tolist(), VECTOR, r"shape \(3, 1\)"),
        ([2.0], 2.0, "where a single value"),
        (["a"], "a", "where a single value"),
        ("a\0", "a", "expected 'a'"),
        ({1: 1.0, "1": 5.0}, {1: 2.0, "1": 5.0}, "expected 2"),
        ([1e6, 0.9], [1e6, 0.5], "expected 0.5"),
        (MATRIX.T, MATRIX, "transposed"),
        (VECTOR[:, None], VECTOR[None, :], "transposed"),
        (MATRIX.ravel(), MATRIX, "shape"),
        (None, VECTOR, "None"),
        ({0: 1, 1: 2, 2: 3}, VECTOR, "`dict`"),
        (["1", "2", "3"], VECTOR, "not all numbers"),
        ([[1], [2, 3]], VECTOR, "different lengths"),
        ([1, np.nan, 3], VECTOR, r"at \[1\] expected 2, got nan"),
        (1e308, np.inf, "expected inf"),
        (-np.inf, np.inf, "expected inf"),
        (0.0, np.nan, "expected nan"),
        (0.0, 1e-30, "expected 1e-30"),
        (np.array([255], "u1"), np.array([0], "u1"), "expected 0"),
        ([0, 1], np.array(["0", "1"]), "expected '0'"),
        (TABLE.reset_index(drop=True), TABLE, "its row labels are"),
        (pd.Series([0, 0, 1]).value_counts(), pd.Series([1, 1, 2]).value_counts(), "row labels"),
        ([1.0, 2.0], TABLE["a"], "a Series with labels"),
        (TABLE.set_axis(["q", "p"]), TABLE, "column `a`"),
        (TABLE.rename(columns={"a": "c"}), TABLE, "its columns are"),
        ([("a", "1")], [("a", 1)], "not all numbers"),
    ],
)
def test_the_mathematics_does(actual, expected, message):
    with pytest.raises(Mismatch, match=message):
        assert_close(actual, expected, relative=1e-4)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (10**25 + 1000, 10**25),
        (2**62 + 1, 2**62),
        ([10**9 + 500, 8], [10**9, 8]),
        ({"a": 10**7 + 5}, {"a": 10**7}),
        ((1.0, 100_001.0), (1.0, 100_000)),
        ([1, "a"], ["1", "a"]),
        ([5_000_018, 0.5], [5_000_015, 0.5]),
        ([2**63 + 1000, 1], [2**63, 1]),
        (float(2**62), 2**62 + 1),
    ],
)
def test_whole_numbers_and_text_are_exact(actual, expected):
    assert_close(expected, expected, relative=1e-4, exact_integers=True)
    with pytest.raises(Mismatch):
        assert_close(actual, expected, relative=1e-4, exact_integers=True)


def drawn_value(rng, depth=3):
    """Any nesting of lists, tuples and dicts, with numbers, texts and None in them."""
    leaves = [rng.randrange(10**9), rng.uniform(1, 2), rng.choice("abc"), None, 2**70]
    if not depth or rng.random() < 0.2:
        return rng.choice(leaves)
    length, kind = rng.randrange(4), rng.choice([list, tuple, dict, "numbers"])
    if kind == "numbers":
        return [[rng.uniform(1, 2) for _ in range(length)] for _ in range(rng.randrange(1, 3))]
    items = [drawn_value(rng, depth - 1) for _ in range(length)]
    return dict(zip("pqr", items, strict=False)) if kind is dict else kind(items)


def in_other_containers(value, rng, *, with_arrays):
    """An equal value, in containers that the rules allow."""
    if isinstance(value, float):
        return rng.choice([float, np.float64])(value * (1 + 1e-9))
    if isinstance(value, dict):
        keys = rng.sample(list(value), len(value))
        parts = {key: in_other_containers(value[key], rng, with_arrays=with_arrays) for key in keys}
        return rng.choice([dict, Counter])(parts)
    if not isinstance(value, list | tuple):
        return value
    items = [in_other_containers(item, rng, with_arrays=with_arrays) for item in value]
    if not with_arrays:
        return type(value)(items)
    is_numeric = all(isinstance(item, float) for item in items)
    return rng.choice([list, tuple, np.array, pd.Series] if is_numeric else [list, tuple])(items)


def changes_of(value):
    """Every value that differs from this one by one change of structure or of a value."""
    yield [value]
    yield 0 if value is None else None
    if isinstance(value, dict):
        yield value | {"extra": 1}
        for key, part in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: changed} for changed in changes_of(part))
    elif isinstance(value, list | tuple):
        yield type(value)([*value, 1])
        yield from value[:1]
        for at, part in enumerate(value):
            yield value[:at] + value[at + 1 :]
            for changed in changes_of(part):
                yield type(value)([*value[:at], changed, *value[at + 1 :]])
    elif isinstance(value, str):
        yield value + " "
    elif value is not None:
        yield str(value)
        yield value + 1 if isinstance(value, int) else value * 1.0001


@pytest.mark.parametrize("seed", range(4))
def test_an_equal_value_passes_and_any_change_fails(seed):
    rng, room = random.Random(seed), Room(1e-6, 0, exact_integers=True)
    for value in (drawn_value(rng) for _ in range(40)):
        require_close(in_other_containers(value, rng, with_arrays=True), value, room)
        plain = simplified(in_other_containers(value, rng, with_arrays=False))
        require_python_types(plain, value)
        for changed in changes_of(value):
            with pytest.raises(Mismatch):
                require_close(changed, value, room)


@pytest.mark.parametrize(
    "actual", [(1, [2]), [1, (2,)], [1, range(2, 3)], deque([1, [2]]), [1, {2: 0}.keys()]]
)
def test_without_arrays_a_list_must_be_a_list(actual):
    with pytest.raises(Mismatch, match="where a `list` was asked for"):
        require_python_types(simplified(actual), [1, [2]])
