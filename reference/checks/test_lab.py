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


import re
from functools import partial

from reference import lab


def points_of(figure):
    return drawn(figure)[0]["points"]


def are_among(wanted, points, tolerance):
    """For each wanted (x, y), whether some point is that close to it."""
    return np.array([np.any(np.all(np.abs(points - each) <= tolerance, axis=1)) for each in wanted])


def label_of(figure, is_on_it):
    """What the legend calls the series that has the most points which pass this test."""
    series = [each for each in drawn(figure)[0]["series"] if each["kind"] in ("line", "points")]
    best = max(series, key=lambda each: is_on_it(each["rows"]).sum())
    assert is_on_it(best["rows"]).any()
    return best["label"].lower()


def require_no_mix_up(labels, patterns):
    """The wording is free. But no label may fit another series' pattern, and not its own."""
    for label, own in zip(labels, patterns, strict=True):
        fitting = [pattern for pattern in patterns if re.search(pattern, label)]
        require(own in fitting or len(fitting) != 1, f"the legend's '{label}' is on the wrong data")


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


@pytest.mark.exercise('scatter')
@pytest.mark.weight(2.0)
def test_legend(student):
    """A legend, if there is one, names each class rightly."""
    incomes = [lab.cards["income"][lab.y == event].round(4) for event in (0, 1)]
    labels = [
        label_of(student.scatter, lambda rows, own=own: np.isin(rows[:, 1].round(4), own))
        for own in incomes
    ]
    no = r"\b(no|not|(?<!\.)0|false)\b|\bnon|n't"
    require_no_mix_up(labels, [no, rf"^(?!.*({no})).*(\b(yes|1|true)\b|default)"])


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


def is_on_density(rows, priors):
    right = np.exp(-((rows[:, :1] - [-2, 2]) ** 2) / 2) @ priors / np.sqrt(2 * np.pi)
    return np.abs(rows[:, 1] - right) < 1e-4


@pytest.mark.exercise('mixture')
@pytest.mark.weight(4.0)
@pytest.mark.hint('Each part is a density times its prior, and the mixture is their sum.')
def test_legend_2(student):
    """The legend says which curve is which."""
    labels = [
        label_of(student.mixture, lambda rows, priors=priors: is_on_density(rows, priors))
        for priors in [(0.2, 0), (0, 0.8), (0.2, 0.8)]
    ]
    assert len(set(labels) - {""}) == 3
    # Students may count the classes from 0 or from 1.
    part = r"(class|part|component|f|pi)[ _{]*"
    first = 0 if any(re.search(rf"{part}0(?![.\d])", label) for label in labels) else 1
    patterns = [
        rf"{part}{first}(?![.\d])|first|left|[-−]2\b|0\.2",
        rf"{part}{first + 1}(?![.\d])|second|right|(?<![-−.\d^])2(?![.\d])|0\.8",
        r"^(?!.*(class|part|component)).*(mix|sum|total|both|combined|\+)",
    ]
    require_no_mix_up(labels, patterns)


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


@pytest.mark.exercise('error_curves')
@pytest.mark.weight(3.0)
def test_legend_3(student):
    """The legend says which curve is which."""
    labels = [
        label_of(student.error_curves, partial(are_among, points=line.get_xydata(), tolerance=2e-4))
        for line in lab.error_curves.axes[0].lines
    ]
    assert len(set(labels) - {""}) == 3
    patterns = [
        r"overall|total|^(all|error|error rate)$",
        r"(\b|_)i(\b|_)|type[ _-]*(1|one|i(?!i))|false[ _-]pos|fpr|alpha",
        r"(\b|_)ii(\b|_)|type[ _-]*(2|two|ii)|false[ _-]neg|fnr|beta",
    ]
    require_no_mix_up(labels, patterns)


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
