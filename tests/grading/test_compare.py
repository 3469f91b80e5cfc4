import numpy as np
import pandas as pd
import pytest

from grader.grading.comparison.values import Mismatch, assert_close

VECTOR = np.array([1.0, 2.0, 3.0])
MATRIX = np.arange(6.0).reshape(2, 3)
TABLE = pd.DataFrame({"a": [1.0, 2.0], "b": ["x", "y"]}, index=["p", "q"])


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ([1, 2, 3], VECTOR),
        ((1, 2, 3), VECTOR),
        (pd.Series(VECTOR, index=list("abc")), VECTOR),
        (VECTOR[:, None], VECTOR),
        (VECTOR[None, :], VECTOR),
        (VECTOR.astype(object), VECTOR),
        (VECTOR + 0j, VECTOR),
        ([row[:, None] for row in MATRIX], MATRIX),
        (pd.DataFrame(MATRIX), MATRIX),
        (np.array(2.0), 2.0),
        ([[2.0]], 2.0),
        (0.999999, 1),
        (np.True_, True),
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
    ],
)
def test_whole_numbers_and_text_are_exact(actual, expected):
    assert_close(expected, expected, relative=1e-4, exact_integers=True)
    with pytest.raises(Mismatch):
        assert_close(actual, expected, relative=1e-4, exact_integers=True)
