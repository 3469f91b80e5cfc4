"""The `logistic` reference against R's `glm`, the lectures' figures, and awkward data."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from grader.authoring.synthetic import splice
from reference import logistic
from tests.support import COURSE, examining, lost

ROOT = Path(__file__).parents[2]
GOLDEN = json.loads((ROOT / "tests/data/golden.json").read_text(encoding="utf-8"))
DEFAULT = pd.read_csv(ROOT / "exercises/data/Default.csv").eval("studentYes = student == 'Yes'")
OJ = pd.read_csv(ROOT / "exercises/data/OJ.csv")
DEFAULTED = DEFAULT["default"] == "Yes"
STEPS, STEPS_Y = np.arange(1.0, 6)[:, None], np.array([0, 0, 1, 0, 1])


def data(name):
    """The predictors and outcome of one of R's models, left as pandas objects."""
    frame, y = (OJ, OJ["Purchase"] == "CH") if name.startswith("oj") else (DEFAULT, DEFAULTED)
    return frame[GOLDEN["glm"][name]["terms"][1:]], y


def assert_printed(values, figures):
    """Each value rounds to its figure, at the number of digits that the figure shows."""
    for value, figure in zip(np.atleast_1d(values), figures.split(), strict=True):
        digits = figure.split("e")[0].replace(".", "").lstrip("-0")
        assert float(f"{value:.{len(digits)}g}") == float(figure)


@pytest.mark.parametrize("name", GOLDEN["glm"])
def test_matches_glm(name):
    (X, y), r = data(name), GOLDEN["glm"][name]
    beta, iterations = logistic.fisher_scoring(X, y)
    assert iterations == r["fisher_scoring_iterations"]
    assert_allclose(beta, list(r["coef"].values()), rtol=1e-9)
    assert_allclose(logistic.odds_ratio(beta, 1), list(r["odds_ratio"].values()))
    for values, key in zip(logistic.wald_tests(beta, X), ["se", "z", "p"], strict=True):
        assert_allclose(values, list(r["at_exact_optimum"][key].values()), rtol=1e-5, atol=1e-300)

    p, fit = logistic.predict_probability(beta, X), logistic.log_likelihood(beta, X, y)
    assert_allclose(p[:10], r["first_10_fitted"])
    assert_allclose(logistic.deviance_residuals(y, p)[:10], r["first_10_deviance_residuals"])
    assert_allclose(fit, r["loglik"])
    assert_allclose(logistic.deviance(y, p), r["residual_deviance"])
    assert_allclose(logistic.null_deviance(y), r["null_deviance"])
    assert_allclose(logistic.aic(fit, len(beta)), r["aic"])
    assert_allclose(logistic.bic(fit, len(beta), len(y)), r["bic"])

    new = pd.DataFrame(r["predictions"])
    new["studentYes"] = new.get("student") == "Yes"
    predicted = logistic.predict_probability(beta, new[X.columns])
    assert_allclose(predicted, new["probability"])
    assert_allclose(logistic.odds(predicted), new["odds"])
    assert_allclose(logistic.logit(predicted), new["log_odds"])


@pytest.mark.parametrize("name", GOLDEN["linear_probability_model"])
def test_linear_fit_matches_lm(name):
    expected = GOLDEN["linear_probability_model"][name]["coef"]
    assert_allclose(logistic.linear_probability_fit(*data(name)), list(expected.values()))


def test_linear_fit_on_balance():
    intercept, slope = logistic.linear_probability_fit(*data("default_balance"))
    assert_printed([-intercept / slope, intercept + slope * DEFAULT["balance"].max()], "579 0.27")


def test_default_on_balance():
    X, y = data("default_balance")
    beta, iterations = logistic.fisher_scoring(X, y)
    errors, z, _ = logistic.wald_tests(beta, X)
    p = logistic.predict_probability(beta, X)
    assert iterations == 8
    assert_printed([*beta, *errors, *z], "-10.6513 0.005499 0.3612 0.0002204 -29.49 24.95")
    assert_printed([logistic.null_deviance(y), logistic.deviance(y, p)], "2920.6 1596.5")
    assert_printed(logistic.aic(logistic.log_likelihood(beta, X, y), 2), "1600.5")
    quartiles = np.quantile(logistic.deviance_residuals(y, p), np.linspace(0, 1, 5))
    assert_printed(quartiles, "-2.2697 -0.1465 -0.0589 -0.0221 3.7589")
    assert_printed(logistic.predict_probability(beta, [[1000], [2000]]), "0.005752 0.586")


def test_default_on_student():
    beta = logistic.fit_logistic(*data("default_student"))
    assert_printed(beta, "-3.50413 0.40489")
    assert_printed(logistic.predict_probability(beta, [[1], [0]]), "0.0431 0.0292")


def test_default_on_everything():
    X, y = data("default_balance_income_student")
    beta = logistic.fit_logistic(X, y)
    fit = logistic.log_likelihood(beta, X, y)
    assert_printed(beta, "-10.869 0.005737 3.033e-06 -0.6468")
    assert_printed([-2 * fit, logistic.aic(fit, 4)], "1571.5 1579.5")
    customers = [[1500, 40000, 1], [1500, 40000, 0]]
    assert_printed(logistic.predict_probability(beta, customers), "0.058 0.105")


def test_default_on_balance_and_student():
    X, y = data("default_balance_student")
    predicted = logistic.predict_probability(logistic.fit_logistic(X, y), X) >= 0.5
    assert pd.crosstab(predicted, y).to_numpy().tolist() == [[9628, 228], [39, 105]]


def test_worked_example():
    X, y = np.repeat([[0], [1]], 4, axis=0), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    beta = np.zeros(2)
    for row in ["-1 2 9.012", "-1.0963 2.1927 8.997", "-1.0986 2.1972 8.997"]:
        beta += np.linalg.solve(logistic.fisher_information(beta, X), logistic.gradient(beta, X, y))
        assert_printed([*beta, -2 * logistic.log_likelihood(beta, X, y)], row)
    assert_printed(np.transpose(logistic.wald_tests(beta, X))[1], "1.633 1.346 0.178")


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (STEPS, [0, 0, 1, 1, 1]),
        (STEPS * 1e-9, [1, 0, 0, 0, 0]),
        (STEPS + 1e8, [0, 0, 0, 1, 1]),
        (STEPS, [1, 1, 1, 1, 1]),
        ([[0], [1], [2], [2.000001], [50]], [0, 0, 0, 1, 1]),
        ([[0, 1], [5, 6], [9, 9.1], [1, 0], [6, 5], [4, 3.9]], [0, 0, 0, 1, 1, 1]),
    ],
)
def test_separation_is_refused(X, y):
    with pytest.raises(ValueError, match="perfectly separated"):
        logistic.fit_logistic(X, y)


@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1, 1e8)])
def test_units_change_only_the_units(scale, shift):
    moved = STEPS * scale + shift
    beta, plain = logistic.fit_logistic(moved, STEPS_Y), logistic.fit_logistic(STEPS, STEPS_Y)
    assert_allclose(beta[1] * scale, plain[1], rtol=1e-6)
    z, plain_z = logistic.wald_tests(beta, moved)[1], logistic.wald_tests(plain, STEPS)[1]
    assert_allclose(z[1], plain_z[1], rtol=1e-6)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        pytest.param([[1], [2], [3], [4], [1e4]], [0, 1, 0, 1, 1], id="a far point"),
        pytest.param([[0], [1], [2.001], [2], [3], [4]], [0, 0, 0, 1, 1, 1], id="a tiny overlap"),
        pytest.param([[0], [1], [2], [2], [3], [4]], [0, 0, 0, 1, 1, 1], id="touching classes"),
        pytest.param(
            [[-100, 2], [20, 100], [2, 20], [1, 2], [2, 1], [2, 0]],
            [1, 1, 1, 1, 0, 1],
            id="full steps diverge",
        ),
    ],
)
def test_hard_data_are_fitted(X, y):
    assert_allclose(logistic.gradient(logistic.fit_logistic(X, y), X, y), 0, atol=1e-6)


@pytest.mark.parametrize("second", [STEPS * 3 + 1, np.ones((5, 1)), np.zeros((5, 1))])
def test_collinear_predictors_are_refused(second):
    with pytest.raises(ValueError, match="linear combination"):
        logistic.fit_logistic(np.hstack([STEPS, second]), STEPS_Y)


NEWTON = """
def fit_logistic(X, y):
    D = np.column_stack([np.ones(len(X)), X])
    beta = np.zeros(D.shape[1])
    for _ in range(40):
        p = 1 / (1 + np.exp(-np.clip(D @ beta, -{clip}, {clip})))
        step = np.linalg.solve(D.T * np.maximum(p * (1 - p), 1e-10) @ D, D.T @ (y - p))
        beta += step
        if {separated}:
            raise ValueError("separated")
        if {stop}:
            break
    return beta
"""


def newton(clip=500, stop="False", separated="np.all((D @ beta > 0) == y)"):
    return NEWTON.format(clip=clip, stop=stop, separated=separated)


def imperfect(grade, code):
    """The exercises that lose marks, without the time that explaining them takes."""
    marks = grade.marks(splice(grade.solution, code))
    return {name for name, each in marks.items() if not each.perfect}


@pytest.fixture(scope="module")
def grade():
    with examining(COURSE, "logistic") as grader:
        yield grader


@pytest.mark.parametrize(
    "code",
    [
        newton(),
        newton(clip=30, stop="np.abs(step).max() < 1e-8"),
        newton(clip=35, stop="np.abs(step).mean() < 1e-4"),
        newton(clip=40, separated="np.allclose(p, y, atol=1e-4)"),
        newton(clip=50, stop="np.abs(D.T @ (y - p)).max() < 1e-6"),
    ],
    ids=["fixed steps", "largest step", "mean step", "perfect fit", "small gradient"],
)
def test_sound_fitting_styles_get_full_marks(grade, code):
    assert not lost(grade(code))


@pytest.mark.parametrize("sign", ["np.abs(beta).max() > 100", "np.min(p * (1 - p)) < 1e-10"])
def test_guessing_at_separation_loses_marks(grade, sign):
    assert imperfect(grade, newton(separated=sign)) == {"fit_logistic"}


def test_a_product_of_probabilities_loses_marks_on_a_long_sample(grade):
    code = "def deviance(y, p):\n    return -2 * np.log(np.prod(p**y * (1 - p) ** (1 - y)))\n"
    assert imperfect(grade, code) == {"deviance"}
