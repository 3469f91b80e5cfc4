"""Public checks for `lda`: small inputs that you can work through by hand.

`agrees.f(...)` calls your `f` and compares its answer with the expected one.
"""

import numpy as np
import pytest
from numpy import array

from grader.kit import assert_close, case

SAMPLES = [
    pytest.param(array([1.0, 3, 6, 10]), array([0, 0, 1, 1]), id="two classes"),
    pytest.param(array([0.5, 2.5, 4, 8, 11, 15]), array([0, 0, 1, 1, 2, 2]), id="three classes"),
    pytest.param(array([1.0, 2, 6, 7, 11, 12]), array([0, 0, 0, 1, 1, 1]), id="larger classes"),
    case(array([1.0, 3, 5, 8, 11]), array([0, 0, 1, 1, 1]), feature="unbalanced classes"),
    case(
        array([-7.0, -4, -4, -1, 2, 3, 10, 12, 17]),
        array([0, 0, 0, 0, 1, 1, 2, 2, 2]),
        feature="unbalanced classes",
    ),
    case(array([9.0, 1, 5, 2, 4]), array([1, 0, 1, 0, 1]), feature="unsorted labels"),
    case(array([1, 2, 4, 5, 8]), array([0, 0, 1, 1, 1]), feature="integer input"),
    case(
        array([2.0, 4, 6, 9, 12]), array([3, 3, 7, 7, 7]), feature="labels that do not count from 0"
    ),
    case(
        array([2.0, 4, 6, 9, 12]), array(["no", "no", "yes", "yes", "yes"]), feature="text labels"
    ),
]

LECTURE_X = array([-1.6, 0.2, -0.9, -2, -3, 1.9, 1.2, 2.2, 2.7, -0.5, 1.8, 3.3, 5, 3.4, 4.2])
LECTURE_Y = np.repeat([1, 2, 3], 5)


@pytest.mark.parametrize(("x", "y"), SAMPLES)
def test_class_priors(agrees, x, y):
    """Priors of small samples."""
    agrees.class_priors(y)


@pytest.mark.parametrize(("x", "y"), SAMPLES)
def test_class_means(agrees, x, y):
    """Means of small samples."""
    agrees.class_means(x, y)


@pytest.mark.parametrize(("x", "y"), SAMPLES)
def test_class_variances(agrees, x, y):
    """Variances of small samples."""
    agrees.class_variances(x, y)


@pytest.mark.parametrize(("x", "y"), SAMPLES)
def test_pooled_variance(agrees, x, y):
    """Pooled variance of small samples."""
    agrees.pooled_variance(x, y)


@pytest.mark.feature("labels that do not count from 0")
def test_pooled_variance_worked_example(student):
    """The statement's worked example."""
    assert_close(student.pooled_variance(LECTURE_X, LECTURE_Y), 1.467, relative=1e-4)


@pytest.mark.parametrize(
    ("x", "mean", "variance"),
    [
        (array([0.0, 1]), 0.0, 1.0),
        (array([1.0, 3]), 1.0, 4.0),
        (array([-2.0, -1.5, 0]), -2.0, 0.25),
        (array([0.0, 5, 11]), 2.0, 9.0),
        case(array([1, 2, 6]), 3, 2, feature="integer input"),
    ],
)
def test_normal_density(agrees, x, mean, variance):
    """Densities at a few points."""
    agrees.normal_density(x, mean, variance)


@pytest.mark.parametrize(
    ("densities", "priors"),
    [
        (array([[0.1, 0.3]]), array([0.5, 0.5])),
        (array([[0.1, 0.3], [0.4, 0.1]]), array([0.75, 0.25])),
        (array([[0.2, 0.2], [0.1, 0.4], [0.5, 0.1]]), array([0.2, 0.8])),
        (array([[0.1, 0.2, 0.4], [0.6, 0.1, 0.0]]), array([0.5, 0.3, 0.2])),
        case(array([[1e-30, 3e-30], [0.2, 0.1]]), array([0.5, 0.5]), feature="tiny densities"),
    ],
)
def test_bayes_posterior(agrees, densities, priors):
    """Posteriors from small tables of densities."""
    agrees.bayes_posterior(densities, priors)


@pytest.mark.parametrize(
    ("x", "means", "variance", "priors"),
    [
        (array([1.0]), array([0.0, 4]), 2.0, array([0.5, 0.5])),
        (array([0.0, 2, 5]), array([1.0, 3]), 4.0, array([0.2, 0.8])),
        (array([-1.0, 2]), array([-2.0, 1, 3]), 0.5, array([0.5, 0.3, 0.2])),
        (array([0.5, 4]), array([2.0, -1]), 3.0, array([0.9, 0.1])),
        case(array([0, 1, 3]), array([1, 2]), 2, array([0.4, 0.6]), feature="integer input"),
        case(
            array([0.0, 200]),
            array([1.0, 3]),
            2.0,
            array([0.2, 0.8]),
            feature="a point far from every class",
        ),
    ],
)
def test_discriminant_scores(agrees, x, means, variance, priors):
    """Scores at a few points."""
    agrees.discriminant_scores(x, means, variance, priors)


@pytest.mark.parametrize(
    "scores",
    [
        array([[0.0, 1]]),
        array([[0.0, 2], [1, 0]]),
        array([[1.0, 2, 4], [0, -1, 0]]),
        array([[3.0, 1], [-2, -2], [0.5, 2]]),
        case(array([[1, 2, 3], [0, 0, 1]]), feature="integer input"),
        case(array([[1000.0, 1001]]), feature="extreme scores"),
        case(array([[0.0, 1], [-1000, -1002], [900, -900]]), feature="extreme scores"),
    ],
)
def test_posterior(agrees, scores):
    """Probabilities from small tables of scores."""
    agrees.posterior(scores)


@pytest.mark.parametrize(
    ("means", "variance", "priors"),
    [
        (array([1.0, 5]), 1.0, array([0.5, 0.5])),
        case(array([-2.0, 2]), 1.0, array([0.2, 0.8]), feature="unequal priors"),
        case(array([0.0, 3]), 4.0, array([0.75, 0.25]), feature="unequal priors"),
        case(array([6.0, 1]), 0.5, array([0.1, 0.9]), feature="unequal priors"),
        case(array([1, 4]), 3, array([0.5, 0.5]), feature="integer input"),
    ],
)
def test_decision_boundary(agrees, means, variance, priors):
    """Boundaries between two classes."""
    agrees.decision_boundary(means, variance, priors)


PAIRS = array([0.0, 2, 6, 8])
UNBALANCED = array([-4.0, -2, -1, 0, 0, 1, 2, 4, 3, 7]), np.repeat([0, 1], [8, 2])


@pytest.mark.parametrize(
    ("x", "y", "x_new"),
    [
        (PAIRS, array([0, 0, 1, 1]), array([1.0, 5, 9])),
        (array([9.0, 0, 4, 11, 2, 6]), array([1, 2, 0, 1, 2, 0]), array([0.0, 4, 7, 8])),
        case(*UNBALANCED, np.linspace(2.25, 6, 16), feature="unbalanced classes"),
        case(
            PAIRS, array([1, 1, 2, 2]), array([1.0, 7]), feature="labels that do not count from 0"
        ),
        case(
            PAIRS, array([7, 7, 3, 3]), array([1.0, 7]), feature="labels that do not count from 0"
        ),
        case(PAIRS, array(["no", "no", "yes", "yes"]), array([1.0, 7]), feature="text labels"),
        case(array([-3.0, -1, 1, 3]), array([0, 0, 1, 1]), array([0.0, 2]), feature="ties"),
        case(
            PAIRS, array([0, 0, 1, 1]), array([-900.0, 900]), feature="a point far from every class"
        ),
    ],
)
def test_lda_predict(agrees, x, y, x_new):
    """Predictions from small samples."""
    agrees.lda_predict(x, y, x_new)
