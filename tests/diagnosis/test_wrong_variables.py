"""A wrong variable gets its cause, from a comparison of the student's run with the solution's."""

import ast

import msgspec
import numpy as np
import pandas as pd
import pytest

from grader.diagnosis.values.advice import changes_in
from grader.diagnosis.values.question import Module
from grader.diagnosis.values.search import versions
from grader.model.config import AssignmentConfig, Exercise
from grader.protocol.comparable import comparable, fingerprint
from grader.source.edits import NUMPY
from tests.notebooks.making import answered, graded
from tests.notebooks.test_in_ipython import imported, question
from tests.support import COURSE, authored, examining, exercise

SETUP = """\
import numpy as np
import pandas as pd
people = pd.DataFrame({
    "age": [31, None, 18, 44, None, 18, 27, 65],
    "town": list("XYXZYZXZ"),
    "pay": [10.5, 20.25, 7.125, 40.5, 3.75, 9.5, 12.25, 88.0],
})
y = people["pay"].to_numpy()"""
GIVEN = {NUMPY: np, "pd": pd}
exec(SETUP, GIVEN)


def answer_of(code):
    names = GIVEN | {"people": GIVEN["people"].copy()}
    try:
        exec(code, names)
    except Exception:
        return None
    return fingerprint(comparable(names.get("a")))


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize(
    ("right", "wrong", "marked", "words"),
    [
        ("a = y[y > 9].mean()", "a = y[y > 9].sum()", "sum", "gives a total, but"),
        ("a = y.std(ddof=1)", "a = np.std(y)", "np.std(y)", "by n or by n − 1"),
        ("a = people[people.age >= 18]", "a = people[people.age > 18]", "people.age > 18", "limit"),
        ("a = people.sort_values('pay')[:]", "a = people.sort_values('age')", "'age'", "column"),
        ("a = y[y > 9]", "a = y > 9", "y > 9", "to select them"),
        ("a = 0\nfor v in y:\n a += v", "a = 0\nfor v in y:\n pass\na += v", "a += v", "moment"),
        ("a = y[2:5]", "a = y[2:4]", "4", "off by one"),
        ("a = (y > 9).mean()", "a = 100 * np.mean(y > 9)", "100", "does not belong"),
        ("a = y.mean().round(1)", "a = round(sum(y) / len(y), 3)", "3", "too large"),
        ("a = people.dropna()", "a = people.copy()\na.dropna()", "a.dropna()", "does not keep it"),
        ("a = people['pay']", "a = people[['pay']]", "['pay']", "brackets too many"),
        ("a = (y - 3) / 2", "a = y - 3 / 2", "y - 3 / 2", "wrong brackets"),
        ("a = y[(y > 9) & (y < 41)]", "a = y[(y > 9) | (y < 41)]", "(y > 9) | (y < 41)", "both"),
        ("a = [v**2 for v in y]", "a = []\nfor v in y:\n    a.append(v*2)", "v*2", "operator"),
        ("a = y.copy()\na[0] = 1.5", "a = y.copy()", "a = y.copy()", "one more statement after"),
        ("a = y.copy()\na[0] = 1", "a = y.copy()\na[0] == 1", "a[0] == 1", "use `=`"),
        ("a = y.max() - y[0]", "a = y.max() - y[0] - 32", "32", "does not belong"),
        ("a = abs(min(-y))", "a = min(-y)", "min(-y)", "not its sign"),
        ("a = y[1::2]", "a = y[1:2]", "1:2", "its step"),
        ("a = np.zeros((2, 3))", "a = np.zeros(2, 3)", "np.zeros(2, 3)", "as one argument"),
        ("a = np.arange(30)", "a = np.arange(1, 31)", "np.arange(1, 31)", "right arguments"),
        ("a = y * np.pi", "a = y * 3.14", "3.14", "a library provides"),
        ("a = y.size", "a = y.size()", "y.size()", "Leave out the `()`"),
        ("a = people.town.str[0]", "a = people.town[0]", "people.town", "text in each row"),
        ("a = y\na = np.sort(a)\na = a[0]", "a = y\nnp.sort(a)\na = a[0]", "np.sort(a)", "keep it"),
    ],
)  # fmt: skip
def test_marks_the_expression_that_an_edit_puts_right(right, wrong, marked, words):
    module = Module(wrong, "work.py", AssignmentConfig(2, "", (Exercise("a", 1),)))
    found = versions(list(module.numbers), ast.parse(right).body, is_telling=True)
    target = answer_of(right)
    edits = next(version.edits for version in found if answer_of(version.text) == target)
    [change] = changes_in(edits, module, ["age", "town", "pay"])
    assert change.span.text(wrong) == marked and words in change.advice


# By question: the solution, its hidden test, and what the student wrote.
QUESTIONS = {
    "means": (
        "SECRET_groups = people.groupby('town')\nmeans = SECRET_groups.pay.mean()",
        "assert means['Y'] == 12, 'SECRET'",
        "means = people.groupby('town')['pay'].sum()",
    ),
    "high": (
        "high = y[y > 17.319]",
        "assert len(high) == 3",
        "high = y[y > 10]",
    ),
    "scaled": (
        "scaled = people.assign(SECRET=people.pay * 7319)",
        "assert 'SECRET' in scaled",
        "scaled = people.copy()",
    ),
    "adults": (
        "adults = people.dropna(subset=['town']).sort_values('pay')[['age', 'pay']]",
        "assert len(adults) == 8",
        "adults = people.dropna().nsmallest(99, 'pay').iloc[:, ::2]",
    ),
    "share": ("share = y.max() / y.sum()", "assert share < 1", "share = max(y)"),
    "least": ("least = y.min()", "assert least == 3.75", "...\nleast = y.max()"),
    "choice": ("choice = 3", "assert choice == 3", "choice = 2"),
    "free": ("free = [1, 2, 3]", "assert len(free) == 3", "free = (7, 8, 9)"),
    "draws": (
        "draws = np.random.normal(size=50)",
        "assert draws.std() < 2",
        "draws = np.random.uniform(-9, 9, 60)\ny = y[:5]",
    ),
    "total": ("total = y.sum()", "assert total == 191.875", "total = sum(y)"),
    "top": (
        "top = people.drop(['age'], axis=1)",
        "assert top.shape == (8, 2)",
        "top = people.drop(['age'])",
    ),
    "spread": (
        "def spread(x):\n    return x.max(axis=0) - x.min(axis=0)",
        "assert list(spread(np.array([[7319, 1], [0, 3]]))) == [7319, 2]",
        "def spread(x):\n    return x.max(axis=0) - x.min(axis=1)",
    ),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder, cells = tmp_path_factory.mktemp("variables"), [SETUP]
    for name, (solution, test, _) in QUESTIONS.items():
        solution = f"# BEGIN SOLUTION\n{solution}\n# END SOLUTION"
        cells += question(name, 1, solution, f"# HIDDEN TEST\n{test}")
    solution = "low = 1 / 4  # SOLUTION\nupper = 3 / 4  # SOLUTION"
    cells += question("bounds", 1, solution, "# TEST\nassert max(low, upper) < 1")
    course, _ = imported(folder, "otter", cells)
    answers = {name: parts[2] for name, parts in QUESTIONS.items()}
    answers["bounds"] = "low = 1 * 4\nupper = 3 / 4"
    with examining(course, "hw") as grader:
        result = graded(grader, answered(grader.assignment.notebook, answers), folder)
        assert not grader.notices
        return result, grader.page(result)


def told(result, name):
    """The id of each finding, with the code that it marks and its message."""
    source = next(iter(result.sources.values()))
    return [
        (
            found.id,
            found.place and found.place.span and found.place.span.text(source),
            found.message,
        )
        for found in exercise(result, name).findings
    ]


def test_says_how_the_answer_differs_and_marks_the_step(marked):
    [(id, code, message)] = told(marked[0], "means")
    assert (id, code) == ("one-edit", "sum") and "`means` is a total" in message


def test_follows_a_chain_to_the_first_step_that_departs(marked):
    [(_, code, message)] = told(marked[0], "adults")
    assert code == "people.dropna()" and "all have no `age`" in message


def test_another_way_to_the_same_value_is_not_the_fault(marked):
    [(_, code, message)] = told(marked[0], "share")
    assert code == "max(y)" and "a division is missing" in message


def test_a_function_is_repaired_by_its_tests(marked):
    [(_, code, message)] = told(marked[0], "spread")
    assert code == "1" and "`axis`" in message


def test_an_exception_gets_no_guess_at_its_cause_beside_the_edit_that_mends_it(marked):
    (_, _, raised), (_, _, edit) = told(marked[0], "top")
    assert raised.endswith('not found in axis"`.') and "rows or columns" in edit


def test_a_failed_public_test_is_quoted_with_all_the_variables_that_it_read(marked):
    bounds = exercise(marked[0], "bounds")
    assert "`assert max(low, upper) < 1`" in bounds.findings[-1].message
    example = bounds.example
    assert (example.expected, example.actual, example.snippet) == (
        None,
        "low = 4\nupper = 0.75",
        "",
    )


def test_an_answer_beside_the_starters_dots_is_explained(marked):
    assert told(marked[0], "least")[0][:2] == ("one-edit", "y.max")


def test_a_choice_gets_no_clue(marked):
    [(_, _, message)] = told(marked[0], "choice")
    assert message == "`choice` is `2`, which is not the right answer."


def test_an_answer_that_passes_gets_nothing_and_a_random_one_no_pattern(marked):
    assert not told(marked[0], "free")
    assert not any(found.kind == "pattern" for found in exercise(marked[0], "draws").findings)


def test_the_line_that_overwrites_a_given_name_comes_first(marked):
    result = marked[0]
    [(id, _, message)] = told(result, "total")
    assert id == "overwritten" and "`y`" in message and "this question is right" in message
    place = result.notes[0].place
    assert result.sources[place.file].split("\n")[place.line - 1] == "y = y[:5]"


def test_nothing_of_the_solution_or_the_hidden_tests_is_shown(marked):
    result, page = marked
    assert told(result, "high")[0][1] == "10" and "too few columns" in told(result, "scaled")[0][2]
    for text in (page, msgspec.json.encode(result).decode()):
        assert not any(secret in text for secret in ("SECRET", "7319", "7.319", "191.875"))


@pytest.mark.slow
def test_a_script_has_its_variables_explained(tmp_path):
    solution = (
        "data = [2.5, 4, 9, 1]\nmean = sum(data) / len(data)\ngaps = [x - mean for x in data]\n"
    )
    checks = "def test_mean(agrees):\n    agrees.mean\n\ndef test_gaps(agrees):\n    agrees.gaps\n"
    settings = "exercises: [{name: mean, points: 1}, {name: gaps, points: 1}]"
    course = authored(tmp_path, settings, solution, checks)
    with examining(course, "work") as grader:
        result = grader.whole(solution.replace(" / len(data)", "").replace("x - mean", "mean - x"))
    assert "is a total" in told(result, "mean")[0][2]
    assert told(result, "gaps")[0][:2] == ("one-edit", "mean - x")


@pytest.mark.slow
def test_a_figure_has_its_difference_told():
    with examining(COURSE, "lab") as lab:
        swapped = lab.solution.replace('"balance"], rows["income"', '"income"], rows["balance"')
        result = lab.whole(swapped.replace('ax.set(xlabel="default", ylabel="balance");', ""))
    assert "x and y are the wrong way round" in told(result, "scatter")[0][2]
    assert "the label of the x axis is missing" in told(result, "boxes")[0][2]
