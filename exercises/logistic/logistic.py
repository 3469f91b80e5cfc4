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

You may import: the standard library, numpy, pandas.
"""

import numpy as np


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

    Tolerance: 0.0001 relative plus 0.0001 absolute. Each slope is first multiplied by its
    predictor's standard deviation, so units do not matter.
    """
    raise NotImplementedError


def sigmoid(eta: np.ndarray) -> np.ndarray:
    """Turn scores into probabilities, one by one: p = 1 / (1 + exp(-eta)).

    Scores in the thousands, of either sign, must give 0 or 1, not NaN.

    Parameters
    ----------
    eta : ndarray of shape (n,)

    Returns
    -------
    ndarray of shape (n,)

    Tolerance: 0.0001 relative plus 1e-07 absolute. This leaves room for single precision, and
    for scores clipped at 20 or beyond.
    """
    raise NotImplementedError


def odds(p: np.ndarray) -> np.ndarray:
    """Turn probabilities into odds, one by one: p / (1 - p).

    Parameters
    ----------
    p : ndarray of shape (n,), at least 0 and below 1

    Returns
    -------
    ndarray of shape (n,)

    Tolerance: 0.0001 relative plus 1e-05 absolute. This leaves room for single precision, and
    for an epsilon up to 1e-7 that guards a logarithm.
    """
    raise NotImplementedError


def logit(p: np.ndarray) -> np.ndarray:
    """Turn probabilities into log-odds, one by one: log(p / (1 - p)). This undoes `sigmoid`.

    Parameters
    ----------
    p : ndarray of shape (n,), strictly between 0 and 1

    Returns
    -------
    ndarray of shape (n,)

    Tolerance: 0.0001 relative plus 1e-05 absolute. This leaves room for single precision, and
    for an epsilon up to 1e-7 that guards a logarithm.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 1e-07 absolute. This leaves room for single precision, and
    for scores clipped at 20 or beyond.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 1e-05 absolute. This leaves room for single precision, and
    for an epsilon up to 1e-7 that guards a logarithm.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 0.0001 absolute. Its terms cancel, so an entry may be close
    to 0.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 0.0001 absolute. Each entry is first divided by the roots of
    its two diagonal entries, so units do not matter.
    """
    raise NotImplementedError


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

    Tolerance: 0.002 relative plus 0.002 absolute. This suits any sound stopping rule. Each
    slope is first multiplied by its predictor's standard deviation.
    """
    raise NotImplementedError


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

    Tolerance: 0.001 relative plus 1e-09 absolute. Inverting a matrix magnifies rounding error,
    and smaller p-values change no decision.
    """
    raise NotImplementedError


def odds_ratio(coefficient: float, change: float) -> float:
    """Find what the odds are multiplied by when a predictor rises: exp(change * coefficient).

    Parameters
    ----------
    coefficient : float
    change : float, in the predictor's own units; negative for a fall

    Returns
    -------
    float

    Tolerance: 0.0001 relative plus 1e-05 absolute. This leaves room for single precision.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 1e-05 absolute. This leaves room for single precision, and
    for an epsilon up to 1e-7 that guards a logarithm.
    """
    raise NotImplementedError


def null_deviance(y: np.ndarray) -> float:
    """Find the deviance of the model with an intercept alone, where every p_i is the mean of y.

    Parameters
    ----------
    y : ndarray of shape (n,), with at least one 0 and one 1

    Returns
    -------
    float

    Tolerance: 0.0001 relative plus 1e-05 absolute. This leaves room for single precision, and
    for an epsilon up to 1e-7 that guards a logarithm.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 0.0005 absolute. Clipping p at 1e-7 from 0 and 1 moves a
    residual of 0 by almost this much.
    """
    raise NotImplementedError


def aic(log_likelihood: float, k: int) -> float:
    """Score a model by Akaike's criterion, -2 log_likelihood + 2 k. Lower is better.

    Parameters
    ----------
    log_likelihood : float
    k : int, the number of coefficients, with the intercept already counted

    Returns
    -------
    float

    Tolerance: 1e-06 relative plus 0.01 absolute. Models are compared by differences far larger
    than this.
    """
    raise NotImplementedError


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

    Tolerance: 1e-06 relative plus 0.01 absolute. Models are compared by differences far larger
    than this.
    """
    raise NotImplementedError
