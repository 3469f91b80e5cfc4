"""Public checks for `estimators`: small inputs that you can work through by hand.

`agrees.LDA()` makes one of your models. Each method that is then called on it, and each attribute
that is read, is compared with the expected one.
"""

import numpy as np
import pytest
from numpy import array

from grader.kit import Mismatch, assert_close

X = array([[0.0, 0], [2, 1], [1, 2], [3, 1], [7, 1], [5, 0], [5, 2], [5, 6]])
Y = array(["no", "no", "no", "yes", "yes", "yes", "yes", "yes"])
X_NEW = array([[3.0, 1], [2, 2], [2.5, 4]])
FAR = array([[900.0, 0], [-900, 0]])

# One predictor. Of four customers at 0 one defaults, and of four at 1 three do.
LINE = array([[0.0], [0], [0], [0], [1], [1], [1], [1]])
DEFAULTS = array(["yes", "no", "no", "no", "yes", "yes", "yes", "no"])


def read(model, *attributes):
    return [getattr(model, name) for name in attributes]


def test_lda_fit(agrees):
    """The learned attributes."""
    read(agrees.LDA().fit(X, Y), "classes_", "priors_", "means_", "covariance_")


def test_lda_fit_priors(agrees):
    """Priors that are given."""
    read(agrees.LDA(priors=array([0.9, 0.1])).fit(X, Y), "priors_", "covariance_")


def test_lda_fit_again(agrees):
    """A second fit forgets the first."""
    read(agrees.LDA().fit(X, Y).fit(LINE, DEFAULTS), "priors_", "means_", "covariance_")


@pytest.mark.parametrize("X_new", [X_NEW, FAR], ids=["near", "far"])
def test_lda_predict_proba(agrees, X_new):
    """Probabilities after your own fit."""
    agrees.LDA().fit(X, Y).predict_proba(X_new)


def test_qda_fit(agrees):
    """The learned attributes."""
    read(agrees.QDA().fit(X, Y), "classes_", "priors_", "means_", "covariances_")


def test_qda_fit_again(agrees):
    """A second fit, with one predictor, forgets the first."""
    read(agrees.QDA().fit(X, Y).fit(LINE, DEFAULTS), "priors_", "means_", "covariances_")


@pytest.mark.parametrize(
    ("unit", "X_new"), [(1, X_NEW), (1, FAR), (0.001, X_NEW)], ids=["near", "far", "small units"]
)
def test_qda_predict_proba(agrees, unit, X_new):
    """Probabilities after your own fit."""
    agrees.QDA().fit(X * unit, Y).predict_proba(X_new * unit)


@pytest.mark.parametrize("unit", [1, 0.001])
def test_logisticregression_fit(agrees, unit):
    """The learned attributes."""
    model = agrees.LogisticRegression().fit(LINE * unit, DEFAULTS)
    read(model, "classes_", "intercept_", "coef_")


def test_logisticregression_fit_three_classes(agrees):
    """Three classes raise ValueError."""
    with pytest.raises(ValueError):
        agrees.LogisticRegression().fit(LINE, array([0, 1, 2, 0, 1, 2, 1, 0]))


@pytest.mark.parametrize("X_new", [[[0.0], [1], [2]], [[900.0], [-900]]], ids=["near", "far"])
def test_logisticregression_predict_proba(agrees, X_new):
    """Probabilities after your own fit."""
    agrees.LogisticRegression().fit(LINE, DEFAULTS).predict_proba(array(X_new))


@pytest.mark.parametrize("threshold", [0.5, 0.2, 0.8])
def test_logisticregression_predict(agrees, threshold):
    """Labels where the probabilities are 0.036, 0.25, 0.75 and 0.964."""
    model = agrees.LogisticRegression(threshold).fit(LINE, DEFAULTS)
    model.predict(array([[-1.0], [0], [1], [2]]))


def test_logisticregression_predict_tie(agrees):
    """A predictor that says nothing, so that every probability is on the threshold."""
    model = agrees.LogisticRegression().fit(array([[-1.0], [1], [-1], [1]]), array([3, 3, 8, 8]))
    model.predict(array([[0.0]]))


@pytest.mark.parametrize(("n", "k"), [(4, 2), (7, 3), (3, 3)])
def test_k_folds(agrees, n, k):
    """Folds of a few rows."""
    agrees.k_folds(n, k)


def test_k_folds_cover(student):
    """Every row is tested once."""
    tested = [row for _, test in student.k_folds(7, 3) for row in test]
    assert_close(sorted(tested), list(range(7)))


class Average:
    """A model that always predicts the average of all the y that it has ever been fitted to."""

    def __init__(self):
        self.seen = []

    def fit(self, X, y):
        self.seen.extend(y)
        return self

    def predict(self, X):
        return np.full(len(X), np.mean(self.seen))


def mean_excess(y_true, y_pred):
    return np.mean(y_pred) - np.mean(y_true)


@pytest.mark.parametrize("k", [2, 3])
def test_cross_validate(agrees, k):
    """A simple model, and a metric that tells its two arguments apart."""
    agrees.cross_validate(Average, X[:6], array([1.0, 3, 2, 8, 9, 13]), k, mean_excess)


ROWS = np.arange(10)


def count_rows(X, y):
    return len(y)


def count_mispaired(X, y):
    return np.sum(X[:, 0] != y)


def total(X, y):
    return np.sum(y)


def test_bootstrap_size(agrees):
    """There is a value for each resample, and each has n rows."""
    agrees.bootstrap(count_rows, ROWS[:, None], ROWS, 3, 0)


def test_bootstrap_pairs(agrees):
    """Each row keeps its own label."""
    agrees.bootstrap(count_mispaired, ROWS[:, None], ROWS, 3, 0)


def test_bootstrap_varies(student):
    """Resamples differ from each other, but the seed decides them."""
    first, again = (student.bootstrap(total, ROWS[:, None], ROWS, 20, 0) for _ in range(2))
    if np.ptp(first) == 0:
        raise Mismatch(f"all the resamples have the same total, {np.max(first)}")
    if not np.array_equal(first, again):
        raise Mismatch("the same seed gave different values")
