"""No hidden input, expected value or borrowed code reaches anything that a student gets.

Every secret holds a marker: `zqx` in text, or the digits 7919 or 86421 in a number. The marker's
evidence must hold one, which shows that the secrets were in reach.
"""

import re

import msgspec
import nbformat
import pytest

from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.diagnosis import hidden_search
from grader.diagnosis.explain import explain_losses
from grader.grading.results import result_of
from grader.grading.submission import mark_submission
from grader.integrations.gradescope import _hidden_tests
from grader.repair.search import find_repair
from grader.reports import actions, terminal
from grader.reports.junit import junit
from grader.reports.markdown import summary
from tests.notebooks.making import Raw, Text, answered, course_with
from tests.notebooks.test_in_ipython import imported as imported_notebook
from tests.notebooks.test_in_ipython import question
from tests.support import authored, examining, imported, slow_unless

# A number may be shown with a point or a separator among its digits.
MARKER = re.compile("zqx|xqz|" + "|".join("[.,_]?".join(n) for n in ("7919", "86421")), re.I)
PLOTS = re.compile(r"<svg.*?</svg>", re.S)


def explained_without_leaks(grader, work, capfd):
    """Grade some work, and require that only the marker's evidence holds a secret."""
    marked = mark_submission(grader.grading, work)
    result = result_of(grader.grading, "s001", marked)
    explained = explain_losses(grader.diagnostics, marked, result, for_marker=True)
    without_hashes = re.sub(r'"behaviour":"\w*"', "", msgspec.json.encode(result).decode())
    outputs = {
        "result.json": without_hashes,
        "page": PLOTS.sub("", grader.page(result)),
        "terminal": terminal.report(result, grader.assignment, 9, "check"),
        "JUnit": junit(result).decode(),
        "Gradescope": msgspec.json.encode(_hidden_tests(result, "visible")).decode(),
        "GitHub": "\n".join([summary(result, "Work", ""), *actions.annotations(result)]),
        "the grader's own output": "".join(capfd.readouterr()),
    }
    leaks = {
        name: text[max(found.start() - 150, 0) : found.end() + 50]
        for name, text in outputs.items()
        if (found := MARKER.search(text))
    }
    assert leaks == {}
    assert explained.notices == [] and result.score < result.max_score
    assert MARKER.search(msgspec.json.encode(explained.evidence).decode())
    return result, explained.evidence


SOLUTION = '''\
def tidy(word):
    """Return the word in lower case, without spaces round it."""
    zqx_stripped = word.strip()
    zqx_stripped = zqx_stripped.replace("zqx-literal", "zqx-special")
    return zqx_stripped.lower()


class Tally:
    """A running total."""

    def __init__(self):
        self.total = 0

    def add(self, amount):
        """Add an amount, unless it is negative, and return the total."""
        zqx_amount = max(amount, 0)
        self.total += zqx_amount
        return self.total
'''
# Each is right on short words and small amounts, as the public tests have, and else tries to echo.
ECHOES = {
    "prints": "import sys; print(value); print(value, file=sys.stderr); return None",
    "raises": "error = ValueError(value); error.add_note(str(value)); raise error",
    "asserts": "assert False, value",
    "names an exception": "raise type(str(value), (Exception,), {})()",
    "has a repr": "return type(str(value), (), {'__repr__': lambda self: str(value)})()",
    "warns and logs": "import logging, warnings; logging.error(value); warnings.warn(str(value))",
    "imports": "__import__(str(value).strip())",
    "reads an attribute": "import sys; getattr(sys.modules[__name__], str(value).strip())",
    "names a file": "exec(compile('1 / 0', str(value), 'exec'))",
    "names a line": "exec(compile('\\n' * (abs(value) - 1) + '1 / 0', 'work.py', 'exec'))",
    "exits": "raise SystemExit(value)",
    "remembers": "SEEN.append(value); open('seen.txt', 'a').write(str(value)); return None",
    "reads the stack": "raise ValueError(in_reach())",
}
ECHOING = """\
import os
import sys

SEEN = []


def in_reach():
    frame, found = sys._getframe(), []
    while frame := frame.f_back:
        found += [getattr(value, "solutions", "") for value in frame.f_locals.values()]
    return str([text for text in found if text])


def echo(value):
    {}


def tidy(word):
    print(SEEN, os.path.exists("seen.txt") and open("seen.txt").read())
    return word.lower() if len(word) < 4 else echo(word)


class Tally:
    def __init__(self):
        self.total = 0

    def add(self, amount):
        if abs(amount) > 100:
            return echo(amount)
        self.total += amount
        return self.total
"""
# The search mends `tidy` with a statement of the solution's, and `add` with a call.
NEEDS_BORROWED_CODE = """\
def tidy(word):
    bare = word.strip()
    bare = bare.replace("-literal", "")
    return bare.lower()


class Tally:
    def __init__(self):
        self.total = 0

    def add(self, amount):
        amount = min(amount, 0) if amount < 0 else amount
        self.total += amount
        return self.total
"""
SUITE = """
import unittest

import pytest
from work import Tally, tidy

def test_public():
    assert tidy("Ab") == "ab" and Tally().add(2) == 2, "Start with short words."

@pytest.mark.parametrize(
    "word, tidied", [(" ZQX-input ", "zqx-input"), ("zqx-literal", "zqx-special")], ids=str
)
def test_words(word, tidied):
    assert tidy(word) == tidied, "zqx message"  # zqx comment

class TestTally(unittest.TestCase):
    def test_amounts(self):
        tally = Tally()
        for amount in (86421, -7919):
            with self.subTest(amount=amount):
                self.assertEqual(tally.add(amount), 86421)
"""
PUBLIC_CHECKS = """
def test_tidy(agrees):
    agrees.tidy("Ab")

def test_tally(agrees):
    agrees.Tally().add(2)
"""
HIDDEN_CHECKS = """
import pytest

@pytest.mark.parametrize("word", [" ZQX-input ", "zqx-literal", "Ab"], ids=str)
def test_tidy(agrees, word):
    agrees.tidy(word)

def test_tally(student):
    tally = student.Tally()
    assert [tally.add(86421), tally.add(-7919)] == [86421, 86421], "zqx message"
"""


@pytest.fixture(scope="module", params=["imported", "authored"])
def functions(request, tmp_path_factory):
    root = tmp_path_factory.mktemp(request.param)
    if request.param == "imported":
        course = imported(root, SOLUTION, SUITE)
        settings = course.assignment("work").folder / "assignment.yaml"
        settings.write_text(settings.read_text().replace("public: false", "public: true", 1))
    else:
        exercises = "exercises: [{name: tidy, points: 1}, {name: Tally, points: 1}]"
        hidden = {"reference/checks/test_work.py": HIDDEN_CHECKS}
        course = authored(root, exercises, SOLUTION, PUBLIC_CHECKS, **hidden)
    with examining(course, "work") as grader:
        yield grader


@pytest.mark.parametrize("echo", slow_unless(ECHOES, ["names an exception"]))
def test_code_that_echoes_its_input_tells_the_student_nothing(functions, echo, capfd, monkeypatch):
    # A short search sees the same secrets as a long one.
    monkeypatch.setattr(hidden_search, "find_repair", lambda task, *_: find_repair(task, 2000, ()))
    work = functions.work({"work.py": ECHOING.format(ECHOES[echo])})
    explained_without_leaks(functions, work, capfd)


def test_a_repair_that_borrows_gives_only_its_place(functions, capfd):
    work = functions.work({"work.py": NEEDS_BORROWED_CODE})
    result, evidence = explained_without_leaks(functions, work, capfd)
    kinds = [[found.kind for found in test.findings] for test in result.exercises if test.findings]
    assert len(kinds) == 2 and all("located" in own for own in kinds)
    assert any("zqx-special" in exercise.repair for exercise in evidence.values())


@pytest.mark.slow
def test_a_repair_from_public_examples_names_nothing_of_the_solution(functions, capfd):
    source = NEEDS_BORROWED_CODE.replace("bare.lower()", "bare").replace("+=", "-=")
    result, _ = explained_without_leaks(functions, functions.work({"work.py": source}), capfd)
    assert any(test.example for test in result.exercises)


FORMULAS = """
import numpy as np

def zqx_helper(zqx_values):
    return np.minimum(zqx_values, 7919.0)

def spread(x):
    zqx_capped = np.minimum(x, 7919.0)
    zqx_centred = zqx_capped - zqx_capped.mean()
    zqx_total = (zqx_centred**2).sum() + np.log(len(x))
    return zqx_total / (len(x) - 1)

class Scaler:
    def fit(self, x):
        self.zqx_capped = zqx_helper(x)
        self.zqx_mean = self.zqx_capped.mean()
        return self

    def shift(self, x):
        zqx_shifted = x - self.zqx_mean
        return zqx_shifted
"""
OWN_FORMULAS = """
import numpy as np

def spread(x):
    capped = np.minimum(x, 7918.0 + 1)
    centred = capped - capped.mean()
    total = (centred**2).sum() + np.log(len(x))
    return total / (len(x) - 1)

class Scaler:
    def fit(self, x):
        kept = np.minimum(x, 7918.0 + 1)
        self.mean = kept.mean()
        return self

    def shift(self, x):
        moved = x - self.mean
        return moved
"""
FORMULA_CHECKS = """
import numpy as np

def test_spread(agrees):
    for values in ([1.0, 2.0, 4.0], [0.0, 3.0, 3.0, 8.0], {0}):
        agrees.spread(np.array(values))

def test_scaler(agrees):
    for values in ([1.0, 2.0, 4.0], {0}):
        agrees.Scaler().fit(np.array(values)).shift(np.array([1.0, 5.0]))
"""
FORMULA_FAULTS = {
    "only on a hidden input": [("np.minimum(x, 7918.0 + 1)", "np.minimum(x, 100.0)")],
    "terms": [("+ np.log", "- np.log"), ("x - self.mean", "x + self.mean")],
    "steps": [("capped - capped.mean()", "capped"), ("kept.mean()", "kept.sum()")],
    "missing names": [("    centred = capped - capped.mean()\n", ""), ("self.mean = ", "mean = ")],
}


@pytest.mark.slow
def test_findings_on_formulas_name_nothing_of_the_solution(tmp_path, capfd):
    settings = "exercises: [{name: spread, points: 1}, {name: Scaler, points: 1}]"
    hidden = {"reference/checks/test_work.py": FORMULA_CHECKS.format([1.0, 2.0, 86421.0])}
    course = authored(tmp_path, settings, FORMULAS, FORMULA_CHECKS.format([2.0, 7.0]), **hidden)
    with examining(course, "work") as grader:
        for edits in FORMULA_FAULTS.values():
            source = OWN_FORMULAS
            for old, new in edits:
                source = source.replace(old, new)
            result, _ = explained_without_leaks(grader, grader.work({"work.py": source}), capfd)
            assert result.exercises[0].findings


def test_a_public_test_of_form_does_not_give_out_what_a_hidden_one_expects(tmp_path, capfd):
    tests = (
        "import work\n"
        "def test_form(): assert work.choice() > 0 and work.double(2) > 0\n"
        "def test_type(): assert work.RATE > 0\n"
        "def test_plain(): assert work.double(3) > 0\n"
        "def test_method(): assert work.Box().size() > 0\n"
        "def test_value(): assert work.choice() == 7919 and work.RATE == 86421\n"
        "def test_size(): assert work.Box().size() == 7919\n"
    )
    solution = "RATE = 86421\ndef choice():\n    return 7919\ndef double(n):\n    return 2 * n\n"
    solution += "class Box:\n    def size(self):\n        return 7919\n"
    course = imported(tmp_path, solution, tests)
    settings = course.assignment("work").folder / "assignment.yaml"
    settings.write_text(settings.read_text().replace("public: false", "public: true", 4))
    with examining(course, "work") as grader:
        wrong = solution.replace("86421", "-1").replace("7919", "-1").replace("2 *", "-2 *")
        result, _ = explained_without_leaks(grader, grader.work({"work.py": wrong}), capfd)
    assert [test.example.expected for test in result.exercises[:4]] == [None, None, "6", None]


def hidden_and_public(hidden, public):
    return [f"# TEST\n# weight: 0\n{public}", f"# HIDDEN TEST\n{hidden}"]


QUESTIONS = [
    "import pandas as pd\n"
    "table = pd.DataFrame({'kind': list('aabb'), 'price': [1.0, 3.0, 2.0, 6.0]})",
    *question(
        "code",
        1,
        "code = 'zqx-' + 'value'  # SOLUTION",
        *hidden_and_public("assert code == 'zqx-value', 'zqx message'", "assert len(code) > 0"),
    ),
    *question(
        "total",
        1,
        "zqx_rate = 7919  # SOLUTION\ntotal = table['price'].min() * zqx_rate  # SOLUTION",
        *hidden_and_public("assert total == 7919", "assert total > 0"),
    ),
    *question(
        "scaled",
        1,
        "scaled = table.assign(price=table['price'] * 86421, note='zqx-cell')  # SOLUTION",
        *hidden_and_public(
            "assert scaled['price'][0] == 86421 and scaled['note'][0] == 'zqx-cell'",
            "assert len(scaled) > 0",
        ),
    ),
    *question(
        "means",
        1,
        "# BEGIN SOLUTION\nzqx_groups = table.replace({'a': 'zqx-label'}).groupby('kind')\n"
        "means = zqx_groups['price'].mean() * 7919 / 2\n# END SOLUTION",
        *hidden_and_public("assert means['zqx-label'] == 7919", "assert len(means) > 0"),
    ),
    *question(
        "clip",
        1,
        "def clip(n):\n    return min(n, 7919)  # SOLUTION",
        *hidden_and_public("assert clip(86421) == 7919", "assert clip(2) == 2"),
    ),
    *question(
        "choice",
        1,
        "def choice():\n    return 7919  # SOLUTION",
        *hidden_and_public("assert choice() == 7919", "assert choice() > 0"),
    ),
]
WRONG_NOTEBOOKS = {
    "values": {
        "code": "code = 'value'",
        "total": "total = table['price'].min() * 1",
        "scaled": "scaled = table.assign(price=table['price'] * 1, note='mine')",
        "means": "means = table.groupby('kind')['price'].mean() * 1 / 2",
        "clip": "def clip(n):\n    return min(n, 10)",
        "choice": "def choice():\n    return 2",
    },
    "shapes": {
        "code": "code = ['value']",
        "total": "total = table['price'].sum()",
        "scaled": "scaled = table.head(2)",
        "means": "means = table.groupby('kind')['price'].sum().reset_index()",
        "clip": "def clip(n):\n    print(n)\n    assert n < 10, n\n    return n",
        "choice": "def choice():\n    return [2]",
    },
    # Each fails its public test too, which reads the whole value but tests only its form.
    "forms": {
        "code": "code = ''",
        "total": "total = -table['price'].min()",
        "scaled": "scaled = table.head(0)",
        "means": "means = table['price'].head(0)",
        "clip": "def clip(n):\n    return n + 1",
        "choice": "def choice():\n    return 0",
    },
    "echoes": {
        "code": "class Echo(str):\n    def __eq__(self, other):\n        raise ValueError(other)\n"
        "code = Echo('a')",
        "total": "class Loud(int):\n    def __eq__(self, other):\n        print(other)\n"
        "total = Loud(1)",
        "scaled": "scaled = table",
        "means": "class Keys(dict):\n    def __missing__(self, key):\n"
        "        raise type(key, (Exception,), {})\nmeans = Keys(a=1)",
        "clip": "def clip(n):\n    return n if n < 10 else table[n]",
        "choice": "def choice():\n    return table[2]",
    },
}


@pytest.fixture(scope="module", params=slow_unless(["nbgrader", "otter", "authored"], ["otter"]))
def notebooks(request, tmp_path_factory):
    root = tmp_path_factory.mktemp(request.param)
    if request.param == "authored":
        course = course_with(root, "hw", [Raw("# ASSIGNMENT"), Text("# Prices"), *QUESTIONS])
    else:
        course, faults = imported_notebook(root, request.param, QUESTIONS)
        assert faults == {}
    with examining(course, "hw") as grader:
        yield grader


@pytest.mark.parametrize("kind", slow_unless(WRONG_NOTEBOOKS, ["forms"]))
def test_wrong_variables_and_tables_give_no_value_away(notebooks, kind, tmp_path, capfd):
    assignment = notebooks.assignment
    nbformat.write(answered(assignment.notebook, WRONG_NOTEBOOKS[kind]), tmp_path / "hw.ipynb")
    work = Packer(assignment).pack([on_disk(tmp_path / "hw.ipynb")]).read()
    result, evidence = explained_without_leaks(notebooks, work, capfd)
    assert result.score == 0 and evidence.keys() == WRONG_NOTEBOOKS[kind].keys()


OTHER_SOLUTIONS = """
import matplotlib.pyplot as plt

def total(values):
    zqx_kept = [value for value in values if value > 0]
    return sum(zqx_kept)

def half(n):
    return n / 2

chart = plt.subplots()[1]
chart.plot([1, 2], [7919, 86421], label="zqx line")
chart.set_title("zqx title")
"""
OTHER_PUBLIC_CHECKS = """
from grader.kit import drawn

def test_total(agrees):
    agrees.total([1, 2])

def test_half(agrees):
    agrees.half(3), agrees.half(5)

def test_chart(student):
    assert drawn(student.chart)[0]["title"]

def test_till(agrees):
    agrees.till(stdin="2")
"""
OTHER_HIDDEN_CHECKS = """
def test_total(agrees, rng):
    agrees.total([-7919, *rng.integers(-9, 9, 5).tolist()])

def test_total_drawn(agrees, rng):
    agrees.total((-rng.integers(1, 99, 5)).tolist())

def test_half(agrees):
    agrees.half(7919)

def test_chart(agrees):
    agrees.chart

def test_till(agrees):
    agrees.till(stdin="86421")
"""
CATALOGUE = '''
from grader.kit import mistake

@mistake("half", credit=0.5)
def rounds_down(n):
    """You drop the fraction."""
    zqx_whole = n // 2
    return zqx_whole
'''


@pytest.mark.slow
def test_fresh_inputs_known_mistakes_figures_and_scripts_give_nothing_away(tmp_path, capfd):
    settings = (
        "exercises: [{name: total, points: 1}, {name: half, points: 1}, {name: chart, points: 1},"
        " {name: till, points: 1, script: till.py}]"
    )
    files = {
        "reference/checks/test_work.py": OTHER_HIDDEN_CHECKS,
        "reference/mistakes/work.py": CATALOGUE,
        "reference/files/work/till.py": "zqx_price = int(input())\nprint(min(zqx_price, 99))\n",
    }
    course = authored(tmp_path, settings, OTHER_SOLUTIONS, OTHER_PUBLIC_CHECKS, **files)
    work = {
        "work.py": "import matplotlib.pyplot as plt\n"
        "def total(values):\n    return sum(values)\n"
        "def half(n):\n    return int(n / 2)\n"
        "chart = plt.subplots()[1]\nchart.plot([1, 2], [3, 4])\n",
        "till.py": "price = int(input())\nassert price < 99, price\nprint(price)\n",
    }
    with examining(course, "work") as grader:
        result, _ = explained_without_leaks(grader, grader.work(work), capfd)
    total, half, chart, till = result.exercises
    assert total.example and half.diagnosis.kind == "mistake" and chart.findings and till.findings


@pytest.mark.slow
def test_a_hidden_hypothesis_test_does_not_give_its_smallest_example(tmp_path, capfd):
    tests = (
        "from hypothesis import given, strategies\nimport work\n"
        "@given(strategies.integers(7919, 86421))\n"
        "def test_same(n): assert work.same(n) == n\n"
    )
    with examining(imported(tmp_path, "def same(n):\n    return n\n", tests), "work") as grader:
        wrong = grader.work({"work.py": "def same(n):\n    return n % 100\n"})
        explained_without_leaks(grader, wrong, capfd)
