"""Known mistakes in `logistic`. Each docstring is what a student who makes the mistake is told."""

import math
from collections.abc import Callable

import numpy as np

from grader.kit import mistake
from reference import logistic
from reference.logistic import _design, _signs

Array = np.ndarray
Tests = tuple[Array, Array, Array]


def _terms(y: Array, p: Array, not_p: Array) -> Array:
    return y * np.log(p) + (1 - y) * np.log(not_p)


def _weighted(X: Array, weights: Array) -> Array:
    return _design(X).T * weights @ _design(X)


def _zeros(X: Array) -> Array:
    return np.zeros(X.shape[1] + 1)


def _step(beta: Array, X: Array, y: Array) -> Array:
    return np.linalg.solve(logistic.fisher_information(beta, X), logistic.gradient(beta, X, y))


def _repeat(times: int, update: Callable[[Array], Array], beta: Array) -> Array:
    for _ in range(times):
        beta = update(beta)
    return beta


def _tests(beta: Array, errors: Array) -> Tests:
    z = beta / errors
    return errors, z, np.array([math.erfc(abs(value) / math.sqrt(2)) for value in z])


@mistake("linear_probability_fit", credit=0.25)
def line_without_intercept(X: Array, y: Array) -> Array:
    """You fitted a line through the origin, so one coefficient is missing. `X` comes without a
    column of ones."""
    return np.linalg.lstsq(X, y)[0]


@mistake("linear_probability_fit", credit=0.5)
def line_intercept_last(X: Array, y: Array) -> Array:
    """Your coefficients are right, but the intercept comes last. It belongs first."""
    return np.roll(logistic.linear_probability_fit(X, y), -1)


@mistake("linear_probability_fit")
def returns_fitted_values(X: Array, y: Array) -> Array:
    """You returned the fitted value of each observation. The coefficients are asked for."""
    return _design(X) @ logistic.linear_probability_fit(X, y)


@mistake("linear_probability_fit")
def one_predictor_at_a_time(X: Array, y: Array) -> Array:
    """You found each slope as if its predictor were the only one. Correlated predictors have to
    be fitted together."""
    slopes = (X - X.mean(axis=0)).T @ y / (len(y) * X.var(axis=0))
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)


@mistake("linear_probability_fit")
def slide_29(X: Array, y: Array) -> Array:
    """Your line is high where y is 0. That suits Ingrassia's slide 29, which predicts 0 above 0.5,
    but the slide is wrong: the fit estimates the probability of a 1."""
    return logistic.linear_probability_fit(X, 1 - y)


@mistake("sigmoid")
def missing_brackets(eta: Array) -> Array:
    """You computed 1 + exp(−η), which is never below 1. Python reads `1 / 1 + a` as
    `(1 / 1) + a`."""
    return 1 + np.exp(-eta)


@mistake("sigmoid", credit=0.5)
def curve_reversed(eta: Array) -> Array:
    """Your curve falls as the score rises, so it is the probability of a 0. Check the sign in
    the exponent."""
    return logistic.sigmoid(-eta)


@mistake("sigmoid")
def minus_in_denominator(eta: Array) -> Array:
    """You subtract the exponential in the denominator, so your values leave [0, 1]. A score of 0
    must give one half."""
    return 1 / (1 - np.exp(-eta))


@mistake("sigmoid")
def infinity_over_infinity(eta: Array) -> Array:
    """Your formula is right on paper, but above a score of about 710 it divides infinity by
    infinity. Rearrange it so that only one exponential is left."""
    return np.exp(eta) / (1 + np.exp(eta))


@mistake("sigmoid")
def slide_58(eta: Array) -> Array:
    """You used exp(η) / exp(1 + η), as Ingrassia's slide 58 prints it, which is 0.368 for every
    score. The slide is wrong: the 1 belongs outside the exponential."""
    return np.exp(eta) / np.exp(1 + eta)


@mistake("sigmoid")
def integer_probabilities(eta: Array) -> Array:
    """When the scores are integers, your probabilities are cut to 0. The array that you store
    them in has taken its type from `eta`."""
    return logistic.sigmoid(eta).astype(eta.dtype)


@mistake("odds", credit=0.5)
def odds_against(p: Array) -> Array:
    """You returned the odds against. A likely event should have odds above 1."""
    return (1 - p) / p


@mistake("odds")
def returns_log_odds(p: Array) -> Array:
    """You returned the logarithm of the odds, which is the logit. Odds are never negative."""
    return logistic.logit(p)


@mistake("odds")
def odds_missing_brackets(p: Array) -> Array:
    """All your odds are 0. Python reads `p / 1 - p` as `(p / 1) - p`."""
    return p / 1 - p


@mistake("odds")
def odds_to_probability(p: Array) -> Array:
    """You divided by 1 + p, which turns odds into a probability. This goes the other way."""
    return p / (1 + p)


@mistake("logit")
def computes_sigmoid(p: Array) -> Array:
    """You computed the sigmoid, or logistic function. The logit is its inverse: it takes a
    probability and gives a score."""
    return logistic.sigmoid(p)


@mistake("logit")
def odds_without_log(p: Array) -> Array:
    """You returned the odds. The logit is their logarithm."""
    return logistic.odds(p)


@mistake("logit", credit=0.5)
def log_base_10(p: Array) -> Array:
    """You used the logarithm to base 10. Only the natural one undoes the sigmoid."""
    return np.log10(logistic.odds(p))


@mistake("logit", credit=0.5)
def log_odds_against(p: Array) -> Array:
    """Your signs are reversed. A probability above one half has a positive logit."""
    return -logistic.logit(p)


@mistake("logit")
def ratio_of_logs(p: Array) -> Array:
    """You divided one logarithm by another. The logarithm of a ratio is a difference."""
    return np.log(p) / np.log(1 - p)


@mistake("predict_probability")
def returns_scores(beta: Array, X: Array) -> Array:
    """You returned the scores, which are log-odds. They still have to become probabilities."""
    return _design(X) @ beta


@mistake("predict_probability")
def returns_classes(beta: Array, X: Array) -> Array:
    """You returned predicted classes, 0 or 1. The probabilities themselves are asked for."""
    return (returns_scores(beta, X) >= 0).astype(int)


@mistake("predict_probability", credit=0.5)
def probability_of_zero(beta: Array, X: Array) -> Array:
    """You returned the probability that y is 0. A higher score should give a higher value."""
    return logistic.predict_probability(-beta, X)


@mistake("predict_probability", credit=0.25)
def ignores_intercept(beta: Array, X: Array) -> Array:
    """Your scores leave out the intercept, the first entry of `beta`."""
    return logistic.sigmoid(X @ beta[1:])


@mistake("predict_probability", credit=0.5)
def reads_intercept_last(beta: Array, X: Array) -> Array:
    """You took the last entry of `beta` for the intercept. It comes first."""
    return logistic.predict_probability(np.roll(beta, 1), X)


@mistake("predict_probability")
def intercept_outside_exponential(beta: Array, X: Array) -> Array:
    """Your intercept is added outside the exponential. It is part of the score, like the other
    terms."""
    return 1 / (1 + np.exp(-X @ beta[1:]) + beta[0])


@mistake("predict_probability")
def first_predictor_only(beta: Array, X: Array) -> Array:
    """You use only the first predictor. `X` may have any number of columns."""
    return logistic.predict_probability(beta[:2], X[:, :1])


@mistake("predict_probability")
def probability_overflows(beta: Array, X: Array) -> Array:
    """At a score above about 710 you divide infinity by infinity. Use a form of the sigmoid with
    only one exponential."""
    return infinity_over_infinity(returns_scores(beta, X))


@mistake("predict_probability")
def slide_79(beta: Array, X: Array) -> Array:
    """You round the coefficients first. That gives the 0.00576 of Ingrassia's slide 79, but the
    slide is wrong: a large predictor magnifies the rounding of its slope."""
    return logistic.predict_probability(np.round(beta, 4), X)


@mistake("log_likelihood", credit=0.5)
def negative_log_likelihood(beta: Array, X: Array, y: Array) -> float:
    """You returned the negative of the log-likelihood, a loss to minimise. Logarithms of
    probabilities are never positive."""
    return -logistic.log_likelihood(beta, X, y)


@mistake("log_likelihood", credit=0.5)
def mean_cross_entropy(beta: Array, X: Array, y: Array) -> float:
    """You returned the mean cross-entropy loss. The log-likelihood has the opposite sign, and is
    a sum over the observations."""
    return -mean_log_likelihood(beta, X, y)


@mistake("log_likelihood", credit=0.5)
def mean_log_likelihood(beta: Array, X: Array, y: Array) -> float:
    """You averaged over the observations. The log-likelihood is their sum."""
    return logistic.log_likelihood(beta, X, y) / len(y)


@mistake("log_likelihood")
def likelihood_without_log(beta: Array, X: Array, y: Array) -> float:
    """You returned the likelihood, a product of probabilities. Its logarithm is a sum, which does
    not round to 0 in a large sample."""
    return np.exp(logistic.log_likelihood(beta, X, y))


@mistake("log_likelihood")
def only_the_ones(beta: Array, X: Array, y: Array) -> float:
    """Only the observations with y = 1 reach your total. The 0s are evidence too."""
    return logistic.log_likelihood(beta, X[y == 1], y[y == 1])


@mistake("log_likelihood", credit=0.5)
def outcomes_swapped(beta: Array, X: Array, y: Array) -> float:
    """You paired y = 1 with log(1 − p), and y = 0 with log(p). Each observation needs the
    probability of what really happened."""
    return logistic.log_likelihood(beta, X, 1 - y)


@mistake("log_likelihood")
def log_of_rounded_probability(beta: Array, X: Array, y: Array) -> float:
    """Above a score of about 37 your probability rounds to 1, and log(1 − p) is lost. Work the
    logarithms out from the score itself."""
    p = logistic.predict_probability(beta, X)
    return np.sum(_terms(y, p, 1 - p))


@mistake("log_likelihood")
def exponential_overflows(beta: Array, X: Array, y: Array) -> float:
    """Your formula is right on paper, but exp(η) overflows above about 710. NumPy can find the
    logarithm of a sum of exponentials without forming them."""
    eta = returns_scores(beta, X)
    return np.sum(y * eta - np.log(1 + np.exp(eta)))


@mistake("log_likelihood", credit=0.5)
def large_epsilon(beta: Array, X: Array, y: Array) -> float:
    """You add 1e-4 inside the logarithms, which is enough to move every term. Working from the
    score itself needs no epsilon."""
    p = logistic.predict_probability(beta, X)
    return np.sum(_terms(y, p + 1e-4, 1 - p + 1e-4))


@mistake("log_likelihood")
def sums_all_pairs(beta: Array, X: Array, y: Array) -> float:
    """You paired every outcome with every probability. That happens when an (n, 1) column meets
    an (n,) array: NumPy makes an n by n table."""
    return logistic.log_likelihood(beta, np.repeat(X, len(y), axis=0), np.tile(y, len(y)))


@mistake("log_likelihood")
def slide_56(beta: Array, X: Array, y: Array) -> float:
    """For the 0s you used 1 − p(y_i), as Ingrassia's slide 56 prints it. The slide is wrong: a
    probability is worked out from the predictors, whatever the outcome."""
    return logistic.log_likelihood(beta, X * y[:, None], y)


@mistake("gradient", credit=0.5)
def points_downhill(beta: Array, X: Array, y: Array) -> Array:
    """Your signs are reversed: this is the gradient of the loss. That of the log-likelihood
    points uphill."""
    return -logistic.gradient(beta, X, y)


@mistake("gradient", credit=0.5)
def gradient_of_mean_loss(beta: Array, X: Array, y: Array) -> Array:
    """You returned the gradient of the mean loss. That of the log-likelihood has the opposite
    sign, and is not divided by n."""
    return -averaged_gradient(beta, X, y)


@mistake("gradient", credit=0.5)
def averaged_gradient(beta: Array, X: Array, y: Array) -> Array:
    """You divided by n. The log-likelihood is a sum, and so is its gradient."""
    return logistic.gradient(beta, X, y) / len(y)


@mistake("gradient", credit=0.25)
def no_intercept_entry(beta: Array, X: Array, y: Array) -> Array:
    """Your gradient has no entry for the intercept. Which column goes with that coefficient?"""
    return logistic.gradient(beta, X, y)[1:]


@mistake("gradient")
def plus_minus_labels(beta: Array, X: Array, y: Array) -> Array:
    """You used the formula for labels −1 and +1. Here they are 0 and 1, so it ignores the 0s."""
    return logistic.gradient(beta, X[y == 1], y[y == 1])


@mistake("gradient")
def residuals_from_scores(beta: Array, X: Array, y: Array) -> Array:
    """You subtracted the scores from y, as in least squares. The outcomes are compared with
    probabilities."""
    return _design(X).T @ (y - returns_scores(beta, X))


@mistake("gradient")
def extra_sigmoid_slope(beta: Array, X: Array, y: Array) -> Array:
    """Your residuals are multiplied by p(1 − p), as for a squared error. In the log-likelihood
    the logarithm cancels that factor."""
    p = logistic.predict_probability(beta, X)
    return _design(X).T @ ((y - p) * p * (1 - p))


@mistake("fisher_information", credit=0.5)
def averaged_information(beta: Array, X: Array) -> Array:
    """You divided by n. Information adds up over the observations; averaged, it would make the
    standard errors √n times too large."""
    return logistic.fisher_information(beta, X) / len(X)


@mistake("fisher_information", credit=0.5)
def returns_hessian(beta: Array, X: Array) -> Array:
    """You returned the Hessian of the log-likelihood. The information is its negative, with a
    positive diagonal."""
    return -logistic.fisher_information(beta, X)


@mistake("fisher_information", credit=0.25)
def returns_inverse(beta: Array, X: Array) -> Array:
    """You returned the inverse of the information, which is the coefficients' covariance."""
    return np.linalg.inv(logistic.fisher_information(beta, X))


@mistake("fisher_information")
def no_weights(beta: Array, X: Array) -> Array:
    """Your matrix does not depend on `beta`: the weights are missing. An observation whose
    outcome is nearly certain should add almost nothing."""
    return _weighted(X, np.ones(len(X)))


@mistake("fisher_information")
def weights_are_probabilities(beta: Array, X: Array) -> Array:
    """You weighted each observation by p. The weight is the variance of its outcome, which is
    small at both ends."""
    return _weighted(X, logistic.predict_probability(beta, X))


@mistake("fisher_information")
def weights_applied_twice(beta: Array, X: Array) -> Array:
    """Your weights are squared, as happens when both copies of D are multiplied by them. W
    appears once."""
    p = logistic.predict_probability(beta, X)
    return _weighted(X, (p * (1 - p)) ** 2)


@mistake("fisher_information")
def weights_cut_to_zero(beta: Array, X: Array) -> Array:
    """Your matrix is all zeros. The weights are at most 0.25, so rounding them down, or storing
    them in an integer array, leaves nothing."""
    return _weighted(X, np.zeros(len(X)))


@mistake("fisher_information", credit=0.5)
def no_intercept_row(beta: Array, X: Array) -> Array:
    """Your matrix has no row or column for the intercept. `X` comes without its column of ones."""
    return logistic.fisher_information(beta, X)[1:, 1:]


@mistake("fisher_information")
def one_factor_missing(beta: Array, X: Array) -> Array:
    """You stopped at D′W, which has a column for each observation. D appears on both sides of
    the weights."""
    p = logistic.predict_probability(beta, X)
    return _design(X).T * p * (1 - p)


@mistake("fisher_information")
def product_wrong_way_round(beta: Array, X: Array) -> Array:
    """You computed DD′, with a row for each observation and no weights. The information has a row
    for each coefficient."""
    return _design(X) @ _design(X).T


@mistake("fit_logistic")
def returns_start(X: Array, y: Array) -> Array:
    """You returned the starting zeros. Either your loop never runs, or its updates never reach
    `beta`: check its condition on the first pass."""
    return _zeros(X)


@mistake("fit_logistic", credit=0.25)
def one_step_only(X: Array, y: Array) -> Array:
    """You return after one step. Check that there is a loop, and that the old `beta` is saved as
    a copy, before the update."""
    return _step(_zeros(X), X, y)


@mistake("fit_logistic")
def signed_stopping_rule(X: Array, y: Array) -> Array:
    """You stop as soon as the entries of a step add up to something negative or tiny. Measure the
    step's size, whatever its signs."""
    beta = _zeros(X)
    for _ in range(25):
        step = _step(beta, X, y)
        beta = beta + step
        if step.sum() < 1e-8:
            break
    return beta


@mistake("fit_logistic")
def elementwise_step(X: Array, y: Array) -> Array:
    """Your `beta` has become a matrix. `*` multiplies the inverse and the gradient entry by
    entry; the step is a matrix product."""
    start = _zeros(X)
    return np.linalg.inv(logistic.fisher_information(start, X)) * logistic.gradient(start, X, y)


@mistake("fit_logistic")
def information_computed_once(X: Array, y: Array) -> Array:
    """You keep the information from the start, so the steps are too short and you stop before
    the top. It changes with `beta`."""
    inverse = np.linalg.inv(logistic.fisher_information(_zeros(X), X))
    return _repeat(25, lambda beta: beta + inverse @ logistic.gradient(beta, X, y), _zeros(X))


@mistake("fit_logistic")
def rescales_coefficients(X: Array, y: Array) -> Array:
    """You rescale `beta` to length 1 after each step. Its length matters: it says how steep the
    curve is."""

    def update(beta: Array) -> Array:
        moved = beta + _step(beta, X, y)
        return moved / np.linalg.norm(moved)

    return _repeat(25, update, _zeros(X))


@mistake("fit_logistic", credit=0.5)
def fit_intercept_last(X: Array, y: Array) -> Array:
    """Your coefficients are right, but the intercept comes last. It belongs first."""
    return np.roll(logistic.fit_logistic(X, y), -1)


@mistake("fit_logistic", credit=0.5)
def models_the_zeros(X: Array, y: Array) -> Array:
    """Every sign is reversed, so your model gives the probability of a 0."""
    return -logistic.fit_logistic(X, y)


@mistake("fit_logistic")
def ignores_separation(X: Array, y: Array) -> Array:
    """You return coefficients for perfectly separated classes, but they are only where your loop
    gave up: larger ones always fit better. Notice this case, and raise `ValueError`."""
    try:
        return logistic.fit_logistic(X, y)
    except ValueError:
        return _repeat(20, lambda beta: beta + _step(beta, X, y), _zeros(X))


@mistake("wald_tests", credit=0.25)
def variances_for_errors(beta: Array, X: Array) -> Tests:
    """Your standard errors are variances. The diagonal of the inverse is in squared units."""
    return _tests(beta, logistic.wald_tests(beta, X)[0] ** 2)


@mistake("wald_tests")
def information_not_inverted(beta: Array, X: Array) -> Tests:
    """You took the standard errors from the information itself. More information should make
    them smaller."""
    return _tests(beta, np.sqrt(np.diag(logistic.fisher_information(beta, X))))


@mistake("wald_tests")
def inverts_diagonal_only(beta: Array, X: Array) -> Tests:
    """You inverted the diagonal entries one by one, which ignores how the estimates are
    correlated. Invert the whole matrix first."""
    return _tests(beta, 1 / information_not_inverted(beta, X)[0])


@mistake("wald_tests", credit=0.5)
def errors_from_mean_information(beta: Array, X: Array) -> Tests:
    """Your standard errors are √n times too large, as happens when the information is averaged.
    It is a sum."""
    return _tests(beta, logistic.wald_tests(beta, X)[0] * np.sqrt(len(X)))


@mistake("wald_tests")
def errors_divided_by_root_n(beta: Array, X: Array) -> Tests:
    """You divided the standard errors by √n. The information already grows with the sample."""
    return _tests(beta, logistic.wald_tests(beta, X)[0] / np.sqrt(len(X)))


@mistake("wald_tests", credit=0.5)
def one_sided(beta: Array, X: Array) -> Tests:
    """Your p-values count one tail. A coefficient could be as far from 0 on the other side."""
    errors, z, p = logistic.wald_tests(beta, X)
    return errors, z, p / 2


@mistake("wald_tests")
def tails_doubled_twice(beta: Array, X: Array) -> Tests:
    """Your p-values are twice too large. `erfc` already counts both tails."""
    errors, z, p = logistic.wald_tests(beta, X)
    return errors, z, 2 * p


@mistake("wald_tests")
def signed_z_in_tail(beta: Array, X: Array) -> Tests:
    """A negative z gives you a p-value above 1. Only its distance from 0 matters."""
    errors, z, p = logistic.wald_tests(beta, X)
    return errors, z, np.where(z < 0, 2 - p, p)


@mistake("wald_tests")
def middle_for_tails(beta: Array, X: Array) -> Tests:
    """You returned the probability between −z and z. The p-value is what lies outside."""
    errors, z, p = logistic.wald_tests(beta, X)
    return errors, z, 1 - p


@mistake("wald_tests")
def no_root_two(beta: Array, X: Array) -> Tests:
    """Your p-values are too small: `erfc` is not on the standard normal's scale. A z of 1.96
    must give 0.05."""
    errors, z, _ = logistic.wald_tests(beta, X)
    return errors, z, np.array([math.erfc(abs(value)) for value in z])


@mistake("odds_ratio")
def ignores_change(coefficient: float, change: float) -> float:
    """You returned the odds ratio for one unit, whatever the change."""
    return np.exp(coefficient)


@mistake("odds_ratio")
def change_outside_exponential(coefficient: float, change: float) -> float:
    """You multiplied the one-unit ratio by the change. Each further unit multiplies the odds
    again, so the change belongs in the exponent."""
    return change * np.exp(coefficient)


@mistake("odds_ratio")
def change_in_log_odds(coefficient: float, change: float) -> float:
    """You returned what is added to the log-odds. What are the odds themselves multiplied by?"""
    return change * coefficient


@mistake("deviance", credit=0.5)
def mean_deviance(y: Array, p: Array) -> float:
    """You averaged over the observations. The deviance is their total."""
    return logistic.deviance(y, p) / len(y)


@mistake("deviance", credit=0.5)
def no_factor_two(y: Array, p: Array) -> float:
    """You returned the negative log-likelihood, which is half the deviance."""
    return logistic.deviance(y, p) / 2


@mistake("deviance", credit=0.5)
def negative_deviance(y: Array, p: Array) -> float:
    """Your sign is reversed. The deviance measures lack of fit, and is never negative."""
    return -logistic.deviance(y, p)


@mistake("deviance")
def zero_times_log_zero(y: Array, p: Array) -> float:
    """A perfect prediction gives you 0 × log(0), which is NaN. Take the logarithm only of the
    probability of what happened."""
    return -2 * np.sum(_terms(y, p, 1 - p))


@mistake("deviance")
def slide_82(y: Array, p: Array) -> float:
    """You subtracted the probability from the row number i, as Ingrassia's slides 82 and 83 print
    it. The slides are wrong: what is the probability of a 0?"""
    return -2 * np.sum(_terms(y, p, np.arange(1, len(y) + 1) - p))


@mistake("null_deviance")
def null_probability_half(y: Array) -> float:
    """You gave everyone probability 0.5, as if the intercept were 0 too. The null model fits its
    intercept to how common the 1s are."""
    return 2 * len(y) * np.log(2)


@mistake("null_deviance", credit=0.5)
def mean_null_deviance(y: Array) -> float:
    """You returned the deviance per observation. It is a total over all n of them."""
    return logistic.null_deviance(y) / len(y)


@mistake("null_deviance", credit=0.5)
def null_log_likelihood(y: Array) -> float:
    """You returned the null model's log-likelihood. One step turns that into a deviance."""
    return -logistic.null_deviance(y) / 2


@mistake("null_deviance")
def total_sum_of_squares(y: Array) -> float:
    """You returned the sum of squares about the mean, as in linear regression. Here lack of fit
    comes from the log-likelihood."""
    return len(y) * y.var()


@mistake("deviance_residuals", credit=0.25)
def unsigned_residuals(y: Array, p: Array) -> Array:
    """All your residuals are positive. One is negative where the outcome is below its
    probability."""
    return np.abs(logistic.deviance_residuals(y, p))


@mistake("deviance_residuals", credit=0.5)
def signs_reversed(y: Array, p: Array) -> Array:
    """Your signs are reversed. A residual compares the outcome with the fit, in that order."""
    return -logistic.deviance_residuals(y, p)


@mistake("deviance_residuals", credit=0.25)
def no_square_root(y: Array, p: Array) -> Array:
    """You returned each observation's share of the deviance, with a sign. It is the squares of
    the residuals that add up to the deviance."""
    return _signs(y) * logistic.deviance_residuals(y, p) ** 2


@mistake("deviance_residuals", credit=0.5)
def no_two_under_root(y: Array, p: Array) -> Array:
    """Your squares add up to half the deviance: a factor is missing under the root."""
    return logistic.deviance_residuals(y, p) / np.sqrt(2)


@mistake("deviance_residuals")
def response_residuals(y: Array, p: Array) -> Array:
    """You returned y − p. A deviance residual takes only its sign from that, and its size from
    the log-likelihood."""
    return y - p


@mistake("deviance_residuals")
def pearson_residuals(y: Array, p: Array) -> Array:
    """You returned Pearson residuals. A deviance residual takes its size from the
    log-likelihood."""
    return (y - p) / np.sqrt(p * (1 - p))


@mistake("deviance_residuals")
def residual_of_log_zero(y: Array, p: Array) -> Array:
    """A perfect prediction gives you 0 × log(0), which is NaN. Take the logarithm only of the
    probability of what happened."""
    return _signs(y) * np.sqrt(-2 * _terms(y, p, 1 - p))


@mistake("deviance_residuals")
def slide_83(y: Array, p: Array) -> Array:
    """You subtracted the probability from the row number i, as Ingrassia's slides 82 and 83 print
    it. The slides are wrong: what is the probability of a 0?"""
    return _signs(y) * np.sqrt(-2 * _terms(y, p, np.arange(1, len(y) + 1) - p))


@mistake("aic", credit=0.5)
def aic_fit_sign(log_likelihood: float, k: int) -> float:
    """Your fit term has the wrong sign, so a worse fit looks better. The argument is the
    log-likelihood itself, which is negative."""
    return logistic.aic(-log_likelihood, k)


@mistake("aic")
def aic_fit_reversed_and_doubled(log_likelihood: float, k: int) -> float:
    """Your fit term has the wrong sign and is twice too large, as if −2 had been applied twice.
    The argument is the log-likelihood, not the deviance."""
    return logistic.aic(-2 * log_likelihood, k)


@mistake("aic", credit=0.5)
def aic_fit_not_doubled(log_likelihood: float, k: int) -> float:
    """Your fit term is half what it should be. It is the deviance."""
    return logistic.aic(log_likelihood / 2, k)


@mistake("aic")
def aic_penalty_subtracted(log_likelihood: float, k: int) -> float:
    """You subtract the penalty, which rewards a model for its size. Lower is better."""
    return logistic.aic(log_likelihood, -k)


@mistake("aic", credit=0.5)
def aic_intercept_counted_twice(log_likelihood: float, k: int) -> float:
    """You added 1 to `k`, but it already counts the intercept."""
    return logistic.aic(log_likelihood, k + 1)


@mistake("bic", credit=0.5)
def bic_fit_sign(log_likelihood: float, k: int, n: int) -> float:
    """Your fit term has the wrong sign, so a worse fit looks better. The argument is the
    log-likelihood itself, which is negative."""
    return logistic.bic(-log_likelihood, k, n)


@mistake("bic", credit=0.5)
def bic_log_base_10(log_likelihood: float, k: int, n: int) -> float:
    """Your penalty uses the logarithm to base 10. It should be the natural one."""
    return -2 * log_likelihood + k * np.log10(n)


@mistake("bic", credit=0.5)
def bic_penalty_doubled(log_likelihood: float, k: int, n: int) -> float:
    """Your penalty is twice too large. The logarithm of n replaces AIC's 2; it does not multiply
    it."""
    return logistic.bic(log_likelihood, 2 * k, n)


@mistake("bic")
def bic_residual_freedom(log_likelihood: float, k: int, n: int) -> float:
    """You subtracted (n − k) log n, as old versions of statsmodels did. The usual BIC adds a
    price for each coefficient."""
    return logistic.bic(log_likelihood, k - n, n)


@mistake("bic")
def bic_least_squares_form(log_likelihood: float, k: int, n: int) -> float:
    """You used n log(RSS / n), with the deviance for RSS. That form is for least squares; here
    the log-likelihood is given, so use it directly."""
    return n * np.log(-2 * log_likelihood / n) + k * np.log(n)
