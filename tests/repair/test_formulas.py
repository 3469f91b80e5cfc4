"""The search for a repair of a numeric function, and the inputs that guide it."""

import ast
import textwrap

import msgspec
import numpy as np
import pandas as pd
import pytest

from grader.grading.answer_key import Sample
from grader.grading.catalogue import Mistake
from grader.protocol import codec, messages
from grader.protocol.messages import Call, Reply
from grader.repair.guides import guides
from grader.repair.student_side.formula.watching import Watcher
from grader.repair.student_side.noting import numbers_in
from grader.repair.student_side.rows import rows_of
from tests.support import COURSE, examining, exercise, line_at


@pytest.fixture(scope="module")
def multivariate():
    with examining(COURSE, "multivariate") as grader:
        yield grader


def said(grader, code):
    """By the line that each finding points at, or else by its id."""
    code = textwrap.dedent(code).lstrip()
    result = grader(code)
    findings = exercise(result, code.removeprefix("def ").partition("(")[0]).findings
    return {
        line_at(result, finding.place) if finding.place else finding.id: finding.message
        for finding in findings
    }


def guides_for(*arguments, answer=1.5):
    sample = Sample(Call.of("f", *arguments), Reply(codec.encode(answer)), "", {})
    return [call.values() for call in guides([sample])]


def test_guides_are_irregular_and_keep_to_what_the_arguments_are():
    priors, covariance = np.array([0.5, 0.25, 0.25]), np.array([[2.0, 0], [0, 2]])
    made = guides_for(priors, covariance, np.array([0.0, 1, 1, 0]), 4)
    assert len(made) == 3
    for new_priors, new_covariance, outcomes, count in made:
        assert new_priors.sum() == pytest.approx(1) and len(set(new_priors)) == 3
        assert (new_covariance == new_covariance.T).all() and len(set(new_covariance.flat)) == 3
        assert (outcomes.tolist(), count) == ([0, 1, 1, 0], 4)


def test_guides_have_more_rows_with_every_label_and_are_the_same_each_time():
    given = np.array([1.0, 2, 50, 51]), np.array(["a", "a", "b", "b"])
    for (x, y), (again, _) in zip(guides_for(*given), guides_for(*given), strict=True):
        assert len(set(x)) == len(y) > 10 and set(y) == {"a", "b"}
        assert x[y == "a"].max() < x[y == "b"].min()
        assert x.tolist() == again.tolist()


OUTLINES = {
    "a comprehension": "k = 2\nreturn [k * v for v in x if v > k - 1]",
    "an inner function": "k = 3\ndef g(v):\n    w = v * k\n    return w\nreturn g(x) + g(1)",
    "nonlocal": "n = 0\ndef g():\n    nonlocal n\n    n += 1\ng()\ng()\nreturn x * n",
    "recursion": "first = x[0]\nreturn first if len(x) == 1 else f(x[1:]) - first",
    "Greek names": "μ: float = x.mean()\nσ = x - μ\nreturn σ * μ",
    "its own eval": "eval = globals = 2\nimport math\nreturn x * eval + math.sqrt(globals)",
    "try": "try:\n    t = x[9]\nexcept IndexError:\n    t = x[0]\nelse:\n    t = 0\nreturn t",
    "elif": "t = 0\nfor v in x:\n  if v < 2:\n    t += 1\n  elif v < 3:\n    t *= 7\nreturn t",
}


@pytest.mark.parametrize("body", OUTLINES.values(), ids=OUTLINES)
def test_a_watched_function_answers_as_the_plain_one_does(body):
    code, x = "def f(x):\n" + textwrap.indent(body, "    "), np.array([1.0, 2.5, 4])
    exec(code, plain := {})
    answers = []

    def ask(question):
        answers.append(codec.decode(question.reply.value))
        return [1]

    request = messages.FindRepair("f", [Call.of("f", x)], [], True, 0, 1, {})
    assert Watcher(ask, request, {}).runs(
        rows_of(ast.parse(code).body[0]), [0], with_snapshots=True
    )
    np.testing.assert_array_equal(answers, [plain["f"](x)])


def test_what_takes_any_index_is_not_listed():
    class Indexed:
        def __len__(self):
            return 2

        def __getitem__(self, index):
            return [1.0, 2.0][index]

    assert numbers_in([1.0, 2.0]) and not numbers_in(Indexed()) and not numbers_in([Indexed()])


def test_a_missing_mask_is_found_beside_a_slip_that_hides_it(lda):
    findings = said(
        lda,
        """
        def class_variances(x, y):
            labels, counts = np.unique(y, return_counts=True)
            mu = class_means(x, y)
            variances = np.zeros(len(labels))
            for k in range(len(labels)):
                gaps = x - mu[k]
                squares = gaps @ gaps
                variances[k] = squares / counts[k] - 1
            return variances
        """,
    )
    assert findings.keys() == {"gaps = x - mu[k]", "variances[k] = squares / counts[k] - 1"}


def test_three_faults_get_their_lines(multivariate):
    findings = said(
        multivariate,
        """
        def qda_scores(X, means, covariances, priors):
            table = np.zeros((len(X), len(priors)))
            for k, S in enumerate(covariances):
                volume = np.linalg.slogdet(S)[0]
                for i, x in enumerate(X):
                    gap = x + means[k]
                    distance = gap @ S @ gap
                    table[i, k] = np.log(priors[k]) - (distance + volume) / 2
            return table
        """,
    )
    assert {line.split()[0] for line in findings} == {"volume", "gap", "distance"}


def test_one_line_is_told_where_a_change_in_either_of_two_would_do(lda):
    findings = said(
        lda,
        """
        def normal_density(x, mean, variance):
            spread = variance
            z = (x - mean) / spread
            kernel = np.exp(-(z**2) / 2)
            height = 3 / np.sqrt(2 * np.pi * variance)
            return height * kernel
        """,
    )
    [message] = [text for line, text in findings.items() if "spread" in line]
    assert "square root" in message


def test_the_last_line_is_not_blamed_for_an_inner_function(lda):
    findings = said(
        lda,
        """
        def class_means(x, y):
            def centre(label):
                own = x[y == label]
                middle = np.cos(own[0]) ** 3 + np.ptp(own)
                return middle
            return np.array([centre(label) for label in np.unique(y)])
        """,
    )
    assert not any(line.startswith("return np.array") for line in findings)


def test_a_fault_is_told_though_another_on_special_input_has_no_repair(lda):
    findings = said(
        lda,
        """
        def posterior(scores):
            assert np.abs(scores).max() < 500 or scores.no_such_attribute
            assert np.abs(scores).max() < 500 or scores.nor_this
            assert np.abs(scores).max() < 500 or scores.nor_that
            weights = np.exp(scores) + 3
            return weights / weights.sum(axis=1, keepdims=True)
        """,
    )
    assert "also has a fault" in findings["weights = np.exp(scores) + 3"]


def test_labels_that_are_right_by_luck_are_not_called_right_for_two_classes(lda):
    findings = said(
        lda,
        """
        def lda_predict(x, y, x_new):
            classes, mu, s2 = np.unique(y), class_means(x, y), pooled_variance(x, y)
            predictions = []
            for point in x_new:
                best, label = 0, classes[0]
                for k in range(len(classes)):
                    score = point * mu[k] / s2 - mu[k] ** 2 / (2 * s2)
                    if score > best:
                        best, label = score, classes[k]
                predictions.append(label)
            return np.array(predictions)
        """,
    )
    assert findings and "one-size-only" not in findings


def test_nothing_that_the_search_shows_a_function_reaches_its_page(lda):
    result = lda(
        "def tell():\n"
        "    import sys\n"
        "    frame = sys._getframe()\n"
        "    while frame and 'request' not in frame.f_locals:\n"
        "        frame = frame.f_back\n"
        "    solutions = getattr(frame and frame.f_locals['request'], 'solutions', None)\n"
        "    print('told', solutions and 'BORROWED'.lower() + solutions[0])\n"
        "def class_priors(y):\n"
        "    tell()\n"
        "    counts = np.unique(y, return_counts=True)[1]\n"
        "    total = len(y) + 7\n"
        "    return counts / total\n"
    )
    priors = exercise(result, "class_priors")
    assert "located" in {finding.kind for finding in priors.findings}
    assert "told None" in priors.example.printed
    assert "borroweddef" not in lda.page(result) + msgspec.json.encode(result).decode()


def test_labels_that_are_right_as_text_and_wrong_as_numbers_are_diagnosed(lda):
    findings = said(
        lda,
        """
        def lda_predict(x, y, x_new):
            labels = np.array(list(dict.fromkeys(y)))
            sigma = np.sqrt(pooled_variance(x, y))
            scores = discriminant_scores(x_new, class_means(x, y), sigma, class_priors(y))
            return labels[np.argmax(scores, axis=1)]
        """,
    )
    assert any(line.startswith("labels =") for line in findings)


def test_a_table_that_cannot_be_read_has_no_numbers():
    class Unusable(pd.DataFrame):
        def __array__(self, *_, **__):
            raise AssertionError

    assert numbers_in(pd.DataFrame({"a": [1.5]})) and not numbers_in(Unusable({"a": [1.5]}))


def test_a_catalogued_mistake_is_stopped_on_a_guide_that_it_cannot_finish():
    def slow(turns):
        for _ in range(turns):
            pass
        return 1.0

    mistake = Mistake("f", "slow", "It is slow.", slow)
    assert not mistake.bounded_reply(Call.of("f", 10)).failure
    assert mistake.bounded_reply(Call.of("f", 10**6)).failure.exception == "TooManyLines"


def test_a_stray_call_is_blamed_and_not_a_sign_that_does_as_well_on_the_examples(lda):
    findings = said(
        lda,
        """
        def decision_boundary(means, variance, priors):
            middle = (means[0] + means[1]) / 2
            odds = np.log(priors[0] / priors[1])
            return middle - variance * odds / abs(means[0] - means[1])
        """,
    )
    [message] = [text for line, text in findings.items() if line.startswith("return")]
    assert message.startswith("The call of `abs` in `abs(means[0] - means[1])` should not be")
