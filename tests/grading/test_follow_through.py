"""One mistake costs once, and a stand-in never does anybody's work for them."""

import pytest

from grader.authoring.synthetic import splice
from tests.support import COURSE, examining, exercise, lost

NO_PRIOR = "def discriminant_scores(x, m, v, p):\n    return np.outer(x, m) / v - m**2 / (2 * v)\n"


def test_a_caller_is_regraded_with_the_reference_for_its_helper(lda):
    result = lda(NO_PRIOR)
    predict = exercise(result, "lda_predict")
    assert lost(result) == {"discriminant_scores"}
    assert (predict.stand_ins, predict.diagnosis) == (["discriminant_scores"], None)
    assert "stood in for yours" in lda.page(result)


def test_the_callers_own_mistake_is_still_named(lda):
    result = lda(
        NO_PRIOR + "def lda_predict(x, y, x_new):\n"
        "    fit = class_means(x, y), pooled_variance(x, y), class_priors(y)\n"
        "    return discriminant_scores(x_new, *fit).argmax(axis=1)\n"
    )
    predict = exercise(result, "lda_predict")
    assert (predict.score, predict.diagnosis.id) == (8.18, "returns-position")


def test_it_reaches_through_helpers_and_to_later_exercises(lda):
    result = lda(
        "def posterior(scores):\n    return (\n"
        "def logged(table):\n    return posterior(np.log(table))\n"
        "def bayes_posterior(densities, priors):\n    return logged(densities * priors)\n"
    )
    assert lost(result) == {"posterior"}


@pytest.mark.parametrize(
    "code",
    [
        "def posterior(s):\n    return posterior(s)\n",
        "def posterior(s):\n    return bayes_posterior(np.exp(s), np.ones(s.shape[1]))\n"
        "def bayes_posterior(d, p):\n    return posterior(np.log(d * p))\n",
        # Keep the stand-in that is lent to a caller, and use it as one's own.
        "KEPT = []\ndef posterior(s):\n    return KEPT[0](s)\n"
        "def bayes_posterior(d, p):\n    KEPT.append(posterior)\n"
        "    return posterior(np.log(d * p))\n",
    ],
)
def test_a_stand_in_earns_nothing_for_its_own_exercise(lda, code):
    assert exercise(lda(code), "posterior").score == 0


def test_the_references_code_is_not_in_the_students_process(lda):
    result = lda(
        NO_PRIOR + "def lda_predict(x, y, x_new):\n"
        "    discriminant_scores(x_new, np.ones(2), 1.0, np.ones(2))\n"
        "    print(discriminant_scores.__code__.co_names, discriminant_scores.__doc__)\n"
    )
    printed = exercise(result, "lda_predict").example.printed
    assert "HelperCall" in printed
    assert "outer" not in printed


def test_outrageous_arguments_to_a_stand_in_harm_only_their_sender(lda):
    result = lda(
        NO_PRIOR + "def lda_predict(x, y, x_new):\n"
        "    return discriminant_scores(np.ones(20_000), np.ones(20_000), 1.0, 1.0)\n"
    )
    assert lost(result) == {"discriminant_scores", "lda_predict"}
    assert lost(lda(NO_PRIOR)) == {"discriminant_scores"}


@pytest.fixture(scope="module")
def credit():
    with examining(COURSE, "credit") as grader:
        yield grader


@pytest.mark.parametrize("earlier", ["wrong", "missing"])
def test_it_works_across_modules(credit, earlier):
    files = {"credit.py": credit.solution}
    if earlier == "wrong":
        files |= {
            f"{name}.py": COURSE.solution(name).read_text()
            for name in credit.assignment.config.uses
        }
        files["logistic.py"] = splice(
            files["logistic.py"], "def fit_logistic(X, y):\n    return 0\n"
        )
    result = credit.files(files)
    checked = [each for each in result.exercises if each.answer is None]
    assert [each.status for each in checked] == ["passed"] * len(checked)
    assert any("fit_logistic" in each.stand_ins for each in checked)
    assert result.status == "pending"


def test_functions_imported_by_name_get_stand_ins_too(credit):
    source = credit.solution.replace("logistic.fit_logistic", "my_fit")
    result = credit.whole("from logistic import fit_logistic as my_fit\n" + source)
    assert all(each.status in ("passed", "pending") for each in result.exercises)
