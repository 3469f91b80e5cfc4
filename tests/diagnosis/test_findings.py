"""Several findings, where a run first goes wrong, and the terms of a formula."""

import logging
import sys

import msgspec
import numpy as np
import pytest

from grader.classroom.final_score import apply_adjustments
from grader.diagnosis.general import matching
from grader.grading.comparison.literal import contrasted
from grader.model.adjustments import Adjustments, Decision
from grader.model.result import ExerciseResult
from grader.model.work import Work
from grader.reports.explanation import with_telling_hints
from tests.support import COURSE, LDA, examining, exercise, line_at, run

MEANS = "class_means(x, y)[np.unique(y, return_inverse=True)[1]]"
DIVIDES_BY_N = f"def pooled_variance(x, y):\n    return np.mean((x - {MEANS}) ** 2)\n"


@pytest.fixture(scope="module")
def multivariate():
    with examining(COURSE, "multivariate") as grader:
        yield grader


def found(grader, code):
    """The (id, line, message) of each finding about the function that `code` defines."""
    result = grader(code)
    marked = exercise(result, code.removeprefix("def ").partition("(")[0])
    assert marked.diagnosis == (marked.findings[0] if marked.findings else None)
    return [
        (finding.id, finding.place and line_at(result, finding.place), finding.message)
        for finding in marked.findings
    ]


def test_a_return_without_a_value_is_not_taken_for_a_call_that_gives_none(lda):
    [(id, line, message), *_] = found(lda, "def class_means(x, y):\n    return\n")
    assert (id, line) == ("no-return", "return") and "Put the answer after" in message


def test_each_of_two_faults_gets_its_line(lda):
    findings = found(
        lda,
        "def bayes_posterior(densities, priors):\n"
        "    rows = []\n"
        "    for row in densities:\n"
        "        joint = row + priors\n"
        "        evidence = joint.mean()\n"
        "        rows.append(joint / evidence)\n"
        "    return np.array(rows)\n",
    )
    assert {line for _, line, _ in findings} == {"joint = row + priors", "evidence = joint.mean()"}


def test_a_borrowed_value_does_not_blame_a_line_for_the_faults_above_it(lda):
    findings = found(
        lda,
        "def class_variances(x, y):\n"
        "    out = []\n"
        "    for label in np.unique(y):\n"
        "        values = x[y == label]\n"
        "        total = np.ptp(values) ** 3 + np.cos(values[0])\n"
        "        out.append(total / (len(values) - 1))\n"
        "    return np.array(out)\n",
    )
    assert not any(line and line.startswith("out.append") for _, line, _ in findings)


@pytest.mark.slow
def test_an_endless_loop_is_blamed_and_not_the_helper_that_it_calls(lda):
    code = (
        "def pooled_variance(x, y):\n"
        "    print('begun')\n"
        "    turns = 0\n"
        "    while turns < 10**5:\n"
        "        turns += 1\n"
        "        class_means(x, y)\n"
    )
    result = lda(code)
    variance = exercise(result, "pooled_variance")
    assert line_at(result, variance.diagnosis.place) == "while turns < 10**5:"
    assert variance.example.printed == "begun\n"


def test_nan_is_traced_to_its_line(lda):
    [(id, line, message), *_] = found(
        lda,
        "def class_variances(x, y):\n"
        "    means = class_means(x, y)\n"
        "    roots = np.sqrt(-1 - means**2)\n"
        "    return roots * 2\n",
    )
    assert (id, line) == ("not-finite", "roots = np.sqrt(-1 - means**2)")
    assert "root of a negative" in message


def test_an_array_that_was_never_zeroed(lda):
    [(id, line, message)] = found(
        lda,
        "def class_means(x, y):\n"
        "    labels = np.unique(y)\n"
        "    means = np.empty(len(labels))\n"
        "    for k, label in enumerate(labels):\n"
        "        means[k] += x[y == label].mean()\n"
        "    return means\n",
    )
    assert (id, line) == ("uninitialised", "means = np.empty(len(labels))")
    assert "labels" not in message


def test_code_for_two_classes(lda):
    code = "def class_means(x, y):\n    return np.array([x[y == 0].mean(), x[y == 1].mean()])\n"
    assert "right only when K is 2" in found(lda, code)[0][2]


def test_a_line_of_the_body_at_column_0(lda):
    result = lda.whole(
        LDA
        + (
            "\n"
            "def class_priors(y):\n"
            "    counts = np.unique(y, return_counts=True)[1]\n"
            "shares = counts / len(y)\n"
        )
    )
    diagnosis = exercise(result, "class_priors").diagnosis
    assert (diagnosis.id, line_at(result, diagnosis.place)) == (
        "indentation",
        "shares = counts / len(y)",
    )


def test_the_last_right_value_is_named_whatever_it_is_called(lda):
    *_, (id, line, _) = found(
        lda,
        "def discriminant_scores(x, means, variance, priors):\n"
        "    anything = np.array([[m * v / variance for m in means] for v in x])\n"
        "    return np.cos(anything * priors) ** 3\n",
    )
    assert (id, line.partition(" ")[0]) == ("right-so-far", "anything")


def test_no_false_lead_when_only_a_divisor_is_wrong(lda):
    predict = exercise(
        lda(
            "def lda_predict(x, y, x_new):\n"
            f"    variance = np.mean((x - {MEANS}) ** 2)\n"
            "    means, priors = class_means(x, y), class_priors(y)\n"
            "    scores = discriminant_scores(x_new, means, variance, priors)\n"
            "    return np.unique(y)[scores.argmax(axis=1)]\n"
        ),
        "lda_predict",
    )
    assert predict.score < predict.max_score
    assert not any("unbalanced" in finding.message for finding in predict.findings)
    assert not any("abel" in check.hint for check in with_telling_hints(predict))


def test_both_wrong_terms_of_a_score_are_named(multivariate):
    findings = found(
        multivariate,
        "def qda_scores(X, means, covariances, priors):\n"
        "    volumes = np.array([np.linalg.slogdet(each)[1] for each in covariances])\n"
        "    return np.zeros((len(X), 1)) + volumes / 2 + np.log(priors)\n",
    )
    said = {id: message for id, _, message in findings}
    assert said.keys() == {"missing-term", "flipped-term"}
    assert "`X`" in said["missing-term"] and "`covariances`" in said["flipped-term"]


def test_a_factor_is_given_in_the_problems_sizes(multivariate):
    [(_, _, message), *_] = found(
        multivariate,
        "def mvn_density(X, mean, covariance):\n"
        "    d, p = X - mean, len(mean)\n"
        "    kernel = np.exp(-np.sum(d @ np.linalg.inv(covariance) * d, axis=1) / 2)\n"
        "    return kernel / (np.pi ** (p / 2) * np.sqrt(np.linalg.det(covariance)))\n",
    )
    assert "times 2^(p/2)" in message


def test_a_slip_earns_method_marks_once(lda):
    result = lda(DIVIDES_BY_N)
    variance = exercise(result, "pooled_variance")
    added = variance.method_marks.points
    assert (variance.score, result.score) == (7.5, 92.5)
    assert added + sum(check.score for check in variance.checks) == pytest.approx(7.5)
    assert f"+ {added:g}</td>" in lda.page(result)


def test_no_method_marks_for_a_slip_that_is_only_on_the_public_examples(lda):
    code = DIVIDES_BY_N.replace(
        "** 2)", "** 2) * (1 if x.dtype != float or np.all(x * 4 % 1 == 0) else 9)"
    )
    variance = exercise(lda(code), "pooled_variance")
    assert variance.method_marks is None
    assert variance.score < 7.5


def test_a_crash_in_diagnosis_reaches_the_instructor_and_the_marks_stand(lda, monkeypatch, caplog):
    source = (LDA + DIVIDES_BY_N).encode()
    monkeypatch.setattr(matching, "match", lambda *_: 1 / 0)
    with caplog.at_level(logging.ERROR):
        assert lda.assess(Work({"lda.py": source})).score == 92.5
    assert lda.notices == [
        "Diagnosing `pooled_variance` failed (ZeroDivisionError). Its marks stand."
    ]
    assert caplog.records[0].exc_info[0] is ZeroDivisionError


def test_the_snippet_gives_yours_despite_a_wrong_helper_and_a_syntax_error(lda, tmp_path):
    broken = "def class_means(x, y):\n    return np.zeros(len(set(y)))\n\ndef oops(:\n    pass\n"
    example = exercise(lda.whole(LDA + DIVIDES_BY_N + broken), "pooled_variance").example
    printed = run([sys.executable, "-c", example.snippet], cwd=tmp_path).stdout
    assert float(printed) == float(example.actual) == 2.5


def test_a_changed_argument_is_shown_before_and_after(lda):
    result = lda(
        "def class_priors(y):\n"
        "    y.sort()\n"
        "    y[:] = y[::-1]\n"
        "    return np.unique(y, return_counts=True)[1] / len(y)\n"
    )
    example, page = exercise(result, "class_priors").example, lda.page(result)
    assert example.changed["y"] != example.inputs["y"]
    assert "After the call" in page and "<h4>Expected</h4>" not in page
    assert "− 0.5</td>" in page


def test_the_page_follows_the_instructors_marks_and_shows_the_late_sum(lda):
    decisions = (Decision("pooled_variance", 15), Decision("posterior", 2))
    late = Adjustments(late=True, penalty_percent=10, decisions=decisions)
    page = lda.page(apply_adjustments(lda(DIVIDES_BY_N), late))
    assert (
        page.index('id="posterior"')
        < page.index("<h2>Right</h2>")
        < page.index('id="pooled_variance"')
    )
    assert "your total was 92." in page and "10% of the 100" in page


def test_a_long_answer_is_shown_from_where_it_differs():
    expected = np.arange(100.0)
    one, other = contrasted(expected, np.where(expected == 77, -1, expected))
    assert one.startswith("From position 75:\n[75, 76, 77,")
    assert other.startswith("From position 75:\n[75, 76, -1,")


def test_a_result_stored_with_one_diagnosis_has_it_as_its_finding():
    stored = b"""{"name": "f", "status": "failed", "score": 0, "auto_score": 0, "max_score": 1,
        "diagnosis": {"kind": "error", "id": "exit", "message": "It exits."}}"""
    assert [
        finding.id for finding in msgspec.json.decode(stored, type=ExerciseResult).findings
    ] == ["exit"]


def test_a_loop_that_is_stopped_early():
    code = (
        "def fit_logistic(X, y):\n"
        "    beta = np.zeros(X.shape[1] + 1)\n"
        "    for _ in range(3):\n"
        "        beta = beta + np.linalg.solve(fisher_information(beta, X), gradient(beta, X, y))\n"
        "    return beta\n"
    )
    with examining(COURSE, "logistic") as logistic:
        assert ("stopped-early", "for _ in range(3):") in [
            finding[:2] for finding in found(logistic, code)
        ]


def test_an_area_on_a_fixed_grid():
    code = (
        "def auc(y_true, scores):\n"
        "    flagged = scores >= np.linspace(1, 0, 7)[:, None]\n"
        "    rates = [flagged[:, y_true == k].mean(axis=1) for k in (1, 0)]\n"
        "    return np.trapezoid(*rates)\n"
    )
    with examining(COURSE, "metrics") as metrics:
        assert "changes when `scores` is rescaled" in found(metrics, code)[0][2]


def test_a_mended_step_is_followed_though_the_answer_comes_no_closer(lda):
    findings = found(
        lda,
        "def class_variances(x, y):\n"
        "    labels = np.unique(y)\n"
        "    result = np.zeros(len(labels))\n"
        "    for k, label in enumerate(labels):\n"
        "        own = x[y == label]\n"
        "        count = len(x)\n"
        "        squares = np.sum(own - own.mean()) ** 2\n"
        "        result[k] = squares / (count - 1)\n"
        "    return result\n",
    )
    lines = {line for id, line, _ in findings if id == "several-edits"}
    assert lines == {"count = len(x)", "squares = np.sum(own - own.mean()) ** 2"}


def test_faults_in_half_of_a_function_are_told_but_not_called_located(lda):
    result = lda(
        "def decision_boundary(means, variance, priors):\n"
        "    middle = means[0] + means[1] / 2\n"
        "    odds = np.log(priors[0]) / np.log(priors[1])\n"
        "    return middle - variance * odds / (means[0] - means[1])\n"
    )
    findings = exercise(result, "decision_boundary").findings
    steps = {
        line_at(result, finding.place).split()[0]
        for finding in findings
        if finding.id == "wrong-step"
    }
    assert steps == {"middle", "odds"} and "located" not in {finding.kind for finding in findings}
