"""Column vectors, explicit inverses, floored weights, clipping, and IRLS."""

import math

import numpy as np
from numpy.linalg import inv

Array = np.ndarray
EPSILON = 1e-9


def with_ones(X: Array) -> Array:
    return np.hstack([np.ones((X.shape[0], 1)), X])


def linear_probability_fit(X: Array, y: Array) -> Array:
    D = np.asmatrix(with_ones(X))
    return (D.T * D).I * D.T * y.reshape(-1, 1)


def sigmoid(eta: Array) -> Array:
    return 1.0 / (1.0 + np.exp(-np.clip(eta, -20, 20)))


def odds(p: Array) -> Array:
    return p / (1 - p + EPSILON)


def logit(p: Array) -> Array:
    return np.log(odds(p) + EPSILON)


def predict_probability(beta: Array, X: Array) -> Array:
    return sigmoid(with_ones(X) @ beta.reshape(-1, 1))


def log_likelihood(beta: Array, X: Array, y: Array) -> Array:
    p, Y = predict_probability(beta, X), y.reshape(-1, 1)
    return Y.T @ np.log(p + EPSILON) + (1 - Y).T @ np.log(1 - p + EPSILON)


def gradient(beta: Array, X: Array, y: Array) -> Array:
    return with_ones(X).T @ (y.reshape(-1, 1) - predict_probability(beta, X))


def fisher_information(beta: Array, X: Array) -> Array:
    p = predict_probability(beta, X)
    w = np.maximum(p * (1 - p), 1e-10)
    return with_ones(X).T @ (w * with_ones(X))


def fit_logistic(X: Array, y: Array) -> Array:
    D, Y = with_ones(X), y.reshape(-1, 1)
    beta = np.zeros((D.shape[1], 1))
    for _ in range(50):
        p = predict_probability(beta, X)
        w = p * (1 - p) + EPSILON
        z = D @ beta + (Y - p) / w
        old, beta = beta, inv(D.T @ (w * D)) @ D.T @ (w * z)
        if np.array_equal(D @ beta > 0, Y == 1):
            raise ValueError("perfect separation")
        if np.linalg.norm(beta - old) < 1e-5:
            break
    return beta


def wald_tests(beta: Array, X: Array) -> tuple[Array, Array, Array]:
    se = np.sqrt(np.diag(inv(fisher_information(beta, X)))).reshape(-1, 1)
    z = beta.reshape(-1, 1) / se
    return se, z, 1 - np.vectorize(math.erf)(np.abs(z) / np.sqrt(2))


def odds_ratio(coefficient: float, change: float) -> Array:
    return np.exp([coefficient * change])


def deviance(y: Array, p: Array) -> Array:
    return np.array(-2 * (y @ np.log(p + EPSILON) + (1 - y) @ np.log(1 - p + EPSILON)))


def null_deviance(y: Array) -> Array:
    return deviance(y, y.mean() * np.ones(y.shape))


def deviance_residuals(y: Array, p: Array) -> Array:
    p = np.clip(p, EPSILON, 1 - EPSILON)
    return np.sign(y - p) * np.sqrt(-2 * (y * np.log(p) + (1 - y) * np.log(1 - p)))


def aic(log_likelihood: float, k: int) -> float:
    return np.dot([-2, 2], [log_likelihood, k])


def bic(log_likelihood: float, k: int, n: int) -> float:
    return np.dot([-2, np.log(n)], [log_likelihood, k])
