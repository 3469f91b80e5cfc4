"""Known mistakes in `estimators`. Each docstring is what a student who makes it is told.

A wrong method takes `self`, like the right one. Most of these call the right one, then spoil it.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

import numpy as np

from grader.kit import mistake
from reference import estimators
from reference.estimators import LDA, QDA, Classifier, LogisticRegression

Array = np.ndarray
Function = Callable[..., Any]
Folds = Iterator[tuple[Array, Array]]

# While a mistake is tried it takes the place of its method, so the right ones are kept here.
lda_fit, lda_proba = LDA.fit, LDA.predict_proba
qda_fit, qda_proba = QDA.fit, QDA.predict_proba
logistic_fit, logistic_proba = LogisticRegression.fit, LogisticRegression.predict_proba


def _normalised(weights: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True)


def _with_priors(model: Any, priors: Array) -> Any:
    other = copy(model)
    other.priors_ = priors
    return other


@mistake("LDA.fit", "returns-nothing", credit=0.8)
def lda_returns_nothing(self: LDA, X: Array, y: Array) -> None:
    """Your `fit` returns nothing. End it with `return self`, so that
    `LDA().fit(X, y).predict(X)` works."""
    lda_fit(self, X, y)


@mistake("LDA.fit", credit=0.6)
def divides_by_n(self: LDA, X: Array, y: Array) -> LDA:
    """You divided the pooled scatter by n, as scikit-learn does. This course follows R's MASS:
    each of the K means costs one degree of freedom."""
    lda_fit(self, X, y).covariance_ *= 1 - len(self.classes_) / len(y)
    return self


@mistake("LDA.fit", "divides-by-n-minus-1", credit=0.6)
def divides_by_n_minus_1(self: LDA, X: Array, y: Array) -> LDA:
    """You divided the pooled scatter by n − 1, as for one sample. Here K means are estimated, and
    each costs one degree of freedom."""
    lda_fit(self, X, y).covariance_ *= (len(y) - len(self.classes_)) / (len(y) - 1)
    return self


@mistake("LDA.fit", credit=0.25)
def total_covariance(self: LDA, X: Array, y: Array) -> LDA:
    """You measured the spread about the mean of all the rows. Centre each row on the mean of
    its own class."""
    lda_fit(self, X, y).covariance_ = np.atleast_2d(np.cov(X.T))
    return self


@mistake("LDA.fit")
def ignores_given_priors(self: LDA, X: Array, y: Array) -> LDA:
    """You always estimate the priors. When `self.priors` is not None, `priors_` must be that."""
    lda_fit(self, X, y).priors_ = np.unique(y, return_counts=True)[1] / len(y)
    return self


@mistake("LDA.fit")
def overwrites_the_setting(self: LDA, X: Array, y: Array) -> LDA:
    """You stored the estimated priors in `self.priors`, so a second fit takes them for given
    ones. Leave the setting alone, and write only to `self.priors_`."""
    self.priors = lda_fit(self, X, y).priors_
    return self


@mistake("LDA.predict_proba", credit=0.25)
def no_priors(self: LDA, X: Array) -> Array:
    """Your scores leave out log(`priors_`), so a rare class is treated like a common one."""
    return lda_proba(_with_priors(self, np.ones(len(self.classes_))), X)


@mistake("LDA.predict_proba")
def no_shift(self: LDA, X: Array) -> Array:
    """Far from the classes your exponentials overflow. Subtract each row's largest score first:
    that changes no probability."""
    slopes = np.linalg.solve(self.covariance_, self.means_.T)
    return _normalised(self.priors_ * np.exp(X @ slopes - np.diag(self.means_ @ slopes) / 2))


@mistake("LDA.predict_proba", "no-half")
def lda_no_half(self: LDA, X: Array) -> Array:
    """Your scores count the squared distance from each class's mean in full. It needs the factor
    ½, as in the exponent of the normal density."""
    other = copy(self)
    other.covariance_ = self.covariance_ / 2
    return lda_proba(other, X)


@mistake("QDA.fit", "returns-nothing", credit=0.8)
def qda_returns_nothing(self: QDA, X: Array, y: Array) -> None:
    """Your `fit` returns nothing. End it with `return self`."""
    qda_fit(self, X, y)


@mistake("QDA.fit", credit=0.6)
def divides_by_class_size(self: QDA, X: Array, y: Array) -> QDA:
    """You divided each class's scatter by n_c. Its mean costs one degree of freedom."""
    qda_fit(self, X, y).covariances_ *= (1 - 1 / (self.priors_ * len(y)))[:, None, None]
    return self


@mistake("QDA.fit")
def bare_variances(self: QDA, X: Array, y: Array) -> QDA:
    """For one predictor `np.cov` gives a bare number. `covariances_` must still have the shape
    (K, 1, 1): look up `np.atleast_2d`."""
    qda_fit(self, X, y).covariances_ = np.array([np.cov(X[y == k].T) for k in self.classes_])
    return self


@mistake("QDA.fit")
def keeps_the_last_fit(self: Any, X: Array, y: Array) -> QDA:
    """A second fit adds its means to those of the first. Start from an empty list inside `fit`,
    not in `__init__` or in the body of the class."""
    earlier = list(getattr(self, "means_", []))
    self.means_ = earlier + list(qda_fit(self, X, y).means_)
    return self


@mistake("QDA.predict_proba", credit=0.25)
def no_determinant(self: QDA, X: Array) -> Array:
    """Your scores leave out -log(det(S_c)) / 2. Without it, a widely spread class claims too
    many points."""
    sizes = np.sqrt(np.linalg.det(self.covariances_))
    return qda_proba(_with_priors(self, self.priors_ * sizes), X)


@mistake("QDA.predict_proba", "no-half")
def qda_no_half(self: QDA, X: Array) -> Array:
    """Your scores count the squared distance from each class's mean in full. It needs the factor
    ½, as in the exponent of the normal density."""
    other = copy(self)
    other.covariances_ = np.asarray(self.covariances_) / 2
    return qda_proba(other, X)


@mistake("QDA.predict_proba")
def floors_the_determinant(self: QDA, X: Array) -> Array:
    """You keep each determinant above some small number. In small units the true ones are far
    below it, and still differ. `np.linalg.slogdet` needs no such guard."""
    true = np.linalg.det(self.covariances_)
    return qda_proba(_with_priors(self, self.priors_ * np.sqrt(true / np.maximum(true, 1e-6))), X)


@mistake("LogisticRegression.fit", "returns-nothing", credit=0.8)
def logistic_returns_nothing(self: LogisticRegression, X: Array, y: Array) -> None:
    """Your `fit` returns nothing. End it with `return self`."""
    logistic_fit(self, X, y)


@mistake("LogisticRegression.fit", credit=0.6)
def first_class_as_event(self: LogisticRegression, X: Array, y: Array) -> LogisticRegression:
    """Every sign is reversed: you modelled the first class. The event is `classes_[1]`."""
    logistic_fit(self, X, y)
    self.intercept_, self.coef_ = -self.intercept_, -self.coef_
    return self


@mistake("LogisticRegression.fit", credit=0.6)
def intercept_among_slopes(self: LogisticRegression, X: Array, y: Array) -> LogisticRegression:
    """Your `coef_` starts with the intercept. It holds only the p slopes."""
    logistic_fit(self, X, y)
    self.coef_ = np.append(self.intercept_, self.coef_)
    return self


@mistake("LogisticRegression.fit")
def accepts_three_classes(self: LogisticRegression, X: Array, y: Array) -> LogisticRegression:
    """With three labels you fit one against the rest, and say nothing. Raise `ValueError`."""
    logistic_fit(self, X, y == np.unique(y)[1]).classes_ = np.unique(y)
    return self


@mistake("LogisticRegression.predict_proba", credit=0.5)
def one_column(self: LogisticRegression, X: Array) -> Array:
    """You returned only the event's probability. `predict_proba` has a column for each class."""
    return logistic_proba(self, X)[:, 1]


@mistake("LogisticRegression.predict_proba", credit=0.5)
def event_first(self: LogisticRegression, X: Array) -> Array:
    """Your columns are the wrong way round. They follow `classes_`, so the event is second."""
    return logistic_proba(self, X)[:, ::-1]


@mistake("LogisticRegression.predict")
def ignores_the_threshold(self: LogisticRegression, X: Array) -> Array:
    """You always cut at 0.5. The threshold is the setting `self.threshold`."""
    return Classifier.predict(self, X)


@mistake("LogisticRegression.predict", credit=0.8)
def strictly_above(self: LogisticRegression, X: Array) -> Array:
    """You used >, as Ingrassia's slides do. In this course a probability equal to the threshold
    gives the second class."""
    return self.classes_[(self.predict_proba(X)[:, 1] > self.threshold).astype(int)]


@mistake("LogisticRegression.predict", credit=0.5)
def positions_not_labels(self: LogisticRegression, X: Array) -> Array:
    """You returned 0 and 1. Use them to pick the labels out of `classes_`."""
    return (self.predict_proba(X)[:, 1] >= self.threshold).astype(int)


@mistake("k_folds", credit=0.25)
def drops_spare_rows(n: int, k: int) -> Folds:
    """When k does not divide n, your last rows are never tested. The first n % k folds take one
    more row each."""
    for test in np.arange(n - n % k).reshape(k, -1):
        yield np.delete(np.arange(n), test), test


@mistake("k_folds", credit=0.6)
def last_fold_takes_the_rest(n: int, k: int) -> Folds:
    """You gave all the spare rows to the last fold. The first n % k folds take one each."""
    for test in np.split(np.arange(n), np.arange(1, k) * (n // k)):
        yield np.delete(np.arange(n), test), test


@mistake("k_folds", credit=0.6)
def test_before_train(n: int, k: int) -> Folds:
    """Your pairs are (test, train). The training rows come first."""
    for test in np.array_split(np.arange(n), k):
        yield test, np.delete(np.arange(n), test)


def _scores(make_model: Function, X: Array, y: Array, folds: Folds, metric: Function) -> Array:
    return np.array(
        [metric(y[test], make_model().fit(X[fit], y[fit]).predict(X[test])) for fit, test in folds]
    )


@mistake("cross_validate", credit=0.5)
def one_model(make_model: Function, X: Array, y: Array, k: int, metric: Function) -> Array:
    """You made one model for all the folds. Somebody else's model may remember an earlier fit,
    and so the test rows: call `make_model` inside the loop."""
    model = make_model()
    return _scores(lambda: model, X, y, estimators.k_folds(len(y), k), metric)


@mistake("cross_validate")
def fits_all_rows(make_model: Function, X: Array, y: Array, k: int, metric: Function) -> Array:
    """Each model is fitted to all the rows, so it has seen its test. Fit it to `train` only."""
    folds = ((np.arange(len(y)), test) for _, test in estimators.k_folds(len(y), k))
    return _scores(make_model, X, y, folds, metric)


@mistake("cross_validate", credit=0.5)
def swaps_the_metric(make_model: Function, X: Array, y: Array, k: int, metric: Function) -> Array:
    """You gave `metric` the predictions first. An error rate would not notice, but sensitivity
    would: the true values come first."""
    return _scores(make_model, X, y, estimators.k_folds(len(y), k), lambda a, b: metric(b, a))


@mistake("cross_validate", credit=0.5)
def averages(make_model: Function, X: Array, y: Array, k: int, metric: Function) -> float:
    """You returned one number. Return all k scores: their spread matters too."""
    return _scores(make_model, X, y, estimators.k_folds(len(y), k), metric).mean()


@mistake("bootstrap")
def no_replacement(statistic: Function, X: Array, y: Array, repeats: int, seed: int) -> Array:
    """Each of your resamples holds every row once, so the statistic never varies. Draw with
    replacement."""
    rng = np.random.default_rng(seed)
    draws = (rng.permutation(len(y)) for _ in range(repeats))
    return np.array([statistic(X[rows], y[rows]) for rows in draws])


@mistake("bootstrap")
def ignores_the_seed(statistic: Function, X: Array, y: Array, repeats: int, seed: int) -> Array:
    """Two runs with one seed differ. Make a generator with `np.random.default_rng(seed)`, and
    take every draw from it."""
    draws = np.random.default_rng().integers(len(y), size=(repeats, len(y)))
    return np.array([statistic(X[rows], y[rows]) for rows in draws])
