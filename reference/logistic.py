"""Logistic regression, from the curve to the table that R's `glm` prints.

Conventions for every function:

- X has one row for each of n observations, and one column for each of d predictors. It has no
  column of ones. Predictors may be in very large or very small units.
- There may be one row, or 10,000 as in `credit`: too many for an n by n matrix.
- beta has d + 1 entries, the intercept first. The scores are eta = beta[0] + X beta[1:].
- y holds 0 and 1, and p is the probability that y = 1. Logarithms are natural.
- Arrays are NumPy arrays, of integers or floats. Leave them unchanged.
- Return arrays, unrounded. A list or Series with the same numbers will do, if those of your
  functions that call this one can cope with it.
"""

import math

import numpy as np

# R's glm starts from the probabilities (y + 1/2) / 2, whose working response is plus or minus this.
_FIRST_RESPONSE = math.log(3) + 4 / 3
_COLLINEAR = 1e-11
_CONVERGED = 1e-8
_MOST_ITERATIONS = 100


def _design(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), np.asarray(X, dtype=float)])


def _signs(y: np.ndarray) -> np.ndarray:
    return 2 * np.asarray(y, dtype=float) - 1


def _weighted_design(beta: np.ndarray, X: np.ndarray) -> np.ndarray:
    eta = _design(X) @ beta
    return np.sqrt(sigmoid(eta) * sigmoid(-eta))[:, None] * _design(X)


def _covariance_root(beta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """C such that C C' inverts the information. QR keeps the digits that X'WX would lose."""
    return np.linalg.inv(np.linalg.qr(_weighted_design(beta, X)).R)


def _unit_deviances(y: np.ndarray, p: np.ndarray) -> np.ndarray:
    return -2 * np.log(np.where(y, p, np.subtract(1, p)))


def linear_probability_fit(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Fit y = beta[0] + X beta[1:] by least squares, as if y were an ordinary measurement.

    With D for X after a column of ones is put in front, beta solves D'D beta = D'y. The
    fitted "probabilities" can leave [0, 1]. The columns of D are linearly independent.

    Parameters
    ----------
    X : ndarray of shape (n, d)
    y : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    ndarray of shape (d + 1,), the coefficients, intercept first
    """
    q, r = np.linalg.qr(_design(X))
    if np.any(np.abs(np.diag(r)) <= _COLLINEAR * np.linalg.norm(r, axis=0)):
        raise ValueError("a predictor is constant, or a linear combination of the others")
    return np.linalg.solve(r, q.T @ np.asarray(y, dtype=float))


def sigmoid(eta: np.ndarray) -> np.ndarray:
    """Turn scores into probabilities, one by one: p = 1 / (1 + exp(-eta)).

    Scores in the thousands, of either sign, must give 0 or 1, not NaN.

    Parameters
    ----------
    eta : ndarray of shape (n,)

    Returns
    -------
    ndarray of shape (n,)
    """
    return np.exp(-np.logaddexp(0, np.negative(eta)))


def odds(p: np.ndarray) -> np.ndarray:
    """Turn probabilities into odds, one by one: p / (1 - p).

    Parameters
    ----------
    p : ndarray of shape (n,), at least 0 and below 1

    Returns
    -------
    ndarray of shape (n,)
    """
    return p / np.subtract(1, p)


def logit(p: np.ndarray) -> np.ndarray:
    """Turn probabilities into log-odds, one by one: log(p / (1 - p)). This undoes `sigmoid`.

    Parameters
    ----------
    p : ndarray of shape (n,), strictly between 0 and 1

    Returns
    -------
    ndarray of shape (n,)
    """
    return np.log(odds(p))


def predict_probability(beta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Give the probability that y = 1 at each row of X: sigmoid(beta[0] + X beta[1:]).

    Scores may be in the thousands, of either sign.

    Parameters
    ----------
    beta : ndarray of shape (d + 1,), intercept first
    X : ndarray of shape (n, d)

    Returns
    -------
    ndarray of shape (n,)
    """
    return sigmoid(_design(X) @ beta)


def log_likelihood(beta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """Add up y_i log(p_i) + (1 - y_i) log(1 - p_i) over the observations.

    p_i is the probability that beta gives to y_i = 1. This is a sum, not a mean, and it is
    never positive. It must stay finite for scores in the thousands, where p_i rounds to 0
    or 1. At such scores an observation on the right side adds 0; one on the wrong side
    subtracts the size of its score, or at least 15 if you clip or add a small epsilon.

    Parameters
    ----------
    beta : ndarray of shape (d + 1,), intercept first
    X : ndarray of shape (n, d)
    y : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float
    """
    margins = _signs(y) * (_design(X) @ beta)
    return -np.sum(np.logaddexp(0, -margins))


def gradient(beta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Differentiate the log-likelihood with respect to beta: D'(y - p).

    D is X with a column of ones in front, and p holds the probabilities at beta. The result
    points uphill, and is a sum over the observations, not a mean. Scores may be in the thousands.

    Parameters
    ----------
    beta : ndarray of shape (d + 1,), intercept first
    X : ndarray of shape (n, d)
    y : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    ndarray of shape (d + 1,)
    """
    return _design(X).T @ (y - predict_probability(beta, X))


def fisher_information(beta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Measure how sharply the log-likelihood bends: D'WD, the negative of its Hessian.

    D is X with a column of ones in front. W is diagonal, with the weights p_i (1 - p_i) at
    beta. This is a sum over the observations, not a mean. Scores may be in the thousands.
    With 10,000 rows there is no room to build W itself.

    Parameters
    ----------
    beta : ndarray of shape (d + 1,), intercept first
    X : ndarray of shape (n, d)

    Returns
    -------
    ndarray of shape (d + 1, d + 1)
    """
    weighted = _weighted_design(beta, X)
    return weighted.T @ weighted


def fisher_scoring(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, int]:
    """Fit from R's start to R's stopping rule, and return beta with R's count of iterations.

    Unlike R, it halves a step that would lower the likelihood, and refuses perfectly separated
    classes. Classes that only touch (quasi-separation) get large coefficients, as in R.
    """
    beta = linear_probability_fit(X, _FIRST_RESPONSE * _signs(y))
    for iteration in range(2, _MOST_ITERATIONS):
        before, root = log_likelihood(beta, X, y), _covariance_root(beta, X)
        step = root @ (root.T @ gradient(beta, X, y))
        while (after := log_likelihood(beta + step, X, y)) < before:
            step = step / 2
        beta = beta + step
        # This proves separation. Large coefficients or extreme probabilities would only hint at it.
        if np.array_equal(_design(X) @ beta > 0, y):
            raise ValueError("the classes are perfectly separated, so no coefficients are best")
        # R's rule, |change in deviance| < 1e-8 (deviance + 0.1), with both sides halved.
        if after - before < _CONVERGED * (0.05 - after):
            return beta, iteration
    raise ArithmeticError("Fisher scoring did not converge")


def fit_logistic(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the beta with the highest log-likelihood, by Fisher scoring.

    Start from zeros (a poor start can diverge), and repeat until beta has settled:

    beta <- beta + inv(fisher_information) gradient

    Only the final beta is graded, not the path. Ten steps are not always enough: allow 25 or
    more. Valid data may have fitted probabilities that round to 0 or 1. No predictor is constant
    or a linear combination of the others, and on the graded data full steps from zeros converge
    whenever there is a best beta.

    Parameters
    ----------
    X : ndarray of shape (n, d)
    y : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    ndarray of shape (d + 1,), intercept first

    Raises
    ------
    ValueError
        If the classes are perfectly separated: some beta gives every 1 a positive score and
        every 0 a negative one, and then no beta is best. Raise it yourself: NumPy's
        LinAlgError is a kind of ValueError, but comes by accident and does not count. Classes
        that touch without overlapping are not graded.
    """
    beta, _ = fisher_scoring(X, y)
    return beta


def wald_tests(beta: np.ndarray, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Test each coefficient against 0.

    The standard errors are the square roots of the diagonal of the inverse of the Fisher
    information at beta. Then z = beta / standard error, and the two-sided p-value is
    2 P(Z > |z|) for a standard normal Z, which is `math.erfc(|z| / sqrt(2))`.

    Parameters
    ----------
    beta : ndarray of shape (d + 1,), intercept first
    X : ndarray of shape (n, d)

    Returns
    -------
    (standard_errors, z, two_sided_p) : three ndarrays of shape (d + 1,)
    """
    standard_errors = np.linalg.norm(_covariance_root(beta, X), axis=1)
    z = beta / standard_errors
    return standard_errors, z, np.array([math.erfc(abs(value) / math.sqrt(2)) for value in z])


def odds_ratio(coefficient: float, change: float) -> float:
    """Find what the odds are multiplied by when a predictor rises: exp(change * coefficient).

    Parameters
    ----------
    coefficient : float
    change : float, in the predictor's own units; negative for a fall

    Returns
    -------
    float
    """
    return np.exp(change * coefficient)


def deviance(y: np.ndarray, p: np.ndarray) -> float:
    """Measure the lack of fit: -2 times the sum of y_i log(p_i) + (1 - y_i) log(1 - p_i).

    A p_i that equals its y_i exactly is a perfect prediction, and adds 0.

    Parameters
    ----------
    y : ndarray of shape (n,), of 0 and 1
    p : ndarray of shape (n,), probabilities that y = 1, never exactly 1 - y_i

    Returns
    -------
    float
    """
    return np.sum(_unit_deviances(y, p))


def null_deviance(y: np.ndarray) -> float:
    """Find the deviance of the model with an intercept alone, where every p_i is the mean of y.

    Parameters
    ----------
    y : ndarray of shape (n,), with at least one 0 and one 1

    Returns
    -------
    float
    """
    return deviance(y, np.full(len(y), np.mean(y)))


def deviance_residuals(y: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Give each observation's signed share of the deviance, as R's `glm` does.

    r_i = sign(y_i - p_i) sqrt(-2 (y_i log(p_i) + (1 - y_i) log(1 - p_i)))

    Their squares add up to the deviance. A p_i that equals its y_i exactly has residual 0.

    Parameters
    ----------
    y : ndarray of shape (n,), of 0 and 1
    p : ndarray of shape (n,), probabilities that y = 1, never exactly 1 - y_i

    Returns
    -------
    ndarray of shape (n,)
    """
    return _signs(y) * np.sqrt(_unit_deviances(y, p))


def aic(log_likelihood: float, k: int) -> float:
    """Score a model by Akaike's criterion, -2 log_likelihood + 2 k. Lower is better.

    Parameters
    ----------
    log_likelihood : float
    k : int, the number of coefficients, with the intercept already counted

    Returns
    -------
    float
    """
    return -2 * log_likelihood + 2 * k


def bic(log_likelihood: float, k: int, n: int) -> float:
    """Score a model by the Bayesian criterion, -2 log_likelihood + k log(n). Lower is better.

    Parameters
    ----------
    log_likelihood : float
    k : int, the number of coefficients, with the intercept already counted
    n : int, the number of observations

    Returns
    -------
    float
    """
    return -2 * log_likelihood + k * np.log(n)
