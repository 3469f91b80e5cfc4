"""Classifiers as classes, in scikit-learn's manner, and two ways to test any model.

Conventions:

- X has one row per observation and one column per predictor, even when there is one predictor.
  Predictors may be in very large or very small units, and there may be 10,000 rows.
- The K classes are in `np.unique(y)` order, and class c has n_c of the n rows. Labels are any
  sortable values, text included.
- `__init__` only stores settings. `fit` stores what it learns in attributes whose names end in
  an underscore, and returns `self`. It leaves the settings alone, and forgets any earlier fit.
- Estimates follow R's MASS. scikit-learn's classes of the same names divide by n.
- Arguments are NumPy arrays, of integers or floats. Leave them unchanged.

You may import: the standard library, numpy.
"""

from collections.abc import Callable, Iterator
from typing import Any, Self
import numpy as np


class Classifier:
    """What the three models share. This class is complete: leave it as it is."""

    classes_: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Give each class's probability at each row of X. Each model has its own way."""
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Give each row of X the label of its likeliest class. A tie goes to the first."""
        return np.asarray(self.classes_)[np.argmax(self.predict_proba(X), axis=1)]


class LDA(Classifier):
    """Linear discriminant analysis: normal classes that share one covariance matrix."""

    def __init__(self, priors: np.ndarray | None = None) -> None:
        """`priors` has shape (K,). With None, they are estimated from the data."""
        self.priors = priors

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Learn from X of shape (n, p) and y of shape (n,), and return self.

        Every class has at least two rows. Set these attributes:

        classes_ : shape (K,), the labels
        priors_ : shape (K,), the setting `priors`, or n_c / n if that is None
        means_ : shape (K, p)
        covariance_ : shape (p, p), pooled, with divisor n - K whatever the priors

        Tolerance: 0.0001 relative plus 1e-12 absolute. This leaves room for rounding, but not
        for another divisor or a ridge.
        """
        raise NotImplementedError

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Give the posterior probabilities, of shape (m, K), at the m rows of X.

        Work from the learned attributes. A row may be so far from every class that exp alone
        overflows or vanishes.

        Tolerance: 0.001 relative plus 1e-06 absolute. Inverting a matrix magnifies rounding
        error, and smaller probabilities change no decision.
        """
        raise NotImplementedError


class QDA(Classifier):
    """Quadratic discriminant analysis: normal classes, each with its own covariance matrix."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Learn from X of shape (n, p) and y of shape (n,), and return self.

        Every class has more than p rows. Set these attributes:

        classes_ : shape (K,), the labels
        priors_ : shape (K,), n_c / n
        means_ : shape (K, p)
        covariances_ : shape (K, p, p), with divisor n_c - 1

        Tolerance: 0.0001 relative plus 1e-12 absolute. This leaves room for rounding, but not
        for another divisor or a ridge.
        """
        raise NotImplementedError

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Give the posterior probabilities, of shape (m, K), at the m rows of X.

        Work from the learned attributes. A row may be so far from every class that exp alone
        vanishes.

        Tolerance: 0.001 relative plus 1e-06 absolute. Inverting a matrix magnifies rounding
        error, and smaller probabilities change no decision.
        """
        raise NotImplementedError


class LogisticRegression(Classifier):
    """Logistic regression for two classes, with no penalty. The second class is the event."""

    def __init__(self, threshold: float = 0.5) -> None:
        """`threshold` is the probability from which `predict` gives the second class."""
        self.threshold = threshold

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Learn from X of shape (n, p) and y of shape (n,), and return self.

        Raise ValueError unless y has exactly two labels. The classes overlap, so Fisher scoring
        from zeros converges, though it may need more than ten steps. With 10,000 rows there is
        no room for an n by n matrix of weights. Set these attributes:

        classes_ : shape (2,), the labels
        intercept_ : a float
        coef_ : shape (p,), the slopes of the second class's log-odds

        Tolerance: 0.002 relative plus 1e-07 absolute. This suits any sound stopping rule.
        """
        raise NotImplementedError

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Give both classes' probabilities, of shape (m, 2), at the m rows of X.

        Work from the learned attributes. Log-odds in the thousands must give 0 and 1, not NaN.

        Tolerance: 0.001 relative plus 1e-06 absolute. Inverting a matrix magnifies rounding
        error, and smaller probabilities change no decision.
        """
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Give labels, of shape (m,): the second where its probability is at least `threshold`.

        This replaces the `predict` of `Classifier`, which knows no threshold.
        """
        raise NotImplementedError


def k_folds(n: int, k: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield k pairs (train, test) of row numbers, each in rising order. This is a generator.

    The test sets are consecutive stretches of 0, ..., n - 1, with no shuffling. Each has n // k
    rows, and the first n % k of them have one more. `train` holds all the other rows.
    You may assume that 2 <= k <= n.

    Tolerance: 1e-06 relative. Room for rounding error; row numbers must be exact.
    """
    raise NotImplementedError


def cross_validate(
    make_model: Callable[[], Any],
    X: np.ndarray,
    y: np.ndarray,
    k: int,
    metric: Callable[[np.ndarray, np.ndarray], float],
) -> np.ndarray:
    """Score a kind of model on each of the folds of `k_folds`, and return the k scores.

    For each fold, `make_model()` gives a new model. Fit it to the training rows, have it predict
    the test rows, and score that by `metric(y_true, y_pred)`. The model may be anybody's: use
    only its `fit` and `predict`.

    Tolerance: 1e-06 relative. Room for rounding error; row numbers must be exact.
    """
    raise NotImplementedError


def bootstrap(
    statistic: Callable[[np.ndarray, np.ndarray], Any],
    X: np.ndarray,
    y: np.ndarray,
    repeats: int,
    seed: int,
) -> np.ndarray:
    """Work out `statistic(X_drawn, y_drawn)` on `repeats` resamples, and return all the values.

    A resample is n rows drawn at random from the n, with replacement, each with its own label.
    A statistic that is a number gives shape (repeats,), and one of shape (d,) gives (repeats, d).
    The same seed must give the same values, and another seed fresh ones. Your draws need not
    be ours.

    Tolerance: 1e-06 relative. Room for rounding error; row numbers must be exact.
    """
    raise NotImplementedError
