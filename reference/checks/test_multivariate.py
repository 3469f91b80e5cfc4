"""Hidden checks for `multivariate`.

Classes are small and unbalanced, with unequal, tilted covariances whose determinants are far from
1. Their sample covariances are built exactly, so no seed draws one that is nearly singular.
"""

import numpy as np
import pytest

from grader.kit import assert_close, like
from reference import multivariate

weight = pytest.mark.weight
hint = pytest.mark.hint

# Class sizes, predictors, spread. Only the last has K = p, which hides a transposed result.
SHAPES = [((5, 11), 3, 6.0), ((6, 13, 8), 4, 0.5), ((4, 3, 9, 6), 2, 10.0), ((9, 4, 6), 3, 2.0)]
# Rows, classes, predictors, spread.
TABLES = [(6, 2, 3, 0.5), (2, 3, 4, 9.0), (3, 3, 2, 3.0), (1, 4, 3, 5.0), (4, 2, 1, 0.6)]
any_labels = pytest.mark.parametrize("labels", [(-4, 10, 25), ("low", "mid", "high")])
LABEL_HINT = hint("Labels need not be 0, 1, 2, and classes go in `np.unique(y)` order.")
FAR_HINT = hint(
    "A density rounds to 0 far from its mean. Its logarithm, worked on paper, does not."
)
# Predictors and spread: a single predictor, very small units, and very large ones.
edges = pytest.mark.parametrize(("p", "spread"), [(1, 2.0), (3, 1e-4), (2, 1e5)])
EDGE_HINT = hint("Keep every axis when p is 1, and put no floor or ridge under a covariance.")
LARGE_HINT = hint("An n by n matrix takes 800 MB when n is 10,000. Do you use only its diagonal?")
SHIFT_HINT = hint("Each row of scores needs a shift of its own before the exponential.")


def orthonormal(rng, rows, columns):
    return np.linalg.qr(rng.normal(size=(rows, columns))).Q


def draw_root(rng, p, spread):
    """R such that R'R is a tilted covariance matrix."""
    lengths = spread * np.linspace(0.7, 1.6, p) * rng.uniform(0.9, 1.1, p)
    return lengths[:, None] * orthonormal(rng, p, p)


def draw_means(rng, classes, p, spread):
    """Means near a line, a few spreads apart, so that the first discriminant is well defined."""
    line = np.outer(rng.permutation(classes) * 2.5 + 1, orthonormal(rng, p, 1))
    return spread * (line + rng.uniform(-0.8, 0.8, (classes, p)))


def draw(rng, sizes, p, spread, labels=None):
    widths = spread * rng.permutation(np.linspace(1, 1.9, len(sizes)))
    groups = []
    for size, mean, width in zip(
        sizes, draw_means(rng, len(sizes), p, spread), widths, strict=True
    ):
        noise = rng.normal(size=(size, p))
        white = np.linalg.qr(noise - noise.mean(axis=0)).Q * np.sqrt(size - 1)
        groups.append(mean + white @ draw_root(rng, p, width))
    order = rng.permutation(sum(sizes))
    return np.vstack(groups)[order], np.repeat(labels or range(len(sizes)), sizes)[order]


def draw_model(rng, n, classes, p, spread):
    """Points, means, one covariance for each class, and unequal priors."""
    means = draw_means(rng, classes, p, spread)
    widths = spread * rng.permutation(np.linspace(1, 1.9, classes))
    roots = [draw_root(rng, p, width) for width in widths]
    shares = rng.permutation(2.0 ** np.arange(classes)) * rng.uniform(0.9, 1.1, classes)
    X = rng.choice(means, n) + spread * rng.uniform(-1.5, 1.5, (n, p))
    return X, means, np.array([root.T @ root for root in roots]), shares / shares.sum()


def between_classes(rng, X, y, count=4):
    """New points where no class is certain, so that any wrong estimate shows."""
    means = multivariate.class_mean_vectors(X, y)
    mixtures = rng.dirichlet(np.full(len(means), 3), count) @ means
    return mixtures + X.std(axis=0) * rng.uniform(-0.4, 0.4, mixtures.shape)


def whole(*arrays):
    return [array.round().astype(int) for array in arrays]


@pytest.fixture(params=SHAPES)
def sample(request, rng):
    return draw(rng, *request.param)


@pytest.fixture(params=TABLES)
def model(request, rng):
    return draw_model(rng, *request.param)


@pytest.fixture
def integers(rng):
    return whole(*draw(rng, (7, 11, 6), 2, 5.0))


@pytest.fixture
def integer_model(rng):
    *arrays, priors = draw_model(rng, 4, 2, 3, 4.0)
    return *whole(*arrays), priors


@pytest.fixture
def far_model(rng):
    X, *parameters = draw_model(rng, 2, 3, 2, 4.0)
    return X + 1500 * orthonormal(rng, 2, 2), *parameters


@pytest.fixture
def far_sample(rng):
    X, y = draw(rng, (6, 9, 5), 2, 8.0)
    far = 9000 * orthonormal(rng, 2, 2)
    return X, y, np.vstack([far, between_classes(rng, X, y), -far])


def shared(model):
    X, means, covariances, priors = model
    return X, means, covariances[0], priors


@weight(6)
def test_class_mean_vectors(agrees, sample):
    """Unbalanced classes, in any row order."""
    agrees.class_mean_vectors(*sample)


@weight(2)
@any_labels
@LABEL_HINT
def test_class_mean_vectors_labels(agrees, rng, labels):
    """Any labels."""
    agrees.class_mean_vectors(*draw(rng, (5, 3, 4), 2, 4.0, labels))


def test_class_mean_vectors_integers(agrees, integers):
    """Integer measurements."""
    agrees.class_mean_vectors(*integers)


def test_class_mean_vectors_sizes_of_one(agrees, rng):
    """One predictor, and a class of one row."""
    agrees.class_mean_vectors(rng.uniform(1, 9, (5, 1)), np.array([1, 0, 1, 2, 2]))


@weight(6)
def test_class_covariances(agrees, sample):
    """Small classes with correlated predictors."""
    agrees.class_covariances(*sample)


@weight(2)
@any_labels
@LABEL_HINT
def test_class_covariances_labels(agrees, rng, labels):
    """Any labels."""
    agrees.class_covariances(*draw(rng, (5, 3, 4), 2, 4.0, labels))


def test_class_covariances_integers(agrees, integers):
    """Integer measurements."""
    agrees.class_covariances(*integers)


@edges
@EDGE_HINT
def test_class_covariances_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    agrees.class_covariances(*draw(rng, (5, 8), p, spread))


@LARGE_HINT
def test_class_covariances_large(agrees, rng):
    """10,000 rows."""
    agrees.class_covariances(*draw(rng, (9667, 333), 2, 3.0))


@weight(6)
def test_pooled_covariance(agrees, sample):
    """Unbalanced classes with unequal covariances."""
    agrees.pooled_covariance(*sample)


@weight(2)
@any_labels
@LABEL_HINT
def test_pooled_covariance_labels(agrees, rng, labels):
    """Any labels."""
    agrees.pooled_covariance(*draw(rng, (5, 3, 4), 2, 4.0, labels))


def test_pooled_covariance_integers(agrees, integers):
    """Integer measurements."""
    agrees.pooled_covariance(*integers)


@edges
@EDGE_HINT
def test_pooled_covariance_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    agrees.pooled_covariance(*draw(rng, (5, 8), p, spread))


@LARGE_HINT
def test_pooled_covariance_large(agrees, rng):
    """10,000 rows."""
    agrees.pooled_covariance(*draw(rng, (9667, 333), 2, 3.0))


@hint("Which mean did you subtract from each observation?")
def test_pooled_covariance_ignores_location(student, rng):
    """Moving one class changes nothing, and doubling X makes each variance four times as large."""
    X, y = draw(rng, (4, 7, 5), 3, 3.0)
    before = like(student.pooled_covariance(X, y), np.eye(3))
    after = like(student.pooled_covariance(2 * X + 40 * (y == 1)[:, None], y), np.eye(3))
    assert_close(np.diag(after) / np.diag(before), np.full(3, 4.0), relative=1e-4)


@weight(8)
def test_mvn_density(agrees, model):
    """Correlated predictors, in several dimensions."""
    X, means, covariances, _ = model
    agrees.mvn_density(X, means.mean(axis=0), covariances[0])


def test_mvn_density_integers(agrees, integer_model):
    """Integer input."""
    X, means, covariances, _ = integer_model
    agrees.mvn_density(X, means[0], covariances[0])


def test_mvn_density_tails(agrees, rng):
    """Far into the tails."""
    root, mean = draw_root(rng, 3, 2.0), rng.normal(size=3)
    agrees.mvn_density(mean + 8 * orthonormal(rng, 3, 3) @ root, mean, root.T @ root)


@edges
@EDGE_HINT
def test_mvn_density_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    X, means, covariances, _ = draw_model(rng, 1, 1, p, spread)
    agrees.mvn_density(X, means[0], covariances[0])


@LARGE_HINT
def test_mvn_density_large(agrees, rng):
    """10,000 rows."""
    X, means, covariances, _ = draw_model(rng, 10_000, 1, 2, 3.0)
    agrees.mvn_density(X, means[0], covariances[0])


@weight(8)
def test_lda_scores(agrees, model):
    """Unequal priors, in tables of several shapes."""
    agrees.lda_scores(*shared(model))


def test_lda_scores_integers(agrees, integer_model):
    """Integer input, with equal priors."""
    agrees.lda_scores(*shared(integer_model)[:3], np.array([0.5, 0.5]))


@FAR_HINT
def test_lda_scores_far(agrees, far_model):
    """Points far from every mean."""
    agrees.lda_scores(*shared(far_model))


@edges
@EDGE_HINT
def test_lda_scores_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    agrees.lda_scores(*shared(draw_model(rng, 1, 3, p, spread)))


@LARGE_HINT
def test_lda_scores_large(agrees, rng):
    """10,000 rows."""
    agrees.lda_scores(*shared(draw_model(rng, 10_000, 2, 2, 3.0)))


@weight(8)
def test_qda_scores(agrees, model):
    """Unequal priors and determinants, in tables of several shapes."""
    agrees.qda_scores(*model)


def test_qda_scores_integers(agrees, integer_model):
    """Integer input, with equal priors."""
    agrees.qda_scores(*integer_model[:3], np.array([0.5, 0.5]))


@FAR_HINT
def test_qda_scores_far(agrees, far_model):
    """Points far from every mean."""
    agrees.qda_scores(*far_model)


@edges
@EDGE_HINT
def test_qda_scores_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    agrees.qda_scores(*draw_model(rng, 1, 3, p, spread))


@LARGE_HINT
def test_qda_scores_large(agrees, rng):
    """10,000 rows."""
    agrees.qda_scores(*draw_model(rng, 10_000, 2, 2, 3.0))


@weight(6)
@hint("Between the classes, the priors and the pooled covariance decide.")
def test_lda_posterior(agrees, rng, sample):
    """Unbalanced classes, at points between them."""
    agrees.lda_posterior(*sample, between_classes(rng, *sample))


@weight(2)
@any_labels
@LABEL_HINT
def test_lda_posterior_labels(agrees, rng, labels):
    """Any labels."""
    X, y = draw(rng, (5, 8, 4), 2, 4.0, labels)
    agrees.lda_posterior(X, y, between_classes(rng, X, y, 3))


def test_lda_posterior_integers(agrees, rng, integers):
    """Integer input, and a single new point."""
    agrees.lda_posterior(*integers, *whole(between_classes(rng, *integers, 1)))


@SHIFT_HINT
def test_lda_posterior_far(agrees, far_sample):
    """Points far from every class."""
    agrees.lda_posterior(*far_sample)


@edges
@EDGE_HINT
def test_lda_posterior_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    X, y = draw(rng, (5, 8), p, spread)
    agrees.lda_posterior(X, y, between_classes(rng, X, y))


@LARGE_HINT
def test_lda_posterior_large(agrees, rng):
    """10,000 rows."""
    X, y = draw(rng, (9667, 333), 2, 3.0)
    agrees.lda_posterior(X, y, X)


@weight(6)
@hint("Between the classes, the priors and each class's own covariance decide.")
def test_qda_posterior(agrees, rng, sample):
    """Unbalanced classes with unequal covariances, at points between them."""
    agrees.qda_posterior(*sample, between_classes(rng, *sample))


@weight(2)
@any_labels
@LABEL_HINT
def test_qda_posterior_labels(agrees, rng, labels):
    """Any labels."""
    X, y = draw(rng, (5, 8, 4), 2, 4.0, labels)
    agrees.qda_posterior(X, y, between_classes(rng, X, y, 3))


def test_qda_posterior_integers(agrees, rng, integers):
    """Integer input, and a single new point."""
    agrees.qda_posterior(*integers, *whole(between_classes(rng, *integers, 1)))


@SHIFT_HINT
def test_qda_posterior_far(agrees, far_sample):
    """Points far from every class."""
    agrees.qda_posterior(*far_sample)


@edges
@EDGE_HINT
def test_qda_posterior_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    X, y = draw(rng, (5, 8), p, spread)
    agrees.qda_posterior(X, y, between_classes(rng, X, y))


@LARGE_HINT
def test_qda_posterior_large(agrees, rng):
    """10,000 rows."""
    X, y = draw(rng, (9667, 333), 2, 3.0)
    agrees.qda_posterior(X, y, X)


@weight(6)
@pytest.mark.parametrize(("p", "spread"), [(3, 0.5), (4, 5.0), (2, 3.0), (1, 2.0)])
def test_lda_log_odds(agrees, rng, p, spread):
    """Unequal priors, in several dimensions."""
    agrees.lda_log_odds(*shared(draw_model(rng, 1, 2, p, spread))[1:])


def test_lda_log_odds_integers(agrees, integer_model):
    """Integer input, with equal priors."""
    agrees.lda_log_odds(*shared(integer_model)[1:3], np.array([0.5, 0.5]))


@edges
@EDGE_HINT
def test_lda_log_odds_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    agrees.lda_log_odds(*shared(draw_model(rng, 1, 2, p, spread))[1:])


@weight(6)
@hint("With more than two classes, it matters how much each one counts.")
def test_first_discriminant(agrees, sample):
    """Two, three and four unbalanced classes."""
    agrees.first_discriminant(*sample)


@any_labels
@LABEL_HINT
def test_first_discriminant_labels(agrees, rng, labels):
    """Any labels."""
    agrees.first_discriminant(*draw(rng, (5, 11, 4), 2, 4.0, labels))


def test_first_discriminant_units(agrees, integers):
    """Integer predictors in very different units."""
    X, y = integers
    agrees.first_discriminant(X * [1, 1000], y)


@edges
@EDGE_HINT
def test_first_discriminant_edges(agrees, rng, p, spread):
    """One predictor, and very small and large units."""
    agrees.first_discriminant(*draw(rng, (5, 8, 6), p, spread))


@hint("The largest eigenvalue need not come first, or last.")
def test_first_discriminant_any_column(agrees, rng):
    """The classes may differ mostly in any one of the predictors."""
    # Crosses around a cross make both matrices diagonal, so eigenvalues come in column order.
    cross = np.vstack([np.eye(3), -np.eye(3)])
    means = cross * [rng.integers(12, 20), 5, 2]
    X = (means[:, None] + cross * rng.integers(2, 4, 3)).reshape(-1, 3)
    for shift in range(3):
        agrees.first_discriminant(np.roll(X, shift, axis=1), np.repeat(np.arange(6), 6))


@pytest.mark.parametrize("is_shared", [True, False])
def test_covariance_parameter_count(agrees, rng, is_shared):
    """Few and many predictors, for LDA and for QDA."""
    for p in (1, 3, 2 * int(rng.integers(3, 22))):
        agrees.covariance_parameter_count(p, int(rng.integers(4, 9)), is_shared)
