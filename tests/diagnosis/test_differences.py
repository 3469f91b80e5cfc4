"""How a wrong value is described, and that the description gives nothing away."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression

from grader.diagnosis.values.differences import describe_difference, difference_in
from grader.diagnosis.values.pair import Pair
from grader.protocol.comparable import comparable

PEOPLE = pd.DataFrame(
    {
        "name": list("fcahbgde"),
        "age": [31, None, 18, 44, None, 18, 27, 65],
        "town": ["X", "Y", "X", "Z", "Y", "Z", "X", "Z"],
        "pay": [10.5, 20.25, 7.125, 40.5, 3.75, 9.5, 12.25, 88.0],
    }
)
PAY, BY_TOWN = PEOPLE.pay, PEOPLE.groupby("town").pay


class OtherTable:
    def __init__(self, frame):
        self._frame = frame

    def to_df(self):
        return self._frame


def figure(y=(1, 4, 9.75), label="", draw="plot"):
    axes = Figure().subplots()
    getattr(axes, draw)([1, 2, 3], y)
    axes.set_xlabel(label)
    return axes.figure


CASES = [
    (PEOPLE.drop(columns="age"), PEOPLE, "missing-column", "lacks the column `age`"),
    (OtherTable(PEOPLE), OtherTable(PEOPLE[["name", "age", "pay"]]), "extra-column", "`town`"),
    (PEOPLE.rename(columns={"pay": "Pay"}), PEOPLE, "misnamed-column", "`Pay`"),
    (PEOPLE.iloc[:, ::-1], PEOPLE, "column-order", "another order"),
    (PEOPLE[["age"]], PEOPLE[["pay"]], "wrong-column", "`age`"),
    (PEOPLE.iloc[:, :3], PEOPLE.iloc[:, 1:], "wrong-column", "`name`"),
    (PEOPLE.set_index("name"), PEOPLE, "index-for-column", "`name`"),
    (pd.concat([PEOPLE, PEOPLE[:2]]), PEOPLE, "repeated-rows", "repeated"),
    (PEOPLE.dropna(), PEOPLE, "missing-rows", "all have no `age`"),
    (PEOPLE[PEOPLE.age > 18], PEOPLE[PEOPLE.age >= 18], "missing-rows", "`age` that is just at"),
    (PEOPLE, PEOPLE[PEOPLE.town != "X"], "extra-rows", "the same `town`"),
    (PEOPLE[:0], PEOPLE, "empty", "no rows"),
    (np.array([0, 1, 1]), np.array([0.2, 0.3, 0.9]), "only-0-and-1", "probabilities"),
    (np.arange(9), np.arange(10), "missing-rows", "at the end"),
    (np.arange(9), np.arange(1, 10), "off-by-one", "throughout"),
    (PAY[:5].tolist(), PAY[1:6].tolist(), "shifted", "too early"),
    (PEOPLE.sort_values("pay"), PEOPLE.sort_values("pay")[::-1], "reversed", "by `pay`"),
    (PEOPLE, PEOPLE.sort_values("name"), "wrong-order", "another order"),
    (PAY.set_axis(range(1, 9)), PAY, "index-off-by-one", "off by one"),
    (PAY[PAY > 9], PAY[PAY > 9].reset_index(drop=True), "index-not-reset", "Reset"),
    (BY_TOWN.sum(), BY_TOWN.mean(), "sum-for-mean", "a total"),
    (BY_TOWN.sum().reset_index(), BY_TOWN.mean().reset_index(), "sum-for-mean", "`pay`"),
    (PAY.sum(), PAY.mean(), "sum-for-mean", "a total"),
    (PAY.std(ddof=0), PAY.std(), "ddof", "divided by n,"),
    (PAY.var(), PAY.var(ddof=0), "ddof", "divided by n − 1"),
    (PAY.var(), PAY.std(), "squared", "square"),
    (37.5, 0.375, "percent", "percent"),
    (3.14, np.pi, "rounded", "rounded too much"),
    (PAY * 1.5, PAY, "wrong-factor", "same factor"),
    (PAY > 10, PAY <= 10, "opposite", "Turn"),
    ([1, 2, 7], [1, 2, 3], "wrong-item", "`7`"),
    ([1, 2], np.array([1, 2]), "wrong-container", "a list and not an array"),
    (np.array([1.0, 2]), np.array([1, 2]), "wrong-dtype", "floats"),
    ("12", 12, "text-for-number", "`'12'`"),
    (PEOPLE.astype({"pay": str}), PEOPLE, "text-for-number", "`pay`"),
    ("Paris", "paris", "capitals", "capital"),
    (PEOPLE[["pay"]], PAY, "table-for-column", "`pay`"),
    (PAY[:1], 10.5, "not-unpacked", "one value"),
    (None, [1], "none", "in place"),
    (PAY.mean, 1.5, "not-called", "Call it"),
    (np.ones((2, 3)), np.ones((3, 2)), "transposed", "`(2, 3)`"),
    ({"a": 1, "B": 2}, {"a": 1, "b": 2}, "wrong-keys", "`'B'`"),
    ((1, PAY * 100), (1, PAY), "percent", "`[1]`"),
    (LinearRegression(), LinearRegression().fit([[0], [1]], [0, 1]), "not-fitted", "`fit`"),
    (figure(draw="bar"), figure(), "wrong-figure", "there should be a line"),
    (figure(), figure(label="x"), "wrong-figure", "the label of the x axis is missing"),
    (figure((1, 2, 3), "mine"), figure(label="x"), "wrong-figure", "wrong course"),
]


@pytest.mark.parametrize(("yours", "right", "id", "words"), CASES)
def test_says_how_a_value_differs(yours, right, id, words):
    pair = Pair(comparable(yours), comparable(right), "name age town pay", frozenset({8}))
    found = difference_in(pair)
    assert found.id == id and words in found.text


@pytest.mark.parametrize("value", [case[1] for case in CASES])
def test_finds_nothing_in_a_right_value(value):
    assert describe_difference(value, value) is None


@pytest.mark.parametrize(
    ("yours", "right"),
    [(0.1 + 0.2, 0.3), ([1e-17, 1.5], [0.0, 1.5]), (4, 2), (17.3, 912.4), (np.int64(5), 8.0)],
)
def test_makes_nothing_of_rounding_error_or_of_chance(yours, right):
    assert describe_difference(yours, right) is None


def test_a_container_is_not_blamed_while_the_values_are_wrong():
    assert describe_difference([5.5, 1, 9], np.array([2, 7, 3.25])).id == "wrong-values"


def test_random_values_are_judged_only_by_their_outline():
    assert difference_in(Pair(comparable([1, 2]), comparable([2, 1, 3])), only_outline=True) is None
    assert difference_in(Pair(comparable([1, 2]), comparable(1.5)), only_outline=True)


def test_gives_away_nothing_that_only_the_right_value_has():
    secrets = [
        *(7319, 7319.5, "SECRET", [7319, 2], ["SECRET"], {"SECRET": 7319}, {"SECRET"}),
        *(np.full(7319, 7319), np.full((2, 7319), 7319.5), (1, ["SECRET"])),
        *(PEOPLE.assign(SECRET=7319), PEOPLE.assign(pay=7319), PAY.rename(index={0: "SECRET"})),
        *(PEOPLE.rename(columns={"pay": "SECRET"}), PEOPLE.rename_axis("SECRET").reset_index()),
        *(figure((7319, 4, 9.75)), figure(label="SECRET"), figure((7319, 1, 1), draw="bar")),
        type("SECRET", (), {})(),
    ]
    own = [*(case[0] for case in CASES), PEOPLE, PAY, figure(label="mine")]
    secrets = list(map(comparable, secrets))
    pairs = (Pair(yours, right) for yours in map(comparable, own) for right in secrets)
    said = " ".join(found.text for found in map(difference_in, pairs) if found)
    assert "wrong values" in said
    assert not any(secret in said for secret in ("SECRET", "7319", "7,319"))
