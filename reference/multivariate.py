"""Linear and quadratic discriminant analysis with several predictors.

Conventions for every function:

- X has one row per observation and one column per predictor, even when there is one predictor.
  Results keep their shapes then too: a covariance matrix is 1 by 1, not a bare number.
- Classes are in `np.unique(y)` order. Labels are any sortable values, text included.
- Every covariance matrix that has to be inverted can be. Predictors may be in very large or very
  small units, so add no ridge to a diagonal, and put no floor under a determinant.
- There may be one row to score, or 10,000 as in `credit`: too many for an n by n matrix.
- Arguments are NumPy arrays, of integers or floats. Leave them unchanged.
- Return arrays, unrounded. A list or Series with the same numbers will do, if those of your
  functions that call this one can cope with it.
"""

import numpy as np


def _groups(X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    return [X[y == label] for label in np.unique(y)]


def _priors(y: np.ndarray) -> np.ndarray:
    return np.unique(y, return_counts=True)[1] / len(y)


def _scatter(group: np.ndarray) -> np.ndarray:
    deviations = group - group.mean(axis=0)
    return deviations.T @ deviations


def _log_kernel(X: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """The log density without its 2 pi, worked in logs so that no determinant overflows."""
    root = np.linalg.cholesky(covariance)
    whitened = np.linalg.solve(root, (np.asarray(X, dtype=float) - mean).T)
    return -np.sum(whitened**2, axis=0) / 2 - np.sum(np.log(np.diag(root)))


def _softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def class_mean_vectors(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Estimate each class's mean vector: mu_k = (sum of the rows x_i in class k) / n_k.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    ndarray of shape (K, p), one row per class, in `np.unique(y)` order
    """
    return np.array([group.mean(axis=0) for group in _groups(X, y)])


def class_covariances(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Estimate each class's covariance matrix.

    S_k = (sum of (x_i - mu_k)(x_i - mu_k)' in class k) / (n_k - 1), where x_i is row i of X,
    written as a column. Every class has at least two observations.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    ndarray of shape (K, p, p), in `np.unique(y)` order
    """
    return np.array([_scatter(group) / (len(group) - 1) for group in _groups(X, y)])


def pooled_covariance(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Estimate the covariance matrix that all classes share.

    Add up (x_i - mu_k)(x_i - mu_k)' over all the observations, each with the mean of its own
    class, and divide by n - K. This is the estimate of R's MASS; scikit-learn divides by n.
    Every class has at least two observations.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    ndarray of shape (p, p)
    """
    groups = _groups(X, y)
    return np.sum([_scatter(group) for group in groups], axis=0) / (len(y) - len(groups))


def mvn_density(X: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Evaluate the multivariate normal density at each row x of X.

    f(x) = exp(-(x - mean)' inv(covariance) (x - mean) / 2) / sqrt((2 pi)^p det(covariance))

    Parameters
    ----------
    X : ndarray of shape (n, p)
    mean : ndarray of shape (p,)
    covariance : ndarray of shape (p, p)

    Returns
    -------
    ndarray of shape (n,)
    """
    return np.exp(_log_kernel(X, mean, covariance) - len(mean) * np.log(2 * np.pi) / 2)


def lda_scores(
    X: np.ndarray, means: np.ndarray, covariance: np.ndarray, priors: np.ndarray
) -> np.ndarray:
    """Score each class at each row x of X, when the classes share the covariance S.

    delta_k(x) = x' inv(S) mu_k - mu_k' inv(S) mu_k / 2 + log(pi_k)

    The logarithm is natural. Scores that differ from these by a constant in each row, such
    as log(pi_k f_k(x)), lead to the same decisions and are right too, if they stay finite.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    means : ndarray of shape (K, p)
    covariance : ndarray of shape (p, p)
    priors : ndarray of shape (K,)

    Returns
    -------
    ndarray of shape (n, K)
    """
    slopes = np.linalg.solve(covariance, np.transpose(means))
    intercepts = np.log(priors) - np.diag(np.dot(means, slopes)) / 2
    return np.asarray(X, dtype=float) @ slopes + intercepts


def qda_scores(
    X: np.ndarray, means: np.ndarray, covariances: np.ndarray, priors: np.ndarray
) -> np.ndarray:
    """Score each class at each row x of X, when class k has its own covariance S_k.

    delta_k(x) = -(x - mu_k)' inv(S_k) (x - mu_k) / 2 - log(det(S_k)) / 2 + log(pi_k)

    The logarithm is natural. Scores that differ from these by a constant in each row, such
    as log(pi_k f_k(x)), lead to the same decisions and are right too, if they stay finite.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    means : ndarray of shape (K, p)
    covariances : ndarray of shape (K, p, p)
    priors : ndarray of shape (K,)

    Returns
    -------
    ndarray of shape (n, K)
    """
    kernels = [_log_kernel(X, mean, covariances[k]) for k, mean in enumerate(means)]
    return np.column_stack(kernels) + np.log(priors)


def lda_posterior(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Fit LDA to (X, y), then give each class's probability at each row of X_new.

    Use the priors n_k / n, the class means and the pooled covariance. The probabilities are
    P_k = exp(delta_k) / (sum over l of exp(delta_l)). New points may lie so far from every
    class that exp alone overflows or vanishes. Every class has at least two observations.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,), with K distinct labels
    X_new : ndarray of shape (m, p)

    Returns
    -------
    ndarray of shape (m, K), whose rows sum to 1, with columns in `np.unique(y)` order
    """
    means, covariance = class_mean_vectors(X, y), pooled_covariance(X, y)
    # Distances from the means keep their digits far from the origin; linear scores do not.
    return _softmax(qda_scores(X_new, means, np.array([covariance] * len(means)), _priors(y)))


def qda_posterior(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Fit QDA to (X, y), then give each class's probability at each row of X_new.

    Use the priors n_k / n, the class means and the class covariances. The probabilities are
    P_k = exp(delta_k) / (sum over l of exp(delta_l)). New points may lie so far from every
    class that exp alone vanishes. Every class has more than p observations.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,), with K distinct labels
    X_new : ndarray of shape (m, p)

    Returns
    -------
    ndarray of shape (m, K), whose rows sum to 1, with columns in `np.unique(y)` order
    """
    means, covariances = class_mean_vectors(X, y), class_covariances(X, y)
    return _softmax(qda_scores(X_new, means, covariances, _priors(y)))


def lda_log_odds(
    means: np.ndarray, covariance: np.ndarray, priors: np.ndarray
) -> tuple[float, np.ndarray]:
    """Write two-class LDA in logistic form: log(P_2(x) / P_1(x)) = intercept + slopes' x.

    These are the log-odds of the second class against the first, delta_2(x) - delta_1(x):

    slopes = inv(covariance) (mu_2 - mu_1)
    intercept = log(pi_2 / pi_1) - slopes' (mu_1 + mu_2) / 2

    Parameters
    ----------
    means : ndarray of shape (2, p)
    covariance : ndarray of shape (p, p)
    priors : ndarray of shape (2,)

    Returns
    -------
    (intercept, slopes) : a float, and an ndarray of shape (p,)
    """
    slopes = np.linalg.solve(covariance, np.subtract(means[1], means[0]))
    return np.log(priors[1] / priors[0]) - slopes @ np.mean(means, axis=0), slopes


def first_discriminant(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the direction a that best separates the classes, which R's MASS calls LD1.

    It maximises (a' B a) / (a' S a). S is the pooled covariance, and B is the sum over the
    classes of n_k (mu_k - mu)(mu_k - mu)', where mu is the mean of all n rows. So a is the
    eigenvector of inv(S) B with the largest eigenvalue. There may be more than two classes,
    and each has at least two observations.

    Scale a so that a' S a = 1: the values X a then have pooled variance 1. Either sign is right.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    ndarray of shape (p,)
    """
    means, priors = class_mean_vectors(X, y), _priors(y)
    # In whitened coordinates S is the identity, and the problem is a symmetric one.
    whiten = np.linalg.inv(np.linalg.cholesky(pooled_covariance(X, y)))
    offsets = whiten @ (means - priors @ means).T
    _, directions = np.linalg.eigh(priors * offsets @ offsets.T)
    return directions[:, -1] @ whiten


def covariance_parameter_count(p: int, n_classes: int, shared: bool) -> int:
    """Count the covariance parameters that a model estimates, leaving out means and priors.

    A symmetric p by p matrix has p (p + 1) / 2 free entries. LDA estimates one such matrix,
    and QDA one for each class.

    Parameters
    ----------
    p : int, the number of predictors
    n_classes : int
    shared : bool, True for LDA and False for QDA

    Returns
    -------
    int
    """
    per_matrix = p * (p + 1) // 2
    return per_matrix if shared else n_classes * per_matrix
