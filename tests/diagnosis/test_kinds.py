"""Each kind of diagnosis, on one clear case."""

import numpy as np
import pytest

from tests.support import LDA, exercise, line_at

MEANS = "np.array([x[y == k].mean() for k in np.unique(y)])"
CASES = [
    (
        "class_means(x, y)",
        "return [x[y <= k].mean() for k in np.unique(y)][:1] + [x.mean()] * (len(set(y)) - 1)",
        "pattern",
        "right-in-part",
    ),
    ("posterior(s)", "return np.cos(s) ** 2 / 7", "pattern", "property"),
    ("class_means(x, y)", MEANS, "error", "no-return"),
    ("class_means(x, y)", "raise NotImplementedError", "error", "not-implemented"),
    ("class_means(x, y)", "return np.trapz(x)", "error", "removed-numpy-name"),
    ("class_means(x, y)", f"return dict(enumerate({MEANS}))", "error", "wrong-type"),
    ("class_means(x, y)", "return data.mean()", "error", "undefined-name"),
    ("class_means(x)", "return x", "error", "wrong-parameters"),
    ("class_means(x, y)", f"return [{MEANS}[k] for k in np.unique(y)]", "error", "exception"),
    ("bayes_posterior(d, p)", "return (d * p).T / (d @ p)", "error", "transposed"),
    (
        "pooled_variance(x, y)",
        f"return np.mean((x - {MEANS}[np.unique(y, return_inverse=True)[1]]) ** 2)",
        "mistake",
        "divides-by-n",
    ),
    (
        "normal_density(x, m, v)",
        "return np.exp(-(x - m) ** 2 / v) / v / np.sqrt(2 * np.pi)",
        "mistake",
        "no-half-in-exponent",
    ),
    ("class_means(x, y)", f"return -{MEANS}", "pattern", "sign"),
    ("class_means(x, y)", f"return {MEANS} * (len(x) - 1) / len(x)", "pattern", "factor"),
    ("class_means(x, y)", f"return {MEANS}[::-1]", "pattern", "order"),
    (
        "class_priors(y)",
        "return [100 * np.mean(y == k) for k in np.unique(y)]",
        "pattern",
        "percentage",
    ),
]


@pytest.mark.parametrize(("signature", "body", "kind", "id"), CASES)
def test_the_kind_and_the_cause(lda, signature, body, kind, id):
    result = lda(f"def {signature}:\n    {body}\n")
    diagnosed = {marked.name: marked.diagnosis for marked in result.exercises if marked.diagnosis}
    assert [(name, finding.kind, finding.id) for name, finding in diagnosed.items()] == [
        (signature.partition("(")[0], kind, id)
    ]


def test_a_located_fault_gets_its_line_but_not_its_edit(lda):
    result = lda(
        "def normal_density(x, mean, variance):\n"
        "    z = (x + mean) / np.sqrt(variance)\n"
        "    return np.exp(-z * z / 2) / np.sqrt(2 * np.pi * variance)\n"
    )
    density = exercise(result, "normal_density")
    assert (density.score, density.diagnosis.kind) == (0, "located")
    assert line_at(result, density.diagnosis.place).startswith("z = ")
    assert "x - mean" not in density.diagnosis.message


def test_an_unknown_cause_is_called_unknown(lda):
    result = lda(
        "def class_variances(x, y):\n"
        "    sizes = [np.ptp(x[y == k]) ** 3 for k in set(y)]\n"
        "    return [5 + np.cos(size) for size in sizes]\n"
    )
    assert exercise(result, "class_variances").diagnosis is None
    assert "The cause is unknown" in lda.page(result)


def test_the_snippet_reproduces_the_example(lda, capsys):
    source = LDA.replace("(len(x) - len(labels))", "len(x)")
    example = exercise(lda.whole(source), "pooled_variance").example
    assert example.snippet.index("x = ") < example.snippet.index("def pooled_variance")
    assert '"""' not in example.snippet
    exec(example.snippet, {})
    assert (example.expected, example.actual) == ("5", "2.5")
    assert np.isclose(float(capsys.readouterr().out), 2.5)


def test_a_rarer_edit_is_reached_once_the_first_fault_is_undone(lda):
    result = lda(
        "def class_means(x, y):\n"
        "    labels = np.unique(y)\n"
        "    result = np.zeros(len(labels))\n"
        "    for i in range(len(labels)):\n"
        "        chosen = x[y == i]\n"
        "        count = len(chosen) + 1\n"
        "        result[i] = chosen.sum() / count\n"
        "    return result\n"
    )
    findings = exercise(result, "class_means").findings
    lines = {line_at(result, finding.place) for finding in findings if finding.kind == "located"}
    assert lines == {"chosen = x[y == i]", "count = len(chosen) + 1"}
