# Generated from the source notebook. Edit that, and run `statgrade stubs`.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import pytest
import numpy as np


import numpy as np
import pandas as pd

from grader.kit import Mismatch, drawn


def require(condition, problem):
    if not condition:
        raise Mismatch(problem)


def require_labels(figure, x="", y=""):
    """The first panel shows something, and its axes have labels with these words in them."""
    panel = drawn(figure)[0]
    require(len(panel["points"]) or panel["cells"], "nothing is drawn on it")
    for axis, word in {"x label": x, "y label": y}.items():
        require(panel[axis], f"it has no {axis}")
        require(word in panel[axis].lower(), f"its {axis} does not say '{word}'")


def require_legend(figure):
    whole = figure.figure  # it may be an `Axes`
    require(whole.axes[0].get_legend() is not None or len(whole.legends), "it has no legend")


def customers(balances, students):
    return pd.DataFrame({"balance": balances, "student": students})


@pytest.mark.exercise('scatter')
def test_labels(student):
    """The axes are labelled."""
    require_labels(student.scatter, "balance", "income")


@pytest.mark.exercise('boxes')
def test_labels_2(student):
    """The axes are labelled."""
    require_labels(student.boxes, "default", "balance")


@pytest.mark.exercise('mixture')
def test_labels_3(student):
    """It has labels and a legend."""
    require_labels(student.mixture, "x", "density")
    require_legend(student.mixture)


@pytest.mark.exercise('lda')
def test_two_customers(agrees):
    """Its probabilities for a student, and for another customer."""
    agrees.lda.predict_proba(customers([2000.0, 2000.0], [1, 0]))


@pytest.mark.exercise('logistic')
def test_two_customers_2(agrees):
    """Its probabilities for a student, and for another customer."""
    agrees.logistic.predict_proba(customers([2000.0, 2000.0], [1, 0]))


@pytest.mark.exercise('residuals')
def test_form(student):
    """There is one for each customer, between -1 and 1."""
    values = np.ravel(student.residuals)
    require(len(values) == 10_000, f"there are {len(values)} of them, not 10,000")
    require(np.abs(values).max() < 1, f"one has the size {np.abs(values).max():.2f}")
    require(np.median(values) < 0, "most are positive, though most customers have y = 0")


@pytest.mark.exercise('deviance_drop')
def test_form_2(student):
    """The drop is a large part of the null deviance."""
    drop = student.deviance_drop
    require(1000 < drop < 2000, f"a drop of {drop:.4g} is far from the lectures' figures")
    require(student.degrees_of_freedom in range(1, 10), "`degrees_of_freedom` is a small count")


@pytest.mark.exercise('heat_map')
def test_labels_4(student):
    """One axis is the truth, and the other the prediction."""
    is_true_across = "true" in drawn(student.heat_map)[0]["x label"].lower()
    words = ("true", "predicted") if is_true_across else ("predicted", "true")
    require_labels(student.heat_map, *words)


@pytest.mark.exercise('power')
def test_form_3(student):
    """They are fractions, and two of them add up to 1."""
    rates = student.type_1_error, student.type_2_error, student.power
    require(all(0 < rate < 1 for rate in rates), "each must be between 0 and 1")
    require(abs(rates[1] + rates[2] - 1) < 1e-3, "a default is either missed or caught")


@pytest.mark.exercise('error_curves')
def test_labels_5(student):
    """It has labels and a legend."""
    require_labels(student.error_curves, "threshold", "error")
    require_legend(student.error_curves)


@pytest.mark.exercise('roc')
def test_labels_6(student):
    """The axes are labelled."""
    require_labels(student.roc, "false positive", "true positive")
