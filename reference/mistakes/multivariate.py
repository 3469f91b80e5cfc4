"""Known mistakes in `multivariate`. Each docstring is what a student who makes one is told."""

import numpy as np

from grader.kit import mistake
from reference import lda, multivariate
from reference.multivariate import _groups, _priors, _scatter

Array = np.ndarray
Line = tuple[float, Array]


def _within(X: Array, y: Array) -> Array:
    return np.sum([_scatter(group) for group in _groups(X, y)], axis=0)


def _freedom(y: Array) -> int:
    return len(y) - len(np.unique(y))


def _forms(rows: Array, covariance: Array) -> Array:
    """r' inv(covariance) r for each row r."""
    return np.sum(rows @ np.linalg.inv(covariance) * rows, axis=1)


def _distances(X: Array, means: Array, covariances: Array) -> Array:
    return np.column_stack([_forms(X - mean, covariances[k]) for k, mean in enumerate(means)])


def _log_dets(covariances: Array) -> Array:
    return np.log(np.linalg.det(covariances))


def _linear(X: Array, y: Array, X_new: Array, covariance: Array | None = None) -> Array:
    shared = multivariate.pooled_covariance(X, y) if covariance is None else covariance
    return multivariate.lda_scores(X_new, multivariate.class_mean_vectors(X, y), shared, _priors(y))


def _quadratic(X: Array, y: Array, X_new: Array, covariances: Array | None = None) -> Array:
    own = multivariate.class_covariances(X, y) if covariances is None else covariances
    return multivariate.qda_scores(X_new, multivariate.class_mean_vectors(X, y), own, _priors(y))


def _shares(weights: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True)


def _between(X: Array, y: Array) -> Array:
    offsets = multivariate.class_mean_vectors(X, y) - X.mean(axis=0)
    return offsets.T * _priors(y) @ offsets


def _unit_variance(X: Array, y: Array, direction: Array) -> Array:
    return direction / np.sqrt(direction @ multivariate.pooled_covariance(X, y) @ direction)


def _leading(X: Array, y: Array, between: Array) -> Array:
    values, vectors = np.linalg.eig(np.linalg.solve(_within(X, y), between))
    return _unit_variance(X, y, vectors[:, values.real.argmax()].real)


@mistake("class_mean_vectors", credit=0.5)
def means_transposed(X: Array, y: Array) -> Array:
    """Your means are right, but each class is a column. The result needs one row per class."""
    return multivariate.class_mean_vectors(X, y).T


@mistake("class_mean_vectors")
def one_mean_for_all_predictors(X: Array, y: Array) -> Array:
    """You averaged all of a class's entries into one number, which mixes the predictors. Each
    column needs its own mean: along which axis should you average?"""
    return np.array([group.mean() for group in _groups(X, y)])


@mistake("class_mean_vectors")
def sums_all_entries(X: Array, y: Array) -> Array:
    """You added up all of a class's entries, so every predictor gets the same mean. Add down
    each column separately."""
    return np.array([np.full(X.shape[1], group.sum() / len(group)) for group in _groups(X, y)])


@mistake("class_mean_vectors")
def keeps_label_column(X: Array, y: Array) -> Array:
    """Each of your means has an extra entry, the label itself. Use `y` to choose the rows, but
    average only the columns of `X`."""
    return multivariate.class_mean_vectors(np.column_stack([X, y]), y)


@mistake("class_mean_vectors")
def divides_by_sample_size(X: Array, y: Array) -> Array:
    """You divided each class's totals by n, the size of the whole sample. How many rows went
    into them?"""
    return multivariate.class_mean_vectors(X, y) * _priors(y)[:, None]


@mistake("class_mean_vectors", credit=0.5)
def order_of_appearance(X: Array, y: Array) -> Array:
    """Your classes come in the order in which they first appear in `y`. The convention is
    sorted order, as `np.unique(y)` gives."""
    return np.array([X[y == label].mean(axis=0) for label in dict.fromkeys(y)])


@mistake("class_mean_vectors")
def counts_off_by_one(X: Array, y: Array) -> Array:
    """Each class's totals are divided by the size of the class before it. Looking a count up at
    `label - 1` works only when the labels are 1, 2, 3."""
    counts = np.unique(y, return_counts=True)[1]
    return np.array([X[y == label].sum(axis=0) / counts[label - 1] for label in np.unique(y)])


@mistake("class_mean_vectors")
def labels_from_zero(X: Array, y: Array) -> Array:
    """You look for classes called 0, 1, ..., so other labels find no rows. Take the labels from
    `y` itself."""
    return np.array([X[y == k].sum(axis=0) / np.sum(y == k) for k in range(len(np.unique(y)))])


@mistake("class_mean_vectors")
def labels_from_one(X: Array, y: Array) -> Array:
    """You look for classes called 1, 2, ..., so a class called 0 is missed. Take the labels from
    `y` itself."""
    return labels_from_zero(X, y - 1)


@mistake("class_mean_vectors")
def integer_means(X: Array, y: Array) -> Array:
    """When `X` holds integers, your means lose their fractions. The array that you store them in
    has taken its type from `X`."""
    return multivariate.class_mean_vectors(X, y).astype(X.dtype)


@mistake("class_covariances", credit=0.5)
def divides_by_class_size(X: Array, y: Array) -> Array:
    """You divided by n_k. The class mean was estimated from the same rows, which costs one
    degree of freedom."""
    return np.array([_scatter(group) / len(group) for group in _groups(X, y)])


@mistake("class_covariances", credit=0.5)
def class_scatter_undivided(X: Array, y: Array) -> Array:
    """You returned each class's sums of products, which grow with its size. A covariance is an
    average: the divisor is missing."""
    return np.array([_scatter(group) for group in _groups(X, y)])


@mistake("class_covariances", credit=0.25)
def centres_on_grand_mean(X: Array, y: Array) -> Array:
    """You measured deviations from the mean of the whole sample. Each class spreads around its
    own mean."""
    return not_centred(X - X.mean(axis=0), y)


@mistake("class_covariances")
def not_centred(X: Array, y: Array) -> Array:
    """You multiplied the rows as they are. A covariance is made of deviations from the class's
    mean."""
    return np.array([group.T @ group / (len(group) - 1) for group in _groups(X, y)])


@mistake("class_covariances")
def variances_only(X: Array, y: Array) -> Array:
    """Your diagonals are right, but the other entries are 0. They should say how each pair of
    predictors varies together."""
    return multivariate.class_covariances(X, y) * np.eye(X.shape[1])


@mistake("class_covariances")
def correlations(X: Array, y: Array) -> Array:
    """You returned correlation matrices, with 1 on the diagonal. Covariances keep the
    predictors' units."""
    return np.array([np.corrcoef(group.T) for group in _groups(X, y)])


@mistake("class_covariances")
def integer_covariances(X: Array, y: Array) -> Array:
    """When `X` holds integers, your covariances lose their fractions. The array that you store
    them in has taken its type from `X`."""
    return multivariate.class_covariances(X, y).astype(X.dtype)


@mistake("class_covariances")
def bare_variances(X: Array, y: Array) -> Array:
    """For one predictor `np.cov` gives a bare number. The result must still have the shape
    (K, 1, 1), or `credit` will fail on it: look up `np.atleast_2d`."""
    return np.array([np.cov(group, rowvar=False) for group in _groups(X, y)])


@mistake("pooled_covariance", credit=0.5)
def divides_by_n(X: Array, y: Array) -> Array:
    """You divided the within-class scatter by n, which makes the estimate too small. How many
    degrees of freedom do the K class means use up?"""
    return _within(X, y) / len(y)


@mistake("pooled_covariance", credit=0.5)
def divides_by_n_minus_1(X: Array, y: Array) -> Array:
    """You divided by n − 1, which is right when one mean has been estimated. How many means did
    you estimate here?"""
    return _within(X, y) / (len(y) - 1)


@mistake("pooled_covariance", credit=0.5)
def divides_by_n_minus_2(X: Array, y: Array) -> Array:
    """You divided by n − 2, which is right for two classes only. Count the classes in `y`."""
    return _within(X, y) / (len(y) - 2)


@mistake("pooled_covariance", credit=0.5)
def divides_by_n_minus_p(X: Array, y: Array) -> Array:
    """You took the number of predictors off n. It is each class's mean that costs a degree of
    freedom."""
    return _within(X, y) / (len(y) - X.shape[1])


@mistake("pooled_covariance", credit=0.5)
def scatter_undivided(X: Array, y: Array) -> Array:
    """You returned the within-class scatter, which grows with the sample. It still has to be
    divided by its degrees of freedom."""
    return _within(X, y)


@mistake("pooled_covariance")
def total_covariance(X: Array, y: Array) -> Array:
    """You computed the covariance of the whole sample, about its overall mean. That includes the
    gaps between the classes; measure each observation from its own class's mean."""
    return _scatter(X) / (len(y) - 1)


@mistake("pooled_covariance")
def total_covariance_over_n(X: Array, y: Array) -> Array:
    """You computed the covariance of the whole sample, about its overall mean and with divisor n.
    Measure each observation from its own class's mean, then count the degrees of freedom."""
    return _scatter(X) / len(y)


@mistake("pooled_covariance", credit=0.25)
def centres_on_overall_mean(X: Array, y: Array) -> Array:
    """Your divisor is right, but you measured deviations from the overall mean. That includes
    the gaps between the classes; each observation belongs with its own class's mean."""
    return _scatter(X) / _freedom(y)


@mistake("pooled_covariance", credit=0.25)
def unweighted_average(X: Array, y: Array) -> Array:
    """You averaged the class covariances with equal weights. That is right only when the classes
    are the same size: a larger class says more about the shared covariance."""
    return multivariate.class_covariances(X, y).mean(axis=0)


@mistake("pooled_covariance", credit=0.25)
def weights_by_priors(X: Array, y: Array) -> Array:
    """You weighted the class covariances by n_k / n. Each should count by its degrees of freedom,
    which is not quite its size."""
    return np.average(multivariate.class_covariances(X, y), axis=0, weights=_priors(y))


@mistake("pooled_covariance", credit=0.25)
def weights_by_class_size(X: Array, y: Array) -> Array:
    """You multiplied each class's covariance by n_k before dividing by n − K. To get its scatter
    back, multiply by what it was divided by."""
    return weights_by_priors(X, y) * len(y) / _freedom(y)


@mistake("pooled_covariance", credit=0.25)
def sums_class_covariances(X: Array, y: Array) -> Array:
    """You added the class covariances up, so the result grows with the number of classes. Pooling
    is a weighted average."""
    return multivariate.class_covariances(X, y).sum(axis=0)


@mistake("pooled_covariance")
def covariance_of_means(X: Array, y: Array) -> Array:
    """You computed the covariance of the class means, which is the spread between the classes.
    LDA needs the spread within them."""
    return np.cov(multivariate.class_mean_vectors(X, y).T)


@mistake("pooled_covariance")
def no_class_mask(X: Array, y: Array) -> Array:
    """You measured every observation from every class's mean. Each one should be measured once,
    from the mean of its own class."""
    rows = np.vstack([X - mean for mean in multivariate.class_mean_vectors(X, y)])
    return rows.T @ rows / _freedom(y)


@mistake("pooled_covariance")
def no_class_mask_over_n(X: Array, y: Array) -> Array:
    """You measured every observation from every class's mean, and divided by n. Measure each one
    once, from the mean of its own class, then count the degrees of freedom."""
    return no_class_mask(X, y) * _freedom(y) / len(y)


@mistake("pooled_covariance")
def inner_products(X: Array, y: Array) -> Array:
    """All your entries are the same, because each deviation times itself became one number. It
    should become a p by p matrix; `.T` does nothing to a one-dimensional array."""
    return np.full((X.shape[1], X.shape[1]), np.trace(multivariate.pooled_covariance(X, y)))


@mistake("pooled_covariance")
def elementwise_squares(X: Array, y: Array) -> Array:
    """You squared the deviations entry by entry, which gives the p variances alone. The matrix
    also needs the product of each pair of predictors."""
    return np.diag(multivariate.pooled_covariance(X, y))


@mistake("pooled_covariance", credit=0.25)
def diagonal_only(X: Array, y: Array) -> Array:
    """Your diagonal is right, but the other entries are 0. They should say how each pair of
    predictors varies together."""
    return np.diag(elementwise_squares(X, y))


@mistake("pooled_covariance", credit=0.5)
def slide_150_divisor(X: Array, y: Array) -> Array:
    """You divided by n_1 + n_2 − K, as Ingrassia's slide 150 prints it. The slide is wrong beyond
    two classes: every class's observations count."""
    groups = _groups(X, y)
    return _within(X, y) / (len(groups[0]) + len(groups[1]) - len(groups))


@mistake("pooled_covariance")
def slide_150_one_class(X: Array, y: Array) -> Array:
    """Only the last class's scatter reaches your total. If you followed Ingrassia's slide 150, the
    slide is wrong: it leaves out the sum over the classes."""
    return _scatter(_groups(X, y)[-1]) / _freedom(y)


@mistake("pooled_covariance", credit=0.5)
def ridge_of_a_thousandth(X: Array, y: Array) -> Array:
    """You added 0.001 to the diagonal. That changes the estimate, and is not needed: these
    matrices can be inverted as they are."""
    return multivariate.pooled_covariance(X, y) + 1e-3 * np.eye(X.shape[1])


@mistake("pooled_covariance", credit=0.5)
def ridge_of_a_hundredth(X: Array, y: Array) -> Array:
    """You added 0.01 to the diagonal. That changes the estimate, and is not needed: these
    matrices can be inverted as they are."""
    return multivariate.pooled_covariance(X, y) + 1e-2 * np.eye(X.shape[1])


@mistake("mvn_density", credit=0.5)
def no_half_in_exponent(X: Array, mean: Array, covariance: Array) -> Array:
    """The factor ½ is missing from your exponent, so the density falls away too quickly."""
    return multivariate.mvn_density(X, mean, covariance) * np.exp(-_forms(X - mean, covariance) / 2)


@mistake("mvn_density", credit=0.5)
def determinant_outside_root(X: Array, mean: Array, covariance: Array) -> Array:
    """You divide by the determinant itself. Like a variance, it belongs under the square root."""
    return multivariate.mvn_density(X, mean, covariance) / np.sqrt(np.linalg.det(covariance))


@mistake("mvn_density", credit=0.5)
def constant_for_one_predictor(X: Array, mean: Array, covariance: Array) -> Array:
    """You divide by √(2π) once, which is right for one predictor. Every predictor brings such a
    factor."""
    return multivariate.mvn_density(X, mean, covariance) * (2 * np.pi) ** ((len(mean) - 1) / 2)


@mistake("mvn_density", credit=0.5)
def constant_for_two_predictors(X: Array, mean: Array, covariance: Array) -> Array:
    """You divide by 2π, which is right for two predictors only. Its power depends on p."""
    return constant_for_one_predictor(X, mean, covariance) / np.sqrt(2 * np.pi)


@mistake("mvn_density")
def constant_counts_rows(X: Array, mean: Array, covariance: Array) -> Array:
    """Your power of 2π counts the rows of `X`. It should count the predictors."""
    return multivariate.mvn_density(X, mean, covariance) * (2 * np.pi) ** ((len(mean) - len(X)) / 2)


@mistake("mvn_density")
def multiplies_by_normaliser(X: Array, mean: Array, covariance: Array) -> Array:
    """You multiplied by the normalising constant, where the density divides by it. Dividing by
    its reciprocal has the same effect."""
    return multivariate.mvn_density(X, mean, covariance) * np.linalg.det(2 * np.pi * covariance)


@mistake("mvn_density")
def exponent_without_inverse(X: Array, mean: Array, covariance: Array) -> Array:
    """Your exponent uses the covariance where its inverse belongs. A wider class should make a
    given distance count for less."""
    return multivariate.mvn_density(X, mean, np.linalg.inv(covariance)) / np.linalg.det(covariance)


@mistake("mvn_density")
def reciprocal_for_inverse(X: Array, mean: Array, covariance: Array) -> Array:
    """You took the reciprocal of each entry of the covariance. That is not the inverse of the
    matrix; look in `np.linalg`."""
    exponents = -np.sum((X - mean) @ (1 / covariance) * (X - mean), axis=1) / 2
    return np.exp(exponents) / np.sqrt(np.linalg.det(2 * np.pi * covariance))


@mistake("mvn_density")
def independent_predictors(X: Array, mean: Array, covariance: Array) -> Array:
    """You used only the diagonal of the covariance, as if the predictors were independent. The
    other entries tilt the density."""
    return multivariate.mvn_density(X, mean, np.diag(np.diag(covariance)))


@mistake("mvn_density", credit=0.5)
def log_density(X: Array, mean: Array, covariance: Array) -> Array:
    """You returned the logarithm of the density. This function returns the density itself."""
    return np.log(multivariate.mvn_density(X, mean, covariance))


@mistake("mvn_density")
def floors_the_determinant(X: Array, mean: Array, covariance: Array) -> Array:
    """You keep the determinant above some small number. In small units the true one is far below
    that, and is no sign of trouble."""
    true = np.linalg.det(covariance)
    return multivariate.mvn_density(X, mean, covariance) * np.sqrt(true / max(true, 1e-6))


@mistake("lda_scores", credit=0.25)
def no_log_prior(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """Your scores leave out the priors, so they are right only when the classes are equally
    common. A common class should start ahead."""
    return multivariate.lda_scores(X, means, covariance, np.ones(len(priors)))


@mistake("lda_scores", credit=0.25)
def prior_without_log(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """You added the prior itself. The score is on the log scale, and so must the prior be."""
    return multivariate.lda_scores(X, means, covariance, np.exp(priors))


@mistake("lda_scores")
def prior_counted_for_sample(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """You multiplied each log prior by a class size, as the likelihood of a whole sample does. A
    score is for one observation, so its prior counts once."""
    return multivariate.lda_scores(X, means, covariance, priors ** (len(X) * priors))


@mistake("lda_scores", credit=0.5)
def no_half_on_mean_term(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """Your μ′Σ⁻¹μ term is twice too large: its factor ½ is missing."""
    return multivariate.lda_scores(X, means, covariance, priors) - _forms(means, covariance) / 2


@mistake("lda_scores")
def no_mean_term(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """You left out the μ′Σ⁻¹μ term. It does not depend on x, but it differs between the classes,
    so it cannot be dropped."""
    return multivariate.lda_scores(X, means, covariance, priors) + _forms(means, covariance) / 2


@mistake("lda_scores", credit=0.5)
def distance_not_halved(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """Apart from the log prior, your scores are twice too large, so the priors count for too
    little. If you used a squared distance, its factor ½ is missing."""
    return multivariate.lda_scores(X, means, covariance / 2, priors)


@mistake("lda_scores")
def slide_159(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """You used Σ itself, as Ingrassia's slides 159 and 161 print it. The slides are wrong: with one
    predictor the score divides by the variance, so what does it need here?"""
    return multivariate.lda_scores(X, means, np.linalg.inv(covariance), priors)


@mistake("lda_scores")
def entrywise_inverse(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """You took the reciprocal of each entry of the covariance. That is not the inverse of the
    matrix; look in `np.linalg`."""
    slopes = means @ (1 / covariance)
    return X @ slopes.T - np.sum(slopes * means, axis=1) / 2 + np.log(priors)


@mistake("lda_scores", credit=0.25)
def lda_prior_times_density(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """You returned prior × density. A score is the logarithm of that, which stays usable far
    from the means, where the density rounds to 0."""
    return qda_prior_times_density(X, means, np.array([covariance] * len(means)), priors)


@mistake("lda_scores")
def lda_log_of_density(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """You compute the density and then take its logarithm. Far from the means it has already
    rounded to 0; take the logarithm on paper instead."""
    return np.log(lda_prior_times_density(X, means, covariance, priors))


@mistake("qda_scores", credit=0.25)
def qda_no_log_prior(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your scores leave out the priors, so they are right only when the classes are equally
    common. A common class should start ahead."""
    return multivariate.qda_scores(X, means, covariances, np.ones(len(priors)))


@mistake("qda_scores", credit=0.25)
def qda_prior_without_log(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """You added the prior itself. The score is on the log scale, and so must the prior be."""
    return multivariate.qda_scores(X, means, covariances, np.exp(priors))


@mistake("qda_scores", credit=0.25)
def no_log_determinant(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """You left out the log-determinant. LDA can drop it, but here it differs between the classes:
    a wide class has a lower peak."""
    return np.log(priors) - _distances(X, means, covariances) / 2


@mistake("qda_scores", credit=0.5)
def log_determinant_added(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your log-determinant has the wrong sign, which rewards a class for being wide. Taking the
    determinant of the inverse has the same effect."""
    return no_log_determinant(X, means, covariances, priors) + _log_dets(covariances) / 2


@mistake("qda_scores", credit=0.5)
def log_determinant_not_halved(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your log-determinant is twice too large. The density has its square root: what does a
    logarithm make of that?"""
    return no_log_determinant(X, means, covariances, priors) - _log_dets(covariances)


@mistake("qda_scores")
def determinant_without_log(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """You subtracted half the determinant itself. Like the rest of the score, it belongs on the
    log scale."""
    return no_log_determinant(X, means, covariances, priors) - np.linalg.det(covariances) / 2


@mistake("qda_scores", credit=0.5)
def no_half_on_distance(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your squared distance from the mean is twice too large: its factor ½ is missing."""
    return np.log(priors) - _distances(X, means, covariances) - _log_dets(covariances) / 2


@mistake("qda_scores", credit=0.25)
def no_quadratic_term(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your scores are linear in x. LDA drops the term x′Σ⁻¹x because all classes share it, but
    with a covariance for each class it has to stay."""
    squares = _distances(X, np.zeros_like(means), covariances)
    return multivariate.qda_scores(X, means, covariances, priors) + squares / 2


@mistake("qda_scores")
def lda_formula(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """You put each class's covariance into the LDA score. That formula has lost two terms which
    cancel only when the covariance is shared; start again from the density."""
    return no_quadratic_term(X, means, covariances, priors) + _log_dets(covariances) / 2


@mistake("qda_scores")
def distance_without_inverse(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your squared distance uses the covariance where its inverse belongs. A wider class should
    make a given distance count for less."""
    return log_determinant_added(X, means, np.linalg.inv(covariances), priors)


def _second_factor_from(
    centre: Array, X: Array, means: Array, covariances: Array, priors: Array
) -> Array:
    forms = np.einsum("nki,kij,nj->nk", X[:, None] - means, np.linalg.inv(covariances), X - centre)
    return np.log(priors) - forms / 2 - _log_dets(covariances) / 2


@mistake("qda_scores")
def slide_184(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your second factor measures x from the overall mean, as Ingrassia's slide 184 prints it. The
    slide is wrong: both factors measure x from the same place."""
    return _second_factor_from(priors @ means, X, means, covariances, priors)


@mistake("qda_scores")
def slide_184_average_mean(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """Your second factor measures x from the average of the means, which is how Ingrassia's slide
    184 reads. The slide is wrong: both factors measure x from the same place."""
    return _second_factor_from(means.mean(axis=0), X, means, covariances, priors)


@mistake("qda_scores", credit=0.25)
def qda_prior_times_density(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """You returned prior × density. A score is the logarithm of that, which stays usable far
    from the means, where the density rounds to 0."""
    scores = multivariate.qda_scores(X, means, covariances, priors)
    return np.exp(scores) / (2 * np.pi) ** (X.shape[1] / 2)


@mistake("qda_scores")
def qda_log_of_density(X: Array, means: Array, covariances: Array, priors: Array) -> Array:
    """You compute the density and then take its logarithm. Far from the means it has already
    rounded to 0; take the logarithm on paper instead."""
    return np.log(qda_prior_times_density(X, means, covariances, priors))


@mistake("lda_posterior", credit=0.25)
def lda_equal_priors(X: Array, y: Array, X_new: Array) -> Array:
    """Your probabilities treat the classes as equally common. Estimate the priors from `y`."""
    return lda.posterior(_linear(X, y, X_new) - np.log(_priors(y)))


@mistake("lda_posterior")
def fits_total_covariance(X: Array, y: Array, X_new: Array) -> Array:
    """You fitted the covariance of the whole sample, which includes the gaps between the classes.
    LDA needs the pooled, within-class one."""
    return lda.posterior(_linear(X, y, X_new, total_covariance(X, y)))


@mistake("lda_posterior", credit=0.5)
def fits_with_divisor_n(X: Array, y: Array, X_new: Array) -> Array:
    """Your probabilities are a little too confident: the covariance behind them is divided by n.
    Use the pooled covariance, with its degrees of freedom."""
    return lda.posterior(_linear(X, y, X_new, divides_by_n(X, y)))


@mistake("lda_posterior", credit=0.25)
def fits_unweighted_average(X: Array, y: Array, X_new: Array) -> Array:
    """The covariance behind your probabilities is the plain average of the classes' own. In the
    pooled covariance, a larger class counts for more."""
    return lda.posterior(_linear(X, y, X_new, unweighted_average(X, y)))


@mistake("lda_posterior")
def lda_returns_scores(X: Array, y: Array, X_new: Array) -> Array:
    """You returned the scores. They still have to become probabilities that add up to 1."""
    return _linear(X, y, X_new)


@mistake("lda_posterior")
def lda_no_exponential(X: Array, y: Array, X_new: Array) -> Array:
    """You divided the scores by their total. They are logarithms, so they must be exponentiated
    first."""
    return _shares(_linear(X, y, X_new))


@mistake("lda_posterior")
def lda_no_shift(X: Array, y: Array, X_new: Array) -> Array:
    """You exponentiate the scores as they are, which overflows at a far point. Adding one number
    to a whole row leaves its probabilities alone: which number would be safe?"""
    return _shares(np.exp(_linear(X, y, X_new)))


@mistake("lda_posterior")
def lda_raw_densities(X: Array, y: Array, X_new: Array) -> Array:
    """Far from the classes you get 0/0, as happens when the densities themselves are compared.
    Stay with the scores, and shift each row before exponentiating."""
    shared = np.array([multivariate.pooled_covariance(X, y)] * len(np.unique(y)))
    return _shares(np.exp(_quadratic(X, y, X_new, shared)))


@mistake("lda_posterior")
def one_shift_for_all_rows(X: Array, y: Array, X_new: Array) -> Array:
    """You shift every row by the largest score in the whole table, so a much lower row becomes
    0/0. Each row needs its own shift."""
    scores = _linear(X, y, X_new)
    return _shares(np.exp(scores - scores.max()))


@mistake("lda_posterior")
def lda_normalises_columns(X: Array, y: Array, X_new: Array) -> Array:
    """Your columns add up to 1. It is each row, one observation across all the classes, that
    must."""
    return lda.posterior(_linear(X, y, X_new).T).T


@mistake("lda_posterior")
def row_totals_misaligned(X: Array, y: Array, X_new: Array) -> Array:
    """Your row totals have shape (m,), so NumPy lines them up with the columns rather than the
    rows. They need shape (m, 1)."""
    scores = _linear(X, y, X_new)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1)


@mistake("qda_posterior", credit=0.25)
def qda_equal_priors(X: Array, y: Array, X_new: Array) -> Array:
    """Your probabilities treat the classes as equally common. Estimate the priors from `y`."""
    return lda.posterior(_quadratic(X, y, X_new) - np.log(_priors(y)))


@mistake("qda_posterior")
def fits_lda(X: Array, y: Array, X_new: Array) -> Array:
    """These are LDA's probabilities, from the pooled covariance. In QDA each class keeps its
    own."""
    return multivariate.lda_posterior(X, y, X_new)


@mistake("qda_posterior", credit=0.5)
def fits_with_divisor_class_size(X: Array, y: Array, X_new: Array) -> Array:
    """The covariances behind your probabilities are divided by n_k. Each class's mean costs it
    one degree of freedom."""
    return lda.posterior(_quadratic(X, y, X_new, divides_by_class_size(X, y)))


@mistake("qda_posterior")
def qda_returns_scores(X: Array, y: Array, X_new: Array) -> Array:
    """You returned the scores. They still have to become probabilities that add up to 1."""
    return _quadratic(X, y, X_new)


@mistake("qda_posterior")
def qda_no_exponential(X: Array, y: Array, X_new: Array) -> Array:
    """You divided the scores by their total. They are logarithms, so they must be exponentiated
    first."""
    return _shares(_quadratic(X, y, X_new))


@mistake("qda_posterior")
def qda_raw_densities(X: Array, y: Array, X_new: Array) -> Array:
    """Far from the classes every density, or exponentiated score, rounds to 0 and you get 0/0.
    Give each row of scores a shift of its own before exponentiating."""
    return _shares(np.exp(_quadratic(X, y, X_new)))


@mistake("qda_posterior")
def qda_normalises_columns(X: Array, y: Array, X_new: Array) -> Array:
    """Your columns add up to 1. It is each row, one observation across all the classes, that
    must."""
    return lda.posterior(_quadratic(X, y, X_new).T).T


@mistake("lda_log_odds", credit=0.5)
def first_against_second(means: Array, covariance: Array, priors: Array) -> Line:
    """Every sign is reversed: these are the log-odds of the first class against the second, as on
    Ingrassia's slide 190. This exercise asks for the second against the first."""
    return multivariate.lda_log_odds(means[::-1], covariance, priors[::-1])


@mistake("lda_log_odds", credit=0.5)
def prior_odds_inverted(means: Array, covariance: Array, priors: Array) -> Line:
    """The priors in your intercept are the wrong way up. A common second class should raise its
    log-odds."""
    return multivariate.lda_log_odds(means, covariance, priors[::-1])


@mistake("lda_log_odds", credit=0.25)
def no_prior_odds(means: Array, covariance: Array, priors: Array) -> Line:
    """Your intercept leaves out the priors, so it is right only when they are equal."""
    return multivariate.lda_log_odds(means, covariance, np.ones(2))


@mistake("lda_log_odds")
def intercept_from_priors_alone(means: Array, covariance: Array, priors: Array) -> Line:
    """Your intercept holds only the priors. Each class's score has another term without x, and
    the two do not cancel."""
    return np.log(priors[1] / priors[0]), multivariate.lda_log_odds(means, covariance, priors)[1]


@mistake("lda_log_odds", credit=0.5)
def midpoint_not_halved(means: Array, covariance: Array, priors: Array) -> Line:
    """The means' part of your intercept is twice too large: its factor ½ is missing."""
    intercept, slopes = multivariate.lda_log_odds(means, covariance, priors)
    return intercept - slopes @ means.mean(axis=0), slopes


@mistake("lda_log_odds")
def difference_for_sum(means: Array, covariance: Array, priors: Array) -> Line:
    """Your intercept uses the difference of the means twice. One of its factors should say where
    the midpoint between them is."""
    return multivariate.lda_log_odds(means - means[0], covariance, priors)


@mistake("lda_log_odds")
def slopes_without_inverse(means: Array, covariance: Array, priors: Array) -> Line:
    """You used Σ where its inverse belongs. If that came from Ingrassia's slides 159 and 161, the
    slides are wrong."""
    return multivariate.lda_log_odds(means, np.linalg.inv(covariance), priors)


@mistake("first_discriminant", credit=0.5)
def unit_length(X: Array, y: Array) -> Array:
    """Your direction is right, but it has length 1. Scale it so that the projected values have
    pooled variance 1."""
    direction = multivariate.first_discriminant(X, y)
    return direction / np.linalg.norm(direction)


@mistake("first_discriminant")
def scale_without_root(X: Array, y: Array) -> Array:
    """Your direction is right, but you divided it by the variance of the projected values.
    Doubling a direction makes that variance four times as large."""
    direction = unit_length(X, y)
    return direction / (direction @ multivariate.pooled_covariance(X, y) @ direction)


@mistake("first_discriminant", credit=0.5)
def unit_scatter(X: Array, y: Array) -> Array:
    """Your direction is right, but you scaled it by the within-class scatter. The pooled
    covariance is that scatter divided by its degrees of freedom."""
    return multivariate.first_discriminant(X, y) / np.sqrt(_freedom(y))


@mistake("first_discriminant", credit=0.5)
def scaled_with_divisor_n(X: Array, y: Array) -> Array:
    """Your direction is right but a little too long: the covariance that you scaled it by has
    divisor n rather than n − K."""
    return unit_scatter(X, y) * np.sqrt(len(y))


@mistake("first_discriminant")
def unit_total_variance(X: Array, y: Array) -> Array:
    """Your direction is right, but the projected values have variance 1 over the whole sample.
    It is their pooled, within-class variance that must be 1."""
    direction = multivariate.first_discriminant(X, y)
    return direction / np.std(X @ direction, ddof=1)


@mistake("first_discriminant", credit=0.25)
def unscaled_slopes(X: Array, y: Array) -> Array:
    """You returned the slopes of the two-class log-odds. They point the right way for two classes
    only, and still have to be scaled."""
    means = multivariate.class_mean_vectors(X, y)
    return np.linalg.solve(multivariate.pooled_covariance(X, y), means[1] - means[0])


@mistake("first_discriminant")
def first_two_classes_only(X: Array, y: Array) -> Array:
    """Your direction separates the first two classes and ignores the rest. With more classes it
    takes the eigenvector of the statement."""
    return _unit_variance(X, y, unscaled_slopes(X, y))


@mistake("first_discriminant")
def classes_count_equally(X: Array, y: Array) -> Array:
    """Your between-class matrix counts every class once. Each should count by its size."""
    offsets = multivariate.class_mean_vectors(X, y) - X.mean(axis=0)
    return _leading(X, y, offsets.T @ offsets)


@mistake("first_discriminant")
def means_not_centred(X: Array, y: Array) -> Array:
    """Your between-class matrix measures the class means from the origin. Measure them from the
    mean of all the rows."""
    means = multivariate.class_mean_vectors(X, y)
    return _leading(X, y, means.T * _priors(y) @ means)


@mistake("first_discriminant")
def ignores_within_spread(X: Array, y: Array) -> Array:
    """You chose the direction in which the means lie furthest apart. It must also allow for how
    far the classes spread in that direction, through the inverse of the pooled covariance."""
    return _unit_variance(X, y, np.linalg.eigh(_between(X, y)).eigenvectors[:, -1])


@mistake("first_discriminant")
def first_eigenvector(X: Array, y: Array) -> Array:
    """You take the first eigenvector that `np.linalg.eig` returns. They come in no particular
    order, so look at the eigenvalues."""
    vectors = np.linalg.eig(np.linalg.solve(_within(X, y), _between(X, y))).eigenvectors
    return _unit_variance(X, y, vectors[:, 0].real)


@mistake("first_discriminant")
def symmetric_solver(X: Array, y: Array) -> Array:
    """You gave Σ⁻¹B to `eigh`, which reads only half of it and assumes the rest. That product is
    not symmetric."""
    product = np.linalg.solve(_within(X, y), _between(X, y))
    return _unit_variance(X, y, np.linalg.eigh(product).eigenvectors[:, -1])


@mistake("covariance_parameter_count")
def counts_every_entry(p: int, n_classes: int, shared: bool) -> int:
    """You counted all p² entries. The matrix is symmetric, so those below the diagonal repeat
    those above it."""
    return p * p * (1 if shared else n_classes)


@mistake("covariance_parameter_count")
def leaves_out_diagonal(p: int, n_classes: int, shared: bool) -> int:
    """You counted the pairs of predictors. The variances on the diagonal are parameters too."""
    return multivariate.covariance_parameter_count(p - 1, n_classes, shared)


@mistake("covariance_parameter_count")
def shared_reversed(p: int, n_classes: int, shared: bool) -> int:
    """Your two cases are swapped. When the covariance is shared, there is only one matrix."""
    return multivariate.covariance_parameter_count(p, n_classes, not shared)


@mistake("covariance_parameter_count")
def always_one_matrix(p: int, n_classes: int, shared: bool) -> int:
    """You always count one matrix. How many does QDA estimate?"""
    return multivariate.covariance_parameter_count(p, n_classes, shared=True)


@mistake("covariance_parameter_count")
def counts_means_too(p: int, n_classes: int, shared: bool) -> int:
    """You counted the class means as well. Only the covariance parameters are asked for."""
    return multivariate.covariance_parameter_count(p, n_classes, shared) + n_classes * p
