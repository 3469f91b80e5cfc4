"""Hidden checks for `estimators`.

`agrees.LDA()` is the student's model: each method called on it, and each attribute read from it,
is compared with what the reference did at the same step.
"""

from contextlib import suppress

import numpy as np
import pytest

from grader.kit import assert_close, like
from reference import estimators

weight = pytest.mark.weight
hint = pytest.mark.hint

LEARNED = {
    "LDA": ["classes_", "priors_", "means_", "covariance_"],
    "QDA": ["classes_", "priors_", "means_", "covariances_"],
    "LogisticRegression": ["classes_", "intercept_", "coef_"],
}
# The size of each class by its label, and the unit of each predictor.
SAMPLES = [
    ({0: 6, 1: 11, 2: 8}, [3, 1, 0.5, 2000]),
    ({"yes": 5, "no": 9}, [20000]),
    ({7: 9, -4: 6}, [1e-4, 1e-3, 1e-4]),
]
REFIT_HINT = hint("Nothing of the first fit may stay on the model, or on the class.")


def draw(rng, sizes, units):
    """Classes with unequal spreads. All hold the corners of one simplex, so they overlap."""
    p = len(units)
    corners = np.vstack([np.zeros(p), np.eye(p)])
    groups = [
        np.vstack([corners, rng.normal(at, 1 + at / 2, (size, p))])
        for at, size in enumerate(sizes.values())
    ]
    y = np.repeat(list(sizes), [len(group) for group in groups])
    order = rng.permutation(len(y))
    return (np.vstack(groups)[order] + 2) * units, y[order]


def check_fit(model, name, X, y):
    model.fit(X, y)
    for attribute in LEARNED[name]:
        getattr(model, attribute)


def fitted(student, name, X, y, *settings):
    """The student's model with the right estimates, so that a wrong `fit` costs only itself."""
    model = getattr(student, name)(*settings)
    with suppress(Exception):  # it runs only for any attributes of the student's own
        model.fit(X, y)
    right = getattr(estimators, name)(*settings).fit(X, y)
    for attribute in LEARNED[name]:
        setattr(model, attribute, getattr(right, attribute))
    return model


class FitChecks:
    """Each model's `fit` inherits these."""

    @weight(6)
    @pytest.mark.parametrize("shape", SAMPLES)
    def test_fit(self, agrees, rng, shape):
        """Any labels, one predictor or several, and very large and small units."""
        sizes, units = shape
        sizes = dict(list(sizes.items())[: self.most_classes])
        check_fit(getattr(agrees, self.name)(), self.name, *draw(rng, sizes, units))

    @weight(2)
    @REFIT_HINT
    def test_fit_again(self, agrees, rng):
        """A second fit, to integers, forgets the first. Another model's fit changes nothing."""
        model, other = getattr(agrees, self.name)(), getattr(agrees, self.name)()
        model.fit(*draw(rng, {"a": 9, "b": 5}, [1, 1]))
        X, y = draw(rng, {1: 4, 2: 12}, [10, 30, 20])
        model.fit(X.round().astype(int), y)
        other.fit(*draw(rng, {5: 6, 9: 8}, [2]))
        for attribute in LEARNED[self.name]:
            getattr(model, attribute)

    def test_fit_returns_self(self, student, rng):
        """It returns the model itself."""
        model = getattr(student, self.name)()
        assert model.fit(*draw(rng, {0: 9, 1: 5}, [1])) is model

    @hint("An n by n matrix takes 800 MB when n is 10,000.")
    def test_fit_large(self, agrees, rng):
        """10,000 rows."""
        check_fit(getattr(agrees, self.name)(), self.name, *draw(rng, {0: 9660, 1: 336}, [500]))


class ProbabilityChecks:
    """Each model's `predict_proba` inherits these."""

    @weight(4)
    @pytest.mark.parametrize("shape", SAMPLES)
    def test_predict_proba(self, student, agrees, rng, shape):
        """Several rows and a single one, in very large and small units."""
        sizes, units = shape
        X, y = draw(rng, dict(list(sizes.items())[: self.most_classes]), units)
        model = fitted(student, self.name, X, y)
        getattr(agrees, self.name).predict_proba(model, X[:5])
        getattr(agrees, self.name).predict_proba(model, X[-1:])

    @hint("Look for an exponential that overflows or vanishes.")
    def test_predict_proba_far(self, student, agrees, rng):
        """Integer rows far from every class."""
        model = fitted(student, self.name, *draw(rng, {0: 12, 1: 7}, [1, 1]))
        far = np.array([[9000, 9000], [3, 2], [-9000, -9000], [9000, -9000]])
        getattr(agrees, self.name).predict_proba(model, far)


class TestLDA(FitChecks, ProbabilityChecks):
    name, most_classes = "LDA", 3

    @weight(2)
    def test_fit_priors(self, agrees, rng):
        """Given priors are kept, and change no other estimate."""
        check_fit(agrees.LDA(rng.dirichlet([3, 3, 3])), "LDA", *draw(rng, *SAMPLES[0]))


class TestQDA(FitChecks, ProbabilityChecks):
    name, most_classes = "QDA", 3


class TestLogisticRegression(FitChecks, ProbabilityChecks):
    name, most_classes = "LogisticRegression", 2

    @hint("Go on until the coefficients have settled.")
    def test_fit_slowly(self, agrees, rng):
        """Classes that only just overlap, and need more than ten steps."""
        y = np.repeat([0, 1, 0, 1], [199, 1, 1, 199])
        X = (np.arange(400) + rng.uniform(-0.2, 0.2, 400))[:, None]
        check_fit(agrees.LogisticRegression(), self.name, X - 190, y)

    @hint("Count the labels, and raise the error yourself.")
    @pytest.mark.parametrize("sizes", [{0: 9}, {0: 6, 1: 5, 2: 7}])
    def test_fit_other_counts(self, student, rng, sizes):
        """One class, or three, raise ValueError."""
        with pytest.raises(ValueError) as raised:
            student.LogisticRegression().fit(*draw(rng, sizes, [1, 1]))
        assert not isinstance(raised.value, np.linalg.LinAlgError), "That error is an accident."

    @weight(3)
    @pytest.mark.parametrize("threshold", [0.5, 0.25, 0.7])
    def test_predict(self, student, agrees, rng, threshold):
        """Text labels, at several thresholds."""
        X, y = draw(rng, {"repaid": 30, "unpaid": 20}, [1])
        model = fitted(student, self.name, X, y, threshold)
        agrees.LogisticRegression.predict(model, np.linspace(-20, 20, 200)[:, None])

    @hint("A probability equal to the threshold gives the second class.")
    def test_predict_tie(self, student, agrees):
        """A probability on the threshold."""
        model = fitted(student, self.name, np.array([[-1.0], [1]] * 2), np.array([3, 3, 8, 8]))
        agrees.LogisticRegression.predict(model, np.array([[0.0]]))


@weight(4)
@pytest.mark.parametrize(("size", "spare", "k"), [(4, 0, 3), (3, 1, 2), (5, 3, 5), (1, 0, 6)])
def test_k_folds(agrees, rng, size, spare, k):
    """Even folds, uneven ones, and folds of one row."""
    for each in (size, size + int(rng.integers(1, 9))):
        agrees.k_folds(each * k + spare, k)


@hint("Use `yield`, rather than returning a list.")
def test_k_folds_one_at_a_time(student):
    """It is a generator."""
    assert_close(next(student.k_folds(5, 2)), ([3, 4], [0, 1, 2]))


class Recording:
    """A model whose predictions betray every row and label that it has ever been fitted to."""

    def __init__(self):
        self.total = 0.0

    def fit(self, X, y):
        self.total += float(X[:, 0] @ y)
        return self

    def predict(self, X):
        return self.total + X[:, 1]


def lopsided(y_true, y_pred):
    return float(np.dot(y_true, np.square(y_pred)))


@weight(3)
@hint("Each fold needs a new model, and the true values come first in `metric`.")
@pytest.mark.parametrize(("n", "k"), [(12, 3), (11, 4), (5, 5)])
def test_cross_validate(agrees, rng, n, k):
    """Somebody else's model and metric."""
    agrees.cross_validate(Recording, rng.uniform(1, 2, (n, 2)), rng.uniform(1, 2, n), k, lopsided)


def test_cross_validate_labels(agrees, rng):
    """LDA's error rate, with text labels."""
    X, y = draw(rng, {"no": 25, "yes": 20}, [1, 1])
    agrees.cross_validate(estimators.LDA, X, y, 3, lambda true, guess: np.mean(true != guess))


def resamples(student, n, repeats, seed):
    """The row numbers that were drawn, by way of a statistic that is the labels themselves."""
    rows = np.arange(n)
    values = student.bootstrap(lambda X, y: y, rows[:, None], rows, repeats, seed)
    return like(values, np.zeros((repeats, n)))


@weight(2)
@pytest.mark.parametrize("repeats", [1, 6])
def test_bootstrap_rows(agrees, rng, repeats):
    """Each resample has n whole rows, each with its own label."""
    y = rng.permutation(9)
    X = np.column_stack([y, 2 * y])
    agrees.bootstrap(lambda X, y: len(y) + np.abs(X.T - [y, 2 * y]).sum(), X, y, repeats, 1)


@weight(2)
@hint("Draw afresh for each resample, with replacement, from all the rows.")
def test_bootstrap_draws(student, rng):
    """Every row can be drawn, and a resample holds about 64% of them."""
    drawn = resamples(student, 20, 40, int(rng.integers(10**6)))
    assert set(drawn.ravel()) == set(range(20))
    assert len(np.unique(drawn, axis=0)) == 40
    # The average is 12.8, with a standard error of 0.22.
    assert 11.3 < np.mean([len(set(rows)) for rows in drawn]) < 14.3


@hint("All the randomness must come from `seed`.")
def test_bootstrap_seed(student, rng):
    """The same seed gives the same values, and another seed fresh ones."""
    seeds = 0, 0, int(rng.integers(1, 10**6))
    first, again, other = (resamples(student, 12, 3, seed) for seed in seeds)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
