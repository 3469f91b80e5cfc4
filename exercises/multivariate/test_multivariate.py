"""Public checks for `multivariate`: small inputs that you can work through by hand.

`agrees.f(...)` calls your `f` and compares its answer with the expected one.
"""

import numpy as np
import pytest
from numpy import array

from grader.kit import case

# The statement's worked example.
WORKED = array([[0.0, 0], [2, 1], [1, 2], [3, 1], [7, 1], [5, 0], [5, 2]])
WORKED_Y = np.repeat([0, 1], [3, 4])
SIX = array([[0.0, 1], [1, 0], [1, 1.5], [2, 2], [4, 3], [3, 5]])
TEN = array([[0.0, 0], [2, 1], [1, 2], [3, 1], [7, 1], [5, 0], [5, 2], [1, 4], [2, 8], [6, 6]])
TEN_Y = np.repeat([0, 1, 2], [3, 4, 3])
SOLID = np.column_stack(
    [[0.0, 2, 0, 2, 1, 5, 3, 3, 3], [0, 0, 2, 2, 1, 1, 4, 1, 3], [0, 1, 1, 6, 2, 0, 1, 5, 2]]
)
SOLID_Y = np.repeat([0, 1], [5, 4])
SHUFFLED = [3, 0, 4, 1, 5, 6, 2]
OTHER_LABELS = "labels other than 0, 1, ..."

SAMPLES = [
    pytest.param(SIX, np.repeat([0, 1], 3), id="two classes"),
    pytest.param(np.delete(TEN, 3, axis=0), np.repeat([0, 1, 2], 3), id="three classes"),
    pytest.param(TEN[:8], np.repeat([0, 1], 4), id="larger classes"),
    case(WORKED, WORKED_Y, feature="unbalanced classes"),
    case(TEN, TEN_Y, feature="unbalanced classes"),
    case(SOLID, SOLID_Y, feature="unbalanced classes"),
    case(WORKED[SHUFFLED], WORKED_Y[SHUFFLED], feature="unsorted labels"),
    case(
        array([[0, 1], [1, 0], [1, 3], [2, 2], [5, 3], [3, 6]]),
        np.repeat([0, 1], 3),
        feature="integer input",
    ),
    case(SIX[:, :1], np.repeat([0, 1], 3), feature="one predictor"),
    case(SIX, np.repeat([3, 7], 3), feature=OTHER_LABELS),
    case(SIX, np.repeat(["no", "yes"], 3), feature="text labels"),
]

TILTED = array([[2.0, 1], [1, 2]])
NARROW = array([[0.2, -0.1], [-0.1, 0.3]])
WIDE = array([[4.0, 0], [0, 9]])
THREE_WAY = array([[2.0, 1, 0], [1, 3, 1], [0, 1, 4]])
EVEN, UNEVEN, THREE_PRIORS = array([0.5, 0.5]), array([0.2, 0.8]), array([0.5, 0.3, 0.2])
TWO_MEANS = array([[0.0, 1], [2, 4]])
THREE_MEANS = array([[0.0, 0], [1, 2], [3, -1]])
SOLID_MEANS = array([[1.0, 0, 2], [3, 1, -1]])
WHOLE_MEANS, WHOLE_COVARIANCE = array([[0, 1], [3, 2]]), array([[3, 1], [1, 2]])


@pytest.mark.parametrize(("X", "y"), SAMPLES)
def test_class_mean_vectors(agrees, X, y):
    """Means of small samples."""
    agrees.class_mean_vectors(X, y)


@pytest.mark.parametrize(("X", "y"), SAMPLES)
def test_class_covariances(agrees, X, y):
    """Covariances of small samples."""
    agrees.class_covariances(X, y)


@pytest.mark.parametrize(("X", "y"), SAMPLES)
def test_pooled_covariance(agrees, X, y):
    """Pooled covariance of small samples."""
    agrees.pooled_covariance(X, y)


@pytest.mark.parametrize(
    ("X", "mean", "covariance"),
    [
        (array([[1.0, 2]]), array([1.0, 0]), WIDE),
        (array([[0.0, 0], [1, 1], [3, 0]]), array([1.0, 1]), TILTED),
        (array([[0.0, 0.5], [1, 0]]), array([0.5, 0]), NARROW),
        (array([[0.0, 0, 0], [1, 2, 3]]), array([1.0, 0, 2]), THREE_WAY),
        (array([[0.0], [3]]), array([1.0]), array([[4.0]])),
        case(array([[0.001, 0.002]]), array([0.0, 0]), TILTED / 10**6, feature="small units"),
        case(
            array([[0, 0], [1, 3], [2, 1]]),
            array([1, 2]),
            WHOLE_COVARIANCE,
            feature="integer input",
        ),
    ],
)
def test_mvn_density(agrees, X, mean, covariance):
    """Densities at a few points."""
    agrees.mvn_density(X, mean, covariance)


@pytest.mark.parametrize(
    ("X", "means", "covariance", "priors"),
    [
        (array([[1.0, 1]]), TWO_MEANS, WIDE, EVEN),
        (array([[0.0, 0], [1, 2], [3, 1]]), TWO_MEANS, TILTED, UNEVEN),
        (array([[1.0, 0], [2, 1]]), THREE_MEANS, NARROW, THREE_PRIORS),
        (array([[1.0, 2, 0]]), SOLID_MEANS, THREE_WAY, array([0.9, 0.1])),
        case(
            array([[0, 0], [1, 3]]), WHOLE_MEANS, WHOLE_COVARIANCE, UNEVEN, feature="integer input"
        ),
        case(
            array([[200.0, -100]]),
            TWO_MEANS,
            TILTED,
            UNEVEN,
            feature="a point far from every class",
        ),
    ],
)
def test_lda_scores(agrees, X, means, covariance, priors):
    """Scores at a few points."""
    agrees.lda_scores(X, means, covariance, priors)


@pytest.mark.parametrize(
    ("X", "means", "covariances", "priors"),
    [
        (array([[1.0, 1]]), TWO_MEANS, array([np.eye(2), WIDE]), EVEN),
        (array([[0.0, 0], [1, 2], [3, 1]]), TWO_MEANS, array([TILTED, WIDE]), UNEVEN),
        (array([[1.0, 0], [2, 1]]), THREE_MEANS, array([NARROW, TILTED, WIDE]), THREE_PRIORS),
        (array([[1.0, 2, 0]]), SOLID_MEANS, array([THREE_WAY, np.eye(3)]), array([0.9, 0.1])),
        case(
            array([[0, 0], [1, 3]]),
            WHOLE_MEANS,
            array([WHOLE_COVARIANCE, [[4, 0], [0, 5]]]),
            UNEVEN,
            feature="integer input",
        ),
        case(
            array([[200.0, -100]]),
            TWO_MEANS,
            array([TILTED, WIDE]),
            UNEVEN,
            feature="a point far from every class",
        ),
    ],
)
def test_qda_scores(agrees, X, means, covariances, priors):
    """Scores at a few points."""
    agrees.qda_scores(X, means, covariances, priors)


PREDICTIONS = [
    pytest.param(SIX, np.repeat([0, 1], 3), array([[2.0, 1.5]]), id="two classes"),
    case(WORKED, WORKED_Y, array([[3.0, 1], [2, 2], [2, 0]]), feature="unbalanced classes"),
    case(TEN, TEN_Y, array([[3.0, 2], [2, 3]]), feature="unbalanced classes"),
    case(SOLID, SOLID_Y, array([[2.0, 2, 2], [3, 1, 1]]), feature="unbalanced classes"),
    case(WORKED[SHUFFLED], WORKED_Y[SHUFFLED], array([[2.0, 1]]), feature="unsorted labels"),
    case(WORKED.astype(int), WORKED_Y, array([[3, 2]]), feature="integer input"),
    case(SIX, np.repeat([3, 7], 3), array([[1.5, 2]]), feature=OTHER_LABELS),
    case(SIX, np.repeat(["no", "yes"], 3), array([[1.5, 2]]), feature="text labels"),
    case(
        WORKED,
        WORKED_Y,
        array([[3.0, 1], [900, 0], [-900, 0]]),
        feature="a point far from every class",
    ),
]


@pytest.mark.parametrize(("X", "y", "X_new"), PREDICTIONS)
def test_lda_posterior(agrees, X, y, X_new):
    """Posteriors from small samples."""
    agrees.lda_posterior(X, y, X_new)


@pytest.mark.parametrize(("X", "y", "X_new"), PREDICTIONS)
def test_qda_posterior(agrees, X, y, X_new):
    """Posteriors from small samples."""
    agrees.qda_posterior(X, y, X_new)


@pytest.mark.parametrize(
    ("means", "covariance", "priors"),
    [
        (TWO_MEANS, WIDE, EVEN),
        (array([[1.0], [5]]), array([[2.0]]), EVEN),
        case(TWO_MEANS, TILTED, UNEVEN, feature="unequal priors"),
        case(SOLID_MEANS, THREE_WAY, array([0.9, 0.1]), feature="unequal priors"),
        case(WHOLE_MEANS, WHOLE_COVARIANCE, EVEN, feature="integer input"),
    ],
)
def test_lda_log_odds(agrees, means, covariance, priors):
    """Intercepts and slopes for two classes."""
    agrees.lda_log_odds(means, covariance, priors)


@pytest.mark.parametrize(("X", "y"), SAMPLES)
def test_first_discriminant(agrees, X, y):
    """LD1 of small samples."""
    agrees.first_discriminant(X, y)


@pytest.mark.parametrize(
    ("p", "n_classes", "shared"),
    [(2, 3, True), (2, 3, False), (4, 2, True), (5, 4, False), (50, 2, True), (50, 2, False)],
)
def test_covariance_parameter_count(agrees, p, n_classes, shared):
    """Counts for a few models."""
    agrees.covariance_parameter_count(p, n_classes, shared)
