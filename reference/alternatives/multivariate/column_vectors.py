"""The textbook's algebra: column vectors, explicit inverses, np.cov and np.linalg.eig."""

import numpy as np
from numpy.linalg import det, inv

Array = np.ndarray


def class_mean_vectors(X: Array, y: Array) -> Array:
    members = (y[:, None] == np.unique(y)).astype(float)
    return inv(members.T @ members) @ members.T @ X


def class_covariances(X: Array, y: Array) -> list[Array]:
    return [np.atleast_2d(np.cov(X[y == k], rowvar=False)) for k in np.unique(y)]


def pooled_covariance(X: Array, y: Array) -> Array:
    classes, index = np.unique(y, return_inverse=True)
    R = np.asmatrix(X - class_mean_vectors(X, y)[index])
    return R.T * R / (len(X) - len(classes))


def mvn_density(X: Array, mean: Array, covariance: Array) -> Array:
    D = X.T - mean.reshape(-1, 1)
    exponent = -0.5 * np.sum(D * (inv(covariance) @ D), axis=0)
    constant = (2 * np.pi) ** (-X.shape[1] / 2) * det(covariance) ** -0.5
    return (constant * np.exp(exponent)).reshape(-1, 1)


def lda_scores(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    precision = inv(np.asarray(covariance))
    columns = []
    for k in range(len(priors)):
        mu = means[k].reshape(-1, 1)
        columns.append(X @ precision @ mu - 0.5 * mu.T @ precision @ mu + np.log(priors[k]))
    return np.hstack(columns)


def qda_scores(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    scores = np.empty((len(X), len(priors)))
    for k, S in enumerate(covariances):
        linear = lda_scores(X, means, S, priors)[:, k]
        scores[:, k] = linear - 0.5 * np.sum(X @ inv(S) * X, 1) + 0.5 * np.log(det(inv(S)))
    return scores


def softmax(scores: Array) -> Array:
    E = np.exp(scores.T - scores.T.max(axis=0))
    return (E / E.sum(axis=0)).T


def lda_posterior(X: Array, y: Array, X_new: Array) -> Array:
    priors = np.mean(y[:, None] == np.unique(y), axis=0)
    return softmax(lda_scores(X_new, class_mean_vectors(X, y), pooled_covariance(X, y), priors))


def qda_posterior(X: Array, y: Array, X_new: Array) -> Array:
    priors = np.mean(y[:, None] == np.unique(y), axis=0)
    S = np.array(class_covariances(X, y))
    return softmax(qda_scores(X_new, class_mean_vectors(X, y), S, priors))


def lda_log_odds(means: Array, covariance: Array, priors: Array) -> tuple[Array, Array]:
    mu1, mu2, P = means[[0]].T, means[[1]].T, inv(covariance)
    b = 0.5 * (mu1.T @ P @ mu1 - mu2.T @ P @ mu2) - np.log(priors[0] / priors[1])
    return b, P @ (mu2 - mu1)


def first_discriminant(X: Array, y: Array) -> Array:
    S = np.asarray(pooled_covariance(X, y))
    B = (len(X) - 1) * np.cov(X.T) - (len(X) - len(np.unique(y))) * S
    # This may be a complex array whose imaginary parts are all 0.
    values, vectors = np.linalg.eig(inv(S) @ B)
    a = vectors[:, [np.argmax(values)]]
    return a / np.sqrt(a.T @ S @ a)


def covariance_parameter_count(p: int, n_classes: int, shared: bool) -> float:
    return (p**2 + p) / 2 * n_classes ** (not shared)
