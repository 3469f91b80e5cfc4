"""The `lab` reference against the lectures, and its checks against figures that are wrong."""

import json

import pytest
from pytest import approx

from grader.grading.course_code import import_solution, running_here
from tests.course.marking import imperfect
from tests.support import COURSE, ROOT, examining, exercise, lost

GOLDEN = json.loads((ROOT / "tests/data/golden.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def lab():
    with running_here(COURSE, COURSE.assignment("lab")):
        return import_solution(COURSE, "lab")


@pytest.fixture(scope="module")
def grader():
    with examining(COURSE, "lab") as grader:
        yield grader


def edited(grader, *edits):
    source = grader.solution
    for old, new in edits:
        assert old in source
        source = source.replace(old, new, 1)
    return source


def test_the_logistic_fit_is_that_of_r(lab):
    r = GOLDEN["glm"]["default_balance_student"]
    coefficients = [*lab.logistic.intercept_, *lab.logistic.coef_[0]]
    assert coefficients == approx(list(r["at_exact_optimum"]["coef"].values()), rel=1e-5)
    assert lab.deviance_drop == approx(r["null_deviance"] - r["residual_deviance"])
    assert lab.residuals.sum() == approx(0, abs=1e-2)


def test_lda_is_that_of_the_lectures_but_for_its_divisor(lab):
    assert abs(lab.lda.scalings_[:, 0]) == approx([0.002244397, 0.249059498], rel=2e-4)
    assert lab.heat_map.axes[0].images[0].get_array().tolist() == [[9644, 23], [252, 81]]
    assert lab.power == approx(195 / 333)
    assert lab.type_1_error == approx(235 / 9667, abs=1.01 / 9667)


WRONG_FIGURES = {
    "one thing missing": [
        ("s=4, label=label", "s=4, label=label, color='red'"),
        ('classes = ["No", "Yes"]', 'classes = ["Yes", "No"]'),
        ("first = 0.2 *", "first = 1 *"),
        ("y, lda.predict(X), ax=ax", "lda.predict(X), y, ax=ax"),
        ("is_wrong[:, y == 1].mean(axis=1)", "is_wrong[:, y == 1].sum(axis=1) / len(y)"),
        ("metrics.roc_curve(y, scores)", "metrics.roc_curve(y, lda.predict(X))"),
    ],
    "other data": [
        ('cards.groupby("default"):', 'cards.head(500).groupby("default"):'),
        ('[cards["balance"][cards', '[cards["income"][cards'),
        ("np.linspace(-5, 5, 201)", "np.linspace(-5, 5, 9)"),
        ("lda.predict(X), ax=ax", "lda.predict(X), normalize='true', ax=ax"),
        ("flags = lda.predict_proba", "flags = logistic.predict_proba"),
        (
            "ax.plot(false_positive_rate, true_positive_rate)",
            "ax.plot(true_positive_rate, false_positive_rate)",
        ),
    ],
}
WRITTEN = {"your_figure", "when_lda"}


@pytest.mark.parametrize("kind", WRONG_FIGURES)
def test_a_wrong_figure_loses_marks(grader, kind):
    figures = {"scatter", "boxes", "mixture", "heat_map", "error_curves", "roc"}
    assert imperfect(grader, edited(grader, *WRONG_FIGURES[kind])) == figures


def test_swapped_legend_labels_lose_marks(grader):
    source = edited(
        grader,
        ('ax.legend(title="default")', 'ax.legend(["Yes", "No"])'),
        ('first, label="class 1"', 'first, label="class 2"'),
        ('second, label="class 2"', 'second, label="class 1"'),
        ('0].mean(axis=1), label="type I"', '0].mean(axis=1), label="type II"'),
        ('1].mean(axis=1), label="type II"', '1].mean(axis=1), label="type I"'),
    )
    assert imperfect(grader, source) == {"scatter", "mixture", "error_curves"}


def test_a_penalised_fit_is_named_and_costs_only_its_own_marks(grader):
    result = grader.whole(edited(grader, ('C=np.inf, solver="newton-cholesky"', "")))
    assert lost(result) - WRITTEN == {"logistic"}
    assert exercise(result, "logistic").diagnosis.id == "penalised"
