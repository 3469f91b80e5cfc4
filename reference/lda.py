"""Linear discriminant analysis with one predictor.

Conventions for every function:

- Classes are in `np.unique(y)` order. Labels are any sortable values, text included.
- Arguments are NumPy arrays, of integers or floats. Leave them unchanged. An array may hold a
  single value, and x may be in very large or very small units: put no floor under a variance.
- Return arrays, unrounded. A list or Series with the same numbers will do, if those of your
  functions that call this one can cope with it.
"""

import numpy as np


def class_priors(y: np.ndarray) -> np.ndarray:
    """Estimate how common each class is: pi_k = n_k / n.

    Parameters
    ----------
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    ndarray of shape (K,), in `np.unique(y)` order
    """
    _, counts = np.unique(y, return_counts=True)
    return counts / len(y)


def class_means(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Estimate each class's mean: mu_k = (sum of x_i in class k) / n_k.

    Parameters
    ----------
    x : ndarray of shape (n,)
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    ndarray of shape (K,), in `np.unique(y)` order
    """
    return np.array([x[y == label].mean() for label in np.unique(y)])


def class_variances(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Estimate each class's variance: (sum of (x_i - mu_k)^2 in class k) / (n_k - 1).

    Every class has at least two observations.

    Parameters
    ----------
    x : ndarray of shape (n,)
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    ndarray of shape (K,), in `np.unique(y)` order
    """
    return np.array([x[y == label].var(ddof=1) for label in np.unique(y)])


def pooled_variance(x: np.ndarray, y: np.ndarray) -> float:
    """Estimate the variance that all classes share.

    Square each observation's distance from its own class mean, add the squares up, and
    divide by n - K: each of the K means costs one degree of freedom. This is the estimate
    of R's MASS; scikit-learn divides by n. Every class has at least two observations.

    Parameters
    ----------
    x : ndarray of shape (n,)
    y : ndarray of shape (n,), with K distinct labels

    Returns
    -------
    float
    """
    labels, class_of = np.unique(y, return_inverse=True)
    deviations = x - class_means(x, y)[class_of]
    return np.sum(deviations**2) / (len(x) - len(labels))


def normal_density(x: np.ndarray, mean: float, variance: float) -> np.ndarray:
    """Evaluate f(x) = exp(-(x - mean)^2 / (2 variance)) / sqrt(2 pi variance).

    Parameters
    ----------
    x : ndarray of shape (n,)
    mean : float
    variance : float, the square of the standard deviation

    Returns
    -------
    ndarray of shape (n,)
    """
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def bayes_posterior(densities: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """Apply Bayes' theorem to each row: P_k = pi_k f_k / (sum over l of pi_l f_l).

    Parameters
    ----------
    densities : ndarray of shape (n, K), class k's density at observation i
    priors : ndarray of shape (K,)

    Returns
    -------
    ndarray of shape (n, K), whose rows sum to 1
    """
    joint = densities * priors
    return joint / joint.sum(axis=1, keepdims=True)


def discriminant_scores(
    x: np.ndarray, means: np.ndarray, variance: float, priors: np.ndarray
) -> np.ndarray:
    """Score each class at each x: x mu_k / variance - mu_k^2 / (2 variance) + log(pi_k).

    The logarithm is natural. Scores that differ from these by a constant in each row, such
    as log(pi_k f_k(x)), lead to the same decisions and are right too, if they stay finite.

    Parameters
    ----------
    x : ndarray of shape (n,)
    means : ndarray of shape (K,)
    variance : float, shared by the classes
    priors : ndarray of shape (K,)

    Returns
    -------
    ndarray of shape (n, K)
    """
    return np.outer(x, means) / variance - means**2 / (2 * variance) + np.log(priors)


def posterior(scores: np.ndarray) -> np.ndarray:
    """Turn each row of scores into probabilities: P_k = exp(s_k) / (sum over l of exp(s_l)).

    It must also work for scores in the thousands, of either sign, where exp alone overflows
    or vanishes.

    Parameters
    ----------
    scores : ndarray of shape (n, K)

    Returns
    -------
    ndarray of shape (n, K), whose rows sum to 1
    """
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def decision_boundary(means: np.ndarray, variance: float, priors: np.ndarray) -> float:
    """Find the x at which two classes score the same.

    h = (mu_1 + mu_2) / 2 - variance log(pi_1 / pi_2) / (mu_1 - mu_2)

    Parameters
    ----------
    means : ndarray of shape (2,), two different values in either order
    variance : float, shared by the classes
    priors : ndarray of shape (2,)

    Returns
    -------
    float
    """
    midpoint = (means[0] + means[1]) / 2
    return midpoint - variance * np.log(priors[0] / priors[1]) / (means[0] - means[1])


def lda_predict(x: np.ndarray, y: np.ndarray, x_new: np.ndarray) -> np.ndarray:
    """Fit LDA to (x, y), then give each new point the label of its highest-scoring class.

    A tie goes to the class that is first in `np.unique(y)` order. New points may lie far from
    every class.

    Parameters
    ----------
    x : ndarray of shape (n,)
    y : ndarray of shape (n,), with K distinct labels
    x_new : ndarray of shape (m,)

    Returns
    -------
    ndarray of shape (m,), of labels as they appear in y
    """
    scores = discriminant_scores(x_new, class_means(x, y), pooled_variance(x, y), class_priors(y))
    return np.unique(y)[scores.argmax(axis=1)]
