"""Effects, objects and figures: wrong work that does little, and right work that does more."""

import pytest

from grader.errors import UserError
from tests.support import authored, examining, exercise

SOLUTION = """
import matplotlib.pyplot as plt

def count(n):
    yield from range(n)

def down(n):
    if n == 0:
        return
    print(n)
    return down(n - 1)

def arrange(items):
    return items.sort()

def report(x):
    if x < 0:
        return False
    print(x)

def negatives(items):
    for item in items:
        if item < 0:
            print(item)

def log(path, text):
    if text:
        path.write_text(text)

class Tally:
    def __init__(self, n):
        self.n = n
    def __repr__(self):
        return f"Tally({self.n})"
    def __iadd__(self, k):
        self.n += k
        return self
    def __iter__(self):
        return iter(range(self.n))

class Row:
    def __len__(self):
        return 2
    def __iter__(self):
        return iter("ab")

def pie(x):
    return plt.pie(x)[0][0].figure

def bars(names, values):
    plt.bar(names, values)
    plt.show()

def saved(path):
    plt.plot([1, 2], [3, 4])
    plt.savefig(path)
    plt.close()

def mean(values):
    plt.hist(values)
    return sum(values) / len(values)
"""
CHECKS = """
def test_count(agrees):
    list(agrees.count(3))

def test_down(agrees):
    agrees.down(2)

def test_arrange(agrees):
    agrees.arrange([2, 1]), agrees.arrange([])

def test_report(agrees):
    agrees.report(1), agrees.report(-1)

def test_negatives(agrees):
    agrees.negatives([1, 2])

def test_negatives_some(agrees):
    agrees.negatives([-1])

def test_log(agrees, tmp_path):
    agrees.log(tmp_path / "a", ""), agrees.log(tmp_path / "b", "text")

def test_Tally(agrees):
    tally = agrees.Tally(1)
    tally += 2
    assert repr(tally) == "Tally(3)"
    list(tally)

def test_Row(agrees):
    list(agrees.Row())

def test_pie(agrees):
    agrees.pie([1, 3])

def test_bars(agrees):
    agrees.bars(["a", "b"], [1, 2])
    agrees.bars(["b", "a"], [3, 4])

def test_saved(agrees, tmp_path):
    agrees.saved(tmp_path / "plot.png")

def test_mean(agrees):
    agrees.mean([1, 2, 6])
"""
NAMES = "count down arrange report negatives log Tally Row pie bars saved mean"


def settings(names):
    return "exercises:\n" + "".join(f"- {{name: {name}, points: 1}}\n" for name in names.split())


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    course = authored(tmp_path_factory.mktemp("course"), settings(NAMES), SOLUTION, CHECKS)
    with examining(course, "work") as grader:
        yield grader


def losers(grade, old, new):
    assert old in SOLUTION
    marks = grade.marks(SOLUTION.replace(old, new))
    return [name for name, each in marks.items() if not each.perfect]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("yield from range(n)", "return range(n)"),
        ("yield from range(n)", "return [*range(n)]"),
        ("return items.sort()", "items.sort(); return items"),
        ("    def __repr__", "    def __len__(self):\n        return self.n\n    def __repr__"),
        ("    def __len__(self):\n        return 2\n", ""),
        ("    if text:", "    print('debugging')\n    if text:"),
        ("plt.show()", "plt.show(); plt.close()"),
        ("plt.bar(names, values)", "plt.bar([0, 1], values); plt.xticks([0, 1], names)"),
        ("[3, 4])", "[3, 4], color='red')"),
        ("plt.close()", "plt.clf()"),
        ("plt.close()", "plt.cla()"),
        ("plt.bar(names, values)", "plt.subplots()[1].bar(names, values); plt.title('Mine')"),
        ("plt.pie(x)[0][0].figure", "plt.pie(x)[0][0].figure, plt.gca()"),
    ],
)
def test_right_work_keeps_its_marks(grade, old, new):
    assert losers(grade, old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("    print(n)\n", "", "down"),
        ("return items.sort()", "return None", "arrange"),
        ("    print(x)\n", "", "report"),
        ("    print(x)\n", "    print(x)\n    return True\n", "report"),
        ("if item < 0:", "if item:", "negatives"),
        ("if text:", "if True:", "log"),
        ("        return self\n", "", "Tally"),
        ("Tally({self.n})", "{self.n}", "Tally"),
        ("plt.pie(x)[0][0].figure", "plt.subplots()[0]", "pie"),
        ("plt.pie(x)", "plt.pie([1, 1])", "pie"),
        ("plt.bar(names,", "plt.bar(names[::-1],", "bars"),
        ("[3, 4]", "[3, 5]", "saved"),
        ("plt.hist(values)", "pass", "mean"),
        ("    plt.savefig(path)\n", "", "saved"),
    ],
)
def test_wrong_work_loses_them(grade, old, new, name):
    assert losers(grade, old, new) == [name]


def test_a_figure_that_cannot_be_read_waits_for_a_person(grade):
    source = SOLUTION.replace("plt.show()", "plt.gca().add_artist(plt.Artist())")
    bars = exercise(grade.whole(source), "bars")
    assert bars.score == 0
    assert "a person must look" in bars.doubt


def test_a_function_that_draws_nothing_is_still_planned_beside_those_that_do(tmp_path):
    solution = "import matplotlib.pyplot as plt\ndef f(x): return 2 * x"
    course = authored(tmp_path, settings("f"), solution, "def test_f(agrees): agrees.f(1)")
    with examining(course, "work") as grade:
        assert all(case.plan for case in grade.grading.suite.cases("f"))


def test_a_check_does_not_draw_on_an_earlier_checks_figure(tmp_path):
    solution = "import matplotlib.pyplot as plt\ndef f(): plt.title('f')\ndef g(): plt.plot([1, 2])"
    checks = (
        "import matplotlib.pyplot as plt\n"
        "def test_f(agrees): agrees.f()\ndef test_g(agrees): agrees.g()"
    )
    with examining(authored(tmp_path, settings("f g"), solution, checks), "work") as grade:
        assert grade.whole(solution.replace("plt.plot", "plt.figure(); plt.plot")).score == 2


def test_a_plot_that_cannot_be_read_is_the_authors_error(tmp_path):
    solution = "import matplotlib.pyplot as plt\ndef f():\n    plt.gca().add_artist(plt.Artist())"
    course = authored(tmp_path, settings("f"), solution, "def test_f(agrees):\n    agrees.f()")
    with pytest.raises(UserError, match="a blank one would pass"), examining(course, "work"):
        pass


@pytest.mark.parametrize("name", ["sort", "list.sort", "while"])
def test_a_forbidden_name_that_could_never_match_is_refused(tmp_path, name):
    rules = f"forbid_names: [{name}]\n{settings('f')}"
    with pytest.raises(UserError, match="forbid_names"):
        authored(tmp_path, rules, "def f(): pass", "").assignment("work").config  # noqa: B018


def test_a_script_may_read_descriptor_0(tmp_path):
    script = "print(input().upper())"
    rules = "exercises: [{name: shout, points: 1, script: work.py}]"
    checks = "def test_shout(agrees):\n    agrees.shout(stdin='a'), agrees.shout(stdin='b')"
    with examining(authored(tmp_path, rules, script, checks), "work") as grade:
        assert grade.whole("print(open(0).read().upper())").score == 1


def test_names_that_differ_only_in_case_have_their_own_checks(tmp_path):
    checks = "def test_T(agrees):\n    agrees.T\ndef test_t(agrees):\n    agrees.t"
    with examining(authored(tmp_path, settings("T t"), "T = 1\nt = 2", checks), "work") as grade:
        assert [each.score for each in grade.whole("T = 1\nt = 3").exercises] == [1, 0]


def test_an_example_shows_the_call_and_not_how_its_figure_was_read(grade):
    result = grade.whole(SOLUTION.replace("plt.bar(names, values)", "plt.bar(names, [1, 3])"))
    example = exercise(result, "bars").example
    assert example.steps == "bars(['a', 'b'], [1, 2])"
    assert "in the figure" in example.difference


def test_a_generator_stands_in_for_a_wrong_one(tmp_path):
    solution = "def evens(n): yield from range(0, n, 2)\ndef total(n): return sum(evens(n))"
    checks = "def test_evens(agrees): agrees.evens(5)\ndef test_total(agrees): agrees.total(5)"
    with examining(authored(tmp_path, settings("evens total"), solution, checks), "work") as grade:
        result = grade.whole(solution.replace("(0,", "(1,"))
        assert [(each.score, each.stand_ins) for each in result.exercises] == [
            (0, []),
            (1, ["evens"]),
        ]


def test_a_checks_own_objection_to_a_figure_is_told(tmp_path):
    solution = "import matplotlib.pyplot as plt\nplot = plt.subplots()[1]\nplot.set_xlabel('x')"
    checks = (
        "from grader.kit import Mismatch, drawn\ndef test_plot(student):\n"
        "    if not drawn(student.plot)[0]['x label']:\n        raise Mismatch('it has no label')"
    )
    with examining(authored(tmp_path, settings("plot"), solution, checks), "work") as grade:
        [plot] = grade.whole(solution.replace("xlabel", "ylabel")).exercises
        assert plot.findings[-1].message == "A check found that it has no label."
