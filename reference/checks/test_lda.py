"""Hidden checks for `lda`.

Samples are small and unbalanced, with unequal spreads far from 1: on balanced data several
wrong pooled estimates are exactly right. Labels start as 0..K-1, so that a crash on other
labels does not hide the mathematics.
"""

import numpy as np
import pytest

from grader.kit import assert_close
from reference import lda

weight = pytest.mark.weight
hint = pytest.mark.hint

SHAPES = [((4, 9), 6.0), ((3, 7, 5), 0.05), ((6, 2, 8, 3), 30.0)]
UNITS_HINT = hint("A floor, a ridge or rounding that is harmless in one unit is not in another.")
LABELS = [(1, 2, 3), (-4, 10, 25), ("low", "mid", "high")]
any_labels = pytest.mark.parametrize("labels", LABELS)
LABEL_HINT = hint("Labels need not be 0, 1, 2, and classes go in `np.unique(y)` order.")


def draw(rng, sizes, scale, labels=None):
    classes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = rng.permutation(np.arange(len(sizes)) * 3 - 1.5) + rng.uniform(-0.3, 0.3, len(sizes))
    spreads = rng.permutation(np.linspace(0.6, 1.8, len(sizes)))
    x = scale * (centres[classes] + spreads[classes] * rng.normal(size=len(classes)))
    return x, classes if labels is None else np.array(labels)[classes]


def draw_priors(rng, count):
    shares = rng.permutation(2.0 ** np.arange(count)) * rng.uniform(0.9, 1.1, count)
    return shares / shares.sum()


def around_boundaries(x, y):
    """Points just either side of each pair's boundary, where any wrong estimate shows."""
    means, variance, priors = lda.class_means(x, y), lda.pooled_variance(x, y), lda.class_priors(y)
    pairs = [[i, j] for i in range(len(means)) for j in range(i)]
    crossings = [lda.decision_boundary(means[pair], variance, priors[pair]) for pair in pairs]
    return np.add.outer(crossings, np.sqrt(variance) * np.array([-1, -0.002, 0.002, 1])).ravel()


@pytest.fixture(params=SHAPES)
def sample(request, rng):
    return draw(rng, *request.param)


@pytest.fixture
def integers(rng):
    x, y = draw(rng, (7, 3, 6), 20)
    return x.round().astype(int), y


@weight(3)
def test_class_priors(agrees, sample):
    """Unbalanced classes."""
    agrees.class_priors(sample[1])


@any_labels
@LABEL_HINT
def test_class_priors_labels(agrees, rng, labels):
    """Any labels."""
    agrees.class_priors(draw(rng, rng.permutation([1, 4, 8]), 1, labels)[1])


@weight(6)
def test_class_means(agrees, sample):
    """Unbalanced classes, in any row order."""
    agrees.class_means(*sample)


@weight(2)
@any_labels
@LABEL_HINT
def test_class_means_labels(agrees, rng, labels):
    """Any labels."""
    agrees.class_means(*draw(rng, (5, 1, 4), 4, labels))


def test_class_means_integers(agrees, integers):
    """Integer measurements."""
    agrees.class_means(*integers)


@weight(6)
def test_class_variances(agrees, sample):
    """Small classes with unequal spreads."""
    agrees.class_variances(*sample)


@weight(2)
@any_labels
@LABEL_HINT
def test_class_variances_labels(agrees, rng, labels):
    """Any labels."""
    agrees.class_variances(*draw(rng, (5, 2, 4), 4, labels))


def test_class_variances_integers(agrees, integers):
    """Integer measurements."""
    agrees.class_variances(*integers)


@UNITS_HINT
def test_class_variances_units(agrees, rng):
    """A single class, in very small units."""
    agrees.class_variances(*draw(rng, (4,), 1e-6))


@weight(6)
def test_pooled_variance(agrees, sample):
    """Unbalanced classes with unequal spreads."""
    agrees.pooled_variance(*sample)


@weight(2)
@any_labels
@LABEL_HINT
def test_pooled_variance_labels(agrees, rng, labels):
    """Any labels."""
    agrees.pooled_variance(*draw(rng, (5, 2, 4), 4, labels))


def test_pooled_variance_integers(agrees, integers):
    """Integer measurements."""
    agrees.pooled_variance(*integers)


@UNITS_HINT
def test_pooled_variance_units(agrees, rng):
    """A single class, in very small units."""
    agrees.pooled_variance(*draw(rng, (4,), 1e-6))


@hint("Which mean did you subtract from each observation?")
def test_pooled_variance_ignores_location(student, rng):
    """Moving one class changes nothing, and doubling x makes it four times as large."""
    x, y = draw(rng, (4, 7, 3), 3)
    before = student.pooled_variance(x, y)
    after = student.pooled_variance(2 * x + 40 * (y == 1), y)
    assert_close(np.divide(after, before), 4, relative=1e-4)


@weight(8)
@pytest.mark.parametrize("spread", [0.1, 2.5, 40])
def test_normal_density(agrees, rng, spread):
    """Variances well below and above 1."""
    mean = spread * rng.uniform(1, 3) * rng.choice([-1, 1])
    agrees.normal_density(
        mean + spread * rng.uniform(-3, 3, 6), mean, spread**2 * rng.uniform(1, 2)
    )


def test_normal_density_integers(agrees, rng):
    """Integer input."""
    agrees.normal_density(rng.integers(-5, 12, 5), 3, 7)


@UNITS_HINT
def test_normal_density_units(agrees, rng):
    """A single point, in very small and very large units."""
    for unit in (1e-6, 1e6):
        agrees.normal_density(unit * rng.uniform(1, 2, 1), unit / 2, 3 * unit**2)


def test_normal_density_tails(agrees, rng):
    """Far into both tails."""
    agrees.normal_density(rng.uniform(12, 16, 2) * [-1, 1], 0.5, 3.0)


@weight(9)
@pytest.mark.parametrize("shape", [(5, 2), (2, 4), (3, 3), (1, 3)])
def test_bayes_posterior(agrees, rng, shape):
    """Unequal priors, in tables of several shapes."""
    agrees.bayes_posterior(rng.uniform(0.05, 2, shape), draw_priors(rng, shape[1]))


@hint("Far from every mean all the densities are tiny, but their ratios still matter.")
def test_bayes_posterior_tiny(agrees, rng):
    """Densities that are tiny or zero."""
    densities = rng.uniform(1, 9, (4, 3)) * [[1e-25], [1], [1e-6], [1]]
    densities[1, 0] = 0
    agrees.bayes_posterior(densities, draw_priors(rng, 3))


@weight(2)
def test_discriminant_scores_equal_priors(agrees, rng):
    """Equal priors."""
    agrees.discriminant_scores(rng.normal(0, 3, 5), rng.normal(0, 3, 3), 2.5, np.full(3, 1 / 3))


@weight(6)
@pytest.mark.parametrize(("n", "classes", "spread"), [(6, 2, 0.3), (2, 4, 5), (3, 3, 2), (1, 3, 9)])
def test_discriminant_scores(agrees, rng, n, classes, spread):
    """Unequal priors, in tables of several shapes."""
    x, means = rng.normal(0, 2 * spread, n), rng.normal(0, 2 * spread, classes)
    agrees.discriminant_scores(x, means, spread**2, draw_priors(rng, classes))


def test_discriminant_scores_integers(agrees, rng):
    """Integer input."""
    means = rng.choice(9, 3, replace=False)
    agrees.discriminant_scores(rng.integers(-4, 12, 5), means, 7, draw_priors(rng, 3))


@UNITS_HINT
def test_discriminant_scores_units(agrees, rng):
    """Very small units."""
    x, means = 1e-6 * rng.normal(0, 3, 4), 1e-6 * rng.normal(0, 3, 3)
    agrees.discriminant_scores(x, means, 2e-12, draw_priors(rng, 3))


@hint("A density underflows to 0 far from its mean. Its logarithm, worked out on paper, does not.")
def test_discriminant_scores_far(agrees, rng):
    """Points far from every mean."""
    x = rng.uniform(150, 200, 2) * [-1, 1]
    agrees.discriminant_scores(x, np.array([-3.0, 1, 6]), 2.0, draw_priors(rng, 3))


@weight(7)
@pytest.mark.parametrize("shape", [(5, 2), (2, 4), (3, 3), (1, 3)])
def test_posterior(agrees, rng, shape):
    """Tables of several shapes."""
    agrees.posterior(rng.normal(0, 2, shape))


def test_posterior_integers(agrees, rng):
    """Integer scores."""
    agrees.posterior(rng.permutation(12).reshape(4, 3) // 2)


@weight(2)
@hint("Each row needs a shift of its own before the exponential.")
@pytest.mark.parametrize(
    "levels", [[[2000], [2000]], [[2000], [0], [-3000], [900]], [[0, 1500, -900]]]
)
def test_posterior_extreme(agrees, rng, levels):
    """Extreme scores."""
    agrees.posterior(levels + rng.normal(0, 2, (len(levels), 3)))


def test_decision_boundary_equal_priors(agrees, rng):
    """Equal priors."""
    agrees.decision_boundary(rng.uniform(1, 2, 2) * [1, 5], 3.0, np.array([0.5, 0.5]))


@weight(4)
@pytest.mark.parametrize(
    ("means", "variance"), [((-1, 5), 4.0), ((9, 3), 0.2), ((-20, -70), 150.0)]
)
def test_decision_boundary(agrees, rng, means, variance):
    """Unequal priors, with the means in either order."""
    agrees.decision_boundary(means * rng.uniform(0.9, 1.1, 2), variance, draw_priors(rng, 2))


@weight(6)
@hint("Near a boundary, the priors and the pooled variance decide.")
def test_lda_predict(agrees, sample):
    """Unbalanced classes, close to the boundaries."""
    agrees.lda_predict(*sample, around_boundaries(*sample))


@weight(2)
@any_labels
@hint("Return the labels themselves, not their positions.")
def test_lda_predict_labels(agrees, rng, labels):
    """Any labels."""
    x, y = draw(rng, (5, 3, 7), 4, labels)
    agrees.lda_predict(x, y, np.append(lda.class_means(x, y), around_boundaries(x, y)))


def test_lda_predict_far(agrees, rng):
    """Integer input, and points far from every class."""
    x, y = draw(rng, (6, 4, 9), 10)
    agrees.lda_predict(x.round().astype(int), y, np.array([-9000, 3, 9000, 21]))


@UNITS_HINT
def test_lda_predict_units(agrees, rng):
    """Very small units, and a single new point."""
    x, y = draw(rng, (3, 8), 1e-6)
    points = around_boundaries(x, y)
    agrees.lda_predict(x, y, points)
    agrees.lda_predict(x, y, points[:1])


@pytest.mark.parametrize("first_side", [-1, 1])
def test_lda_predict_tie(agrees, rng, first_side):
    """A tie goes to the first class."""
    # Mirror images in small integers tie exactly at 0, in any order of arithmetic.
    half = np.array([1.0, 3]) + rng.integers(1, 5)
    x = first_side * np.concatenate([-half, half])
    agrees.lda_predict(x, np.array([1, 1, 0, 0]), np.array([0.0, 1, -1]))
