"""Hidden checks for `logistic`.

Ordinary scores stay within 4 of 0, where a guarding epsilon cannot be seen; extreme ones have
light checks of their own. Data to be fitted overlap by construction, on every seed.
"""

import re

import numpy as np
import pytest

from grader.kit import assert_close, like
from reference import logistic

weight = pytest.mark.weight
hint = pytest.mark.hint

# Rows, predictors, spread. In the last, D is square, which hides a missing transpose.
SHAPES = [(9, 1, 20.0), (12, 3, 0.2), (7, 2, 3.0), (1, 2, 1.0), (5, 4, 2.0)]
any_size = pytest.mark.parametrize(("n", "p"), [(25, 1), (40, 2), (60, 4)])
LONG_HINT = hint("A product of thousands of probabilities rounds to 0. Add logarithms instead.")
LARGE_HINT = hint("An n by n matrix takes 800 MB when n is 10,000. Scale the rows of D instead.")
# What NumPy and math say when they stumble, as opposed to an error that the student raises.
ACCIDENTS = re.compile("math domain|expected a positive input|infs or NaNs|broadcast|matmul|shapes")
OVERFLOW_HINT = hint("Look for an exponential that overflows, and infinity divided by infinity.")


def outcomes(rng, n):
    """0s and 1s in any order, with at least one of each if n > 1, and never as many of both."""
    ones = rng.integers(1, max(2, (n + 1) // 2))
    return rng.permutation(np.arange(n) < rng.choice([ones, n - ones])).astype(int)


def draw_model(rng, n, p, spread):
    X = spread * rng.uniform(-1, 2, (n, p))
    beta = rng.uniform(0.5, 1, p + 1) * rng.permutation(np.resize([1, -1], p + 1))
    beta[1:] *= 3 / np.abs(X @ beta[1:]).max()
    return beta, X, outcomes(rng, n)


def draw_sample(rng, n, p):
    """Both outcomes occur at each corner of a simplex, so that no plane can separate them."""
    corners = 0.7 * np.vstack([np.zeros(p), np.eye(p)])
    X = rng.normal(size=(n, p)) + rng.normal(0, 0.5, (n, 1))
    slopes = rng.uniform(0.8, 1.6, p) * rng.choice([-1, 1], p)
    y = rng.logistic(size=n) < X @ slopes + rng.choice([-0.8, 0.8])
    X, y = np.vstack([X, corners, corners]), np.append(y, np.repeat([0, 1], p + 1))
    order = rng.permutation(len(y))
    return X[order] + rng.uniform(-1, 1, p), y[order]


@pytest.fixture(params=SHAPES)
def model(request, rng):
    return draw_model(rng, *request.param)


@pytest.fixture
def integers(rng):
    X = rng.permutation([[0, 0], [1, 0], [0, 1], [2, 1], [1, 2], [1, 1], [-1, 0], [0, -2]])
    return rng.choice([-1, 1], 3), X, outcomes(rng, len(X))


@pytest.fixture
def extreme(rng):
    """Four extreme scores, two of each sign, before some ordinary ones."""
    x = np.append(rng.uniform(4, 9, 4) * [1, 1, -1, -1], rng.uniform(-0.008, 0.008, 5))
    return np.array([0.3, 250, -0.2]), np.column_stack([x, rng.uniform(1, 3, len(x))])


@pytest.fixture(params=[1, 3, 10])
def predictions(request, rng):
    return outcomes(rng, request.param), rng.uniform(0.02, 0.98, request.param)


@pytest.fixture
def perfect(rng):
    return np.array([0, 1, 1, 0, 1]), np.append([0, 1], rng.uniform(0.1, 0.9, 3))


@weight(4)
@any_size
def test_linear_probability_fit(agrees, rng, n, p):
    """One predictor and several."""
    agrees.linear_probability_fit(*draw_sample(rng, n, p))


def test_linear_probability_fit_units(agrees, rng):
    """Integer predictors in very different units."""
    X, y = draw_sample(rng, 20, 2)
    agrees.linear_probability_fit((X * [5, 2000]).astype(int), y)


def test_linear_probability_fit_small_units(agrees, rng):
    """A predictor in very small units."""
    X, y = draw_sample(rng, 20, 2)
    agrees.linear_probability_fit(X * [1e-4, 1], y)


@LARGE_HINT
def test_linear_probability_fit_large(agrees, rng):
    """10,000 rows."""
    agrees.linear_probability_fit(*draw_sample(rng, 10_000, 2))


@weight(4)
def test_sigmoid(agrees, rng):
    """Scores of both signs."""
    agrees.sigmoid(np.linspace(-10, 10, 9) + rng.uniform(-1, 1, 9))


def test_sigmoid_integers(agrees, rng):
    """Integer scores, and a single one."""
    agrees.sigmoid(rng.permutation(np.arange(-4, 5)))
    agrees.sigmoid(rng.integers(1, 5, 1))


@OVERFLOW_HINT
def test_sigmoid_extreme(agrees, rng):
    """Extreme scores."""
    agrees.sigmoid(rng.uniform(1, 2, 5) * [-2000, -50, 1, 50, 2000])


@weight(3)
def test_odds(agrees, rng):
    """Probabilities on both sides of one half."""
    agrees.odds(rng.uniform(0, 0.45, 6) + np.tile([0.02, 0.52], 3))


def test_odds_ends(agrees, rng):
    """Probabilities at and near the ends."""
    agrees.odds(np.array([0, rng.uniform(0.002, 0.005), rng.uniform(0.992, 0.996)]))


@weight(3)
def test_logit(agrees, rng):
    """Probabilities on both sides of one half."""
    agrees.logit(rng.uniform(0, 0.45, 6) + np.tile([0.02, 0.52], 3))


def test_logit_ends(agrees, rng):
    """Probabilities near the ends."""
    agrees.logit(np.array([rng.uniform(4e-4, 8e-4), 0.5, 1 - rng.uniform(4e-4, 8e-4)]))


@weight(6)
def test_predict_probability(agrees, model):
    """Models of several shapes."""
    agrees.predict_probability(*model[:2])


def test_predict_probability_units(agrees, rng):
    """Large predictors with small slopes."""
    agrees.predict_probability(*draw_model(rng, 5, 2, 40000.0)[:2])


@hint("A predictor may happen to equal 1. The intercept is still separate from it.")
def test_predict_probability_one_row(agrees, rng):
    """A single row of integers."""
    agrees.predict_probability(rng.uniform(0.2, 0.7, 3), np.array([[1, -3]]))


@OVERFLOW_HINT
def test_predict_probability_extreme(agrees, extreme):
    """Extreme scores."""
    agrees.predict_probability(*extreme)


@weight(7)
def test_log_likelihood(agrees, model):
    """Models of several shapes."""
    agrees.log_likelihood(*model)


def test_log_likelihood_integers(agrees, integers):
    """Integer input."""
    agrees.log_likelihood(*integers)


@weight(2)
@hint("Once a probability has rounded to 0 or 1, a logarithm is lost. Work from the score.")
@pytest.mark.parametrize("first_four", [[1, 1, 0, 0], [1, 0, 0, 1]])
def test_log_likelihood_extreme(agrees, rng, extreme, first_four):
    """Extreme scores, on the right side and on the wrong one."""
    agrees.log_likelihood(*extreme, np.append(first_four, outcomes(rng, 5)))


@LONG_HINT
def test_log_likelihood_long(agrees, rng):
    """A large sample."""
    agrees.log_likelihood(*draw_model(rng, 1500, 1, 2.0))


@weight(6)
def test_gradient(agrees, model):
    """Models of several shapes."""
    agrees.gradient(*model)


def test_gradient_integers(agrees, integers):
    """Integer input."""
    agrees.gradient(*integers)


@weight(2)
@hint("Nudge one coefficient, and see how fast the log-likelihood rises.")
def test_gradient_is_the_slope(student, rng):
    """It matches finite differences of the log-likelihood."""
    beta, X, y = draw_model(rng, 8, 2, 1.5)
    rises = [
        logistic.log_likelihood(beta + nudge, X, y) - logistic.log_likelihood(beta - nudge, X, y)
        for nudge in 1e-5 * np.eye(3)
    ]
    slopes = np.array(rises) / 2e-5
    assert_close(like(student.gradient(beta, X, y), slopes), slopes, relative=1e-4, absolute=1e-4)


@OVERFLOW_HINT
def test_gradient_extreme(agrees, rng, extreme):
    """Extreme scores."""
    agrees.gradient(*extreme, np.append([1, 0, 0, 1], outcomes(rng, 5)))


@LARGE_HINT
def test_gradient_large(agrees, rng):
    """10,000 rows."""
    agrees.gradient(*draw_model(rng, 10_000, 2, 2.0))


@weight(8)
def test_fisher_information(agrees, model):
    """Models of several shapes."""
    agrees.fisher_information(*model[:2])


def test_fisher_information_integers(agrees, integers):
    """Integer input."""
    agrees.fisher_information(*integers[:2])


@OVERFLOW_HINT
def test_fisher_information_extreme(agrees, rng):
    """Extreme scores."""
    # The far rows stay close to the others, so that a floor under the weights cannot be seen.
    x = np.append(rng.uniform(-2, 2, 6), rng.uniform(4, 5, 2) * [1, -1])
    cancelling = np.append(x[:6] + rng.uniform(-0.008, 0.008, 6), [0, 0])
    agrees.fisher_information(np.array([0.3, 250, -250]), np.column_stack([x, cancelling]))


def test_fisher_information_units(agrees, rng):
    """Very small units, where any ridge would show."""
    agrees.fisher_information(*draw_model(rng, 8, 2, 1e-5)[:2])


@LARGE_HINT
def test_fisher_information_large(agrees, rng):
    """10,000 rows."""
    agrees.fisher_information(*draw_model(rng, 10_000, 2, 2.0)[:2])


@weight(9)
@any_size
@hint("At the answer, the gradient is 0.")
def test_fit_logistic(agrees, rng, n, p):
    """One predictor and several."""
    agrees.fit_logistic(*draw_sample(rng, n, p))


@hint("The steps may be negative, or cancel each other. Measure their size.")
def test_fit_logistic_either_direction(agrees, rng):
    """Integer input, with either class as the rare one."""
    X = np.repeat([[0], [1]], 30, axis=0)
    y = (np.arange(60) % 30 < np.repeat([rng.integers(1, 4), rng.integers(9, 15)], 30)).astype(int)
    for labels in (y, 1 - y, y[::-1], np.append(y[:30], 1 - y[:30])):
        agrees.fit_logistic(X, labels)


@hint("Your very first beta may already be the answer.")
def test_fit_logistic_no_effect(agrees, rng):
    """A predictor that says nothing, and one that says little."""
    X = rng.integers(1, 6) * np.array([[-1.0], [-1], [1], [1]])
    agrees.fit_logistic(X, np.array([0, 1, 0, 1]))
    agrees.fit_logistic(np.vstack([X, X[:1]]), np.array([0, 1, 0, 1, 1]))


@weight(2)
@hint("A change of units makes a coefficient as large or as small as you like.")
@pytest.mark.parametrize("units", [(1, 1, 20000), (1, 1e-4, 1)])
def test_fit_logistic_units(agrees, rng, units):
    """Predictors in very large and very small units."""
    X, y = draw_sample(rng, 40, 3)
    agrees.fit_logistic(X * units, y)


@hint("Probabilities that round to 0 or 1 do not prove that the classes are separated.")
def test_fit_logistic_barely_overlapping(agrees, rng):
    """Classes that only just overlap can still be fitted."""
    x = np.arange(-30, 30) + rng.uniform(-0.2, 0.2, 60)
    y = (np.arange(60) >= 30).astype(int)
    y[[29, 30]] = 1, 0
    agrees.fit_logistic(x[:, None] + rng.uniform(3, 6), y)


@weight(3)
@hint("Raise it yourself, once the coefficients put every observation on its own side.")
@pytest.mark.parametrize(("p", "unit"), [(1, 1), (3, 1e-3), (2, 500)])
def test_fit_logistic_separated(student, agrees, rng, p, unit):
    """Perfectly separated classes raise ValueError, and overlapping ones are fitted."""
    X, y = draw_sample(rng, 20, p)
    agrees.fit_logistic(unit * X, y)
    totals = X.sum(axis=1)
    sides = totals > np.mean(totals)
    with pytest.raises(ValueError) as raised:
        student.fit_logistic(unit * (X + 0.3 * sides[:, None]), sides.astype(int))
    assert not isinstance(raised.value, np.linalg.LinAlgError)
    assert not ACCIDENTS.search(str(raised.value))


@hint("Ten steps are not always enough. Go on until beta has settled.")
def test_fit_logistic_many_steps(agrees, rng):
    """A long, steep sample."""
    x = np.arange(-190, 210) + rng.uniform(-0.2, 0.2, 400)
    agrees.fit_logistic(x[:, None], np.repeat([0, 1, 0, 1], [199, 1, 1, 199]))


@LARGE_HINT
def test_fit_logistic_large(agrees, rng):
    """10,000 rows."""
    agrees.fit_logistic(*draw_sample(rng, 10_000, 2))


@weight(8)
@any_size
def test_wald_tests(agrees, rng, n, p):
    """Fitted models, with coefficients of both signs."""
    X, y = draw_sample(rng, n, p)
    beta = logistic.fit_logistic(X, y)
    agrees.wald_tests(beta, X)
    agrees.wald_tests(-beta, X)


def test_wald_tests_integers(agrees, integers):
    """Integer input."""
    agrees.wald_tests(*integers[:2])


def test_wald_tests_strong(agrees, rng):
    """A strong effect, and predictors in very different units."""
    X = rng.normal(size=(120, 2)) * [1, 2000]
    agrees.wald_tests(np.array([-0.5, 1.3, 1e-4]), X)


def test_wald_tests_small_units(agrees, rng):
    """Very small units, where any ridge would show."""
    agrees.wald_tests(*draw_model(rng, 30, 2, 1e-4)[:2])


@LARGE_HINT
def test_wald_tests_large(agrees, rng):
    """10,000 rows."""
    agrees.wald_tests(np.array([-0.03, 0.02]), rng.normal(size=(10_000, 1)))


@pytest.mark.parametrize(("size", "change"), [(0.7, 1), (-0.3, 2.5), (0.004, 250), (0.2, -3)])
def test_odds_ratio(agrees, rng, size, change):
    """Rises and falls, small and large."""
    agrees.odds_ratio(size * rng.uniform(1.1, 1.9), change)


@weight(5)
def test_deviance(agrees, predictions):
    """Good and bad predictions."""
    agrees.deviance(*predictions)


@hint("In NumPy, 0 times log(0) is NaN.")
def test_deviance_perfect(agrees, perfect):
    """Some predictions are exactly right."""
    agrees.deviance(*perfect)


@LONG_HINT
def test_deviance_long(agrees, rng):
    """A large sample."""
    agrees.deviance(outcomes(rng, 1500), rng.uniform(0.05, 0.95, 1500))


@pytest.mark.parametrize("n", [7, 18, 150])
def test_null_deviance(agrees, rng, n):
    """Unbalanced samples of several sizes."""
    agrees.null_deviance(outcomes(rng, n))


@weight(5)
def test_deviance_residuals(agrees, predictions):
    """Good and bad predictions."""
    agrees.deviance_residuals(*predictions)


@hint("In NumPy, 0 times log(0) is NaN.")
def test_deviance_residuals_perfect(agrees, perfect):
    """Some predictions are exactly right."""
    agrees.deviance_residuals(*perfect)


@pytest.mark.parametrize("k", [1, 3, 7])
def test_aic(agrees, rng, k):
    """Models of several sizes."""
    agrees.aic(-rng.uniform(20, 900), k)


@pytest.mark.parametrize(("k", "n"), [(1, 12), (3, 250), (7, 4000)])
def test_bic(agrees, rng, k, n):
    """Models and samples of several sizes."""
    agrees.bic(-n * rng.uniform(0.2, 0.6), k, n)
