"""The `estimators` reference against the lectures and its own statement, and how it is marked."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from reference import credit, estimators, metrics
from tests.support import COURSE, ROOT, examining, exercise, lost

CARDS = pd.read_csv(ROOT / "exercises/data/Default.csv")
X = np.column_stack([CARDS["balance"], CARDS["student"] == "Yes"])
Y = CARDS["default"].to_numpy(str)


@pytest.mark.parametrize(
    ("model", "counts"),
    [
        (estimators.LDA(), [9644, 252, 23, 81]),
        (estimators.LogisticRegression(), [9628, 228, 39, 105]),
    ],
)
def test_the_lectures_tables(model, counts):
    assert metrics.confusion_matrix(Y, model.fit(X, Y).predict(X)).ravel().tolist() == counts


@pytest.mark.parametrize(
    ("kind", "error"),
    [(estimators.LDA, 0.0274), (estimators.QDA, 0.0273), (estimators.LogisticRegression, 0.0267)],
)
def test_the_statements_error_rates(kind, error):
    assert estimators.cross_validate(kind, X, Y, 10, metrics.error_rate).mean() == approx(error)


def test_the_bootstrap_agrees_with_wald():
    def slope(X, y):
        return estimators.LogisticRegression().fit(X, y).coef_[0]

    wald = credit.coefficient_table(CARDS, "default", ["balance", "student"])["Std. Error"]
    assert estimators.bootstrap(slope, X, Y, 60, 0).std(ddof=1) == approx(wald["balance"], rel=0.25)


@pytest.mark.parametrize(
    ("old", "new", "name", "score"),
    [
        ("(len(y) - len(counts))", "len(y)", "LDA.fit", approx(9, abs=1)),
        ("np.cov(group.T)", "np.cov(gruop.T)", "QDA.fit", 0),
    ],
)
def test_a_wrong_fit_costs_only_its_own_marks(old, new, name, score):
    with examining(COURSE, "estimators") as grader:
        result = grader.whole(grader.solution.replace(old, new))
    assert lost(result) == {name}
    assert exercise(result, name).score == score
