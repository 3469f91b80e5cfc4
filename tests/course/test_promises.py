"""Functions that are right on ordinary input, but break a promise of their stub."""

import pytest

from grader.authoring.synthetic import splice
from tests.course.marking import imperfect
from tests.support import COURSE, examining

BROKEN = {
    "lda": {
        "normal_density": """
def normal_density(x, mean, variance):
    variance = max(variance, 1e-9)
    return np.exp(-(x - mean) ** 2 / (2 * variance)) / np.sqrt(2 * np.pi * variance)
""",
    },
    "multivariate": {
        "class_covariances": """
def class_covariances(X, y):
    return np.array([np.cov(X[y == k].T) for k in np.unique(y)])
""",
        "mvn_density": """
def mvn_density(X, mean, covariance):
    distances = np.sum((X - mean) @ np.linalg.inv(covariance) * (X - mean), axis=1)
    size = max(np.linalg.det(covariance), 1e-6)
    return np.exp(-distances / 2) / np.sqrt((2 * np.pi) ** len(mean) * size)
""",
    },
    "logistic": {
        "fisher_information": """
def fisher_information(beta, X):
    p = predict_probability(beta, X)
    return _design(X).T @ np.diag(p * (1 - p)) @ _design(X)
""",
        "fit_logistic": """
def fit_logistic(X, y):
    beta, D = np.zeros(X.shape[1] + 1), _design(X)
    for _ in range(1000):
        p = predict_probability(beta, X)
        step = np.linalg.solve(D.T * (p * (1 - p)) @ D, D.T @ (y - p))
        beta = beta + step
        if np.abs(D @ step).max() < 1e-8:
            break
    return beta
""",
    },
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_promise_loses_marks(name):
    with examining(COURSE, name) as grader:
        source = splice(grader.solution, "".join(BROKEN[name].values()))
        assert imperfect(grader, source) == set(BROKEN[name])
