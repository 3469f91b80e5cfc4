"""pandas, rounded means, single precision, pinv, and LD1 by SVD."""

import math

import numpy as np
import pandas as pd

Array = np.ndarray


def class_mean_vectors(X: Array, y: Array) -> pd.DataFrame:
    return centres(X, y).round(4)


def centres(X: Array, y: Array) -> pd.DataFrame:
    return pd.DataFrame(X).groupby(y).mean()


def class_covariances(X: Array, y: Array) -> Array:
    return np.array([rows.cov() for _, rows in pd.DataFrame(X).groupby(y)], dtype=np.float32)


def pooled_covariance(X: Array, y: Array) -> pd.DataFrame:
    frame = pd.DataFrame(X)
    residuals = frame - frame.groupby(y).transform("mean")
    return residuals.cov(ddof=0) * len(y) / (len(y) - pd.Series(y).nunique())


def precision(covariance: Array) -> Array:
    return np.linalg.pinv(covariance)


def mahalanobis(X: Array, mean: Array, covariance: Array) -> Array:
    return np.einsum("ni,ij,nj->n", X - mean, precision(covariance), X - mean)


def mvn_density(X: Array, mean: Array, covariance: Array) -> "pd.Series[float]":
    volume = np.sqrt(np.prod(2 * np.pi * np.linalg.eigvalsh(covariance)))
    return pd.Series(np.exp(-mahalanobis(X, mean, covariance) / 2) / volume)


def lda_scores(X: Array, means: Array, covariance: Array, priors: Array) -> pd.DataFrame:
    distances = pd.DataFrame({k: mahalanobis(X, mu, covariance) for k, mu in enumerate(means)})
    return -distances / 2 + np.log(priors)


def qda_scores(X: Array, means: Array, covariances: Array, priors: Array) -> pd.DataFrame:
    distances = pd.DataFrame({k: mahalanobis(X, means[k], S) for k, S in enumerate(covariances)})
    return -distances / 2 + np.log(priors / np.sqrt(np.linalg.det(covariances)))


def probabilities(scores: pd.DataFrame, y: Array) -> pd.DataFrame:
    weights = scores.sub(scores.max(axis=1), axis=0).map(math.exp)
    return weights.div(weights.sum(axis=1), axis=0).set_axis(np.unique(y), axis=1)


def priors_of(y: Array) -> Array:
    return pd.Series(y).value_counts(normalize=True).sort_index().to_numpy()


def lda_posterior(X: Array, y: Array, X_new: Array) -> pd.DataFrame:
    means, pooled = centres(X, y).to_numpy(), pooled_covariance(X, y).to_numpy()
    return probabilities(lda_scores(X_new, means, pooled, priors_of(y)), y)


def qda_posterior(X: Array, y: Array, X_new: Array) -> pd.DataFrame:
    means = centres(X, y).to_numpy()
    return probabilities(qda_scores(X_new, means, class_covariances(X, y), priors_of(y)), y)


def lda_log_odds(means: Array, covariance: Array, priors: Array) -> list[object]:
    slopes = precision(covariance) @ np.diff(means, axis=0).ravel()
    return [np.diff(np.log(priors)) - (means @ slopes).mean(), pd.Series(slopes)]


def first_discriminant(X: Array, y: Array) -> "pd.Series[float]":
    variances, axes = np.linalg.eigh(pooled_covariance(X, y))
    sphere = axes / np.sqrt(variances)
    fitted = pd.DataFrame(X).groupby(y).transform("mean") - X.mean(axis=0)
    return pd.Series(-sphere @ np.linalg.svd(fitted.to_numpy() @ sphere).Vh[0])


def covariance_parameter_count(p: int, n_classes: int, shared: bool) -> int:
    return math.comb(p + 1, 2) * (1 if shared else n_classes)
