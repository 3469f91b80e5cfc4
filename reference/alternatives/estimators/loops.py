"""Loops, lists and explicit inverses, with an attribute of its own."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np


class Classifier:
    classes_: Any

    def predict_proba(self, X: Any) -> Any:
        raise NotImplementedError

    def predict(self, X: Any) -> Any:
        return np.asarray(self.classes_)[np.argmax(self.predict_proba(X), axis=1)]


def softmax(scores: list[float]) -> Any:
    weights = np.exp(np.array(scores) - max(scores))
    return weights / weights.sum()


def scatter(rows: Any) -> Any:
    mean = rows.mean(axis=0)
    return sum(np.outer(row - mean, row - mean) for row in rows)


class LDA(Classifier):
    def __init__(self, priors: Any = None) -> None:
        self.priors = priors

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_ = sorted(set(y))
        self.priors_ = self.priors
        if self.priors is None:
            self.priors_ = [np.mean(y == label) for label in self.classes_]
        self.means_ = [X[y == label].mean(axis=0) for label in self.classes_]
        total: Any = sum(scatter(X[y == label]) for label in self.classes_)
        self.covariance_ = total / (len(y) - len(self.classes_))
        self.inverse_ = np.linalg.inv(self.covariance_)
        return self

    def predict_proba(self, X: Any) -> Any:
        pairs = list(zip(self.means_, self.priors_, strict=True))
        return [
            softmax([(x - mean / 2) @ self.inverse_ @ mean + np.log(pi) for mean, pi in pairs])
            for x in X
        ]


class QDA(Classifier):
    def fit(self, X: Any, y: Any) -> Self:
        self.classes_ = sorted(set(y))
        self.priors_, self.means_, self.covariances_ = [], [], []
        for label in self.classes_:
            rows = X[y == label]
            self.priors_.append(len(rows) / len(X))
            self.means_.append(rows.mean(axis=0))
            self.covariances_.append(scatter(rows) / (len(rows) - 1))
        return self

    def score(self, x: Any, k: int) -> float:
        gap, covariance = x - self.means_[k], self.covariances_[k]
        distance = gap @ np.linalg.inv(covariance) @ gap
        return np.log(self.priors_[k]) - 0.5 * (distance + np.log(np.linalg.det(covariance)))

    def predict_proba(self, X: Any) -> Any:
        return [softmax([self.score(x, k) for k in range(len(self.classes_))]) for x in X]


class LogisticRegression(Classifier):
    def __init__(self, threshold: float = 0.5) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_ = sorted(set(y))
        if len(self.classes_) != 2:
            raise ValueError("two classes, please")
        D = np.hstack([np.ones((len(X), 1)), X])
        beta = np.zeros(D.shape[1])
        for _ in range(30):
            p = 1 / (1 + np.exp(-np.clip(D @ beta, -30, 30)))
            inverse = np.linalg.inv(D.T @ (D * (p * (1 - p))[:, None]))
            beta += inverse @ D.T @ ((y == self.classes_[1]) - p)
        self.intercept_ = float(beta[0])
        self.coef_ = list(beta[1:])
        return self

    def predict_proba(self, X: Any) -> Any:
        return [softmax([0, self.intercept_ + np.dot(x, self.coef_)]) for x in X]

    def predict(self, X: Any) -> Any:
        return [self.classes_[int(p >= self.threshold)] for _, p in self.predict_proba(X)]


def k_folds(n: int, k: int) -> Iterator[tuple[list[int], list[int]]]:
    start = 0
    for fold in range(k):
        stop = start + n // k + (fold < n % k)
        yield [*range(start), *range(stop, n)], list(range(start, stop))
        start = stop


def cross_validate(make_model: Any, X: Any, y: Any, k: int, metric: Any) -> list[float]:
    scores = []
    for train, test in k_folds(len(X), k):
        model = make_model()
        model.fit(X[train], y[train])
        scores.append(metric(y[test], model.predict(X[test])))
    return scores


def bootstrap(statistic: Any, X: Any, y: Any, repeats: int, seed: int) -> list[Any]:
    np.random.seed(seed)
    values = []
    for _ in range(repeats):
        rows = np.random.randint(0, len(X), len(X))
        values.append(statistic(X[rows], y[rows]))
    return values
