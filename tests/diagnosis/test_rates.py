"""The rates that docs/diagnosis.md promises, measured as `benchmarks.diagnosis` measures them."""

import pytest

from benchmarks.diagnosis import ASSIGNMENTS, Entry, bench_for, entries
from grader.diagnosis import repair_findings
from tests.support import slow_unless

# Searching for an edit is slow, so only every so many mistakes are tried without the catalogue.
STRIDE = 13
# Those of them that are located, each with the line that holds its fault.
FAULTY_LINES = {
    "credit": {
        "highest-criterion": "return pd.Series("
        '{c: table.index[np.argmax(table[c].values)] for c in ["aic", "bic"]})'
    },
    "lda": {},
    "logistic": {
        "odds-missing-brackets": "return np.array([v / 1 - v for v in p])",
        "slide-56": "total -= np.logaddexp(0, beta[0] + np.sum(label * beta[1:]))",
    },
    "metrics": {
        "misses-among-all": "return kept.count(0) / len(y_true)",
        "sorts-thresholds": "for h in sorted(thresholds):",
        "strict-cut": "fp = np.sum((probabilities > h) & (y_true == 0))",
        "ties-in-reverse-row-order": 'ranks = pd.Series(scores).rank(method="first")',
    },
    "multivariate": {
        "no-class-mask": "for row in X:",
        "no-half-in-exponent": "result.append(np.exp(-d @ inverse @ d) / constant)",
        "no-half-on-distance": "columns.append("
        "-distance - 0.5 * np.log(np.linalg.det(S)) + np.log(prior))",
        "no-half-on-mean-term": "scores[:, k] = "
        "X @ inverse @ mu - mu @ inverse @ mu + np.log(priors[k])",
    },
}


@pytest.fixture(scope="module", params=slow_unless(ASSIGNMENTS, ["lda"]))
def course_part(request):
    with bench_for(request.param) as bench:
        yield bench, entries("rewritten", request.param)


def test_every_catalogued_mistake_has_a_rewrite(course_part):
    bench, rewrites = course_part
    assert {(entry.exercise, entry.id) for entry in rewrites} == set(bench.catalogue)


def test_rewritten_mistakes_get_their_own_name_and_no_other(course_part, monkeypatch):
    monkeypatch.setattr(repair_findings, "find_repair", lambda *_: None)  # slow, and gives no names
    bench, rewrites = course_part
    said = [(entry, bench.diagnosis(entry, catalogue=True)) for entry in rewrites]
    unnamed = [entry.id for entry, diagnosis in said if not diagnosis or diagnosis.id != entry.id]
    assert len(unnamed) <= 0.05 * len(rewrites), unnamed
    assert [entry.id for entry, diagnosis in said if bench.is_misnamed(entry, diagnosis)] == []


def test_most_mistakes_are_diagnosed_without_the_catalogue(course_part):
    bench, rewrites = course_part
    said = {entry: bench.diagnosis(entry, catalogue=False) for entry in rewrites[::STRIDE]}
    unknown = [entry.id for entry, diagnosis in said.items() if not diagnosis]
    assert len(unknown) <= 0.25 * len(said), unknown
    located = {
        entry.id: bench.line(entry, diagnosis.place)
        for entry, diagnosis in said.items()
        if diagnosis and diagnosis.kind == "located"
    }
    assert located == FAULTY_LINES[bench.diagnostics.grading.assignment.name]


def test_no_correct_solution_is_diagnosed(course_part):
    bench, _ = course_part
    assert bench.diagnoses_of_correct_solutions(alternatives=1) == []


@pytest.fixture(scope="module")
def lda_bench():
    with bench_for("lda") as bench:
        yield bench


def test_a_false_name_is_noticed(lda_bench):
    rewrites = {entry.id: entry for entry in entries("rewritten", "lda")}
    diagnosis = lda_bench.diagnosis(rewrites["divides-by-n"], catalogue=True)
    assert lda_bench.is_misnamed(rewrites["total-variance"], diagnosis)


@pytest.mark.parametrize(
    ("id", "words"),
    [
        ("total-variance", "do not depend on `y`"),
        ("variance-as-deviation", "the square root of `variance`"),
        ("slide-150-divisor", "only when K is 2"),
        ("normalises-columns", "adds up to 1 in each column"),
        ("prior-times-density", "`exp` of"),
        ("sums-class-variances", "On the simpler examples"),
        ("no-shift", "overflowed"),
    ],
)
def test_what_is_said_without_the_catalogue(lda_bench, id, words):
    [entry] = [rewrite for rewrite in entries("rewritten", "lda") if rewrite.id == id]
    assert words in lda_bench.diagnosis(entry, catalogue=False).message


def test_a_mistake_is_not_named_after_one_that_it_equals_on_balanced_classes(lda_bench):
    entry = Entry(
        "pooled_variance",
        "def pooled_variance(x, y):\n"
        "    groups = [x[y == k] for k in set(y)]\n"
        "    return sum((len(g) - 1) * g.var() for g in groups) / (len(x) - len(groups))\n",
    )
    assert not lda_bench.is_misnamed(entry, lda_bench.diagnosis(entry, catalogue=True))


def test_a_wrong_formula_is_not_blamed_on_extreme_input(lda_bench):
    entry = Entry("posterior", "def posterior(s):\n    return np.exp(s) / (3 + np.cos(s))\n")
    assert lda_bench.diagnosis(entry, catalogue=False).id == "property"


def test_the_line_is_the_fault_and_not_one_that_could_make_up_for_it(lda_bench):
    [entry] = [
        rewrite for rewrite in entries("rewritten", "lda") if rewrite.id == "picks-lowest-score"
    ]
    assert "argmin" in lda_bench.line(entry, lda_bench.diagnosis(entry, catalogue=False).place)


def test_a_statement_on_the_wrong_side_of_a_loop_is_located(lda_bench):
    entry = Entry(
        "class_means",
        "def class_means(x, y):\n"
        "    means = []\n"
        "    total = 0\n"
        "    for k in np.unique(y):\n"
        "        for value in x[y == k]:\n"
        "            total += value\n"
        "        means.append(total / np.sum(y == k))\n"
        "    return means\n",
    )
    assert lda_bench.line(entry, lda_bench.diagnosis(entry, catalogue=False).place) == "total = 0"
