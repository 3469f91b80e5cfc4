"""Public checks for `logistic`: small inputs that you can work through by hand.

`agrees.f(...)` calls your `f` and compares its answer with the expected one.
"""

import numpy as np
import pytest
from numpy import array

from grader.kit import Mismatch, case


def column(*values):
    return array(values, dtype=float)[:, None]


# The statement's worked example.
WORKED = column(0, 0, 0, 0, 1, 1, 1, 1), array([0, 0, 0, 1, 0, 1, 1, 1])
STEPS, STEPS_Y = column(1, 2, 3, 4, 5), array([0, 0, 1, 0, 1])
PLANE = array([[0.0, 0], [1, 0], [0, 1], [1, 1], [2, 1], [1, 2], [3, 3]])
SOLID = array([[0.0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2], [0.5, 0.5, 0.2], [2, 2, 2]])

SAMPLES = [
    pytest.param(STEPS, STEPS_Y, id="one predictor"),
    pytest.param(*WORKED, id="worked example"),
    pytest.param(PLANE, array([1, 0, 1, 0, 1, 1, 0]), id="two predictors"),
    pytest.param(SOLID, array([0, 0, 0, 0, 1, 1]), id="three predictors"),
    case(array([[0], [1], [3], [4]]), array([1, 0, 1, 1]), feature="integer input"),
    case(STEPS * 1000, STEPS_Y, feature="large predictor values"),
    case(STEPS / 10000, STEPS_Y, feature="small predictor values"),
]

MODELS = [
    pytest.param(array([0.0, 1]), column(1, 2), array([1, 0]), id="two rows"),
    pytest.param(array([-1.0, 0.5]), column(0, 2, 6), array([0, 1, 1]), id="three rows"),
    pytest.param(array([0.5, 1, -2]), PLANE[:4], array([0, 1, 0, 0]), id="two predictors"),
    pytest.param(
        array([1.0, -1, 0.5, 1]), SOLID[1:], array([0, 0, 1, 1, 1]), id="three predictors"
    ),
    case(array([-1, 1]), array([[0], [2], [3]]), array([1, 0, 1]), feature="integer input"),
    case(array([0.0, 1]), column(1, 50, -50), array([0, 1, 0]), feature="extreme scores"),
    case(array([0.0, 1]), column(1, 50, -2), array([1, 0, 0]), feature="extreme scores"),
    case(array([0.0, 1]), column(2, 900, -900), array([1, 0, 1]), feature="extreme scores"),
]

FITS = [
    pytest.param(array([1, 0]), array([0.8, 0.4]), id="two rows"),
    pytest.param(array([0, 0, 1]), array([0.1, 0.5, 0.25]), id="three rows"),
    pytest.param(array([1, 1, 0, 1]), array([0.5, 0.9, 0.8, 0.6]), id="four rows"),
    pytest.param(array([0, 1, 0, 0, 1]), array([0.2, 0.99, 0.01, 0.7, 0.1]), id="five rows"),
    case(array([1, 0, 1]), array([1.0, 0, 0.5]), feature="probabilities of exactly 0 or 1"),
]

PROBABILITIES = [array([0.2]), array([0.5, 0.9]), array([0.1, 0.25, 0.75]), array([0.01, 0.99])]


@pytest.mark.parametrize(("X", "y"), SAMPLES)
def test_linear_probability_fit(agrees, X, y):
    """Straight lines through small samples."""
    agrees.linear_probability_fit(X, y)


@pytest.mark.parametrize(
    "eta",
    [
        array([1.0]),
        array([0.0, 2]),
        array([-3.0, -0.5, 4]),
        case(array([-1, 0, 3]), feature="integer input"),
        case(array([-1000.0, 1, 1000]), feature="extreme scores"),
    ],
)
def test_sigmoid(agrees, eta):
    """Probabilities from a few scores."""
    agrees.sigmoid(eta)


@pytest.mark.parametrize("p", PROBABILITIES)
def test_odds(agrees, p):
    """Odds from a few probabilities."""
    agrees.odds(p)


@pytest.mark.parametrize("p", PROBABILITIES)
def test_logit(agrees, p):
    """Log-odds from a few probabilities."""
    agrees.logit(p)


@pytest.mark.parametrize(("beta", "X", "y"), MODELS)
def test_predict_probability(agrees, beta, X, y):
    """Probabilities from small models."""
    agrees.predict_probability(beta, X)


@pytest.mark.feature("large predictor values")
def test_predict_probability_lecture(agrees):
    """The lectures' model of default."""
    agrees.predict_probability(array([-10.65133, 0.005498917]), column(1000, 2000))


@pytest.mark.parametrize(("beta", "X", "y"), MODELS)
def test_log_likelihood(agrees, beta, X, y):
    """Log-likelihoods of small models."""
    agrees.log_likelihood(beta, X, y)


@pytest.mark.parametrize(("beta", "X", "y"), MODELS)
def test_gradient(agrees, beta, X, y):
    """Gradients of small models."""
    agrees.gradient(beta, X, y)


@pytest.mark.parametrize(("beta", "X", "y"), MODELS[:-1])
def test_fisher_information(agrees, beta, X, y):
    """Information of small models."""
    agrees.fisher_information(beta, X)


@pytest.mark.feature("extreme scores")
def test_fisher_information_extreme(agrees):
    """Observations with extreme scores add nothing."""
    agrees.fisher_information(array([0.0, 400, -400]), array([[1.0, 1], [2, 2], [2, 0], [0, 2]]))


@pytest.mark.parametrize(
    ("X", "y"),
    [
        *SAMPLES,
        case(
            column(1, 2, 3, 4, 100),
            STEPS_Y[[0, 2, 1, 2, 2]],
            feature="a point far from the others",
        ),
    ],
)
def test_fit_logistic(agrees, X, y):
    """Fits to small samples."""
    agrees.fit_logistic(X, y)


@pytest.mark.feature("separated classes")
def test_fit_logistic_separated(student):
    """Perfectly separated classes raise ValueError, and overlapping ones do not."""
    student.fit_logistic(STEPS, STEPS_Y)
    with pytest.raises(ValueError) as raised:
        student.fit_logistic(STEPS, array([0, 0, 1, 1, 1]))
    if isinstance(raised.value, np.linalg.LinAlgError):
        raise Mismatch("NumPy raised LinAlgError by accident: test for separation yourself")


@pytest.mark.parametrize(
    ("beta", "X"),
    [
        (array([-1.0, 0.5]), column(0, 2, 6)),
        (array([-1.0986, 2.1972]), WORKED[0]),
        (array([0.5, 1, -2]), PLANE),
        (array([1.0, -1, 0.5, 1]), SOLID),
        case(array([-1, 1]), array([[0], [2], [3], [3]]), feature="integer input"),
    ],
)
def test_wald_tests(agrees, beta, X):
    """Tests of small models."""
    agrees.wald_tests(beta, X)


@pytest.mark.parametrize(
    ("coefficient", "change"), [(0.5, 1.0), (0.5, 4.0), (-0.2, 3.0), (0.0055, 100.0), (1.5, -2.0)]
)
def test_odds_ratio(agrees, coefficient, change):
    """Odds ratios for a few changes."""
    agrees.odds_ratio(coefficient, change)


@pytest.mark.parametrize(("y", "p"), FITS)
def test_deviance(agrees, y, p):
    """Deviances of a few predictions."""
    agrees.deviance(y, p)


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 0], [1, 1, 0, 1], [0, 1, 0, 0, 1]])
def test_null_deviance(agrees, y):
    """Null deviances of small samples."""
    agrees.null_deviance(array(y))


@pytest.mark.parametrize(("y", "p"), FITS)
def test_deviance_residuals(agrees, y, p):
    """Residuals of a few predictions."""
    agrees.deviance_residuals(y, p)


CRITERIA = [(-10.0, 3, 20), (-4.5, 1, 8), (-50.0, 4, 100), (-798.25, 2, 10000)]


@pytest.mark.parametrize(("log_likelihood", "k", "n"), CRITERIA)
def test_aic(agrees, log_likelihood, k, n):
    """AIC of a few models."""
    agrees.aic(log_likelihood, k)


@pytest.mark.parametrize(("log_likelihood", "k", "n"), CRITERIA)
def test_bic(agrees, log_likelihood, k, n):
    """BIC of a few models."""
    agrees.bic(log_likelihood, k, n)


@pytest.mark.feature("10,000 rows")
def test_fisher_information_large(agrees):
    """As many rows as `credit` has: too many for an n by n matrix."""
    agrees.fisher_information(array([0.5, 1]), np.tile(column(-1, 2), (5000, 1)))
