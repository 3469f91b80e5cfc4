"""LDA and QDA share a class of their own, and the logistic fit is reweighted least squares."""

import random
from collections.abc import Iterator
from typing import Any, Self

import numpy as np


class Classifier:
    classes_: Any

    def predict_proba(self, X: Any) -> Any:
        raise NotImplementedError

    def predict(self, X: Any) -> Any:
        return np.asarray(self.classes_)[np.argmax(self.predict_proba(X), axis=1)]


class Gaussian(Classifier):
    def estimate(self, X: Any, y: Any) -> Any:
        self.classes_ = np.unique(y)
        members = (y == self.classes_[:, None]).astype(float)
        self.priors_ = members.mean(axis=1)
        self.means_ = members @ X / members.sum(axis=1, keepdims=True)
        gaps = X - members.T @ self.means_
        return np.einsum("kn,ni,nj->kij", members, gaps, gaps)

    def posterior(self, X: Any, covariances: Any) -> Any:
        gaps = X[:, None] - self.means_
        distances = np.einsum("nki,kij,nkj->nk", gaps, np.linalg.inv(covariances), gaps)
        scores = np.log(self.priors_) - (distances + np.linalg.slogdet(covariances)[1]) / 2
        weights = np.exp(scores - scores.max(axis=1)[:, None])
        return weights / weights.sum(axis=1)[:, None]


class LDA(Gaussian):
    def __init__(self, priors: Any = None) -> None:
        self.priors = priors

    def fit(self, X: Any, y: Any) -> Self:
        self.covariance_ = self.estimate(X, y).sum(axis=0) / (len(X) - len(self.classes_))
        if self.priors is not None:
            self.priors_ = np.array(self.priors)
        return self

    def predict_proba(self, X: Any) -> Any:
        return self.posterior(X, np.stack([self.covariance_ for _ in self.classes_]))


class QDA(Gaussian):
    def fit(self, X: Any, y: Any) -> Self:
        self.covariances_ = self.estimate(X, y) / (self.priors_ * len(X) - 1).reshape(-1, 1, 1)
        return self

    def predict_proba(self, X: Any) -> Any:
        return self.posterior(X, self.covariances_)


class LogisticRegression(Classifier):
    def __init__(self, threshold: float = 0.5) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any) -> Self:
        _, event = self.classes_ = np.unique(y)  # a ValueError for any other number of labels
        D, eta = np.insert(X.astype(float), 0, 1, axis=1), np.zeros(len(X))
        while True:
            p = (1 + np.tanh(eta / 2)) / 2
            weighted = D.T * p * (1 - p)
            beta = np.linalg.solve(weighted @ D, weighted @ eta + D.T @ ((y == event) - p))
            before, eta = eta, D @ beta
            if np.abs(eta - before).max() < 1e-4:
                self.intercept_, self.coef_ = beta[:1], beta[None, 1:]
                return self

    def predict_proba(self, X: Any) -> Any:
        half = np.tanh((X @ np.ravel(self.coef_) + self.intercept_) / 2) / 2
        return np.array([0.5 - half, 0.5 + half]).T

    def predict(self, X: Any) -> Any:
        return self.classes_[1 - (self.predict_proba(X)[:, 1] < self.threshold)]


def k_folds(n: int, k: int) -> Iterator[tuple[Any, Any]]:
    fold_of = np.sort(np.arange(n) % k)
    return ((np.flatnonzero(fold_of != j), np.flatnonzero(fold_of == j)) for j in range(k))


def cross_validate(make_model: Any, X: Any, y: Any, k: int, metric: Any) -> Any:
    folds = list(k_folds(X.shape[0], k))
    guesses = [make_model().fit(X[train], y[train]).predict(X[test]) for train, test in folds]
    return np.fromiter(map(metric, (y[test] for _, test in folds), guesses), float)


def bootstrap(statistic: Any, X: Any, y: Any, repeats: int, seed: int) -> Any:
    chance = random.Random(seed)
    draws = (chance.choices(range(len(X)), k=len(X)) for _ in range(repeats))
    return np.stack([statistic(X[rows], y[rows]) for rows in draws])
