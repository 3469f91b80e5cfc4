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


from reference import lab


def points_of(figure):
    return drawn(figure)[0]["points"]


def are_among(wanted, points, tolerance):
    """For each wanted (x, y), whether some point is that close to it."""
    return np.array([np.any(np.all(np.abs(points - each) <= tolerance, axis=1)) for each in wanted])


def random_customers(rng):
    return customers(rng.uniform(1000, 2500, 8), np.arange(8) % 2)


@pytest.mark.exercise('scatter')
def test_labels(student):
    """The axes are labelled."""
    require_labels(student.scatter, "balance", "income")


@pytest.mark.exercise('scatter')
@pytest.mark.weight(2.0)
def test_points(student):
    """It shows every customer."""
    shown = np.unique(points_of(student.scatter).round(1), axis=0)
    assert np.array_equal(shown, np.unique(points_of(lab.scatter).round(1), axis=0))


@pytest.mark.exercise('scatter')
@pytest.mark.weight(2.0)
def test_colours(student):
    """The two classes have different colours."""
    panel = drawn(student.scatter, colours=True)[0]
    is_default = np.isin(panel["points"][:, 1].round(4), lab.cards["income"][lab.y == 1].round(4))
    yes, no = set(panel["colours"][is_default]), set(panel["colours"][~is_default])
    assert yes
    assert no
    assert yes.isdisjoint(no)


@pytest.mark.exercise('boxes')
def test_labels_2(student):
    """The axes are labelled."""
    require_labels(student.boxes, "default", "balance")


@pytest.mark.exercise('boxes')
@pytest.mark.weight(3.0)
def test_quartiles(student):
    """Each class has its quartiles and median, with "No" on the left."""
    across, up = points_of(student.boxes).T
    places = []
    for _, balances in lab.cards.groupby("default")["balance"]:
        is_marked = np.isclose(up[:, None], balances.quantile([0.25, 0.5, 0.75]), rtol=1e-9)
        assert is_marked.any(axis=0).all()
        places.append(across[is_marked.any(axis=1)])
    assert places[0].max() <= places[1].min()
    assert places[0].min() < places[0].max()


@pytest.mark.exercise('mixture')
def test_labels_3(student):
    """It has labels and a legend."""
    require_labels(student.mixture, "x", "density")
    require_legend(student.mixture)


@pytest.mark.exercise('mixture')
@pytest.mark.weight(4.0)
@pytest.mark.hint('Each part is a density times its prior, and the mixture is their sum.')
@pytest.mark.parametrize("priors", [(0.2, 0), (0, 0.8), (0.2, 0.8)])
def test_curves(student, priors):
    """Each of the three curves runs from end to end."""
    across, up = points_of(student.mixture).T
    right = np.exp(-((across[:, None] - [-2, 2]) ** 2) / 2) @ priors / np.sqrt(2 * np.pi)
    on_curve = across[(np.abs(up - right) < 1e-4) & (np.abs(across) <= 5)]
    assert np.diff([-5, *on_curve, 5]).max() < 0.3


@pytest.mark.exercise('lda')
def test_two_customers(agrees):
    """Its probabilities for a student, and for another customer."""
    agrees.lda.predict_proba(customers([2000.0, 2000.0], [1, 0]))


@pytest.mark.exercise('lda')
@pytest.mark.weight(3.0)
def test_new_customers(agrees, rng):
    """Its probabilities for other customers."""
    agrees.lda.predict_proba(random_customers(rng))


@pytest.mark.exercise('logistic')
def test_two_customers_2(agrees):
    """Its probabilities for a student, and for another customer."""
    agrees.logistic.predict_proba(customers([2000.0, 2000.0], [1, 0]))


@pytest.mark.exercise('logistic')
@pytest.mark.weight(3.0)
def test_new_customers_2(agrees, rng):
    """Its probabilities for other customers."""
    agrees.logistic.predict_proba(random_customers(rng))


@pytest.mark.exercise('residuals')
def test_values(agrees):
    """Every customer's residual."""
    agrees.residuals


@pytest.mark.exercise('deviance_drop')
@pytest.mark.weight(3.0)
def test_drop(agrees):
    """The drop in deviance."""
    agrees.deviance_drop


@pytest.mark.exercise('deviance_drop')
@pytest.mark.hint('Both models have an intercept.')
def test_degrees(agrees):
    """Its degrees of freedom."""
    agrees.degrees_of_freedom


@pytest.mark.exercise('heat_map')
def test_labels_4(student):
    """One axis is the truth, and the other the prediction."""
    is_true_across = "true" in drawn(student.heat_map)[0]["x label"].lower()
    words = ("true", "predicted") if is_true_across else ("predicted", "true")
    require_labels(student.heat_map, *words)


@pytest.mark.exercise('heat_map')
@pytest.mark.weight(3.0)
@pytest.mark.hint('The rows of the matrix go with the label of the y axis.')
def test_counts(student):
    """The counts are where the labels say."""
    panel, right = drawn(student.heat_map)[0], drawn(lab.heat_map)[0]["cells"][0]
    is_true_across = "true" in panel["x label"].lower()
    assert np.array_equal(panel["cells"][0], right.T if is_true_across else right)


@pytest.mark.exercise('power')
@pytest.mark.parametrize("rate", ["type_1_error", "type_2_error", "power"])
def test_rates(agrees, rate):
    """The three rates."""
    getattr(agrees, rate)


@pytest.mark.exercise('error_curves')
def test_labels_5(student):
    """It has labels and a legend."""
    require_labels(student.error_curves, "threshold", "error")
    require_legend(student.error_curves)


@pytest.mark.exercise('error_curves')
@pytest.mark.weight(3.0)
@pytest.mark.parametrize("curve", range(3))
def test_curves_2(student, curve):
    """Each of the three curves has its value at every threshold."""
    wanted = lab.error_curves.axes[0].lines[curve].get_xydata()
    assert are_among(wanted, points_of(student.error_curves), 2e-4).all()


@pytest.mark.exercise('roc')
def test_labels_6(student):
    """The axes are labelled."""
    require_labels(student.roc, "false positive", "true positive")


@pytest.mark.exercise('roc')
@pytest.mark.weight(4.0)
def test_curve(student):
    """It follows the curve, from one corner to the other."""
    shown, right = points_of(student.roc), points_of(lab.roc)
    shown = shown[np.abs(shown[:, 0] - shown[:, 1]) > 1e-9]  # the rest is the diagonal
    across, up = np.vstack([[0, 0], shown, [1, 1]]).T
    # A point's distance along the diagonal says where on the curve it should be.
    assert np.allclose(up, np.interp(across + up, right.sum(axis=1), right[:, 1]), atol=0.005)
    assert abs(np.trapezoid(up, across) - lab.auc) < 0.005


@pytest.mark.exercise('roc')
@pytest.mark.weight(2.0)
def test_area(agrees):
    """The area under it."""
    agrees.auc
