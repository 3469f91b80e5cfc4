"""The `multivariate` reference against R's MASS, the lectures' figures, and awkward data."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from reference import multivariate
from tests.support import COURSE, examining, lost

ROOT = Path(__file__).parents[2]
GOLDEN = json.loads((ROOT / "tests/data/golden.json").read_text(encoding="utf-8"))
DEFAULT = pd.read_csv(ROOT / "exercises/data/Default.csv").eval("studentYes = student == 'Yes'")
Y = DEFAULT["default"]
POSTERIORS = {"lda": multivariate.lda_posterior, "qda": multivariate.qda_posterior}
WORKED = np.array([[0, 0], [2, 1], [1, 2], [3, 1], [7, 1], [5, 0], [5, 2]])
WORKED_Y = [1, 1, 1, 2, 2, 2, 2]


def confusion(method, columns, threshold):
    """TN, FN, FP and TP on the training data."""
    predicted = POSTERIORS[method](DEFAULT[columns], Y, DEFAULT[columns])[:, 1] >= threshold
    return pd.crosstab(predicted, Y).to_numpy().ravel().tolist()


def upright(direction):
    return direction * np.sign(direction[0])


@pytest.mark.parametrize("method", POSTERIORS)
@pytest.mark.parametrize("name", GOLDEN["lda"])
def test_predictions_match_mass(method, name):
    r = GOLDEN[method][name]
    X = DEFAULT[r["features"]]
    assert_allclose(multivariate.class_mean_vectors(X, Y), r["means_class_by_feature"])
    assert_allclose(POSTERIORS[method](X, Y, X[:10]), r["first_10_posteriors_row_by_class"])
    for threshold in (0.5, 0.2):
        counts = [r[f"confusion_at_{threshold}"][cell] for cell in ("tn", "fn", "fp", "tp")]
        assert confusion(method, r["features"], threshold) == counts


@pytest.mark.parametrize("name", GOLDEN["lda"])
def test_estimates_match_mass(name):
    lda, qda = GOLDEN["lda"][name], GOLDEN["qda"][name]
    X = DEFAULT[lda["features"]]
    means, pooled = multivariate.class_mean_vectors(X, Y), multivariate.pooled_covariance(X, Y)
    assert_allclose(pooled, lda["pooled_covariance_n_minus_K"])
    covariances = list(qda["class_covariances_nk_minus_1"].values())
    assert_allclose(multivariate.class_covariances(X, Y), covariances)
    assert_allclose(upright(multivariate.first_discriminant(X, Y)), lda["scaling_LD1"])

    posteriors, priors = np.array(lda["first_10_posteriors_row_by_class"]), lda["priors"]
    log_odds = np.log(posteriors[:, 1] / posteriors[:, 0])
    intercept, slopes = multivariate.lda_log_odds(means, pooled, priors)
    assert_allclose(intercept + X[:10].to_numpy(float) @ slopes, log_odds)
    scores = multivariate.lda_scores(X[:10], means, pooled, priors)
    assert_allclose(scores[:, 1] - scores[:, 0], log_odds)


def test_lda_on_balance_and_student():
    columns = ["balance", "studentYes"]
    direction = upright(multivariate.first_discriminant(DEFAULT[columns], Y))
    assert direction.round(9).tolist() == [0.002244397, -0.249059498]
    assert confusion("lda", columns, 0.5) == [9644, 252, 23, 81]
    assert confusion("lda", columns, 0.2) == [9432, 138, 235, 195]


def test_lda_with_income():
    tn, fn, fp, tp = confusion("lda", ["balance", "studentYes", "income"], 0.5)
    assert (round(fp / (fp + tn), 9), round(fn / (fn + tp), 7)) == (0.002275784, 0.7627628)


def test_fifteen_points():
    r = GOLDEN["three_class_1d_example"]
    X, y = np.array(r["x"])[:, None], r["y"]
    for at in (r["at_x_2"], r["at_x_6"]):
        assert_allclose(multivariate.lda_posterior(X, y, [[at["x"]]]), [at["posterior"]])
        assert_allclose(multivariate.qda_posterior(X, y, [[at["x"]]]), [at["qda_posterior"]])
    (direction,) = upright(multivariate.first_discriminant(X, y))
    assert round((6 - X.mean()) * direction, 6) == 3.968523


def test_fifty_predictors():
    assert multivariate.covariance_parameter_count(50, 2, shared=True) == 1275
    assert multivariate.covariance_parameter_count(50, 2, shared=False) == 2550


def test_density_of_a_tilted_normal():
    # The determinant is 3, and the squared distances are 0, 2/3 and 2.
    density = multivariate.mvn_density([[0, 0], [1, 1], [1, -1]], [0, 0], [[2, 1], [1, 2]])
    assert_allclose(density, np.exp([0, -1 / 3, -1]) / (2 * np.pi * np.sqrt(3)))


def test_worked_example():
    means = multivariate.class_mean_vectors(WORKED, WORKED_Y)
    pooled = multivariate.pooled_covariance(WORKED, WORKED_Y)
    intercept, slopes = multivariate.lda_log_odds(means, pooled, [3 / 7, 4 / 7])
    direction = upright(multivariate.first_discriminant(WORKED, WORKED_Y))
    halfway = [posterior(WORKED, WORKED_Y, [[3, 1]])[0, 1] for posterior in POSTERIORS.values()]
    assert_allclose(pooled, [[2, 0.2], [0.2, 0.8]])
    figures = np.round([intercept, *slopes, *direction, *halfway], 3)
    assert figures.tolist() == [-5.353, 2.051, -0.513, 0.716, -0.179, 0.571, 0.855]


@pytest.mark.parametrize("method", POSTERIORS)
@pytest.mark.parametrize(("scale", "shift"), [([1e-9, 1e9], 0), (1e-100, 0), (1, 1e9)])
def test_units_do_not_change_the_posterior(method, scale, shift):
    moved, posterior = WORKED * np.array(scale) + shift, POSTERIORS[method]
    assert_allclose(posterior(moved, WORKED_Y, moved), posterior(WORKED, WORKED_Y, WORKED))


def test_scores_against_the_first_class_get_full_marks():
    code = """
def lda_scores(X, means, covariance, priors):
    slopes = (means - means[0]) @ np.linalg.inv(covariance)
    midpoints = (means + means[0]) / 2
    return X @ slopes.T - np.sum(slopes * midpoints, axis=1) + np.log(priors / priors[0])
"""
    with examining(COURSE, "multivariate") as grade:
        assert not lost(grade(code))
